//! What fits now? The seam between ways of following a game and those who consult them, the menu and the NPC.

use crate::moves::{Action, Meaning, Move, Name, Part};
use crate::world::{Outcome, World};
use serde::Serialize;

/// How urgent a proposal is, highest first. Each kind may use the levels just below its own.
pub mod priority {
    /// An answer to what the other role said.
    pub const ANSWER: u8 = 250;
    /// The next step of a task that is under way. From here up, a move is called for and needs no other cue.
    pub const TASK: u8 = 245;
    /// What came next in logs that have no events.
    pub const HABIT: u8 = 240;
    /// What one of the NPC's concerns will not let wait.
    pub const URGENT: u8 = 235;
    /// The next step of a long answer, or of any other plan of hers.
    pub const PLAN: u8 = 230;
    /// The next move of the latest event.
    pub const SEQUENCE: u8 = 220;
    /// What a story says unasked: just before the NPC turns to her business, so that her questions come last.
    pub const STORY: u8 = 201;
    /// The most urgent unfinished business.
    pub const BUSINESS: u8 = 200;
    /// The effect of a cause that has had none.
    pub const CAUSAL_CHAIN: u8 = 100;
    /// The next move of an earlier event.
    pub const INTERRUPTED: u8 = 80;
    /// The start of an event that extends the current one.
    pub const STRUCTURE: u8 = 60;
    /// Anything, to break a silence.
    pub const INITIATIVE: u8 = 40;
    /// What came next in the logs, as a last resort.
    pub const HISTORY: u8 = 20;
}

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

impl Verdict {
    /// Two contexts' verdicts as one: either may veto a move, and either may find it a place.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (veto @ Self::Vetoed { .. }, _) | (_, veto @ Self::Vetoed { .. }) => veto,
            (Self::Unplaced, Self::Unplaced) => Self::Unplaced,
            _ => Self::Fits,
        }
    }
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

/// Something that the player could say now, in words that come from a context and not from the corpus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LiveLine {
    /// What it means.
    pub meaning: Meaning,
    /// The words to show.
    pub text: String,
    /// Other ways to say it, for matching what was heard.
    pub wordings: Vec<String>,
    /// The conversation waits for a line such as this. If not, it is merely on offer.
    pub awaited: bool,
}

/// One way of following a game: it observes moves, proposes the next, and judges candidates.
/// Only `observe`, `wait` and `fail` change it, so a game can be replayed from its beats.
pub trait Context {
    /// Takes note of a move, which has already had its effect on the world, and may add effects of its own.
    fn observe(&mut self, observation: Observation, world: &mut World);

    /// The player lets time pass.
    fn wait(&mut self, _world: &mut World) {}

    /// An action of the NPC's could not be carried out.
    fn fail(&mut self, _action: &Action, _world: &mut World) {}

    /// What `role` might do next. Unless `exhaustive`, it may stop at the highest priority that has a move that fits.
    fn deliberate(&self, role: &str, world: &World, exhaustive: bool) -> Vec<Judged>;

    /// Judges a move that a person means to make.
    fn judge(&self, _candidate: &Move, _world: &World) -> Verdict {
        Verdict::Unplaced
    }

    /// Short names for what is going on.
    fn signs(&self) -> Vec<Name> {
        Vec::new()
    }

    /// Whether it will answer a move that it is about to observe, so that the corpus owes no answer.
    fn claims(&self, _played: &Move) -> bool {
        false
    }

    /// Whether the corpus's goals should only answer for now, and bring up nothing.
    fn holds_the_floor(&self) -> bool {
        false
    }

    /// What it gives the player to say now, the likeliest first.
    fn live_lines(&self, _world: &World) -> Vec<LiveLine> {
        Vec::new()
    }

    /// The player's own words as a line, where it waits for any words at all, such as a name.
    fn dictation(&self, _said: &str) -> Option<LiveLine> {
        None
    }

    /// Every line that it could ever give the player, whatever has happened.
    fn repertoire(&self, _world: &World) -> Vec<LiveLine> {
        Vec::new()
    }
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

    /// All that a move could be taken for, if it were made now.
    fn construals(&self, candidate: &Move) -> Vec<Part> {
        candidate.parts().to_vec()
    }

    /// What the contexts give the player to say now.
    fn live_lines(&self) -> Vec<LiveLine> {
        Vec::new()
    }

    /// The player's own words as a line, where a context waits for any words at all.
    fn dictation(&self, _said: &str) -> Option<LiveLine> {
        None
    }

    /// All that they could ever give. It tells nothing of the game so far, so text-only may use it.
    fn repertoire(&self) -> Vec<LiveLine> {
        Vec::new()
    }
}
