//! How well do the words heard match each of a few lines, with no corpus to learn from?

use super::learned::spelling;
use super::repair::is_protected;
use crate::corpus::{english, is_negation, words};
use crate::moves::Name;

/// Words that say little by themselves.
const LIGHT_WORDS: &str = "a an the i im ill id ive me my we us our you your youre it its this that thats there theres \
    is are am was were be been do does did have has had will would shall should can could may might lets let to of for \
    in on at by with and or but so then just please well now some any get got like want think about oh really";
const LIGHT: f32 = 0.25;
/// Words of assent, which all count as one.
const ASSENT: &str = "yes yeah yep yup aye sure ok okay alright certainly absolutely definitely gladly";
/// What is left of a match if only one side is negated, and if the two name different numbers.
const CONTRADICTED: f32 = 0.4;
/// From this likeness of spelling and sound, a word counts as a slip for another.
const SLIP: f32 = 0.74;
/// What each step down the list of hypotheses leaves of a match.
const NEXT_HYPOTHESIS: f32 = 0.85;
/// The most hypotheses, and the most words of each, that are compared.
const MAX_HYPOTHESES: usize = 5;
const MAX_WORDS: usize = 64;

/// A word, reduced to what matters in comparing it.
struct Term {
    stem: Name,
    weight: f32,
}

/// For each line, given as its wordings, how well the best of them matches any hypothesis: from 0 to 1.
pub fn likenesses<'a>(alternatives: &[String], lines: impl Iterator<Item = Vec<&'a str>>) -> Vec<f32> {
    let heard: Vec<_> = alternatives.iter().take(MAX_HYPOTHESES).map(|text| terms(text)).collect();
    let of_wording = |wording: &str| {
        let written = terms(wording);
        let matches = (0..).zip(&heard).map(|(rank, heard)| likeness(heard, &written) * NEXT_HYPOTHESIS.powi(rank));
        matches.fold(0.0, f32::max)
    };
    lines.map(|wordings| wordings.into_iter().map(of_wording).fold(0.0, f32::max)).collect()
}

fn terms(text: &str) -> Vec<Term> {
    let among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let said = words(text).into_iter().map(|word| word.text).filter(|word| !english::is_hesitation(word));
    let term = |word: Name| match word.as_str() {
        word if is_negation(word) => Term { stem: "not".into(), weight: 1.0 },
        word if among(ASSENT, word) => Term { stem: "yes".into(), weight: 1.0 },
        word if among(LIGHT_WORDS, word) => Term { stem: word.into(), weight: LIGHT },
        word => Term { stem: stem(word).into(), weight: 1.0 },
    };
    said.take(MAX_WORDS).map(term).collect()
}

/// `hopp`, `hop` and `hope` all come to `hop`, so that the forms of a verb meet.
fn stem(word: &str) -> &str {
    let word = english::singular(word);
    let bare = ["ing", "ed", "e"].iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 3));
    let bare = bare.unwrap_or(word);
    match bare.as_bytes() {
        [_, _, .., before, last] if before == last && last.is_ascii_alphabetic() => &bare[..bare.len() - 1],
        _ => bare,
    }
}

/// People shorten a long line more often than they add to it, so what they said counts for more than what they left out.
fn likeness(heard: &[Term], written: &[Term]) -> f32 {
    let (explained, covered) = (share_found(heard, written), share_found(written, heard));
    let is_negated = |terms: &[Term]| terms.iter().any(|term| term.stem == "not");
    let is_number = |term: &&Term| term.stem.starts_with(char::is_numeric);
    let other_number = written.iter().any(|term| is_number(&term))
        && heard.iter().filter(is_number).any(|number| written.iter().all(|term| term.stem != number.stem));
    // "Well, it isn't far. Let's swim." is still meant by "let's swim", but not "Let's not swim."
    let contradicts = match (is_negated(heard), is_negated(written)) {
        (false, true) => denies(written, heard),
        (in_heard, in_written) => in_heard != in_written,
    };
    let penalty = if contradicts || other_number { CONTRADICTED } else { 1.0 };
    penalty * explained.powf(0.7) * covered.powf(0.3)
}

/// Whether the next weighty word after a negation is one that was heard, or nothing follows it.
fn denies(written: &[Term], heard: &[Term]) -> bool {
    let mut weighty = written.iter().filter(|term| term.weight > LIGHT).peekable();
    while let Some(term) = weighty.next() {
        if term.stem == "not" && weighty.peek().is_none_or(|next| heard.iter().any(|it| it.stem == next.stem)) {
            return true;
        }
    }
    false
}

/// The share of `terms`, by weight, that `others` has too.
fn share_found(terms: &[Term], others: &[Term]) -> f32 {
    let best = |term: &Term| others.iter().map(|other| sameness(term, other)).fold(0.0, f32::max);
    let total: f32 = terms.iter().map(|term| term.weight).sum();
    terms.iter().map(|term| term.weight * best(term)).sum::<f32>() / total.max(f32::EPSILON)
}

fn sameness(a: &Term, b: &Term) -> f32 {
    let may_slip =
        |term: &Term| term.weight > LIGHT && (4..=24).contains(&term.stem.len()) && !is_protected(&term.stem);
    if a.stem == b.stem {
        1.0
    } else if may_slip(a) && may_slip(b) && strsim::jaro(&a.stem, &b.stem) > 0.7 {
        Some(spelling::likeness(&a.stem, &b.stem)).filter(|likeness| *likeness >= SLIP).unwrap_or(0.0)
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(heard: &str, lines: &[&str]) -> usize {
        let scores = likenesses(&[heard.to_owned()], lines.iter().map(|line| vec![*line]));
        (0..lines.len()).rev().max_by(|a, b| scores[*a].total_cmp(&scores[*b])).unwrap()
    }

    #[test]
    fn a_few_words_find_a_long_line() {
        let lines = ["Let's cross by swimming.", "Let's cross by building a bridge.", "Let's not cross."];
        assert_eq!(best("we could swim", &lines), 0);
        assert_eq!(best("um build the brigde", &lines), 1);
        assert_eq!(best("I don't want to cross", &lines), 2);
    }

    #[test]
    fn negation_and_numbers_are_never_overlooked() {
        assert_eq!(best("let's swim", &["Let's not swim.", "It isn't far, so let's all swim over there."]), 1);
        assert_eq!(best("nope", &["Yes.", "No."]), 1);
        assert_eq!(best("yeah", &["No, never.", "Sure, go for it."]), 1);
        assert_eq!(best("take twelve coins", &["Take two coins.", "Here are 12 coins for you."]), 1);
    }

    #[test]
    fn unrelated_words_match_nothing() {
        assert_eq!(
            likenesses(&["purple elephants".to_owned()], [vec!["Open the gate."], vec![""]].into_iter()),
            [0.0; 2]
        );
    }
}
