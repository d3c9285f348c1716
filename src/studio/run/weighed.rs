//! RUN with its fixed order of preference replaced by a learned one.
//!
//! Each symbol still extends a recent sequence, starts a new one or is left out. A log-linear model chooses which, so
//! that a sequence need not match an example exactly, and every choice has a probability.

use super::sightings::{NO_EVENT, Sighting, Sightings};
use super::{Dictionary, Instance, Trace, owners};
use crate::corpus::{LabelId, PrefixId, Symbol};

/// Features are hashed into two to this power of weights.
const WEIGHT_BITS: u32 = 17;
const FEATURES: usize = 12;
const PASSES: usize = 8;
/// A large corpus is learned in fewer passes, of about this many symbols in all.
const TRAINING_SYMBOLS: usize = 400_000;
const LEARNING_RATE: f32 = 0.12;
/// How many sequences back a symbol may be placed.
const REACH: usize = 16;
/// How many of a symbol's labels are weighed.
const LABELS_WEIGHED: usize = 6;
/// A symbol that has been seen this often under a label shows whether events can start or end with it.
const WELL_KNOWN: i32 = 5;
/// Stands before and after a trace.
const NOTHING: u32 = u32::MAX - 1;

/// A trained recognizer for one level of the hierarchy.
#[derive(Clone, Debug)]
pub(in crate::studio) struct Weighed {
    dictionary: Dictionary,
    sightings: Sightings,
    weights: Vec<f32>,
    /// Whether the annotators ever left a symbol out of every event.
    uses_other: bool,
}

struct Sequence {
    instance: Instance,
    last: usize,
    /// Where it stands in its label's trie, for as long as it follows an example.
    prefix: Option<PrefixId>,
}

/// The sequences so far.
#[derive(Default)]
struct Progress {
    sequences: Vec<Sequence>,
    /// Positions in `sequences`, the most recently extended last.
    recent: Vec<usize>,
    last_label: Option<LabelId>,
}

/// A label, and the sequence to extend unless a new one starts.
type Choice = (LabelId, Option<usize>);

struct Weighing {
    choice: Choice,
    features: [u32; FEATURES],
    probability: f32,
}

impl Weighed {
    /// Learns from annotated traces.
    pub fn train(traces: &[&Trace], dictionary: Dictionary) -> Self {
        let mut sightings = Sightings::default();
        traces.iter().for_each(|trace| sightings.count(trace, 1));
        let uses_other = traces.iter().any(|trace| owners(&trace.instances, trace.symbols.len()).contains(&None));
        let mut model = Self { dictionary, sightings, weights: vec![0.0; 1 << WEIGHT_BITS], uses_other };
        let symbols: usize = traces.iter().map(|trace| trace.symbols.len()).sum();
        let (mut order, mut random) = (traces.to_vec(), fastrand::Rng::with_seed(0));
        for pass in 0..(TRAINING_SYMBOLS / symbols.max(1)).clamp(1, PASSES) {
            random.shuffle(&mut order);
            for trace in &order {
                // Without its own sightings, a trace is as new to the model as those that it will label.
                model.sightings.count(trace, -1);
                model.learn(trace, LEARNING_RATE / (1.0 + pass as f32 / 2.0));
                model.sightings.count(trace, 1);
            }
        }
        model
    }

    /// The events in `symbols`, and the probability of the choice made for each symbol.
    pub fn recognize(&self, symbols: &[Symbol]) -> (Vec<Instance>, Vec<f32>) {
        let (mut progress, mut options) = (Progress::default(), Vec::new());
        let mut certainties = Vec::with_capacity(symbols.len());
        for position in 0..symbols.len() {
            self.weigh(&progress, symbols, position, None, &mut options);
            let best = options.iter().max_by(|a, b| a.probability.total_cmp(&b.probability));
            let (choice, probability) = best.map_or(((NO_EVENT, None), 0.0), |best| (best.choice, best.probability));
            self.apply(&mut progress, choice, symbols[position], position);
            // Being the only choice for a symbol that nobody has annotated is no ground for certainty.
            certainties.push(if self.sightings.of(symbols[position]).is_empty() {
                probability / 2.0
            } else {
                probability
            });
        }
        let instances = progress.sequences.into_iter().map(|sequence| sequence.instance);
        (instances.filter(|instance| !self.is_fragment(instance, symbols)).collect(), certainties)
    }

