use super::{Installed, Kind, Store, manifest::Manifest};
use crate::speech::{Engine, Sentence, SpeechError, Transcriber, vosk::Vosk, whisper::Whisper};

impl Store {
    /// Whether everything that an engine needs is installed.
    pub fn can_open(&self, engine: Engine) -> bool {
        match engine {
            Engine::Auto => self.can_open(Engine::Vosk) || self.can_open(Engine::Whisper),
            Engine::Vosk => self.in_use(Kind::Vosk).is_some() && self.in_use(Kind::VoskLibrary).is_some(),
            Engine::Whisper => self.in_use(Kind::Whisper).is_some(),
        }
    }

    /// Loads an engine from this store, as [`crate::speech::open`] does from the user's.
    pub fn open(&self, engine: Engine, sentences: &[Sentence]) -> Result<Box<dyn Transcriber>, SpeechError> {
        match engine {
            Engine::Vosk => {
                let (model, library) = (self.usable(Kind::Vosk)?, self.usable(Kind::VoskLibrary)?);
                Ok(Box::new(Vosk::load(&library.folder, &model.folder, sentences)?))
            }
            Engine::Whisper => Ok(Box::new(Whisper::load(&self.usable(Kind::Whisper)?.folder, sentences)?)),
            Engine::Auto if self.can_open(Engine::Vosk) => self.open(Engine::Vosk, sentences),
            Engine::Auto if self.can_open(Engine::Whisper) => self.open(Engine::Whisper, sentences),
            // Half of Vosk is there; say which half is not.
            Engine::Auto if self.in_use(Kind::Vosk).is_some() => self.open(Engine::Vosk, sentences),
            Engine::Auto => Err(SpeechError::NoEngine(self.folder().to_owned())),
        }
    }

    /// The model in use for a kind, unless it is absent or visibly damaged. libvosk can crash on a cut-off file.
    pub fn usable(&self, kind: Kind) -> Result<Installed, SpeechError> {
        let model = self.in_use(kind).ok_or_else(|| match kind {
            Kind::VoskLibrary => self.missing("no libvosk", "libvosk"),
            Kind::Vosk => self.missing("no Vosk model", "vosk"),
            Kind::Whisper => self.missing("no Whisper model", "whisper"),
            Kind::Voice => self.missing("no voice", "voice"),
            Kind::Embedding => self.missing("no sentence encoder", "minilm"),
        })?;
        match Manifest::read(&model.folder).as_ref().and_then(|manifest| manifest.resized(&model.folder)) {
            None => Ok(model),
            Some(file) => Err(SpeechError::BadModel {
                reason: format!("{file} is damaged; install it again with `tableside models get` or `add`"),
                path: model.folder,
            }),
        }
    }

    fn missing(&self, what: &'static str, name: &'static str) -> SpeechError {
        SpeechError::Missing { what, name, folder: self.folder().to_owned() }
    }
}
