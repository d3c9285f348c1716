//! "The red one, no, the blue one": a value that the speaker took back is not asked for.

use super::sentence::Token;

/// Words that take back what came before.
const RETRACTIONS: [&str; 12] =
    ["no", "nope", "actually", "sorry", "wait", "mean", "meant", "scratch", "rather", "make", "oops", "nah"];

/// Words that may stand between a value and its correction. Any other, such as "and" or "not", shows a new thought.
const PADDING: [&str; 40] = [
    "i", "ill", "id", "will", "would", "like", "have", "take", "want", "get", "give", "me", "lets", "do", "go", "with",
    "that", "it", "those", "them", "the", "a", "an", "some", "um", "uh", "er", "oh", "hmm", "or", "please", "just",
    "hang", "hold", "on", "second", "thought", "you", "know", "what",
];

/// The sentence without the values that were taken back and the words that took them back, if there are any.
pub(super) fn corrected(said: &[Token]) -> Option<Vec<Token>> {
    let mut wrong = (0..said.len()).find(|&at| correction_of(said, at).is_some())?;
    let mut tokens = said.to_vec();
    while wrong < tokens.len() {
        let Some(right) = correction_of(&tokens, wrong) else {
            wrong += 1;
            continue;
        };
        let is_number = |at: usize| tokens.get(at).is_some_and(|token| token.is_number());
        if is_number(right) && !is_number(wrong) && tokens.get(right + 1).is_none_or(|next| next.values.is_empty()) {
            // "A rope, no, two" keeps the rope.
            let start = wrong - usize::from(wrong > 0 && is_number(wrong - 1));
            let number = Token { after_pause: tokens[start].after_pause, negated: false, ..tokens[right].clone() };
            let kept = Token { after_pause: false, ..tokens[wrong].clone() };
            tokens.splice(start..=right, [number, kept]);
            continue;
        }
        let start = wrong - usize::from(wrong > 0 && is_number(wrong - 1) && !is_number(wrong));
        (tokens[right].after_pause, tokens[right].negated) = (tokens[start].after_pause, false);
        tokens.drain(start..right);
        wrong = start;
    }
    Some(tokens)
}

/// Where the value that replaces the one at `wrong` starts.
fn correction_of(tokens: &[Token], wrong: usize) -> Option<usize> {
    let first = tokens.get(wrong).filter(|token| !token.values.is_empty() && !token.negated)?;
    let right = (wrong + 1..tokens.len()).find(|&at| !tokens[at].values.is_empty())?;
    let (between, second) = (&tokens[wrong + 1..right], &tokens[right]);
    let among = |words: &[&str], token: &Token| {
        words.iter().any(|word| token.text.bytes().filter(|&byte| byte != b'\'').eq(word.bytes()))
    };
    let retracts = between.iter().any(|token| among(&RETRACTIONS, token));
    // "No" straight before a value refuses that value.
    let refuses = between.last().is_some_and(|token| token.is_negation) && !second.after_pause;
    let is_number = |token: &Token| token.is_number();
    let refuses = refuses && !(is_number(first) && is_number(second));
    let padded = between.iter().all(|token| among(&RETRACTIONS, token) || among(&PADDING, token));
    (retracts && padded && !refuses && (is_number(second) || !is_number(first))).then_some(right)
}
