//! Goes on with the most recently extended event, as the logs that hold the same sequence did.

use super::priority::SEQUENCE;
use crate::corpus::Prefix;
use crate::episodes::hierarchy::Event;
use crate::episodes::view::{Motive, Suggestion, View};

pub fn suggest(view: &View) -> Vec<Suggestion> {
    let recognizer = view.recognizer.borrow();
    recognizer.focus.and_then(|index| next_in(view, &recognizer.low.events[index], SEQUENCE)).into_iter().collect()
}

/// What comes next in an event. The NPC takes it up only if it was mostly her turn in the logs.
pub(super) fn next_in(view: &View, event: &Event, priority: u8) -> Option<Suggestion> {
    let patterns = &view.index.events.low;
    let prefixes = event.prefixes.iter().map(|id| patterns.prefix(*id));
    let next = prefixes.clone().flat_map(|prefix| &prefix.longer).map(|id| patterns.prefix(*id));
    let is_own =
        |next: &&Prefix| view.index.lexicon.get(next.symbol).is_some_and(|(token, _)| token.actor == view.role);
    let own: u32 = next.clone().filter(is_own).map(|next| next.count).sum();
    let is_her_turn = own * 2 >= prefixes.map(|prefix| prefix.count).sum();
    (is_her_turn || view.is_player())
        .then(|| view.suggest(next.map(|next| &next.examples), priority, Motive::Continue(Vec::new())))
}