    /// Whether it starts or ends as no annotated event does, in a corpus whose annotators leave such things out.
    fn is_fragment(&self, instance: &Instance, symbols: &[Symbol]) -> bool {
        let well_known = |member: Option<&usize>| {
            member.map(|at| self.sightings.under(symbols[*at], instance.label)).filter(|seen| seen.count >= WELL_KNOWN)
        };
        self.uses_other
            && (well_known(instance.members.first()).is_some_and(|seen| seen.starts == 0)
                || well_known(instance.members.last()).is_some_and(|seen| seen.ends == 0))
    }

    fn learn(&mut self, trace: &Trace, rate: f32) {
        let (mut progress, mut options) = (Progress::default(), Vec::new());
        for (position, owner) in owners(&trace.instances, trace.symbols.len()).into_iter().enumerate() {
            // Sequences start in the order of the trace's instances, so they have the same positions.
            let label = owner.map_or(NO_EVENT, |index| trace.instances[index].label);
            let right = (label, owner.filter(|index| *index < progress.sequences.len()));
            self.weigh(&progress, &trace.symbols, position, Some(right), &mut options);
            for option in &options {
                let step = rate * (f32::from(option.choice == right) - option.probability);
                option.features.iter().for_each(|feature| self.weights[*feature as usize] += step);
            }
            self.apply(&mut progress, right, trace.symbols[position], position);
        }
    }

    fn apply(&self, progress: &mut Progress, choice: Choice, symbol: Symbol, position: usize) {
        let (label, extended) = choice;
        progress.last_label = Some(label);
        if label == NO_EVENT {
            return;
        }
        let prefix = self.prefix_after(progress, choice, symbol);
        let index = extended.unwrap_or_else(|| {
            let instance = Instance { label, members: Vec::with_capacity(4) };
            progress.sequences.push(Sequence { instance, last: position, prefix });
            progress.sequences.len() - 1
        });
        let sequence = &mut progress.sequences[index];
        sequence.instance.members.push(position);
        (sequence.last, sequence.prefix) = (position, prefix);
        if progress.recent.last() != Some(&index) {
            progress.recent.retain(|other| *other != index);
            progress.recent.push(index);
            progress.recent.drain(..progress.recent.len().saturating_sub(REACH));
        }
    }

    fn prefix_after(&self, progress: &Progress, (label, extended): Choice, symbol: Symbol) -> Option<PrefixId> {
        let patterns = self.dictionary.patterns();
        match extended {
            Some(index) => patterns.extend(progress.sequences[index].prefix?, symbol),
            None => patterns.opened_by(symbol).iter().copied().find(|id| patterns.prefix(*id).label == label),
        }
    }

