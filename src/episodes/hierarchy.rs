//! The events recognised so far, and a journal by which a tentative change is undone.

use crate::corpus::{LabelId, Patterns, PrefixId, Symbol};

/// A token within a low-level event, or a low-level event within a high-level one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Member {
    /// The move's place in the history, or the event's among the low-level events.
    pub position: usize,
    /// The token; unused at the high level, where the child's labels stand in.
    pub token: Symbol,
    /// Whether it joined where no pattern has it next.
    pub spliced: bool,
}

/// A sequence that matches the beginning of some patterns. Its label stays open while several do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Event {
    pub members: Vec<Member>,
    /// Where it stands in each pattern that it still matches.
    pub prefixes: Vec<PrefixId>,
    pub parent: Option<usize>,
}

impl Event {
    pub fn is_complete(&self, patterns: &Patterns) -> bool {
        self.prefixes.iter().any(|id| patterns.prefix(*id).ends > 0)
    }

    /// The labels that it could have, likeliest first.
    pub fn labels(&self, patterns: &Patterns) -> Vec<LabelId> {
        let mut prefixes: Vec<_> = self.prefixes.iter().map(|id| patterns.prefix(*id)).collect();
        prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.count));
        let mut labels = Vec::with_capacity(prefixes.len());
        for prefix in prefixes {
            if !labels.contains(&prefix.label) {
                labels.push(prefix.label);
            }
        }
        labels
    }
}

/// The events of one level, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Level {
    pub events: Vec<Event>,
    /// What each changed event was before; `None` for one that was added.
    journal: Vec<(usize, Option<Event>)>,
}

impl Level {
    pub fn push(&mut self, event: Event) -> usize {
        self.journal.push((self.events.len(), None));
        self.events.push(event);
        self.events.len() - 1
    }

    pub fn edit(&mut self, index: usize) -> &mut Event {
        self.journal.push((index, Some(self.events[index].clone())));
        &mut self.events[index]
    }

    /// A point to undo back to.
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (index, before) in self.journal.drain(mark..).rev() {
            match before {
                Some(event) => self.events[index] = event,
                None => self.events.truncate(index),
            }
        }
    }

    pub fn commit(&mut self) {
        self.journal.clear();
    }

    /// The positions of the latest events that have members, latest first.
    pub fn latest(&self, count: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.events.len()).rev().filter(|index| !self.events[*index].members.is_empty()).take(count)
    }
}
