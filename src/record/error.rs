use super::FORMAT;
use rusqlite::ErrorCode;
use std::path::{Path, PathBuf};

/// Why a data file could not be read or written. A write that fails leaves the file as it was.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// There is nothing to read.
    #[error("there is no data file at {0}; `tableside play` records one, and so does `tableside serve --data FILE`")]
    Missing(PathBuf),
    /// The file is something else.
    #[error("{0} is not a Tableside data file, and was left as it is")]
    Foreign(PathBuf),
    /// A later version of the program wrote the file.
    #[error("{0} has format {1}, newer than this program's {FORMAT}, and was left as it is; update Tableside")]
    Newer(PathBuf, i32),
    /// There is no room for more.
    #[error("{0} cannot be written: the disk is full; free some space and try again")]
    Full(PathBuf),
    /// Another program would not let go of the file.
    #[error("another program has {0} locked; close it and try again")]
    Locked(PathBuf),
    /// The session is not in the file, or another program has carried it on.
    #[error("session {0} is not in the data file, or another program has taken it over")]
    Gone(String),
    /// The file or its folder could not be made.
    #[error("{0} cannot be used as a data file: {1}")]
    Io(PathBuf, #[source] std::io::Error),
    /// Anything else that SQLite reports.
    #[error("the data file {0} cannot be read or written: {1}")]
    Sqlite(PathBuf, #[source] Box<rusqlite::Error>),
}

impl RecordError {
    pub(crate) fn of(path: &Path, error: rusqlite::Error) -> Self {
        let path = path.to_owned();
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full(path),
            Some(ErrorCode::DatabaseBusy) => Self::Locked(path),
            Some(ErrorCode::NotADatabase) => Self::Foreign(path),
            _ => Self::Sqlite(path, Box::new(error)),
        }
    }
}
