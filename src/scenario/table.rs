use super::{Faults, nearest};
use csv::{ReaderBuilder, StringRecord};
use std::ops::Range;

/// How far down a header may stand, below titles and notes.
const HEADER_WITHIN: usize = 20;
/// The most bytes in one cell.
const MAX_CELL: usize = 20_000;
/// The most bytes in one line.
const MAX_LINE: usize = 1 << 20;
/// The most columns; a spreadsheet that saves all of its empty ones has this many.
const MAX_COLUMNS: usize = 16_384;
/// After this many errors a file is plainly something else, and the rest of it is not read.
const MAX_ERRORS: usize = 100;

/// A table of moves as a spreadsheet or a typist saves it. Its header is the first row with an `actor` column.
pub struct Table<'a> {
    file: &'a str,
    text: &'a str,
    /// The byte between cells.
    pub separator: u8,
    /// The header's names, trimmed and in lower case.
    pub columns: Vec<String>,
    /// The header's line, from 1.
    pub header_line: usize,
    rows_to_skip: usize,
}

/// One row of a [`Table`].
pub struct Record<'a> {
    /// The line where it starts, from 1.
    pub line: usize,
    /// Its bytes in the text, without the line breaks around it.
    pub span: Range<usize>,
    cells: &'a StringRecord,
}

impl Record<'_> {
    /// Every cell as written, less its quotation marks.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }

    /// A cell's trimmed text, unless it is blank or its column is missing.
    pub fn get(&self, column: Option<usize>) -> Option<&str> {
        Some(self.cells.get(column?)?.trim()).filter(|cell| !cell.is_empty())
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn column_name(cell: &str) -> String {
    cell.trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}

/// The reader counts a row from the end of the last one, so blank lines between them are added here.
fn line_of(text: &str, cells: &StringRecord) -> usize {
    let Some(position) = cells.position() else { return 1 };
    let rest = text.as_bytes().get(position.byte() as usize..).unwrap_or_default();
    let blank = rest.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).filter(|byte| **byte == b'\n');
    position.line() as usize + blank.count()
}

/// The bytes of the row that `reader` has just put in `cells`.
fn span_of(text: &str, cells: &StringRecord, reader: &csv::Reader<&[u8]>) -> Range<usize> {
    let (start, end) = (cells.position().map_or(0, csv::Position::byte) as usize, reader.position().byte() as usize);
    let row = text.get(start..end).unwrap_or_default().trim_start_matches(['\r', '\n']);
    let start = end - row.len();
    start..start + row.trim_end_matches(['\r', '\n']).len()
}

impl<'a> Table<'a> {
    /// Finds the header, or adds a fault.
    pub fn open(file: &'a str, text: &'a str, faults: &mut Faults) -> Option<Self> {
        if let Some(position) = text.lines().position(|line| line.split('\r').any(|line| line.len() > MAX_LINE)) {
            faults.error(file, position + 1, format!("the line is longer than {} MB", MAX_LINE >> 20), "shorten it");
            return None;
        }
        let table = [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| {
            let mut reader = reader(text, separator);
            let mut rows = reader.records().map_while(Result::ok).take(HEADER_WITHIN).enumerate();
            let (index, header) =
                rows.find(|(_, row)| row.len() > 1 && row.iter().any(|c| column_name(c) == "actor"))?;
            let (columns, header_line) = (header.iter().map(column_name).collect(), line_of(text, &header));
            Some(Self { file, text, separator, columns, header_line, rows_to_skip: index + 1 })
        });
        if table.is_none() {
            faults.error(
                file,
                1,
                "no header row has an `actor` column",
                "start with a header such as `actor,say,meaning`",
            );
        }
        if let Some(wide) = table.as_ref().filter(|table| table.columns.len() > MAX_COLUMNS) {
            faults.error(file, wide.header_line, format!("there are more than {MAX_COLUMNS} columns"), "remove some");
            return None;
        }
        table
    }

    /// The byte at which the header's last cell ends.
    pub fn header_end(&self) -> usize {
        let (mut reader, mut cells) = (reader(self.text, self.separator), StringRecord::new());
        (0..self.rows_to_skip).for_each(|_| drop(reader.read_record(&mut cells)));
        span_of(self.text, &cells, &reader).end
    }

    /// Whether the header has any of these columns. If not, adds one fault for the file and not one for each row.
    pub fn has_one_of(&self, names: &[&str], faults: &mut Faults) -> bool {
        let has_one = self.columns.iter().any(|column| names.contains(&column.as_str()));
        if !has_one {
            let problem = format!("the header has no `{}` column", names.join("` or `"));
            faults.error(self.file, self.header_line, problem, "add one, or correct its name");
        }
        has_one
    }

    /// The positions of these columns. Faults a name that stands twice, and warns of near misses.
    pub fn find<const N: usize>(&self, names: [&str; N], faults: &mut Faults) -> [Option<usize>; N] {
        let found = names.map(|name| self.columns.iter().position(|column| column == name));
        for (index, column) in self.columns.iter().enumerate().filter(|(index, _)| !found.contains(&Some(*index))) {
            let missing = names.iter().zip(found).filter(|(_, at)| at.is_none()).map(|(name, _)| *name);
            if names.contains(&column.as_str()) {
                let problem = format!("column {} is a second `{column}`", index + 1);
                faults.error(self.file, self.header_line, problem, "rename or remove one of them");
            } else if let Some(meant) = nearest(column, missing) {
                let problem = format!("the column `{column}` is ignored");
                faults.warning(self.file, self.header_line, problem, format!("did you mean `{meant}`?"));
            }
        }
        found
    }

    /// Visits each row below the header that holds anything, other than a repeat of the header.
    pub fn for_each(&self, faults: &mut Faults, mut visit: impl FnMut(&Record, &mut Faults)) {
        let (mut reader, mut cells, mut seen) = (reader(self.text, self.separator), StringRecord::new(), 0);
        let errors_before = faults.error_count();
        // Text that is already decoded, in rows of any length, cannot fail to read.
        while reader.read_record(&mut cells).unwrap_or(false) {
            seen += 1;
            let is_header =
                || cells.iter().zip(&self.columns).all(|(cell, name)| cell.trim().eq_ignore_ascii_case(name));
            if seen <= self.rows_to_skip || cells.iter().all(|cell| cell.trim().is_empty()) || is_header() {
                continue;
            }
            let line = line_of(self.text, &cells);
            let swallowed_row = |cell: &str| {
                let separators = |text: &str| text.bytes().filter(|byte| *byte == self.separator).count();
                cell.contains('\n')
                    && cell.lines().skip(1).any(|text| separators(text) + 1 >= self.columns.len().max(3))
            };
            if faults.error_count() - errors_before >= MAX_ERRORS {
                let problem = format!("after {MAX_ERRORS} errors, the rest of the file was not read");
                return faults.error(self.file, line, problem, "correct those above");
            } else if cells.iter().any(|cell| cell.len() > MAX_CELL) {
                let problem = format!("a cell holds more than {MAX_CELL} bytes");
                faults.error(self.file, line, problem, "shorten it, or close the quotation mark that it opens");
            } else if cells.iter().any(swallowed_row) {
                faults.error(self.file, line, "a quoted cell runs on into the next row", "close the quotation mark");
            } else if cells.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
                let problem = format!("the row has {} cells, but the header has {}", cells.len(), self.columns.len());
                let fix = format!("put quotation marks around text that holds a `{}`", char::from(self.separator));
                faults.error(self.file, line, problem, fix);
            } else {
                visit(&Record { line, span: span_of(self.text, &cells, &reader), cells: &cells }, faults);
            }
        }
    }
}
