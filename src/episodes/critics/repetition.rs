//! No cycles: nothing is brought up twice, and nothing is done again while all else stays the same.

use crate::episodes::view::{Motive, View};
use crate::moves::Move;

pub fn object(view: &View, candidate: &Move, motive: &Motive) -> Option<String> {
    let View { thread, world, index, .. } = view;
    let made_before = thread.moves.contains(candidate);
    let is_repeat = match motive {
        Motive::Chosen | Motive::Answer(_) => false,
        Motive::Habit | Motive::Duty if view.is_player() => false,
        _ if view.is_player() => made_before,
        Motive::Volunteer => {
            index.tokens_of(candidate, world.rules()).iter().all(|token| thread.tokens.contains(token))
        }
        _ => made_before && thread.this_turn.contains(&(candidate.clone(), world.facts().fingerprint())),
    };
    is_repeat.then(|| "it would only repeat an earlier move".into())
}
