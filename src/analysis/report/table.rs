//! The results as tables of text, and those tables in a terminal.

use super::{Comparison, ConditionResults, Estimate, Measure, Report};
use crate::menu::Condition;
use std::fmt;

const NOTHING: &str = "–";
const SIGNIFICANT: f64 = 0.05;

/// One table.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Its heading.
    pub title: &'static str,
    /// How to read it.
    pub caption: &'static str,
    /// Each column is one condition, or the first of two less the second.
    pub columns: Vec<Vec<Condition>>,
    /// Each row's name and cells.
    pub rows: Vec<(String, Vec<Cell>)>,
}

/// One value in a table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// The value.
    pub value: String,
    /// Its interval or p-value, if it has one.
    pub detail: String,
    /// It is a significant difference.
    pub strong: bool,
}

impl Cell {
    fn plain(value: impl ToString) -> Self {
        Self { value: value.to_string(), ..Self::default() }
    }

    fn estimate(estimate: Option<&Estimate>, (factor, decimals, unit): (f64, usize, &str)) -> Self {
        let Some(Estimate { value: Some(value), interval, .. }) = estimate else { return Self::plain(NOTHING) };
        let number = |value: f64| format!("{:.decimals$}", value * factor);
        let detail = interval.map(|[low, high]| format!("[{}, {}]", number(low), number(high))).unwrap_or_default();
        Self { value: number(*value) + unit, detail, strong: false }
    }

    fn comparison(comparison: &Comparison) -> Self {
        let Some(difference) = comparison.difference else { return Self::plain(NOTHING) };
        let (factor, decimals, unit) = comparison.measure.scale();
        let detail = match comparison.p_holm {
            None => "too few".into(),
            Some(p) if p < 0.001 => "p < 0.001".into(),
            Some(p) => format!("p = {p:.3}"),
        };
        let value = format!("{:+.decimals$}{}", difference * factor, if unit == "%" { " pt" } else { unit });
        Self { value, detail, strong: comparison.p_holm.is_some_and(|p| p < SIGNIFICANT) }
    }
}

impl Report {
    /// The measures, the comparisons if there are any, the rank curve and the counts.
    pub fn tables(&self) -> Vec<Table> {
        let tables = [self.measures_table(), self.comparisons_table(), self.ranks_table(), self.counts_table()];
        tables.into_iter().filter(|table| !table.columns.is_empty()).collect()
    }

    fn by_condition(&self, title: &'static str, caption: &'static str, rows: Vec<(String, Vec<Cell>)>) -> Table {
        Table { title, caption, columns: self.conditions.iter().map(|it| vec![it.condition]).collect(), rows }
    }

    fn row(&self, name: impl Into<String>, cell: impl Fn(&ConditionResults) -> Cell) -> (String, Vec<Cell>) {
        (name.into(), self.conditions.iter().map(cell).collect())
    }

    fn measures_table(&self) -> Table {
        let row = |measure: Measure| {
            self.row(measure.label(), |it| Cell::estimate(it.measures.get(&measure), measure.scale()))
        };
        let caption = "The paper's Table 1 and more, with 95% intervals from resampling participants.";
        self.by_condition("Measures", caption, Measure::ALL.map(row).into())
    }

    fn comparisons_table(&self) -> Table {
        let on = |measure| self.comparisons.iter().filter(move |comparison| comparison.measure == measure);
        Table {
            title: "Differences",
            caption: "Permutation tests of participants, with Holm's correction in each row; * marks p < 0.05.",
            columns: on(Measure::MeanRank).map(|comparison| comparison.conditions.into()).collect(),
            rows: Measure::ALL
                .map(|measure| (measure.label().into(), on(measure).map(Cell::comparison).collect()))
                .into(),
        }
    }

    fn ranks_table(&self) -> Table {
        let row = |rank: usize| {
            let name = if rank == 1 { "Rank 1".into() } else { format!("Rank {rank} or better") };
            self.row(name, |it| Cell::estimate(it.rank_curve.get(rank - 1), (100.0, 1, "%")))
        };
        self.by_condition(
            "Ranks",
            "The chance that a turn ends with an option this high.",
            [1, 2, 3, 5, 10].map(row).into(),
        )
    }

    fn counts_table(&self) -> Table {
        let row = |name, count: fn(&ConditionResults) -> usize| self.row(name, |it| Cell::plain(count(it)));
        let rows = vec![
            row("Participants", |it| it.participants),
            row("Games", |it| it.games),
            row("Turns", |it| it.turns),
            row("Chosen", |it| it.outcomes.chosen),
            row("Played automatically", |it| it.outcomes.auto),
            row("Cancelled", |it| it.outcomes.aborted),
            row("Superseded", |it| it.outcomes.superseded),
            row("Interrupted", |it| it.outcomes.interrupted),
            row("Sets in the first inputs", |it| it.signature_sets.sets().len()),
        ];
        self.by_condition(
            "Counts",
            "Who played, how their turns ended, and how many signature sets they began with.",
            rows,
        )
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(format!("{:>8} {}{}", self.value, self.detail, if self.strong { " *" } else { "" }).trim_end())
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = |name: &str, cells: &mut dyn Iterator<Item = String>| {
            writeln!(f, "{}", cells.fold(format!("{name:<27}"), |line, cell| format!("{line}{cell:<24}")).trim_end())
        };
        line(self.title, &mut self.columns.iter().flat_map(|column| column.first()).map(|it| format!("  {it}")))?;
        if self.columns.iter().any(|column| column.len() > 1) {
            line("", &mut self.columns.iter().flat_map(|column| column.last()).map(|it| format!("  less {it}")))?;
        }
        self.rows.iter().try_for_each(|(name, cells)| line(name, &mut cells.iter().map(Cell::to_string)))?;
        writeln!(f, "{}", self.caption)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}\n", self.title(), self.extent())?;
        self.tables().iter().try_for_each(|table| writeln!(f, "{table}"))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "Note: {note}"))
    }
}
