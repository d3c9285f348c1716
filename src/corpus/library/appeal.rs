//! Which of a set's utterances stands for it best.

use super::{Utterance, UtteranceId};
use crate::corpus::english;
use rustc_hash::FxHashMap;

/// Sorts a set's utterances: the author's phrases in their own order, then the short, plain and frequent lines.
pub(super) fn best_first(ids: &mut Vec<UtteranceId>, utterances: &[Utterance]) {
    if ids.len() < 2 {
        return;
    }
    let lines = || ids.iter().map(|&id| (id, &utterances[id as usize]));
    let mut uses: FxHashMap<&str, f32> = FxHashMap::default();
    for word in lines().flat_map(|(_, line)| line.signature.split(' ')) {
        *uses.entry(word).or_default() += 1.0;
    }
    let score = |line: &Utterance| {
        let words = line.signature.split(' ');
        let shared = words.clone().map(|word| (uses[word] - 1.0) / ids.len() as f32).map(|share| share.min(0.5));
        let typicality = shared.sum::<f32>() / words.count() as f32;
        if line.is_phrase { f32::INFINITY } else { (line.count as f32).ln() + 4.0 * typicality - awkwardness(line) }
    };
    let mut scored: Vec<_> = lines().map(|(id, line)| (score(line), id)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    *ids = scored.into_iter().map(|(_, id)| id).collect();
}

/// What speaks against showing a line out of its context, on the scale of the logarithm of its count.
fn awkwardness(line: &Utterance) -> f32 {
    let length = |text: &str| text.split_whitespace().count() as f32;
    let own_words =
        length(&line.text) - line.blanks.iter().map(|blank| length(&line.text[blank.span.clone()])).sum::<f32>();
    // A bare value, "Green.", answers one question well and makes a poor option anywhere else.
    let terse = (3.0 - own_words).max(0.0) * if line.blanks.is_empty() { 0.3 } else { 1.5 };
    let wordy = 0.15 * (own_words - 5.0).max(0.0);
    let breaks = 0.4 * line.text.matches(", ").count() as f32
        + 0.8 * line.text.trim_end_matches(['.', '?', '!']).matches(['.', '?', '!']).count() as f32;
    let repeats = line.blanks.len() > line.slots().count();
    let hesitates = line.text.split([' ', ',', '.']).any(english::is_hesitation);
    terse + wordy + breaks + 3.0 * [line.strays, repeats, hesitates].map(f32::from).iter().sum::<f32>()
}
