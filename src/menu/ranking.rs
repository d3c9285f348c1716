//! What a ranker hands to the menu.

use crate::corpus::UtteranceId;
use crate::moves::Meaning;
use crate::search::Explanation;
use serde::Serialize;
use std::fmt;

/// A meaning that a ranker offers. The library must be able to say it.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// What the player may mean.
    pub meaning: Meaning,
    /// From 0 to 1.
    pub confidence: f32,
    /// Why it stands where it does.
    pub why: Why,
    /// The utterance whose words to show, if not the meaning's typical ones.
    pub utterance: Option<UtteranceId>,
}

/// Why a candidate stands where it does. Displaying it gives plain words.
#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    /// In so many words.
    Stated(String),
    /// By the learned ranker's evidence.
    Learned {
        /// The evidence.
        explanation: Explanation,
        /// Whether the plan recognizer has a place for it.
        placed: bool,
    },
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stated(reason) => f.write_str(reason),
            Self::Learned { explanation, placed: true } => explanation.fmt(f),
            Self::Learned { explanation, .. } => write!(f, "{explanation}; demoted, as it fits no event here"),
        }
    }
}

/// A meaning that was kept off the menu.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Veto {
    /// What the player might have meant.
    pub meaning: Meaning,
    /// The critic that forbade it, or the plan recognizer.
    pub critic: &'static str,
    /// Why, in plain words.
    pub reason: String,
}

/// A ranker's answer for one turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// What was kept off, best first.
    pub vetoed: Vec<Veto>,
    /// Whether the first candidate could be played without asking.
    pub sure: bool,
}
