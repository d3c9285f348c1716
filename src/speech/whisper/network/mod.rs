//! The transformer. A matrix is a flat slice with one row for each position.

mod attention;
mod decoder;
mod encoder;
mod layers;
mod linear;
mod simd;

pub use attention::HEAD;
pub use decoder::{Decoder, Decoding, Trail};
pub use encoder::Encoder;
pub use simd::greatest;
