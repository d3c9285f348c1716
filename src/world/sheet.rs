use super::World;
use super::condition::{Bindings, number_name};
use crate::moves::{Name, kind_of};
use indexmap::IndexMap;
use serde::Serialize;

/// The most rows that a sheet adds up.
const MAX_ROWS: usize = 10_000;

/// Something to read, such as a price list or a bill.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sheet {
    /// Its heading.
    pub title: String,
    /// Its rows.
    pub rows: Vec<SheetRow>,
    /// The sum of the rows, with its unit, where the sheet has one.
    pub total: Option<String>,
}

/// All the entries of a [`Sheet`] that have one label.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SheetRow {
    /// The label as facts spell it.
    pub label: Name,
    /// How many entries.
    pub count: usize,
    /// Their sum, with its unit.
    pub amount: String,
}

impl World {
    /// What is written on a thing, if its kind has a sheet.
    pub fn sheet(&self, thing: &str) -> Option<Sheet> {
        let rule = self.rules.sheets.get(kind_of(thing))?;
        let mut sums: IndexMap<Name, (usize, f64)> = IndexMap::new();
        for row in rule.rows.solutions(&self.facts, &mut Bindings::default(), MAX_ROWS) {
            let (count, sum) = sums.entry(row.get("label")?.clone()).or_default();
            *count += 1;
            *sum += row.get("amount").and_then(|amount| amount.parse().ok()).unwrap_or(0.0);
        }
        let with_unit = |amount: f64| format!("{}{}", rule.unit, number_name(amount));
        let total = rule.total.then(|| with_unit(sums.values().map(|(_, sum)| sum).sum()));
        let rows = sums.into_iter().map(|(label, (count, sum))| SheetRow { label, count, amount: with_unit(sum) });
        Some(Sheet { title: rule.title.clone(), rows: rows.collect(), total })
    }

    /// The sheet that sums up the game.
    pub fn summary(&self) -> Option<Sheet> {
        self.sheet(self.rules.summary.as_ref()?)
    }
}
