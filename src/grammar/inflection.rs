//! The regular forms of English verbs and adjectives.

use crate::corpus::plural;
use indexmap::IndexMap;

/// The forms of a verb, as the grammar's categories name them.
pub(super) const VERB_FORMS: [&str; 5] = ["base", "third", "past", "participle", "ing"];

/// A wording in each of [`VERB_FORMS`]. Only its first word changes: `goes with`.
pub(super) fn verb_forms(wording: &str, irregular: &IndexMap<String, (String, String)>) -> [String; 5] {
    let (verb, rest) = wording.split_at(wording.find(' ').unwrap_or(wording.len()));
    let third = match verb {
        "have" => "has".to_owned(),
        _ if verb.ends_with(['o', 's']) => format!("{verb}es"),
        _ => plural(verb),
    };
    let (past, participle) = match (verb, irregular.get(verb)) {
        (_, Some(forms)) => forms.clone(),
        ("have", _) => ("had".into(), "had".into()),
        ("do", _) => ("did".into(), "done".into()),
        _ => (suffixed(verb, "ed"), suffixed(verb, "ed")),
    };
    [verb.to_owned(), third, past, participle, suffixed(verb, "ing")].map(|form| form + rest)
}

/// `taller` or `more careful`, given `er` and `more`; and likewise for the superlative.
pub(super) fn degree(adjective: &str, ending: &str, adverb: &str) -> String {
    let is_short = syllables(adjective) == 1 || syllables(adjective) == 2 && adjective.ends_with('y');
    if is_short && !adjective.contains([' ', '-']) {
        suffixed(adjective, ending)
    } else {
        format!("{adverb} {adjective}")
    }
}

fn is_vowel(letter: char) -> bool {
    "aeiouy".contains(letter)
}

fn syllables(word: &str) -> usize {
    word.trim_end_matches('e').split(|letter| !is_vowel(letter)).filter(|vowels| !vowels.is_empty()).count().max(1)
}

/// A word with an ending that begins with a vowel.
fn suffixed(word: &str, ending: &str) -> String {
    let last: Vec<char> = word.chars().rev().take(3).collect();
    match last[..] {
        ['e', before, ..] if before != 'e' || ending != "ing" => format!("{}{ending}", &word[..word.len() - 1]),
        ['y', before, ..] if !is_vowel(before) && ending != "ing" => format!("{}i{ending}", &word[..word.len() - 1]),
        [end, vowel, before]
            if syllables(word) == 1 && "bdgmnpt".contains(end) && is_vowel(vowel) && !is_vowel(before) =>
        {
            format!("{word}{end}{ending}")
        }
        _ => format!("{word}{ending}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_take_their_endings() {
        let irregular = [("go".to_owned(), ("went".to_owned(), "gone".to_owned()))].into_iter().collect();
        let forms = |verb| verb_forms(verb, &irregular).join(" ");
        assert_eq!(forms("go with"), "go with goes with went with gone with going with");
        assert_eq!(forms("carry"), "carry carries carried carried carrying");
        assert_eq!(forms("stop"), "stop stops stopped stopped stopping");
        assert_eq!(
            ["big", "wide", "heavy", "careful"].map(|it| degree(it, "er", "more")).join(" "),
            "bigger wider heavier more careful"
        );
    }
}
