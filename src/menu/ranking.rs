//! What a ranker hands to the menu.

use crate::corpus::UtteranceId;
use crate::moves::Meaning;
use serde::Serialize;

/// A meaning that a ranker offers. The library must be able to say it.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// What the player may mean.
    pub meaning: Meaning,
    /// From 0 to 1.
    pub confidence: f32,
    /// Why it stands where it does, in plain words.
    pub why: String,
    /// The utterance whose words to show, if not the meaning's typical ones.
    pub utterance: Option<UtteranceId>,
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
