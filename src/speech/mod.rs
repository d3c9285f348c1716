//! What was said? Audio becomes hypotheses, given the corpus's sentences.

pub mod audio;
#[cfg(feature = "microphone")]
mod device;
mod engine;
#[cfg(feature = "microphone")]
pub mod listener;
#[cfg(feature = "recognizers")]
pub mod models;
#[cfg(feature = "voice")]
pub mod voice;
#[cfg(feature = "recognizers")]
pub mod vosk;
#[cfg(feature = "recognizers")]
pub mod whisper;

pub use engine::{Engine, open};

use crate::moves::Heard;

/// The sample rate of all audio past the microphone or the WAV reader, in hertz.
pub const SAMPLE_RATE: u32 = 16_000;

/// Something the player might say, with its slots filled, for a recogniser's language model.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// The words, as written in the corpus.
    pub text: String,
    /// How often it is to be expected, relative to the others; 1 is a line seen once.
    pub weight: f32,
}

/// Why speech could not be recognised or spoken.
#[derive(Debug, thiserror::Error)]
pub enum SpeechError {
    /// A model's files are damaged or of another kind.
    #[error("the speech model in {path} cannot be used: {reason}")]
    BadModel {
        /// The model's folder.
        path: std::path::PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A model or libvosk has not been installed.
    #[error("{what} is installed in {folder}; run `tableside models get {name}`")]
    Missing {
        /// What is lacking, in words.
        what: &'static str,
        /// What `models get` calls it.
        name: &'static str,
        /// The store that was searched.
        folder: std::path::PathBuf,
    },
    /// No engine at all has been installed.
    #[error("no speech model is installed in {0}; run `tableside models get vosk` or `tableside models get whisper`")]
    NoEngine(std::path::PathBuf),
    /// The recognisers were left out of this build.
    #[error("this build cannot recognise speech; build it with the `recognizers` feature")]
    NotBuilt,
    /// A working model failed on one utterance or line.
    #[error("{0}")]
    Failed(String),
}

/// Turns mono audio at [`SAMPLE_RATE`] into hypotheses.
pub trait Transcriber: Send {
    /// The engine and model, as recorded with each turn.
    fn name(&self) -> &str;

    /// Takes more of the current utterance, and gives the words so far if the engine can tell.
    fn feed(&mut self, samples: &[f32]) -> Result<Option<String>, SpeechError>;

    /// Ends the utterance and forgets its audio.
    fn finish(&mut self) -> Result<Heard, SpeechError>;

    /// Recognises one whole utterance.
    fn transcribe(&mut self, samples: &[f32]) -> Result<Heard, SpeechError> {
        self.feed(samples)?;
        self.finish()
    }
}
