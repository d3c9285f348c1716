//! Finds cycles, plot points that cannot happen, dead ends and actions that cannot be taken.

use super::points::Points;
use super::story::{Kind, ManagerAction, Story};
use crate::scenario::Faults;
use indexmap::IndexSet;

/// The most states that a search for a dead end visits.
const MAX_STATES: usize = 100_000;

/// Adds a story's faults to `faults`.
pub fn check(story: &Story, file: &str, faults: &mut Faults) {
    let none = Points::default();
    let impossible = story.all() - story.in_reach(none, none);
    if !impossible.is_empty() {
        return report_impossible(story, impossible, file, faults);
    }
    story.actions.iter().for_each(|action| check_action(story, action, file, faults));
    if story.endings.is_empty() {
        return;
    }
    if let Some(DeadEnd { happened, .. }) = dead_end(story, false) {
        let line = happened.last().map_or(1, |point| story.plot[*point].line);
        let problem = format!("dead end: no ending can be reached after {}", names(story, happened.into_iter(), ", "));
        faults.error(file, line, problem, "loosen a `needs`, or mark a plot point on that path `ending = true`");
    } else if let Some(DeadEnd { happened, denials }) = dead_end(story, true) {
        let named: Vec<_> = denials.iter().map(|action| format!("`{}`", story.actions[*action].name)).collect();
        let choices = happened.into_iter().filter(|point| shuts_out_others(story).contains(*point));
        let and_after = Some(names(story, choices, ", ")).filter(|it| !it.is_empty()).map(|it| format!(", with {it}"));
        let problem = format!(
            "dead end: no ending can be reached after the denial {}{}",
            named.join(" and "),
            and_after.unwrap_or_default()
        );
        let line = denials.last().map_or(1, |action| story.actions[*action].line);
        let fix =
            "the manager makes no denial that cuts off the last ending; to rule it out, give the action a `needs`";
        faults.warning(file, line, problem, fix);
    }
}

/// Reports the causes, and not all that merely follows from one.
fn report_impossible(story: &Story, impossible: Points, file: &str, faults: &mut Faults) {
    let waits_for = |point: usize| story.plot[point].needs.named().after & impossible;
    let mut reported = Points::default();
    for point in impossible.iter() {
        let (name, line) = (&story.plot[point].name, story.plot[point].line);
        if let Some(cycle) = cycle_through(point, waits_for).filter(|_| !reported.contains(point)) {
            reported = reported | cycle.iter().copied().collect();
            let problem = format!("cycle: {}", names(story, cycle.into_iter().chain([point]), " needs "));
            faults.error(file, line, problem, "remove one of these prerequisites");
        } else if waits_for(point).is_empty() {
            let problem = format!("`{name}` can never happen: it needs an ending, or contradicts itself");
            faults.error(file, line, problem, "correct its `needs`; nothing follows an ending");
        }
    }
}

/// The shortest path from a plot point back to itself.
fn cycle_through(start: usize, next: impl Fn(usize) -> Points) -> Option<Vec<usize>> {
    let (mut paths, mut seen) = (std::collections::VecDeque::from([vec![start]]), Points::default());
    while let Some(path) = paths.pop_front() {
        let onward = next(*path.last()?);
        if onward.contains(start) {
            return Some(path);
        }
        paths.extend((onward - seen).iter().map(|point| [&path[..], &[point]].concat()));
        seen = seen | onward;
    }
    None
}

fn check_action(story: &Story, action: &ManagerAction, file: &str, faults: &mut Faults) {
    let ManagerAction { name, line, kind, target, needs, .. } = action;
    let (none, plot_point) = (Points::default(), &story.plot[*target].name);
    let lacks = |kind| story.action_on(*target, kind).is_none();
    if *kind == Kind::Reenable && lacks(Kind::TemporarilyDeny) {
        let problem = format!("`{name}` re-enables `{plot_point}`, which nothing temporarily denies");
        faults.error(file, *line, problem, format!("add an action with `temporarily_deny = \"{plot_point}\"`"));
    }
    if *kind == Kind::TemporarilyDeny && lacks(Kind::Reenable) {
        let problem = format!("nothing re-enables `{plot_point}`, so `{name}` holds until nothing else can happen");
        faults.warning(file, *line, problem, format!("add an action with `reenable = \"{plot_point}\"`"));
    }
    if !needs.could_be_met(story.in_reach(none, Points::only(*target)) - story.endings, none) {
        let problem = format!("`{name}` can never be taken: its `needs` cannot hold before `{plot_point}` happens");
        faults.error(file, *line, problem, "correct its `needs`");
    }
}

/// A way to leave no ending in reach.
struct DeadEnd {
    happened: Vec<usize>,
    denials: Vec<usize>,
}

/// The plot points that something must come before.
fn shuts_out_others(story: &Story) -> Points {
    story.plot.iter().fold(Points::default(), |all, point| all | point.needs.named().before)
}

/// Searches breadth first, so that the example is short.
fn dead_end(story: &Story, with_denials: bool) -> Option<DeadEnd> {
    let deniers = story.actions.iter().enumerate().filter(|(_, it)| with_denials && it.kind == Kind::Deny);
    let deniers: Vec<_> = deniers.collect();
    // A plot point that shuts nothing out, and that nothing shuts out, may as well happen as soon as it can.
    let delicate = deniers.iter().fold(shuts_out_others(story), |all, (_, action)| {
        all | Points::only(action.target) | action.needs.named().before
    });
    let is_plain = |point: &usize| !delicate.contains(*point) && story.plot[*point].needs.named().before.is_empty();
    let mut states = IndexSet::from([(Points::default(), Points::default())]);
    // For each state, the one before it and the plot point or the denial between them.
    let mut steps: Vec<(usize, Option<usize>, Option<usize>)> = vec![(0, None, None)];
    for at in 0..MAX_STATES {
        let (happened, denied) = *states.get_index(at)?;
        if story.is_doomed(happened, denied) {
            let path = std::iter::successors(Some(at), |at| (*at > 0).then(|| steps[*at].0));
            let path: Vec<_> = path.map(|at| steps[at]).collect();
            let (happened, denials) =
                (path.iter().rev().filter_map(|it| it.1), path.iter().rev().filter_map(|it| it.2));
            return Some(DeadEnd { happened: happened.collect(), denials: denials.collect() });
        }
        let unsettled = story.all() - happened - denied;
        let ready = (unsettled - story.endings).iter().filter(|point| story.plot[*point].needs.are_met(happened));
        let plain = ready.clone().find(is_plain);
        let plot = ready.filter(|point| plain.is_none_or(|plain| plain == *point));
        let plot = plot.map(|point| ((happened | Points::only(point), denied), (at, Some(point), None)));
        let denials = deniers.iter().filter(|(_, it)| unsettled.contains(it.target) && it.needs.are_met(happened));
        let denials = denials.filter(|_| plain.is_none());
        let denials =
            denials.map(|(index, it)| ((happened, denied | Points::only(it.target)), (at, None, Some(*index))));
        for (state, step) in plot.chain(denials) {
            steps.extend((states.len() < MAX_STATES && states.insert(state)).then_some(step));
        }
    }
    None
}

fn names(story: &Story, points: impl Iterator<Item = usize>, joint: &str) -> String {
    points.map(|point| format!("`{}`", story.plot[point].name)).collect::<Vec<_>>().join(joint)
}
