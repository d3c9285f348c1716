//! Breaks a silence by starting any event that the role has started in the logs.

use super::priority::INITIATIVE;
use crate::episodes::view::{Motive, Suggestion, View};

pub fn suggest(view: &View) -> Vec<Suggestion> {
    if !view.has_the_floor() || !view.is_player() && !view.thread.silence {
        return Vec::new();
    }
    vec![view.suggest(view.index.events.low.openings().map(|opening| &opening.examples), INITIATIVE, Motive::Volunteer)]
}
