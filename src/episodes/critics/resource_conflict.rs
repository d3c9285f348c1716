//! Nothing is begun that needs something already in use, such as a free hand.

use crate::episodes::view::{Motive, View};
use crate::moves::Move;
use crate::world::Refusal;

pub fn object(view: &View, candidate: &Move, _: &Motive) -> Option<String> {
    match view.world.resolve(&candidate.actor, candidate.action.as_ref()?) {
        Err(Refusal::Busy(reason)) => Some(reason),
        _ => None,
    }
}