    /// Fills `options` with the choices worth weighing at a position, and `also`, each with its probability.
    fn weigh(
        &self,
        progress: &Progress,
        symbols: &[Symbol],
        at: usize,
        also: Option<Choice>,
        options: &mut Vec<Weighing>,
    ) {
        let seen = self.sightings.of(symbols[at]);
        let label_of = |index: &usize| progress.sequences[*index].instance.label;
        let own = seen.iter().take(LABELS_WEIGHED).map(|sighting| sighting.label);
        // A rare symbol, or one that turns up anywhere, may belong to what is going on around it.
        let is_settled = matches!(seen, [only] if only.count >= WELL_KNOWN);
        let around = [progress.recent.last().map(label_of), self.usual(symbols, at + 1).map(|next| next.label)];
        let around = around.into_iter().flatten().filter(|_| !is_settled);
        options.clear();
        let mut add = |choice: Choice| {
            if options.iter().all(|option| option.choice != choice) {
                options.push(Weighing { choice, features: [0; FEATURES], probability: 1.0 });
            }
        };
        for label in own.chain(around).chain(self.uses_other.then_some(NO_EVENT)) {
            add((label, None));
            let alike = progress.recent.iter().rev().filter(|index| label_of(index) == label);
            alike.take(2).for_each(|index| add((label, Some(*index))));
        }
        also.into_iter().for_each(add);
        if options.len() == 1 {
            return;
        }
        for option in options.iter_mut() {
            option.features = self.features(progress, symbols, at, option.choice);
            let score: f32 = option.features.iter().map(|feature| self.weights[*feature as usize]).sum();
            option.probability = score.clamp(-60.0, 60.0).exp();
        }
        let total: f32 = options.iter().map(|option| option.probability).sum();
        options.iter_mut().for_each(|option| option.probability /= total);
    }

    /// The commonest sighting of the symbol at a position.
    fn usual(&self, symbols: &[Symbol], position: usize) -> Option<&Sighting> {
        self.sightings.of(*symbols.get(position)?).first()
    }

    fn features(&self, progress: &Progress, symbols: &[Symbol], at: usize, choice: Choice) -> [u32; FEATURES] {
        let (label, symbol) = (choice.0, symbols[at]);
        let sequence = choice.1.map(|index| &progress.sequences[index]);
        let seen = self.sightings.under(symbol, label);
        let total: i32 = self.sightings.of(symbol).iter().map(|sighting| sighting.count).sum();
        // 0 for a new sequence, 1 for the one just extended, and more for each doubling of the gap.
        let gap = sequence.map_or(0, |sequence| 1 + (at - sequence.last).ilog2().min(4));
        let kind = if label == NO_EVENT { 3 } else { gap.min(2) };
        let before = sequence.map(|sequence| sequence.last).or(at.checked_sub(1));
        let before = before.map_or(NOTHING, |position| symbols[position]);
        let last_label = progress.last_label.unwrap_or(NOTHING);
        let left = self.sightings.under(before, if sequence.is_some() { label } else { last_label });
        let next = symbols.get(at + 1).copied().unwrap_or(NOTHING);
        let ahead = self.sightings.under(next, label);
        let next_usual = self.usual(symbols, at + 1).map_or(0, |usual| usual.count);
        let follows_example = u32::from(self.prefix_after(progress, choice, symbol).is_some());
        let first = sequence.and_then(|it| it.instance.members.first()).map_or(NOTHING, |at| symbols[*at]);
        let mut number = 0;
        [
            [grade(seen.count, total), u32::from(label == NO_EVENT), 0],
            [grade(seen.starts, seen.count), kind, 0],
            [grade(left.ends, left.count), kind, 0],
            [grade(ahead.count - ahead.starts, next_usual), grade(seen.ends, seen.count), u32::from(kind == 3)],
            [grade(ahead.count, next_usual), total.min(2) as u32, kind],
            [follows_example, gap, kind],
            [label, gap, 0],
            [label, symbol, kind],
            [label, before, kind],
            [label, last_label, kind],
            [label, next, kind.min(1)],
            [symbol, if kind == 0 { before } else { first }, kind],
        ]
        .map(|parts| {
            number += 1;
            let mix =
                |hash: u64, part: &u32| (hash.rotate_left(26) ^ u64::from(*part)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (parts.iter().fold(number, mix) >> (64 - WEIGHT_BITS)) as u32
        })
    }
}

/// A share in a few steps, with none and all apart, and whether it rests on more than a couple of cases.
fn grade(part: i32, whole: i32) -> u32 {
    let share = match part {
        _ if whole == 0 => return 0,
        0 => 1,
        _ if part >= whole => 6,
        _ => 2 + (4 * part / whole) as u32,
    };
    share * 2 + u32::from(whole > 2)
}
