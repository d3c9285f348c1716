//! Sound from any source becomes one utterance: mono samples between -1 and 1 at [`SAMPLE_RATE`].

mod converter;
mod wav;

use std::{ops::RangeInclusive, path::PathBuf};

pub use converter::Converter;
pub use wav::{read_wav, write_wav};

use super::SAMPLE_RATE;

/// The longest utterance, in seconds.
pub const MAX_SECONDS: u32 = 60;
/// The sample rates accepted, in hertz.
pub const RATES: RangeInclusive<u32> = 4_000..=384_000;
/// The channel counts accepted.
pub const CHANNELS: RangeInclusive<u16> = 1..=64;

/// Nothing that stays below this (-60 dB) is speech.
pub(super) const SILENT_PEAK: f32 = 0.001;

/// Why sound could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum AudioError {
    /// A file is missing, or is no WAV of integer or 32-bit float samples.
    #[error("cannot read {path} as a WAV file: {reason}")]
    Read {
        /// The file.
        path: PathBuf,
        /// What the reader said.
        reason: String,
    },
    /// A file could not be written.
    #[error("cannot write {path}: {reason}")]
    Write {
        /// The file.
        path: PathBuf,
        /// What the writer said.
        reason: String,
    },
    /// The sound lasts more than [`MAX_SECONDS`].
    #[error("the audio is longer than {MAX_SECONDS} seconds, the limit for one utterance")]
    TooLong,
    /// The sample rate is outside [`RATES`].
    #[error("a sample rate of {0} Hz is not supported; use {min} to {max} Hz", min = RATES.start(), max = RATES.end())]
    Rate(u32),
    /// The channel count is outside [`CHANNELS`].
    #[error("audio with {0} channels is not supported; use 1 to {max}", max = CHANNELS.end())]
    Channels(u16),
    /// The resampler refused its input.
    #[error("the audio could not be resampled: {0}")]
    Resample(String),
}

/// Makes an utterance of raw samples between -1 and 1, with the channels interleaved.
pub fn from_samples(interleaved: &[f32], rate: u32, channels: u16) -> Result<Vec<f32>, AudioError> {
    let mut converter = Converter::new(rate, channels, SAMPLE_RATE)?;
    if interleaved.len() > most_samples(rate, channels) {
        return Err(AudioError::TooLong);
    }
    let mut samples = converter.push(interleaved)?;
    samples.extend(converter.finish()?);
    Ok(samples)
}

fn most_samples(rate: u32, channels: u16) -> usize {
    MAX_SECONDS as usize * rate as usize * usize::from(channels)
}

/// A sample as 16-bit PCM. The cast saturates.
pub(super) fn to_pcm(sample: f32) -> i16 {
    (sample * 32_768.0).round() as i16
}

pub(super) fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

/// What is wrong with a recording, so that the player can be told why little was heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// It has no samples.
    #[error("the recording is empty")]
    Empty,
    /// It never rises above -60 dB.
    #[error("the recording is silent; the microphone may be muted or not allowed")]
    Silent,
    /// More than one sample in a hundred is at full scale.
    #[error("the recording is too loud; turn the microphone down or move away from it")]
    Clipped,
}

impl Flaw {
    /// The flaw of an utterance, if it has one.
    pub fn of(samples: &[f32]) -> Option<Self> {
        // Resampling leaves ripples on a flat top, so "full scale" has a margin.
        let clipped = samples.iter().filter(|sample| sample.abs() > 0.97).count();
        if samples.is_empty() {
            Some(Self::Empty)
        } else if peak(samples) < SILENT_PEAK {
            Some(Self::Silent)
        } else {
            (clipped * 100 > samples.len()).then_some(Self::Clipped)
        }
    }
}
