//! What was said? Audio becomes hypotheses, given the corpus's sentences.

#[cfg(feature = "recognizers")]
pub mod whisper;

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

/// Why speech could not be recognised.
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
