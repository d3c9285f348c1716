use crate::compile::CompileError;
use crate::record::RecordError;
use crate::scenario::{Faults, SourceError};
use crate::session::SessionError;
use crate::speech::SpeechError;
use std::{io, path::PathBuf};

/// Why a study could not be opened, or did not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    /// The study file could not be read.
    #[error("cannot read the study file {0}: {1}")]
    Unreadable(PathBuf, #[source] io::Error),
    /// A new study file could not be written.
    #[error("cannot write the study file {0}: {1}")]
    Unwritable(PathBuf, #[source] io::Error),
    /// The study file has errors.
    #[error("the study cannot be run{}", .0.errors().map(|fault| format!("\n{fault}")).collect::<String>())]
    Faults(Faults),
    /// Something is not as it was for the first participant; each change is named.
    #[error(
        "the study `{study}` has participants, and must stay as they found it:\n  {}\nput that back, or give the study \
         a new name to begin another",
        .changes.join("\n  ")
    )]
    Drifted {
        /// The study's name.
        study: String,
        /// What differs, in words.
        changes: Vec<String>,
    },
    /// The recogniser that the study names, or began with, is not installed.
    #[error("the study needs the speech engine `{0}`, but {1}")]
    NoEngine(super::Input, #[source] SpeechError),
    /// The text cannot be a participant's id.
    #[error(
        "an id has up to {} letters (A to Z), digits, hyphens and underscores, and begins with a letter or a digit",
        super::roster::MAX_ID_LENGTH
    )]
    BadId,
    /// Somebody already has the id.
    #[error("the id {0} has been used already; resume that participant, or take another id")]
    ReusedId(String),
    /// Nobody has the id.
    #[error("the study has no participant {0}")]
    NoSuchParticipant(String),
    /// The participant has nothing left to do.
    #[error("{0} has finished, or has been marked incomplete")]
    Ended(String),
    /// The participant's rows are gone, but the file could not be rebuilt afterwards.
    #[error("{0} has been withdrawn and their rows overwritten, but the file could not be rebuilt: {1}")]
    NotRebuilt(String, #[source] RecordError),
    /// The scenario's folder could not be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The scenario has errors.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// The data file could not be read or written.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A game could not go on.
    #[error(transparent)]
    Session(#[from] SessionError),
}
