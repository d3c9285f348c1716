//! The sentences that float over the text box while the player types.

use crate::app::widgets;
use crate::session::Session;
use eframe::egui::{self, Align2, Id, Key, Modifiers, Order, Rect, Ui, vec2};

/// Ways to finish the line, and which of them Tab takes.
#[derive(Default)]
pub struct Completions {
    /// The text and the game's length that they were found for.
    found_for: (String, usize),
    sentences: Vec<String>,
    marked: usize,
}

impl Completions {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.sentences.is_empty()
    }

    /// Finds those of `draft`, unless neither it nor the game has changed.
    pub fn follow(&mut self, draft: &str, session: &Session) {
        if (self.found_for.0.as_str(), self.found_for.1) != (draft, session.beats().len()) {
            let found = if draft.trim().is_empty() { Vec::new() } else { session.complete(draft) };
            let sentences = found.into_iter().map(|it| it.text).filter(|sentence| sentence != draft).collect();
            *self = Self { found_for: (draft.to_owned(), session.beats().len()), sentences, marked: 0 };
        }
    }

    /// Takes the arrows and Tab, before the text box sees them, and gives the sentence that Tab accepts.
    pub fn take_keys(&mut self, ui: &Ui) -> Option<String> {
        let count = Some(self.sentences.len()).filter(|count| *count > 0)?;
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, tab] = [Key::ArrowUp, Key::ArrowDown, Key::Tab].map(pressed);
        self.marked = (self.marked + count + usize::from(down) - usize::from(up)) % count;
        self.sentences.get(self.marked).filter(|_| tab).cloned()
    }

    /// Lists them above the text box, and gives the one under a press of the pointer.
    pub fn show(&self, ui: &Ui, text_box: Rect) -> Option<String> {
        let area = egui::Area::new(Id::unique("completions")).order(Order::Foreground).pivot(Align2::LEFT_BOTTOM);
        let rows = |ui: &mut Ui| {
            ui.set_width(text_box.width() - 12.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            self.sentences.iter().enumerate().fold(None, |picked, (position, sentence)| {
                let row = widgets::row(ui, None, sentence, position == self.marked);
                // A press takes the keyboard from the box, which would close the list before the click.
                picked.or(row.is_pointer_button_down_on().then(|| sentence.clone()))
            })
        };
        let area = area.fixed_pos(text_box.left_top() - vec2(0.0, 6.0));
        area.show(ui.ctx(), |ui| widgets::card(ui).inner_margin(5).show(ui, rows).inner).inner
    }
}
