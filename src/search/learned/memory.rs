//! What did this player mean by such words before? Past choices sway later rankings, with no retraining.

use crate::corpus::{is_negation, words};
use crate::moves::{Meaning, Name};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The oldest wording is forgotten past this many, which keeps recall quick.
const CAPACITY: usize = 1_000;

/// The share of their words that two wordings must have in common to count as alike.
const ALIKE: f32 = 0.5;

/// Pairs of what was heard and what the player then chose.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// By words, the latest last; each meaning with a weight that fades as others are chosen.
    choices: IndexMap<Vec<Name>, Vec<(Meaning, f32)>, FxBuildHasher>,
}

/// A past choice that bears on some words.
pub(super) struct Recollection<'a> {
    pub meaning: &'a Meaning,
    pub weight: f32,
    /// The words were the very same, so the values hold too.
    pub verbatim: bool,
}

fn plain(text: &str) -> Vec<Name> {
    words(text).into_iter().map(|word| word.text).collect()
}

impl Memory {
    /// Notes that the player chose `meaning` after `heard`, the best hypothesis. Give past choices oldest first.
    pub fn remember(&mut self, heard: &str, meaning: &Meaning) {
        let heard = plain(heard);
        if heard.is_empty() {
            return;
        }
        let mut chosen = self.choices.shift_remove(&heard).unwrap_or_default();
        chosen.iter_mut().for_each(|(_, weight)| *weight /= 2.0);
        match chosen.iter_mut().find(|(known, _)| known == meaning) {
            Some((_, weight)) => *weight += 1.0,
            None => chosen.push((meaning.clone(), 1.0)),
        }
        chosen.retain(|(_, weight)| *weight > 0.1);
        self.choices.insert(heard, chosen);
        if self.choices.len() > CAPACITY {
            self.choices.shift_remove_index(0);
        }
    }

    /// Whether nothing is remembered.
    pub fn is_empty(&self) -> bool {
        self.choices.is_empty()
    }

    pub(super) fn recall(&self, heard: &str) -> Vec<Recollection<'_>> {
        if self.is_empty() {
            return Vec::new();
        }
        let heard = plain(heard);
        let negates = |words: &[Name]| words.iter().any(|word| is_negation(word));
        let mut found = Vec::new();
        for (earlier, chosen) in &self.choices {
            let shared = earlier.iter().filter(|word| heard.contains(word)).count();
            let likeness = shared as f32 / earlier.len().max(heard.len()) as f32;
            if likeness >= ALIKE && negates(earlier) == negates(&heard) {
                let verbatim = *earlier == heard;
                found.extend(chosen.iter().map(|(meaning, weight)| Recollection {
                    meaning,
                    weight: weight * likeness.powi(2),
                    verbatim,
                }));
            }
        }
        found
    }
}
