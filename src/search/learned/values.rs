//! Which value fills a slot? A log-linear choice from what was heard, what resembles it and what is in the air.

use super::circumstances::{Circumstances, Source};
use super::keys::{Bag, Key, best, key, normalise};
use super::resemblance::Forms;
use super::shapes::Shapes;
use super::wording::Wording;
use crate::corpus::ValueKind;
use crate::moves::{Name, Part};
use crate::scenario::Slots;
use fastrand::Rng;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

/// The cues that mean the same for every slot, with the weights that they start from.
const CUES: [(&str, f32); 7] = [
    ("heard at all", 4.0),
    ("share of the hypotheses", 3.0),
    ("in the best hypothesis", 1.0),
    ("spelt alike", 2.0),
    ("spelt much alike", 3.0),
    ("sounds alike", 1.0),
    ("sounds much alike", 1.5),
];
/// Where each group of those starts.
const HEARD: u8 = 0;
const ALIKE: u8 = 3;

/// How many values of one slot may be offered.
const LIKELIEST: usize = 12;

/// Where the weight of a value that is in the air starts, so that a small corpus need not teach it.
const IN_THE_AIR: f32 = 1.5;

const EPOCHS: usize = 6;
const HABIT_RATE: f32 = 0.05;
const CUE_RATE: f32 = 0.05;
const FEATURE_RATE: f32 = 0.07;
const CONFUSION_RATE: f32 = 0.12;

/// What one turn offers for choosing values. Each piece is worked out when first needed.
pub(super) struct Clues<'a> {
    pub wording: &'a Wording<'a>,
    pub circumstances: Option<&'a Circumstances>,
    traces: OnceCell<Bag>,
    likeness: OnceCell<Vec<Vec<[f32; 2]>>>,
}

impl<'a> Clues<'a> {
    pub fn new(wording: &'a Wording<'a>, circumstances: Option<&'a Circumstances>) -> Self {
        Self { wording, circumstances, traces: OnceCell::new(), likeness: OnceCell::new() }
    }

    /// How much of a value's letters and of its sounds the other words have.
    pub fn likeness(&self, forms: &Forms, list: ValueKind) -> &[[f32; 2]] {
        let ValueKind::List(list) = list else { return &[] };
        self.likeness.get_or_init(|| forms.resemblance(&self.wording.tokens)).get(list).map_or(&[], Vec::as_slice)
    }
}

/// The candidates for one slot in one turn, and the features of each.
struct Question {
    role: usize,
    list: ValueKind,
    /// Numbers that were heard; if there are any, no other number is a candidate.
    heard_numbers: Vec<Name>,
    count: usize,
    cues: Vec<(u32, u8, f32)>,
    features: Vec<(u32, Key, f32)>,
    traces: Bag,
}

/// The log-probability of each value of a slot.
pub(super) struct Choice {
    list: ValueKind,
    heard_numbers: Vec<Name>,
    pub scores: Vec<f32>,
    /// The positions of the best few, best first.
    pub likeliest: Vec<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Values {
    /// For each list, its values and then any others that the corpus uses.
    lists: FxHashMap<ValueKind, IndexSet<Name, FxBuildHasher>>,
    cues: Vec<f32>,
    /// For each role, how usual each value is.
    habits: Vec<Vec<f32>>,
    features: FxHashMap<Key, f32>,
    /// For a list and a trace, the values that have been misheard so.
    confusions: FxHashMap<(ValueKind, Key), Vec<(u32, f32)>>,
}

impl Values {
    pub fn name<'a>(&'a self, choice: &'a Choice, position: usize) -> Name {
        let listed = || self.lists.get(&choice.list)?.get_index(position);
        choice.heard_numbers.get(position).or_else(listed).cloned().unwrap_or_default()
    }

    pub fn position(&self, choice: &Choice, value: &str) -> Option<usize> {
        self.find(choice.list, &choice.heard_numbers, value)
    }

    fn find(&self, list: ValueKind, heard_numbers: &[Name], value: &str) -> Option<usize> {
        match heard_numbers {
            [] => self.lists.get(&list)?.get_index_of(value),
            numbers => numbers.iter().position(|number| number == value),
        }
    }

    pub fn choose(&self, role: usize, clues: &Clues, shapes: &Shapes, forms: &Forms) -> Choice {
        let question = self.question(role, clues, shapes, forms);
        let scores = self.scores(&question);
        Choice {
            likeliest: best(&scores, LIKELIEST),
            scores,
            list: question.list,
            heard_numbers: question.heard_numbers,
        }
    }

