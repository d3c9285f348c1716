//! The examples that RUN matches, in the tries that the plan recognizer uses.

use super::Trace;
use crate::corpus::{LabelId, Patterns, Prefix, PrefixId, Symbol};
use crate::moves::Name;
use indexmap::{IndexMap, IndexSet};

/// An example that fewer logs have is pruned.
const LEAST_LOGS: usize = 2;

/// Every example that at least two logs have.
#[derive(Clone, Debug)]
pub struct Dictionary {
    patterns: Patterns,
    instances: usize,
}

/// Where a sequence stands in the tries: one prefix for each label with an example that begins so.
pub(super) type Place = Vec<PrefixId>;

impl Dictionary {
    /// The examples in `traces`, whose labels are positions in `labels`.
    pub fn new(traces: &[&Trace], labels: &IndexSet<Name>) -> Self {
        let mut examples: IndexMap<_, Vec<(usize, Vec<Symbol>)>> = IndexMap::new();
        for (log, trace) in traces.iter().enumerate() {
            for instance in &trace.instances {
                let symbols: Vec<_> = instance.members.iter().map(|member| trace.symbols[*member]).collect();
                let mut pattern = symbols.clone();
                pattern.dedup();
                examples.entry((instance.label, pattern)).or_default().push((log, symbols));
            }
        }
        examples.retain(|_, seen| seen.chunk_by(|a, b| a.0 == b.0).count() >= LEAST_LOGS);
        let mut patterns = Patterns::default();
        patterns.labels.clone_from(labels);
        for ((label, _), seen) in &examples {
            for (_, symbols) in seen {
                patterns.add(&labels[*label as usize], symbols.iter().map(|symbol| (*symbol, None)));
            }
        }
        Self { patterns, instances: examples.values().map(Vec::len).sum() }
    }

    /// The tries.
    pub fn patterns(&self) -> &Patterns {
        &self.patterns
    }

    /// Where a symbol leads from a place; nowhere if no example goes on so.
    pub(super) fn extend(&self, from: &[PrefixId], symbol: Symbol) -> Place {
        from.iter().filter_map(|prefix| self.patterns.extend(*prefix, symbol)).collect()
    }

    /// Where a whole sequence leads.
    pub(super) fn follow(&self, mut symbols: impl Iterator<Item = Symbol>) -> Place {
        let start = symbols.next().map(|first| self.patterns.opened_by(first).to_vec());
        symbols.fold(start.unwrap_or_default(), |place, symbol| self.extend(&place, symbol))
    }

    /// The label of an example that ends here: the first that was entered, or else the most frequent.
    pub(super) fn whole(&self, place: &[PrefixId], by_frequency: bool) -> Option<LabelId> {
        let mut ending = self.prefixes(place).filter(|prefix| prefix.ends > 0);
        if by_frequency { ending.max_by_key(|prefix| prefix.ends) } else { ending.next() }.map(|prefix| prefix.label)
    }

    /// The label of most examples that pass through here.
    pub(super) fn likeliest(&self, place: &[PrefixId]) -> Option<LabelId> {
        self.prefixes(place).max_by_key(|prefix| prefix.count).map(|prefix| prefix.label)
    }

    /// The share of the instances at `from` that go on to `to`. From nowhere, the share of all.
    pub(super) fn share(&self, from: &[PrefixId], to: &[PrefixId]) -> f32 {
        let count = |place| self.prefixes(place).map(|prefix| prefix.count as f32).sum::<f32>();
        count(to) / if from.is_empty() { self.instances as f32 } else { count(from) }
    }

    fn prefixes<'a>(&'a self, place: &'a [PrefixId]) -> impl Iterator<Item = &'a Prefix> {
        place.iter().map(|id| self.patterns.prefix(*id))
    }
}
