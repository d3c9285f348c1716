//! The format of the files under `assets/art` and of a scenario's `art.toml`, and how their shapes become plain outlines.

use eframe::egui::Color32;
use serde::Deserialize;
use std::collections::HashMap;
use vello_cpu::kurbo::{self, Affine, BezPath, Shape as _};

/// How far a curve may stray from its true course, in a drawing's units.
const TOLERANCE: f64 = 0.05;
/// The most shapes in one layer of a drawing, with those that it uses and repeats, and how deep it may use others.
const MAX_SHAPES: usize = 20_000;
const MAX_DEPTH: usize = 8;
/// How far from its origin anything in a drawing may lie.
const MAX_EXTENT: f64 = 20_000.0;

/// A picture, in hundredths of the world's unit.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drawing {
    /// The size of the place that it was drawn for.
    pub size: Option<[f32; 2]>,
    /// The part of a room to show: left, top, width, height.
    pub view: Option<[f32; 4]>,
    /// What nobody walks through, in a room.
    pub walls: Vec<[f32; 4]>,
    /// People may walk over it.
    pub passable: bool,
    /// It slides aside for whoever passes.
    pub opens: bool,
    /// Verbs without an object that a click on it offers.
    pub offers: Vec<String>,
    pub(super) shapes: Vec<Shape>,
    pub(super) eaten: Vec<Shape>,
    pub(super) drunk: Vec<Shape>,
    pub(super) over: Vec<Shape>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Shape {
    circle: Option<[f64; 3]>,
    oval: Option<[f64; 4]>,
    rect: Vec<f64>,
    path: Option<String>,
    r#use: Option<String>,
    with: HashMap<String, String>,
    fill: Option<String>,
    line: Option<String>,
    width: Option<f64>,
    blur: Option<f32>,
    at: [f64; 2],
    turn: f64,
    scale: Option<f64>,
    repeat: Option<(u16, f64, f64)>,
    around: Option<u16>,
}

/// One outline, ready to paint.
pub(super) struct Mark {
    pub path: BezPath,
    pub transform: Affine,
    pub fill: Option<Color32>,
    pub line: Option<(Color32, f64)>,
    /// The corner radius and softness of a blurred rectangle.
    pub blur: Option<(f32, f32)>,
}

/// A fault in the art.
#[derive(Debug, thiserror::Error)]
pub enum ArtError {
    /// A file is not in the format.
    #[error("the art cannot be read: {0}")]
    Format(#[from] toml::de::Error),
    /// A shape names what does not exist.
    #[error("the art has no colour or drawing `{0}`")]
    Unknown(String),
    /// A shape has no outline.
    #[error("a shape needs a circle, an oval, a rect of four or five numbers, an SVG path or a drawing to use")]
    Outline,
    /// A drawing is past a limit.
    #[error(
        "a drawing has at most {MAX_SHAPES} shapes, uses others at most {MAX_DEPTH} deep, and lies within {MAX_EXTENT} units"
    )]
    TooLarge,
}

/// All drawings by name, with their colours.
#[derive(Clone, Default)]
pub(super) struct Portfolio {
    pub drawings: HashMap<String, Drawing>,
    pub palette: HashMap<String, String>,
}

/// The marks made so far, and how many shapes were placed for them.
#[derive(Default)]
struct Sheet {
    marks: Vec<Mark>,
    placed: usize,
}

fn is_modest(number: f64) -> bool {
    number.abs() <= MAX_EXTENT
}

impl Portfolio {
    /// The marks that some shapes make, back to front.
    pub fn marks(&self, shapes: &[Shape]) -> Result<Vec<Mark>, ArtError> {
        let mut sheet = Sheet::default();
        self.collect(shapes, Affine::IDENTITY, &HashMap::new(), 0, &mut sheet)?;
        Ok(sheet.marks)
    }

    /// Whether a drawing can be painted, in bounded time.
    pub fn verify(&self, drawing: &Drawing) -> Result<(), ArtError> {
        let has_area = |sides: &[f32]| sides.iter().all(|side| *side >= 1.0);
        let rects = drawing.view.iter().chain(&drawing.walls);
        let is_sound = rects.flatten().chain(drawing.size.iter().flatten()).all(|it| is_modest(f64::from(*it)))
            && drawing.view.is_none_or(|[.., width, height]| has_area(&[width, height]))
            && drawing.size.is_none_or(|size| has_area(&size));
        let layers = [&drawing.shapes, &drawing.eaten, &drawing.drunk, &drawing.over];
        layers.into_iter().try_for_each(|layer| self.marks(layer).map(drop))?;
        if is_sound { Ok(()) } else { Err(ArtError::TooLarge) }
    }

