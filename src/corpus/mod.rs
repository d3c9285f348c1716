//! What do the logs hold? The lexicon of actions, the library of lines, and the dictionary and index of events.

mod english;
#[cfg(test)]
pub(crate) mod fixture;
mod library;
mod mentions;
mod numbers;
mod replay;
mod words;

pub use library::{Blank, DialogueLibrary, LibraryCounts, SetSlot, SignatureSet, Utterance, UtteranceId, Wordings};
pub use mentions::{Mention, Reading, Spotter, ValueKind};
pub use replay::{Replayed, replay};
pub use words::{Word, is_negation, words};
