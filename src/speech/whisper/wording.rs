//! A hypothesis's words so far, and how much the corpus likes them.

use super::language_model::{BOUNDARY, History, LanguageModel, UNKNOWN, Word, advanced, opening};

/// Added to each word's log-probability, up to nought, so that expected words cost nothing but never earn their place.
const WORD_BONUS: f32 = 3.0;

/// Finished words and the beginning of the next.
#[derive(Clone)]
pub struct Wording {
    /// The finished words, each followed by a space, then the unfinished one.
    text: Vec<u8>,
    word_start: usize,
    history: History,
    /// The score of the finished words.
    settled: f32,
    /// `settled`, plus the best that can be said of the unfinished word.
    score: f32,
}

impl Default for Wording {
    fn default() -> Self {
        Self { text: Vec::new(), word_start: 0, history: opening(), settled: 0.0, score: 0.0 }
    }
}

impl Wording {
    /// How well the corpus likes the words: at most nought, and never raised by more letters.
    pub fn score(&self) -> f32 {
        self.score
    }

    /// The letters so far.
    pub fn letters(&self) -> &[u8] {
        &self.text
    }

    /// The words as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.text).trim_end().into()
    }

    /// The wording after a token's letters.
    pub fn extended(&self, piece: &[u8], model: &LanguageModel) -> Self {
        let mut next = self.clone();
        for &byte in piece {
            match byte {
                b' ' => next.finish_word(model),
                _ => next.text.push(byte),
            }
        }
        next.score = next.settled;
        if let beginning @ [_, ..] = &next.text[next.word_start..] {
            next.score += reward(model.log_probability(&next.history, model.words_beginning(beginning)));
        }
        next
    }

    /// The wording as a whole sentence.
    pub fn ended(&self, model: &LanguageModel) -> Self {
        let mut next = self.extended(b" ", model);
        next.settle(BOUNDARY, model);
        next.score = next.settled;
        next
    }

    fn finish_word(&mut self, model: &LanguageModel) {
        if self.word_start == self.text.len() {
            return;
        }
        let word = model.word(&self.text[self.word_start..]);
        if let Some(word) = word {
            // The corpus decides between "12" and "twelve".
            self.text.truncate(self.word_start);
            self.text.extend(model.words()[word as usize].bytes());
        }
        self.settle(word.unwrap_or(UNKNOWN), model);
        self.text.push(b' ');
        self.word_start = self.text.len();
    }

    fn settle(&mut self, word: Word, model: &LanguageModel) {
        self.settled += reward(model.log_probability(&self.history, word..word.saturating_add(1)));
        self.history = advanced(&self.history, word);
    }
}

fn reward(log_probability: f32) -> f32 {
    (log_probability + WORD_BONUS).min(0.0)
}
