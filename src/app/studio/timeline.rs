//! The timeline page: what is selected, the keys, and the edits that they ask for.

use super::desk::{Cached, Desk};
use super::tools::Tools;
use super::{logs::Logs, middle, side};
use crate::app::{theme::bold, widgets};
use crate::studio::{Bands, Game, GameId, Level, Link};
use eframe::egui::{Key, Panel, Ui};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The lowest band that a move can be put in by hand.
pub const LAST_BAND: usize = 7;

/// An edit of the open game.
pub enum Intent {
    Enclose(String),
    Release,
    Link([usize; 2], Link),
    Mean(usize, String),
    /// The machine's labels on the selection.
    Accept,
    AcceptAll,
}

pub struct Timeline {
    pub logs: Logs,
    pub tools: Tools,
    pub selection: BTreeSet<usize>,
    /// The move that the arrow keys start from.
    pub cursor: Option<usize>,
    /// A move to scroll to.
    pub reveal: Option<usize>,
    /// Moves in no event that were put in another band, so that a box can be drawn around them.
    pub moved: FxHashMap<usize, usize>,
    /// Where on the canvas the box that is being dragged began.
    pub anchor: Option<eframe::egui::Vec2>,
    pub intent: Option<Intent>,
    shown: Option<GameId>,
    bands: Cached<(u64, GameId), Bands>,
}

