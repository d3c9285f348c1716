//! Plays a log in the world, to see what each move meant, changed and settled.

use crate::moves::{Move, Part};
use crate::scenario::{Faults, Log, Row};
use crate::world::{Outcome, Rules, World};
use std::sync::Arc;

/// What came of one row.
#[derive(Clone, Debug, Default)]
pub struct Replayed {
    /// As the world reported it.
    pub outcome: Outcome,
    /// The unfinished business that shrank with it, as positions in [`Rules::business`].
    pub settled: Vec<usize>,
    /// The facts that its action used up and brought about, if they were watched for.
    pub changes: Option<(Vec<String>, Vec<String>)>,
}

/// Replays a log. An impossible action, or a line that the rules make untrue, is a warning in `faults`.
pub fn replay(log: &Log, rules: &Arc<Rules>, watch_changes: bool, faults: &mut Faults) -> Vec<Replayed> {
    let mut world = World::new(Arc::clone(rules));
    let open_counts =
        |world: &World| rules.business.iter().map(|business| world.open_count(business)).collect::<Vec<_>>();
    let (mut open, mut asked) = (open_counts(&world), Vec::new());
    let mut replay_row = |row: &Row| {
        let untrue = untrue_part(&world, &row.played, &asked).filter(|_| row.imitate);
        let before = (watch_changes && row.played.action.is_some()).then(|| world.facts().clone());
        let outcome = world.play(&row.played);
        if let Some(part) = untrue.filter(|_| !outcome.is_echo) {
            let problem = format!("`{part}` is not true at this point, by its `when` in world.toml");
            faults.warning(
                &log.file,
                row.line,
                problem,
                "correct the line or what leads up to it, or mark it imitate=no",
            );
        }
        if let Some((action, refusal)) = row.played.action.as_ref().zip(outcome.refusal.as_ref()) {
            let problem = format!("{} cannot `{action}` here: {refusal}", row.played.actor);
            faults.warning(&log.file, row.line, problem, "add the moves that make it possible, or correct the action");
        }
        if rules.is_player(&row.played.actor) && !outcome.meant.is_empty() {
            asked.clone_from(&outcome.meant);
        }
        let was_open = std::mem::replace(&mut open, open_counts(&world));
        let settled = (0..).zip(was_open.iter().zip(&open)).filter(|(_, (was, is))| is < was).map(|(index, _)| index);
        let changes = before.map(|before| (before.paths_not_in(world.facts()), world.facts().paths_not_in(&before)));
        Replayed { outcome, settled: settled.collect(), changes }
    };
    log.rows.iter().map(&mut replay_row).collect()
}

fn untrue_part<'a>(world: &World, played: &'a Move, asked: &[Part]) -> Option<&'a Part> {
    let is_true = |part: &Part| {
        let mut prompts = asked.iter().map(Some).chain([None]);
        prompts.any(|answering| world.allows_line(&played.actor, part, answering, false))
    };
    played.parts().iter().find(|part| !is_true(part))
}
