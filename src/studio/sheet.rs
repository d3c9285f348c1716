//! One table of a scenario, edited as text so that every row that is not changed keeps its bytes.

use super::file::GuardedFile;
use super::{Game, Mark, StudioError};
use crate::moves::{Name, kind_of};
use crate::scenario::{Faults, Header, Log, OTHER, Record, SourceError, Sources, Table, as_text};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// Holds a copy of each label that a machine gave. A label that differs from its copy is a person's, wherever they
/// changed it.
const MACHINE: &str = "machine";
/// Holds the machine's probability.
pub(super) const CERTAINTY: &str = "certainty";
const LABEL_COLUMNS: [&str; 3] = ["meaning", "event", "within"];
const BETWEEN_COPIES: &str = " | ";

/// A new value for one cell.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    /// Where its row starts in the text.
    pub offset: usize,
    pub column: &'static str,
    pub value: String,
    pub author: Author,
}

/// Whose label a cell holds after an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Author {
    Person,
    Machine,
    /// Whoever's it was, as when a set is renamed.
    Unchanged,
}

#[derive(Clone, Debug)]
pub(super) struct Sheet {
    /// Its path within the scenario.
    pub name: String,
    pub file: GuardedFile,
    pub text: Arc<str>,
    pub saved: Arc<str>,
    /// None in the table of phrases.
    pub games: Vec<Game>,
}

impl Sheet {
    /// The file at `path`, or else `blank`. Its games are not read yet.
    pub fn read(name: &str, path: PathBuf, blank: &str) -> Result<Self, StudioError> {
        let file = GuardedFile::read(path.clone()).map_err(|cause| SourceError::Unreadable { path, cause })?;
        let mut faults = Faults::default();
        let text = Sources::decode(name, file.bytes.as_deref().unwrap_or(blank.as_bytes()), &mut faults);
        let text: Arc<str> = text.ok_or(faults)?.into();
        Ok(Self { name: name.to_owned(), file, saved: Arc::clone(&text), text, games: Vec::new() })
    }

    pub fn is_dirty(&self) -> bool {
        self.text != self.saved
    }

    pub fn save(&mut self) -> Result<(), StudioError> {
        self.file.replace(self.file.encode(&self.text))?;
        self.saved = Arc::clone(&self.text);
        Ok(())
    }

    /// The games that this sheet would hold with `text`.
    pub fn games_in(&self, text: &str, header: &Header, faults: &mut Faults) -> Vec<Game> {
        let mut marks = FxHashMap::default();
        let columns = ["meaning", "event", "within", "id", MACHINE, CERTAINTY];
        visit(text, columns, |offset, [meaning, event, within, id, copies, certainty]| {
            let is_copied = |column, cell: Option<&str>| cell.zip(copies).is_some_and(|(a, b)| has_copy(b, column, a));
            let mark = Mark {
                id: id.map(Name::new),
                other: event.is_some_and(|event| kind_of(event).trim().eq_ignore_ascii_case(OTHER)),
                machine_meaning: is_copied("meaning", meaning),
                machine_event: is_copied("event", event),
                machine_within: is_copied("within", within),
                certainty: certainty.and_then(|text| text.parse().ok()).filter(|it| (0.0..=1.0).contains(it)),
            };
            marks.insert(offset, mark);
        });
        let mut marked = |log: Log| Game {
            marks: log.rows.iter().map(|row| marks.remove(&row.offset).unwrap_or_default()).collect(),
            log,
        };
        Log::read(&self.name, text, header, faults).into_iter().map(&mut marked).collect()
    }

