//! What fits now? The seam between ways of following a game and those who consult them, the menu and the NPC.

use crate::moves::{Move, Name};
use serde::Serialize;

/// A move that could come next. The best score of the highest priority wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// The move. A line has its meaning; its words are left to the dialogue library unless given here.
    pub candidate: Move,
    /// Higher goes first.
    pub priority: u8,
    /// How strongly it is suggested among those of its priority; above zero.
    pub score: f32,
    /// The goal that proposed it.
    pub goal: &'static str,
}

/// What a context makes of a candidate move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case", tag = "verdict")]
pub enum Verdict {
    /// It belongs here.
    Fits,
    /// Nothing speaks against it, but the plan recognizer has no place for it.
    Unplaced,
    /// A critic forbids it.
    Vetoed {
        /// The critic's name.
        critic: &'static str,
        /// Why, in plain words.
        reason: String,
    },
}

/// The game as it stands, for deciding what somebody might do next.
pub trait Situation {
    /// Every move so far.
    fn history(&self) -> &[Move];

    /// Short names for what is going on, such as the events under way. A ranker learns what they foretell.
    fn signs(&self) -> Vec<Name>;

    /// The moves that goals suggest for `role`, best first. Critics have not seen them.
    fn propose(&self, role: &str) -> Vec<Proposal>;

    /// Runs the plan recognizer and the critics on a move, as if it had been made.
    fn judge(&self, candidate: &Move) -> Verdict;
}
