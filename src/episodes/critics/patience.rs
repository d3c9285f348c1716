//! Having asked something, the NPC waits for the player.

use crate::episodes::view::{Motive, View};
use crate::moves::Move;

pub fn object(view: &View, _: &Move, motive: &Motive) -> Option<String> {
    let may_go_on = view.is_player() || matches!(motive, Motive::Chosen | Motive::Answer(_) | Motive::Habit);
    (view.thread.awaiting && !may_go_on).then(|| "a question is still waiting for its answer".into())
}
