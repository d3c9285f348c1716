//! The format of the files under `assets/art`, and how their shapes become plain outlines.

use eframe::egui::Color32;
use serde::Deserialize;
use std::collections::HashMap;
use vello_cpu::kurbo::{self, Affine, BezPath, Shape as _};

/// How far a curve may stray from its true course, in a drawing's units.
const TOLERANCE: f64 = 0.05;

/// A picture, in hundredths of the world's unit.
#[derive(Debug, Default, Deserialize)]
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

#[derive(Debug, Default, Deserialize)]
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
}

/// All drawings by name, with their colours.
#[derive(Default)]
pub(super) struct Portfolio {
    pub drawings: HashMap<String, Drawing>,
    pub palette: HashMap<String, String>,
}

impl Portfolio {
    /// The marks that some shapes make, back to front.
    pub fn marks(&self, shapes: &[Shape]) -> Result<Vec<Mark>, ArtError> {
        let mut marks = Vec::new();
        self.collect(shapes, Affine::IDENTITY, &HashMap::new(), &mut marks)?;
        Ok(marks)
    }

    fn collect(
        &self,
        shapes: &[Shape],
        outer: Affine,
        with: &HashMap<String, String>,
        marks: &mut Vec<Mark>,
    ) -> Result<(), ArtError> {
        for shape in shapes {
            for transform in shape.placements().map(|placement| outer * placement) {
                if let Some(name) = &shape.r#use {
                    let used = self.drawings.get(name).ok_or_else(|| ArtError::Unknown(name.clone()))?;
                    self.collect(&used.shapes, transform, &shape.with, marks)?;
                    continue;
                }
                let colour = |name: &Option<String>| name.as_ref().map(|name| self.colour(name, with)).transpose();
                marks.push(Mark {
                    path: shape.outline().ok_or(ArtError::Outline)?,
                    transform,
                    fill: colour(&shape.fill)?,
                    line: colour(&shape.line)?.map(|colour| (colour, shape.width.unwrap_or(2.0))),
                    blur: shape.blur.map(|blur| (shape.rect.get(4).map_or(0.0, |radius| *radius as f32), blur)),
                });
            }
        }
        Ok(())
    }

    fn colour(&self, written: &str, with: &HashMap<String, String>) -> Result<Color32, ArtError> {
        let unknown = || ArtError::Unknown(written.to_owned());
        let (name, percent) = written.split_once('/').unwrap_or((written, "100"));
        let name = with.get(name).map_or(name, String::as_str);
        let solid = Color32::from_hex(self.palette.get(name).map_or(name, String::as_str)).map_err(|_| unknown())?;
        Ok(solid.gamma_multiply(percent.parse::<f32>().map_err(|_| unknown())? / 100.0))
    }
}

impl Shape {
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
