//! Turns audio into the states that the decoder listens to.
//!
//! Whisper was trained on 30 seconds padded with silence. Computing all that silence takes most of its time, and
//! leaving it out makes the decoder repeat itself. Here a few silent positions, spread over the rest of the window,
//! each stand in for their neighbours: attention counts them that many times.

use rayon::prelude::*;

use super::super::spectrogram::{HOP, Spectrogram};
use super::super::{checkpoint::Checkpoint, fault::Fault};
use super::attention::{Memory, Sight};
use super::layers::{FeedForward, Norm, Projections, activated};
use super::{linear::Linear, simd::add};

/// Positions in Whisper's window.
const POSITIONS: usize = 1500;
/// Spectrogram frames to a position.
const STRIDE: usize = 2;
/// Silent positions computed in full after the audio.
const TAIL: usize = 64;
/// How many positions stand in for the remaining silence.
const STAND_INS: usize = 64;

/// Encoded audio.
pub struct Encoded {
    /// A row for each position.
    pub(super) states: Vec<f32>,
    /// The logarithm of how many positions each row stands for.
    pub(super) emphasis: Vec<f32>,
}

/// Whisper's encoder.
pub struct Encoder {
    spectrogram: Spectrogram,
    bands: usize,
    convolutions: [Linear; 2],
    positions: Vec<f32>,
    layers: Vec<(Projections, FeedForward)>,
    norm: Norm,
}

impl Encoder {
    /// Loads and quantises the encoder.
    pub fn load(checkpoint: &Checkpoint) -> Result<Self, Fault> {
        let config = &checkpoint.config;
        let convolution = |name, inputs| Linear::load(checkpoint, "encoder", &[name], &[config.width, inputs, 3]);
        let layer = |index| {
            let name = format!("encoder.layers.{index}");
            let attention = Projections::load(checkpoint, &format!("{name}.self_attn"), Projections::ALL)?;
            Ok((attention, FeedForward::load(checkpoint, &name, config.encoder_ffn_dim)?))
        };
        Ok(Self {
            convolutions: [convolution("conv1", config.bands)?, convolution("conv2", config.width)?],
            spectrogram: Spectrogram::new(config.bands),
            bands: config.bands,
            positions: checkpoint.tensor("encoder.embed_positions.weight", &[POSITIONS, config.width])?,
            layers: (0..config.encoder_layers).into_par_iter().map(layer).collect::<Result<_, Fault>>()?,
            norm: Norm::load(checkpoint, "encoder.layer_norm")?,
        })
    }

    /// Encodes up to 30 seconds.
    pub fn encode(&self, samples: &[f32]) -> Result<Encoded, Fault> {
        let width = self.positions.len() / POSITIONS;
        let computed = (samples.len().div_ceil(STRIDE * HOP) + TAIL).min(POSITIONS);
        // One position more, because the convolutions' last one sees the edge.
        let levels = self.spectrogram.of(samples, (computed + 1) * STRIDE)?;
        let frames = activated(&self.convolutions[0], &neighbourhoods(&levels, self.bands, 1))?;
        let mut states = activated(&self.convolutions[1], &neighbourhoods(&frames, width, STRIDE))?;
        states.truncate(computed * width);
        let silence = states[(computed - 1) * width..].to_vec();
        add(&mut states, &self.positions);

        let mut emphasis = vec![0.0; computed];
        let rest = POSITIONS - computed;
        let stand_ins = rest.min(STAND_INS);
        for index in 1..=stand_ins {
            let position = &self.positions[(computed + index * rest / stand_ins - 1) * width..];
            states.extend(silence.iter().zip(position).map(|(silence, position)| silence + position));
            emphasis.push((rest as f32 / stand_ins as f32).ln());
        }

        for (attention, feed_forward) in &self.layers {
            let rows = attention.project(&states)?;
            let mixed = Memory::new(&rows, 3 * width, width)?.attend(&rows, 3 * width, Sight::Weighted(&emphasis))?;
            attention.merge(&mixed, &mut states)?;
            feed_forward.update(&mut states)?;
        }
        Ok(Encoded { states: self.norm.apply(&states), emphasis })
    }
}

/// Every `stride`th row interleaved with the rows on either side, which makes a convolution a linear layer.
fn neighbourhoods(matrix: &[f32], width: usize, stride: usize) -> Vec<f32> {
    let edge = vec![0.0; width];
    let rows: Vec<&[f32]> = [&edge[..]].into_iter().chain(matrix.chunks_exact(width)).chain([&edge[..]]).collect();
    let mut triples = Vec::with_capacity(matrix.len() / stride);
    for [before, row, after] in rows.array_windows().step_by(stride) {
        triples.extend(before.iter().zip(*row).zip(*after).map(|((&before, &value), &after)| [before, value, after]));
    }
    triples.into_flattened()
}
