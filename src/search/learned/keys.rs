//! Features are named by hashes, so that building them allocates nothing.

use rustc_hash::FxSeededState;
use std::hash::{BuildHasher, Hash};

/// A feature's name.
pub(super) type Key = u64;

/// Features and how strongly each is present.
pub(super) type Bag = Vec<(Key, f32)>;

/// The key of anything that can be hashed; usually a tuple that starts with the kind of feature.
pub(super) fn key(feature: impl Hash) -> Key {
    // Without a seed, leading zeros would leave no mark.
    FxSeededState::with_seed(0x9e37_79b9).hash_one(feature)
}

/// Turns scores into log-probabilities.
pub(super) fn normalise(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let near = scores.iter().map(|score| score - best).filter(|gap| *gap > -12.0);
    let total = best + near.map(f32::exp).sum::<f32>().ln();
    scores.iter_mut().for_each(|score| *score -= total);
}

/// The positions of the highest scores, best first.
pub(super) fn best(scores: &[f32], count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    let by_score = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
    if count < order.len() {
        order.select_nth_unstable_by(count, by_score);
        order.truncate(count);
    }
    order.sort_unstable_by(by_score);
    order
}

/// Summed in lanes, which lets the compiler use vector instructions. `N` is a multiple of eight.
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}

/// `sum += scale * row`.
pub(super) fn add<const N: usize>(sum: &mut [f32; N], row: &[f32; N], scale: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += scale * value);
}