    fn collect(
        &self,
        shapes: &[Shape],
        outer: Affine,
        with: &HashMap<String, String>,
        depth: usize,
        sheet: &mut Sheet,
    ) -> Result<(), ArtError> {
        for shape in shapes {
            for transform in shape.placements().map(|placement| outer * placement) {
                sheet.placed += 1;
                if sheet.placed > MAX_SHAPES || depth > MAX_DEPTH || !shape.numbers().all(is_modest) {
                    return Err(ArtError::TooLarge);
                }
                if let Some(name) = &shape.r#use {
                    let used = self.drawings.get(name).ok_or_else(|| ArtError::Unknown(name.clone()))?;
                    self.collect(&used.shapes, transform, &shape.with, depth + 1, sheet)?;
                    continue;
                }
                let colour = |name: &Option<String>| name.as_ref().map(|name| self.colour(name, with)).transpose();
                let mark = Mark {
                    path: shape.outline().ok_or(ArtError::Outline)?,
                    transform,
                    fill: colour(&shape.fill)?,
                    line: colour(&shape.line)?.map(|colour| (colour, shape.width.unwrap_or(2.0))),
                    blur: shape.blur.map(|blur| (shape.rect.get(4).map_or(0.0, |radius| *radius as f32), blur)),
                };
                let kurbo::Rect { x0, y0, x1, y1 } = bounds([&mark]).unwrap_or_default();
                if ![x0, y0, x1, y1].into_iter().all(is_modest) {
                    return Err(ArtError::TooLarge);
                }
                sheet.marks.push(mark);
            }
        }
        Ok(())
    }

    fn colour(&self, written: &str, with: &HashMap<String, String>) -> Result<Color32, ArtError> {
        let unknown = || ArtError::Unknown(written.to_owned());
        let (name, percent) = written.split_once('/').unwrap_or((written, "100"));
        let name = with.get(name).map_or(name, String::as_str);
        let solid = Color32::from_hex(self.palette.get(name).map_or(name, String::as_str)).map_err(|_| unknown())?;
        Ok(solid.gamma_multiply(f32::from(percent.parse::<u8>().map_err(|_| unknown())?.min(100)) / 100.0))
    }
}

impl Shape {
    fn numbers(&self) -> impl Iterator<Item = f64> {
        let outline = self.circle.iter().flatten().chain(self.oval.iter().flatten()).chain(&self.rect);
        outline.chain(&self.width).chain(&self.scale).chain([&self.turn]).copied().chain(self.blur.map(f64::from))
    }

    fn placements(&self) -> impl Iterator<Item = Affine> {
        let (count, right, down) = self.repeat.unwrap_or((1, 0.0, 0.0));
        let spokes = self.around.unwrap_or(1);
        (0..count).map(f64::from).flat_map(move |step| {
            (0..spokes).map(move |spoke| {
                let turn = self.turn + 360.0 * f64::from(spoke) / f64::from(spokes);
                Affine::translate((self.at[0] + step * right, self.at[1] + step * down))
                    * Affine::rotate(turn.to_radians())
                    * Affine::scale(self.scale.unwrap_or(1.0))
            })
        })
    }

    fn outline(&self) -> Option<BezPath> {
        let rect = |x, y, width, height| kurbo::Rect::from_origin_size((x, y), (width, height));
        Some(match (self.circle, self.oval, self.rect.as_slice()) {
            (Some([x, y, radius]), ..) => kurbo::Circle::new((x, y), radius).to_path(TOLERANCE),
            (_, Some([x, y, across, down]), _) => kurbo::Ellipse::new((x, y), (across, down), 0.0).to_path(TOLERANCE),
            (.., &[x, y, width, height]) => rect(x, y, width, height).to_path(TOLERANCE),
            (.., &[x, y, width, height, radius]) => {
                rect(x, y, width, height).to_rounded_rect(radius).to_path(TOLERANCE)
            }
            _ => BezPath::from_svg(self.path.as_ref()?).ok()?,
        })
    }
}

/// The box that holds all of some marks, with their lines and blur.
pub(super) fn bounds<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> Option<kurbo::Rect> {
    let boxes = marks.into_iter().map(|mark| {
        let margin =
            mark.line.map_or(0.0, |(_, width)| width / 2.0) + mark.blur.map_or(0.0, |(_, blur)| 2.5 * f64::from(blur));
        mark.transform.transform_rect_bbox(mark.path.bounding_box().inflate(margin, margin))
    });
    boxes.reduce(|all, one| all.union(one))
}
