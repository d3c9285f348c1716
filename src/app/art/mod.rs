//! The drawings under `assets` and the scenario's own, painted at whatever size the window needs.

mod drawing;
mod raster;

pub use drawing::{ArtError, Drawing};

use crate::moves::kind_of;
use crate::scenario::{ART_FILE, Faults, Header, TomlFile};
use drawing::Portfolio;
use eframe::egui::{self, Align2, Color32, Painter, Pos2, Rect, TextureHandle, Vec2, pos2};
use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use std::{cell::RefCell, collections::HashMap};
use toml::Spanned;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/art");
const PALETTE: &str = include_str!("../../../assets/palette.toml");

/// A drawing's units in one unit of the world, and the side of the box that a movable thing fits.
pub const UNIT: f32 = 100.0;
/// Sizes are rounded up to one of this many for each doubling, so that resizing seldom draws anything again.
const SIZES_PER_DOUBLING: f32 = 3.0;
/// A texture is dropped when this many frames have not used it.
const KEPT_FRAMES: u64 = 300;
/// The colour of words written on the art.
pub const INK: Color32 = Color32::from_rgb(0x33, 0x26, 0x2a);

/// Every drawing, with the textures made of them so far.
pub struct Art {
    built_in: Portfolio,
    /// The same, with the scenario's own over them.
    portfolio: Portfolio,
    sprites: RefCell<HashMap<SpriteKey, Sprite>>,
}

/// A drawing's name, its size and the percentage of it that is left.
type SpriteKey = (String, i32, u8);

struct Sprite {
    picture: Option<(TextureHandle, Rect)>,
    last_used: u64,
}

/// Where and how a drawing is painted.
#[derive(Clone, Copy)]
pub struct Pose {
    /// Where its origin goes.
    pub at: Pos2,
    /// Points for each of its units, across and down.
    pub scale: Vec2,
    /// How much is left to eat or drink.
    pub share_left: f32,
    /// Multiplies its colours.
    pub tint: Color32,
}

impl Pose {
    /// Whole and in its own colours, with [`UNIT`] taking `side` points.
    pub fn new(at: Pos2, side: f32) -> Self {
        Self { at, scale: Vec2::splat(side / UNIT), share_left: 1.0, tint: Color32::WHITE }
    }
}

impl Art {
    /// The art that is built into the program.
    pub fn built_in() -> Result<Self, ArtError> {
        let mut portfolio = Portfolio { palette: toml::from_str(PALETTE)?, ..Portfolio::default() };
        for file in FILES.files() {
            portfolio.drawings.extend(toml::from_slice::<HashMap<String, Drawing>>(file.contents())?);
        }
        Ok(Self { built_in: portfolio.clone(), portfolio, sprites: RefCell::default() })
    }

    /// Takes up the drawings in the text of an `art.toml`, in place of the last scenario's. Those with faults are left out.
    pub fn adopt(&mut self, text: &str, faults: &mut Faults) {
        let file = TomlFile::new(ART_FILE, text.into());
        let own: IndexMap<Spanned<String>, Drawing> = file.parse(faults).unwrap_or_default();
        self.portfolio = self.built_in.clone();
        self.portfolio.drawings.extend(own.iter().map(|(name, drawing)| (name.get_ref().clone(), drawing.clone())));
        self.sprites.take();
        // A part leaves some of its colours to the drawings that use it, and is verified with them.
        for (name, drawing) in own.iter().filter(|(name, _)| !name.get_ref().starts_with('_')) {
            if let Err(error) = self.portfolio.verify(drawing) {
                faults.error(ART_FILE, file.line(name.span().start), error, format!("correct the drawing `{name}`"));
                self.portfolio.drawings.remove(name.get_ref());
            }
        }
    }

    /// The drawing of this name, if there is one.
    pub fn drawing(&self, name: &str) -> Option<&Drawing> {
        self.portfolio.drawings.get(name)
    }

