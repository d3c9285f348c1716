//! The study file: reading it with its faults by line, and writing one.

use super::{Design, Input, Procedure, Question, StudyError};
use crate::menu::{Condition, Ranker};
use crate::scenario::{Faults, Sources, TomlFile};
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{fs, ops::Range};
use toml::Spanned;

/// The version of the study file that this program reads.
const FORMAT: u32 = 1;
/// The most that a study file may hold.
const MAX_BYTES: u64 = 1 << 20;
const MAX_QUESTIONS: usize = 100;

/// A study, as its experimenter describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StudyFile {
    /// Tells it apart from other studies in a data file. Participants see it.
    pub name: String,
    /// The scenario's folder, unless it is the built-in one.
    pub scenario: Option<PathBuf>,
    /// Where it is recorded.
    pub data: PathBuf,
    /// What is done to every participant.
    pub procedure: Procedure,
}

#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<u32>>,
}

/// A misspelt key is an error, since a default in its place would quietly make this another study.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "format")]
    _format: Option<u32>,
    name: Spanned<String>,
    scenario: Option<PathBuf>,
    data: Option<PathBuf>,
    conditions: Spanned<Vec<Spanned<Condition>>>,
    design: Design,
    #[serde(default)]
    ranker: Ranker,
    #[serde(default)]
    engine: Input,
    seed: u64,
    flagging: Option<bool>,
    keep_audio: Option<Spanned<bool>>,
    #[serde(default)]
    story: bool,
    consent: Spanned<String>,
    instructions: Spanned<String>,
    #[serde(default)]
    questions: Vec<Spanned<Question>>,
}

impl StudyFile {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self, StudyError> {
        let mut bytes = Vec::new();
        let read = fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| StudyError::Unreadable(path.into(), cause))? as u64 > MAX_BYTES {
            return Err(StudyError::Unreadable(path.into(), io::Error::other("a study file holds at most 1 MB")));
        }
        Self::parse(path, &bytes)
    }

    /// Writes a new study file, unless reading it would find a fault. An existing file is never replaced.
    pub fn create(path: &Path, name: &str, scenario: Option<&Path>, procedure: &Procedure) -> Result<Self, StudyError> {
        #[derive(Serialize)]
        struct Draft<'a> {
            format: u32,
            name: &'a str,
            scenario: Option<&'a Path>,
            #[serde(flatten)]
            procedure: &'a Procedure,
        }
        let unwritable = |cause| StudyError::Unwritable(path.into(), cause);
        let text = toml::to_string(&Draft { format: FORMAT, name, scenario, procedure });
        let text = text.map_err(|cause| unwritable(io::Error::other(cause)))?;
        let study = Self::parse(path, text.as_bytes())?;
        Sources::open(study.scenario.as_deref())?;
        let write = || {
            let folder = path.parent().unwrap_or(Path::new("."));
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(text.as_bytes())?;
            draft.persist_noclobber(path)?;
            Ok(())
        };
        write().map(|()| study).map_err(unwritable)
    }

    /// The study in `bytes`, as if they were the file at `path`.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, StudyError> {
        let (name, mut faults) = (path.display().to_string(), Faults::default());
        let text = Sources::decode(&name, bytes, &mut faults);
        let study = text.and_then(|text| Self::from_toml(path, &TomlFile::new(&name, text), &mut faults));
        study.filter(|_| !faults.has_errors()).ok_or(StudyError::Faults(faults))
    }

    fn from_toml(path: &Path, file: &TomlFile, faults: &mut Faults) -> Option<Self> {
        if let Some(format) = file.parse::<Version>(faults)?.format.filter(|format| *format.get_ref() != FORMAT) {
            let problem = format!("the study is in format {}, and this program reads {FORMAT}", format.get_ref());
            faults.error(file.name, file.line(format.span().start), problem, "upgrade Tableside");
            return None;
        }
        let written: Written = file.parse(faults)?;
        written.check(|span, problem, fix| faults.error(file.name, file.line(span.start), problem, fix));
        let folder = path.parent().unwrap_or(Path::new(""));
        let tidy_question = |question: Spanned<Question>| {
            let Question { ask, choices, each_game } = question.into_inner();
            Question { ask: tidy(&ask), choices: choices.iter().map(|choice| tidy(choice)).collect(), each_game }
        };
        let procedure = Procedure {
            conditions: written.conditions.into_inner().into_iter().map(Spanned::into_inner).collect(),
            design: written.design,
            ranker: written.ranker,
            engine: written.engine,
            seed: written.seed,
            flagging: written.flagging.unwrap_or(true),
            keep_audio: written.keep_audio.is_some_and(Spanned::into_inner),
            story: written.story,
            consent: tidy(written.consent.get_ref()),
            instructions: tidy(written.instructions.get_ref()),
            questions: written.questions.into_iter().map(tidy_question).collect(),
        };
        Some(Self {
            name: tidy(written.name.get_ref()),
            scenario: written.scenario.map(|scenario| folder.join(scenario)),
            data: written.data.map_or_else(|| path.with_extension("sqlite"), |data| folder.join(data)),
            procedure,
        })
    }
}

impl Written {
    /// Calls `fault` with the place, the problem and the fix of each fault that the types let through.
    fn check(&self, mut fault: impl FnMut(Range<usize>, &str, &str)) {
        let texts = [
            (&self.name, "the study has no name", "give it one that participants may see"),
            (&self.consent, "the consent text is empty", "say what is recorded, and that they may withdraw"),
            (&self.instructions, "the instructions are empty", "say what participants should do"),
        ];
        for (text, problem, fix) in texts.into_iter().filter(|(text, ..)| text.get_ref().trim().is_empty()) {
            fault(text.span(), problem, fix);
        }
        let conditions = self.conditions.get_ref();
        if conditions.is_empty() {
            fault(self.conditions.span(), "there are no conditions", "take text+context, text-only or context-only");
        }
        for condition in Condition::ALL {
            if let Some(again) = conditions.iter().filter(|listed| *listed.get_ref() == condition).nth(1) {
                fault(again.span(), &format!("`{condition}` is listed twice"), "list each condition once");
            }
        }
        if let Some(asked) = self.keep_audio.as_ref().filter(|it| *it.get_ref() && self.engine == Input::Keyboard) {
            fault(asked.span(), "a study on the keyboard has no audio to keep", "take another engine, or keep none");
        }
        if let Some(extra) = self.questions.get(MAX_QUESTIONS) {
            return fault(extra.span(), &format!("there are more than {MAX_QUESTIONS} questions"), "ask fewer");
        }
        for (before, question) in self.questions.iter().enumerate() {
            let (Question { ask, choices, .. }, number) = (question.get_ref(), before + 1);
            let distinct: rustc_hash::FxHashSet<_> = choices.iter().map(|choice| choice.trim()).collect();
            let (problem, fix) = if ask.trim().is_empty() {
                ("has no words", "write them, or remove the question")
            } else if self.questions.iter().take(before).any(|earlier| earlier.get_ref().ask.trim() == ask.trim()) {
                ("is asked twice", "reword or remove it")
            } else if choices.len() == 1 || distinct.len() < choices.len() || distinct.contains("") {
                ("needs two or more choices, all different and none blank", "or give none, for a typed answer")
            } else {
                continue;
            };
            fault(question.span(), &format!("question {number} {problem}"), fix);
        }
    }
}

/// An editor that changes line ends or trailing spaces has not changed the study.
fn tidy(text: &str) -> String {
    text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}
