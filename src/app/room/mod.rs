//! The world seen from above.

mod bubbles;
mod figure;
mod route;
mod scenery;
mod stage;

use super::{art::Art, theme::Palette, words};
use crate::moves::{Move, Name};
use crate::scenario::Header;
use crate::world::World;
use bubbles::Bubbles;
use eframe::egui::emath::RectTransform;
use eframe::egui::{self, Rect, Sense, StrokeKind, Ui, WidgetInfo, accesskit::Role};
use scenery::Scenery;
use stage::Stage;
use std::time::Duration;

/// The time between frames while something moves.
const FRAME: Duration = Duration::from_millis(16);

/// A world with its people on their way and their words in the air.
pub struct Room {
    stage: Stage,
    bubbles: Bubbles,
}

impl Room {
    pub fn new(world: &World, header: &Header, art: &Art) -> Self {
        Self { stage: Stage::new(world, &header.name, art), bubbles: Bubbles::default() }
    }

    /// Catches up with the world, and asks for frames until it has.
    pub fn follow(&mut self, ctx: &egui::Context, world: &World) {
        self.stage.follow(world, ctx.time());
        if self.stage.is_moving() {
            ctx.request_repaint_after(FRAME);
        }
    }

    /// Whether somebody or something is still on the way.
    pub fn is_moving(&self) -> bool {
        self.stage.is_moving()
    }

    /// Puts a move's words over its actor's head.
    pub fn voice(&mut self, played: &Move, is_players: bool, now: f64) {
        played.say.iter().for_each(|line| self.bubbles.add(&played.actor, line, is_players, now));
    }

    /// What a holder is shown to have, with how much is left of each.
    pub fn held_by<'a>(&'a self, holder: &'a str) -> impl Iterator<Item = (&'a Name, f32)> {
        let held = self.stage.props.iter().filter(move |(_, prop)| prop.holder == holder);
        held.map(|(thing, prop)| (thing, prop.share_left))
    }

    /// The largest picture of the room that fits in the middle of `space`.
    pub fn fit(&self, space: Rect) -> Rect {
        let view = self.stage.view.size();
        Rect::from_center_size(space.center(), view * (space.size() / view).min_elem().max(0.01))
    }

    /// Paints the room, and gives what each thing covers, back to front.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, world: &World, header: &Header, art: &Art) -> Vec<(Name, Rect)> {
        let (painter, to_screen) = (ui.painter_at(rect), RectTransform::from_to(self.stage.view, rect));
        let scenery =
            Scenery { painter: &painter, art, to_screen, lighting: Palette::of(ui).lighting, now: ui.ctx().time() };
        scenery.paint(&self.stage, world, header)
    }

    /// Paints the room for play, and gives the thing that was clicked, with where it is.
    pub fn show(&mut self, ui: &Ui, rect: Rect, world: &World, header: &Header, art: &Art) -> Option<(Name, Rect)> {
        let mut clicked = None;
        for (name, covers) in self.paint(ui, rect, world, header, art) {
            // The keyboard has the list of actions, so Tab need not visit every object.
            let response = ui.interact(covers, egui::Id::unique(("in the room", &name)), Sense::CLICK);
            let title = words::who(&name, header);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &title));
            if response.hovered() {
                let (painter, glow) = (ui.painter_at(rect), super::theme::LIGHT.card);
                painter.rect(covers.expand(3.0), 10, glow.gamma_multiply(0.12), (2.0, glow), StrokeKind::Outside);
            }
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(title).clicked() {
                clicked = Some((name, covers));
            }
        }
        self.bubbles.paint(ui.painter(), &self.stage, RectTransform::from_to(self.stage.view, rect), ui.ctx().time());
        clicked
    }
}
