//! Proposes what followed the longest matching history. It is all that logs without events offer.

use super::priority::{HABIT, HISTORY};
use crate::corpus::{BOUNDARY, MoveId, Step};
use crate::episodes::view::{Motive, Suggestion, View};

/// How many matching steps are looked at for each length of history.
const SAMPLE: usize = 48;
/// How much more a match counts for being one token longer.
const LONGER_WEIGHT: f32 = 3.0;

pub fn suggest(view: &View) -> Vec<Suggestion> {
    let latest = view.recent.front().and_then(|token| view.index.lexicon.get(*token));
    let annotated = latest.map_or(!view.index.events.low.labels.is_empty(), |(_, entry)| entry.in_events);
    if annotated && !view.is_player() {
        return Vec::new();
    }
    let levels = view.index.continuations(view.recent.iter().copied());
    let examples = if view.is_player() { blend(view, &levels) } else { longest(view, &levels) };
    let (priority, motive) = if annotated { (HISTORY, Motive::Volunteer) } else { (HABIT, Motive::Habit) };
    vec![Suggestion { examples, priority, motive }]
}

/// Whether most logs with this history end here.
pub fn logs_end_here(view: &View) -> bool {
    let levels = view.index.continuations(view.recent.iter().copied());
    let steps: Vec<_> = levels.iter().skip(1).next_back().into_iter().flat_map(|level| sample(view, level)).collect();
    steps.iter().filter(|step| step.token == BOUNDARY).count() * 2 > steps.len()
}

fn sample<'a>(view: &'a View, level: &'a [u32]) -> impl Iterator<Item = Step> + Clone + 'a {
    level.iter().step_by(level.len().div_ceil(SAMPLE).max(1)).filter_map(|position| view.index.step(*position))
}

fn own<'a>(view: &'a View, level: &'a [u32]) -> impl Iterator<Item = MoveId> + Clone + 'a {
    sample(view, level).filter_map(|step| step.example).filter(|id| view.plays(view.index.example(*id)))
}

/// A menu needs more than one guess, so shorter matches count too.
fn blend(view: &View, levels: &[&[u32]]) -> Vec<(MoveId, f32)> {
    let mut examples: Vec<(MoveId, f32)> = Vec::new();
    for (length, level) in (0..).zip(levels) {
        let weight = LONGER_WEIGHT.powi(length) / (level.len().min(SAMPLE) + 2) as f32;
        examples.extend(own(view, level).map(|id| (id, weight)));
    }
    examples.sort_by_key(|(id, _)| *id);
    examples.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|(_, weight)| weight).sum())).collect()
}

/// The NPC always tries to react to the player, but goes on after her own move only where the logs mostly did.
fn longest(view: &View, levels: &[&[u32]]) -> Vec<(MoveId, f32)> {
    let mut matches = levels.iter().skip(1).rev();
    let just_begun = view.recent.front() == Some(&BOUNDARY);
    let level = if view.thread.others_moved || just_begun && !view.thread.silence {
        matches.next().filter(|level| own(view, level).count() * 2 >= sample(view, level).count())
    } else {
        matches.find(|level| own(view, level).next().is_some())
    };
    level.into_iter().flat_map(|level| own(view, level)).map(|id| (id, 1.0)).collect()
}
