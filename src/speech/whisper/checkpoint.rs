//! Reads a model's sizes and weights as the hub publishes them.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use safetensors::{Dtype, tensor::Metadata};
use serde::Deserialize;

use super::fault::Fault;

const CONFIG: &str = "config.json";
const WEIGHTS: &str = "model.safetensors";

/// The sizes that differ between Whisper models.
#[derive(Deserialize)]
pub struct Config {
    #[serde(rename = "d_model")]
    pub width: usize,
    #[serde(rename = "num_mel_bins")]
    pub bands: usize,
    pub encoder_layers: usize,
    pub decoder_layers: usize,
    pub encoder_ffn_dim: usize,
    pub decoder_ffn_dim: usize,
    pub vocab_size: usize,
}

/// A weights file, read a piece at a time so that its 32-bit numbers are never all in memory.
pub struct Checkpoint {
    pub config: Config,
    path: PathBuf,
    tensors: Metadata,
    data_start: u64,
}

impl Checkpoint {
    /// Reads the configuration and the weights' table of contents.
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        let text = std::fs::read(folder.join(CONFIG)).map_err(|error| Fault::in_file(CONFIG, error))?;
        let config: Config = serde_json::from_slice(&text).map_err(|error| Fault::in_file(CONFIG, error))?;
        let Config { width, bands, encoder_layers, decoder_layers, encoder_ffn_dim, decoder_ffn_dim, .. } = config;
        let sizes = [width, bands, encoder_layers, decoder_layers, encoder_ffn_dim, decoder_ffn_dim];
        if sizes.iter().any(|size| !(1..=8192).contains(size)) || !width.is_multiple_of(super::network::HEAD) {
            return Err(Fault::in_file(CONFIG, "these are not the sizes of a Whisper model"));
        }
        let path = folder.join(WEIGHTS);
        let (tensors, data_start) = read_header(&path).map_err(|error| Fault::in_file(WEIGHTS, error))?;
        Ok(Self { config, path, tensors, data_start })
    }

    /// The whole of a tensor, which must have this shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Fault> {
        let mut values = Vec::new();
        self.read_rows(name, shape, |_, row| values.extend_from_slice(row))?;
        Ok(values)
    }

    /// Visits each slice of a tensor along its first dimension, with its index.
    pub fn read_rows(&self, name: &str, shape: &[usize], mut visit: impl FnMut(usize, &[f32])) -> Result<(), Fault> {
        let fault = |reason: String| Fault::in_file(WEIGHTS, format!("{name} {reason}"));
        let info = self.tensors.info(&format!("model.{name}")).ok_or_else(|| fault("is missing".into()))?;
        if info.dtype != Dtype::F32 || info.shape != shape {
            return Err(fault(format!("is {:?} {:?}, not F32 {shape:?}", info.dtype, info.shape)));
        }
        let unreadable = |error: std::io::Error| fault(format!("cannot be read: {error}"));
        let mut file = File::open(&self.path).map_err(unreadable)?;
        file.seek(SeekFrom::Start(self.data_start + info.data_offsets.0 as u64)).map_err(unreadable)?;

        const ROWS_AT_ONCE: usize = 64;
        let (rows, width) = (shape[0], shape[1..].iter().product::<usize>());
        let (mut bytes, mut values) = (Vec::new(), Vec::new());
        for first in (0..rows).step_by(ROWS_AT_ONCE) {
            bytes.resize(ROWS_AT_ONCE.min(rows - first) * width * size_of::<f32>(), 0);
            file.read_exact(&mut bytes).map_err(unreadable)?;
            values.clear();
            values.extend(bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)));
            // Trained weights are small. Counting has no early exit, so it compiles to SIMD.
            if values.iter().filter(|value| value.abs() < 1e4).count() != values.len() {
                return Err(fault("holds damaged numbers".into()));
            }
            values.chunks_exact(width).zip(first..).for_each(|(row, index)| visit(index, row));
        }
        Ok(())
    }
}

/// The table of contents, and where the numbers begin.
fn read_header(path: &Path) -> std::io::Result<(Metadata, u64)> {
    let mut file = File::open(path)?;
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let tensors: Metadata = serde_json::from_reader(std::io::BufReader::new((&file).take(length)))?;
    let data_start = length.saturating_add(8);
    if data_start.checked_add(tensors.data_len() as u64) != Some(file.metadata()?.len()) {
        return Err(std::io::Error::other("the file is not as long as its header says"));
    }
    Ok((tensors, data_start))
}
