//! What is done to every participant of a study.

use crate::menu::{Condition, Ranker};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The settings of a study, which are frozen once its first participant is enrolled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Procedure {
    /// What is compared.
    pub conditions: Vec<Condition>,
    /// Who plays which condition.
    pub design: Design,
    /// How menus are ranked.
    pub ranker: Ranker,
    /// How participants say things.
    pub engine: Input,
    /// Settles the assignment and every game's seed.
    pub seed: u64,
    /// Whether participants flag the options that mean what they meant.
    pub flagging: bool,
    /// Whether participants are asked to let their recordings be kept.
    pub keep_audio: bool,
    /// Whether the games are story evenings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub story: bool,
    /// What they agree to.
    pub consent: String,
    /// What they are told to do.
    pub instructions: String,
    /// What they are asked afterwards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
}

/// Who plays which condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Design {
    /// Each participant plays one.
    #[serde(alias = "between-subjects")]
    Between,
    /// Each participant plays all.
    #[serde(alias = "within-subjects")]
    Within,
}

/// How participants say things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    /// Aloud, to whichever recogniser is installed when the first participant comes.
    #[default]
    Auto,
    /// Aloud, to Vosk.
    Vosk,
    /// Aloud, to Whisper.
    Whisper,
    /// By typing; the microphone is not used.
    Keyboard,
}

/// A closing question. Participants may leave any unanswered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Its words.
    pub ask: String,
    /// The answers to pick from. With none, the answer is typed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// It is asked after every game, and not only after the last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub each_game: bool,
}

impl Procedure {
    /// The questions that follow one game.
    pub fn questions_after(&self, last_game: bool) -> Vec<Question> {
        self.questions.iter().filter(|question| last_game || question.each_game).cloned().collect()
    }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
