//! The paper's algorithm: sequences accumulate in an Open and a Closed list.

use super::Instance;
use super::dictionary::{Dictionary, Place};
use crate::corpus::{LabelId, Symbol};

/// Departures from the paper's pseudo-code. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Refinements {
    /// The paper's naive variant: no sequence is ever closed, and every one is labelled.
    pub open_only: bool,
    /// The frequencies of examples choose the sequence to extend, and the label.
    pub frequencies: bool,
    /// Two fragments that make a whole example together are merged.
    pub merged_fragments: bool,
}

#[derive(Clone, Debug, Default)]
struct Sequence {
    members: Vec<usize>,
    place: Place,
    /// The label and length of the longest whole example that it has matched. A sequence with one is closed.
    whole: Option<(LabelId, usize)>,
}

/// RUN over one game, which may still be going on.
#[derive(Clone, Debug)]
pub struct Run<'a> {
    dictionary: &'a Dictionary,
    refinements: Refinements,
    symbols: Vec<Symbol>,
    /// Both lists in one, with the most recently extended last.
    sequences: Vec<Sequence>,
}

/// A sequence to extend, or none to start a new one, and where that leads.
type Placing = (Option<usize>, Place);

impl<'a> Run<'a> {
    /// Both lists empty.
    pub fn new(dictionary: &'a Dictionary, refinements: Refinements) -> Self {
        Self { dictionary, refinements, symbols: Vec::new(), sequences: Vec::new() }
    }

    /// Adds the next symbol to an open sequence, or starts a new one, or else extends a closed one.
    pub fn observe(&mut self, symbol: Symbol) {
        let placing = self.place(symbol);
        self.symbols.push(symbol);
        let Some((extended, place)) = placing else { return };
        let mut sequence = extended.map(|index| self.sequences.remove(index)).unwrap_or_default();
        sequence.members.push(self.symbols.len() - 1);
        sequence.whole = self.whole(&place).map(|label| (label, sequence.members.len())).or(sequence.whole);
        self.sequences.push(Sequence { place, ..sequence });
    }

    /// The events so far, by their start points. Asking changes nothing, so it may be done after every symbol.
    pub fn instances(&self) -> Vec<Instance> {
        let latest_first = self.sequences.iter().rev().cloned();
        let (mut closed, mut open): (Vec<_>, Vec<_>) = latest_first.partition(|sequence| sequence.whole.is_some());
        open.retain(|fragment| !closed.iter_mut().any(|sequence| self.salvage(sequence, fragment)));
        if self.refinements.merged_fragments {
            closed.extend(self.merge(&mut open));
        }
        let whole = closed.into_iter().filter_map(|Sequence { mut members, whole, .. }| {
            let (label, length) = whole?;
            members.truncate(length);
            members.sort_unstable();
            Some(Instance { label, members })
        });
        let unfinished = open.into_iter().filter(|_| self.refinements.open_only).filter_map(|sequence| {
            Some(Instance { label: self.dictionary.likeliest(&sequence.place)?, members: sequence.members })
        });
        let mut instances: Vec<_> = whole.chain(unfinished).collect();
        instances.sort_by_key(|instance| instance.members.first().copied());
        instances
    }

    fn place(&self, symbol: Symbol) -> Option<Placing> {
        let extensions = |closed: bool| {
            let list = self.sequences.iter().enumerate().rev().filter(move |(_, it)| it.whole.is_some() == closed);
            list.map(move |(index, sequence)| (Some(index), self.dictionary.extend(&sequence.place, symbol)))
        };
        let new = (None, self.dictionary.patterns().opened_by(symbol).to_vec());
        let mut placings =
            extensions(false).chain([new]).chain(extensions(true)).filter(|(_, place)| !place.is_empty());
        if self.refinements.frequencies {
            placings.min_by(|a, b| self.likelihood(b).total_cmp(&self.likelihood(a)))
        } else {
            placings.next()
        }
    }

    /// How often examples go on so, discounted for each symbol that has come between.
    fn likelihood(&self, (extended, place): &Placing) -> f32 {
        let Some(sequence) = extended.map(|index| &self.sequences[index]) else {
            return self.dictionary.share(&[], place);
        };
        let distance = self.symbols.len() - sequence.members.last().unwrap_or(&0);
        self.dictionary.share(&sequence.place, place) / (distance as f32).powi(2)
    }

    fn whole(&self, place: &Place) -> Option<LabelId> {
        self.dictionary.whole(place, self.refinements.frequencies).filter(|_| !self.refinements.open_only)
    }

    /// The closed sequence of these positions, if they make a whole example.
    fn close(&self, members: Vec<usize>) -> Option<Sequence> {
        let place = self.dictionary.follow(members.iter().map(|member| self.symbols[*member]));
        Some(Sequence { whole: Some((self.whole(&place)?, members.len())), members, place })
    }

    /// Appends a fragment to a closed sequence that ended before it, if that makes a whole example.
    fn salvage(&self, closed: &mut Sequence, fragment: &Sequence) -> bool {
        let end = closed.whole.and_then(|(_, length)| closed.members.get(length - 1));
        let follows = fragment.members.first() >= end;
        let joined = follows.then(|| self.close([&closed.members[..], &fragment.members].concat())).flatten();
        joined.map(|joined| *closed = joined).is_some()
    }

    /// Takes out of `open` the pairs that make a whole example, in either order.
    fn merge(&self, open: &mut Vec<Sequence>) -> Vec<Sequence> {
        let (mut merged, mut left) = (Vec::new(), Vec::<Sequence>::new());
        for fragment in open.drain(..) {
            let partner = left.iter().enumerate().rev().find_map(|(index, other)| {
                let join = |a: &Sequence, b: &Sequence| self.close([&a.members[..], &b.members].concat());
                Some((index, join(&fragment, other).or_else(|| join(other, &fragment))?))
            });
            match partner {
                Some((index, whole)) => {
                    left.remove(index);
                    merged.push(whole);
                }
                None => left.push(fragment),
            }
        }
        *open = left;
        merged
    }
}
