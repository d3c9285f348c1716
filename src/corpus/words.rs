//! Cuts text into words that compare equal however they were typed or transcribed.

use super::numbers;
use crate::moves::Name;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

const APOSTROPHES: [char; 4] = ['\'', '’', '‘', 'ʼ'];

/// One word of a text. A number is one word, in digits, however it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// In lower case, without apostrophes or accents: `dont`, `cafe`, `21`. A currency sign is its name.
    pub text: Name,
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// Whether a comma, full stop or the like comes before it.
    pub after_pause: bool,
}

impl Word {
    /// Whether it is a number.
    pub fn is_number(&self) -> bool {
        numbers::is_number(&self.text)
    }
}

/// The words of `text`, in any script. An emoji is a word, and so is each character of a script without spaces.
pub fn words(text: &str) -> Vec<Word> {
    let mut found = Vec::with_capacity(text.len() / 4 + 1);
    let mut after_pause = false;
    for (mut start, segment) in text.split_word_bound_indices() {
        // Unicode keeps `yes.please` and `two_words` whole.
        let is_figure = segment.starts_with(|letter: char| letter.is_ascii_digit());
        for piece in segment.split(|letter| letter == '_' || !is_figure && matches!(letter, '.' | ':')) {
            match fold(piece) {
                Some(text) => found.push(Word {
                    text,
                    span: start..start + piece.len(),
                    after_pause: std::mem::take(&mut after_pause),
                }),
                None => after_pause |= piece.is_empty() || piece.contains(is_pause),
            }
            start += piece.len() + 1;
        }
    }
    numbers::join(found)
}

/// Whether a folded word turns a sentence into its opposite.
pub fn is_negation(word: &str) -> bool {
    matches!(
        word,
        "no" | "not"
            | "never"
            | "none"
            | "nothing"
            | "nobody"
            | "neither"
            | "nor"
            | "nope"
            | "nah"
            | "without"
            | "cannot"
    ) || word.strip_suffix("nt").is_some_and(|verb| {
        let verbs = "do does did ca wo is are was were ai have has had could would should must need";
        verbs.split(' ').any(|known| known == verb)
    })
}

/// The name of a currency sign.
pub(super) fn currency(sign: &str) -> Option<&'static str> {
    match sign {
        "$" => Some("dollars"),
        "€" => Some("euros"),
        "£" => Some("pounds"),
        _ => None,
    }
}

fn is_pause(letter: char) -> bool {
    matches!(letter, ',' | '.' | ';' | ':' | '!' | '?' | '…' | '—' | '、' | '。' | '，' | '！' | '？' | '\n')
}

fn is_emoji(letter: char) -> bool {
    matches!(letter, '\u{2600}'..='\u{27BF}' | '\u{2B00}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

fn fold(piece: &str) -> Option<Name> {
    if !piece.is_empty() && piece.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Some(piece.into());
    }
    if let Some(name) = currency(piece).or((piece == "&").then_some("and")) {
        return Some(name.into());
    }
    if !piece.contains(|letter: char| letter.is_alphanumeric() || is_emoji(letter)) {
        return None;
    }
    let letters = piece.chars().filter(|letter| !APOSTROPHES.contains(letter));
    let folded: Name = if piece.is_ascii() {
        letters.map(|letter| letter.to_ascii_lowercase()).collect()
    } else {
        // Accents, emoji presentation marks and skin tones.
        let is_mark = |letter: &char| matches!(letter, '\u{300}'..='\u{36F}' | '\u{FE0F}' | '\u{1F3FB}'..='\u{1F3FF}');
        let plain = letters.nfkd().flat_map(char::to_lowercase).filter(|letter| !is_mark(letter));
        // A name is made of these words, so they never hold a meaning's punctuation.
        plain.filter(|letter| !letter.is_whitespace() && !"()+;=".contains(*letter)).nfc().collect()
    };
    (!folded.is_empty()).then(|| numbers::plain_digits(folded))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> String {
        words(text).iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn case_apostrophes_and_accents_do_not_matter() {
        assert_eq!(cut("DON’T go.Naïve, isn't it?"), "dont go naive isnt it");
        assert_eq!(cut("ПРИВЕТ 감사합니다 你好 👍🏽!"), "привет 감사합니다 你 好 👍");
        assert!(is_negation("dont") && is_negation("never") && !is_negation("want"));
    }

    #[test]
    fn a_number_is_one_word() {
        assert_eq!(cut("twenty-one or a hundred and five and more"), "21 or 105 and more");
        assert_eq!(cut("$1,200.50 for a couple of them"), "dollars 1200.5 for 2 them");
        assert_eq!(cut("twenty, two; twelve two"), "20 2 12 2");
        assert_eq!(cut("o the second ones, half a dozen"), "o the second ones 6");
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]
        #[test]
        fn spans_lie_in_order_within_any_text(text in "(\\PC|[ ._:']|one |hundred |billion ){0,40}") {
            let mut end = 0;
            for word in words(&text) {
                assert!(word.span.start >= end && text.get(word.span.clone()).is_some() && !word.text.is_empty());
                end = word.span.end;
            }
        }
    }
}
