//! The timeline itself, and what the mouse does on it. Only what is in view is laid out.

use super::painting::{self, Grid, tint};
use super::timeline::{Intent, LAST_BAND, Timeline};
use crate::app::{theme::Palette, words::title};
use crate::moves::kind_of;
use crate::studio::{Bands, Game, Level, Link, Span, Workbench};
use crate::world::World;
use eframe::egui::accesskit::Role;
use eframe::egui::style::ScrollAnimation;
use eframe::egui::{Id, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use std::sync::Arc;

/// How fast the view follows a drag that has left it, per frame and point of distance.
const FOLLOW: f32 = 0.2;

impl Timeline {
    /// The whole game in a strip. A click goes there.
    pub fn overview(&mut self, ui: &mut Ui, game: &Game, bands: &Bands) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::CLICK | Sense::DRAG);
        ui.painter().rect_filled(rect, 3, Palette::of(ui).raised);
        let (length, painter) = (game.marks.len().max(1), ui.painter());
        let width = rect.width() / length as f32;
        for node in (0..game.marks.len()).step_by((2.0 / width).ceil().max(1.0) as usize) {
            let Some(event) = &game.log.rows[node].event else { continue };
            let corner = rect.min + vec2(node as f32 * width, if bands.nodes[node] == 0 { 0.0 } else { 7.0 });
            let colour = tint(kind_of(event)).gamma_multiply(if game.is_settled(node) { 0.9 } else { 0.4 });
            painter.rect_filled(Rect::from_min_size(corner, vec2(width.max(2.0), 7.0)), 0, colour);
        }
        if let Some(pointer) = response.interact_pointer_pos() {
            self.reveal = Some((((pointer.x - rect.left()) / width) as usize).min(length - 1));
        }
    }

    pub fn canvas(&mut self, ui: &mut Ui, game: &Game, bands: &Bands, workbench: &Workbench) {
        ui.style_mut().always_scroll_the_only_direction = true;
        let by_hand = self.moved.iter().filter(|(node, _)| **node < bands.nodes.len());
        let lowest = bands.nodes.iter().chain(by_hand.map(|(_, band)| band)).max().copied().unwrap_or(0);
        let strips = bands.parents.iter().map(|span| span.band + 1).max().unwrap_or(0);
        let size = Grid::size(strips, game.marks.len(), lowest + 1);
        let area = ScrollArea::new([true, size.y > ui.available_height()]).id_salt("timeline").auto_shrink(false);
        area.show(ui, |ui| {
            let (whole, ground) = ui.allocate_exact_size(size.max(ui.available_size()), Sense::CLICK | Sense::DRAG);
            let grid = Grid::new(whole.min, strips);
            let visible = grid.columns_in(ui.clip_rect(), game.marks.len());
            let is_visible = |span: &&Span| span.ends().0 < visible.end && span.ends().1 >= visible.start;
            let parents = bands.parents.iter().filter(is_visible).map(|span| (Level::Parent, span));
            for (level, span) in parents.chain(bands.events.iter().filter(is_visible).map(|span| (Level::Event, span)))
            {
                let tab = painting::enclosure(ui, &grid, game, bands, level, span);
                let response = ui.interact(tab, Id::unique((level, &span.name)), Sense::CLICK);
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &span.name));
                if response.clicked() {
                    self.pick(ui, span.nodes.iter().copied());
                    self.tools.level = level;
                }
            }
            let world = World::new(Arc::clone(workbench.rules()));
            for node in visible.clone() {
                let (row, rect) = (&game.log.rows[node], grid.node(node, self.band(game, bands, node)));
                let said = row.played.say.as_ref().map(|say| format!("“{say}”"));
                let text = said.into_iter().chain(row.played.action.as_ref().map(|action| world.label(action)));
                let text = text.collect::<Vec<_>>().join(" ");
                let name = format!("{}: {text}", title(&row.played.actor));
                let response = ui.interact(rect, Id::unique(("node", node)), Sense::CLICK | Sense::DRAG);
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
                let look = painting::Look {
                    is_players: row.played.actor == workbench.header().player,
                    is_selected: self.selection.contains(&node),
                    is_match: self.logs.matches(row),
                };
                painting::node(ui, rect, (row, &game.marks[node]), &text, look);
                self.use_node(ui, &response, node, &grid, (game, bands));
                response.on_hover_ui(|ui| painting::details(ui, &name, (row, &game.marks[node])));
            }
            let place = |node| grid.node(node, self.band(game, bands, node));
            for (later, row) in game.log.rows.iter().enumerate().skip(visible.start) {
                for link in [Link::Cause, Link::Reference] {
                    let in_view = link.of(row).iter().filter(|earlier| **earlier < visible.end);
                    in_view.for_each(|earlier| painting::arrow(ui, place(*earlier), place(later), link));
                }
            }
            self.use_ground(ui, &ground, &grid, (game, bands));
            if let Some(node) = self.reveal.take().filter(|node| *node < game.marks.len()) {
                let rect = grid.node(node, self.band(game, bands, node)).expand2(vec2(160.0, 0.0));
                ui.scroll_to_rect_animation(rect, None, ScrollAnimation::duration(0.1));
            }
        });
    }

    /// Selects moves: alone, or with Shift or Ctrl as well as the others, or instead no longer.
    fn pick(&mut self, ui: &Ui, nodes: impl Iterator<Item = usize>) {
        let nodes: Vec<_> = nodes.collect();
        if !ui.input(|input| input.modifiers.shift || input.modifiers.command) {
            self.selection.clear();
        }
        if nodes.iter().all(|node| self.selection.contains(node)) {
            self.selection.retain(|node| !nodes.contains(node));
        } else {
            self.selection.extend(&nodes);
        }
        self.cursor = nodes.last().copied().or(self.cursor);
    }

    fn use_node(&mut self, ui: &Ui, response: &Response, node: usize, grid: &Grid, (game, bands): (&Game, &Bands)) {
        if response.clicked() {
            self.pick(ui, [node].into_iter());
        }
        let Some(pointer) = response.interact_pointer_pos() else { return };
        if response.dragged() {
            ui.painter().line_segment([response.rect.center(), pointer], Stroke::new(2.0, Palette::of(ui).accent));
        }
        if response.drag_stopped() {
            let mut under = grid.columns_in(Rect::from_pos(pointer), game.marks.len());
            match under.find(|other| grid.node(*other, self.band(game, bands, *other)).contains(pointer)) {
                Some(other) => {
                    let link = if other > node { Link::Cause } else { Link::Reference };
                    self.intent = Some(Intent::Link([node, other], link));
                }
                None => drop(self.moved.insert(node, grid.band_at(pointer.y).min(LAST_BAND))),
            }
        }
    }

    fn use_ground(&mut self, ui: &Ui, ground: &Response, grid: &Grid, (game, bands): (&Game, &Bands)) {
        if ground.clicked() {
            self.pick(ui, [].into_iter());
        }
        if ground.is_pointer_button_down_on() && self.anchor.is_none() {
            self.anchor = ui.input(|input| input.pointer.press_origin()).map(|origin| origin - ground.rect.min);
        }
        if let Some((anchor, pointer)) = self.anchor.zip(ground.interact_pointer_pos()) {
            let (rect, palette) = (Rect::from_two_pos(ground.rect.min + anchor, pointer), Palette::of(ui));
            if ground.dragged() {
                ui.painter().rect(
                    rect,
                    6,
                    palette.accent.gamma_multiply(0.1),
                    (1.5, palette.accent),
                    StrokeKind::Inside,
                );
                let beyond = ui.clip_rect().clamp(pointer) - pointer;
                if beyond != Vec2::ZERO {
                    ui.scroll_with_delta_animation(beyond * FOLLOW, ScrollAnimation::none());
                    ui.ctx().request_repaint();
                }
            }
            if ground.drag_stopped() {
                let core = |node: usize| grid.node(node, self.band(game, bands, node)).shrink(16.0);
                let inside: Vec<_> =
                    grid.columns_in(rect, game.marks.len()).filter(|at| core(*at).intersects(rect)).collect();
                self.pick(ui, inside.into_iter());
            }
        }
        if !ground.is_pointer_button_down_on() {
            self.anchor = None;
        }
    }
}
