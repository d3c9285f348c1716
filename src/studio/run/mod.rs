//! RUN: finds events in a sequence of symbols, however they interleave, from annotated examples.

mod dictionary;
mod lists;
mod sightings;
#[cfg(test)]
mod tests;
mod weighed;

pub use dictionary::Dictionary;
pub use lists::{Refinements, Run};
pub(super) use weighed::Weighed;

use crate::corpus::{LabelId, Symbol};

/// One event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    /// What kind of event it is.
    pub label: LabelId,
    /// The positions of its symbols, in order.
    pub members: Vec<usize>,
}

/// A sequence with its events. A symbol that is in none is OTHER.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// What happened, in order.
    pub symbols: Vec<Symbol>,
    /// The events, by their start points.
    pub instances: Vec<Instance>,
}

/// For each of `length` positions, which of `instances` holds it.
pub(super) fn owners(instances: &[Instance], length: usize) -> Vec<Option<usize>> {
    let mut owners = vec![None; length];
    for (index, instance) in instances.iter().enumerate() {
        instance.members.iter().for_each(|member| owners[*member] = Some(index));
    }
    owners
}

/// The input of the next level up: the start and end point of each event in order of time, with the event's position.
pub(super) fn end_points(instances: &[Instance]) -> Vec<(Symbol, usize)> {
    let points = instances.iter().enumerate().flat_map(|(index, Instance { label, members })| {
        [(members.first(), false, label * 2, index), (members.last(), true, label * 2 + 1, index)]
    });
    let mut points: Vec<_> = points.collect();
    points.sort_unstable();
    points.into_iter().map(|(_, _, symbol, index)| (symbol, index)).collect()
}
