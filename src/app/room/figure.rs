//! Somebody who stands, sits or walks in the room.

use super::route::{along, route};
use crate::moves::Name;
use eframe::egui::{Pos2, Rect, Vec2, vec2};

/// How fast people walk, in the world's units a second.
const SPEED: f32 = 4.2;

/// An actor as shown, which lags behind the world while they walk.
pub struct Figure {
    /// Where they are now.
    pub at: Pos2,
    /// Where they are bound.
    pub goal: Pos2,
    /// The seat or place that the world has them at.
    pub post: Option<Name>,
    /// Whether that is a seat.
    pub sits: bool,
    /// Which way they are walking, if they are.
    pub heading: Option<Vec2>,
    route: Vec<Pos2>,
    set_out: f64,
}

impl Figure {
    pub fn new(at: Pos2) -> Self {
        Self { at, goal: at, post: None, sits: false, heading: None, route: Vec::new(), set_out: 0.0 }
    }

    pub fn walk_to(&mut self, goal: Pos2, obstacles: &[Rect], now: f64) {
        (self.goal, self.route, self.set_out) = (goal, route(self.at, goal, obstacles), now);
    }

    pub fn advance(&mut self, now: f64) {
        let step = along(&self.route, (now - self.set_out) as f32 * SPEED);
        self.at = step.map_or(self.goal, |(at, _)| at);
        self.heading = step.map(|(at, next)| (next - at).normalized());
    }

    /// What a figure covers when it stands at a spot.
    pub fn outline(at: Pos2) -> Rect {
        Rect::from_min_max(at + vec2(-0.36, -1.1), at + vec2(0.36, 0.28))
    }
}
