//! Judges a turn by its moves alone, without asking the planner.

use crate::moves::Move;
use crate::session::MAX_MOVES_PER_TURN;
use serde::Serialize;

/// A run of moves made this many times over, with nothing between, is a loop.
const LOOP_REPEATS: usize = 4;

/// What went wrong in a simulated game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    /// Nobody had anything to do before the end.
    Stall,
    /// The others went round in circles.
    Loop,
    /// The player spoke, and the NPC said nothing.
    Unanswered,
    /// The game was still going at the limit of turns.
    Endless,
}

pub(super) fn turn(own: Option<&Move>, replies: &[Move], npc: &str) -> Option<Trouble> {
    let same = |a: &Move, b: &Move| (&a.actor, &a.meaning, &a.action) == (&b.actor, &b.meaning, &b.action);
    let repeats_with_period = |period: usize| {
        replies.windows(period * LOOP_REPEATS).any(|run| run.iter().zip(&run[period..]).all(|(a, b)| same(a, b)))
    };
    if replies.len() >= MAX_MOVES_PER_TURN || (1..=replies.len() / LOOP_REPEATS).any(repeats_with_period) {
        return Some(Trouble::Loop);
    }
    let spoke = own.is_some_and(|played| played.say.is_some());
    (spoke && !replies.iter().any(|reply| reply.actor == npc)).then_some(Trouble::Unanswered)
}
