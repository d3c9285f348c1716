//! What do the logs hold? The lexicon of actions, the library of lines, and the dictionary and index of events.

pub mod english;
mod event_dictionary;
mod examples;
#[cfg(test)]
pub(crate) mod fixture;
mod index;
mod lexicon;
mod library;
mod mentions;
mod numbers;
mod replay;
mod typed;
mod words;

pub use english::{indefinite_article, is_hesitation, is_plural, plural};
pub use event_dictionary::{EventDictionary, LabelId, Patterns, Prefix, PrefixId, Symbol};
pub use examples::{Examples, MoveId};
pub use index::{BOUNDARY, EventLogIndex, HISTORY_DEPTH, Step, UNKNOWN};
pub use lexicon::{Entry, Lexicon, Token, TokenId};
pub use library::{
    Blank, DialogueLibrary, LibraryCounts, Opening, Openings, SetSlot, SignatureSet, Utterance, UtteranceId, Wordings,
};
pub use mentions::{Mention, Reading, Spotter, ValueKind};
pub use numbers::{spell, spell_all};
pub use replay::{Replayed, replay};
pub use typed::Typed;
pub use words::{Word, is_negation, words};
