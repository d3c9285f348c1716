//! The card on which the player changes their preferences.

use super::preferences::{Look, Preferences};
use super::sound::{Recogniser, Sound};
use super::{equipment::Dialog, setup::microphone_picker, widgets};
use crate::speech::listener::Mode;
use eframe::egui::Ui;

/// Shows the card, and says which dialog is open afterwards.
pub fn show(ui: &Ui, sound: &mut Sound, chosen: &mut Preferences, learns: bool) -> Option<Dialog> {
    let mut next = Dialog::Settings;
    let closed = widgets::dialog(ui, "Settings", "Done", |ui| {
        section(ui, "Theme", |ui| {
            for (look, name) in [(Look::System, "System"), (Look::Light, "Light"), (Look::Dark, "Dark")] {
                ui.radio_value(&mut chosen.theme, look, name);
            }
        });
        section(ui, "Text size", |ui| {
            for (sign, name, change) in [("−", "Smaller text", -0.1), ("+", "Larger text", 0.1)] {
                if ui.button(sign).accessible_name(name).clicked() {
                    chosen.scale_text(change);
                }
            }
            ui.label(format!("{:.0}%", chosen.text_scale * 100.0));
        });
        // A study's participant may change how things look, and nothing that bears on what is measured.
        if sound.is_in_study() {
            return;
        }
        section(ui, "Speaking", |ui| {
            ui.radio_value(&mut chosen.listening, Mode::PushToTalk, "Push to talk");
            ui.radio_value(&mut chosen.listening, Mode::HandsFree, "Hands-free");
        });
        microphone_picker(ui, sound, chosen);
        ui.horizontal_wrapped(|ui| {
            if ui.button("Models and microphone test").clicked() {
                next = Dialog::Setup;
            }
            if let Recogniser::Ready(name) = &sound.recogniser {
                widgets::aside(ui, format!("Using {name}"));
            }
        });
        section(ui, "Conversation", |ui| drop(ui.checkbox(&mut chosen.voice, "Read replies aloud")));
        if chosen.voice && !sound.has_voice {
            widgets::aside(ui, "This needs the voice, under Models and microphone test.");
        }
        ui.checkbox(&mut chosen.auto_select, "Skip the menu when the meaning is sure");
        widgets::aside(ui, "The first option is said after a moment, unless you press Esc.");
        if learns && ui.button("Review past choices").clicked() {
            next = Dialog::PastChoices;
        }
    });
    (!closed).then_some(next)
}

fn section(ui: &mut Ui, caption: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(8.0);
    widgets::caption(ui, caption);
    ui.horizontal_wrapped(contents);
}
