//! What a recogniser might make of a line, without any sound.

use crate::moves::Heard;
use crate::speech::Sentence;
use std::collections::BTreeSet;

/// The share of lines of which nothing is heard.
const FAILURES: f32 = 0.08;
/// The share of words that are lost.
const LOST: f32 = 0.07;
/// The share of words that are taken for another.
const CONFUSED: f32 = 0.13;
/// A word is taken for the likest of this many, picked at random.
const RIVALS: usize = 200;

/// Loses and confuses words.
#[derive(Clone, Debug)]
pub struct Mishearing {
    vocabulary: Vec<String>,
}

impl Mishearing {
    /// One that, like a recogniser with a language model, confuses words only with those of `sentences`.
    pub fn new(sentences: &[Sentence]) -> Self {
        let vocabulary: BTreeSet<_> = sentences.iter().flat_map(|sentence| words(&sentence.text)).collect();
        Self { vocabulary: vocabulary.into_iter().collect() }
    }

    pub(super) fn hear(&self, line: &str, random: &mut fastrand::Rng) -> Heard {
        if random.f32() < FAILURES {
            return Heard::default();
        }
        let heard = words(line).filter_map(|word| match random.f32() {
            chance if chance < LOST => None,
            chance if chance < LOST + CONFUSED => self.rival(&word, random),
            _ => Some(word),
        });
        let text = heard.collect::<Vec<_>>().join(" ");
        if text.is_empty() { Heard::default() } else { Heard::typed(text) }
    }

    fn rival(&self, word: &str, random: &mut fastrand::Rng) -> Option<String> {
        let rivals = (0..RIVALS).filter_map(|_| random.choice(&self.vocabulary)).filter(|rival| *rival != word);
        rivals.min_by_key(|rival| strsim::levenshtein(word, rival)).cloned()
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    unicode_segmentation::UnicodeSegmentation::unicode_words(text).map(str::to_lowercase)
}
