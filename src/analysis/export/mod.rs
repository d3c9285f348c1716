//! Writes games as tidy tables, a game at a time, so that memory does not grow with the data.

mod sheet;
mod tables;

use super::Selection;
use crate::record::{DataFile, RecordError, SessionRecord};
use crate::speech::audio::{AudioError, write_wav};
use indexmap::IndexMap;
use rusqlite::{Transaction, types::ValueRef};
use serde::Serialize;
use sheet::Sheet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};
use tables::{GAME, TABLES};

/// Why games could not be exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// A data file could not be read.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// The tables could not be written.
    #[error("cannot write the tables in {0}: {1}")]
    Write(PathBuf, #[source] io::Error),
    /// A recording could not be written.
    #[error(transparent)]
    Audio(#[from] AudioError),
    /// A game's id is not one that this program gives, and cannot name a file.
    #[error("the data file is damaged: {0:?} is no session id")]
    BadId(String),
}

/// What an export wrote.
#[derive(Debug, Serialize)]
pub struct Exported {
    /// Where.
    pub folder: String,
    /// The number of rows in each table.
    pub rows: IndexMap<&'static str, usize>,
    /// The number of WAV files.
    pub recordings: usize,
    /// Whether the rows are simulated participants'.
    pub pilot: bool,
    /// What was left out.
    pub notes: Vec<String>,
}

/// Writes the tables, their dictionary and any kept audio into `folder`.
/// Excel needs a byte order mark to read a CSV file as UTF-8, and some other readers trip over one.
pub fn export(selection: &Selection, folder: &Path, byte_order_mark: bool) -> Result<Exported, ExportError> {
    let unwritten = |error| ExportError::Write(folder.into(), error);
    fs::create_dir_all(folder).map_err(unwritten)?;
    let sheets = TABLES.iter().map(|table| Ok((table.query(), Sheet::new(table, folder, byte_order_mark)?)));
    let mut sheets = sheets.collect::<io::Result<Vec<_>>>().map_err(unwritten)?;
    let mut recordings = 0;
    for (file, game) in &selection.games {
        // One game to a transaction: its tables agree, and a program that is recording hardly waits.
        let (written, audible) =
            file.read(|view| Ok((write_game(view, game, &mut sheets)?, audible_turns(view, game)?)))?;
        written.map_err(unwritten)?;
        recordings += audible.len();
        audible.into_iter().try_for_each(|turn| write_audio(file, game, turn, folder))?;
    }
    let rows = sheets.iter().map(|(_, sheet)| (sheet.table.name, sheet.rows)).collect();
    sheets.iter_mut().try_for_each(|(_, sheet)| sheet.flush()).map_err(unwritten)?;
    write_dictionary(folder, byte_order_mark).map_err(unwritten)?;
    sheets.into_iter().try_for_each(|(_, sheet)| sheet.keep(folder)).map_err(unwritten)?;
    let (folder, notes) = (folder.display().to_string(), selection.notes.clone());
    Ok(Exported { folder, rows, recordings, pilot: selection.pilot, notes })
}

fn write_game(
    view: &Transaction,
    game: &SessionRecord,
    sheets: &mut [(String, Sheet)],
) -> rusqlite::Result<io::Result<()>> {
    let condition = game.setup.condition.to_string();
    let whose: [ValueRef; GAME.len()] = [
        game.id.as_str().into(),
        game.setup.participant.as_deref().into(),
        game.unit.as_str().into(),
        condition.as_str().into(),
        ValueRef::Integer(game.setup.origin.pilot.into()),
    ];
    for (query, sheet) in sheets {
        let mut select = view.prepare_cached(query)?;
        let mut rows = select.query([game.key])?;
        while let Some(row) = rows.next()? {
            let own = (0..).map_while(|place: usize| row.get_ref(place).ok());
            if let Err(error) = sheet.write_row(whose.into_iter().chain(own)) {
                return Ok(Err(error));
            }
        }
    }
    Ok(Ok(()))
}

fn audible_turns(view: &Transaction, game: &SessionRecord) -> rusqlite::Result<Vec<u32>> {
    view.prepare_cached("SELECT turn FROM audio WHERE session = ?")?.query_map([game.key], |row| row.get(0))?.collect()
}

fn write_audio(file: &DataFile, game: &SessionRecord, turn: u32, folder: &Path) -> Result<(), ExportError> {
    // The id becomes part of a path, and the file may have come from anywhere.
    uuid::Uuid::try_parse(&game.id).map_err(|_| ExportError::BadId(game.id.clone()))?;
    let folder = folder.join("audio");
    fs::create_dir_all(&folder).map_err(|error| ExportError::Write(folder.clone(), error))?;
    let samples = file.audio(&game.id, turn as usize)?.unwrap_or_default();
    Ok(write_wav(&folder.join(format!("{}-{turn}.wav", game.id)), &samples)?)
}

fn write_dictionary(folder: &Path, byte_order_mark: bool) -> io::Result<()> {
    let mut csv = sheet::csv_file(folder, byte_order_mark)?;
    csv.write_record(["table", "column", "type", "description"])?;
    for table in &TABLES {
        table
            .columns()
            .try_for_each(|column| csv.serialize((table.name, column.name, column.kind, column.description)))?;
    }
    sheet::keep_csv(csv, &folder.join("dictionary.csv"))
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote CSV and JSON Lines to {}; dictionary.csv explains the columns.", self.folder)?;
        self.rows.iter().try_for_each(|(table, rows)| writeln!(f, "{rows:>8}  {table}"))?;
        if self.recordings > 0 {
            writeln!(f, "{:>8}  recordings in audio/", self.recordings)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}
