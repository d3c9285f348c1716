//! The list of logs, with how far each has got, and the search.

use super::desk::{Cached, Desk};
use super::{ENTRY_HEIGHT, entry, field};
use crate::app::{theme::Palette, widgets};
use crate::scenario::Row;
use crate::studio::{Game, GameId};
use eframe::egui::{Key, Modifiers, Rect, ScrollArea, Sense, Ui, vec2};

#[derive(Default)]
pub struct Logs {
    search: String,
    found: Cached<(u64, String), Vec<GameId>>,
}

impl Logs {
    /// Whether a move's words, action or labels hold what is searched for.
    pub fn matches(&self, row: &Row) -> bool {
        let labels = || [&row.event, &row.within].map(|label| label.as_deref().unwrap_or_default()).join(" ");
        let plain = |text: &str| text.trim().to_lowercase().replace('_', " ");
        !self.search.trim().is_empty() && plain(&format!("{} {}", row.played, labels())).contains(&plain(&self.search))
    }

    /// True when the next match is asked for.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> bool {
        let (response, is_entered) = field(ui, &mut self.search, "Search", f32::INFINITY);
        if is_entered || ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
            response.request_focus();
        }
        let mut found = std::mem::take(&mut self.found);
        let search = self.search.trim().to_lowercase();
        let ids = found.get((desk.workbench.revision(), search.clone()), || {
            let is_found = |it: &Game| {
                it.log.name.to_lowercase().contains(&search) || it.log.rows.iter().any(|it| self.matches(it))
            };
            desk.agenda.iter().copied().filter(|id| desk.workbench.game(*id).is_some_and(is_found)).collect()
        });
        self.found = found;
        for (key, step) in [(Key::PageDown, 1), (Key::PageUp, -1)] {
            if ui.input(|input| input.key_pressed(key)) {
                let at =
                    ids.iter().position(|id| Some(*id) == desk.open).map_or(0, |at| at.saturating_add_signed(step));
                desk.open = ids.get(at).copied().or(desk.open);
            }
        }
        if ui.button("Label new logs with RUN").clicked() {
            desk.label(None);
        }
        widgets::caption(ui, &format!("{} of {} logs, least certain first", ids.len(), desk.agenda.len()));
        ui.spacing_mut().item_spacing.y = 3.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ENTRY_HEIGHT, ids.len(), |ui, rows| {
            for (id, game) in ids[rows].iter().filter_map(|id| Some((*id, desk.workbench.game(*id)?))) {
                let note = match game.certainty() {
                    Some(certainty) => format!("RUN {certainty:.2}"),
                    None => format!("{}%", (100.0 * game.progress()).floor()),
                };
                let response = entry(ui, &game.log.name, &note, desk.open == Some(id), Sense::click());
                let length = (response.rect.width() - 24.0) * game.progress();
                let bar = Rect::from_min_size(response.rect.left_bottom() + vec2(12.0, -4.0), vec2(length, 2.0));
                ui.painter().rect_filled(bar, 1, Palette::of(ui).accent.gamma_multiply(0.5));
                if response.clicked() {
                    desk.open = Some(id);
                }
            }
        });
        is_entered
    }
}
