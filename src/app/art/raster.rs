//! Turns a drawing into pixels.

use super::drawing::{ArtError, Drawing, Mark, Portfolio, bounds};
use eframe::egui::{Color32, ColorImage, Rect, pos2};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{self, Affine, BezPath, Shape as _, Stroke};
use vello_cpu::{Pixmap, RenderContext, Resources};

/// A drawing's pixels with the box that they cover; `None` if it draws nothing.
pub(super) fn render(
    portfolio: &Portfolio,
    drawing: &Drawing,
    scale: f64,
    share_left: f64,
    longest_side: usize,
) -> Result<Option<(ColorImage, Rect)>, ArtError> {
    let marks = |shapes| portfolio.marks(shapes);
    let (under, eaten) = (marks(&drawing.shapes)?, marks(&drawing.eaten)?);
    let (drunk, over) = (marks(&drawing.drunk)?, marks(&drawing.over)?);
    let view = drawing.view.map(|view| view.map(f64::from)).map(|[x, y, w, h]| kurbo::Rect::new(x, y, x + w, y + h));
    let all = [&under, &eaten, &drunk, &over].into_iter().flatten();
    let Some(area) = view.or_else(|| Some(bounds(all)?.inflate(2.0, 2.0))) else { return Ok(None) };

    let scale = scale.min(longest_side as f64 / area.size().max_side());
    let [width, height] = [area.width(), area.height()].map(|side| ((side * scale) as u16).max(1));
    let to_pixels = Affine::scale_non_uniform(f64::from(width) / area.width(), f64::from(height) / area.height())
        * Affine::translate((-area.x0, -area.y0));
    let mut canvas = RenderContext::new(width, height);
    paint(&mut canvas, &under, to_pixels);
    for (layer, remains) in [(&eaten, bitten as fn(_, _) -> _), (&drunk, drained)] {
        if let Some(whole) = bounds(layer).filter(|_| share_left > 0.0) {
            canvas.set_transform(to_pixels);
            canvas.push_clip_layer(&if share_left < 1.0 { remains(whole, share_left) } else { area.to_path(1.0) });
            paint(&mut canvas, layer, to_pixels);
            canvas.pop_layer();
        }
    }
    paint(&mut canvas, &over, to_pixels);

    let mut pixels = Pixmap::new(width, height);
    canvas.flush();
    canvas.render(&mut pixels, &mut Resources::new());
    let image = ColorImage::from_rgba_premultiplied([width.into(), height.into()], pixels.data_as_u8_slice());
    Ok(Some((image, Rect::from_min_max(pos2(area.x0 as f32, area.y0 as f32), pos2(area.x1 as f32, area.y1 as f32)))))
}

fn paint(canvas: &mut RenderContext, marks: &[Mark], to_pixels: Affine) {
    let ink = |colour: Color32| {
        let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
        AlphaColor::<Srgb>::from_rgba8(red, green, blue, alpha)
    };
    for mark in marks {
        canvas.set_transform(to_pixels * mark.transform);
        if let Some(fill) = mark.fill {
            canvas.set_paint(ink(fill));
            match mark.blur {
                Some((radius, blur)) => canvas.fill_blurred_rounded_rect(&mark.path.bounding_box(), radius, blur),
                None => canvas.fill_path(&mark.path),
            }
        }
        if let Some((colour, width)) = mark.line {
            canvas.set_paint(ink(colour));
            canvas.set_stroke(Stroke::new(width));
            canvas.stroke_path(&mark.path);
        }
    }
}

/// The left part of a box, with tooth marks down its edge.
fn bitten(whole: kurbo::Rect, share: f64) -> BezPath {
    const TEETH: u8 = 4;
    let (edge, tooth) = (whole.x0 + whole.width() * share + 3.0, whole.height() / f64::from(TEETH));
    let mut path = BezPath::new();
    path.move_to((whole.x0, whole.y0));
    path.line_to((edge, whole.y0));
    for top in (0..TEETH).map(|index| whole.y0 + tooth * f64::from(index)) {
        path.quad_to((edge - tooth * 0.8, top + tooth / 2.0), (edge, top + tooth));
    }
    path.line_to((whole.x0, whole.y1));
    path.close_path();
    path
}

/// The lower part of a box.
fn drained(whole: kurbo::Rect, share: f64) -> BezPath {
    kurbo::Rect { y0: whole.y1 - whole.height() * share, ..whole }.to_path(1.0)
}
