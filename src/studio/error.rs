use crate::moves::MeaningError;
use crate::record::RecordError;
use crate::scenario::{Faults, SourceError};
use crate::search::IndexError;
use crate::session::SessionError;
use crate::world::Refusal;
use std::{io, path::PathBuf};

/// Why the studio could not do something. The corpus is then as it was.
#[derive(Debug, thiserror::Error)]
pub enum StudioError {
    /// The scenario's folder could not be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The scenario has errors.
    #[error(transparent)]
    Faults(#[from] Faults),
    /// The ranker could not be trained.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// Recorded games could not be read.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A recorded game could not be replayed.
    #[error(transparent)]
    Session(#[from] SessionError),
    /// The world does not allow an action.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A meaning is not well formed.
    #[error(transparent)]
    Meaning(#[from] MeaningError),
    /// The system refused to write a file.
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// Saving would lose somebody else's work.
    #[error("{} has been changed elsewhere since it was opened, so it was not overwritten", .0.display())]
    ChangedElsewhere(PathBuf),
    /// An edit would leave a file with an error.
    #[error("that change was not made, because {0}")]
    Invalid(String),
    /// A label or a set's name has letters that would be misread.
    #[error("`{0}` cannot be a name: use up to 60 letters, digits and `_`")]
    BadName(String),
    /// A bigger box was asked for around moves that are in no event.
    #[error("a bigger box holds events: label these moves first")]
    NoEvents,
    /// A game with no moves was to be saved.
    #[error("the game has no moves yet")]
    EmptyGame,
    /// There is nothing to learn from.
    #[error("this needs at least {0} annotated log(s); annotate some with `tableside studio`")]
    TooFewLogs(usize),
    /// Two copies have nothing to compare.
    #[error("no log with the same name and moves is annotated in both copies")]
    NothingInCommon,
}

/// A name for a label or a set, with `_` between its words.
pub(super) fn checked_name(written: &str) -> Result<String, StudioError> {
    let name = written.split_whitespace().collect::<Vec<_>>().join("_");
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
    if is_plain && (1..=60).contains(&name.chars().count()) { Ok(name) } else { Err(StudioError::BadName(name)) }
}
