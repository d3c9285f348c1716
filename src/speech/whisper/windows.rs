//! Cuts audio that is too long to hear at once into windows, and joins what they said.

use crate::moves::Heard;
use crate::speech::SAMPLE_RATE;

/// The longest window, in samples. Whisper takes twice this, but then tends to skip whole sentences.
const WINDOW: usize = 15 * SAMPLE_RATE as usize;
/// The length of the pause looked for, in samples.
const PAUSE: usize = SAMPLE_RATE as usize / 5;

/// Pieces no longer than a window, each cut at the quietest moment of the window's second half.
pub fn split(mut samples: &[f32]) -> Vec<&[f32]> {
    let mut windows = Vec::new();
    while samples.len() > WINDOW {
        let energy = |start: &usize| samples[*start..][..PAUSE].iter().map(|sample| sample * sample).sum::<f32>();
        let starts = (WINDOW / 2..WINDOW - PAUSE).step_by(PAUSE / 4);
        let quietest = starts.rev().min_by(|a, b| energy(a).total_cmp(&energy(b)));
        let (window, rest) = samples.split_at(quietest.map_or(WINDOW, |start| start + PAUSE / 2));
        windows.push(window);
        samples = rest;
    }
    windows.push(samples);
    windows
}

/// Two windows in a row: the best of both, then each one's other hypotheses beside the best of the other.
pub fn join(first: Heard, second: Heard) -> Heard {
    if first.is_blank() || second.is_blank() {
        return if first.is_blank() { second } else { first };
    }
    let count = first.alternatives.len().max(second.alternatives.len());
    let pairs = (0..count).flat_map(|rank| [(rank, 0), (0, rank + 1)]);
    let text = |(a, b): (usize, usize)| Some(format!("{} {}", first.alternatives.get(a)?, second.alternatives.get(b)?));
    Heard { alternatives: pairs.filter_map(text).take(count).collect(), doubtful: first.doubtful || second.doubtful }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_audio_is_cut_in_a_pause_and_none_is_lost() {
        let mut samples = vec![0.5; 2 * WINDOW];
        let pause = 200_000..208_000;
        samples[pause.clone()].fill(0.0);
        let windows = split(&samples);
        assert!(pause.contains(&windows[0].len()));
        assert!(windows.iter().all(|window| window.len() <= WINDOW));
        assert_eq!(windows.concat(), samples);
    }

    #[test]
    fn joined_windows_vary_one_at_a_time() {
        let heard = |texts: &[&str]| Heard::from(texts.iter().map(|text| text.to_string()).collect::<Vec<_>>());
        assert_eq!(join(heard(&["a", "b", "c"]), heard(&["x", "y"])), heard(&["a x", "a y", "b x"]));
        assert_eq!(join(heard(&["a"]), Heard::default()), heard(&["a"]));
    }
}
