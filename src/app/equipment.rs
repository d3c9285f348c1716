//! What every screen of a window shares: art, sound, preferences and their dialogs.

use super::art::{Art, ArtError};
use super::past_choices::PastChoices;
use super::preferences::{Look, Preferences};
use super::{settings, setup::Setup, sound::Sound, theme, words::sentence};
use crate::scenario::{Fault, Faults, Header};
use crate::speech::{Engine, models::Store};
use eframe::egui::{self, Key, Modifiers, ThemePreference, Ui, Vec2, vec2};
use std::path::PathBuf;

/// The least room, in points, that the screens are laid out for. Text is not scaled past what leaves this much.
pub const LEAST_ROOM: Vec2 = vec2(480.0, 400.0);

/// Where a window finds the player's own files.
#[derive(Clone, Debug)]
pub struct Home {
    /// The file of [`Preferences`].
    pub settings: PathBuf,
    /// The speech models.
    pub models: Store,
}

impl Home {
    /// The user's usual folders.
    pub fn user() -> Self {
        Self { settings: crate::folders::config().join("settings.toml"), models: Store::user() }
    }
}

/// A card that covers the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    /// The player's preferences.
    Settings,
    /// Speech models and the microphone test.
    Setup,
    /// What the menu has learned from the player.
    PastChoices,
}

/// Make one for a window, and call [`update`](Self::update) at the start of each frame.
pub struct Equipment {
    /// The microphone, recogniser and voice.
    pub sound: Sound,
    /// The player's settings. Changes are applied and saved.
    pub preferences: Preferences,
    /// The card that is open.
    pub dialog: Option<Dialog>,
    pub(super) art: Art,
    /// Why the settings could not be read or saved.
    pub(super) trouble: Option<String>,
    /// Absent where nothing is learned from the player.
    pub(super) past_choices: Option<PastChoices>,
    saved: Preferences,
    file: PathBuf,
    setup: Setup,
}

impl Equipment {
    /// Reads the settings and styles the window. Call it before the first frame.
    pub fn new(ctx: &egui::Context, home: Home, engine: Engine) -> Result<Self, ArtError> {
        theme::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let loaded = Preferences::load(&home.settings);
        let trouble = loaded.as_ref().err().map(sentence);
        // A file that cannot be read is not replaced until the player changes something.
        let preferences = loaded.unwrap_or(Preferences { welcomed: true, ..Preferences::default() });
        let sound = Sound::new(ctx, home.models, engine, &preferences);
        let (art, setup, saved) = (Art::built_in()?, Setup::new(&sound), preferences.clone());
        Ok(Self {
            sound,
            preferences,
            dialog: None,
            art,
            trouble,
            past_choices: None,
            saved,
            file: home.settings,
            setup,
        })
    }

    /// Takes up a scenario's own drawings.
    pub fn dress(&mut self, header: &Header) {
        let mut faults = Faults::default();
        self.art.adopt(&header.art, &mut faults);
        let trouble =
            faults.errors().next().map(|Fault { file, line, problem, .. }| format!("{file}:{line}: {problem}"));
        self.trouble = trouble.or(self.trouble.take());
    }

    /// Takes in sound, shows the open dialog, and applies and saves the settings.
    pub fn update(&mut self, ui: &Ui) {
        self.sound.update(&self.preferences);
        self.setup.update(&mut self.sound);
        let before = self.dialog;
        match self.dialog {
            Some(Dialog::Settings) => {
                self.dialog = settings::show(ui, &mut self.sound, &mut self.preferences, self.past_choices.is_some())
            }
            Some(Dialog::PastChoices) if self.past_choices.as_mut().is_none_or(|card| card.show(ui)) => {
                self.dialog = Some(Dialog::Settings)
            }
            Some(Dialog::Setup) if self.setup.show(ui, &self.art, &mut self.sound, &mut self.preferences) => {
                (self.dialog, self.preferences.welcomed) = (None, true);
            }
            _ => {}
        }
        if before != self.dialog {
            // The key that closed a card is not also meant for the screen behind it.
            ui.input_mut(|input| input.events.clear());
            ui.ctx().request_repaint();
        }
        for (key, change) in [(Key::Plus, 0.1), (Key::Equals, 0.1), (Key::Minus, -0.1)] {
            if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)) {
                self.preferences.scale_text(change);
            }
        }
        self.apply(ui.ctx());
        if self.saved != self.preferences {
            self.saved = self.preferences.clone();
            self.trouble = self.saved.save(&self.file).err().as_ref().map(sentence);
            ui.ctx().request_repaint();
        }
    }

    fn apply(&self, ctx: &egui::Context) {
        ctx.set_theme(match self.preferences.theme {
            Look::System => ThemePreference::System,
            Look::Light => ThemePreference::Light,
            Look::Dark => ThemePreference::Dark,
        });
        let most = (ctx.content_rect().size() * ctx.zoom_factor() / LEAST_ROOM).min_elem();
        let zoom = self.preferences.text_scale.min(((most * 10.0 + 0.05).floor() / 10.0).max(0.8));
        if (zoom - ctx.zoom_factor()).abs() > 0.01 {
            ctx.set_zoom_factor(zoom);
        }
    }
}
