//! Starts a low-level event that would extend the current high-level one.

use super::priority::STRUCTURE;
use crate::episodes::view::{Motive, Suggestion, View};

pub fn suggest(view: &View) -> Vec<Suggestion> {
    let (recognizer, patterns) = (view.recognizer.borrow(), &view.index.events.high);
    let current =
        recognizer.high.latest(1).filter(|_| view.has_the_floor()).map(|index| &recognizer.high.events[index]);
    let next = current.flat_map(|event| &event.prefixes).flat_map(|id| &patterns.prefix(*id).longer);
    vec![view.suggest(next.map(|id| &patterns.prefix(*id).examples), STRUCTURE, Motive::Volunteer)]
}
