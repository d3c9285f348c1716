//! Plays a scenario's task models for a while, since some of their faults show only in play.

use crate::context::Situation;
use crate::npc;
use crate::scenario::Faults;
use crate::stage::{Material, Stage};
use crate::tasks::TaskError;

/// How many games are played, and how many moves each has at most.
const GAMES: u64 = 8;
const MOVES: usize = 40;

/// Warns of each script that fails in a few games with a player who picks any of the models' lines and actions.
pub(super) fn rehearse(material: &Material, faults: &mut Faults) {
    let Some(library) = &material.script.tasks else { return };
    let mut errors: Vec<TaskError> = library.set_up(Stage::new(material, 0).world());
    for seed in 0..GAMES {
        let stage = play(material, seed);
        for error in stage.tasks().into_iter().flat_map(|tasks| tasks.errors()) {
            errors.extend((!errors.contains(error)).then(|| error.clone()));
        }
    }
    for TaskError { file, line, problem } in errors {
        faults.warning(&file, line, problem, "correct the model; play goes on without this part of it");
    }
}

fn play(material: &Material, seed: u64) -> Stage {
    let (mut stage, mut random) = (Stage::new(material, seed), fastrand::Rng::with_seed(seed));
    for _ in 0..MOVES {
        let hers = npc::decide(&stage, &material.library, &material.header.npc, &mut random).chosen;
        match hers.or_else(|| random.choice(stage.propose(&material.header.player))) {
            Some(proposal) => stage.play(proposal.candidate),
            None => stage.wait(),
        }
    }
    stage
}
