//! Running a study: its file, assignment, roster, pilot, replay, commands and window.

mod commands;
mod design;
mod roster;
mod window;

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tableside::compile::{CompileError, Compiled};
use tableside::moves::Heard;
use tableside::scenario::Sources;
use tableside::study::{Cohort, Study, StudyError, StudyFile};
use tempfile::TempDir;

const SETTINGS: &str = r#"name = "Gate talk"
scenario = "gatehouse"
conditions = ["text+context", "text-only", "context-only"]
design = "between"
ranker = "paper"
engine = "keyboard"
seed = 7
consent = "We keep what you type."
instructions = "Get through the gate."

[[questions]]
ask = "Were you understood?"
choices = ["Mostly", "Hardly"]
each_game = true

[[questions]]
ask = "Anything else?"
"#;

const LOG: &str = "actor,say,meaning
visitor,good evening,greet
guard,Who goes there?,challenge
visitor,a friend of the king,identify
guard,What do you want?,ask_purpose
visitor,open the gate,ask_open
guard,It is open.,opened
visitor,farewell,goodbye
guard,Safe travels.,parting
";

/// A folder with a small scenario and a study of it.
struct Lab(TempDir);

impl Lab {
    fn new() -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(lab.path("gatehouse/logs")).unwrap();
        let header = "format = 1\nname = \"Gatehouse\"\nplayer = \"visitor\"\nnpc = \"guard\"\n";
        for (name, text) in
            [("gatehouse/scenario.toml", header), ("gatehouse/logs/one.csv", LOG), ("study.toml", SETTINGS)]
        {
            fs::write(lab.path(name), text).unwrap();
        }
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} has no {old}");
        fs::write(self.path(name), text.replace(old, new)).unwrap();
        self
    }

    fn set(&self, old: &str, new: &str) -> &Self {
        self.edit("study.toml", old, new)
    }

    fn file(&self) -> StudyFile {
        StudyFile::read(&self.path("study.toml")).unwrap()
    }

    /// Opens the study afresh, as a restart would.
    fn try_open(&self) -> Result<Study, StudyError> {
        Study::open_with(&self.file(), Cohort::People, None, compile_once)
    }

    fn open(&self) -> Study {
        self.try_open().unwrap()
    }

    fn data_holds(&self, bytes: &[u8]) -> bool {
        fs::read(self.path("study.sqlite")).unwrap().windows(bytes.len()).any(|window| window == bytes)
    }
}

/// Compiles each scenario once for all tests, without touching the user's cache.
fn compile_once(sources: &Sources) -> Result<Arc<Compiled>, CompileError> {
    static COMPILED: Mutex<Vec<Arc<Compiled>>> = Mutex::new(Vec::new());
    let mut known = COMPILED.lock().unwrap();
    if let Some(compiled) = known.iter().find(|compiled| compiled.hash() == sources.hash()) {
        return Ok(compiled.clone());
    }
    Compiled::new(sources).inspect(|compiled| known.push(compiled.clone()))
}

/// Has a participant say one line in their next game, and stops short of its end unless `finish`.
fn play(study: &Study, id: &str, line: &str, finish: bool) {
    let mut session = study.game(&study.roster().participant(id).unwrap()).unwrap();
    session.hear(Heard::typed(line)).unwrap();
    session.flag(&[1]).unwrap();
    session.choose(1).unwrap();
    session.drain().unwrap();
    if finish {
        session.finish().unwrap();
    }
}

fn refusal<T>(outcome: Result<T, StudyError>) -> String {
    outcome.map(drop).unwrap_err().to_string()
}
