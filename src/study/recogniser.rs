//! The speech model that hears a study's participants.

use crate::speech::Engine;
use serde::{Deserialize, Serialize};
use std::fmt;

/// An engine with one of its models.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recogniser {
    /// Never [`Engine::Auto`].
    pub engine: Engine,
    /// The model's name.
    pub model: String,
}

#[cfg(feature = "recognizers")]
impl Recogniser {
    /// What would hear a study on this computer; `None` for one on the keyboard. A missing engine is refused by name.
    pub fn find(
        file: &super::StudyFile,
        models: &crate::speech::models::Store,
    ) -> Result<Option<Self>, super::StudyError> {
        use super::{Input, StudyError, drift::Frozen};
        use crate::speech::{SpeechError, models::Kind};

        let engine = match (file.procedure.engine, Frozen::read(file)?.and_then(|began| began.recogniser)) {
            (Input::Keyboard, _) => return Ok(None),
            (Input::Vosk, _) => Engine::Vosk,
            (Input::Whisper, _) => Engine::Whisper,
            // Installing another engine must not change a study that is under way.
            (Input::Auto, Some(began)) => began.engine,
            (Input::Auto, None) => [Engine::Vosk, Engine::Whisper]
                .into_iter()
                .find(|engine| models.can_open(*engine))
                .ok_or_else(|| StudyError::NoEngine(Input::Auto, SpeechError::NoEngine(models.folder().into())))?,
        };
        let (named, model) = match engine {
            Engine::Whisper => (Input::Whisper, models.usable(Kind::Whisper)),
            _ => (Input::Vosk, models.usable(Kind::Vosk).and_then(|it| models.usable(Kind::VoskLibrary).map(|_| it))),
        };
        let model = model.map_err(|cause| StudyError::NoEngine(named, cause))?;
        Ok(Some(Self { engine, model: model.name }))
    }
}

impl fmt::Display for Recogniser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.model, self.engine)
    }
}
