//! How does a person reach it with a window? No dialogue logic is here: [`Game`] shows and paces a session.

mod art;
mod download;
mod equipment;
mod game;
mod past_choices;
mod play;
mod preferences;
mod results;
mod room;
mod save_slot;
mod settings;
mod setup;
mod sound;
mod start;
mod studio;
mod study;
mod talk_button;
mod theme;
mod widgets;
mod words;

pub use art::{Art, ArtError};
pub use equipment::{Dialog, Equipment, Home};
pub use game::{Exit, Game, GameOptions};
pub use play::{Launch, Play};
pub use preferences::{Look, Preferences, PreferencesError};
pub use results::Results;
pub use sound::Sound;
pub use studio::Studio;
pub use study::{Shelf, StudyWindow};

use eframe::egui;

/// Why a window could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no desktop to open it on.
    #[error(
        "there is no display to open a window on; run this on a desktop (DISPLAY or WAYLAND_DISPLAY must name a \
         running one), or use `tableside serve`, which needs none"
    )]
    NoDisplay,
    /// The desktop or its graphics driver refused.
    #[error("the window cannot be opened (it needs OpenGL 2 or later): {0}")]
    Refused(String),
    /// The built-in art is faulty.
    #[error(transparent)]
    Art(#[from] ArtError),
}

/// Opens a window on the screen that `make` gives, and returns when it is closed.
pub fn open<A: eframe::App + 'static>(
    title: &str,
    make: impl FnOnce(&egui::Context) -> Result<A, WindowError>,
) -> Result<(), WindowError> {
    let viewport = egui::ViewportBuilder::default()
        .with_title(title)
        .with_app_id("tableside")
        .with_icon(art::Art::built_in()?.icon().unwrap_or_default())
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size(equipment::LEAST_ROOM);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let ran = eframe::run_native(title, options, Box::new(|creation| Ok(Box::new(make(&creation.egui_ctx)?))));
    ran.map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => WindowError::NoDisplay,
        other => WindowError::Refused(other.to_string()),
    })
}
