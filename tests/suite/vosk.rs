//! The real libvosk, with a Korean model: Vosk's English one is not on a package registry.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tableside::speech::{
    Engine, SpeechError,
    audio::write_wav,
    models::{Kind, Store},
};

use crate::support::{
    models::{korean_store, sentences},
    run,
    speech::{korean, silence},
};

/// "The menu, please", "Thank you" and "Hello".
const LINES: [&str; 3] = ["메뉴 주세요", "감사합니다", "안녕하세요"];

#[test]
fn it_hears_one_line_after_another_and_nothing_in_silence() {
    let mut vosk = korean_store().open(Engine::Auto, &sentences(&LINES)).unwrap();
    assert!(vosk.name().starts_with("vosk"));
    for line in [LINES[0], LINES[1], LINES[0]] {
        assert_eq!(vosk.transcribe(&korean(line)).unwrap().best(), line);
        assert!(vosk.transcribe(&silence(1.0)).unwrap().alternatives.is_empty());
    }
    assert!(vosk.finish().unwrap().alternatives.is_empty());

    let heard = vosk.transcribe(&[korean(LINES[0]), silence(2.0), korean(LINES[1])].concat()).unwrap();
    assert_eq!(heard.best(), "메뉴 주세요 감사합니다", "a pause does not lose the first part");

    // "The weather is very cold today."
    let heard = vosk.transcribe(&korean("오늘 날씨가 아주 춥습니다")).unwrap();
    assert!(heard.doubtful || heard.is_blank(), "{heard:?}");
}

#[test]
fn corpora_that_would_crash_libvosk_are_made_safe() {
    let store = korean_store();
    let mut quoted = store.open(Engine::Vosk, &sentences(&["\"감사합니다!\" \\", "메뉴\0 주세요", ""])).unwrap();
    assert_eq!(quoted.transcribe(&korean(LINES[1])).unwrap().best(), LINES[1]);

    let mut wordless = store.open(Engine::Vosk, &sentences(&["qqqq zzzz", "\""])).unwrap();
    assert!(wordless.transcribe(&silence(0.5)).unwrap().is_blank());
}

#[test]
fn a_missing_or_broken_part_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (store, source) = (Store::at(folder.path().join("모델 store")), folder.path().join("broken"));
    let failure = |store: &Store| store.open(Engine::Vosk, &[]).err().unwrap();
    assert!(failure(&store).to_string().ends_with("run `tableside models get vosk`"));

    for file in ["am/final.mdl", "conf/mfcc.conf"] {
        fs::create_dir_all(source.join(file).parent().unwrap()).unwrap();
        fs::write(source.join(file), "not a model").unwrap();
    }
    store.add(&source).unwrap();
    assert!(failure(&store).to_string().ends_with("run `tableside models get libvosk`"));

    let library = store.add(&korean_store().in_use(Kind::VoskLibrary).unwrap().folder).unwrap();
    assert!(library.verified, "the wheel's library is the pinned one");
    assert!(matches!(failure(&store), SpeechError::BadModel { path, .. } if path.ends_with("broken")));
}

#[test]
fn spoken_korean_becomes_a_menu_and_a_reply() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = folder.path().join("가게");
    fs::create_dir_all(scenario.join("logs")).unwrap();
    fs::write(scenario.join("scenario.toml"), "format = 1\nname = '가게'\nplayer = 'guest'\nnpc = 'host'\n").unwrap();
    let log = "actor,say,meaning
guest,안녕하세요,greet
host,어서 오세요,welcome
guest,메뉴 주세요,ask_menu
host,여기 있습니다,hand_over
guest,감사합니다,thank
host,천만에요,acknowledge
";
    fs::write(scenario.join("logs/visit.csv"), log).unwrap();

    // Out of the log's order, so that only the sound can put each meaning first.
    let turns = [(LINES[1], "thank"), (LINES[0], "ask_menu")];
    let mut requests = vec![("start", json!({"seed": 1}))];
    for (line, meaning) in turns {
        let clip = folder.path().join(format!("{meaning}.wav"));
        write_wav(&clip, &korean(line)).unwrap();
        requests.push(("hear", json!({"audio": clip})));
    }
    requests.push(("choose", json!({"rank": 1})));
    let line =
        |(method, params)| format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
    let input = folder.path().join("requests");
    fs::write(&input, requests.into_iter().map(line).collect::<String>()).unwrap();

    let mut serve = Command::new(env!("CARGO_BIN_EXE_tableside"));
    serve.arg("serve").arg(scenario).args(["--engine", "vosk"]).stdin(fs::File::open(input).unwrap());
    let output = run(serve.env("TABLESIDE_HOME", folder.path()).env("TABLESIDE_MODELS", korean_store().folder()));
    let replies: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for ((line, meaning), reply) in turns.into_iter().zip(&replies[1..]) {
        assert_eq!(reply["result"]["heard"], line, "{reply}");
        assert_eq!(reply["result"]["options"][0]["meaning"], meaning, "{reply}");
    }
    assert_eq!(replies[3]["result"]["moves"][0]["say"], "여기 있습니다", "{output}");
}
