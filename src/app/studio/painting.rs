//! Where moves, boxes and arrows stand on the timeline, and how they look.

use crate::app::theme::{Palette, bold};
use crate::app::{widgets, words::title};
use crate::moves::kind_of;
use crate::scenario::{OTHER, Row};
use crate::studio::{Bands, Game, Level, Link, Mark, Span};
use eframe::egui::epaint::{CubicBezierShape, Hsva};
use eframe::egui::text::LayoutJob;
use eframe::egui::{Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};
use std::ops::Range;

const NODE: Vec2 = vec2(122.0, 104.0);
/// From one move's corner to the next one's, along the timeline and across bands.
const PITCH: Vec2 = vec2(142.0, 160.0);
/// The height of a box's label.
const TAB: f32 = 22.0;
const MARGIN: f32 = 18.0;

/// Turns positions and bands into places on the screen.
pub struct Grid {
    /// The corner of the first move in the first band.
    first: Pos2,
    top: f32,
}

impl Grid {
    /// A grid under so many strips of parents' labels.
    pub fn new(corner: Pos2, strips: usize) -> Self {
        Self { first: corner + vec2(MARGIN, MARGIN + TAB * (strips + 1) as f32), top: corner.y + 8.0 }
    }

    pub fn size(strips: usize, nodes: usize, bands: usize) -> Vec2 {
        Self::new(Pos2::ZERO, strips).node(nodes, bands).min.to_vec2() - vec2(0.0, TAB)
    }

    pub fn node(&self, node: usize, band: usize) -> Rect {
        Rect::from_min_size(self.first + PITCH * vec2(node as f32, band as f32), NODE)
    }

    pub fn band_at(&self, y: f32) -> usize {
        ((y - self.first.y + TAB) / PITCH.y) as usize
    }

    /// The moves, of `length`, that may reach into a rectangle.
    pub fn columns_in(&self, rect: Rect, length: usize) -> Range<usize> {
        let column = |x: f32| ((x - self.first.x) / PITCH.x) as usize;
        column(rect.left()).min(length)..(column(rect.right()) + 2).min(length)
    }
}

/// A label's own colour.
pub fn tint(label: &str) -> Color32 {
    let hue = label.bytes().fold(7_u32, |hash, letter| (hash * 31 + u32::from(letter)) % 359);
    Hsva::new(hue as f32 / 359.0, 0.8, 0.42, 1.0).into()
}

/// Paints a box, dashed while it is a machine's, and returns the place of its label.
pub fn enclosure(ui: &Ui, grid: &Grid, game: &Game, bands: &Bands, level: Level, span: &Span) -> Rect {
    let (first, last) = span.ends();
    let lowest = span.nodes.iter().map(|node| bands.nodes[*node]).max().unwrap_or(0);
    let around = grid.node(first, lowest).union(grid.node(last, lowest));
    let rect = match level {
        Level::Event => around.expand(5.0).with_min_y(around.top() - TAB),
        Level::Parent => around.expand2(vec2(8.5, 26.0)).with_min_y(grid.top + TAB * span.band as f32),
    };
    let is_guess = |mark: &Mark| if level == Level::Event { mark.machine_event } else { mark.machine_within };
    let is_machines = span.nodes.iter().any(|node| is_guess(&game.marks[*node]));
    let (colour, painter) = (tint(kind_of(&span.name)), ui.painter());
    // Cut to the view, so that a long box costs no more dashes than a short one, and its label stays in sight.
    let shown = rect.intersect(ui.clip_rect().expand(40.0));
    painter.rect_filled(shown, 9, colour.gamma_multiply(if level == Level::Event { 0.22 } else { 0.06 }));
    if is_machines {
        let corners =
            [shown.left_top(), shown.right_top(), shown.right_bottom(), shown.left_bottom(), shown.left_top()];
        painter.extend(Shape::dashed_line(&corners, Stroke::new(1.5, colour), 6.0, 4.0));
    } else {
        painter.rect_stroke(shown, 9, Stroke::new(1.5, colour), StrokeKind::Inside);
    }
    let tab = rect.with_max_y(rect.top() + TAB).with_min_x(rect.left().max(ui.clip_rect().left()).min(rect.right()));
    let label = format!("{}{}", kind_of(&span.name), if is_machines { " ?" } else { "" });
    write(ui, tab.shrink2(vec2(7.0, 4.0)), &label, bold(11.5), Palette::of(ui).text, 1);
    tab
}

