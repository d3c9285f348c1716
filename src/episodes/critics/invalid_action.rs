//! An action that the game reports as failed is not tried again straight away.

use crate::episodes::view::{Motive, View};
use crate::moves::Move;

pub fn object(view: &View, candidate: &Move, _: &Motive) -> Option<String> {
    let action = candidate.action.as_ref().filter(|action| !view.is_player() && view.thread.has_failed(action))?;
    Some(format!("`{action}` has just failed"))
}
