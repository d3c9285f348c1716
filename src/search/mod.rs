//! Which meanings match these words?

mod index;
mod repair;

pub use index::{Hit, IndexError, KeyWordIndex};