    /// The name of the drawing for an actor: their own, or a stand-in for their role.
    pub fn figure<'a>(&self, actor: &'a str, header: &Header) -> &'a str {
        match kind_of(actor) {
            kind if self.drawing(&format!("{kind}:face")).is_some() => kind,
            _ if header.player == actor => "_player",
            _ if header.npc == actor => "_npc",
            _ => "_person",
        }
    }

    /// Paints a drawing, if there is one of this name.
    pub fn paint(&self, painter: &Painter, name: &str, pose: Pose) {
        let Some(drawing) = self.drawing(name) else { return };
        let ctx = painter.ctx();
        let pixels = (pose.scale.max_elem() * ctx.pixels_per_point()).max(0.01);
        let size = (pixels.log2() * SIZES_PER_DOUBLING).ceil() + 1.0;
        let key = (name.to_owned(), size as i32, (pose.share_left * 100.0).ceil() as u8);
        let (mut sprites, now) = (self.sprites.borrow_mut(), ctx.cumulative_frame_nr());
        if !sprites.contains_key(&key) {
            sprites.retain(|_, sprite| sprite.last_used + KEPT_FRAMES > now);
        }
        let sprite = sprites.entry(key).or_insert_with(|| {
            let (scale, limit) = ((size / SIZES_PER_DOUBLING).exp2(), ctx.input(|input| input.max_texture_side));
            // A drawing that fails here is a part with a fault, and shows as nothing.
            let image = raster::render(&self.portfolio, drawing, scale.into(), pose.share_left.into(), limit.min(4096));
            let load = |(image, area)| (ctx.load_texture(name, image, egui::TextureOptions::LINEAR), area);
            Sprite { picture: image.ok().flatten().map(load), last_used: now }
        });
        sprite.last_used = now;
        if let Some((texture, area)) = &sprite.picture {
            let [min, max] = [area.min, area.max].map(|corner| pose.at + corner.to_vec2() * pose.scale);
            painter.image(texture.id(), Rect { min, max }, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), pose.tint);
        }
    }

    /// Paints a movable thing: its kind's drawing, or a token with its first letters.
    pub fn paint_thing(&self, painter: &Painter, thing: &str, pose: Pose) {
        let kind = kind_of(thing);
        if self.drawing(kind).is_some() {
            return self.paint(painter, kind, pose);
        }
        let side = pose.scale.y * UNIT * (0.9 + 0.5 * pose.share_left);
        self.paint(painter, "_thing", Pose { tint: pose.tint, ..Pose::new(pose.at, side) });
        let letters: String = super::words::title(kind).chars().take(2).collect();
        painter.text(pose.at, Align2::CENTER_CENTER, letters, super::theme::bold((side * 0.22).round().max(1.0)), INK);
    }

    /// The program's icon.
    pub fn icon(&self) -> Option<egui::IconData> {
        let (image, _) = raster::render(&self.portfolio, self.drawing("_emblem")?, 2.0, 1.0, 128).ok()??;
        let rgba = image.pixels().iter().flat_map(Color32::to_srgba_unmultiplied).collect();
        Some(egui::IconData { rgba, width: image.width() as u32, height: image.height() as u32 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pixels(art: &Art, name: &str, share: f64) -> Option<Vec<Color32>> {
        let rendered = raster::render(&art.portfolio, &art.portfolio.drawings[name], 0.3, share, 512);
        rendered.unwrap_or_else(|error| panic!("{name}: {error}")).map(|(image, _)| image.pixels().to_vec())
    }

    #[test]
    fn a_scenario_s_faulty_drawings_are_reported_by_line_and_left_out() {
        let text = "[raft]\nshapes = [{ rect = [0, 0, 9, 9], fill = 'oak' }]\n\
                    [knot]\nshapes = [{ use = 'knot' }]\n\
                    [sea]\nshapes = [{ circle = [0, 0, inf], fill = 'sky' }]\n\
                    [oar]\nshapes = [{ circle = [0, 0, 1], fill = 'plaid' }]\n\
                    [rain]\nshapes = [{ use = 'raft', repeat = [60000, 0, 0], around = 60000 }]";
        let (mut art, mut faults) = (Art::built_in().unwrap(), Faults::default());
        art.adopt(text, &mut faults);
        assert_eq!(Vec::from_iter(faults.errors().map(|fault| fault.line)), [3, 5, 7, 9]);
        assert!(pixels(&art, "raft", 1.0).is_some() && art.drawing("knot").is_none());
        art.adopt("", &mut faults);
        assert!(art.drawing("raft").is_none());
    }

    #[test]
    fn every_drawing_renders_and_every_bite_shows() {
        let art = Art::built_in().unwrap();
        // Parts leave some colours to the drawings that use them.
        for (name, drawing) in art.portfolio.drawings.iter().filter(|(name, _)| !name.starts_with('_')) {
            assert_eq!(pixels(&art, name, 1.0).is_some(), !drawing.shapes.is_empty(), "{name}");
            if !drawing.eaten.is_empty() || !drawing.drunk.is_empty() {
                let [whole, half, none] = [1.0, 0.5, 0.0].map(|share| pixels(&art, name, share));
                assert!(whole != half && half != none, "{name}");
            }
        }
        for name in ["_thing", "_player", "_npc", "_person", "_foot", "_microphone", "_emblem"] {
            assert!(pixels(&art, name, 1.0).is_some(), "{name}");
        }
    }
}
