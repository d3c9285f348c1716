//! Chooses the corpus lines that Whisper is shown as what was said before.

use super::language_model::{LanguageModel, Word};

/// A prompt's greatest length in bytes. Every utterance pays for reading one.
const LENGTH: usize = 800;
/// What is left of a word's worth each time it is shown.
const DECAY: f32 = 0.1;
/// Added to a line's length when lines are compared, so that whole sentences beat single words.
const OVERHEAD: f32 = 20.0;

/// The words of `count` prompts: lines that between them hold the most of the corpus's common long words.
///
/// They teach Whisper the corpus's spellings and turns of phrase, and a style without capitals and commas.
pub fn choose(model: &LanguageModel, count: usize) -> Vec<Vec<String>> {
    let spelling = |word: &Word| model.words()[*word as usize].as_str();
    let length = |words: &[Word]| words.iter().map(|word| spelling(word).len() + 1).sum::<usize>();
    let mut worth: Vec<f32> =
        model.uses().iter().zip(model.words()).map(|(uses, word)| uses.ln_1p() * word.len().pow(2) as f32).collect();
    let mut lines: Vec<(&[Word], usize)> =
        model.sentences().iter().map(|line| (&line.0[..], length(&line.0))).collect();

    let prompt = |_| {
        let (mut prompt, mut room) = (Vec::new(), LENGTH);
        loop {
            let gain = |&(words, length): &(&[Word], usize)| {
                let distinct = words.iter().enumerate().filter(|(index, word)| !words[..*index].contains(word));
                distinct.map(|(_, &word)| worth[word as usize]).sum::<f32>() / (length as f32 + OVERHEAD)
            };
            let gains = lines.iter().enumerate().filter(|(_, line)| line.1 <= room).map(|(at, line)| (at, gain(line)));
            let Some((best, _)) = gains.max_by(|a, b| a.1.total_cmp(&b.1)) else { return prompt };
            let (words, length) = lines.swap_remove(best);
            room -= length;
            for word in words {
                prompt.push(spelling(word).to_owned());
                worth[*word as usize] *= DECAY;
            }
        }
    };
    (0..count).map(prompt).collect()
}
