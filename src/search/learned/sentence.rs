//! A sentence as the ranker sees it: words, with each slot value as one token.

use super::keys::{Key, key};
use crate::corpus::{Spotter, ValueKind, is_negation};
use crate::moves::Name;

/// Tokens past this many are not read.
pub(super) const MAX_TOKENS: usize = 64;

/// Words that leave a negation in force on its way to a value: "do not *want any more* rope".
const SEE_THROUGH: [&str; 16] = [
    "a", "an", "the", "any", "more", "want", "need", "like", "really", "that", "another", "or", "some", "bring", "me",
    "my",
];

/// Whether the corpus has a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Spelling {
    #[default]
    Known,
    /// No, but it is a slip away from one that it has.
    Slip,
    Unknown,
}

/// A word, or the words of a slot value.
#[derive(Clone, Debug, Default)]
pub(super) struct Token {
    pub text: Name,
    /// Stands for the word, or for any value of the same kind.
    pub key: Key,
    /// Stands for this very word or value.
    pub own: Key,
    /// The value that it names, in each list that has it.
    pub values: Vec<(ValueKind, Name)>,
    pub sound: Name,
    pub spelling: Spelling,
    /// The corpus has it once at most, so it shows how unknown words behave.
    pub is_rare: bool,
    /// The known word that a slip was meant to be.
    pub meant: Option<Name>,
    pub after_pause: bool,
    pub is_negation: bool,
    /// A value that a negation refuses.
    pub negated: bool,
    /// Above zero for a guess at a misheard value: how unlike the words it is.
    pub doubt: f32,
}

pub(super) fn word_key(word: &str) -> Key {
    key(word)
}

impl Token {
    fn word(text: Name) -> Self {
        let key = word_key(&text);
        Self { key, own: key, is_negation: is_negation(&text), text, ..Self::default() }
    }

    pub fn naming(text: Name, values: Vec<(ValueKind, Name)>) -> Self {
        Self {
            text,
            key: key(values.first().map(|(kind, _)| kind)),
            own: key(values.first()),
            values,
            ..Self::default()
        }
    }

    pub fn value(&self, kind: ValueKind) -> Option<&Name> {
        self.values.iter().find(|(its, _)| *its == kind).map(|(_, value)| value)
    }

    pub fn is_number(&self) -> bool {
        self.value(ValueKind::Number).is_some()
    }

    pub fn is_conjunction(&self) -> bool {
        matches!(self.text.as_str(), "and" | "plus" | "also" | "then" | "or")
    }
}

/// The tokens of a text, with values spotted exactly as listed.
pub(super) fn tokenize(spotter: &Spotter, text: &str) -> Vec<Token> {
    let reading = spotter.read(text);
    let (mut tokens, mut at, mut places) = (Vec::with_capacity(reading.words.len()), 0, reading.places().peekable());
    while let Some(word) = reading.words.get(at).filter(|_| tokens.len() < MAX_TOKENS) {
        let token = match places.next_if(|place| place[0].words.start == at) {
            Some(place) => {
                let words = reading.words[place[0].words.clone()].iter().flat_map(|word| [" ", &word.text]).skip(1);
                at = place[0].words.end;
                Token::naming(
                    words.collect(),
                    place.iter().map(|mention| (mention.kind, mention.value.clone())).collect(),
                )
            }
            None => {
                at += 1;
                Token::word(word.text.clone())
            }
        };
        tokens.push(Token { after_pause: word.after_pause, ..token });
    }
    tokens
}

/// Marks the values that follow hard upon a negation.
pub(super) fn mark_negated(tokens: &mut [Token]) {
    let mut in_force = false;
    for at in 0..tokens.len() {
        let word = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or("", |token| token.text.as_str());
        // "No the rope" is an answer that has lost its comma, and "why not" agrees.
        let only_answers = match tokens[at].text.as_str() {
            "no" | "nope" | "nah" => ["a", "an", "the", "some", "another", "bring"].contains(&word(Some(at + 1))),
            _ => word(at.checked_sub(1)) == "why",
        };
        let token = &mut tokens[at];
        in_force &= !token.after_pause;
        token.negated = in_force && !token.values.is_empty() && !token.is_number();
        in_force = token.is_negation && !only_answers
            || token.negated
            || in_force && SEE_THROUGH.contains(&token.text.as_str());
    }
}
