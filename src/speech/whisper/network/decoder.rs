//! Predicts the next token for several hypotheses at once, so that the weights are read once for all of them.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::super::vocabulary::{Token, Vocabulary};
use super::super::{checkpoint::Checkpoint, fault::Fault};
use super::attention::{Memory, Sight};
use super::encoder::Encoded;
use super::layers::{FeedForward, Norm, Projections};
use super::linear::{Linear, Quantised};
use super::simd::log_softmax;

/// The most tokens in a prompt and a hypothesis together.
const POSITIONS: usize = 448;

/// The tokens that a hypothesis has been through after the prompt, as rows of a [`Decoding`]'s cache.
/// Branching a hypothesis copies these numbers, not keys and values.
pub type Trail = Vec<usize>;

/// The decoder's state for one stretch of audio.
pub struct Decoding {
    emphasis: Vec<f32>,
    layers: Vec<Recollection>,
}

impl Decoding {
    /// How many tokens may follow the prompt.
    pub fn room(&self) -> usize {
        POSITIONS - self.layers[0].prompt.positions()
    }

    fn forget_tokens(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.cache = Vec::new());
    }
}

/// What one layer attends to.
struct Recollection {
    audio: Memory,
    prompt: Memory,
    /// The query, key and value of every token since the prompt, whatever its hypothesis.
    cache: Vec<f32>,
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

    /// Begins decoding some audio by reading a prompt.
    pub fn begin(&self, audio: &Encoded, prompt: &[Token]) -> Result<Decoding, Fault> {
        let (width, emphasis) = (self.width, audio.emphasis.clone());
        let mut states = self.embed(prompt.iter().copied().zip(0..));
        let mut layers = Vec::new();
        for layer in &self.layers {
            let audio = Memory::new(&layer.audio_keys_and_values.apply(&audio.states)?, 2 * width, width)?;
            let rows = layer.on_tokens.project(&states)?;
            let prompt = Memory::new(&rows, 3 * width, width)?;
            // Of the last layer, only keys and values are needed.
            if layers.len() + 1 < self.layers.len() {
                layer.on_tokens.merge(&prompt.attend(&rows, 3 * width, Sight::Causal)?, &mut states)?;
                self.listen(layer, &audio, &emphasis, &mut states)?;
            }
            layers.push(Recollection { audio, prompt, cache: Vec::new() });
        }
        Ok(Decoding { emphasis, layers })
    }

    /// The log-probabilities of the token after `token` when nothing precedes it, not even the prompt.
    pub fn predict_unprompted(&self, decoding: &Decoding, token: Token) -> Result<Vec<f32>, Fault> {
        let mut state = self.embed([(token, 0)].into_iter());
        for (layer, recollection) in self.layers.iter().zip(&decoding.layers) {
            // A lone token attends only to itself, so its mix is its own value.
            layer.on_tokens.merge(&layer.on_tokens.project(&state)?[2 * self.width..], &mut state)?;
            self.listen(layer, &recollection.audio, &decoding.emphasis, &mut state)?;
        }
        self.predict(&state)
    }

    /// Adds a token to each trail, for which there must be room. Returns a row of next-token log-probabilities for each.
    pub fn extend<'a>(
        &self,
        decoding: &mut Decoding,
        steps: impl Iterator<Item = (Token, &'a mut Trail)>,
    ) -> Result<Vec<f32>, Fault> {
        let (mut tokens, mut trails) = (Vec::new(), Vec::new());
        for ((token, trail), row) in steps.zip(decoding.layers[0].cache.len() / (3 * self.width)..) {
            trail.push(row);
            tokens.push(token);
            trails.push(trail.as_slice());
        }
        self.predict(&self.feed(decoding, &tokens, &trails)?)
    }

    /// For each sequence that might follow the prompt, the log-probability of its tokens after the first.
    ///
    /// Shared beginnings are computed once, all in one batch. Earlier trails through `decoding` become void.
    pub fn score(&self, decoding: &mut Decoding, sequences: &[Vec<Token>]) -> Result<Vec<f32>, Fault> {
        decoding.forget_tokens();
        let mut beginnings = IndexMap::<&[Token], Trail>::new();
        for tokens in sequences {
            let mut trail = Trail::new();
            for length in 1..tokens.len() {
                let entry = beginnings.entry(&tokens[..length]);
                trail.push(entry.index());
                entry.or_insert_with(|| trail.clone());
            }
        }
        let (tokens, trails): (Vec<_>, Vec<_>) =
            beginnings.iter().map(|(tokens, trail)| (tokens[tokens.len() - 1], trail.as_slice())).unzip();
        let states = self.feed(decoding, &tokens, &trails);
        decoding.forget_tokens();

        let mut scores = vec![0.0; sequences.len()];
        let mut beginnings = beginnings.keys();
        // A row of predictions is as long as the vocabulary, so only a few exist at once.
        for states in states?.chunks(16 * self.width) {
            for (predictions, beginning) in self.predict(states)?.chunks(self.output.outputs()).zip(&mut beginnings) {
                for (score, tokens) in scores.iter_mut().zip(sequences) {
                    if let Some([next, ..]) = tokens.strip_prefix(*beginning) {
                        *score += predictions[*next];
                    }
                }
            }
        }
        Ok(scores)
    }

    /// Caches a row for each token, which its trail already ends in, and returns the tokens' final states.
    fn feed(&self, decoding: &mut Decoding, tokens: &[Token], trails: &[&[usize]]) -> Result<Vec<f32>, Fault> {
        let positions = trails.iter().map(|trail| POSITIONS - decoding.room() + trail.len() - 1);
        let mut states = self.embed(tokens.iter().copied().zip(positions));
        for (layer, Recollection { audio, prompt, cache }) in self.layers.iter().zip(&mut decoding.layers) {
            let rows = layer.on_tokens.project(&states)?;
            cache.extend_from_slice(&rows);
            let mixed = prompt.attend(&rows, 3 * self.width, Sight::Branching { cache, trails })?;
            layer.on_tokens.merge(&mixed, &mut states)?;
            self.listen(layer, audio, &decoding.emphasis, &mut states)?;
        }
        Ok(states)
    }

    fn embed(&self, tokens_and_positions: impl Iterator<Item = (Token, usize)>) -> Vec<f32> {
        let mut states = Vec::new();
        for (token, position) in tokens_and_positions {
            let position = &self.positions[position * self.width..];
            states.extend(self.embeddings.row(token).zip(position).map(|(token, position)| token + position));
        }
        states
    }

    /// The rest of a layer after self-attention.
    fn listen(&self, layer: &Layer, audio: &Memory, emphasis: &[f32], states: &mut [f32]) -> Result<(), Fault> {
        let mixed = audio.attend(&layer.on_audio.project(states)?, self.width, Sight::Weighted(emphasis))?;
        layer.on_audio.merge(&mixed, states)?;
        layer.feed_forward.update(states)
    }

    fn predict(&self, states: &[f32]) -> Result<Vec<f32>, Fault> {
        let mut scores = self.output.apply(&self.norm.apply(states))?;
        scores.par_chunks_mut(self.output.outputs()).for_each(log_softmax);
        Ok(scores)
    }
}
