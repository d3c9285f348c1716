//! Plays the scripts in `tests/dinners` through the protocol.

use crate::support::restaurant;
use serde_json::{Value, json};
use tableside::moves::Meaning;
use tableside::serve::Server;

const SEEDS: u64 = 8;

fn call(server: &mut Server, method: &str, params: Value) -> Result<Value, String> {
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let reply: Value = serde_json::from_str(&server.answer(request.to_string().as_bytes()).unwrap()).unwrap();
    reply.get("result").cloned().ok_or_else(|| reply.to_string())
}

fn is_move(played: &Value, wanted: &str) -> bool {
    let text = played["meaning"].as_str().or(played["do"].as_str()).unwrap();
    wanted.split('/').any(|beginning| text.starts_with(beginning))
}

fn follow(server: &mut Server, line: &str, reply: &mut Value) -> Result<(), String> {
    let (sign, rest) = line.split_once(' ').unwrap_or((line, ""));
    let require = |holds: bool| if holds { Ok(()) } else { Err(format!("the reply was {reply}")) };
    let mut moves = reply["moves"].as_array().unwrap().iter();
    *reply = match sign {
        "<" => return require(rest.split(", ").all(|wanted| moves.any(|played| is_move(played, wanted)))),
        "!" => return require(!moves.any(|played| is_move(played, rest))),
        "." => return require(reply["over"] == true),
        "*" => call(server, "act", json!({"do": rest}))?,
        "x" => call(server, "failed", json!({"do": rest}))?,
        "~" => call(server, "wait", json!({}))?,
        _ => {
            let (words, meaning) = rest.split_once(" = ").unwrap();
            let page = call(server, "hear", json!({"alternatives": [words]}))?;
            if page["options"][0]["meaning"].as_str().unwrap().parse() != meaning.parse::<Meaning>() {
                return Err(format!("the menu was {page}"));
            }
            call(server, "choose", json!({"rank": 1}))?
        }
    };
    Ok(())
}

#[test]
fn scripted_dinners_go_as_written() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dinners")).unwrap();
    let scripts: Vec<_> =
        files.map(|it| it.unwrap().path()).filter(|path| path.extension().unwrap() == "txt").collect();
    assert!(!scripts.is_empty());
    let play = |path: &std::path::PathBuf, seed| {
        let mut server = Server::new(restaurant(), Default::default());
        let mut reply = call(&mut server, "start", json!({"seed": seed}))?;
        (1..).zip(std::fs::read_to_string(path).unwrap().lines()).try_for_each(|(number, line)| {
            follow(&mut server, line, &mut reply)
                .map_err(|why| format!("{}:{number}, seed {seed}: {line}\n{why}", path.display()))
        })
    };
    let failures: Vec<_> =
        scripts.iter().filter_map(|path| (0..SEEDS).find_map(|seed| play(path, seed).err())).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
