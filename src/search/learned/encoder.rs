//! all-MiniLM-L6-v2, or another BERT-style sentence encoder in ONNX, on rten.

use super::SentenceEncoder;
use rten::{Model, ModelOptions};
use rten_tensor::{NdTensor, prelude::*};
use rten_text::models::{Model as _, WordPiece};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::{fmt, fs, path::Path};

/// Sentences of one length are encoded this many at a time.
const BATCH: usize = 64;

/// A sentence is cut off after this many word pieces.
const MAX_PIECES: usize = 128;

/// A sentence encoder's files cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("the sentence encoder cannot be used: {0}")]
pub struct EncoderError(String);

/// What is needed of `tokenizer.json`. rten's own reader gives a tokenizer that threads cannot share.
#[derive(Deserialize)]
struct TokenizerFile {
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: HashMap<String, u32>,
}

fn unusable(error: impl fmt::Display) -> EncoderError {
    EncoderError(error.to_string())
}

/// A transformer whose outputs are averaged over a sentence.
pub struct MiniLm {
    model: Model,
    pieces: WordPiece,
}

impl fmt::Debug for MiniLm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MiniLm").finish_non_exhaustive()
    }
}

impl MiniLm {
    /// Loads the model in a folder that is laid out as on Hugging Face.
    pub fn load(folder: &Path) -> Result<Self, EncoderError> {
        let model =
            ModelOptions::with_all_ops().prepack_weights(true).load_file(folder.join("onnx/model_quantized.onnx"));
        let file: TokenizerFile =
            serde_json::from_slice(&fs::read(folder.join("tokenizer.json")).map_err(unusable)?).map_err(unusable)?;
        Ok(Self {
            model: model.map_err(unusable)?,
            pieces: WordPiece::from_vocab(file.model.vocab, Default::default()),
        })
    }

    /// For each of some sentences of `length` pieces, the direction of the sum of its outputs.
    fn run(&self, pieces: Vec<i32>, length: usize) -> Option<Vec<Vec<f32>>> {
        let shape = [pieces.len().checked_div(length)?, length];
        let inputs = [
            ("input_ids", NdTensor::from_data(shape, pieces)),
            ("attention_mask", NdTensor::full(shape, 1)),
            ("token_type_ids", NdTensor::zeros(shape)),
        ];
        let inputs = inputs.into_iter().map(|(name, tensor)| Some((self.model.find_node(name)?, tensor.into())));
        let (inputs, outputs) = (inputs.collect::<Option<_>>()?, [*self.model.output_ids().first()?]);
        // A rayon worker that waited for rten's own pool would take up further jobs meanwhile, each on top of the last,
        // until its stack ran out. Waiting for a plain thread only blocks.
        let run = || self.model.run_n(inputs, outputs, None).ok();
        let [output] = match rayon::current_thread_index() {
            Some(_) => std::thread::scope(|scope| scope.spawn(run).join().ok())??,
            None => run()?,
        };
        let output = NdTensor::<f32, 3>::try_from(output).ok()?;
        let direction = |outputs: rten_tensor::NdTensorView<f32, 2>| {
            let sum: Vec<f32> = outputs.axis_iter(1).map(|unit| unit.iter().sum()).collect();
            let size = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
            sum.into_iter().map(|value| value / size).collect()
        };
        Some(output.axis_iter(0).map(direction).collect())
    }
}

impl SentenceEncoder for MiniLm {
    fn encode(&self, sentences: &[String]) -> Option<Vec<Vec<f32>>> {
        let mut by_length = BTreeMap::<_, Vec<_>>::new();
        for (position, sentence) in sentences.iter().enumerate() {
            let mut pieces = vec![self.pieces.get_token_id("[CLS]")?];
            for word in sentence.replace(',', " ,").split_whitespace() {
                pieces.extend(self.pieces.encode(word).ok()?);
            }
            pieces.truncate(MAX_PIECES);
            pieces.push(self.pieces.get_token_id("[SEP]")?);
            by_length.entry(pieces.len()).or_default().push((position, pieces));
        }
        let mut vectors = vec![Vec::new(); sentences.len()];
        for (&length, alike) in &by_length {
            for batch in alike.chunks(BATCH) {
                let pieces = batch.iter().flat_map(|(_, pieces)| pieces).map(|&piece| piece as i32).collect();
                for ((position, _), vector) in batch.iter().zip(self.run(pieces, length)?) {
                    vectors[*position] = vector;
                }
            }
        }
        Some(vectors)
    }
}
