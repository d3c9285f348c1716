//! Makes sure that a participant is heard before their first turn counts. Nothing of it is kept.

use super::page::{Page, Pressed};
use crate::app::setup::{advice, microphone_picker};
use crate::app::sound::Recogniser;
use crate::app::{Equipment, talk_button, theme::Palette, widgets};
use eframe::egui::Ui;

#[derive(Default)]
pub struct MicrophoneCheck {
    heard: Option<String>,
    passed: bool,
}

impl MicrophoneCheck {
    /// Whether the last try gave words, from sound that was neither silent nor clipped.
    pub fn has_passed(&self) -> bool {
        self.passed
    }

    pub fn show(&mut self, ui: &Ui, page: &Page, equipment: &mut Equipment) -> Option<Pressed> {
        let Equipment { sound, preferences, art, .. } = equipment;
        if let Some(utterance) = sound.take_heard() {
            self.passed = !utterance.heard.is_blank() && utterance.flaw.is_none();
            self.heard = Some(utterance.heard.best().to_owned());
        }
        let can_hear = sound.recogniser != Recogniser::Absent;
        let mut held = can_hear && talk_button::take_space(ui);
        let pressed = page.show(ui, |ui| {
            ui.label("Say a short sentence as you would in the game. You can continue once your words appear here.");
            ui.add_space(6.0);
            microphone_picker(ui, sound, preferences);
            ui.horizontal(|ui| {
                held |= can_hear && talk_button::show(ui, art, sound).is_pointer_button_down_on();
                ui.vertical(|ui| {
                    widgets::announce(&ui.label(advice(sound, self.heard.as_deref())));
                    widgets::meter(ui, "Microphone level", sound.level().unwrap_or(0.0), Palette::of(ui).accent);
                });
            });
            sound.trouble().inspect(|trouble| widgets::alert(ui, trouble));
        });
        ui.ctx().request_repaint_after(talk_button::METER_PERIOD);
        sound.hold(held && pressed.is_none());
        pressed
    }
}
