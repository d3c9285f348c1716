//! An action must be possible in the world as it is.

use crate::episodes::view::{Motive, View};
use crate::moves::Move;

pub fn object(view: &View, candidate: &Move, _: &Motive) -> Option<String> {
    view.world.resolve(&candidate.actor, candidate.action.as_ref()?).err().map(|refusal| refusal.to_string())
}
