use rubato::{Fft, FixedSync, Resampler, audioadapter_buffers::direct::InterleavedSlice};

use super::{AudioError, CHANNELS, RATES};

/// Downmixes and resamples a stream, piece by piece. Files, the microphone and the voice all go through it.
pub struct Converter {
    channels: usize,
    /// The first channels of a frame whose rest is still to come.
    unmixed: Vec<f32>,
    /// Mono samples that do not yet fill one of the resampler's chunks.
    waiting: Vec<f32>,
    /// None when the rates are equal.
    resampler: Option<Fft<f32>>,
    /// How much of the resampler's delay is still to be cut from the output.
    delay: usize,
    taken: usize,
    given: usize,
}

impl Converter {
    /// Converts `channels` interleaved channels at `rate` into one at `new_rate`.
    pub fn new(rate: u32, channels: u16, new_rate: u32) -> Result<Self, AudioError> {
        if let Some(rate) = [rate, new_rate].into_iter().find(|rate| !RATES.contains(rate)) {
            return Err(AudioError::Rate(rate));
        }
        if !CHANNELS.contains(&channels) {
            return Err(AudioError::Channels(channels));
        }
        let chunk = rate as usize / 50;
        let resampler = (rate != new_rate)
            .then(|| Fft::new(rate as usize, new_rate as usize, chunk, 1, FixedSync::Both))
            .transpose()
            .map_err(refused)?;
        let delay = resampler.as_ref().map_or(0, Resampler::output_delay);
        let channels = usize::from(channels);
        Ok(Self { channels, unmixed: Vec::new(), waiting: Vec::new(), resampler, delay, taken: 0, given: 0 })
    }

    /// Takes more samples and gives as many as are ready, all finite and between -1 and 1.
    pub fn push(&mut self, interleaved: &[f32]) -> Result<Vec<f32>, AudioError> {
        // One NaN would spread through the resampler's whole chunk.
        self.unmixed
            .extend(interleaved.iter().map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }));
        let frames = self.unmixed.chunks_exact(self.channels);
        let count = frames.len();
        self.waiting.extend(frames.map(|frame| frame.iter().sum::<f32>() / frame.len() as f32));
        self.unmixed.drain(..count * self.channels);
        self.taken += count;
        self.resample()
    }

    /// Gives the rest, so that the output lasts exactly as long as the input.
    pub fn finish(mut self) -> Result<Vec<f32>, AudioError> {
        let Some(resampler) = &self.resampler else { return Ok(Vec::new()) };
        let chunk = resampler.input_frames_next();
        let owed = ((self.taken as f64 * resampler.resample_ratio()).round() as usize).saturating_sub(self.given);
        let mut rest = Vec::new();
        while rest.len() < owed {
            self.waiting.resize(chunk, 0.0);
            rest.extend(self.resample()?);
        }
        rest.truncate(owed);
        Ok(rest)
    }

    fn resample(&mut self) -> Result<Vec<f32>, AudioError> {
        let Some(resampler) = &mut self.resampler else { return Ok(std::mem::take(&mut self.waiting)) };
        let size = resampler.input_frames_next();
        let mut output = Vec::new();
        for chunk in self.waiting.chunks_exact(size) {
            let input = InterleavedSlice::new(chunk, 1, size).map_err(refused)?;
            let resampled = resampler.process(&input, None).map_err(refused)?.take_data();
            output.extend(resampled.iter().skip(self.delay).map(|sample| sample.clamp(-1.0, 1.0)));
            self.delay = self.delay.saturating_sub(resampled.len());
        }
        self.waiting.drain(..self.waiting.len() / size * size);
        self.given += output.len();
        Ok(output)
    }
}

fn refused(error: impl ToString) -> AudioError {
    AudioError::Resample(error.to_string())
}