impl Timeline {
    pub fn new(desk: &Desk) -> Self {
        Self {
            logs: Logs::default(),
            tools: Tools::new(desk),
            selection: BTreeSet::new(),
            cursor: None,
            reveal: None,
            moved: FxHashMap::default(),
            anchor: None,
            intent: None,
            shown: None,
            bands: Cached::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let is_typing = ui.ctx().text_edit_focused();
        let width = (ui.available_width() * 0.2).clamp(170.0, 300.0);
        let wants_match = side(ui, Panel::left("logs"), width, |ui| self.logs.show(ui, desk));
        if self.shown != desk.open {
            (self.shown, self.cursor, self.reveal) = (desk.open, None, Some(0));
            (self.selection, self.moved) = Default::default();
        }
        let Some(id) = desk.open else {
            return middle(ui, |ui| drop(ui.label("There are no logs yet. Record a game to begin.")));
        };
        let height = (ui.available_height() * 0.33).clamp(130.0, 260.0);
        side(ui, Panel::bottom("tools"), height, |ui| self.show_tools(ui, desk, id));
        let Some(game) = desk.workbench.game(id) else { return };
        let bands = self.bands.get((desk.workbench.revision(), id), || Bands::of(game));
        if wants_match {
            self.select(self.next(game, |node| self.logs.matches(&game.log.rows[node])));
        }
        if !is_typing {
            self.read_keys(ui, game, &bands);
        }
        let wants_run = middle(ui, |ui| {
            let wants_run = self.heading(ui, game);
            self.overview(ui, game, &bands);
            self.canvas(ui, game, &bands, &desk.workbench);
            wants_run
        });
        if wants_run {
            desk.label(Some(id));
        }
        if let Some(intent) = self.intent.take() {
            self.carry_out(intent, desk, id);
            ui.ctx().request_repaint();
        }
    }

    /// True when RUN is asked for.
    fn heading(&mut self, ui: &mut Ui, game: &Game) -> bool {
        let mut wants_run = false;
        let buttons = |ui: &mut Ui| {
            if game.certainty().is_some() && ui.button("Accept all").clicked() {
                self.intent = Some(Intent::AcceptAll);
            }
            let lacks_meaning =
                game.log.rows.iter().any(|row| row.played.say.is_some() && row.played.meaning.is_none());
            wants_run = (lacks_meaning || game.progress() < 1.0) && ui.button("Label the rest with RUN").clicked();
            let settled = (0..game.marks.len()).filter(|node| game.is_settled(*node)).count();
            widgets::caption(ui, &format!("{settled} of {} moves done", game.marks.len()));
        };
        widgets::split(ui, 30.0, buttons, |ui| drop(widgets::clipped(ui, &game.log.name, bold(16.0))));
        wants_run
    }

    /// Selects one move alone, and scrolls to it.
    pub fn select(&mut self, node: Option<usize>) {
        (self.selection, self.cursor, self.reveal) = (node.into_iter().collect(), node, node);
    }

    /// The first move after the cursor that is `wanted`, going round.
    fn next(&self, game: &Game, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let from = self.cursor.map_or(0, |cursor| cursor + 1).min(game.marks.len());
        (from..game.marks.len()).chain(0..from).find(|node| wanted(*node))
    }

    /// The band that a move is drawn in.
    pub fn band(&self, game: &Game, bands: &Bands, node: usize) -> usize {
        self.moved.get(&node).filter(|_| game.log.rows[node].event.is_none()).copied().unwrap_or(bands.nodes[node])
    }

    fn read_keys(&mut self, ui: &Ui, game: &Game, bands: &Bands) {
        let pressed = |key| ui.input(|input| input.key_pressed(key) && !input.modifiers.command);
        let last = game.marks.len().saturating_sub(1);
        let step = |by| self.cursor.map_or(0, |cursor| cursor.saturating_add_signed(by).min(last));
        let targets = [(Key::ArrowLeft, step(-1)), (Key::ArrowRight, step(1)), (Key::Home, 0), (Key::End, last)];
        if let Some((_, node)) = targets.into_iter().find(|(key, _)| pressed(*key)) {
            let (kept, from) = (std::mem::take(&mut self.selection), self.cursor.unwrap_or(node).min(last));
            self.select(Some(node));
            if ui.input(|input| input.modifiers.shift) {
                self.selection.extend(kept.into_iter().chain(from.min(node)..=from.max(node)));
            }
        }
        for (_, by) in [(Key::ArrowUp, -1), (Key::ArrowDown, 1)].into_iter().filter(|(key, _)| pressed(*key)) {
            for node in self.selection.clone().into_iter().filter(|node| *node <= last) {
                self.moved.insert(node, self.band(game, bands, node).saturating_add_signed(by).min(LAST_BAND));
            }
        }
        if pressed(Key::N) {
            self.select(self.next(game, |node| !game.is_settled(node)));
        }
        if pressed(Key::Escape) {
            self.selection.clear();
        }
        if pressed(Key::P) {
            self.tools.level = if self.tools.level == Level::Event { Level::Parent } else { Level::Event };
        }
        self.tools.wants_focus = [Key::L, Key::M].into_iter().find(|key| pressed(*key));
        let asked = self.commands(game).into_iter().find(|(_, key, intent)| intent.is_some() && pressed(*key));
        self.intent = self.intent.take().or(asked.and_then(|(_, _, intent)| intent));
    }

    /// Each command's name and key, and what it would do to the selection, if anything.
    pub fn commands(&self, game: &Game) -> [(&'static str, Key, Option<Intent>); 5] {
        let any = !self.selection.is_empty();
        let pair = <[usize; 2]>::try_from(self.selection.iter().copied().collect::<Vec<_>>()).ok();
        let is_guessed = self.selection.iter().filter_map(|node| game.marks.get(*node)).any(|mark| mark.is_machines());
        [
            ("Other", Key::O, any.then(|| Intent::Enclose(crate::scenario::OTHER.into()))),
            ("Unbox", Key::Delete, any.then_some(Intent::Release)),
            ("Cause", Key::C, pair.map(|ends| Intent::Link(ends, Link::Cause))),
            ("Refer", Key::R, pair.map(|ends| Intent::Link(ends, Link::Reference))),
            ("Accept", Key::A, is_guessed.then_some(Intent::Accept)),
        ]
    }

    fn carry_out(&mut self, intent: Intent, desk: &mut Desk, id: GameId) {
        let length = desk.workbench.game(id).map_or(0, |game| game.marks.len());
        let Some(annotator) = desk.workbench.annotate(id) else { return };
        let result = match intent {
            Intent::Enclose(label) => annotator.enclose(&self.selection, self.tools.level, &label),
            Intent::Release => annotator.release(&self.selection, self.tools.level),
            Intent::Link(ends, link) => annotator.toggle_link(ends, link),
            Intent::Mean(node, meaning) => annotator.set_meaning(node, &meaning),
            Intent::Accept => annotator.accept(&self.selection),
            Intent::AcceptAll => annotator.accept(&(0..length).collect()),
        };
        desk.report(result);
    }
}
