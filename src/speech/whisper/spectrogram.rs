//! Whisper's input: a log-mel spectrogram at a hundred frames a second.

use std::f32::consts::PI;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};

use super::fault::Fault;
use crate::speech::SAMPLE_RATE;

/// Samples in one frame.
const FRAME: usize = 400;
/// Samples from one frame to the next.
pub const HOP: usize = 160;
/// How far below the loudest value the spectrogram is cut off, in powers of ten.
const RANGE: f32 = 8.0;

/// Computes spectrograms.
pub struct Spectrogram {
    transform: Arc<dyn RealToComplex<f32>>,
    taper: Vec<f32>,
    /// For each band, the frequency bins it covers and their weights.
    filters: Vec<Vec<(usize, f32)>>,
}

impl Spectrogram {
    /// Prepares triangular filters of equal area on Slaney's mel scale.
    pub fn new(bands: usize) -> Self {
        let log_step = 6.4f32.ln() / 27.0;
        let top = 15.0 + (SAMPLE_RATE as f32 / 2000.0).ln() / log_step;
        let edge = |index: usize| match top * index as f32 / (bands + 1) as f32 {
            mel @ ..15.0 => mel * 200.0 / 3.0,
            mel => 1000.0 * ((mel - 15.0) * log_step).exp(),
        };
        let filter = |band: usize| {
            let [low, middle, high] = [band, band + 1, band + 2].map(edge);
            let weight = |bin: usize| {
                let hertz = bin as f32 * SAMPLE_RATE as f32 / FRAME as f32;
                ((hertz - low) / (middle - low)).min((high - hertz) / (high - middle)) * 2.0 / (high - low)
            };
            (0..=FRAME / 2).map(|bin| (bin, weight(bin))).filter(|&(_, weight)| weight > 0.0).collect()
        };
        Self {
            transform: RealFftPlanner::new().plan_fft_forward(FRAME),
            taper: (0..FRAME).map(|index| (PI * index as f32 / FRAME as f32).sin().powi(2)).collect(),
            filters: (0..bands).map(filter).collect(),
        }
    }

    /// One row of bands for each of `frames` frames; silence follows the samples.
    pub fn of(&self, samples: &[f32], frames: usize) -> Result<Vec<f32>, Fault> {
        let (mut frame, mut spectrum) = (self.transform.make_input_vec(), self.transform.make_output_vec());
        let mut scratch = self.transform.make_scratch_vec();
        let mut levels = Vec::with_capacity(frames * self.filters.len());
        for centre in (0..frames).map(|index| index * HOP) {
            for (offset, (value, taper)) in frame.iter_mut().zip(&self.taper).enumerate() {
                // Before the start, the audio is mirrored.
                *value = taper * samples.get((centre + offset).abs_diff(FRAME / 2)).unwrap_or(&0.0);
            }
            self.transform.process_with_scratch(&mut frame, &mut spectrum, &mut scratch)?;
            levels.extend(self.filters.iter().map(|filter| {
                filter.iter().map(|&(bin, weight)| weight * spectrum[bin].norm_sqr()).sum::<f32>().max(1e-10).log10()
            }));
        }
        let floor = levels.iter().copied().fold(f32::MIN, f32::max) - RANGE;
        Ok(levels.into_iter().map(|level| (level.max(floor) + 4.0) / 4.0).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_peaks_in_its_band_and_silence_sits_on_the_floor() {
        let tone: Vec<f32> = (0..1600).map(|index| (2.0 * PI * index as f32 / 16.0).sin()).collect();
        let levels = Spectrogram::new(80).of(&tone, 20).unwrap();
        let frame = &levels[5 * 80..6 * 80];
        let peak = (0..80).max_by(|&a, &b| frame[a].total_cmp(&frame[b])).unwrap();
        assert_eq!(peak, 26, "1 kHz is 15 mel of 45.2");
        assert!(levels[19 * 80..].iter().all(|level| (frame[peak] - level - 2.0).abs() < 0.01));
    }
}
