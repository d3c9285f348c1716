//! What a `hear` request holds: words, a WAV's path or samples.

use super::error::RpcError;
use crate::compile::Compiled;
use crate::moves::Heard;
use crate::record::Speech;
use crate::speech::{self, Engine, SAMPLE_RATE, Transcriber, audio};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

#[derive(Deserialize)]
pub(super) struct Hear {
    alternatives: Option<Vec<String>>,
    audio: Option<PathBuf>,
    /// Little-endian 16-bit PCM, in Base64.
    samples: Option<String>,
    rate: Option<u32>,
    channels: Option<u16>,
}

/// Turns requests into hypotheses. Its clones take turns with one model, however many games there are.
#[derive(Clone)]
pub(super) struct Hearing {
    engine: Engine,
    /// Loaded by the first request with audio, so that typing needs no model.
    transcriber: Arc<Mutex<Option<Box<dyn Transcriber>>>>,
    may_read_files: bool,
}

impl Hearing {
    pub fn new(engine: Engine) -> Self {
        Self { engine, transcriber: Arc::default(), may_read_files: true }
    }

    /// The same recogniser, for a caller who has no right to this machine's files.
    #[cfg(feature = "websocket")]
    pub fn for_stranger(&self) -> Self {
        Self { may_read_files: false, ..self.clone() }
    }

    pub fn heard(&self, request: Hear, compiled: &Compiled) -> Result<(Heard, Option<Speech>), RpcError> {
        let (rate, channels) = (request.rate.unwrap_or(SAMPLE_RATE), request.channels.unwrap_or(1));
        let samples = match (request.alternatives, request.audio, request.samples) {
            (Some(alternatives), None, None) => return Ok((alternatives.into(), None)),
            (None, Some(path), None) if self.may_read_files => audio::read_wav(&path)?,
            (None, Some(_), None) => return Err(RpcError::PathOverNetwork),
            (None, None, Some(text)) => audio::from_samples(&decode(&text, channels)?, rate, channels)?,
            _ => return Err(RpcError::Params("give one of `alternatives`, `audio` and `samples`".into())),
        };
        let mut kept = self.transcriber.lock().unwrap_or_else(PoisonError::into_inner);
        let mut transcriber = kept.take().map_or_else(|| speech::open(self.engine, &compiled.sentences()), Ok)?;
        let (began, duration) = (Instant::now(), Duration::from_secs(samples.len() as u64) / SAMPLE_RATE);
        // One that fails is not put back, since it may still hold this caller's sound.
        let heard = transcriber.transcribe(&samples)?;
        let speech = Speech { engine: transcriber.name().into(), duration, latency: began.elapsed() };
        *kept = Some(transcriber);
        Ok((heard, Some(speech)))
    }
}

fn decode(text: &str, channels: u16) -> Result<Vec<f32>, RpcError> {
    let bytes =
        BASE64_STANDARD.decode(text).map_err(|error| RpcError::Params(format!("`samples` is not Base64: {error}")))?;
    if bytes.len() % (2 * usize::from(channels.max(1))) != 0 {
        return Err(RpcError::Params("`samples` must hold two bytes for each channel of each frame".into()));
    }
    Ok(bytes.as_chunks().0.iter().map(|pair| f32::from(i16::from_le_bytes(*pair)) / 32_768.0).collect())
}
