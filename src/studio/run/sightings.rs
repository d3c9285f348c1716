//! Under which labels, and where in their events, each symbol has been seen.

use super::{Trace, owners};
use crate::corpus::{LabelId, Symbol};

/// Stands for OTHER among labels.
pub(super) const NO_EVENT: LabelId = LabelId::MAX;

/// One symbol under one label.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sighting {
    pub label: LabelId,
    pub count: i32,
    /// How many of those were the first of their event.
    pub starts: i32,
    /// How many were the last.
    pub ends: i32,
}

/// Each symbol's sightings, the most frequent first.
#[derive(Clone, Debug, Default)]
pub(super) struct Sightings(Vec<Vec<Sighting>>);

impl Sightings {
    /// Counts a trace in, with a `step` of 1, or out again, with -1.
    pub fn count(&mut self, trace: &Trace, step: i32) {
        let owners = owners(&trace.instances, trace.symbols.len());
        for (position, (symbol, owner)) in trace.symbols.iter().zip(owners).enumerate() {
            let instance = owner.map(|index| &trace.instances[index]);
            let label = instance.map_or(NO_EVENT, |instance| instance.label);
            let members = instance.map_or(&[][..], |instance| &instance.members);
            self.0.resize_with(self.0.len().max(*symbol as usize + 1), Vec::new);
            let seen = &mut self.0[*symbol as usize];
            let known = seen.iter().position(|it| it.label == label).map(|index| seen.remove(index));
            let mut sighting = known.unwrap_or(Sighting { label, ..Sighting::default() });
            sighting.count += step;
            sighting.starts += step * i32::from(members.first() == Some(&position));
            sighting.ends += step * i32::from(members.last() == Some(&position));
            if sighting.count > 0 {
                seen.insert(seen.partition_point(|it| it.count >= sighting.count), sighting);
            }
        }
    }

    /// None for a symbol that no annotated log has.
    pub fn of(&self, symbol: Symbol) -> &[Sighting] {
        self.0.get(symbol as usize).map_or(&[], Vec::as_slice)
    }

    /// All zero if the symbol has not been seen under this label.
    pub fn under(&self, symbol: Symbol, label: LabelId) -> Sighting {
        self.of(symbol).iter().find(|it| it.label == label).copied().unwrap_or_default()
    }
}
