//! What the corpus expects to hear: a word n-gram model that can also score the beginning of a word.
//!
//! Words are numbered alphabetically, so those with a common beginning form a range. That lets the model follow
//! Whisper letter by letter, however it capitalises a word or cuts it into tokens.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::speech::Sentence;

/// How many earlier words a prediction depends on.
const MEMORY: usize = 3;
/// The share of a once-seen n-gram's count that Kneser-Ney smoothing gives to unseen ones.
const DISCOUNT: f32 = 0.75;
/// The log-probability of a particular word, given that it is new to the corpus and fits the sound.
const SHARE_OF_NEW_WORD: f32 = -5.5;
/// However sure a corpus is of its words, any other stays possible.
const LOWEST_FLOOR: f32 = -15.0;

/// A word's number.
pub type Word = u32;
/// The last few words, oldest first.
pub type History = [Word; MEMORY];
/// The empty word, which stands before a sentence and ends it.
pub const BOUNDARY: Word = 0;
/// Any word that the corpus lacks.
pub const UNKNOWN: Word = Word::MAX;
/// Fills the part of a history that a shorter context ignores.
const IGNORED: Word = Word::MAX - 1;

/// The words seen after one context.
#[derive(Default)]
struct Followers {
    /// Each word, ascending, with the sum of the discounted counts up to and including it.
    running: Vec<(Word, f64)>,
    total: f64,
}

impl Followers {
    fn count_before(&self, word: Word) -> f64 {
        self.running[..self.running.partition_point(|entry| entry.0 < word)].last().map_or(0.0, |entry| entry.1)
    }

    /// The probability of `words`, given their probability in the next shorter context.
    fn interpolate(&self, words: &Range<Word>, shorter: f64) -> f64 {
        let spare = self.total - self.count_before(UNKNOWN);
        (self.count_before(words.end) - self.count_before(words.start) + spare * shorter) / self.total
    }
}

/// An interpolated Kneser-Ney model with fractional counts.
pub struct LanguageModel {
    words: Vec<String>,
    /// The number words, by their digits.
    numbers: FxHashMap<Vec<u8>, Word>,
    contexts: FxHashMap<History, Followers>,
    /// How often each word is used, by weight.
    uses: Vec<f32>,
    /// The log-probability of any one word that the corpus lacks.
    floor: f32,
    /// Each distinct sentence with its weight.
    sentences: Vec<(Vec<Word>, f32)>,
}

impl LanguageModel {
    /// Counts the sentences, ignoring case and punctuation.
    pub fn new(sentences: &[Sentence]) -> Self {
        let mut texts = BTreeMap::<String, f32>::new();
        for sentence in sentences.iter().filter(|sentence| sentence.weight > 0.0 && sentence.weight.is_finite()) {
            *texts.entry(sentence.text.to_lowercase().replace('’', "'")).or_default() += sentence.weight;
        }
        let mut numbering: FxHashMap<&str, Word> =
            texts.keys().flat_map(|text| split(text)).map(|word| (word, 0)).collect();
        let mut words: Vec<&str> = numbering.keys().copied().chain([""]).collect();
        words.sort_unstable();
        numbering.extend(words.iter().copied().zip(0..));
        let sentences: Vec<(Vec<Word>, f32)> = texts
            .iter()
            .map(|(text, &weight)| (split(text).map(|word| numbering[word]).collect::<Vec<_>>(), weight))
            .filter(|(words, _)| !words.is_empty())
            .collect();

        let mut uses = vec![0.0; words.len()];
        for (words, weight) in &sentences {
            words.iter().for_each(|&word| uses[word as usize] += weight);
        }

        let english = text2num::Language::english();
        let digits = |(text, word)| Some((text2num::text2digits(text, &english).ok()?.into_bytes(), word));
        Self {
            numbers: words.iter().copied().zip(0..).skip(1).filter_map(digits).collect(),
            words: words.into_iter().map(String::from).collect(),
            contexts: count(&sentences),
            floor: floor(&uses),
            uses,
            sentences,
        }
    }

    /// Every word, by its number.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// How often each word is used, by its number.
    pub fn uses(&self) -> &[f32] {
        &self.uses
    }

    /// The sentences with their weights.
    pub fn sentences(&self) -> &[(Vec<Word>, f32)] {
        &self.sentences
    }

    /// The word spelt so, in letters or in digits.
    pub fn word(&self, spelling: &[u8]) -> Option<Word> {
        let found = self.words.binary_search_by(|word| word.as_bytes().cmp(spelling)).ok();
        found.map(|index| index as Word).or_else(|| self.numbers.get(spelling).copied())
    }

    /// The words that begin so.
    pub fn words_beginning(&self, beginning: &[u8]) -> Range<Word> {
        let first = self.words.partition_point(|word| word.as_bytes() < beginning);
        let count = self.words[first..].partition_point(|word| word.as_bytes().starts_with(beginning));
        match self.numbers.get(beginning) {
            Some(&number) if count == 0 => number..number + 1,
            _ => first as Word..(first + count) as Word,
        }
    }

