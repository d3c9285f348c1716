//! What a reader must know before trusting the numbers.

use super::statistics::FEWEST_PARTICIPANTS;
use super::{ConditionResults, Measure, Report};
use crate::record::{SessionRecord, Status};
use std::collections::HashSet;
use std::hash::Hash;

/// A percentile bootstrap of fewer participants than this covers clearly less than it claims.
const ENOUGH_PARTICIPANTS: usize = 10;

pub(super) fn about(report: &Report, games: &[&SessionRecord]) -> Vec<String> {
    if games.is_empty() {
        return vec!["There are no turns to report on.".into()];
    }
    [too_little(report), unlike(games), unaccounted(report, games)].concat()
}

fn too_little(report: &Report) -> Vec<String> {
    let named = |wanted: &dyn Fn(&ConditionResults) -> bool| {
        let names: Vec<_> =
            report.conditions.iter().filter(|it| wanted(it)).map(|it| it.condition.to_string()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    let notes = [
        named(&|it| it.participants < FEWEST_PARTICIPANTS).map(|names| {
            format!("Too little data in {names}: intervals and tests need at least {FEWEST_PARTICIPANTS} participants.")
        }),
        named(&|it| (FEWEST_PARTICIPANTS..ENOUGH_PARTICIPANTS).contains(&it.participants)).map(|names| {
            format!(
                "Little data in {names}: with under {ENOUGH_PARTICIPANTS} participants, intervals come out too narrow \
                 and a test may be unable to reach 0.05 however large the difference."
            )
        }),
        named(&|it| it.measures.get(&Measure::RelevantOptions).is_some_and(|share| share.value.is_none()))
            .map(|names| format!("No options were flagged in {names}, so there is no share of relevant options.")),
        named(&|it| it.measures.values().filter_map(|it| it.interval).any(|[low, high]| low == high)).map(|_| {
            "An interval with no width means that these participants did not differ, not that the value is certain."
                .into()
        }),
    ];
    notes.into_iter().flatten().collect()
}

fn unlike(games: &[&SessionRecord]) -> Vec<String> {
    fn differ<T: Eq + Hash>(values: impl Iterator<Item = T>) -> bool {
        values.collect::<HashSet<_>>().len() > 1
    }
    let setups = || games.iter().map(|game| &game.setup);
    let differences = [
        (differ(setups().map(|setup| &setup.origin.study)), "study (or free play)"),
        (differ(setups().map(|setup| &setup.corpus_hash)), "corpus"),
        (differ(setups().map(|setup| setup.ranker)), "ranker"),
        (differ(setups().filter_map(|setup| setup.origin.speech_model.as_ref())), "speech model"),
        (differ(games.iter().map(|game| &game.version)), "program version"),
    ];
    let names: Vec<_> = differences.iter().filter(|(differs, _)| *differs).map(|(_, name)| *name).collect();
    Vec::from_iter(
        (!names.is_empty()).then(|| format!("These games are pooled although they differ in {}.", names.join(", "))),
    )
}

fn unaccounted(report: &Report, games: &[&SessionRecord]) -> Vec<String> {
    let count = |wanted: fn(&SessionRecord) -> bool| games.iter().filter(|game| wanted(game)).count();
    let counts = [
        (count(|game| game.unit == game.id), "Games with no participant id, each taken for another person's"),
        (count(|game| game.status == Status::Incomplete), "Incomplete games included"),
        (
            report.conditions.iter().map(|it| it.outcomes.interrupted).sum(),
            "Interrupted turns, which count in no measure",
        ),
    ];
    counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}.")).collect()
}