    /// The text with these cells changed and these rows added. A column that it lacks is added on the right.
    pub fn edited(&self, edits: &[Edit], added: &[Vec<(&'static str, String)>]) -> String {
        let Some(table) = Table::open(&self.name, &self.text, &mut Faults::default()) else {
            return self.text.to_string();
        };
        let filled = edits.iter().filter(|edit| !edit.value.is_empty());
        let needed = filled.flat_map(|edit| [Some(edit.column), (edit.author == Author::Machine).then_some(MACHINE)]);
        let needed = needed.flatten().chain(added.iter().flatten().map(|(column, _)| *column));
        let mut new: IndexSet<_> = needed.filter(|name| table.columns.iter().all(|column| column != name)).collect();
        new.sort_by_key(|name| (*name == CERTAINTY, *name == MACHINE));
        let columns: Vec<_> = table.columns.iter().map(String::as_str).chain(new.iter().copied()).collect();
        let mut by_row: FxHashMap<usize, Vec<&Edit>> = FxHashMap::default();
        edits.iter().for_each(|edit| by_row.entry(edit.offset).or_default().push(edit));

        let (separator, mut copied) = (char::from(table.separator), table.header_end());
        let mut text = self.text[..copied].to_owned();
        new.iter().for_each(|column| text.extend([separator].into_iter().chain(column.chars())));
        table.for_each(&mut Faults::default(), |record, _| {
            text.push_str(&self.text[copied..record.span.start]);
            copied = record.span.end;
            match by_row.get(&record.span.start).and_then(|edits| changed_cells(record, &columns, edits)) {
                Some(cells) => text.push_str(&row_text(&cells, table.separator)),
                None => {
                    let missing = if new.is_empty() { 0 } else { columns.len().saturating_sub(record.cells().count()) };
                    text.extend(self.text[record.span.clone()].chars().chain(std::iter::repeat_n(separator, missing)));
                }
            }
        });
        text.push_str(&self.text[copied..]);
        let line_break = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        for row in added {
            let cell = |column: &&str| row.iter().find(|(name, _)| name == column).map(|(_, value)| as_text(value));
            let cells: Vec<_> = columns.iter().map(|column| cell(column).unwrap_or_default()).collect();
            let before = if text.ends_with(['\n', '\r']) { "" } else { line_break };
            text.extend([before, &row_text(&cells, table.separator), line_break]);
        }
        text
    }
}

/// Visits each row of a table, with its offset and its cells in these columns.
pub(super) fn visit<const N: usize>(text: &str, names: [&str; N], mut each: impl FnMut(usize, [Option<&str>; N])) {
    let faults = &mut Faults::default();
    let Some(table) = Table::open("", text, faults) else { return };
    let columns = table.find(names, faults);
    table.for_each(faults, |record, _| each(record.span.start, columns.map(|column| record.get(column))));
}

fn copy_of(column: &str, value: &str) -> String {
    format!("{column}: {}", value.trim())
}

fn has_copy(copies: &str, column: &str, value: &str) -> bool {
    let copy = copy_of(column, value);
    copies.split(BETWEEN_COPIES).any(|it| it.trim() == copy)
}

/// A row's cells after its edits, unless they change nothing.
fn changed_cells(record: &Record, columns: &[&str], edits: &[&Edit]) -> Option<Vec<String>> {
    let mut before: Vec<_> = record.cells().map(str::to_owned).collect();
    before.resize(before.len().max(columns.len()), String::new());
    let position = |name: &str| columns.iter().position(|column| *column == name);
    let mut cells = before.clone();
    for edit in edits {
        let Some(at) = position(edit.column) else { continue };
        if let Some(machine) = position(MACHINE).filter(|_| LABEL_COLUMNS.contains(&edit.column)) {
            let was_machines = has_copy(&cells[machine], edit.column, &cells[at]);
            let is_machines = edit.author == Author::Machine || edit.author == Author::Unchanged && was_machines;
            let own = copy_of(edit.column, "");
            let others = cells[machine].split(BETWEEN_COPIES).filter(|it| !it.is_empty() && !it.starts_with(&own));
            let copy = (is_machines && !edit.value.is_empty()).then(|| copy_of(edit.column, &edit.value));
            cells[machine] = others.chain(copy.as_deref()).collect::<Vec<_>>().join(BETWEEN_COPIES);
            if let Some(certainty) = position(CERTAINTY).filter(|_| was_machines && cells[machine].is_empty()) {
                cells[certainty].clear();
            }
        }
        cells[at] = as_text(&edit.value);
    }
    (cells != before).then_some(cells)
}

fn row_text(cells: &[String], separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).buffer_capacity(256).from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(cells);
    let bytes = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(&bytes)).into_owned()
}
