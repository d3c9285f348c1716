//! Whisper, decoded with the corpus as its language model. `docs/whisper.md` explains the method.

mod checkpoint;
mod fault;
mod language_model;
mod network;
mod prompt;
mod recogniser;
mod search;
mod spectrogram;
mod verdict;
mod vocabulary;
mod windows;
mod wording;

use std::path::Path;

use self::fault::Fault;
use self::recogniser::Recogniser;
use super::audio::{AudioError, Flaw, MAX_SECONDS};
use super::{SAMPLE_RATE, Sentence, SpeechError, Transcriber};
use crate::moves::Heard;

/// The most samples in an utterance, with a second to spare for a microphone's lead-in.
const MOST_SAMPLES: usize = ((MAX_SECONDS + 1) * SAMPLE_RATE) as usize;

/// A Whisper model and the sentences it expects. It computes on rayon's thread pool.
pub struct Whisper {
    name: String,
    recogniser: Recogniser,
    utterance: Vec<f32>,
}

impl Whisper {
    /// Loads `config.json`, `tokenizer.json` and `model.safetensors` of a multilingual Whisper model from a folder.
    pub fn load(model_folder: &Path, sentences: &[Sentence]) -> Result<Self, SpeechError> {
        let recogniser = Recogniser::load(model_folder, sentences)
            .map_err(|fault| SpeechError::BadModel { path: model_folder.into(), reason: fault.to_string() })?;
        let name = model_folder.file_name().map_or("whisper".into(), |name| name.to_string_lossy().into());
        Ok(Self { name, recogniser, utterance: Vec::new() })
    }

    fn recognise(&mut self, samples: &[f32]) -> Result<Heard, Fault> {
        let mut heard = Heard::default();
        for window in windows::split(samples) {
            if !matches!(Flaw::of(window), Some(Flaw::Empty | Flaw::Silent)) {
                heard = windows::join(heard, verdict::judge(&self.recogniser.hear(window)?));
            }
        }
        Ok(heard)
    }
}

impl Transcriber for Whisper {
    fn name(&self) -> &str {
        &self.name
    }

    /// Only collects the audio. An utterance that grows too long is refused and forgotten.
    fn feed(&mut self, samples: &[f32]) -> Result<Option<String>, SpeechError> {
        if self.utterance.len() + samples.len() > MOST_SAMPLES {
            self.utterance = Vec::new();
            return Err(SpeechError::Failed(AudioError::TooLong.to_string()));
        }
        self.utterance.extend(samples.iter().map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }));
        Ok(None)
    }

    fn finish(&mut self) -> Result<Heard, SpeechError> {
        let samples = std::mem::take(&mut self.utterance);
        // Entering the pool once saves handing each small product to another thread.
        rayon::scope(|_| self.recognise(&samples))
            .map_err(|fault| SpeechError::Failed(format!("Whisper could not decode the audio: {fault}")))
    }
}
