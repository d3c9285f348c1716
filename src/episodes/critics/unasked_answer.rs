//! The NPC gives no answer to a question that nobody asked.

use crate::episodes::view::{Motive, View};
use crate::moves::Move;

pub fn object(view: &View, candidate: &Move, motive: &Motive) -> Option<String> {
    if view.is_player() || matches!(motive, Motive::Chosen | Motive::Answer(_) | Motive::Habit) {
        return None;
    }
    let answer = candidate.parts().iter().find(|part| {
        let is_answer = view.entry(&candidate.actor, part).is_some_and(|entry| entry.is_answer());
        is_answer && !view.world.rules().has_cue(&candidate.actor, &part.name)
    })?;
    Some(format!("`{}` is an answer, and nobody asked", answer.name))
}
