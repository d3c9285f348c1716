//! The corpus as a Vosk grammar: a list of phrases, from which libvosk counts word pairs.

use indexmap::IndexMap;
use num2words::Num2Words;

use crate::speech::Sentence;

/// Vosk's word for speech that is not in the grammar.
pub(super) const UNKNOWN: &str = "[unk]";
/// A phrase's weight is how often it is listed. Repeats stop at about this many, which build in a quarter second.
const REPEATS: f32 = 20_000.0;

/// The phrases, in the words that the model `knows`. Empty if it knows none, and libvosk must not be given that.
pub(super) fn phrases(sentences: &[Sentence], mut knows: impl FnMut(&str) -> bool) -> Vec<String> {
    let mut weights = IndexMap::<String, f32>::new();
    for sentence in sentences.iter().filter(|sentence| sentence.weight.is_finite() && sentence.weight > 0.0) {
        // libvosk would drop an unknown word, and so learn that its neighbours follow each other.
        let mut words: Vec<_> = words(&sentence.text);
        words.iter_mut().filter(|word| !knows(word)).for_each(|word| *word = UNKNOWN.into());
        if words.iter().any(|word| word != UNKNOWN) {
            *weights.entry(words.join(" ")).or_default() += sentence.weight;
        }
    }
    if weights.is_empty() {
        return Vec::new();
    }
    let lightest = weights.values().copied().fold(f32::INFINITY, f32::min);
    let unit = lightest.max(weights.values().sum::<f32>() / REPEATS);
    let repeated =
        |(phrase, weight): (String, f32)| std::iter::repeat_n(phrase, ((weight / unit).round() as usize).max(1));
    weights.into_iter().flat_map(repeated).chain([UNKNOWN.into()]).collect()
}

/// Lower-case words with numbers spelt out. No quote or backslash is left: the `vosk` crate does not escape
/// them, and libvosk crashes on the broken JSON.
fn words(text: &str) -> Vec<String> {
    let spelt = |word: &str| {
        let number = word.parse::<u32>().ok().and_then(|number| Num2Words::new(i64::from(number)).to_words().ok());
        number.unwrap_or_else(|| word.to_owned())
    };
    let text = text.to_lowercase().replace('’', "'");
    let spelt: Vec<_> = split(&text).map(spelt).collect();
    spelt.iter().flat_map(|words| split(words)).map(String::from).collect()
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    // Marks outside ASCII and the punctuation blocks stay, since many scripts write vowels with them.
    let is_gap = |letter: char| {
        let is_mark = ('\u{300}'..'\u{2000}').contains(&letter) && !letter.is_whitespace();
        !(letter.is_alphanumeric() || letter == '\'' || is_mark)
    };
    text.split(is_gap).map(|word| word.trim_matches('\'')).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(lines: &[(&str, f32)]) -> Vec<Sentence> {
        lines.iter().map(|&(text, weight)| Sentence { text: text.into(), weight }).collect()
    }

    #[test]
    fn writes_phrases_as_they_are_spoken() {
        let lines = sentences(&[("I’d like 21 \"well-made\" maps\\, OK?\0", 1.0)]);
        assert_eq!(phrases(&lines, |_| true), ["i'd like twenty one well made maps ok", UNKNOWN]);
    }

    #[test]
    fn repeats_phrases_by_weight() {
        let lines = sentences(&[("Go north!", 1.0), ("go south", 0.5), ("go north", 0.5), ("never", f32::NAN)]);
        assert_eq!(phrases(&lines, |_| true), ["go north", "go north", "go north", "go south", UNKNOWN]);
    }

    #[test]
    fn bounds_the_repeats_and_keeps_rare_phrases() {
        let all = phrases(&sentences(&[("often", 1e9), ("seldom", 1e-9)]), |_| true);
        assert!(all.len() <= REPEATS as usize + 2 && all.contains(&"seldom".into()));
    }

    #[test]
    fn marks_unknown_words_and_gives_nothing_without_a_known_one() {
        let lines = sentences(&[("go to Zork now", 1.0), ("Zork", 1.0)]);
        assert_eq!(phrases(&lines, |word| word != "zork"), ["go to [unk] now", UNKNOWN]);
        assert!(phrases(&lines, |_| false).is_empty());
    }
}
