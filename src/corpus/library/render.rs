//! Puts values into an utterance's blanks, adjusting the articles, plurals and verbs around them.

use super::{Blank, DialogueLibrary, Utterance};
use crate::corpus::{ValueKind, english, numbers, words::currency};
use std::ops::Range;

/// The largest number that reads better as a word.
const SPELT_UP_TO: u32 = 12;

/// An utterance with its blanks filled.
pub(super) struct Rendering {
    pub text: String,
    /// From the first value, with its article, to the last: what a list of things would repeat.
    pub values: Range<usize>,
}

impl DialogueLibrary {
    /// Fills the open blanks for which `value` gives something, and leaves the others as written.
    pub(super) fn render<'a>(&self, line: &Utterance, mut value: impl FnMut(&Blank) -> Option<&'a str>) -> Rendering {
        let (mut text, mut values, mut done) = (String::new(), None::<Range<usize>>, 0);
        let (mut quantity, mut agreement) = (None, Agreement::None);
        for blank in &line.blanks {
            let between = line.text.get(done..blank.span.start).unwrap_or_default();
            agreement.continue_with(&mut text, between);
            let written = line.text.get(blank.span.clone()).unwrap_or_default();
            let is_number = self.spotter.kind(&blank.slot) == ValueKind::Number;
            let new = value(blank).filter(|_| blank.open);
            // "two torches" and "two more torches", but not "two cans of oil" or "two and a torch".
            let counted = quantity.take().filter(|_| matches!(between.trim(), "" | "more" | "extra" | "other"));
            let became_plural = counted.is_none() && new.is_some_and(english::is_plural);
            if became_plural {
                make_verb_plural(&mut text);
            }
            let (article, before) = english::last_word(&text);
            let start = if introduces(before) { article } else { text.trim_end_matches(['$', '€', '£']).len() };
            agreement = match new {
                None => {
                    text.push_str(written);
                    Agreement::None
                }
                Some(number) if is_number => {
                    let in_digits = !line.is_phrase && written.starts_with(char::is_numeric);
                    push_number(&mut text, number, in_digits);
                    if number == "1" { Agreement::One } else { Agreement::None }
                }
                Some(value) => {
                    let plural = counted.unwrap_or(blank.plural) && !self.uninflected.contains(value);
                    let phrase = if plural { english::plural(value) } else { value.to_owned() };
                    push_phrase(&mut text, &phrase);
                    if became_plural { Agreement::Plural } else { Agreement::None }
                }
            };
            if is_number {
                quantity = Some(!matches!(new.unwrap_or(written), "1" | "one" | "One"));
            }
            let start = text.floor_char_boundary(start);
            values = Some(values.map_or(start, |values| values.start)..text.len());
            done = blank.span.end;
        }
        agreement.continue_with(&mut text, line.text.get(done..).unwrap_or_default());
        Rendering { values: values.unwrap_or_default(), text }
    }
}

/// What the value just written asks of the word after it.
#[derive(Clone, Copy)]
enum Agreement {
    None,
    /// "one coin".
    One,
    /// "the pliers are".
    Plural,
}

impl Agreement {
    fn continue_with(self, text: &mut String, following: &str) {
        let next =
            following.strip_prefix(' ').and_then(|rest| rest.split(|letter: char| !letter.is_alphabetic()).next());
        let agreed = next.and_then(|word| match self {
            Self::None => None,
            Self::One => Some(english::singular(word)),
            Self::Plural => plural_verb(word),
        });
        match next.zip(agreed) {
            Some((word, agreed)) => text.extend([" ", agreed, &following[1 + word.len()..]]),
            None => text.push_str(following),
        }
    }
}

fn plural_verb(verb: &str) -> Option<&'static str> {
    let forms =
        [("is", "are"), ("was", "were"), ("does", "do"), ("has", "have"), ("looks", "look"), ("sounds", "sound")];
    forms.iter().find(|(singular, _)| singular.eq_ignore_ascii_case(verb)).map(|(_, plural)| *plural)
}

fn push_number(text: &mut String, number: &str, in_digits: bool) {
    let is_price = text.char_indices().next_back().is_some_and(|(at, _)| currency(&text[at..]).is_some());
    let in_english = text.is_ascii();
    match number.parse::<u32>() {
        Ok(..=SPELT_UP_TO) if !in_digits && !is_price && in_english => text.push_str(&numbers::spell(number)),
        _ => text.push_str(number),
    }
    if is_price && number.split_once('.').is_some_and(|(_, cents)| cents.len() == 1) {
        text.push('0');
    }
}

fn push_phrase(text: &mut String, phrase: &str) {
    let (start, before) = english::last_word(text);
    let before = if text.ends_with(' ') { before.to_lowercase() } else { String::new() };
    if english::is_determiner(&before) && phrase.split_once(' ').is_some_and(|(first, _)| english::is_determiner(first))
    {
        text.truncate(start);
    } else if before == "a" || before == "an" {
        text.truncate(start);
        text.extend([english::indefinite_article(phrase), " "]);
    }
    text.push_str(phrase);
}

/// Whether a word before a value belongs with it.
fn introduces(word: &str) -> bool {
    english::is_determiner(word) || matches!(word, "my" | "your")
}

/// Turns "where is the" into "where are the".
fn make_verb_plural(text: &mut String) {
    let (start, before) = english::last_word(text);
    let (at, verb) = english::last_word(&text[..start]);
    let contracted = verb
        .strip_suffix("'s")
        .filter(|subject| !subject.eq_ignore_ascii_case("let"))
        .map(|subject| format!("{subject} are"));
    if let Some(agreed) = plural_verb(verb).map(str::to_owned).or(contracted).filter(|_| introduces(before)) {
        text.replace_range(at..at + verb.len(), &agreed);
    }
}
