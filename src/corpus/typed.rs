//! A line that is still being typed, and the sentences that carry it on.

use super::{Word, words};
use crate::moves::Name;

/// The beginning of a line.
#[derive(Clone, Debug)]
pub struct Typed<'a> {
    text: &'a str,
    words: Vec<Word>,
}

impl<'a> Typed<'a> {
    /// Cuts `text` into words.
    pub fn new(text: &'a str) -> Self {
        Self { text, words: words(text) }
    }

    /// Its words so far.
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// Whether the word at `position` may yet grow: nothing follows it but an apostrophe.
    pub fn is_begun(&self, position: usize) -> bool {
        let after = self.words.get(position).and_then(|word| self.text.get(word.span.end..));
        after.is_some_and(|after| matches!(after, "" | "'" | "’"))
    }

    /// Whether the words from `position` on agree with `others` for as long as both last.
    pub fn goes_on_with(&self, position: usize, others: &[Name]) -> bool {
        let mut pairs = self.words.iter().enumerate().skip(position).zip(others);
        pairs.all(|((at, word), other)| {
            *other == word.text || self.is_begun(at) && other.starts_with(word.text.as_str())
        })
    }

    /// The typed text just as it is, followed by the rest of `sentence`; `None` if that begins otherwise.
    pub fn completed_by(&self, sentence: &str) -> Option<String> {
        let Some((last, before)) = self.words.split_last() else { return Some(sentence.to_owned()) };
        let own = words(sentence);
        let twin = own.get(before.len()).filter(|_| before.iter().zip(&own).all(|(a, b)| a.text == b.text))?;
        let typed_after = self.text.get(last.span.end..)?;
        let rest = if twin.text == last.text && typed_after.contains(char::is_whitespace) {
            sentence.get(own.get(self.words.len())?.span.start..)?
        } else if twin.text == last.text {
            let rest = sentence.get(twin.span.end..)?;
            if typed_after.is_empty() { rest } else { rest.trim_start_matches(|it: char| it.is_ascii_punctuation()) }
        } else {
            let begun = self.text.get(last.span.start..).filter(|_| self.is_begun(before.len()))?;
            after_letters(sentence.get(twin.span.start..)?, begun)?
        };
        Some(format!("{}{rest}", self.text))
    }
}

/// What follows the letters of `begun` in `text`. Case does not matter, nor an apostrophe that was not typed.
fn after_letters<'a>(text: &'a str, begun: &str) -> Option<&'a str> {
    let is_apostrophe = |letter: char| matches!(letter, '\'' | '’');
    begun.chars().try_fold(text, |rest, typed| {
        if is_apostrophe(typed) {
            return rest.strip_prefix(is_apostrophe);
        }
        rest.trim_start_matches(is_apostrophe).strip_prefix(|own: char| own.to_lowercase().eq(typed.to_lowercase()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_typed_is_kept_and_carried_on() {
        let completed = |typed| Typed::new(typed).completed_by("Well, what's the toll for two?");
        assert_eq!(completed("WELL whats the t").unwrap(), "WELL whats the toll for two?");
        assert_eq!(completed("well ").unwrap(), "well what's the toll for two?");
        assert_eq!(completed("well,").unwrap(), "well, what's the toll for two?");
        assert_eq!(completed("well what'").unwrap(), "well what's the toll for two?");
        assert_eq!(completed("well whats the toll for 2").unwrap(), "well whats the toll for 2?");
        assert_eq!(
            [completed("wel "), completed("well who"), completed("well whats the toll for two ")],
            [None, None, None]
        );
    }
}
