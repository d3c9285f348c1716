//! The page where two people play both roles, in their own words.

use super::desk::{Cached, Desk};
use super::{field, middle, side};
use crate::app::{theme::Palette, widgets, words::sentence, words::title};
use crate::moves::{Action, Name};
use crate::studio::Rehearsal;
use crate::world::World;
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
        let is_physical = world.rules().is_physical();
        ui.horizontal(|ui| {
            let width = if is_physical { ui.available_width() * 0.4 } else { f32::INFINITY };
            let is_entered = field(ui, deed, HINTS[role][1], width).1 && !deed.trim().is_empty();
            if is_physical {
                let open = || world.actions(actor).into_iter().map(|action| (name(world, &action), action)).collect();
                chosen = pick(ui, role, &self.actions[role].get(self.changes, open), deed, is_entered);
            } else if is_entered {
                chosen = deed.parse().map_err(|error| desk.notice = Err(sentence(&error))).ok();
            }
        });
        if let Some(action) = chosen {
            deed.clear();
            desk.report(game.act(actor, &action));
            self.changes += 1;
        }
    }
}

/// An action in words, with the instance's number where there are several of a kind.
fn name(world: &World, action: &Action) -> String {
    let numbered = action.arguments().filter(|thing| thing.contains('#')).map(|thing| format!(" ({})", title(thing)));
    world.label(action) + &numbered.collect::<String>()
}

/// Lists the actions that have every typed word. Enter takes the first.
fn pick(ui: &mut Ui, role: usize, open: &[(String, Action)], typed: &str, is_entered: bool) -> Option<Action> {
    let typed = typed.to_lowercase();
    let has_words = |name: &str| typed.split_whitespace().all(|word| name.to_lowercase().contains(word));
    let found: Vec<_> = open.iter().filter(|(name, _)| has_words(name)).collect();
    let shown = match found.first() {
        None => "Nothing like that can be done",
        Some(_) if typed.trim().is_empty() => "Type a few letters, or pick",
        Some((name, _)) => name,
    };
    let list = ComboBox::from_id_salt(role).selected_text(shown).width(ui.available_width()).truncate().height(360.0);
    let clicked = list.show_ui(ui, |ui| found.iter().find(|(name, _)| ui.selectable_label(false, name).clicked()));
    clicked.inner.flatten().or(found.first().filter(|_| is_entered)).map(|(_, action)| action.clone())
}
