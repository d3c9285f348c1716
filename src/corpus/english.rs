//! The little English grammar that putting a value into a sentence needs. Other languages pass through unchanged.

const DETERMINERS: [&str; 6] = ["a", "an", "the", "some", "lots", "no"];
/// Those that transcripts write without the apostrophe, and that are no other word without it.
const CONTRACTIONS: &str = "i'm i've don't doesn't didn't isn't what's that's there's where's you're";
const QUESTION_WORDS: &str = "what where when who why how which";
const AUXILIARIES: &str = "can could may would will shall should do does did is are";
const SUBJECTS: &str = "i you we they he she it there that this these those the my your any";

/// Whether a noun phrase is already plural, as `scissors` is.
pub fn is_plural(phrase: &str) -> bool {
    let (head, _) = split_head(phrase);
    head.ends_with('s') && !["ss", "us", "is", "'s"].iter().any(|ending| head.ends_with(ending))
}

/// `box of nails` as `box` and ` of nails`.
fn split_head(phrase: &str) -> (&str, &str) {
    phrase.split_at(phrase.find(" of ").unwrap_or(phrase.len()))
}

/// The plural of a noun phrase.
pub fn plural(phrase: &str) -> String {
    let (head, rest) = split_head(phrase);
    if is_plural(phrase) || !head.ends_with(|letter: char| letter.is_ascii_alphabetic()) {
        return phrase.to_owned();
    }
    let replaced = |ending: &str, by: &str| head.strip_suffix(ending).map(|stem| format!("{stem}{by}{rest}"));
    let after_vowel = ["ay", "ey", "oy", "uy"].iter().any(|ending| head.ends_with(ending));
    let hisses = ["s", "x", "z", "ch", "sh", "ato"].iter().any(|ending| head.ends_with(ending));
    (replaced("y", "ies").filter(|_| !after_vowel))
        .or_else(|| replaced("ife", "ives"))
        .or_else(|| replaced("lf", "lves"))
        .unwrap_or_else(|| format!("{head}{}{rest}", if hisses { "es" } else { "s" }))
}

/// The singular of a plural noun; any other word as it is.
pub fn singular(word: &str) -> &str {
    match word {
        "people" => "person",
        _ if !is_plural(word) || word.len() < 4 => word,
        _ if ["sses", "xes", "ches", "shes"].iter().any(|ending| word.ends_with(ending)) => &word[..word.len() - 2],
        _ => word.strip_suffix('s').unwrap_or(word),
    }
}

/// Whether a word is an article or stands in for one.
pub fn is_determiner(word: &str) -> bool {
    DETERMINERS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// `a`, `an` or `some`, to suit a noun phrase.
pub fn indefinite_article(phrase: &str) -> &'static str {
    let phrase = phrase.to_lowercase();
    let begins = |starts: &[&str]| starts.iter().any(|start| phrase.starts_with(start));
    let vowel = begins(&["a", "e", "i", "o", "u", "8", "hour", "honest", "honor", "honour", "heir"]);
    match vowel && !begins(&["uni", "use", "usu", "uk", "ut", "eu", "one"]) {
        _ if is_plural(&phrase) => "some",
        true => "an",
        false => "a",
    }
}

/// Whether a word only fills a pause.
pub fn is_hesitation(word: &str) -> bool {
    ["uh", "um", "er", "erm", "hm", "hmm", "ah"].iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether text ends as "a can of" or "two cans of the" do, in words that suit only some things.
pub fn ends_in_measure(text: &str) -> bool {
    let mut words =
        text.split_whitespace().rev().skip_while(|word| is_determiner(word) || matches!(*word, "your" | "my"));
    let general = "instead out rest all any some more one think price cost sort kind type";
    words.next() == Some("of")
        && words.next().is_some_and(|word| !general.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
}

/// The last word of `text` and where it starts, if only spaces follow it.
pub fn last_word(text: &str) -> (usize, &str) {
    let text = text.trim_end();
    let start = text.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '\'').len();
    (start, &text[start..])
}

/// Whether a clause opens as questions do.
fn is_question(clause: &str) -> bool {
    let clause = clause.to_lowercase();
    let mut words = clause
        .split([' ', '\''])
        .filter(|word| !word.is_empty())
        .skip_while(|word| matches!(*word, "and" | "so" | "okay"));
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    match (first, second) {
        ("what", "a" | "an") | ("do", "it" | "that" | "this") => false,
        _ => among(QUESTION_WORDS, first) || among(AUXILIARIES, first) && among(SUBJECTS, second),
    }
}

/// Text as a sentence: with capitals, and a full stop or question mark if it has none.
pub fn sentence(text: &str) -> String {
    let pronoun = |word: &str| word.trim_end_matches([',', '.', '?', '!']) == "i" || word.starts_with("i'");
    let mut written = String::with_capacity(text.len() + 1);
    for word in text.split_whitespace() {
        let word = CONTRACTIONS
            .split(' ')
            .find(|known| known.chars().filter(|letter| *letter != '\'').eq(word.chars()))
            .unwrap_or(word);
        let mut letters = word.chars();
        let before = written.rsplit(' ').next().unwrap_or_default();
        let after_stop =
            before.ends_with(['?', '!']) || before.strip_suffix('.').is_some_and(|word| !word.contains('.'));
        let capital = written.is_empty() || after_stop || pronoun(word);
        written.extend((!written.is_empty()).then_some(' '));
        if capital {
            written.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        }
        written.push_str(letters.as_str());
    }
    if written.ends_with(|letter: char| letter.is_ascii_alphanumeric()) {
        let last = written.rsplit(['.', '!', '?']).next().unwrap_or_default();
        written.push(if last.split(',').any(is_question) { '?' } else { '.' });
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_and_articles() {
        let plurals = ["torch", "ruby", "key", "box of nails", "pliers", "shelf", "지도"].map(plural);
        assert_eq!(plurals, ["torches", "rubies", "keys", "boxes of nails", "pliers", "shelves", "지도"]);
        assert_eq!(["axe", "uniform", "hour", "pliers"].map(indefinite_article), ["an", "a", "an", "some"]);
        assert_eq!(["coins", "boxes", "is", "glass"].map(singular), ["coin", "box", "is", "glass"]);
    }

    #[test]
    fn a_transcript_becomes_a_sentence() {
        assert_eq!(sentence("can i  go"), "Can I go?");
        assert_eq!(sentence("fine. do it"), "Fine. Do it.");
        assert_eq!(sentence("sorry, whats that"), "Sorry, what's that?");
        assert_eq!(sentence("well im off!"), "Well I'm off!");
    }
}
