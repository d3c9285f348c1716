//! What the player might say, as a language model for the recognisers.

use super::{DialogueLibrary, Utterance};
use crate::corpus::{ValueKind, numbers};
use crate::speech::Sentence;
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The most sentences in all. Vosk takes a quarter of a second to build a grammar of this many.
const MAX_SENTENCES: usize = 20_000;
/// The most of those that are the corpus's own lines.
const MAX_LINES: usize = 10_000;
/// In how many lines each way to say a value is put.
const COPIES_OF_VALUE: usize = 3;
/// The most refilled copies of one line.
const MAX_COPIES_OF_LINE: u32 = 12;
/// The weight of a line made up only to cover a value.
const COVERING_WEIGHT: f32 = 0.3;

impl DialogueLibrary {
    /// The player's lines, and copies with their slots refilled so that every way to say every value occurs.
    /// Numbers are in words. The result depends on the corpus alone.
    pub fn sentences(&self) -> Vec<Sentence> {
        let mut lines: Vec<_> = self.offered().map(|(_, line)| line).collect();
        lines.sort_by_key(|line| Reverse(line.count));
        lines.truncate(MAX_LINES);
        let mut refiller = Refiller { library: self, forms: self.forms(), random: fastrand::Rng::with_seed(0) };
        let mut weights: IndexMap<String, f32> = IndexMap::new();
        let mut add = |text: String, weight: f32| {
            if weights.len() < MAX_SENTENCES {
                *weights.entry(numbers::spell_all(&text)).or_default() += weight;
            }
        };
        let mut hosts: BTreeMap<ValueKind, Vec<(&Utterance, usize)>> = BTreeMap::new();
        let is_open = |line: &Utterance| line.blanks.iter().any(|blank| blank.open);
        for &line in &lines {
            let own = self.render(line, |blank| {
                line.meaning.parts().get(blank.part)?.value(&blank.slot).map(|value| value.as_str())
            });
            add(
                if line.is_phrase { own.text } else { line.text.clone() },
                if is_open(line) { 0.5 } else { line.count as f32 },
            );
            for blank in line.blanks.iter().filter(|blank| blank.open) {
                hosts.entry(self.spotter.kind(&blank.slot)).or_default().push((line, blank.span.start));
            }
        }
        // Coverage comes before variety, in case the limit is reached.
        for copy in 0..COPIES_OF_VALUE {
            for (kind, forms) in refiller.forms.clone() {
                for form in &forms {
                    match hosts.get(&kind).and_then(|hosts| refiller.random.choice(hosts)) {
                        Some(&(line, at)) => add(refiller.refill(line, Some((at, form))), COVERING_WEIGHT),
                        None if copy == 0 && kind != ValueKind::Number => add(form.clone(), COVERING_WEIGHT),
                        None => {}
                    }
                }
            }
        }
        for copy in 0..MAX_COPIES_OF_LINE {
            for line in lines.iter().filter(|line| is_open(line)) {
                let copies = (line.count + line.blanks.len() as u32).min(MAX_COPIES_OF_LINE);
                if copy < copies {
                    add(refiller.refill(line, None), line.count as f32 / copies as f32);
                }
            }
        }
        weights.into_iter().map(|(text, weight)| Sentence { text, weight }).collect()
    }

    /// Every way to say a value of each kind.
    fn forms(&self) -> BTreeMap<ValueKind, Vec<String>> {
        let numbers = (1..=20).chain((25..=100).step_by(5)).map(|number| number.to_string());
        let lists = self.spotter.slots().lists().iter().enumerate().map(|(at, list)| {
            let forms =
                list.values.iter().flat_map(|(value, others)| others.iter().cloned().chain([value.to_string()]));
            (ValueKind::List(at), forms.collect())
        });
        lists.chain([(ValueKind::Number, numbers.collect())]).collect()
    }
}

struct Refiller<'a> {
    library: &'a DialogueLibrary,
    forms: BTreeMap<ValueKind, Vec<String>>,
    random: fastrand::Rng,
}

impl Refiller<'_> {
    /// `line` with random values, but for the blank that starts where `given` says.
    fn refill(&mut self, line: &Utterance, given: Option<(usize, &str)>) -> String {
        let rendering = self.library.render(line, |blank| {
            if let Some((_, form)) = given.filter(|(at, _)| *at == blank.span.start) {
                return Some(form);
            }
            let kind = self.library.spotter.kind(&blank.slot);
            let forms = self.forms.get(&kind)?;
            // People say small numbers far more often than large ones.
            let skew = if kind == ValueKind::Number { 3 } else { 1 };
            forms.get((self.random.f32().powi(skew) * forms.len() as f32) as usize).map(String::as_str)
        });
        rendering.text
    }
}
