//! Which words does the corpus know, and what was an unknown one meant to be?

use super::corrections::corrected;
use super::resemblance::Forms;
use super::sentence::{Spelling, Token, mark_negated, word_key};
use super::spelling::sound;
use crate::corpus::is_negation;
use crate::moves::{Name, Part};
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
    /// The best hypothesis as it was said, if values in it were repaired or taken back.
    pub literal: Option<Vec<Token>>,
    /// How strong the case for changing it was.
    pub mended: f32,
}

impl Sentences {
    /// For learning: undoes the changes if they removed a value that was meant.
    pub fn agreeing_with(mut self, parts: &[Part]) -> Self {
        let is_meant = |(_, value): &(_, Name)| parts.iter().flat_map(Part::slots).any(|(_, meant)| meant == value);
        let meant = |tokens: &[Token]| tokens.iter().filter(|token| token.values.iter().any(is_meant)).count();
        if let (Some(literal), Some(best)) = (self.literal.take(), self.hypotheses.first_mut())
            && meant(&literal) > meant(best)
        {
            *best = literal;
        }
        self
    }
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
        for (rank, mut literal) in hypotheses.enumerate() {
            for token in &mut literal {
                if token.values.is_empty() { self.look_up(token) } else { token.sound = forms.sound(&token.text) }
            }
            mark_negated(&mut literal);
            let mut repaired = (rank < REPAIRED_HYPOTHESES).then(|| forms.repair(&literal)).flatten();
            repaired.iter_mut().for_each(|tokens| mark_negated(tokens));
            let corrected = corrected(repaired.as_ref().unwrap_or(&literal));
            let retracts = corrected.is_some();
            let Some(mended) = corrected.or(repaired) else {
                sentences.hypotheses.push(literal);
                continue;
            };
            if rank == 0 {
                let repairs =
                    mended.iter().filter(|token| token.doubt > 0.0).map(|token| (1.0 - 3.0 * token.doubt).max(0.0));
                (sentences.mended, sentences.literal) = (repairs.sum::<f32>() + f32::from(retracts), Some(literal));
            }
            sentences.hypotheses.push(mended);
        }
        sentences
    }

    fn look_up(&self, token: &mut Token) {
        if let Some(word) = self.words.get(&token.text) {
            (token.sound, token.is_rare) = (word.sound.clone(), word.count <= 1);
            return;
        }
        if token.is_negation {
            return;
        }
        (token.sound, token.spelling, token.is_rare) = (sound(&token.text), Spelling::Unknown, true);
        if let Some(meant) = self.unswapped(&token.text).or_else(|| self.speller.repair(&token.text)) {
            (token.key, token.spelling, token.meant) = (word_key(meant), Spelling::Slip, Some(meant.clone()));
        }
    }

    /// The known word that a short one is with two letters swapped. The speller leaves short words alone.
    fn unswapped(&self, word: &str) -> Option<&Name> {
        let &[a, b, c] = word.as_bytes() else { return None };
        let known = |letters: [u8; 3]| Some(self.words.get_key_value(str::from_utf8(&letters).ok()?)?.0);
        known([a, c, b]).or_else(|| known([b, a, c])).filter(|meant| !is_negation(meant))
    }
}
