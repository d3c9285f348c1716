//! A player who says lines of the corpus, picks near the top, and sometimes acts or waits.

use super::Outcome;
use serde_json::{Value, json};
use tableside::speech::Sentence;

/// Takes one turn through `ask`, which answers a request's text, and tells whether the game is over.
/// Actions with the verb `avoid` are left alone.
pub fn take_turn(
    ask: &mut impl FnMut(&str) -> Outcome<String>,
    sentences: &[Sentence],
    avoid: Option<&str>,
    random: &mut fastrand::Rng,
) -> Outcome<bool> {
    let reply = match random.u8(..10) {
        0 => call(ask, "wait", json!({}))?,
        1..=2 => {
            let open = call(ask, "actions", json!({}))?;
            let actions = open["actions"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let actions: Vec<_> = actions.filter(|action| action.split(' ').next() != avoid).collect();
            random.choice(actions).map_or(Ok(Value::Null), |action| call(ask, "act", json!({"do": action})))?
        }
        _ => {
            let words = random.choice(sentences).map(|sentence| &sentence.text);
            call(ask, "hear", json!({"alternatives": [words]}))?;
            call(ask, "choose", json!({"rank": if random.u8(..5) == 0 { 2 } else { 1 }}))?
        }
    };
    Ok(reply["over"] == true)
}

/// A method's result. A refusal is an error, unless it is that the menu has no such option.
pub fn call(ask: &mut impl FnMut(&str) -> Outcome<String>, method: &str, params: Value) -> Outcome<Value> {
    const NO_SUCH_OPTION: i32 = -32004;
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let mut reply: Value = serde_json::from_str(&ask(&request.to_string())?)?;
    match reply.get("error").filter(|error| error["code"] != NO_SUCH_OPTION) {
        Some(error) => Err(format!("{request} was refused: {error}").into()),
        None => Ok(reply["result"].take()),
    }
}
