use super::limits::{MAX_ALTERNATIVES, MAX_FIELD_BYTES, MAX_LINE_LENGTH};
use crate::record::RecordError;
use crate::world::Refusal;

/// Why a session did not do what was asked. The game is as it was, and goes on.
#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    /// The request needs a menu.
    #[error("no menu is open; say something first")]
    NoMenu,
    /// There is no further page that way.
    #[error("there is no further page")]
    NoMorePages,
    /// No option with that rank has been shown.
    #[error("no option with rank {0} has been shown")]
    NoSuchOption(usize),
    /// Something has happened since the menu opened.
    #[error("that option no longer fits: {0}")]
    NoLongerFits(String),
    /// The world does not allow the action.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The game has ended.
    #[error("the game is over")]
    Over,
    /// More text than anybody says in one turn.
    #[error("a turn has at most {MAX_ALTERNATIVES} hypotheses of at most {MAX_LINE_LENGTH} characters each")]
    TooLong,
    /// More text than any move has.
    #[error("each field of a move holds at most {MAX_FIELD_BYTES} bytes")]
    MoveTooLong,
    /// It could not be recorded, and so it did not happen.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A story evening cannot be played.
    #[error(transparent)]
    NoStory(#[from] crate::drama::NoStory),
    /// A record that lacks a game's beginning could not be replayed.
    #[error("a game can only be recorded from its start, and only once")]
    AlreadyBegun,
    /// A recorded game cannot be resumed in this scenario.
    #[error("the corpus is not the one that this game of {0:?} began with")]
    OtherCorpus(String),
}
