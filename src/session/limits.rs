//! How much one turn and one move may hold.

use super::Beat;
use crate::moves::{Action, Heard};

/// The most hypotheses in one turn.
pub(super) const MAX_ALTERNATIVES: usize = 100;
/// The most characters in one hypothesis.
pub(super) const MAX_LINE_LENGTH: usize = 2000;
/// The most bytes in one field of a move. No cell of a log holds more.
pub(super) const MAX_FIELD_BYTES: usize = 20_000;

pub(super) fn is_too_much(heard: &Heard) -> bool {
    let too_long = |text: &String| text.chars().nth(MAX_LINE_LENGTH).is_some();
    heard.alternatives.len() > MAX_ALTERNATIVES || heard.alternatives.iter().any(too_long)
}

pub(super) fn is_too_long(beat: &Beat) -> bool {
    let of_action = |action: &Action| action.verb.len() + action.arguments().map(|word| word.len()).sum::<usize>();
    let longest = match beat {
        Beat::Wait => 0,
        Beat::Failed(action) => of_action(action),
        Beat::Move(played) => (played.actor.len())
            .max(played.say.as_ref().map_or(0, String::len))
            .max(played.meaning.as_ref().map_or(0, |meaning| meaning.to_string().len()))
            .max(played.action.as_ref().map_or(0, of_action)),
    };
    longest > MAX_FIELD_BYTES
}
