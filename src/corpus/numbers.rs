//! Numbers, from words to digits and back.

use super::words::{Word, currency, words};
use crate::moves::Name;
use text2num::digit_string::DigitString;
use text2num::lang::English;
use text2num::{LangInterpreter, error::Error};

/// Ways to say a number that text2num does not read, longest first.
const IDIOMS: [(&[&str], &str); 7] = [
    (&["half", "a", "dozen"], "6"),
    (&["a", "couple", "of"], "2"),
    (&["a", "pair", "of"], "2"),
    (&["a", "half", "dozen"], "6"),
    (&["a", "couple"], "2"),
    (&["couple", "of"], "2"),
    (&["a", "dozen"], "12"),
];
const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                     sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
/// The most words in one number.
const LONGEST: usize = 12;

/// Whether a folded word is a number.
pub(super) fn is_number(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && word.matches('.').count() <= 1
}

/// `1,200.50` as `1200.5`; any other word as it is.
pub(super) fn plain_digits(word: Name) -> Name {
    if !word.contains([',', '.']) {
        return word;
    }
    let groups_thousands = word.split(',').skip(1).all(|group| group.split('.').next().is_some_and(|at| at.len() == 3));
    let digits = word.replace(',', if groups_thousands { "" } else { "." });
    match (is_number(&digits), digits.contains('.')) {
        (true, true) => digits.trim_end_matches('0').trim_end_matches('.').into(),
        (true, false) => digits.into(),
        (false, _) => word,
    }
}

/// Replaces each run of words that says a number by its digits.
pub(super) fn join(mut words: Vec<Word>) -> Vec<Word> {
    let (mut read, mut kept) = (0, 0);
    while read < words.len() {
        let number = leading_number(&words[read..]);
        let length = number.as_ref().map_or(1, |(length, _)| *length);
        if let Some((_, digits)) = number {
            words[read].span.end = words[read + length - 1].span.end;
            words[read].text = digits;
        }
        words.swap(kept, read);
        (read, kept) = (read + length, kept + 1);
    }
    words.truncate(kept);
    words
}

/// The number that `words` begin with, and how many of them say it.
fn leading_number(words: &[Word]) -> Option<(usize, Name)> {
    let unbroken = || words.iter().enumerate().take_while(|(at, word)| *at == 0 || !word.after_pause).take(LONGEST);
    let says =
        |idiom: &[&str]| unbroken().take(idiom.len()).map(|(_, word)| word.text.as_str()).eq(idiom.iter().copied());
    if let Some((idiom, digits)) = IDIOMS.iter().find(|(idiom, _)| says(idiom)) {
        return Some((idiom.len(), Name::new_static(digits)));
    }
    let (mut digits, mut found) = (DigitString::new(), None);
    for (at, word) in unbroken() {
        if at == 0 && word.text == "a" && words.get(1).is_some_and(|next| matches!(&*next.text, "hundred" | "thousand"))
        {
            continue;
        }
        // text2num reads "o" as zero and "ones" as one.
        if word.text == "o" || word.text.ends_with('s') {
            break;
        }
        match English::new().apply(&word.text, &mut digits) {
            Ok(()) if !digits.is_ordinal() => found = Some((at + 1, digits.to_string().into())),
            Err(Error::Incomplete) => {}
            _ => break,
        }
    }
    found
}

fn spell_whole(number: usize) -> String {
    let word = |list: &str, at: usize| list.split(' ').nth(at).unwrap_or_default().to_owned();
    let (head, rest) = match number {
        0..20 => return word(SMALL, number),
        20..100 => (word(TENS, number / 10 - 2), number % 10),
        100..1000 => (spell_whole(number / 100) + " hundred", number % 100),
        _ => (spell_whole(number / 1000) + " thousand", number % 1000),
    };
    if rest == 0 { head } else { format!("{head} {}", spell_whole(rest)) }
}

/// A number in digits as it is spoken. Long ones, such as telephone numbers, go digit by digit.
pub fn spell(digits: &str) -> String {
    let one_by_one = |digits: &str| {
        let spelt = digits.chars().filter_map(|digit| digit.to_digit(10)).map(|digit| spell_whole(digit as usize));
        spelt.collect::<Vec<_>>().join(" ")
    };
    match (digits.split_once('.'), digits.parse()) {
        (Some((whole, fraction)), _) => format!("{} point {}", spell(whole), one_by_one(fraction)),
        (None, Ok(number @ ..1_000_000)) if !digits.starts_with('0') => spell_whole(number),
        _ => one_by_one(digits),
    }
}

/// `text` with its numbers in words: `$20` becomes `twenty dollars`.
pub fn spell_all(text: &str) -> String {
    let (mut spoken, mut done) = (String::new(), 0);
    let written = |word: &Word| &text[word.span.clone()];
    let all = words(text);
    for (at, word) in
        all.iter().enumerate().filter(|(_, word)| word.is_number() && written(word).starts_with(char::is_numeric))
    {
        let sign = all[..at].last().and_then(|before| Some((before.span.start, currency(written(before))?)));
        spoken.push_str(&text[done..sign.map_or(word.span.start, |(start, _)| start)]);
        spoken.push_str(&spell(&word.text));
        if let Some((_, name)) = sign {
            spoken.push(' ');
            spoken.push_str(if word.text == "1" { name.trim_end_matches('s') } else { name });
        }
        done = word.span.end;
    }
    spoken + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_and_reading_agree() {
        for number in (0..130).chain([999, 1000, 2024, 310_017]).map(|number| number.to_string()) {
            assert_eq!(words(&spell(&number)).iter().map(|word| word.text.as_str()).collect::<Vec<_>>(), [&number]);
        }
        assert_eq!(
            spell_all("Take $21, or 2.5 of a couple."),
            "Take twenty one dollars, or two point five of a couple."
        );
    }
}
