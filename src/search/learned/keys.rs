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

/// Scales a bag so that many features count for more than few, but not in proportion.
pub(super) fn temper(bag: &mut Bag, strength: f32) {
    let scale = strength / bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().sqrt();
    bag.iter_mut().for_each(|(_, weight)| *weight *= scale);
}

/// Turns scores into log-probabilities, and returns what was taken from each.
pub(super) fn normalise(scores: &mut [f32]) -> f32 {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let near = scores.iter().map(|score| score - best).filter(|gap| *gap > -12.0);
    let total = best + near.map(f32::exp).sum::<f32>().ln();
    scores.iter_mut().for_each(|score| *score -= total);
    total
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

/// Summed in lanes, which lets the compiler use vector instructions. The longer slice is cut to the shorter.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let mut lanes = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    a_rest.iter().zip(b_rest).fold(lanes.iter().sum(), |sum, (a, b)| sum + a * b)
}

/// `sum += scale * row`.
#[inline(always)]
pub(super) fn add(sum: &mut [f32], row: &[f32], scale: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += scale * value);
}
