//! Which meanings match these words?

mod index;
mod learned;
mod repair;

pub use index::{Hit, IndexError, KeyWordIndex};
pub use learned::{Explanation, Interpretation, LearnedRanker, Memory, Query};
