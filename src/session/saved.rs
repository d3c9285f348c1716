//! A game on disk: its settings and its beats, which are played again to load it.

use super::{Beat, Session, SessionError, Settings};
use crate::compile::Compiled;
use crate::record::{DataFile, Origin};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fs, sync::Arc};

/// The version of the format that this program writes and reads.
const FORMAT: u64 = 1;
/// The most bytes in a saved game, which is about 50,000 moves.
pub const MAX_SAVE_BYTES: usize = 6 << 20;

/// Why a game could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// The system refused.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    /// The system refused. An earlier save in that place is as it was.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// It is damaged, or something else.
    #[error("this is not a saved game: {0}")]
    Malformed(#[from] serde_json::Error),
    /// A later version of Tableside wrote it.
    #[error("the game is saved in format {0}, and this program reads {FORMAT}; upgrade Tableside")]
    Format(u64),
    /// It is past [`MAX_SAVE_BYTES`].
    #[error("a saved game holds at most {} MB", MAX_SAVE_BYTES >> 20)]
    TooLarge,
    /// It holds a beat that no game could have had.
    #[error("beat {0} of the saved game is longer than a move can be")]
    Beat(usize),
    /// It was played in another scenario.
    #[error("the game was saved in the scenario `{saved}`, not in `{open}`")]
    OtherScenario {
        /// The scenario that it names.
        saved: String,
        /// The scenario that it was offered to.
        open: String,
    },
    /// Its scenario's files have changed, so its moves might now come out otherwise. See [`SavedGame::accept_edits`].
    #[error("the scenario has been edited since the game was saved")]
    Edited,
    /// The loaded game could not be recorded.
    #[error(transparent)]
    Session(#[from] SessionError),
}

/// All that it takes to carry a game on. An open menu is not part of it.
///
/// It can be a field of your own save file, in any self-describing serde format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedGame {
    format: u64,
    scenario: String,
    corpus: String,
    settings: Settings,
    beats: Vec<Beat>,
}

impl SavedGame {
    /// Reads what [`Self::to_json`] wrote.
    pub fn from_json(json: &[u8]) -> Result<Self, SaveError> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        if json.len() > MAX_SAVE_BYTES {
            return Err(SaveError::TooLarge);
        }
        // The version comes first, since a later format may have any other shape.
        match serde_json::from_slice(json)? {
            Version { format: FORMAT } => Ok(serde_json::from_slice(json)?),
            Version { format } => Err(SaveError::Format(format)),
        }
    }

    /// The same, from JSON that has been parsed.
    pub fn from_value(value: &Value) -> Result<Self, SaveError> {
        Self::from_json(&serde_json::to_vec(value)?)
    }

    /// The game as one line of JSON.
    pub fn to_json(&self) -> Result<String, SaveError> {
        Some(serde_json::to_string(self)?).filter(|json| json.len() <= MAX_SAVE_BYTES).ok_or(SaveError::TooLarge)
    }

    /// Reads what [`Self::write`] wrote.
    pub fn read(path: &Path) -> Result<Self, SaveError> {
        let mut json = Vec::new();
        fs::File::open(path)
            .and_then(|file| file.take(MAX_SAVE_BYTES as u64 + 1).read_to_end(&mut json))
            .map_err(|cause| SaveError::Read(path.to_owned(), cause))?;
        Self::from_json(&json)
    }

    /// Puts the game in a file, making its folder if need be. The file is replaced whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), SaveError> {
        crate::folders::replace(path, self.to_json()?.as_bytes())
            .map_err(|cause| SaveError::Write(path.to_owned(), cause))
    }

    /// Lets the game load in this edition of its scenario. Actions that the new rules forbid will have no effect.
    #[must_use]
    pub fn accept_edits(self, compiled: &Compiled) -> Self {
        Self { corpus: compiled.hash().to_owned(), ..self }
    }

    fn check(&self, compiled: &Compiled) -> Result<(), SaveError> {
        let open = &compiled.header().name;
        if self.format != FORMAT {
            Err(SaveError::Format(self.format))
        } else if self.scenario != *open {
            Err(SaveError::OtherScenario { saved: self.scenario.chars().take(100).collect(), open: open.clone() })
        } else if self.corpus != compiled.hash() {
            Err(SaveError::Edited)
        } else {
            let position = self.beats.iter().position(super::limits::is_too_long);
            position.map_or(Ok(()), |position| Err(SaveError::Beat(position + 1)))
        }
    }
}

impl Session {
    /// The game as it stands.
    pub fn save(&self) -> SavedGame {
        SavedGame {
            format: FORMAT,
            scenario: self.compiled.header().name.clone(),
            corpus: self.compiled.hash().to_owned(),
            settings: self.settings.clone(),
            beats: self.beats.clone(),
        }
    }

    /// Carries on a saved game. It goes on exactly as it would have. Others may have moves due: see [`Self::step`].
    pub fn load(compiled: Arc<Compiled>, saved: SavedGame) -> Result<Self, SaveError> {
        Self::load_recording(compiled, saved, None)
    }

    /// The same, recording it to `data` as a new game that begins with the saved moves.
    pub fn load_recording(
        compiled: Arc<Compiled>,
        saved: SavedGame,
        data: Option<&DataFile>,
    ) -> Result<Self, SaveError> {
        saved.check(&compiled)?;
        saved.settings.check(&compiled)?;
        let mut session = Self::new(compiled, saved.settings);
        data.map(|file| session.record_to(file, Origin::default())).transpose()?;
        session.atomically(|session| {
            for beat in saved.beats {
                session.note_beat(&beat, None);
                session.enact(beat);
            }
            Ok::<_, SessionError>(())
        })?;
        Ok(session)
    }
}
