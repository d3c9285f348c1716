//! What people have just said, over their heads.

use super::{figure::Figure, stage::Stage};
use crate::app::theme::LIGHT;
use crate::moves::Name;
use eframe::egui::emath::RectTransform;
use eframe::egui::{Color32, FontId, Painter, Pos2, Rect, Shadow, Shape, Stroke, Vec2, pos2, text::LayoutJob, vec2};

/// How long a line stays up, in seconds: this, and a little for each letter.
const LINGERS: f64 = 5.0;
const PADDING: Vec2 = vec2(12.0, 8.0);
const TAIL: f32 = 9.0;

struct Bubble {
    actor: Name,
    text: String,
    is_players: bool,
    until: f64,
    /// Where the speaker was, or was bound.
    spoken_at: Option<Pos2>,
    /// How far it leans left or right, from -1 to 1, and whether it hangs below. Settled when first shown.
    placing: Option<(f32, bool)>,
}

/// Each speaker's last line, oldest first.
#[derive(Default)]
pub struct Bubbles(Vec<Bubble>);

impl Bubbles {
    pub fn add(&mut self, actor: &Name, text: &str, is_players: bool, now: f64) {
        // What the player says answers whatever was up.
        self.0.retain(|bubble| bubble.actor != *actor && !is_players);
        let until = now + if is_players { LINGERS / 2.0 } else { LINGERS } + 0.05 * text.len() as f64;
        self.0.push(Bubble {
            actor: actor.clone(),
            text: text.into(),
            is_players,
            until,
            spoken_at: None,
            placing: None,
        });
    }

    pub fn paint(&mut self, painter: &Painter, stage: &Stage, to_screen: RectTransform, now: f64) {
        self.0.retain(|bubble| bubble.until > now);
        let bounds = to_screen.to().shrink(4.0);
        let mut taken: Vec<Rect> = Vec::new();
        for bubble in self.0.iter_mut().rev() {
            painter.ctx().request_repaint_after_secs((bubble.until - now) as f32);
            let Some(speaker) = stage.figures.get(&bubble.actor) else { continue };
            // Words do not follow a speaker who has gone on to something else.
            if *bubble.spoken_at.get_or_insert(speaker.goal) != speaker.goal {
                bubble.until = now;
                continue;
            }
            let (fill, ink) =
                if bubble.is_players { (LIGHT.accent, LIGHT.on_accent) } else { (LIGHT.card, LIGHT.text) };
            let (size, width) = if bounds.width() < 520.0 { (13.0, 190.0) } else { (15.5, 250.0) };
            let mut job = LayoutJob::simple(bubble.text.clone(), FontId::proportional(size), ink, width);
            job.wrap.max_rows = 6;
            let galley = painter.layout_job(job);
            let size = (galley.size() + 2.0 * PADDING).max(vec2(48.0, 0.0));
            let body = |at| to_screen.transform_rect(Figure::outline(at));
            let place = |body: Rect, (lean, below): (f32, bool)| {
                let top = if below { body.bottom() + TAIL } else { body.top() - TAIL - size.y };
                let corner = pos2(body.center().x - size.x / 2.0 + lean * (size.x / 2.0 - 22.0), top);
                Rect::from_min_size(corner.min(bounds.max - size).max(bounds.min), size)
            };
            let placing = *bubble.placing.get_or_insert_with(|| {
                let in_the_way: Vec<_> = stage.figures.values().map(|figure| body(figure.goal)).collect();
                let covered = |placing| {
                    let overlaps = in_the_way.iter().map(|other| other.intersect(place(body(speaker.goal), placing)));
                    overlaps.filter(Rect::is_positive).map(|overlap| overlap.area()).sum::<f32>()
                };
                let placings = [false, true].into_iter().flat_map(|below| [0.0, 1.0, -1.0].map(|lean| (lean, below)));
                placings.min_by(|one, other| covered(*one).total_cmp(&covered(*other))).unwrap_or_default()
            });
            let (body, rect) = (body(speaker.at), place(body(speaker.at), placing));
            if taken.iter().any(|newer| newer.intersects(rect)) {
                bubble.until = now;
                continue;
            }
            taken.push(rect);
            let shadow = Shadow { offset: [0, 3], blur: 10, spread: 0, color: Color32::from_black_alpha(70) };
            painter.add(shadow.as_shape(rect, 12));
            let x = body.center().x.min(rect.right() - 20.0).max(rect.left() + 20.0);
            let (base, tip) = if placing.1 { (rect.top() + 1.0, -TAIL) } else { (rect.bottom() - 1.0, TAIL) };
            let tail = vec![pos2(x - 8.0, base), pos2(x + 8.0, base), pos2(x, base + tip)];
            painter.add(Shape::convex_polygon(tail, fill, Stroke::NONE));
            painter.rect_filled(rect, 12, fill);
            painter.galley(rect.center() - galley.size() / 2.0, galley, ink);
        }
    }
}
