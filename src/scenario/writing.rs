//! Writes a game in the format that logs are read in.

use super::{Log, Row};
use std::io;

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A cell that no spreadsheet takes for a formula. Reading trims cells, so a leading space costs nothing.
pub fn as_text(cell: &str) -> String {
    if cell.starts_with(FORMULA_STARTS) { format!(" {cell}") } else { cell.to_owned() }
}

impl Log {
    /// Writes the game as one CSV file, with only the columns that it uses.
    pub fn write(&self, out: impl io::Write) -> io::Result<()> {
        let id = |position: &usize| format!("m{}", position + 1);
        let is_linked = |position: &usize| {
            self.rows.iter().any(|row| row.caused_by.iter().chain(&row.refers_to).any(|to| to == position))
        };
        let text = |value: Option<&dyn ToString>| value.map(ToString::to_string).unwrap_or_default();
        let links = |positions: &[usize]| positions.iter().map(id).collect::<Vec<_>>().join(";");
        let cells = |(position, row): (usize, &Row)| {
            [
                ("time", text(row.time.as_ref().map(|it| it as _))),
                ("actor", row.played.actor.to_string()),
                ("say", row.played.say.clone().unwrap_or_default()),
                ("do", text(row.played.action.as_ref().map(|it| it as _))),
                ("meaning", text(row.played.meaning.as_ref().map(|it| it as _))),
                ("heard", row.heard.join(" | ")),
                ("audio", row.audio.clone().unwrap_or_default()),
                ("event", text(row.event.as_ref().map(|it| it as _))),
                ("within", text(row.within.as_ref().map(|it| it as _))),
                ("id", Some(&position).filter(|it| is_linked(it)).map(id).unwrap_or_default()),
                ("caused_by", links(&row.caused_by)),
                ("refers_to", links(&row.refers_to)),
                ("imitate", if row.imitate { "" } else { "no" }.to_owned()),
            ]
        };
        let rows: Vec<_> = self.rows.iter().enumerate().map(cells).collect();
        let names = cells((0, &Row::default())).map(|(name, _)| name);
        let is_used = |column: &usize| {
            ["actor", "say", "do", "meaning"].contains(&names[*column])
                || rows.iter().any(|row| !row[*column].1.is_empty())
        };
        let columns: Vec<_> = (0..names.len()).filter(is_used).collect();
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(columns.iter().map(|column| names[*column]))?;
        for row in &rows {
            writer.write_record(columns.iter().map(|column| as_text(&row[*column].1)))?;
        }
        writer.flush()
    }
}
