//! One table being written, as CSV and as JSON Lines.

use super::tables::{Column, Kind, Table};
use rusqlite::types::ValueRef;
use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use tempfile::NamedTempFile;

const BUFFER_BYTES: usize = 1 << 18;

/// Both files stay temporary until [`Sheet::keep`], so that a failed export leaves an earlier one whole.
pub(super) struct Sheet {
    pub table: &'static Table,
    pub rows: usize,
    csv: csv::Writer<NamedTempFile>,
    json: BufWriter<NamedTempFile>,
    /// Each column's kind, and what goes before its value in a JSON line.
    columns: Vec<(Kind, String)>,
    number: Vec<u8>,
}

/// A CSV file. Text is always quoted, since spreadsheets also split at the `;` that meanings have.
pub(super) fn csv_file(folder: &Path, byte_order_mark: bool) -> io::Result<csv::Writer<NamedTempFile>> {
    let mut file = NamedTempFile::new_in(folder)?;
    if byte_order_mark {
        file.write_all("\u{feff}".as_bytes())?;
    }
    Ok(csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .buffer_capacity(BUFFER_BYTES)
        .from_writer(file))
}

pub(super) fn keep_csv(csv: csv::Writer<NamedTempFile>, path: &Path) -> io::Result<()> {
    csv.into_inner().map_err(csv::IntoInnerError::into_error)?.persist(path)?;
    Ok(())
}

impl Sheet {
    pub fn new(table: &'static Table, folder: &Path, byte_order_mark: bool) -> io::Result<Self> {
        let mut csv = csv_file(folder, byte_order_mark)?;
        csv.write_record(table.columns().map(|column| column.name))?;
        let key = |(place, Column { name, kind, .. }): (usize, &Column)| {
            (*kind, format!("{}\"{name}\":", if place == 0 { '{' } else { ',' }))
        };
        let json = BufWriter::with_capacity(BUFFER_BYTES, NamedTempFile::new_in(folder)?);
        Ok(Self {
            table,
            rows: 0,
            csv,
            json,
            columns: table.columns().enumerate().map(key).collect(),
            number: Vec::new(),
        })
    }

    pub fn write_row<'a>(&mut self, values: impl Iterator<Item = ValueRef<'a>>) -> io::Result<()> {
        let Self { csv, json, columns, number, .. } = self;
        for ((kind, key), value) in columns.iter().zip(values) {
            json.write_all(key.as_bytes())?;
            number.clear();
            match value {
                ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                    let mut text = Cow::from(str::from_utf8(bytes).map_err(io::Error::other)?);
                    if *kind == Kind::List {
                        let texts: Vec<String> = serde_json::from_str(&text)?;
                        serde_json::to_writer(&mut *json, &texts)?;
                        text = texts.join(" | ").into();
                    } else {
                        serde_json::to_writer(&mut *json, &text)?;
                    }
                    csv.write_field(inert(&text).as_bytes())?;
                    continue;
                }
                ValueRef::Integer(integer) => serde_json::to_writer(&mut *number, &integer)?,
                ValueRef::Real(real) => serde_json::to_writer(&mut *number, &real)?,
                ValueRef::Null => {}
            }
            csv.write_field(&number)?;
            json.write_all(match (kind, number.as_slice()) {
                (_, b"") => b"null",
                (Kind::Flag, b"0") => b"false",
                (Kind::Flag, _) => b"true",
                (_, digits) => digits,
            })?;
        }
        self.rows += 1;
        csv.write_record(None::<&[u8]>)?;
        json.write_all(b"}\n")
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.csv.flush().and_then(|()| self.json.flush())
    }

    pub fn keep(self, folder: &Path) -> io::Result<()> {
        let path = folder.join(self.table.name);
        self.json.into_inner()?.persist(path.with_extension("jsonl"))?;
        keep_csv(self.csv, &path.with_extension("csv"))
    }
}

/// Text that no spreadsheet takes for a formula, and that has no NUL, at which R and pandas stop reading.
fn inert(text: &str) -> Cow<'_, str> {
    let text = if text.contains('\0') { Cow::from(text.replace('\0', "\u{fffd}")) } else { Cow::from(text) };
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}").into() } else { text }
}