/// What sets a move apart.
pub struct Look {
    pub is_players: bool,
    pub is_selected: bool,
    pub is_match: bool,
}

pub fn node(ui: &Ui, rect: Rect, (row, mark): (&Row, &Mark), text: &str, look: Look) {
    let palette = Palette::of(ui);
    let edge = match look {
        Look { is_selected: true, .. } => Stroke::new(3.0, palette.accent),
        Look { is_match: true, .. } => Stroke::new(2.0, palette.alert),
        _ => Stroke::new(1.0, palette.edge),
    };
    let (fill, radius) =
        (if look.is_players { palette.wash } else { palette.card }, if row.played.say.is_some() { 10 } else { 2 });
    ui.painter().rect(rect, radius, fill, edge, StrokeKind::Inside);
    let inner = rect.shrink2(vec2(7.0, 6.0));
    write(ui, inner, &title(&row.played.actor), bold(11.0), palette.faint, 1);
    write(ui, inner.translate(vec2(0.0, 15.0)), text, FontId::proportional(12.5), palette.text, 4);
    let doubt = |is_machines| if is_machines { "? " } else { "" };
    let (meaning, colour) = match (&row.played.meaning, &row.played.say) {
        (Some(meaning), _) => (format!("{}{meaning}", doubt(mark.machine_meaning)), palette.accent),
        (None, Some(_)) if !mark.other => ("no meaning yet".into(), palette.alert),
        _ => (String::new(), palette.faint),
    };
    write(ui, inner.with_min_y(inner.bottom() - 13.0), &meaning, FontId::proportional(11.0), colour, 1);
    if mark.other {
        let label = format!("{}{OTHER}", doubt(mark.machine_event));
        write(ui, inner.translate(vec2(0.0, -TAB)), &label, bold(11.5), palette.faint, 1);
    }
}

/// All that is known of a move, uncut.
pub fn details(ui: &mut Ui, name: &str, (row, mark): (&Row, &Mark)) {
    ui.label(name);
    let notes = [
        row.played.meaning.as_ref().map(|meaning| format!("Means {meaning}")),
        (!row.heard.is_empty()).then(|| format!("Heard: {}", row.heard.join(" | "))),
        mark.certainty.filter(|_| mark.is_machines()).map(|it| format!("Machine-labelled, with certainty {it:.2}")),
    ];
    notes.into_iter().flatten().for_each(|note| drop(widgets::aside(ui, note)));
}

/// A cause points forward and a reference back, both under the moves.
pub fn arrow(ui: &Ui, earlier: Rect, later: Rect, link: Link) {
    let (palette, aside) = (Palette::of(ui), vec2(if link == Link::Cause { 14.0 } else { 34.0 }, 0.0));
    let ends = [earlier.center_bottom() + aside, later.center_bottom() - aside];
    let ([from, to], colour) =
        if link == Link::Cause { (ends, palette.accent) } else { ([ends[1], ends[0]], palette.alert) };
    let (low, neck) = (from.y.max(to.y) + (18.0 + (to.x - from.x).abs() / 60.0).min(28.0), to + vec2(0.0, 7.0));
    let points = [from, pos2(from.x, low), pos2(to.x, low), neck];
    ui.painter().add(CubicBezierShape::from_points_stroke(
        points,
        false,
        Color32::TRANSPARENT,
        Stroke::new(1.6, colour),
    ));
    ui.painter().add(Shape::convex_polygon(vec![to, to + vec2(5.0, 9.0), to + vec2(-5.0, 9.0)], colour, Stroke::NONE));
}

/// Text from a rectangle's corner, in at most so many rows of its width.
fn write(ui: &Ui, rect: Rect, text: &str, font: FontId, colour: Color32, rows: usize) {
    if rect.width() > 10.0 {
        let mut job = LayoutJob::simple(text.chars().take(200).collect(), font, colour, rect.width());
        (job.wrap.max_rows, job.wrap.break_anywhere) = (rows, rows == 1);
        ui.painter().galley(rect.min, ui.painter().layout_job(job), colour);
    }
}
