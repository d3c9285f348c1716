//! Paints a stage.

use super::figure::Figure;
use super::stage::{Prop, Stage, footprint};
use crate::app::art::{Art, INK, Pose, UNIT};
use crate::app::{theme::LIGHT, words::title};
use crate::moves::{Name, kind_of};
use crate::scenario::Header;
use crate::world::{Place, World};
use eframe::egui::emath::RectTransform;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, StrokeKind, Vec2, vec2};

/// The colours of a room and of furniture that have no drawing.
const FLOOR: Color32 = Color32::from_rgb(0xe8, 0xda, 0xc0);
const WOOD: Color32 = Color32::from_rgb(0xcf, 0xa4, 0x6f);

/// What it takes to paint one frame of the room.
pub struct Scenery<'a> {
    pub painter: &'a Painter,
    pub art: &'a Art,
    pub to_screen: RectTransform,
    pub lighting: Color32,
    pub now: f64,
}

impl Scenery<'_> {
    /// Paints back to front, and gives what each place, thing and actor covers on screen, in that order.
    pub fn paint(&self, stage: &Stage, world: &World, header: &Header) -> Vec<(Name, Rect)> {
        self.floor(stage);
        let mut covered = Vec::new();
        for (name, place) in &world.rules().places {
            self.place(name, place, stage, world);
            covered.push((
                name.clone(),
                footprint(place).union(Rect::from_center_size(place.at.into(), Vec2::splat(0.5))),
            ));
        }
        let props = |covered: &mut Vec<_>, holder: &Name| {
            for (name, prop) in
                stage.props.iter().filter(|(_, prop)| prop.holder == *holder && prop.square.is_positive())
            {
                self.prop(name, prop);
                covered.push((name.clone(), prop.square.shrink(prop.square.width() * 0.1)));
            }
        };
        world.rules().places.keys().for_each(|place| props(&mut covered, place));
        let mut figures: Vec<_> = stage.figures.iter().collect();
        figures.sort_by(|(_, one), (_, other)| one.at.y.total_cmp(&other.at.y));
        for (actor, figure) in figures {
            self.figure(self.art.figure(actor, header), figure);
            covered.push((actor.clone(), Figure::outline(figure.at)));
            props(&mut covered, actor);
        }
        covered.into_iter().map(|(name, rect)| (name, self.to_screen.transform_rect(rect))).collect()
    }

    fn unit(&self) -> f32 {
        self.to_screen.scale().x
    }

    fn pose(&self, at: Pos2, side: f32) -> Pose {
        Pose { tint: self.lighting, ..Pose::new(self.to_screen * at, side * self.unit()) }
    }

    fn floor(&self, stage: &Stage) {
        let wall = (0.25 * self.unit(), LIGHT.accent * self.lighting);
        self.painter.rect(self.to_screen.to().shrink(1.0), 4, FLOOR * self.lighting, wall, StrokeKind::Inside);
        self.art.paint(self.painter, &stage.backdrop, self.pose(Pos2::ZERO, 1.0));
    }

    /// The fact `looks.PLACE!STATE` picks the drawing `KIND:STATE`.
    fn place(&self, name: &Name, place: &Place, stage: &Stage, world: &World) {
        let rect = self.to_screen.transform_rect(footprint(place));
        let mut looks = world.facts().children(&["looks", name]).map(|state| format!("{}:{state}", kind_of(name)));
        let look = looks.find(|look| self.art.drawing(look).is_some()).unwrap_or_else(|| kind_of(name).into());
        let Some(drawing) = self.art.drawing(&look) else {
            let radius = 0.1 * self.unit();
            self.painter.rect_filled(rect.translate(vec2(0.0, radius)), radius, INK.gamma_multiply(0.35));
            self.painter.rect(rect, radius, WOOD * self.lighting, (1.5, INK.gamma_multiply(0.5)), StrokeKind::Inside);
            let label = rect.center_bottom() + vec2(0.0, radius + 1.0);
            self.painter.text(label, Align2::CENTER_TOP, title(name), FontId::proportional(13.0), INK);
            return;
        };
        let mut pose = self.pose(place.at.into(), 1.0);
        pose.scale = drawing.size.map_or(pose.scale, |size| rect.size() / Vec2::from(size));
        if !drawing.opens {
            return self.art.paint(self.painter, &look, pose);
        }
        let near = |figure: &Figure| figure.heading.is_some() && footprint(place).distance_to_pos(figure.at) < 1.2;
        let id = eframe::egui::Id::unique(("opening", name));
        pose.at.x -=
            0.9 * rect.width() * self.painter.ctx().animate_bool_with_time(id, stage.figures.values().any(near), 0.15);
        self.art.paint(&self.painter.with_clip_rect(rect.expand(2.0)), &look, pose);
    }

    fn prop(&self, name: &Name, prop: &Prop) {
        let pose = Pose { share_left: prop.share_left, ..self.pose(prop.square.center(), prop.square.width()) };
        self.art.paint_thing(self.painter, name, pose);
    }

    fn figure(&self, drawing: &str, figure: &Figure) {
        let stride = figure.heading.map_or(0.0, |_| (self.now * 17.0).sin() as f32);
        let at = |right: f32, down: f32| figure.at + vec2(right, down) / UNIT;
        let seated = figure.sits && figure.heading.is_none();
        if !seated {
            let shadow = vec2(0.3, 0.1) * self.unit();
            self.painter.add(Shape::ellipse_filled(self.to_screen * at(0.0, 24.0), shadow, INK.gamma_multiply(0.25)));
        }
        for side in [-1.0, 1.0] {
            let foot =
                if seated { at(side * 10.0 + 6.0, 2.0) } else { at(side * 11.0, -7.0 * (side * stride).max(0.0)) };
            self.art.paint(self.painter, "_foot", self.pose(foot, 1.0));
        }
        let back = format!("{drawing}:back");
        let away = figure.heading.is_some_and(|heading| heading.y < -0.6) && self.art.drawing(&back).is_some();
        let body = at(0.0, if seated { 7.0 } else { -3.0 * stride.abs() });
        self.art.paint(self.painter, if away { &back } else { drawing }, self.pose(body, 1.0));
    }
}
