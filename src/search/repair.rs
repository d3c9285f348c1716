//! Mends misheard and mistyped words.

use crate::corpus::is_negation;
use crate::moves::Name;
use serde::{Deserialize, Serialize};

/// Words shorter than this are one slip away from too many others.
const SHORTEST: usize = 4;
/// From this length on, two slips are forgiven.
const LONG: usize = 8;

/// The words that an unknown word may be taken for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Speller {
    /// The commonest first, each with its [`letters`].
    words: Vec<(Name, u64)>,
}

/// Whether changing a word, or changing another into it, could turn a sentence's meaning around.
pub(super) fn is_protected(word: &str) -> bool {
    word.starts_with('[') || word.contains(char::is_numeric) || is_negation(word)
}

/// Which letters a word has. One slip changes at most two bits.
fn letters(word: &str) -> u64 {
    word.chars().fold(0, |bits, letter| bits | 1 << (u32::from(letter) % 64))
}

impl Speller {
    /// A speller for these words, given the commonest first.
    pub fn new(words: impl Iterator<Item = Name>) -> Self {
        Self { words: words.filter(|word| !is_protected(word)).map(|word| (word.clone(), letters(&word))).collect() }
    }

    /// The nearest word, if any is near enough.
    pub fn repair(&self, word: &str) -> Option<&Name> {
        let length = word.chars().count();
        if length < SHORTEST || is_protected(word) {
            return None;
        }
        let (slips, own) = (if length < LONG { 1 } else { 2 }, letters(word));
        let plausible = self.words.iter().filter(|(known, its)| {
            (own ^ its).count_ones() as usize <= 2 * slips && known.chars().count().abs_diff(length) <= slips
        });
        let distances = plausible.map(|(known, _)| (strsim::osa_distance(word, known), known));
        distances
            .filter(|(distance, _)| *distance <= slips)
            .min_by_key(|(distance, _)| *distance)
            .map(|(_, known)| known)
    }
}
