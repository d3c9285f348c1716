//! The settings that outlast a game.

use crate::speech::listener::Mode;
use serde::{Deserialize, Serialize};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// How small and how large text can be made.
pub const TEXT_SCALES: RangeInclusive<f32> = 0.8..=2.0;

/// Light or dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    /// As the desktop is.
    #[default]
    System,
    /// Dark on light.
    Light,
    /// Light on dark.
    Dark,
}

/// What the player has chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Light or dark.
    pub theme: Look,
    /// The size of text and controls; 1 is the usual.
    pub text_scale: f32,
    /// The microphone's identifier, unless it is the system's default.
    pub microphone: Option<String>,
    /// How an utterance begins and ends.
    pub listening: Mode,
    /// Whether the NPC's lines are read aloud, where a voice is installed.
    pub voice: bool,
    /// Whether a sure option is played without asking.
    pub auto_select: bool,
    /// Whether the card that sets up speech has been seen.
    pub welcomed: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: Look::System,
            text_scale: 1.0,
            microphone: None,
            listening: Mode::PushToTalk,
            voice: true,
            auto_select: false,
            welcomed: false,
        }
    }
}

/// The settings file could not be used.
#[derive(Debug, thiserror::Error)]
pub enum PreferencesError {
    /// It is there but unreadable.
    #[error("the settings in {0} cannot be read, so the defaults apply: {1}")]
    Read(PathBuf, String),
    /// It cannot be written.
    #[error("the settings cannot be saved to {0}: {1}")]
    Write(PathBuf, io::Error),
}

impl Preferences {
    /// The settings in a file, or the defaults if there is none yet.
    pub fn load(file: &Path) -> Result<Self, PreferencesError> {
        let unreadable = |reason: &dyn ToString| PreferencesError::Read(file.into(), reason.to_string());
        let mut loaded: Self = match std::fs::read_to_string(file) {
            Ok(text) => toml::from_str(&text).map_err(|error| unreadable(&error.message()))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(unreadable(&error)),
        };
        loaded.scale_text(0.0);
        Ok(loaded)
    }

    /// Replaces the file in one step, so that a crash leaves the old settings.
    pub fn save(&self, file: &Path) -> Result<(), PreferencesError> {
        let write = || crate::folders::replace(file, toml::to_string(self).map_err(io::Error::other)?.as_bytes());
        write().map_err(|error| PreferencesError::Write(file.into(), error))
    }

    /// Makes text larger or smaller, in tenths and within [`TEXT_SCALES`].
    pub fn scale_text(&mut self, change: f32) {
        let scale = ((self.text_scale + change) * 10.0).round() / 10.0;
        self.text_scale = if scale.is_nan() { 1.0 } else { scale.clamp(*TEXT_SCALES.start(), *TEXT_SCALES.end()) };
    }
}
