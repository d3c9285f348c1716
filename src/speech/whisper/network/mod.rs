//! The transformer. A matrix is a flat slice with one row for each position.

mod attention;
mod decoder;
mod encoder;
mod layers;
mod linear;

pub use attention::HEAD;
pub use decoder::{Decoder, Decoding, Trail};
pub use encoder::{Encoder, WINDOW};

use rten_simd::{Isa, SimdOp};

/// Runs plain loops compiled for the widest SIMD this processor has. The closure must be `#[inline(always)]`.
fn vectorised<T>(work: impl FnOnce() -> T) -> T {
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

/// Adds `change` to `state`, element by element.
fn add(state: &mut [f32], change: &[f32]) {
    state.iter_mut().zip(change).for_each(|(value, change)| *value += change);
}
