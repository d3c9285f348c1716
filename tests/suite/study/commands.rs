//! `tableside study` and `tableside replay`.

use std::process::Command;

use serde_json::{Value, json};

use super::{Lab, play};
use crate::support::run;

impl Lab {
    /// The program, in this folder, with no models and no display.
    pub(super) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tableside"));
        command.args(line.split(' ')).current_dir(self.path("")).env("TABLESIDE_HOME", self.path("home"));
        for variable in ["TABLESIDE_MODELS", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(variable);
        }
        command
    }

    pub(super) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&run(self.command(line).arg("--json"))).unwrap()
    }

    fn complaint(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }
}

#[test]
fn a_pilot_is_balanced_and_listed_apart_from_people() {
    let lab = Lab::new();
    assert!(run(&mut lab.command("study status study.toml")).contains("No participants yet"));
    assert!(!lab.path("study.sqlite").exists());
    let pilot = lab.json("study pilot study.toml --participants 6");
    assert_eq!(pilot["conditions"][1], json!({"condition": "text-only", "assigned": 2, "games_complete": 2}));
    assert_eq!(lab.json("study status study.toml --pilot"), pilot);
    assert_eq!(lab.json("study status study.toml")["participants"], json!([]));
}

#[test]
fn refusals_come_by_name_before_any_window() {
    let lab = Lab::new();
    assert!(lab.complaint("study nowhere.toml").contains("cannot read the study file nowhere.toml"));
    assert!(lab.set("keyboard", "vosk").complaint("study study.toml").contains("tableside models get vosk"));
    lab.set("vosk", "keyboard").open().enrol("P01", false).unwrap();
    lab.edit("gatehouse/logs/one.csv", "king", "queen");
    for line in ["study study.toml", "study pilot study.toml"] {
        assert!(lab.complaint(line).contains("the corpus has changed: logs/one.csv"));
    }
    assert!(lab.json("study status study.toml")["obstacles"][0].as_str().unwrap().contains("logs/one.csv"));

    run(&mut lab.command("study incomplete study.toml P01"));
    assert_eq!(lab.json("study status study.toml")["participants"][0]["state"], "incomplete");
    run(&mut lab.command("study withdraw study.toml P01"));
    assert!(lab.complaint("study withdraw study.toml P01").contains("no participant P01"));
}

#[test]
fn replay_ranks_the_recorded_words_anew_and_writes_nothing() {
    let lab = Lab::new();
    let study = lab.set("\"text+context\", \"text-only\", \"context-only\"", "\"text-only\"").open();
    study.enrol("P01", false).unwrap();
    play(&study, "P01", "farewell", true);
    let before = std::fs::read(lab.path("study.sqlite")).unwrap();
    let replay = "replay study.sqlite --scenario gatehouse";
    let (same, deaf) = (lab.json(replay), lab.json(&format!("{replay} --condition context-only")));
    assert_eq!((&same["turns"][0]["meant"], &same["turns"][0]["replayed_rank"]), (&json!(["goodbye"]), &json!(1)));
    assert_eq!(deaf["turns"][0]["first_page"][0], "greet");
    let comparison = &deaf["comparisons"][0];
    assert_eq!((&comparison["recorded"]["first"], &comparison["replayed"]["first"]), (&json!(1.0), &json!(0.0)));
    assert_eq!(std::fs::read(lab.path("study.sqlite")).unwrap(), before);

    assert!(lab.complaint(&format!("{replay} --pilot")).contains("no such games"));
    assert!(lab.edit("gatehouse/logs/one.csv", "king", "queen").complaint(replay).contains("has changed since"));
    assert!(run(lab.command(replay).arg("--changed-corpus")).contains("replayed  text-only"));
}
