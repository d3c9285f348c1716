//! Opening a data file, and its transactions.
//!
//! It keeps SQLite's rollback journal rather than a write-ahead log. Every acknowledged turn is then in the one file,
//! which people copy between computers, and no second file holds on to what was withdrawn.

use super::RecordError;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior, config::DbConfig};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io};

/// The version of the schema.
pub const FORMAT: i32 = 2;
/// What turns a file of each earlier format, from 1, into one of the next.
const UPGRADES: [&str; FORMAT as usize - 1] = ["ALTER TABLE sessions ADD COLUMN story INTEGER NOT NULL DEFAULT 0"];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Tbls");
/// How long to wait for another program's transaction.
const PATIENCE: Duration = Duration::from_secs(15);

/// An open data file. Clones share one connection.
#[derive(Clone, Debug)]
pub struct DataFile {
    path: Arc<Path>,
    connection: Arc<Mutex<Connection>>,
}

impl DataFile {
    /// Where games are recorded unless the user names a file.
    pub fn default_path() -> PathBuf {
        crate::folders::data().join("tableside.sqlite")
    }

    /// Opens a data file, making it and its folder if need be.
    pub fn open(path: &Path) -> Result<Self, RecordError> {
        create_private(path).map_err(|error| RecordError::Io(path.into(), error))?;
        let file = Self::connect(path)?;
        if file.is_blank()? {
            file.write(|transaction| {
                // Another program may have got there first.
                if identity(transaction)? == (0, 0, 0) {
                    transaction.execute_batch(include_str!("schema.sql"))?;
                    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
                    transaction.pragma_update(None, "user_version", FORMAT)?;
                }
                Ok(())
            })?;
        }
        Ok(file)
    }

    /// Opens a data file that must be there already. Unless it must be upgraded, nothing is written to it.
    pub fn open_existing(path: &Path) -> Result<Self, RecordError> {
        if !path.try_exists().map_err(|error| RecordError::Io(path.into(), error))? {
            return Err(RecordError::Missing(path.into()));
        }
        let file = Self::connect(path)?;
        if file.is_blank()? { Err(RecordError::Missing(path.into())) } else { Ok(file) }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Rebuilds the file, so that no trace of deleted rows is left in its spare room.
    pub fn scrub(&self) -> Result<(), RecordError> {
        self.lock().execute_batch("VACUUM").map_err(|error| RecordError::of(&self.path, error))
    }

    /// Runs `work` on one consistent view of the file.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Transaction) -> rusqlite::Result<T>) -> Result<T, RecordError> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Runs `work` as the only writer. All of it is on the disk when this returns, or none of it.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Transaction) -> rusqlite::Result<T>) -> Result<T, RecordError> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T, RecordError> {
        let mut connection = self.lock();
        let done = connection.transaction_with_behavior(behavior).and_then(|transaction| {
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        });
        done.map_err(|error| RecordError::of(&self.path, error))
    }

    fn lock(&self) -> MutexGuard<'_, Connection> {
        // A transaction that was cut short has rolled back.
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn connect(path: &Path) -> Result<Self, RecordError> {
        let io_error = |error| RecordError::Io(path.into(), error);
        if !fs::metadata(path).map_err(io_error)?.is_file() {
            return Err(RecordError::Foreign(path.into()));
        }
        // SQLite gives names such as `:memory:` a meaning of their own, but not in an absolute path.
        let absolute = std::path::absolute(path).map_err(io_error)?;
        // Even a reader may have to roll back what a killed writer left. A protected file opens read-only.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(absolute, flags).and_then(|connection| {
            connection.busy_timeout(PATIENCE)?;
            // Closing would otherwise rewrite a foreign file that has a write-ahead log.
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            connection.execute_batch(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA;
                 PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF;",
            )?;
            Ok(connection)
        });
        let connection = connection.map_err(|error| RecordError::of(path, error))?;
        Ok(Self { path: path.into(), connection: Arc::new(Mutex::new(connection)) })
    }

    /// Whether the file has no schema yet. One of an earlier format is upgraded, and any other refused.
    fn is_blank(&self) -> Result<bool, RecordError> {
        match self.read(identity)? {
            (APPLICATION_ID, FORMAT, _) => Ok(false),
            (APPLICATION_ID, 1..FORMAT, _) => self.write(upgrade).map(|()| false),
            (APPLICATION_ID, format, _) if format > FORMAT => Err(RecordError::Newer(self.path.to_path_buf(), format)),
            // SQLite takes a file of one byte for an empty database.
            (0, 0, 0) if fs::metadata(&self.path).is_ok_and(|file| file.len() != 1) => Ok(true),
            _ => Err(RecordError::Foreign(self.path.to_path_buf())),
        }
    }
}

/// The application's id, the format and the number of tables and indexes.
fn identity(transaction: &Transaction) -> rusqlite::Result<(i32, i32, i64)> {
    let pragma = |name| transaction.pragma_query_value(None, name, |row| row.get(0));
    let tables = transaction.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    Ok((pragma("application_id")?, pragma("user_version")?, tables))
}

fn upgrade(transaction: &Transaction) -> rusqlite::Result<()> {
    // Another program may have got there first.
    let (_, format, _) = identity(transaction)?;
    for (next, step) in (2..).zip(UPGRADES).filter(|(next, _)| *next > format) {
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "user_version", next)?;
    }
    Ok(())
}

/// Makes an empty file that only its owner can read, since it will hold what people said.
fn create_private(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
