use std::{collections::HashMap, fs, path::Path};

use rten::Model;
use rten_tensor::{NdTensor, Tensor, prelude::*};
use serde::Deserialize;

use super::phonemes::Pronouncer;
use crate::speech::{
    SpeechError,
    audio::{self, Converter},
    models::Kind,
};

/// Time and memory grow faster than a piece's length, so a longer sentence is cut between words.
const LONGEST_PIECE: usize = 200;
/// The loudest sample of a piece. Piper's own level varies from line to line.
const LOUDNESS: f32 = 0.7;
/// The quiet after each piece, in seconds.
const BREATH: f32 = 0.2;

/// The `.onnx.json` file beside a voice.
#[derive(Deserialize)]
struct Config {
    audio: Format,
    inference: Inference,
    phoneme_id_map: HashMap<char, Vec<i32>>,
}

#[derive(Deserialize)]
struct Format {
    sample_rate: u32,
}

#[derive(Deserialize)]
struct Inference {
    noise_scale: f32,
    length_scale: f32,
    noise_w: f32,
}

/// Turns English text into sound with a single-speaker Piper voice.
pub struct Synthesiser {
    model: Model,
    config: Config,
    pronouncer: Pronouncer,
}

impl Synthesiser {
    /// Loads the voice in a folder.
    pub fn load(folder: &Path) -> Result<Self, SpeechError> {
        let bad = |reason: String| SpeechError::BadModel { path: folder.to_owned(), reason };
        let weights = Kind::Voice.main_file(folder).ok_or_else(|| bad("it holds no Piper voice".into()))?;
        let config = fs::read(weights.with_added_extension("json")).map_err(|error| bad(error.to_string()))?;
        Ok(Self {
            config: serde_json::from_slice(&config).map_err(|error| bad(error.to_string()))?,
            model: Model::load_file(&weights).map_err(|error| bad(error.to_string()))?,
            pronouncer: Pronouncer::new(),
        })
    }

    /// Takes the chance out of the delivery, so that a text always gives the same sound.
    pub fn steady(mut self) -> Self {
        (self.config.inference.noise_scale, self.config.inference.noise_w) = (0.0, 0.0);
        self
    }

    /// A whole text as mono sound at `rate`.
    pub fn speak(&self, text: &str, rate: u32) -> Result<Vec<f32>, SpeechError> {
        let pieces = pieces(text).into_iter().map(|piece| self.speak_piece(&piece, rate));
        Ok(pieces.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// One of [`pieces`].
    pub(super) fn speak_piece(&self, piece: &str, rate: u32) -> Result<Vec<f32>, SpeechError> {
        let phonemes = self.pronouncer.phonemes(piece).map_err(failed)?;
        if !phonemes.contains(char::is_alphabetic) {
            return Ok(Vec::new());
        }
        let mut sound = self.run(&phonemes)?;
        let gain = LOUDNESS / audio::peak(&sound).max(0.05);
        sound.iter_mut().for_each(|sample| *sample *= gain);

        let mut converter = Converter::new(self.config.audio.sample_rate, 1, rate).map_err(failed)?;
        let mut sound = converter.push(&sound).map_err(failed)?;
        sound.extend(converter.finish().map_err(failed)?);
        sound.extend(std::iter::repeat_n(0.0, (BREATH * rate as f32) as usize));
        Ok(sound)
    }

    fn run(&self, phonemes: &str) -> Result<Vec<f32>, SpeechError> {
        let Config { phoneme_id_map, inference, .. } = &self.config;
        // Piper's framing: ^ and $ around the phonemes, and _ between them all.
        let known =
            phonemes.trim().chars().filter(|symbol| phoneme_id_map.contains_key(symbol) && !"^_$".contains(*symbol));
        let symbols = std::iter::once('^').chain(known).flat_map(|symbol| [symbol, '_']).chain(['$']);
        let ids: Vec<i32> = symbols.filter_map(|symbol| phoneme_id_map.get(&symbol)).flatten().copied().collect();

        let length = NdTensor::from([ids.len() as i32]);
        let scales = NdTensor::from([inference.noise_scale, inference.length_scale, inference.noise_w]);
        let ids = NdTensor::from_data([1, ids.len()], ids);
        let node = |name| self.model.node_id(name).map_err(failed);
        let inputs = vec![
            (node("input")?, ids.into()),
            (node("input_lengths")?, length.into()),
            (node("scales")?, scales.into()),
        ];
        let [output] = self.model.run_n(inputs, [node("output")?], None).map_err(failed)?;
        Ok(Tensor::<f32>::try_from(output).map_err(failed)?.to_vec())
    }
}

fn failed(error: impl std::fmt::Display) -> SpeechError {
    SpeechError::Failed(format!("the voice could not say a line: {error}"))
}

/// The sentences of a text, so that the first can be heard while the rest are made.
pub(super) fn pieces(text: &str) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for word in text.split_whitespace().filter(|word| word.len() <= LONGEST_PIECE) {
        match pieces.last_mut() {
            Some(piece) if !ends_sentence(piece) && piece.len() + word.len() < LONGEST_PIECE => {
                piece.extend([" ", word])
            }
            _ => pieces.push(word.to_owned()),
        }
    }
    pieces
}

fn ends_sentence(text: &str) -> bool {
    let word = text.rsplit(' ').next().unwrap_or(text);
    word.ends_with(['.', '!', '?']) && !misaki_rs::abbrev::is_period_abbreviation(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_at_sentences_but_not_at_titles_or_prices() {
        assert_eq!(pieces("Hello, Dr. Lee!  It is $4.50. Thanks"), ["Hello, Dr. Lee!", "It is $4.50.", "Thanks"]);
    }

    #[test]
    fn cuts_an_endless_sentence_and_loses_no_word() {
        let text = ["and so on"; 100].join(" ");
        assert!(pieces(&text).iter().all(|piece| piece.len() <= LONGEST_PIECE));
        assert_eq!(pieces(&text).join(" "), text);
    }
}
