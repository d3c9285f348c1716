//! The panel under the timeline: labels, commands, and the selected line's meaning.

use super::desk::Desk;
use super::field;
use super::painting::tint;
use super::timeline::{Intent, Timeline};
use crate::app::widgets;
use crate::moves::Name;
use crate::studio::{GameId, Level};
use eframe::egui::{Button, Key, RichText, ScrollArea, Ui, vec2};
use std::collections::BTreeSet;

const HELP: &str = "Drag a box around moves, or click and Shift+click. Drag from move to move: forward for a cause, \
                    back for a reference. Arrow keys select and change band; N finds the next move to do.";

pub struct Tools {
    pub level: Level,
    /// The key that asks for the label box or the meaning box.
    pub wants_focus: Option<Key>,
    /// Whether new labels may be added.
    is_expert: bool,
    /// The labels of events and of parents. One stays on offer when its last box is removed.
    labels: [BTreeSet<Name>; 2],
    label: String,
    meaning: String,
    revision: Option<u64>,
    /// The state of the corpus and the move that `meaning` was taken from.
    meaning_of: Option<(u64, GameId, usize)>,
}

impl Tools {
    pub fn new(desk: &Desk) -> Self {
        Self {
            level: Level::Event,
            wants_focus: None,
            is_expert: desk.workbench.labels(Level::Event).is_empty(),
            labels: Default::default(),
            label: String::new(),
            meaning: String::new(),
            revision: None,
            meaning_of: None,
        }
    }

    /// The labels that hold what has been typed: those that start with it first.
    fn on_offer(&self) -> Vec<Name> {
        let typed = self.typed();
        let labels = self.labels[usize::from(self.level == Level::Parent)].iter();
        let mut labels: Vec<_> = labels.filter(|label| label.contains(&typed)).cloned().collect();
        labels.sort_by_key(|label| !label.starts_with(&typed));
        labels
    }

    fn typed(&self) -> String {
        self.label.trim().to_uppercase().replace(' ', "_")
    }
}

impl Timeline {
    pub fn show_tools(&mut self, ui: &mut Ui, desk: &mut Desk, id: GameId) {
        if self.tools.revision.replace(desk.workbench.revision()) != Some(desk.workbench.revision()) {
            for (labels, level) in self.tools.labels.iter_mut().zip([Level::Event, Level::Parent]) {
                labels.extend(desk.workbench.labels(level));
            }
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().interact_size.y = 30.0;
            ui.horizontal_wrapped(|ui| {
                self.label_box(ui, desk);
                let commands = desk.workbench.game(id).map(|game| self.commands(game));
                for (name, key, intent) in commands.into_iter().flatten() {
                    let button = Button::new(name).shortcut_text(RichText::new(key.name()).small());
                    if ui.add_enabled(intent.is_some(), button).accessible_name(name).clicked() {
                        self.intent = intent;
                    }
                }
            });
            ui.horizontal_wrapped(|ui| self.meaning_box(ui, desk, id));
            ui.spacing_mut().interact_size.y = 20.0;
            (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) = (vec2(5.0, 5.0), vec2(7.0, 3.0));
            ui.horizontal_wrapped(|ui| {
                for label in self.tools.on_offer() {
                    let chip = Button::new(RichText::new(&*label).size(12.0)).fill(tint(&label).gamma_multiply(0.25));
                    if ui.add(chip).clicked() {
                        self.enclose(desk, label.into());
                    }
                }
            });
        });
        self.tools.wants_focus = None;
    }

    fn label_box(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let tools = &mut self.tools;
        ui.selectable_value(&mut tools.level, Level::Event, "Event").on_hover_text("A box around moves (P switches)");
        ui.selectable_value(&mut tools.level, Level::Parent, "Parent")
            .on_hover_text("A box around events (P switches)");
        let (response, is_entered) = field(ui, &mut tools.label, "Label (L)", 150.0);
        if tools.wants_focus == Some(Key::L) {
            response.request_focus();
        }
        ui.checkbox(&mut tools.is_expert, "Expert").on_hover_text("Lets you add labels");
        let (typed, offered) = (tools.typed(), tools.on_offer());
        let can_add = tools.is_expert && !typed.is_empty() && !offered.iter().any(|label| *label == typed);
        if can_add && (ui.button(format!("Add {typed}")).clicked() || is_entered && offered.is_empty()) {
            self.enclose(desk, typed);
        } else if is_entered && !typed.is_empty() {
            match offered.first() {
                Some(label) => self.enclose(desk, label.to_string()),
                None => desk.notice = Err(format!("There is no label {typed}. Tick Expert to add one.")),
            }
        }
    }

    fn enclose(&mut self, desk: &mut Desk, label: String) {
        if self.selection.is_empty() {
            desk.notice = Err("Select some moves first.".into());
        } else {
            (self.intent, self.tools.label) = (Some(Intent::Enclose(label)), String::new());
        }
    }

    fn meaning_box(&mut self, ui: &mut Ui, desk: &mut Desk, id: GameId) {
        let node = self.selection.first().copied().filter(|_| self.selection.len() == 1);
        let played = node.and_then(|node| Some(desk.workbench.game(id)?.log.rows.get(node)?.played.clone()));
        let Some((node, (say, played))) = node.zip(played.and_then(|played| Some((played.say.clone()?, played))))
        else {
            return drop(widgets::aside(ui, HELP));
        };
        let source = (desk.workbench.revision(), id, node);
        if self.tools.meaning_of.replace(source) != Some(source) {
            self.tools.meaning = played.meaning.as_ref().map(ToString::to_string).unwrap_or_default();
        }
        let (response, is_entered) = field(ui, &mut self.tools.meaning, "Meaning (M)", 300.0);
        if self.tools.wants_focus == Some(Key::M) {
            response.request_focus();
        }
        if is_entered {
            self.intent = Some(Intent::Mean(node, self.tools.meaning.clone()));
        }
        for meaning in desk.suggestions(&played.actor, &say).iter().filter(|it| Some(*it) != played.meaning.as_ref()) {
            if ui.button(format!("{meaning}?")).clicked() {
                self.intent = Some(Intent::Mean(node, meaning.to_string()));
            }
        }
    }
}
