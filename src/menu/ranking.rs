//! What a ranker hands to the menu.

use crate::corpus::UtteranceId;
use crate::moves::Meaning;
use crate::search::Explanation;
use serde::Serialize;
use std::fmt;

/// The least and the most odds that the first candidate is given against a newcomer.
const ODDS: (f32, f32) = (0.3, 12.0);
/// Rivals with less confidence than this, all told, leave a sure option sure.
const NEGLIGIBLE: f32 = 0.05;

/// A meaning that a ranker offers.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// What the player may mean.
    pub meaning: Meaning,
    /// From 0 to 1.
    pub confidence: f32,
    /// Why it stands where it does.
    pub why: Why,
    /// The words to show.
    pub words: Words,
}

/// Where an option's words come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Words {
    /// The library's usual ones for the meaning.
    Typical,
    /// One utterance in the library.
    Utterance(UtteranceId),
    /// The interpreter brought them.
    Own(String),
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

impl Ranking {
    /// The odds that the first candidate is right, within bounds, for another interpreter's to compete with.
    pub(super) fn odds_of_first(&self) -> f32 {
        let confidence = self.candidates.first().map_or(0.0, |first| first.confidence);
        (confidence / (1.0 - confidence)).clamp(ODDS.0, ODDS.1)
    }

    /// Lets in another interpreter's candidates, best first. Their confidences, which add up to 1 at most, are taken
    /// from the others', and one that is here already gets both. `sure` is whether the first of them needs no asking.
    pub(super) fn admit(&mut self, newcomers: Vec<Candidate>, sure: bool) {
        let left = (1.0 - newcomers.iter().map(|it| it.confidence).sum::<f32>()).max(0.0);
        let meaning_of_first = |candidates: &[Candidate]| candidates.first().map(|it| it.meaning.clone());
        let (old_first, new_first) = (meaning_of_first(&self.candidates), meaning_of_first(&newcomers));
        let rivals: f32 =
            newcomers.iter().filter(|it| Some(&it.meaning) != old_first.as_ref()).map(|it| it.confidence).sum();
        self.candidates.iter_mut().for_each(|it| it.confidence *= left);
        for mut newcomer in newcomers {
            if let Some(at) = self.candidates.iter().position(|it| it.meaning == newcomer.meaning) {
                newcomer.confidence = (newcomer.confidence + self.candidates.remove(at).confidence).min(1.0);
            }
            // Not a sort, since the paper's ranker does not order by confidence.
            let at = self.candidates.iter().position(|it| it.confidence < newcomer.confidence);
            self.candidates.insert(at.unwrap_or(self.candidates.len()), newcomer);
        }
        let first = meaning_of_first(&self.candidates);
        self.sure = sure && first == new_first || self.sure && first == old_first && rivals < NEGLIGIBLE;
    }
}
