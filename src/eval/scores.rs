//! Sums up where the right option stood.

use crate::menu::{Condition, Menu, PAGE_SIZE};
use crate::moves::{Meaning, Part};
use serde::Serialize;
use std::collections::BTreeMap;
use std::time::Duration;

/// How far a player reads before giving up: two pages.
pub const RANKS_READ: usize = 2 * PAGE_SIZE;
/// How many confusions are listed.
const CONFUSIONS: usize = 10;

/// How one menu did.
#[derive(Clone, Debug)]
pub(super) struct Outcome {
    meant: Meaning,
    heard: String,
    first: Option<Meaning>,
    rank: Option<usize>,
    sure: bool,
    time: Duration,
}

impl Outcome {
    /// Finds `meant` in a menu. Labels of recordings often leave out slots that were `spoken`, so there a slot that
    /// the label lacks is not checked.
    pub fn new(menu: &Menu, meant: &Meaning, spoken: bool, time: Duration) -> Self {
        let is_labelled = |slot: &str| meant.parts().iter().any(|part| part.value(slot).is_some());
        let is_right = |offered: &Meaning| {
            let parts = offered.parts().iter().map(|part| {
                Part::new(
                    part.name.clone(),
                    part.slots().iter().filter(|(slot, _)| !spoken || is_labelled(slot)).cloned(),
                )
            });
            Meaning::new(parts.collect()).as_ref() == Some(meant)
        };
        Self {
            meant: meant.clone(),
            heard: menu.heard().best().to_owned(),
            first: menu.meanings().next().cloned(),
            rank: menu.meanings().take(RANKS_READ).position(is_right).map(|at| at + 1),
            sure: menu.is_sure(),
            time,
        }
    }

    fn is_exactly_first(&self) -> bool {
        self.first.as_ref() == Some(&self.meant)
    }
}

/// One condition's results. Shares are percentages of the turns.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scores {
    /// What the menus could draw on.
    pub condition: Condition,
    /// How many turns were scored.
    pub turns: usize,
    /// The right option was rank 1.
    pub first: f64,
    /// The same, counting against a recording any slot that its label lacks.
    pub first_strict: f64,
    /// It was on the first page.
    pub first_page: f64,
    /// It was not on the first two pages.
    pub abort: f64,
    /// Its mean rank when it was.
    pub mean_rank: Option<f64>,
    /// The menu would have played rank 1 without asking.
    pub sure: f64,
    /// Of those turns, the share where that was wrong.
    pub sure_wrong: Option<f64>,
    /// The median time from words to menu, in milliseconds.
    pub ms_median: f64,
    /// Its 99th percentile.
    pub ms_p99: f64,
    /// The right option was at rank 1, within rank 2, and so on.
    pub rank_curve: Vec<f64>,
    /// The commonest wrong first options.
    pub confusions: Vec<Confusion>,
}

/// Turns that meant one thing and were offered another first. Values are left out, so that like mistakes add up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Confusion {
    /// The signature sets and slots meant.
    pub meant: String,
    /// Those of rank 1: the same if only a value was wrong, and `None` for an empty menu.
    pub offered: Option<String>,
    /// How often.
    pub turns: usize,
    /// What was heard in the first such turn.
    pub example: String,
}

fn rounded(value: f64, places: i32) -> f64 {
    (value * 10_f64.powi(places)).round_ties_even() / 10_f64.powi(places)
}

fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| rounded(part as f64 / whole as f64, 2))
}

impl Scores {
    pub(super) fn new(condition: Condition, outcomes: &[Outcome]) -> Self {
        let count = |test: &dyn Fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count();
        let share = |test: &dyn Fn(&Outcome) -> bool| ratio(100 * count(test), outcomes.len()).unwrap_or_default();
        let within = |limit| share(&|outcome| outcome.rank.is_some_and(|rank| rank <= limit));
        let mut times: Vec<_> = outcomes.iter().map(|outcome| outcome.time).collect();
        times.sort();
        let millis = |percentile: usize| {
            times.get(times.len() * percentile / 100).map_or(0.0, |time| rounded(time.as_secs_f64() * 1000.0, 3))
        };
        Self {
            condition,
            turns: outcomes.len(),
            first: within(1),
            first_strict: share(&Outcome::is_exactly_first),
            first_page: within(PAGE_SIZE),
            abort: share(&|outcome| outcome.rank.is_none()),
            mean_rank: ratio(outcomes.iter().filter_map(|it| it.rank).sum(), count(&|it| it.rank.is_some())),
            sure: share(&|outcome| outcome.sure),
            sure_wrong: ratio(100 * count(&|it| it.sure && !it.is_exactly_first()), count(&|it| it.sure)),
            ms_median: millis(50),
            ms_p99: millis(99),
            rank_curve: (1..=RANKS_READ).map(within).collect(),
            confusions: confusions(outcomes),
        }
    }
}

fn confusions(outcomes: &[Outcome]) -> Vec<Confusion> {
    let mut tally = BTreeMap::new();
    for outcome in outcomes.iter().filter(|outcome| outcome.rank != Some(1)) {
        let pair = (without_values(&outcome.meant), outcome.first.as_ref().map(without_values));
        tally.entry(pair).or_insert((0, &outcome.heard)).0 += 1;
    }
    let all = tally.into_iter().map(|((meant, offered), (turns, heard))| Confusion {
        meant,
        offered,
        turns,
        example: heard.clone(),
    });
    let mut all: Vec<_> = all.collect();
    all.sort_by_key(|confusion| std::cmp::Reverse(confusion.turns));
    all.truncate(CONFUSIONS);
    all
}

fn without_values(meaning: &Meaning) -> String {
    let parts = meaning.parts().iter().map(|part| {
        let slots: Vec<_> = part.slots().iter().map(|(slot, _)| slot.as_str()).collect();
        if slots.is_empty() { part.name.to_string() } else { format!("{}({})", part.name, slots.join("; ")) }
    });
    let mut parts: Vec<_> = parts.collect();
    parts.sort();
    parts.join(" + ")
}
