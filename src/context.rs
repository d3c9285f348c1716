//! What fits now? The seam between ways of following a game and those who consult them, the menu and the NPC.

use crate::moves::{Action, Move, Name};
use crate::world::{Outcome, World};
use serde::Serialize;

/// A move that could come next. The best score of the highest priority wins.
#[derive(Clone, Debug, PartialEq, Serialize)]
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

/// A proposal, and what the critics made of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judged {
    /// The proposal.
    pub proposal: Proposal,
    /// The verdict.
    pub verdict: Verdict,
}

/// A move that has just been played.
#[derive(Clone, Copy, Debug)]
pub struct Observation<'a> {
    /// The move, with its meaning filled in where the corpus knows its wording.
    pub played: &'a Move,
    /// What came of it in the world.
    pub outcome: &'a Outcome,
    /// Its place in the history.
    pub position: usize,
}

/// One way of following a game: it observes moves, proposes the next, and judges candidates.
pub trait Context {
    /// Takes note of a move. The world has already changed.
    fn observe(&mut self, observation: Observation, world: &World);

    /// The player lets time pass.
    fn wait(&mut self);

    /// An action of the NPC's could not be carried out.
    fn fail(&mut self, action: &Action);

    /// What `role` might do next. Unless `exhaustive`, it may stop at the highest priority that has a move that fits.
    fn deliberate(&self, role: &str, world: &World, exhaustive: bool) -> Vec<Judged>;

    /// Judges a move that a person means to make.
    fn judge(&self, candidate: &Move, world: &World) -> Verdict;

    /// Short names for what is going on.
    fn signs(&self) -> Vec<Name>;
}

/// The game as it stands, for deciding what somebody might do next.
pub trait Situation {
    /// Every move so far.
    fn history(&self) -> &[Move];

    /// Short names for what is going on, such as the events under way. A ranker learns what they foretell.
    fn signs(&self) -> Vec<Name>;

    /// The moves that goals suggest for `role`, best first, less those that a critic vetoes.
    fn propose(&self, role: &str) -> Vec<Proposal>;

    /// Runs the plan recognizer and the critics on a move, as if it had been made.
    fn judge(&self, candidate: &Move) -> Verdict;
}