    fn question(&self, role: usize, clues: &Clues, shapes: &Shapes, forms: &Forms) -> Question {
        let (list, wording) = (shapes.roles[role].list, clues.wording);
        let named = || wording.named.iter().filter(|named| named.list == list);
        let heard_numbers: Vec<_> =
            named().filter(|_| list == ValueKind::Number).map(|named| named.value.clone()).collect();
        let (mut cues, mut features, mut traces) = (Vec::with_capacity(64), Vec::new(), Bag::new());
        let find = |value: &Name| self.find(list, &heard_numbers, value).map(|position| position as u32);
        for (order, named) in named().enumerate() {
            let Some(value) = find(named.value) else { continue };
            let strengths = [1.0, named.share.sqrt(), f32::from(named.hypothesis == 0)];
            cues.extend(strengths.into_iter().zip(HEARD..).map(|(strength, cue)| (value, cue, strength)));
            let tokens = wording.hypotheses[named.hypothesis];
            let at =
                |offset| named.position.checked_add_signed(offset).and_then(|at| tokens.get(at)).map(|token| token.key);
            let neighbours = [
                key(('<', role, at(-1))),
                key(('{', role, at(-2))),
                key(('[', role, at(-3))),
                key(('>', role, at(1))),
                key(('}', role, at(2))),
                key(('o', role, order, wording.best().iter().filter(|token| token.value(list).is_some()).count())),
                key(('!', role, tokens[named.position].negated)),
                key(('v', list, value)),
            ];
            features.extend(neighbours.map(|feature| (value, feature, 0.0)));
        }
        let heard: Vec<_> = named().filter_map(|named| find(named.value)).collect();
        for (value, &[letters, sounds]) in
            (0..).zip(clues.likeness(forms, list)).filter(|(value, _)| !heard.contains(value))
        {
            let alike = [letters, letters * letters, sounds, sounds * sounds].into_iter().zip(ALIKE..);
            cues.extend(alike.filter(|(strength, _)| *strength > 0.02).map(|(strength, cue)| (value, cue, strength)));
        }
        if let Some(circumstances) = clues.circumstances {
            let silent = wording.hypotheses.is_empty();
            for topic in circumstances.topics.iter().filter(|topic| topic.list == list) {
                let Some(value) = find(&topic.value) else { continue };
                let start =
                    if matches!(topic.source, Source::Latest | Source::PartnerJustSaid) { IN_THE_AIR } else { 0.0 };
                features.push((value, key(('a', topic.source, silent)), start));
                features.push((value, key(('r', topic.source, role, silent)), 0.0));
                features
                    .extend(circumstances.prompts.iter().map(|prompt| (value, key((topic.source, role, prompt)), 0.0)));
            }
        }
        if heard_numbers.is_empty() {
            let all = clues.traces.get_or_init(|| wording.traces());
            traces.clone_from(all);
        }
        let listed = self.lists.get(&list).map_or(0, IndexSet::len);
        let count = if heard_numbers.is_empty() { listed } else { heard_numbers.len() };
        Question { role, list, heard_numbers, count, cues, features, traces }
    }

    fn scores(&self, question: &Question) -> Vec<f32> {
        let mut scores = if question.heard_numbers.is_empty() {
            self.habits[question.role].clone()
        } else {
            vec![0.0; question.count]
        };
        for &(value, cue, strength) in &question.cues {
            scores[value as usize] += self.cues[cue as usize] * strength;
        }
        for (value, feature, start) in &question.features {
            scores[*value as usize] += start + self.features.get(feature).unwrap_or(&0.0);
        }
        for (trace, strength) in &question.traces {
            for &(value, weight) in self.confusions.get(&(question.list, *trace)).into_iter().flatten() {
                scores[value as usize] += weight * strength;
            }
        }
        normalise(&mut scores);
        scores
    }

    pub fn train<'a>(
        turns: impl Iterator<Item = (&'a [Part], Clues<'a>)>,
        meanings: impl Iterator<Item = &'a Part>,
        shapes: &Shapes,
        forms: &Forms,
        slots: &Slots,
    ) -> Self {
        let mut values = Self { cues: CUES.map(|(_, start)| start).to_vec(), ..Self::default() };
        for (list, listed) in slots.lists().iter().enumerate() {
            values.lists.insert(ValueKind::List(list), listed.values.keys().cloned().collect());
        }
        let filled = |part: &'a Part| {
            part.slots().iter().filter_map(|(slot, value)| Some((shapes.role(&part.name, slot)?, value)))
        };
        for (role, value) in meanings.flat_map(filled) {
            values.lists.entry(shapes.roles[role].list).or_default().insert(value.clone());
        }
        values.habits =
            shapes.roles.iter().map(|role| vec![0.0; values.lists.get(&role.list).map_or(0, IndexSet::len)]).collect();
        let mut questions = Vec::new();
        for (parts, clues) in turns {
            for (role, value) in parts.iter().flat_map(filled) {
                let question = values.question(role, &clues, shapes, forms);
                let Some(right) = values.find(question.list, &question.heard_numbers, value) else { continue };
                if clues.wording.find(question.list, value).is_none_or(|named| named.share < 0.9) {
                    for (trace, _) in &question.traces {
                        let misheard = values.confusions.entry((question.list, *trace)).or_default();
                        if misheard.iter().all(|&(known, _)| known as usize != right) {
                            misheard.push((right as u32, 0.0));
                        }
                    }
                }
                questions.push((question, right));
            }
        }
        let mut random = Rng::with_seed(2);
        for epoch in 0..EPOCHS {
            random.shuffle(&mut questions);
            for (question, right) in &questions {
                values.correct(question, *right, 1.0 - epoch as f32 / EPOCHS as f32);
            }
        }
        values
    }

    fn correct(&mut self, question: &Question, right: usize, pace: f32) {
        let mut steps = self.scores(question);
        if steps[right] > -0.002 {
            return;
        }
        for (value, step) in steps.iter_mut().enumerate() {
            *step = pace * (f32::from(value == right) - step.exp());
        }
        if question.heard_numbers.is_empty() {
            self.habits[question.role].iter_mut().zip(&steps).for_each(|(habit, step)| *habit += HABIT_RATE * step);
        }
        for &(value, cue, strength) in &question.cues {
            self.cues[cue as usize] += CUE_RATE * steps[value as usize] * strength;
        }
        for &(value, feature, _) in question.features.iter().filter(|(value, ..)| steps[*value as usize].abs() > 1e-3) {
            *self.features.entry(feature).or_default() += FEATURE_RATE * steps[value as usize];
        }
        for (trace, strength) in &question.traces {
            for (value, weight) in self.confusions.get_mut(&(question.list, *trace)).into_iter().flatten() {
                *weight += CONFUSION_RATE * steps[*value as usize] * strength;
            }
        }
    }
}
