//! A trained policy, and its file.

use super::manager::{DramaManager, Valued};
use super::network::{Layout, Row, WIDTH};
use super::outlook::Outlook;
use super::player::Player;
use super::story::Story;
use super::telling::Telling;
use super::training::Method;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The version of the file, and of the network in it, that this program writes and reads.
const FORMAT: u32 = 1;
/// Weights are kept as whole multiples of this, which most fit a byte for.
const WEIGHT_STEP: f32 = 1.0 / 512.0;
/// How many unmanaged games a scale is measured on.
const SCALE_GAMES: usize = 2000;

/// Why there is no policy for a story.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PolicyError {
    /// There is no file.
    #[error("the story has no trained policy")]
    Missing,
    /// The story has changed in a way that matters.
    #[error("the policy was trained for another story, or before the plot, actions or evaluation changed")]
    Stale,
    /// Another version of the program wrote it.
    #[error("the policy is in format {0}, and this program reads {FORMAT}")]
    Format(u32),
    /// It is not as it was written.
    #[error("the policy's file is damaged or unreadable")]
    Damaged,
}

/// What unmanaged play is like, so that the network works with numbers near 1 whatever the story.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    pub mean: f32,
    deviation: f32,
    /// How many plot points a game has.
    pub length: f32,
    /// What each of them gains.
    gain: f32,
}

impl Scale {
    pub fn measure(story: &Story, player: &Player, random: &mut fastrand::Rng) -> Self {
        let games: Vec<_> =
            (0..SCALE_GAMES).map(|_| DramaManager::None.play(story, player, 0.0, random.u64(..))).collect();
        let average = |of: &dyn Fn(&Telling) -> f32| games.iter().map(of).sum::<f32>() / SCALE_GAMES as f32;
        let (mean, length) =
            (average(&|game| story.quality(game)), average(&|game| game.order().len() as f32).max(1.0));
        let gained = |order: &[u8]| (0..order.len()).map(|at| story.gain(&order[..at], order[at], length)).sum::<f32>();
        let deviation = average(&|game| (story.quality(game) - mean).powi(2)).sqrt().max(0.01);
        Self { mean, deviation, length, gain: average(&|game| gained(game.order())) / length }
    }

    pub fn standardise(&self, quality: f32) -> f32 {
        (quality - self.mean) / self.deviation
    }

    /// A first guess at a state's value, from what its plot points have gained.
    pub fn credit(&self, gained: f32, plot_points: usize) -> f32 {
        (gained - self.gain * plot_points as f32) / (self.length * self.deviation)
    }
}

/// A value network for one story, with the player whom it expects.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// How it was trained.
    pub method: Method,
    /// On how many games.
    pub games: u64,
    /// From which seed.
    pub seed: u64,
    pub(super) player: Player,
    pub(super) scale: Scale,
    pub(super) rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Written {
    format: u32,
    story: String,
    method: Method,
    games: u64,
    /// As text, since TOML's integers are signed.
    seed: String,
    checksum: String,
    network: String,
}

impl Policy {
    /// The text of its file.
    pub fn to_toml(&self, story: &Story) -> String {
        let steps: Vec<_> = self.rows.as_flattened().iter().map(|weight| (weight / WEIGHT_STEP) as i32).collect();
        let bytes = encode(&(&self.player, self.scale, steps));
        let written = Written {
            format: FORMAT,
            story: digest(&encode(story)),
            method: self.method,
            games: self.games,
            seed: self.seed.to_string(),
            checksum: digest(&bytes),
            network: BASE64_STANDARD.encode(bytes),
        };
        format!("# Written by `tableside drama train`.\n{}", toml::to_string(&written).unwrap_or_default())
    }

    /// Reads the text of a file, if it holds a policy for this story.
    pub fn from_toml(text: &str, story: &Story) -> Result<Self, PolicyError> {
        let Version { format } = toml::from_str(text).or(Err(PolicyError::Damaged))?;
        if format != FORMAT {
            return Err(PolicyError::Format(format));
        }
        let written: Written = toml::from_str(text).or(Err(PolicyError::Damaged))?;
        if written.story != digest(&encode(story)) {
            return Err(PolicyError::Stale);
        }
        written.unpack(story).ok_or(PolicyError::Damaged)
    }

    /// The policy as its file would give it back.
    pub(super) fn rounded(mut self) -> Self {
        self.rows.iter_mut().flatten().for_each(|weight| *weight = (*weight / WEIGHT_STEP).round() * WEIGHT_STEP);
        self
    }

    pub(super) fn appraise(&self, story: &Story, telling: &Telling) -> Vec<Valued> {
        let mut options = Vec::new();
        Outlook::new(story).appraise(self, telling, &mut options);
        options.iter_mut().for_each(|(_, value)| *value = self.scale.mean + *value * self.scale.deviation);
        options
    }
}

impl Written {
    fn unpack(&self, story: &Story) -> Option<Policy> {
        let bytes = BASE64_STANDARD.decode(&self.network).ok().filter(|bytes| digest(bytes) == self.checksum)?;
        let (player, scale, steps): (Player, Scale, Vec<i32>) = postcard::from_bytes(&bytes).ok()?;
        let fits = steps.len() == Layout::of(story).rows() * WIDTH && player.appeal.len() == story.plot.len();
        let rows = steps.as_chunks().0.iter().map(|row: &[i32; WIDTH]| row.map(|step| step as f32 * WEIGHT_STEP));
        let (method, games, seed) = (self.method, self.games, self.seed.parse().ok()?);
        fits.then(|| Policy { method, games, seed, player, scale, rows: rows.collect() })
    }
}

/// Numbers and lists of them, which always encode.
fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

fn digest(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(Sha256::digest(bytes))
}
