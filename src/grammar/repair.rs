//! What a recogniser may have done to one word. Negation, numbers and the names of things are never touched.

use super::Grammar;
use super::lexicon::{Lexicon, Symbol};
use super::tokens::{Stands, Token};
use crate::corpus::is_negation;
use crate::moves::Name;

/// Words that carry little, and that recognisers lose, add and confuse.
const LIGHT: &str = "a an the is are 's do does of to in on for there you that what how much";
/// Unknown words that negate or take a thing away, beside those that [`is_negation`] knows.
const NEGATIVE: &str = "non un hardly barely scarcely minus sans lacks lack lacking excluding missing";
/// How many words before the place where parsing stopped a repair is looked for.
const WORDS_BACK: usize = 3;
/// The fewest letters in a word that is taken for a misspelling, and in one that may have two slips.
const SHORTEST_SLIP: usize = 4;
const SHORTEST_TWO_SLIPS: usize = 8;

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

/// A token that stands for any little word.
pub(super) fn lost_word(lexicon: &Lexicon) -> Token {
    let light = LIGHT.split(' ').filter_map(|word| lexicon.symbols.get_index_of(word));
    Token::new(lexicon, Name::default(), Stands::Lost(light.collect()))
}

/// The tokens with one repair each, the mildest first. `stopped` is where parsing them stopped.
pub(super) fn attempts<'a>(
    grammar: &'a Grammar,
    tokens: &'a [Token],
    stopped: usize,
) -> impl Iterator<Item = (Repair, Vec<Token>)> + 'a {
    let lexicon = &grammar.lexicon;
    let unknown: Vec<_> = (0..).zip(tokens).filter(|(_, token)| token.is_unknown()).collect();
    // Each edit takes out so many tokens at a place, and may put one in.
    let mut edits: Vec<(Repair, usize, usize, Option<Token>)> = Vec::new();
    match unknown[..] {
        [] => {
            for at in (0..=stopped.min(tokens.len())).rev().take(WORDS_BACK + 1) {
                let lost = || Some(grammar.lost_word.clone());
                edits.extend((at < tokens.len()).then(|| (Repair::LittleWord, at, 0, lost())));
                if let Some(token) = tokens.get(at).filter(|token| among(LIGHT, &token.text) || is_stammer(tokens, at))
                {
                    edits.push((Repair::LittleWord, at, 1, None));
                    edits.extend(among(LIGHT, &token.text).then(|| (Repair::LittleWord, at, 1, lost())));
                }
            }
        }
        [(at, token)] if !among(NEGATIVE, &token.text) => {
            let (names, others): (Vec<_>, Vec<_>) =
                alike(lexicon, &token.text).partition(|it| names_a_thing(lexicon, *it));
            // What is nearly a name may be that name or another, so the line is left to other interpreters.
            if names.is_empty() {
                let respelt = others.into_iter().map(|symbol| Token::heard(lexicon, lexicon.symbols[symbol].clone()));
                edits.extend(respelt.map(|token| (Repair::Respelt, at, 1, Some(token))));
                edits.push((Repair::Skipped, at, 1, None));
            }
        }
        _ => {}
    }
    edits.into_iter().map(move |(repair, at, taken, put)| {
        (repair, tokens[..at].iter().cloned().chain(put).chain(tokens[at + taken..].iter().cloned()).collect())
    })
}

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn is_stammer(tokens: &[Token], at: usize) -> bool {
    matches!(tokens.get(at.saturating_sub(1)..=at), Some([before, it]) if before.text == it.text && !it.is_number() && !is_negation(&it.text))
}

/// The known words that an unknown one may be a slip for.
fn alike<'a>(lexicon: &'a Lexicon, word: &'a str) -> impl Iterator<Item = Symbol> + 'a {
    let slips = if word.len() >= SHORTEST_TWO_SLIPS { 2 } else { usize::from(word.len() >= SHORTEST_SLIP) };
    let is_alike = move |known: &str| {
        known.len().abs_diff(word.len()) <= slips
            && known.chars().next() == word.chars().next()
            && known.starts_with(char::is_alphabetic)
            && !is_negation(known)
            && strsim::osa_distance(known, word) <= slips
    };
    (0..).zip(&lexicon.symbols).filter(move |(_, known)| is_alike(known)).map(|(symbol, _)| symbol)
}

/// Whether a word by itself is a thing's name.
fn names_a_thing(lexicon: &Lexicon, symbol: Symbol) -> bool {
    let mut entries = lexicon.entries_from(symbol).iter().map(|id| &lexicon.entries[*id]);
    entries.any(|entry| entry.symbols.len() == 1 && lexicon.is_thing(entry.lexeme))
}
