//! Loops written so that the compiler turns them into SIMD.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

/// How many partial results a reduction keeps. Floating-point sums are not reordered otherwise.
const LANES: usize = 32;

/// Runs loops compiled for the widest SIMD this processor has. The closure must be `#[inline(always)]`.
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            self.0()
        }
    }

    Work(work).dispatch()
}

/// Combines `term` of every value in some order. `neutral` must make no difference to `combine`.
#[inline(always)]
fn reduce(values: &[f32], neutral: f32, term: impl Fn(f32) -> f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [neutral; LANES];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane = combine(*lane, term(value));
        }
    }
    rest.iter().map(|&value| term(value)).fold(fold_lanes(lanes, &combine), &combine)
}

#[inline(always)]
fn fold_lanes(mut lanes: [f32; LANES], combine: impl Fn(f32, f32) -> f32) -> f32 {
    for step in 1..=LANES.ilog2() {
        let half = LANES >> step;
        for lane in 0..half {
            lanes[lane] = combine(lanes[lane], lanes[lane + half]);
        }
    }
    lanes[0]
}

/// The greatest `term` of any value.
#[inline(always)]
pub fn greatest(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(values, f32::MIN, term, |a, b| if a > b { a } else { b })
}

/// The sum of every value's `term`.
#[inline(always)]
pub fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, term, |a, b| a + b)
}

/// The low byte of the nearest integer. Adding 1.5 × 2²³ puts it in the low bits, which unlike a cast is SIMD.
#[inline(always)]
pub fn rounded_byte(value: f32) -> u8 {
    (value + 12_582_912.0).to_bits() as u8
}

/// Adds `change` to `state`, element by element.
#[inline(always)]
pub fn add(state: &mut [f32], change: &[f32]) {
    state.iter_mut().zip(change).for_each(|(value, change)| *value += change);
}

/// Turns scores into probabilities.
pub fn softmax(scores: &mut [f32]) {
    let (_, total) = exponentiate(scores);
    vectorised(
        #[inline(always)]
        || scores.iter_mut().for_each(|score| *score *= total.recip()),
    );
}

/// Turns scores into log-probabilities.
pub fn log_softmax(scores: &mut [f32]) {
    let (best, total) = exponentiate(&mut scores.to_vec());
    let offset = best + total.ln();
    scores.iter_mut().for_each(|score| *score -= offset);
}

/// Replaces each score by the exponential of its difference from the best. Returns that best, and their sum.
///
/// `rten_vecmath::Softmax` is slower, because its search for the best is not inlined into the SIMD code.
fn exponentiate(scores: &mut [f32]) -> (f32, f32) {
    struct Below(f32);

    impl SimdUnaryOp<f32> for Below {
        #[inline(always)]
        fn eval<I: Isa>(&self, isa: I, score: I::F32) -> I::F32 {
            let floats = isa.f32();
            // The floor keeps subnormal numbers, which are slow, out of later products.
            Exp::apply(isa, floats.max(floats.sub(score, floats.splat(self.0)), floats.splat(-50.0)))
        }
    }

    let best = vectorised(
        #[inline(always)]
        || greatest(scores, |score| score),
    );
    Below(best).map_mut(scores);
    let total = vectorised(
        #[inline(always)]
        || sum(scores, |score| score),
    );
    (best, total)
}
