//! Which meanings match these words?

mod index;
mod learned;
mod likeness;
mod repair;

pub use index::{Hit, IndexError, KeyWordIndex};
#[cfg(feature = "recognizers")]
pub use learned::{EncoderError, MiniLm};
pub use learned::{Explanation, Interpretation, LearnedRanker, Memory, Query, SentenceEncoder};
pub use likeness::likenesses;
