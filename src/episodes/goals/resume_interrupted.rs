//! Moves attention back in time, to the events that were left incomplete.

use super::priority::INTERRUPTED;
use super::respond_to_sequence::next_in;
use crate::episodes::recognizer::ATTENTION;
use crate::episodes::view::{Suggestion, View};

pub fn suggest(view: &View) -> Vec<Suggestion> {
    let recognizer = view.recognizer.borrow();
    let earlier = recognizer.low.latest(ATTENTION).filter(|index| Some(*index) != recognizer.focus);
    let events = earlier.map(|index| &recognizer.low.events[index]);
    let incomplete = events.filter(|event| !event.is_complete(&view.index.events.low));
    incomplete.zip((0..=INTERRUPTED).rev()).filter_map(|(event, priority)| next_in(view, event, priority)).collect()
}
