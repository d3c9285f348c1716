//! The event hierarchy and the plan, for people to read.

use super::hierarchy::Event;
use super::recognizer::Recognizer;
use crate::corpus::{EventDictionary, Patterns};
use crate::moves::Name;
use serde::Serialize;

/// A recognised event.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EventOutline {
    /// What it could be, likeliest first. Later moves settle it.
    pub labels: Vec<Name>,
    /// Whether it matches a whole pattern.
    pub complete: bool,
    /// For a low-level event, its moves as positions in the history.
    pub moves: Vec<usize>,
    /// For a high-level event, its low-level events.
    pub events: Vec<EventOutline>,
}

/// The log that the planner is following.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlanOutline {
    /// Its name.
    pub log: Name,
    /// What comes next in it.
    pub next: Vec<String>,
}

/// The top-level events, in the order that they began.
pub(super) fn outline(recognizer: &Recognizer, dictionary: &EventDictionary) -> Vec<EventOutline> {
    let bare = |event: &Event, patterns: &Patterns| EventOutline {
        labels: event
            .labels(patterns)
            .iter()
            .filter_map(|id| patterns.labels.get_index(*id as usize))
            .cloned()
            .collect(),
        complete: event.is_complete(patterns),
        moves: Vec::new(),
        events: Vec::new(),
    };
    let low = |event: &Event| {
        let mut moves: Vec<_> = event.members.iter().map(|member| member.position).collect();
        moves.dedup();
        EventOutline { moves, ..bare(event, &dictionary.low) }
    };
    let top_level = recognizer.low.events.iter().enumerate().filter_map(|(index, event)| {
        let Some(parent) = event.parent.map(|parent| &recognizer.high.events[parent]) else { return Some(low(event)) };
        let children = parent.members.iter().map(|child| low(&recognizer.low.events[child.position]));
        (parent.members.first()?.position == index)
            .then(|| EventOutline { events: children.collect(), ..bare(parent, &dictionary.high) })
    });
    top_level.collect()
}
