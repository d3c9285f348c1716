//! The paper's results, by condition. One set of tables and figures serves the terminal, the page and the window.

mod cautions;
mod figure;
mod html;
mod measure;
mod paths;
mod statistics;
mod table;
mod tally;
mod turns;

pub use figure::{Anchor, Figure, Ink, Mark};
pub use measure::Measure;
pub use paths::{Input, Paths};
pub use statistics::Estimate;
pub use table::{Cell, Table};

use super::Selection;
use crate::menu::{Condition, PAGE_SIZE};
use crate::record::RecordError;
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use tally::Tally;
use turns::Turn;

/// How many inputs the paper followed.
const PAPER_INPUTS: u32 = 10;
/// How many inputs fit across a figure.
const MOST_INPUTS: u32 = 20;
/// Resamples times participants. Thousands of participants get fewer resamples, so that a report stays quick.
const RESAMPLING_BUDGET: usize = 4_000_000;

/// The results of some games.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The names of the studies that the games belong to.
    pub studies: BTreeSet<String>,
    /// The names of their scenarios.
    pub scenarios: BTreeSet<String>,
    /// The participants are simulated.
    pub pilot: bool,
    /// Only this many turns of each game count.
    pub first: Option<u32>,
    /// How many people played.
    pub participants: usize,
    /// How many resamples stand behind each interval, and each test that is not exact.
    pub resamples: usize,
    /// Those that were played.
    pub conditions: Vec<ConditionResults>,
    /// Each pair of conditions on each measure.
    pub comparisons: Vec<Comparison>,
    /// What was left out, and what the data cannot show.
    pub notes: Vec<String>,
}

/// The results of one condition.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ConditionResults {
    /// Which.
    pub condition: Condition,
    /// How many people played it.
    pub participants: usize,
    /// How many games have a turn.
    pub games: usize,
    /// How many turns there are, interrupted ones included.
    pub turns: usize,
    /// How they ended.
    pub outcomes: Outcomes,
    /// The paper's Table 1, and more.
    pub measures: IndexMap<Measure, Estimate>,
    /// The chance of rank 1, of rank 2 or better, and so on: the paper's Figure 5.
    pub rank_curve: Vec<Estimate>,
    /// The paper's Figure 4.
    pub signature_sets: Paths,
}

/// How many turns ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Outcomes {
    /// The player chose.
    pub chosen: usize,
    /// A sure option was played for them.
    pub auto: usize,
    /// They cancelled.
    pub aborted: usize,
    /// They spoke again over the menu.
    pub superseded: usize,
    /// The game ended. These count in no measure.
    pub interrupted: usize,
}

/// Two conditions on one measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// What is compared.
    pub measure: Measure,
    /// Between which.
    pub conditions: [Condition; 2],
    /// The first's value less the second's.
    pub difference: Option<f64>,
    /// How many participants played both.
    pub paired: usize,
    /// From a two-sided permutation test; none with too few participants.
    pub p: Option<f64>,
    /// The same, corrected for the measure's other comparisons.
    pub p_holm: Option<f64>,
    /// The test tried every arrangement.
    pub exact: bool,
}

impl Report {
    /// Analyses all turns, or the `first` of each game.
    pub fn new(selection: &Selection, first: Option<u32>) -> Result<Self, RecordError> {
        let mut tallies: BTreeMap<Condition, Tally> = BTreeMap::new();
        let mut games = Vec::new();
        for (file, game) in &selection.games {
            let turns = Turn::read(file, game, first)?;
            if !turns.is_empty() {
                let inputs = first.unwrap_or(PAPER_INPUTS).min(MOST_INPUTS);
                tallies.entry(game.setup.condition).or_default().add(&game.unit, &turns, inputs);
                games.push(game);
            }
        }
        let participants = games.iter().map(|game| &game.unit).collect::<BTreeSet<_>>().len();
        let resamples = (RESAMPLING_BUDGET / participants.max(1)).clamp(199, 9_999);
        let depth = tallies.values().map(Tally::deepest_rank).fold(2 * PAGE_SIZE, usize::max);
        let mut report = Self {
            studies: games.iter().filter_map(|game| game.setup.origin.study.clone()).collect(),
            scenarios: games.iter().map(|game| game.setup.scenario.clone()).collect(),
            pilot: selection.pilot,
            first,
            participants,
            resamples,
            conditions: tallies.iter().map(|(condition, tally)| results(*condition, tally, depth, resamples)).collect(),
            comparisons: Measure::ALL
                .par_iter()
                .flat_map_iter(|measure| compare(*measure, &tallies, resamples))
                .collect(),
            notes: selection.notes.clone(),
        };
        report.notes.extend(cautions::about(&report, &games));
        Ok(report)
    }

    /// What the results are of.
    pub fn title(&self) -> String {
        let names = if self.studies.is_empty() { &self.scenarios } else { &self.studies };
        let kind = if self.pilot { "Pilot results" } else { "Results" };
        match Vec::from_iter(names).as_slice() {
            [name] => format!("{kind}: {}", name.replace(char::is_control, " ")),
            _ => kind.into(),
        }
    }

    /// How much data there is, in a line.
    pub fn extent(&self) -> String {
        let total = |count: fn(&ConditionResults) -> usize| self.conditions.iter().map(count).sum();
        let counted = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        let (games, turns) = (counted(total(|it| it.games), "game"), counted(total(|it| it.turns), "turn"));
        let limit = self.first.map(|first| format!(" (the first {first} of each game)")).unwrap_or_default();
        format!("{}, {games}, {turns}{limit}", counted(self.participants, "participant"))
    }
}

fn results(condition: Condition, tally: &Tally, depth: usize, resamples: usize) -> ConditionResults {
    let estimate = |measure: &Measure| {
        let shares: Vec<_> = tally.shares(*measure).map(|(_, share)| share).collect();
        (*measure, statistics::estimate(&shares, resamples))
    };
    let Outcomes { chosen, auto, aborted, superseded, interrupted } = tally.outcomes;
    ConditionResults {
        condition,
        participants: tally.participants(),
        games: tally.games,
        turns: chosen + auto + aborted + superseded + interrupted,
        outcomes: tally.outcomes,
        measures: Measure::ALL.par_iter().map(estimate).collect::<Vec<_>>().into_iter().collect(),
        rank_curve: (1..=depth)
            .into_par_iter()
            .map(|rank| statistics::estimate(&tally.within_rank(rank), resamples))
            .collect(),
        signature_sets: tally.paths.clone(),
    }
}

/// Every pair of conditions on one measure, which is one family for Holm's correction.
fn compare(measure: Measure, tallies: &BTreeMap<Condition, Tally>, resamples: usize) -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for (place, (first, tally)) in tallies.iter().enumerate() {
        for (second, other) in tallies.iter().skip(place + 1) {
            let groups = tally.against(other, measure);
            let test = groups.test(resamples);
            comparisons.push(Comparison {
                measure,
                conditions: [*first, *second],
                difference: groups.difference(),
                paired: groups.both.len(),
                p: test.map(|test| test.p),
                p_holm: None,
                exact: test.is_some_and(|test| test.exact),
            });
        }
    }
    let family: Vec<_> = comparisons.iter().filter_map(|comparison| comparison.p).collect();
    comparisons.iter_mut().for_each(|it| it.p_holm = it.p.map(|p| statistics::holm(p, &family)));
    comparisons
}
