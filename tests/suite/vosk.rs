//! The real libvosk, with a Korean model because no English one is on a package registry.

use std::fs;

use tableside::speech::{
    Engine, SpeechError,
    models::{Kind, Store},
};

use crate::support::{
    models::{korean_store, sentences},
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
