//! Chooses the corpus lines that Whisper is shown as what was said before.

use super::language_model::{LanguageModel, Word};

/// The prompt's greatest length in bytes. Every utterance pays for reading it.
const LENGTH: usize = 240;

/// Lines that between them hold the most of the corpus's common long words, in lower case and without punctuation.
///
/// They teach Whisper the corpus's spellings, and a style that wastes no tokens on capitals and commas.
pub fn choose(model: &LanguageModel) -> Vec<String> {
    let spelling = |word: &Word| model.words()[*word as usize].as_str();
    let mut worth = vec![0.0; model.words().len()];
    for (words, weight) in model.sentences() {
        words.iter().for_each(|&word| worth[word as usize] += weight);
    }
    worth.iter_mut().zip(model.words()).for_each(|(worth, word)| *worth = worth.ln_1p() * word.len().pow(2) as f32);

    let (mut prompt, mut used) = (Vec::new(), 0);
    loop {
        let gain = |words: &[Word]| {
            let length: usize = words.iter().map(|word| spelling(word).len() + 1).sum();
            if used + length > LENGTH {
                return 0.0;
            }
            let distinct = words.iter().enumerate().filter(|(index, word)| !words[..*index].contains(word));
            distinct.map(|(_, &word)| worth[word as usize]).sum::<f32>() / (length as f32 + 20.0)
        };
        let best = model.sentences().iter().map(|(words, _)| (words, gain(words))).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((words, _)) = best.filter(|&(_, gain)| gain > 0.0) else { return prompt };
        for word in words {
            prompt.push(spelling(word).into());
            used += spelling(word).len() + 1;
            worth[*word as usize] = 0.0;
        }
    }
}
