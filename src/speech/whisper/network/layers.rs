//! The parts that encoder and decoder layers share.

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::super::{checkpoint::Checkpoint, fault::Fault};
use super::linear::Linear;
use super::simd::{add, sum, vectorised};

/// Layer normalisation.
pub struct Norm {
    gain: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    /// Loads the normalisation called `name`.
    pub fn load(checkpoint: &Checkpoint, name: &str) -> Result<Self, Fault> {
        let part = |part| checkpoint.tensor(&format!("{name}.{part}"), &[checkpoint.config.width]);
        Ok(Self { gain: part("weight")?, bias: part("bias")? })
    }

    /// Each row of `input`, normalised.
    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        let mut output = input.to_vec();
        vectorised(
            #[inline(always)]
            || {
                for row in output.chunks_exact_mut(self.gain.len()) {
                    let mean = sum(row, |value| value) / row.len() as f32;
                    let variance = sum(row, |value| (value - mean) * (value - mean)) / row.len() as f32;
                    let scale = (variance + 1e-5).sqrt().recip();
                    for ((value, gain), bias) in row.iter_mut().zip(&self.gain).zip(&self.bias) {
                        *value = (*value - mean) * scale * gain + bias;
                    }
                }
            },
        );
        output
    }
}

/// A linear layer's output after Whisper's activation function.
pub fn activated(layer: &Linear, input: &[f32]) -> Result<Vec<f32>, Fault> {
    let mut output = layer.apply(input)?;
    Gelu {}.map_mut(&mut output);
    Ok(output)
}

/// The two linear layers that end a transformer layer.
pub struct FeedForward {
    norm: Norm,
    expand: Linear,
    contract: Linear,
}

impl FeedForward {
    /// Loads those of `layer`, with `hidden` units between them.
    pub fn load(checkpoint: &Checkpoint, layer: &str, hidden: usize) -> Result<Self, Fault> {
        let width = checkpoint.config.width;
        Ok(Self {
            norm: Norm::load(checkpoint, &format!("{layer}.final_layer_norm"))?,
            expand: Linear::load(checkpoint, layer, &["fc1"], &[hidden, width])?,
            contract: Linear::load(checkpoint, layer, &["fc2"], &[width, hidden])?,
        })
    }

    /// Adds their output to `state`, a few rows at a time so that the hidden units stay in the cache.
    pub fn update(&self, state: &mut [f32]) -> Result<(), Fault> {
        state.par_chunks_mut(64 * self.contract.outputs()).try_for_each(|rows| {
            let change = self.contract.apply(&activated(&self.expand, &self.norm.apply(rows))?)?;
            add(rows, &change);
            Ok(())
        })
    }
}

/// The layers on either side of an attention step.
pub struct Projections {
    norm: Norm,
    input: Linear,
    output: Linear,
}

impl Projections {
    /// The inputs of self-attention: each projected row is a query, a key and a value.
    pub const ALL: &[&str] = &["q_proj", "k_proj", "v_proj"];

    /// Loads the attention called `name`, projecting to `inputs`.
    pub fn load(checkpoint: &Checkpoint, name: &str, inputs: &[&str]) -> Result<Self, Fault> {
        let shape = [checkpoint.config.width; 2];
        Ok(Self {
            norm: Norm::load(checkpoint, &format!("{name}_layer_norm"))?,
            input: Linear::load(checkpoint, name, inputs, &shape)?,
            output: Linear::load(checkpoint, name, &["out_proj"], &shape)?,
        })
    }

    /// The rows that attention takes.
    pub fn project(&self, state: &[f32]) -> Result<Vec<f32>, Fault> {
        self.input.apply(&self.norm.apply(state))
    }

    /// Adds what attention gave to `state`.
    pub fn merge(&self, mixed: &[f32], state: &mut [f32]) -> Result<(), Fault> {
        add(state, &self.output.apply(mixed)?);
        Ok(())
    }
}
