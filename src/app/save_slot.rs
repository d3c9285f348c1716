//! The one saved game that the window keeps for each scenario.

use super::words::sentence;
use crate::compile::Compiled;
use crate::record::DataFile;
use crate::session::{SaveError, SavedGame, Session};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a scenario's game is saved.
pub struct SaveSlot {
    path: PathBuf,
    /// The player has been told that the scenario has changed since.
    warned: bool,
}

impl SaveSlot {
    /// The slot of the scenario with this name, in a folder beside the data file.
    pub fn new(data: &DataFile, scenario: &str) -> Self {
        let plain = scenario.chars().take(50).map(|letter| if letter.is_alphanumeric() { letter } else { '-' });
        let name = format!("{}-game.json", plain.collect::<String>());
        Self { path: data.path().with_file_name("saves").join(name), warned: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The saved game, or what to tell the player.
    pub fn load(&mut self, compiled: &Arc<Compiled>, data: &DataFile) -> Result<Session, String> {
        let saved = SavedGame::read(&self.path).map_err(|error| sentence(&error))?;
        let saved = if self.warned { saved.accept_edits(compiled) } else { saved };
        Session::load_recording(Arc::clone(compiled), saved, Some(data)).map_err(|error| {
            self.warned = matches!(error, SaveError::Edited);
            sentence(&error) + if self.warned { " Press Continue again to go on all the same." } else { "" }
        })
    }
}
