//! The page where two people play both roles, in their own words.

use super::desk::{Cached, Desk};
use super::{field, middle, side};
use crate::app::{theme::Palette, widgets, words::title};
use crate::moves::{Action, Name};
use crate::studio::Rehearsal;
use eframe::egui::{Button, ComboBox, Panel, RichText, ScrollArea, Ui};
use std::sync::Arc;

/// What names each role's text box, and its action box.
const HINTS: [[&str; 2]; 2] = [["The player says", "The player does"], ["The NPC says", "The NPC does"]];

#[derive(Default)]
pub struct Recorder {
    game: Option<Rehearsal>,
    name: String,
    /// What each role is typing to say, and to do.
    drafts: [[String; 2]; 2],
    /// The actions open to each role, by the number of changes to the game.
    actions: [Cached<usize, Vec<(String, Action)>>; 2],
    changes: usize,
}

impl Recorder {
    pub fn has_moves(&self) -> bool {
        self.game.as_ref().is_some_and(|game| !game.rows().is_empty())
    }

    /// Writes the game as a log and begins another. True if that worked.
    pub fn save(&mut self, desk: &mut Desk) -> bool {
        let is_saved = self.game.as_ref().is_some_and(|game| desk.add_log(&game.log(&self.name)));
        if is_saved {
            *self = Self::default();
        }
        is_saved
    }

    /// True once a log has been saved.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> bool {
        if self.game.is_none() {
            self.game = desk.suggester.as_ref().map(|suggester| Rehearsal::new(Arc::clone(suggester)));
        }
        let roles = [desk.workbench.header().player.clone(), desk.workbench.header().npc.clone()];
        side(ui, Panel::bottom("roles"), 132.0, |ui| {
            ui.columns(2, |columns| (0..2).for_each(|role| self.role(&mut columns[role], desk, role, &roles[role])));
        });
        middle(ui, |ui| {
            let wants_save = ui.horizontal(|ui| self.tools(ui)).inner;
            self.transcript(ui, &roles[0]);
            wants_save && self.save(desk)
        })
    }

    /// True when saving is asked for.
    fn tools(&mut self, ui: &mut Ui) -> bool {
        field(ui, &mut self.name, "A name for this game", 240.0);
        let wants_save = ui.add_enabled(self.has_moves(), Button::new("Save as a log")).clicked();
        if ui.add_enabled(self.has_moves(), Button::new("Take back")).clicked() {
            self.game.iter_mut().for_each(Rehearsal::take_back);
            self.changes += 1;
        }
        wants_save
    }

    fn transcript(&self, ui: &mut Ui, player: &Name) {
        let Some(game) = &self.game else { return drop(ui.label("Getting the scenario ready…")) };
        if game.rows().is_empty() {
            widgets::aside(ui, "Take a role each. Type a line and press Enter; Tab moves between the boxes.");
        }
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            for played in game.rows().iter().map(|row| &row.played) {
                let deed = played.action.as_ref().map(|action| format!("[{}]", game.world().label(action)));
                let text = format!("{}: {}", title(&played.actor), played.say.clone().or(deed).unwrap_or_default());
                let palette = Palette::of(ui);
                ui.label(RichText::new(text).color(if played.actor == *player {
                    palette.accent
                } else {
                    palette.text
                }));
            }
        });
    }

    fn role(&mut self, ui: &mut Ui, desk: &mut Desk, role: usize, actor: &Name) {
        let Some(game) = &mut self.game else { return };
        let [say, deed] = &mut self.drafts[role];
        widgets::caption(ui, &title(actor));
        let (response, is_entered) = field(ui, say, HINTS[role][0], f32::INFINITY);
        if is_entered {
            response.request_focus();
        }
        if is_entered && !say.trim().is_empty() {
            game.say(actor, &std::mem::take(say));
            self.changes += 1;
        }
        let (world, mut chosen) = (game.world(), None);
        if world.rules().is_physical() {
            let open = || world.actions(actor).into_iter().map(|action| (world.label(&action), action)).collect();
            let list = ComboBox::from_id_salt(role).selected_text("Do something").width(ui.available_width());
            let list = list.height(360.0).show_ui(ui, |ui| {
                for (label, action) in self.actions[role].get(self.changes, open).iter() {
                    chosen = chosen.take().or(ui.selectable_label(false, label).clicked().then(|| action.clone()));
                }
            });
            list.response.accessible_name(HINTS[role][1]);
        } else if field(ui, deed, HINTS[role][1], f32::INFINITY).1 && !deed.trim().is_empty() {
            match deed.parse::<Action>() {
                Ok(action) => (chosen, *deed) = (Some(action), String::new()),
                Err(error) => desk.notice = Err(crate::app::words::sentence(&error)),
            }
        }
        if let Some(action) = chosen {
            desk.report(game.act(actor, &action));
            self.changes += 1;
        }
    }
}
