//! The button that adds the game on screen to its scenario's logs.

use crate::app::{widgets, words::sentence};
use crate::session::Session;
use crate::studio::save_as_log;
use eframe::egui::Ui;
use std::path::PathBuf;

/// A scenario's folder, and what came of last saving a game there.
pub struct Logbook {
    folder: PathBuf,
    /// With how many moves the game had then.
    saved: Option<(usize, Result<PathBuf, String>)>,
}

impl Logbook {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, saved: None }
    }

    /// Offers to save the game, or says where it went.
    pub fn show(&mut self, ui: &mut Ui, session: &Session) {
        let moves = session.history().len();
        match self.saved.as_ref().filter(|(then, _)| *then == moves) {
            Some((_, Ok(path))) => {
                return widgets::announce(&widgets::aside(ui, format!("Saved as {}", path.display())));
            }
            Some((_, Err(trouble))) => widgets::alert(ui, trouble),
            None => {}
        }
        if ui.button("Save as a log").on_hover_text("Adds this game to the scenario's corpus").clicked() {
            self.saved = Some((moves, save_as_log(&self.folder, session).map_err(|error| sentence(&error))));
        }
    }
}
