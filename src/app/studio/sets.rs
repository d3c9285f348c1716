//! The page where distinct lines are dragged into signature sets.

use super::desk::{Cached, Desk};
use super::{ENTRY_HEIGHT, entry, field, middle, side};
use crate::app::{theme::Palette, widgets, words::title};
use crate::moves::Name;
use crate::studio::Clusters;
use eframe::egui::{Button, CursorIcon, Panel, ScrollArea, Sense, StrokeKind, Ui};
use indexmap::IndexSet;

/// The lines being dragged.
struct Dragged(Vec<usize>);

#[derive(Default)]
pub struct Sets {
    clusters: Cached<u64, Clusters>,
    actor: Option<Name>,
    /// The open set; the empty name holds the lines with no meaning.
    open: Name,
    selection: IndexSet<usize>,
    filter: String,
    name: String,
}

impl Sets {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let clusters = self.clusters.get(desk.workbench.revision(), || {
            self.selection.clear();
            Clusters::of(&desk.workbench)
        });
        let actor = self.actor.get_or_insert_with(|| desk.workbench.header().player.clone()).clone();
        let width = (ui.available_width() * 0.28).clamp(190.0, 340.0);
        let dropped = side(ui, Panel::left("sets"), width, |ui| self.list(ui, &clusters, &actor));
        let asked =
            middle(ui, |ui| self.tools(ui, desk, &clusters, &actor).or(self.lines(ui, desk, &clusters, &actor)));
        if let Some((lines, set)) = dropped.or(asked) {
            let assigned = clusters.assign(&mut desk.workbench, &lines, &set);
            if desk.report(assigned).is_some() {
                desk.notice = Ok(format!("Moved {} line(s) to {set}.", lines.len()));
            }
        }
    }

    /// The actor's sets. Returns lines that were dropped on one.
    fn list(&mut self, ui: &mut Ui, clusters: &Clusters, actor: &Name) -> Option<(Vec<usize>, Name)> {
        ui.horizontal_wrapped(|ui| {
            for other in clusters.sets.keys().map(|(actor, _)| actor).collect::<IndexSet<_>>() {
                if ui.selectable_value(&mut self.actor, Some(other.clone()), title(other)).clicked() {
                    (self.open, self.selection) = Default::default();
                }
            }
        });
        field(ui, &mut self.filter, "Find a set or a line", f32::INFINITY);
        let filter = self.filter.trim().to_lowercase();
        let has_words = |line: &usize| clusters.lines[*line].collapsed.to_lowercase().contains(&filter);
        let own = clusters.sets.iter().filter(|((whose, _), _)| whose == actor);
        let found = own.filter(|((_, name), set)| name.contains(&filter) || set.lines.iter().any(has_words));
        let (sets, mut dropped): (Vec<_>, _) = (found.collect(), None);
        ui.spacing_mut().item_spacing.y = 3.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ENTRY_HEIGHT, sets.len(), |ui, rows| {
            for ((_, name), set) in &sets[rows] {
                let shown = if name.is_empty() { "No meaning yet" } else { name };
                let response = entry(ui, shown, &set.lines.len().to_string(), *name == self.open, Sense::click());
                if response.clicked() {
                    (self.open, self.selection) = (name.clone(), IndexSet::new());
                }
                if !name.is_empty() && response.dnd_hover_payload::<Dragged>().is_some() {
                    ui.painter().rect_stroke(response.rect, 7, (2.0, Palette::of(ui).accent), StrokeKind::Inside);
                    dropped = response.dnd_release_payload::<Dragged>().map(|lines| (lines.0.clone(), name.clone()));
                }
            }
        });
        dropped
    }

    /// Renames or merges the open set. Returns lines that are to be split off.
    fn tools(&mut self, ui: &mut Ui, desk: &mut Desk, clusters: &Clusters, actor: &Name) -> Option<(Vec<usize>, Name)> {
        ui.heading(if self.open.is_empty() { "Lines with no meaning yet" } else { &self.open });
        let tools = ui.horizontal_wrapped(|ui| {
            field(ui, &mut self.name, "A set's name", 220.0);
            let name = Name::from(self.name.split_whitespace().collect::<Vec<_>>().join("_"));
            let exists = !name.is_empty() && clusters.sets.contains_key(&(actor.clone(), name.clone()));
            let mut button =
                |is_enabled, text| ui.add_enabled(is_enabled && !name.is_empty(), Button::new(text)).clicked();
            let split =
                button(!self.selection.is_empty(), if exists { "Move selected there" } else { "New set of selected" });
            if button(!self.open.is_empty(), if exists { "Merge this set into it" } else { "Rename this set" }) {
                let renamed = Clusters::rename(&mut desk.workbench, actor, &self.open, &name);
                if desk.report(renamed).is_some() {
                    let old = std::mem::replace(&mut self.open, name.clone());
                    if desk.workbench.world_mentions(&old) {
                        desk.notice = Err(format!("world.toml still says {old}. Change it there too, or undo."));
                    }
                }
            }
            split.then(|| (self.selection.iter().copied().collect(), name))
        });
        widgets::aside(
            ui,
            "Click lines to select them, and drag them onto a set. A button is the ranker's suggestion.",
        );
        tools.inner
    }

    /// The open set's lines. Returns one whose suggestion was taken.
    fn lines(&mut self, ui: &mut Ui, desk: &mut Desk, clusters: &Clusters, actor: &Name) -> Option<(Vec<usize>, Name)> {
        let lines = clusters.sets.get(&(actor.clone(), self.open.clone())).map_or(&[][..], |set| &set.lines);
        if lines.is_empty() {
            ui.label("No line of any log is here. Pick a set on the left.");
        }
        let mut taken = None;
        ui.spacing_mut().item_spacing.y = 3.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ENTRY_HEIGHT, lines.len(), |ui, rows| {
            for (index, line) in lines[rows].iter().map(|index| (*index, &clusters.lines[*index])) {
                let is_open_question = line.set.is_empty() || line.is_machines;
                let guesses = if is_open_question { desk.suggestions(actor, &line.example) } else { Vec::new() };
                let sets: IndexSet<_> = guesses.iter().filter_map(|it| it.parts().first()).map(|it| &it.name).collect();
                let buttons = |ui: &mut Ui| {
                    for set in sets.iter().take(2).rev().filter(|set| ui.button(format!("{set}?")).clicked()) {
                        taken = Some((vec![index], Name::clone(set)));
                    }
                };
                widgets::split(ui, ENTRY_HEIGHT, buttons, |ui| {
                    let note = format!("{}{}×", if line.is_machines { "machine, " } else { "" }, line.count());
                    let is_selected = self.selection.contains(&index);
                    let response = entry(ui, &line.collapsed, &note, is_selected, Sense::click_and_drag());
                    if response.clicked() && !self.selection.shift_remove(&index) || response.drag_started() {
                        self.selection.insert(index);
                    }
                    response.dnd_set_drag_payload(Dragged(self.selection.iter().copied().collect()));
                    response.on_hover_cursor(CursorIcon::Grab);
                });
            }
        });
        taken
    }
}
