//! The microphone and the text box.

use super::completions::Completions;
use super::intent::Intent;
use crate::app::equipment::{Dialog, Equipment};
use crate::app::sound::Recogniser;
use crate::app::{talk_button, theme::Palette, widgets};
use crate::session::Session;
use crate::speech::listener::Activity;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, EventFilter, Id, Key, Ui};

/// What the player is typing, and whether they hold the talk button.
#[derive(Default)]
pub struct TalkBar {
    draft: String,
    completions: Completions,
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

    /// Shows the bar, with the `completer`'s ways to finish the line and a `note` on what was last refused.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        equipment: &mut Equipment,
        completer: Option<&Session>,
        note: Option<&str>,
    ) -> Option<Intent> {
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
            intent = self.text_box(ui, completer);
        });
        let sound = &equipment.sound;
        ui.spacing_mut().item_spacing.y = 5.0;
        if sound.recogniser != Recogniser::Absent {
            let level = sound.level().filter(|_| sound.activity() == Activity::Hearing).unwrap_or(0.0);
            widgets::meter(ui, "Microphone level", level, Palette::of(ui).alert);
        }
        match note.or(sound.trouble().filter(|_| !self.has_focus && sound.partial.is_empty())) {
            Some(trouble) => widgets::alert(ui, trouble),
            None if self.has_focus && !self.completions.is_empty() => {
                drop(widgets::aside(ui, "Tab to finish the line, Enter to say it."));
            }
            None if self.has_focus => drop(widgets::aside(ui, "Enter to say it, Esc to leave the box.")),
            None => drop(widgets::aside(ui, talk_button::status(sound))),
        }
        intent
    }

    fn text_box(&mut self, ui: &mut Ui, completer: Option<&Session>) -> Option<Intent> {
        let (id, had_focus) = (Id::unique("line"), self.has_focus);
        // Before the box is shown, so that it gets the letters that came with the key.
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        if let Some(sentence) = had_focus.then(|| self.completions.take_keys(ui)).flatten() {
            self.accept(ui, id, sentence);
        }
        // Enter on an empty box keeps the keyboard there.
        let field = widgets::text_box(&mut self.draft, "Type what you want to say").id(id);
        let field = ui.add(field.return_key(None::<egui::KeyboardShortcut>)).accessible_name("What you want to say");
        let is_said =
            field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !self.draft.trim().is_empty();
        let intent = is_said.then(|| Intent::Type(std::mem::take(&mut self.draft).trim().to_owned()));
        if is_said {
            field.surrender_focus();
        }
        self.has_focus = ui.memory(|memory| memory.has_focus(id));

        completer.inspect(|session| self.completions.follow(&self.draft, session));
        if (had_focus || self.has_focus) && !self.completions.is_empty() {
            // Tab moves on to the next control only when there is nothing to accept.
            let kept = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: false };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(id, kept));
            if let Some(sentence) = self.completions.show(ui, field.rect) {
                self.accept(ui, id, sentence);
                self.wants_focus = true;
            }
        }
        intent
    }

    fn accept(&mut self, ui: &Ui, id: Id, sentence: String) {
        let mut state = egui::TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(sentence.chars().count()))));
        state.store(ui.ctx(), id);
        self.draft = sentence;
    }
}
