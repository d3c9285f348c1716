//! Which words does the corpus know, and what was an unknown one meant to be?

use super::corrections::apply_corrections;
use super::resemblance::Forms;
use super::sentence::{Spelling, Token, mark_negated, word_key};
use super::spelling::sound;
use crate::moves::Name;
use crate::search::repair::Speller;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// Only the best few hypotheses are searched for misheard values, which is slow.
const REPAIRED_HYPOTHESES: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Word {
    sound: Name,
    count: u32,
}

/// The words that the player has used outside slot values.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lexicon {
    words: IndexMap<Name, Word, FxBuildHasher>,
    speller: Speller,
}

/// One turn's hypotheses as tokens.
#[derive(Default)]
pub(super) struct Sentences {
    pub hypotheses: Vec<Vec<Token>>,
    /// The best hypothesis without guesses at misheard values, if it has any.
    pub literal: Option<Vec<Token>>,
}

impl Lexicon {
    pub fn new<'a>(tokens: impl Iterator<Item = &'a Token>) -> Self {
        let mut lexicon = Self::default();
        for token in tokens.filter(|token| token.values.is_empty()) {
            lexicon
                .words
                .entry(token.text.clone())
                .or_insert_with(|| Word { sound: sound(&token.text), count: 0 })
                .count += 1;
        }
        lexicon.words.sort_by(|_, a, _, b| b.count.cmp(&a.count));
        lexicon.speller = Speller::new(lexicon.words.keys().cloned());
        lexicon
    }

    /// Marks unknown words, guesses at what they were and applies the speaker's own corrections.
    pub fn read(&self, hypotheses: impl Iterator<Item = Vec<Token>>, forms: &Forms) -> Sentences {
        let mut sentences = Sentences::default();
        let finish = |mut tokens: Vec<Token>| {
            mark_negated(&mut tokens);
            apply_corrections(&mut tokens);
            tokens
        };
        for (rank, mut tokens) in hypotheses.enumerate() {
            tokens.iter_mut().filter(|token| token.values.is_empty()).for_each(|token| self.look_up(token));
            match (rank < REPAIRED_HYPOTHESES).then(|| forms.repair(&tokens)).flatten() {
                Some(repaired) => {
                    sentences.hypotheses.push(finish(repaired));
                    if rank == 0 {
                        sentences.literal = Some(finish(tokens));
                    }
                }
                None => sentences.hypotheses.push(finish(tokens)),
            }
        }
        sentences
    }

    fn look_up(&self, token: &mut Token) {
        if let Some(word) = self.words.get(&token.text) {
            token.sound = word.sound.clone();
            return;
        }
        if token.is_negation {
            return;
        }
        (token.sound, token.spelling) = (sound(&token.text), Spelling::Unknown);
        if let Some(meant) = self.speller.repair(&token.text) {
            (token.key, token.spelling) = (word_key(meant), Spelling::Slip);
        }
    }
}
