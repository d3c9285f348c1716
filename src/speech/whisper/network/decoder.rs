//! Predicts the next token for several hypotheses at once, so that the weights are read once for all of them.

use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_vecmath::LogSoftmax;

use super::super::vocabulary::{Token, Vocabulary};
use super::super::{checkpoint::Checkpoint, fault::Fault};
use super::attention::{Memory, attend_along};
use super::encoder::Encoded;
use super::layers::{FeedForward, Norm, Projections};
use super::linear::{Linear, Quantised};

/// The most tokens in a prompt and a hypothesis together.
const POSITIONS: usize = 448;

/// The tokens that a hypothesis has been through, as rows of a [`Decoding`]'s cache. Branching copies no keys or values.
#[derive(Clone, Default)]
pub struct Trail(Vec<usize>);

impl Trail {
    /// Whether the model has no position for another token.
    pub fn is_full(&self) -> bool {
        self.0.len() >= POSITIONS
    }
}

struct Layer {
    on_tokens: Projections,
    on_audio: Projections,
    audio_keys_and_values: Linear,
    feed_forward: FeedForward,
}

/// Whisper's decoder, for the tokens of a [`Vocabulary`].
pub struct Decoder {
    width: usize,
    embeddings: Quantised,
    positions: Vec<f32>,
    layers: Vec<Layer>,
    norm: Norm,
    output: Linear,
}

impl Decoder {
    /// Loads and quantises the decoder.
    pub fn load(checkpoint: &Checkpoint, vocabulary: &Vocabulary) -> Result<Self, Fault> {
        let (config, width) = (&checkpoint.config, checkpoint.config.width);
        let layer = |index| {
            let name = format!("decoder.layers.{index}");
            let on_audio = format!("{name}.encoder_attn");
            Ok(Layer {
                on_tokens: Projections::load(checkpoint, &format!("{name}.self_attn"), Projections::ALL)?,
                on_audio: Projections::load(checkpoint, &on_audio, &["q_proj"])?,
                audio_keys_and_values: Linear::load(checkpoint, &on_audio, &["k_proj", "v_proj"], &[width, width])?,
                feed_forward: FeedForward::load(checkpoint, &name, config.decoder_ffn_dim)?,
            })
        };
        let mut embeddings = Quantised::default();
        checkpoint.read_rows("decoder.embed_tokens.weight", &[config.vocab_size, width], |id, row| {
            if vocabulary.keeps(id) {
                embeddings.push(row);
            }
        })?;
        Ok(Self {
            width,
            output: Linear::new(&embeddings)?,
            embeddings,
            positions: checkpoint.tensor("decoder.embed_positions.weight", &[POSITIONS, width])?,
            layers: (0..config.decoder_layers).into_par_iter().map(layer).collect::<Result<_, Fault>>()?,
            norm: Norm::load(checkpoint, "decoder.layer_norm")?,
        })
    }

    /// Begins decoding some audio.
    pub fn listen(&self, audio: &Encoded) -> Result<Decoding<'_>, Fault> {
        let memory = |layer: &Layer| {
            Memory::new(&layer.audio_keys_and_values.apply(&audio.states)?, self.width, &audio.emphasis)
        };
        let audio = self.layers.iter().map(memory).collect::<Result<_, _>>()?;
        Ok(Decoding { decoder: self, audio, caches: vec![Vec::new(); self.layers.len()], rows: 0 })
    }
}

/// The decoder at work on one stretch of audio.
pub struct Decoding<'a> {
    decoder: &'a Decoder,
    /// The audio, as each layer attends to it.
    audio: Vec<Memory>,
    /// For each layer, the query, key and value of every token fed so far, whatever its hypothesis.
    caches: Vec<Vec<f32>>,
    rows: usize,
}

impl Decoding<'_> {
    /// Feeds a sequence. Returns its trail and the log-probabilities of the tokens that follow its last `wanted` ones.
    pub fn begin(&mut self, tokens: &[Token], wanted: usize) -> Result<(Trail, Vec<f32>), Fault> {
        let trail = Trail((self.rows..self.rows + tokens.len()).collect());
        let steps: Vec<_> = tokens.iter().enumerate().map(|(index, &token)| (token, &trail.0[..=index])).collect();
        let states = self.feed(&steps)?;
        let predictions = self.predict(&states[(tokens.len() - wanted) * self.decoder.width..])?;
        Ok((trail, predictions))
    }

    /// Adds a token to each trail, none of them full. Returns a row of next-token log-probabilities for each.
    pub fn extend<'t>(&mut self, trails: impl Iterator<Item = (Token, &'t mut Trail)>) -> Result<Vec<f32>, Fault> {
        let step = |((token, trail), row): ((Token, &'t mut Trail), usize)| {
            trail.0.push(row);
            (token, trail.0.as_slice())
        };
        let steps: Vec<_> = trails.zip(self.rows..).map(step).collect();
        let states = self.feed(&steps)?;
        self.predict(&states)
    }

    fn feed(&mut self, steps: &[(Token, &[usize])]) -> Result<Vec<f32>, Fault> {
        let Decoder { width, embeddings, positions, layers, .. } = self.decoder;
        let mut states = Vec::with_capacity(steps.len() * width);
        for (token, trail) in steps {
            let position = &positions[(trail.len() - 1) * width..];
            states.extend(embeddings.row(*token).zip(position).map(|(token, position)| token + position));
        }
        for ((layer, audio), cache) in layers.iter().zip(&self.audio).zip(&mut self.caches) {
            layer.on_tokens.update(&mut states, |rows| {
                cache.extend_from_slice(rows);
                let mut mixed = vec![0.0; steps.len() * width];
                mixed.par_chunks_mut(*width).zip(steps).for_each(|(mixed, step)| attend_along(cache, step.1, mixed));
                Ok(mixed)
            })?;
            layer.on_audio.update(&mut states, |queries| audio.attend(queries, *width))?;
            layer.feed_forward.update(&mut states)?;
        }
        self.rows += steps.len();
        Ok(states)
    }

    fn predict(&self, states: &[f32]) -> Result<Vec<f32>, Fault> {
        let mut scores = self.decoder.output.apply(&self.decoder.norm.apply(states))?;
        for row in scores.chunks_exact_mut(self.decoder.output.outputs()) {
            LogSoftmax::new_mut(row).dispatch();
        }
        Ok(scores)
    }
}
