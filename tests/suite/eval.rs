//! `tableside eval`, run as its user runs it.

use serde_json::{Value, json};
use std::process::{Command, Output};
use tableside::compile::Compiled;
use tableside::eval;
use tableside::menu::Ranker;
use tableside::moves::Heard;
use tableside::scenario::Sources;
use tableside::speech::{SpeechError, Transcriber, audio};
use tempfile::TempDir;

const GAME: &str = "keeper,Welcome.,greet\nbuyer,hello there,greet\nbuyer,i want a green rope,buy(colour=green; ware=rope)\n\
                    buyer,i want a torch,buy(ware=torch)\nbuyer,goodbye now,leave\n";

/// A shop with one log for each of `endings`, and a cases file.
fn shop(endings: &[&str], cases: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir_all(folder.path().join("shop/logs")).unwrap();
    let slots = "[slots.ware]\nrope = []\ntorch = []\n[slots.colour]\ngreen = []\n";
    write("shop/scenario.toml", &format!("format = 1\nname = 'Shop'\nplayer = 'buyer'\nnpc = 'keeper'\n{slots}"));
    for (number, ending) in endings.iter().enumerate() {
        write(&format!("shop/logs/{number}.csv"), &format!("actor,say,meaning\n{GAME}{ending}"));
    }
    write("cases.csv", cases);
    folder
}

fn run(folder: &TempDir, args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tableside"));
    command.current_dir(folder).env("TABLESIDE_HOME", folder.path()).args(["eval", "shop"]).args(args).output().unwrap()
}

fn text_only(output: &Output) -> Value {
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(report["conditions"][1]["condition"], "text-only");
    report["conditions"][1].clone()
}

#[test]
fn only_what_was_heard_is_scored() {
    let cases = "actor,say,meaning,heard\nbuyer,hello there,greet,\nbuyer,a rope,buy(ware=rope),i want a rope | i want\n\
                 buyer,a torch,buy(ware=torch),i want a rope\nbuyer,bye,leave,zzz\nbuyer,bye,leave,goodbye\n";
    let folder = shop(&[""], cases);
    let scores = text_only(&run(&folder, &["cases.csv", "--ranker", "paper", "--json"]));
    assert_eq!([&scores["turns"], &scores["first"], &scores["abort"]], [&json!(4), &json!(50.0), &json!(50.0)]);
    assert_eq!(scores["confusions"][1], json!({"meant": "leave", "offered": null, "turns": 1, "example": "zzz"}));
    let table = String::from_utf8(run(&folder, &["cases.csv", "--ranker", "paper"]).stdout).unwrap();
    assert!(table.contains("text+context     text-only  context-only") && table.contains("buy(ware) -> another value"));
}

#[test]
fn a_held_out_log_teaches_nothing() {
    let folder = shop(&["", "", "buyer,lovely weather,chat\nbuyer,you crook,\n"], "");
    for ranker in ["paper", "learned"] {
        let scores = text_only(&run(&folder, &["--ranker", ranker, "--json"]));
        assert_eq!([&scores["turns"], &scores["abort"]], [&json!(13), &json!(7.69)], "{ranker}");
    }
}

#[test]
fn bad_input_is_named() {
    for (cases, args, message) in [
        ("", &[][..], "at least two logs"),
        ("", &["missing.csv"], "cannot read missing.csv"),
        ("actor,say,meaning\nbuyer,hello,greet(\n", &["cases.csv"], "cases.csv:2"),
        ("actor,say\nbuyer,hello\n", &["cases.csv"], "nothing to score"),
    ] {
        let output = run(&shop(&[""], cases), args);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

/// Hears the same order in any sound.
struct Parrot;

impl Transcriber for Parrot {
    fn name(&self) -> &str {
        "parrot"
    }

    fn feed(&mut self, _: &[f32]) -> Result<Option<String>, SpeechError> {
        Ok(None)
    }

    fn finish(&mut self) -> Result<Heard, SpeechError> {
        Ok(Heard::typed("i want a green rope"))
    }
}

#[test]
fn a_recording_may_say_more_than_its_label() {
    let folder = shop(&[""], "actor,meaning,audio\nbuyer,buy(ware=rope),clip.wav\n");
    audio::write_wav(&folder.path().join("clip.wav"), &[0.1; 1600]).unwrap();
    let compiled = Compiled::new(&Sources::from_folder(&folder.path().join("shop")).unwrap()).unwrap();
    let mut cases = eval::read_cases(&folder.path().join("cases.csv"), compiled.header()).unwrap();
    assert_eq!(eval::recognise(&mut cases, || Ok(Box::new(Parrot))).unwrap().as_deref(), Some("parrot"));
    let scores = &eval::on_cases(&compiled, &cases, Ranker::Paper).unwrap().conditions[1];
    assert_eq!((scores.first, scores.first_strict), (100.0, 0.0));
}
