//! The event log index: the logs as tokens, and the tables by which goals find what to do next in them.

mod build;

use super::{EventDictionary, Examples, Lexicon, MoveId, Token, TokenId};
use crate::moves::{Move, Name};
use crate::world::Rules;
use serde::{Deserialize, Serialize};

/// Stands before and after every log.
pub const BOUNDARY: TokenId = TokenId::MAX;
/// Stands for a move that the corpus does not have.
pub const UNKNOWN: TokenId = TokenId::MAX - 1;
/// How many tokens back histories are compared.
pub const HISTORY_DEPTH: usize = 8;

/// One token of a compiled log.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step {
    /// The token.
    pub token: TokenId,
    /// The move that begins with it, unless that may not be imitated.
    pub example: Option<MoveId>,
}

/// A corpus, compiled for planning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EventLogIndex {
    /// Every token, with its answers, effects and references.
    pub lexicon: Lexicon,
    /// The patterns of events.
    pub events: EventDictionary,
    /// The moves that settled each of the world's pieces of business.
    pub settling: Vec<Examples>,
    /// The answer that the NPC gave to the most different lines, and so is safest for any other.
    pub catch_all: Option<MoveId>,
    moves: Vec<Move>,
    steps: Vec<Step>,
    /// Each log's name and first step.
    logs: Vec<(Name, u32)>,
    /// Every step but the first, sorted by the tokens before it, latest first: a suffix array read backwards.
    by_history: Vec<u32>,
}

impl EventLogIndex {
    /// A move that this index gave out. A line has its meaning and no words.
    pub fn example(&self, id: MoveId) -> &Move {
        &self.moves[id as usize]
    }

    /// One step of the compiled logs.
    pub fn step(&self, position: u32) -> Option<Step> {
        self.steps.get(position as usize).copied()
    }

    /// The name of the log that holds a step.
    pub fn log_at(&self, position: u32) -> Option<&Name> {
        let after = self.logs.partition_point(|(_, first)| *first <= position);
        self.logs.get(after.checked_sub(1)?).map(|(name, _)| name)
    }

    /// A move's tokens. A line unlike any other counts as the corpus's other such lines do.
    pub fn tokens_of(&self, played: &Move, rules: &Rules) -> Vec<TokenId> {
        let id = |token: Token| {
            let nameless = || self.lexicon.id(&Token { name: Name::default(), ..token.clone() });
            self.lexicon.id(&token).or_else(nameless).unwrap_or(UNKNOWN)
        };
        Token::all_of(played, rules).into_iter().map(id).collect()
    }

    /// The steps that follow a history, given latest first: all of them, then those that match one token, two, and
    /// so on for as long as any do.
    pub fn continuations(&self, history: impl IntoIterator<Item = TokenId>) -> Vec<&[u32]> {
        let mut levels = vec![self.by_history.as_slice()];
        let mut matching = self.by_history.as_slice();
        for (back, token) in (1..=HISTORY_DEPTH).zip(history) {
            let from = matching.partition_point(|step| token_before(&self.steps, *step, back) < token);
            let to = matching.partition_point(|step| token_before(&self.steps, *step, back) <= token);
            matching = matching.get(from..to).unwrap_or_default();
            if matching.is_empty() {
                break;
            }
            levels.push(matching);
            if token == BOUNDARY {
                break;
            }
        }
        levels
    }
}

fn token_before(steps: &[Step], position: u32, back: usize) -> TokenId {
    (position as usize).checked_sub(back).and_then(|index| steps.get(index)).map_or(BOUNDARY, |step| step.token)
}
