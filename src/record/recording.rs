//! The writing end of one game.

use super::columns::{Count, Millis};
use super::{DataFile, RecordError, SessionRecord, Setup, Status, TurnRecord, sessions, turns};
use crate::moves::Beat;
use rusqlite::{Transaction, params};
use std::time::Duration;

/// Something to keep.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// The game moved on.
    Beat {
        /// Its place among the game's beats, from 1.
        number: usize,
        /// How far into the game it came.
        at: Duration,
        /// What happened.
        beat: Beat,
        /// The turn in which the player chose it.
        turn: Option<usize>,
    },
    /// A turn began or changed.
    Turn(TurnRecord),
    /// The sound of the turn with this number.
    Audio(usize, Vec<f32>),
    /// The game reached its end.
    Completed,
}

/// A game that is being written to a data file.
#[derive(Debug)]
pub struct Recording {
    file: DataFile,
    id: String,
    key: i64,
    revision: i64,
    learns: bool,
}

impl Recording {
    /// Adds a game to a file.
    pub fn begin(file: &DataFile, setup: &Setup) -> Result<Self, RecordError> {
        let id = uuid::Uuid::new_v4().to_string();
        let key = file.write(|transaction| sessions::insert(transaction, &id, setup))?;
        Ok(Self { file: file.clone(), id, key, revision: 0, learns: setup.origin.learns() })
    }

    /// Carries on a game, and tells how far into it the last thing was recorded.
    /// Of two programs that do so, only the first to write may go on.
    pub fn resume(file: &DataFile, session: &SessionRecord) -> Result<(Self, Duration), RecordError> {
        let SessionRecord { id, key, revision, setup, .. } = session.clone();
        let select = "SELECT coalesce(max(at), 0) FROM (SELECT at_ms AS at FROM beats WHERE session = ?1
                      UNION ALL SELECT at_ms + flag_ms + choose_ms FROM turns WHERE session = ?1)";
        let Millis(reached) = file.read(|view| view.query_row(select, [key], |row| row.get(0)))?;
        Ok((Self { file: file.clone(), id, key, revision, learns: setup.origin.learns() }, reached))
    }

    /// The session's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The file that it is in.
    pub fn file(&self) -> &DataFile {
        &self.file
    }

    /// Whether past choices sway this game, and its choices later ones.
    pub fn learns(&self) -> bool {
        self.learns
    }

    /// Puts all of `entries` on the disk, or none.
    pub fn write(&mut self, entries: &[Entry]) -> Result<(), RecordError> {
        let is_ours = self.file.write(|transaction| {
            let claim = "UPDATE sessions SET revision = revision + 1 WHERE key = ? AND revision = ?";
            let is_ours = transaction.prepare_cached(claim)?.execute([self.key, self.revision])? == 1;
            if is_ours {
                entries.iter().try_for_each(|entry| self.write_entry(transaction, entry))?;
            }
            Ok(is_ours)
        })?;
        if !is_ours {
            return Err(RecordError::Gone(self.id.clone()));
        }
        self.revision += 1;
        Ok(())
    }

    fn write_entry(&self, transaction: &Transaction, entry: &Entry) -> rusqlite::Result<()> {
        match entry {
            Entry::Turn(turn) => turn.write(transaction, self.key, self.learns),
            Entry::Audio(turn, samples) => turns::write_audio(transaction, self.key, *turn, samples),
            Entry::Completed => sessions::end(transaction, self.key, Status::Complete),
            Entry::Beat { number, at, beat, turn } => {
                let (kind, played, action) = match beat {
                    Beat::Move(played) => ("move", Some(played), played.action.as_ref()),
                    Beat::Wait => ("wait", None, None),
                    Beat::Failed(action) => ("failed", None, Some(action)),
                };
                let actor = played.map(|played| played.actor.as_str());
                let say = played.and_then(|played| played.say.as_ref());
                let meaning = played.and_then(|played| played.meaning.as_ref());
                let (number, at, turn) = (Count(*number), Millis(*at), turn.map(Count));
                let mut insert = transaction.prepare_cached("INSERT INTO beats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
                insert.execute(params![self.key, number, at, kind, actor, say, meaning, action, turn]).map(drop)
            }
        }
    }
}
