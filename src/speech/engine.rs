use serde::{Deserialize, Serialize};

use super::{Sentence, SpeechError, Transcriber};

/// Which recogniser to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Vosk where it is installed, otherwise Whisper.
    #[default]
    Auto,
    /// Vosk: small, and shows words while you speak.
    Vosk,
    /// Whisper: larger, for noisy rooms.
    Whisper,
}

impl std::fmt::Display for Engine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Vosk => "vosk",
            Self::Whisper => "whisper",
        })
    }
}

/// Loads the user's installed model for an engine, with `sentences` as its language model.
/// This takes up to seconds, so keep it off the UI thread.
pub fn open(engine: Engine, sentences: &[Sentence]) -> Result<Box<dyn Transcriber>, SpeechError> {
    #[cfg(feature = "recognizers")]
    return super::models::Store::user().open(engine, sentences);
    #[cfg(not(feature = "recognizers"))]
    {
        let _ = (engine, sentences);
        Err(SpeechError::NotBuilt)
    }
}
