//! The microphone and the text box.

use super::intent::Intent;
use crate::app::equipment::{Dialog, Equipment};
use crate::app::sound::Recogniser;
use crate::app::{talk_button, theme::Palette, widgets};
use crate::speech::listener::Activity;
use eframe::egui::{self, Id, Key, Ui};

/// What the player is typing, and whether they hold the talk button.
#[derive(Default)]
pub struct TalkBar {
    draft: String,
    /// The text box had the keyboard in the last frame.
    pub has_focus: bool,
    /// The text box is to take the keyboard.
    pub wants_focus: bool,
    /// The talk button is held by the pointer.
    pub pressed: bool,
}

impl TalkBar {
    /// Whether a line is half written.
    pub fn is_composing(&self) -> bool {
        self.has_focus && !self.draft.trim().is_empty()
    }

    /// Shows the bar, with a `note` on what was last refused.
    pub fn show(&mut self, ui: &mut Ui, equipment: &mut Equipment, note: Option<&str>) -> Option<Intent> {
        let mut intent = None;
        ui.horizontal(|ui| {
            if !equipment.sound.is_typing_only() {
                let button = talk_button::show(ui, &equipment.art, &equipment.sound);
                let absent = equipment.sound.recogniser == Recogniser::Absent;
                self.pressed = !absent && button.is_pointer_button_down_on();
                if absent && button.clicked() {
                    equipment.dialog = Some(Dialog::Setup);
                }
            }
            let id = Id::unique("line");
            // Before the box is shown, so that it gets the letters that came with the key.
            if std::mem::take(&mut self.wants_focus) {
                ui.memory_mut(|memory| memory.request_focus(id));
            }
            // Enter on an empty box keeps the keyboard there.
            let field = widgets::text_box(&mut self.draft, "Type what you want to say").id(id);
            let field =
                ui.add(field.return_key(None::<egui::KeyboardShortcut>)).accessible_name("What you want to say");
            if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !self.draft.trim().is_empty() {
                intent = Some(Intent::Type(std::mem::take(&mut self.draft).trim().to_owned()));
                field.surrender_focus();
            }

            self.has_focus = ui.memory(|memory| memory.has_focus(field.id));
        });
        let sound = &equipment.sound;
        ui.spacing_mut().item_spacing.y = 5.0;
        if sound.recogniser != Recogniser::Absent {
            let level = sound.level().filter(|_| sound.activity() == Activity::Hearing).unwrap_or(0.0);
            widgets::meter(ui, "Microphone level", level, Palette::of(ui).alert);
        }
        match note.or(sound.trouble().filter(|_| !self.has_focus && sound.partial.is_empty())) {
            Some(trouble) => widgets::alert(ui, trouble),
            None if self.has_focus => drop(widgets::aside(ui, "Enter to say it, Esc to leave the box.")),
            None => drop(widgets::aside(ui, talk_button::status(sound))),
        }
        intent
    }
}
