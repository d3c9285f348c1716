//! The event dictionary: every sequence that annotators marked as an event, at both levels.

use super::{Examples, MoveId};
use crate::moves::Name;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// How many places in a label's patterns a sequence may resume from after leaving them.
const SPLICE_POINTS: usize = 4;

/// What a pattern is made of: a token at the low level, a low-level label at the high level.
pub type Symbol = u32;
/// A position in [`Patterns::labels`].
pub type LabelId = u32;
/// A point within one label's patterns.
pub type PrefixId = u32;

/// Low-level events as sequences of tokens, and high-level events as sequences of low-level ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EventDictionary {
    /// Patterns of tokens.
    pub low: Patterns,
    /// Patterns of low-level labels, in the order of their start points.
    pub high: Patterns,
    /// The low-level labels that have been seen without a parent.
    pub may_stand_alone: IndexSet<LabelId>,
}

/// The beginning that some of a label's patterns share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Prefix {
    /// The label.
    pub label: LabelId,
    /// Its last symbol.
    pub symbol: Symbol,
    /// How many instances begin so.
    pub count: u32,
    /// How many of those end here.
    pub ends: u32,
    /// Whether the last symbol has been seen twice running. Runs count as one, so any length matches.
    pub repeats: bool,
    /// The prefixes that are one symbol longer.
    pub longer: Vec<PrefixId>,
    /// The imitable moves that its last symbol began with.
    pub examples: Examples,
}

/// One level's patterns, as a trie for each label.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Patterns {
    /// The names of the events.
    pub labels: IndexSet<Name>,
    prefixes: Vec<Prefix>,
    openings: FxHashMap<Symbol, Vec<PrefixId>>,
    splice_points: FxHashMap<Symbol, Vec<PrefixId>>,
}

impl Patterns {
    /// A prefix that this dictionary gave out.
    pub fn prefix(&self, id: PrefixId) -> &Prefix {
        &self.prefixes[id as usize]
    }

    /// How many distinct patterns there are.
    pub fn count(&self) -> usize {
        self.prefixes.iter().filter(|prefix| prefix.ends > 0).count()
    }

    /// The patterns that start with a symbol.
    pub fn opened_by(&self, symbol: Symbol) -> &[PrefixId] {
        self.openings.get(&symbol).map_or(&[], Vec::as_slice)
    }

    /// The first step of every pattern.
    pub fn openings(&self) -> impl Iterator<Item = &Prefix> {
        let mut all: Vec<_> = self.openings.values().flatten().collect();
        all.sort_unstable();
        all.into_iter().map(|id| self.prefix(*id))
    }

    /// Where a symbol leads from a prefix.
    pub fn extend(&self, from: PrefixId, symbol: Symbol) -> Option<PrefixId> {
        let prefix = self.prefix(from);
        let longer = prefix.longer.iter().copied().find(|id| self.prefix(*id).symbol == symbol);
        longer.or((prefix.repeats && prefix.symbol == symbol).then_some(from))
    }

    /// For each label, the best-trodden places where a symbol stands in its patterns.
    pub fn splice_points(&self, symbol: Symbol) -> &[PrefixId] {
        self.splice_points.get(&symbol).map_or(&[], Vec::as_slice)
    }

    /// Adds an instance: its symbols, each with the move to imitate for it, if any.
    pub fn add(&mut self, label: &str, symbols: impl IntoIterator<Item = (Symbol, Option<MoveId>)>) -> LabelId {
        let label = self.labels.insert_full(label.into()).0 as LabelId;
        let mut at: Option<PrefixId> = None;
        for (symbol, example) in symbols {
            let next = match at {
                Some(at) if self.prefix(at).symbol == symbol => at,
                _ => self.descend(at, label, symbol),
            };
            let prefix = &mut self.prefixes[next as usize];
            prefix.repeats |= at == Some(next);
            prefix.count += u32::from(at != Some(next));
            example.into_iter().for_each(|played| prefix.examples.add(played));
            at = Some(next);
        }
        at.into_iter().for_each(|last| self.prefixes[last as usize].ends += 1);
        label
    }

    fn descend(&mut self, from: Option<PrefixId>, label: LabelId, symbol: Symbol) -> PrefixId {
        let known = match from {
            Some(from) => self.extend(from, symbol),
            None => self.opened_by(symbol).iter().copied().find(|id| self.prefix(*id).label == label),
        };
        known.unwrap_or_else(|| {
            let id = self.prefixes.len() as PrefixId;
            self.prefixes.push(Prefix { label, symbol, ..Prefix::default() });
            match from {
                Some(from) => self.prefixes[from as usize].longer.push(id),
                None => self.openings.entry(symbol).or_default().push(id),
            }
            id
        })
    }

    /// Works out the splice points, once every instance is in.
    pub fn finish(&mut self) {
        let mut by_use: Vec<_> = (0..).zip(&self.prefixes).collect();
        by_use.sort_by_key(|(_, prefix)| std::cmp::Reverse(prefix.count));
        let mut taken: FxHashMap<_, usize> = FxHashMap::default();
        for (id, prefix) in by_use {
            let taken = taken.entry((prefix.label, prefix.symbol)).or_default();
            *taken += 1;
            if *taken <= SPLICE_POINTS {
                self.splice_points.entry(prefix.symbol).or_default().push(id);
            }
        }
    }
}