    /// The log-probability that the next word is one of `words`, never less than that of a word the corpus lacks.
    pub fn log_probability(&self, history: &History, words: Range<Word>) -> f32 {
        self.probability(history, words).ln().max(self.floor)
    }

    fn probability(&self, history: &History, words: Range<Word>) -> f32 {
        if words.is_empty() {
            return 0.0;
        }
        let uniform = words.len() as f64 / self.words.len() as f64;
        let contexts = (0..=MEMORY).map_while(|length| self.contexts.get(&shortened(history, length)));
        contexts.fold(uniform, |shorter, followers| followers.interpolate(&words, shorter)) as f32
    }
}

/// The history before a sentence's first word.
pub fn opening() -> History {
    [BOUNDARY; MEMORY]
}

/// The history after one more word.
pub fn advanced(history: &History, word: Word) -> History {
    std::array::from_fn(|index| history.get(index + 1).copied().unwrap_or(word))
}

fn shortened(history: &History, length: usize) -> History {
    std::array::from_fn(|index| if index + length < MEMORY { IGNORED } else { history[index] })
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.map(|word| word.trim_matches('\'')).filter(|word| !word.is_empty())
}

/// Good and Turing's estimate: new words come as often as words used only once did. So a corpus that has used all its
/// words many times is trusted more than one that keeps finding new ones, and an empty one has no say.
fn floor(uses: &[f32]) -> f32 {
    let (once, all) = (uses.iter().filter(|&&uses| uses <= 1.0).sum::<f32>(), uses.iter().sum::<f32>());
    if all == 0.0 { 0.0 } else { (((once + 1.0) / (all + 1.0)).ln() + SHARE_OF_NEW_WORD).max(LOWEST_FLOOR) }
}

fn count(sentences: &[(Vec<Word>, f32)]) -> FxHashMap<History, Followers> {
    let mut counts = FxHashMap::<(History, Word), f32>::default();
    for (words, weight) in sentences {
        let mut history = opening();
        for &word in words.iter().chain(&[BOUNDARY]) {
            *counts.entry((history, word)).or_default() += weight;
            history = advanced(&history, word);
        }
    }
    let mut contexts = FxHashMap::<History, Followers>::default();
    for length in (0..=MEMORY).rev() {
        let mut sorted: Vec<_> = counts.drain().collect();
        sorted.sort_unstable_by_key(|&(ngram, _)| ngram);
        for ((history, word), count) in sorted {
            // A shorter context counts in how many longer ones a word appears, not how often.
            let once = count.min(1.0);
            let followers = contexts.entry(history).or_default();
            let before = followers.count_before(word);
            followers.running.push((word, before + f64::from(count - DISCOUNT * once)));
            followers.total += f64::from(count);
            if length > 0 {
                *counts.entry((shortened(&history, length - 1), word)).or_default() += once;
            }
        }
    }
    contexts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn model() -> LanguageModel {
        let lines = [("Open the gate!", 3.0), ("open the garage", 1.0), ("Close twelve gates", 0.1), ("x", f32::NAN)];
        LanguageModel::new(&lines.map(|(text, weight)| Sentence { text: text.into(), weight }))
    }

    fn after(model: &LanguageModel, words: &[&str]) -> History {
        words.iter().fold(opening(), |history, word| advanced(&history, model.word(word.as_bytes()).unwrap_or(UNKNOWN)))
    }

    #[test]
    fn probabilities_sum_to_one_in_seen_and_unseen_contexts() {
        let model = model();
        for words in [&[][..], &["open", "the"], &["gates", "the"], &["zebra"]] {
            let each =
                (0..model.words().len() as Word).map(|word| model.probability(&after(&model, words), word..word + 1));
            assert!((each.sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }

    #[test]
    fn a_beginning_has_the_probability_of_its_words() {
        let model = model();
        let chance =
            |text: &str| model.probability(&after(&model, &["open", "the"]), model.words_beginning(text.as_bytes()));
        assert!(chance("gat") > 2.0 * chance("gar"));
        assert!((chance("ga") - chance("gat") - chance("gar")).abs() < 1e-6);
        assert_eq!(chance("gu"), 0.0);
    }

    #[test]
    fn a_new_word_is_less_likely_in_a_corpus_that_repeats_itself() {
        let new_word = |weight| {
            LanguageModel::new(&[Sentence { text: "open the gate".into(), weight }]).log_probability(&opening(), 0..0)
        };
        assert!(new_word(100.0) < new_word(1.0) - 5.0);
        assert_eq!(new_word(1e30), LOWEST_FLOOR);
        assert_eq!(new_word(0.0), 0.0);
    }

    #[test]
    fn digits_spell_number_words_and_unweighted_lines_are_left_out() {
        let model = model();
        assert_eq!(model.word(b"12").unwrap(), model.word(b"twelve").unwrap());
        assert_eq!(model.word(b"x"), None);
    }
}
