//! An evaluation as text for a terminal.

use super::{Evaluation, RANKS_READ, Scores};
use std::fmt;

impl Evaluation {
    fn row(&self, f: &mut fmt::Formatter<'_>, name: &str, cell: impl Fn(&Scores) -> String) -> fmt::Result {
        write!(f, "{name:<28}")?;
        self.conditions.iter().try_for_each(|scores| write!(f, "{:>14}", cell(scores)))?;
        writeln!(f)
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(leading) = self.conditions.first() else { return Ok(()) };
        let percent = |share: Option<f64>| share.map_or("-".into(), |share| format!("{share:.1}%"));
        write!(f, "{} turns, {} ranker", leading.turns, self.ranker)?;
        self.folds.map_or(Ok(()), |folds| write!(f, ", cross-validated by log in {folds} folds"))?;
        self.engine.as_ref().map_or(Ok(()), |engine| write!(f, ", audio recognised by {engine}"))?;
        writeln!(f, "\n")?;
        self.row(f, "", |it| it.condition.to_string())?;
        self.row(f, "right option first", |it| percent(Some(it.first)))?;
        if self.engine.is_some() {
            self.row(f, "  with no unlabelled slot", |it| percent(Some(it.first_strict)))?;
        }
        self.row(f, "on the first page", |it| percent(Some(it.first_page)))?;
        self.row(f, "not on two pages (abort)", |it| percent(Some(it.abort)))?;
        self.row(f, "mean rank when found", |it| it.mean_rank.map_or("-".into(), |rank| format!("{rank:.2}")))?;
        self.row(f, "sure", |it| percent(Some(it.sure)))?;
        self.row(f, "  wrong when sure", |it| percent(it.sure_wrong))?;
        self.row(f, "median time to a menu", |it| format!("{:.2} ms", it.ms_median))?;
        writeln!(f, "\nRight option within rank")?;
        for rank in 1..=RANKS_READ {
            self.row(f, &format!("{rank:>4}"), |it| percent(it.rank_curve.get(rank - 1).copied()))?;
        }
        if !leading.confusions.is_empty() {
            writeln!(f, "\nMost confused in {} (turns, meant -> offered first, an example)", leading.condition)?;
        }
        leading.confusions.iter().try_for_each(|confusion| {
            let offered = match &confusion.offered {
                Some(offered) if *offered == confusion.meant => "another value",
                offered => offered.as_deref().unwrap_or("an empty menu"),
            };
            writeln!(f, "{:>5}  {} -> {offered}  {:?}", confusion.turns, confusion.meant, confusion.example)
        })
    }
}
