//! What a recogniser may have done to one word. Negation, numbers and the names of things are never touched.

use super::lexicon::{Class, Lexicon, Symbol};
use super::tokens::{Stands, Token};
use super::{Discourse, Grammar, LogicalForm};
use crate::corpus::is_negation;
use crate::moves::Name;

/// Words that carry little, and that recognisers lose, add and confuse.
const LITTLE: &str = "a an the is are 's do does of to in on for there";
/// Words that may have been lost, but that are meant if they are heard.
const OFTEN_LOST: &str = "you what how much";
/// Unknown words that negate or take a thing away, beside those that [`is_negation`] knows.
const NEGATIVE: &str = "non un hardly barely scarcely minus sans lacks lack lacking excluding missing";
/// How many words before the place where parsing stopped a repair is looked for.
const WORDS_BACK: usize = 3;
/// The fewest letters in a word that is taken for a misspelling, and in one that may have two slips.
const SHORTEST_SLIP: usize = 4;
const SHORTEST_TWO_SLIPS: usize = 8;
/// How many of the scenario's words a repaired clause must have. With fewer, the repair would be most of its meaning.
const FEWEST_WORDS: usize = 2;

/// What had to be assumed in order to read a line, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repair {
    /// An unknown word was taken for one that is spelt much like it.
    Respelt,
    /// A little word was put in, left out or replaced.
    LittleWord,
    /// An unknown word was left out.
    Skipped,
}

/// Tokens that stand for a word that was lost, and for one that was misheard.
pub(super) fn stand_ins(lexicon: &Lexicon) -> [Token; 2] {
    [&[LITTLE, OFTEN_LOST][..], &[LITTLE]].map(|lists| {
        let words = lists.iter().flat_map(|list| list.split(' '));
        Token::new(
            lexicon,
            Name::default(),
            Stands::Lost(words.filter_map(|it| lexicon.symbols.get_index_of(it)).collect()),
        )
    })
}

impl Grammar {
    /// The tokens with one repair each, the mildest first. `stopped` is where parsing them stopped.
    pub(super) fn repairs<'a>(
        &'a self,
        tokens: &'a [Token],
        stopped: usize,
    ) -> impl Iterator<Item = (Repair, Vec<Token>)> + 'a {
        let (lexicon, [lost, misheard]) = (&self.lexicon, &self.stand_ins);
        let unknown: Vec<_> = tokens.iter().enumerate().filter(|(_, token)| token.is_unknown()).collect();
        // Each edit takes out some tokens, and may put one in their place.
        let mut edits = Vec::new();
        match unknown[..] {
            [] => {
                for (at, token) in tokens.iter().enumerate().take(stopped + 1).rev().take(WORDS_BACK + 1) {
                    let is_little = among(LITTLE, &token.text);
                    edits.push((Repair::LittleWord, at..at, Some(lost.clone())));
                    edits.extend((is_little || is_stammer(tokens, at)).then_some((
                        Repair::LittleWord,
                        at..at + 1,
                        None,
                    )));
                    edits.extend(is_little.then(|| (Repair::LittleWord, at..at + 1, Some(misheard.clone()))));
                }
            }
            // What is nearly a name may be that name or another, so the line is left to other interpreters.
            [(at, token)] if !among(NEGATIVE, &token.text) && !is_nearly_a_name(lexicon, &token.text) => {
                let respelt =
                    alike(lexicon, &token.text).map(|symbol| Token::heard(lexicon, lexicon.symbols[symbol].clone()));
                edits.extend(respelt.map(|token| (Repair::Respelt, at..at + 1, Some(token))));
                // A word beside a noun may be half of its name, unless it is an adverb.
                let mut beside = tokens.iter().take(at + 2).skip(at.saturating_sub(1)).flat_map(|token| &token.entries);
                let is_apart = token.text.ends_with("ly") || !beside.any(|entry| is_noun(lexicon, *entry));
                edits.extend(is_apart.then_some((Repair::Skipped, at..at + 1, None)));
            }
            _ => {}
        }
        edits.into_iter().map(move |(repair, place, put)| {
            let mut tokens = tokens.to_vec();
            tokens.splice(place, put);
            (repair, tokens)
        })
    }

    /// Whether enough of a repaired clause was heard for it to be trusted. What a pronoun stands for was not.
    pub(super) fn survives_repair(&self, form: &LogicalForm, repair: Repair, discourse: Option<&Discourse>) -> bool {
        let words = form.slots().iter().filter_map(|(slot, value)| self.lexicon.id_in(*slot, value));
        let heard = words.filter(|word| discourse.is_none_or(|it| !it.mentions.iter().flatten().any(|it| it == word)));
        self.unknown_words(form).next().is_none() && (repair == Repair::Respelt || heard.count() >= FEWEST_WORDS)
    }
}

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn is_stammer(tokens: &[Token], at: usize) -> bool {
    let repeats = |[before, it]: &[Token; 2]| before.text == it.text && !it.is_number() && !is_negation(&it.text);
    tokens.get(..=at).and_then(<[Token]>::last_chunk).is_some_and(repeats)
}

/// The known words that an unknown one may be a slip for.
fn alike<'a>(lexicon: &'a Lexicon, word: &'a str) -> impl Iterator<Item = Symbol> + 'a {
    let slips = if word.len() >= SHORTEST_TWO_SLIPS { 2 } else { usize::from(word.len() >= SHORTEST_SLIP) };
    let is_alike = move |known: &str| {
        known.len().abs_diff(word.len()) <= slips
            && known.bytes().next() == word.bytes().next()
            && known.starts_with(char::is_alphabetic)
            && strsim::osa_distance(known, word) <= slips
            && !is_negation(known)
    };
    (0..).zip(&lexicon.symbols).filter(move |(_, known)| is_alike(known)).map(|(symbol, _)| symbol)
}

fn is_noun(lexicon: &Lexicon, entry: usize) -> bool {
    lexicon.get(lexicon.entries[entry].lexeme).is_some_and(|it| matches!(it.class, Class::Thing | Class::Noun))
}

/// Whether an unknown word may be a slip for a thing's name.
pub(super) fn is_nearly_a_name(lexicon: &Lexicon, word: &str) -> bool {
    let mut entries =
        alike(lexicon, word).flat_map(|symbol| lexicon.entries_from(symbol)).map(|id| &lexicon.entries[*id]);
    entries.any(|entry| entry.symbols.len() == 1 && lexicon.is_thing(entry.lexeme))
}
