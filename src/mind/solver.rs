//! The problem solver. It works on line: a task is taken apart only when its turn comes, by the facts of that moment.

use super::character::Character;
use super::metastrategies::Metastrategy;
use crate::context::{Context, Verdict};
use crate::moves::{Move, Name, Part};
use crate::world::{Bindings, Condition, Guarded, World};
use indexmap::IndexSet;
use std::sync::Arc;

/// The most solutions of one condition that are used.
const MAX_SOLUTIONS: usize = 32;
/// The most steps that are looked at in finding one move. Past it the task is given up.
const MAX_WORK: usize = 200;

/// A line, an action or a task, to be done if its condition holds.
#[derive(Debug)]
pub(super) struct Step {
    pub quantity: Quantity,
    pub what: Guarded<Part>,
}

/// What becomes of the solutions of a step's condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantity {
    /// The first is used.
    First,
    /// Each is a step of its own.
    Each,
    /// All are parts of one line.
    All,
}

/// The ways to do one thing, and the ways to choose among them.
#[derive(Debug, Default)]
pub(super) struct Task {
    pub strategies: Vec<Strategy>,
    pub metastrategies: Vec<Metastrategy>,
}

#[derive(Debug)]
pub(super) struct Strategy {
    pub name: Name,
    pub when: Option<Condition>,
    pub steps: Vec<Arc<Step>>,
}

/// A strategy, with one solution of its condition.
pub(super) struct Decomposition<'a> {
    pub strategy: &'a Strategy,
    pub bindings: Bindings,
}

/// What is left to do, the next thing last. It is the whole continuation, so work can stop after any move.
#[derive(Clone, Debug, Default)]
pub(super) struct Agenda(Vec<(Arc<Step>, Quantity, Bindings)>);

impl Agenda {
    pub fn of(step: &Arc<Step>, bindings: &Bindings) -> Self {
        let mut agenda = Self::default();
        agenda.push(step, bindings);
        agenda
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn push(&mut self, step: &Arc<Step>, bindings: &Bindings) {
        self.0.push((Arc::clone(step), step.quantity, bindings.clone()));
    }
}

/// Solves for one actor, at one moment.
pub(super) struct Solver<'a> {
    pub character: &'a Character,
    pub actor: &'a Name,
    pub world: &'a World,
    /// No step is taken that it vetoes.
    pub critics: &'a dyn Context,
    pub seed: u64,
}

impl Solver<'_> {
    /// Takes the next move off an agenda. A line that may not be said is left out, as is a task that no strategy
    /// suits; an action that cannot be done ends the whole agenda, since what follows may count on it.
    pub fn next(&self, agenda: &mut Agenda) -> Option<Move> {
        let mut random = fastrand::Rng::with_seed(self.seed);
        for _ in 0..MAX_WORK {
            let (step, quantity, mut bindings) = agenda.0.pop()?;
            let limit = if quantity == Quantity::First { 1 } else { MAX_SOLUTIONS };
            let solutions = step.what.solutions(self.world.believed(), &mut bindings, limit);
            if quantity == Quantity::Each {
                // Each is asked again when its turn comes, in case the facts have changed.
                agenda.0.extend(solutions.into_iter().rev().map(|it| (Arc::clone(&step), Quantity::First, it)));
                continue;
            }
            let parts: IndexSet<_> = solutions.iter().map(|it| self.world.rules().fill(&step.what.then, it)).collect();
            let Some(first) = parts.first() else { continue };
            if let Some(task) = self.character.tasks.get(&first.name) {
                if let Some(Decomposition { strategy, bindings }) = self.decompose(task, first, &mut random) {
                    strategy.steps.iter().rev().for_each(|step| agenda.push(step, &bindings));
                }
                continue;
            }
            let candidate = self.world.rules().enact(self.actor, parts.into_iter().collect());
            if !matches!(self.critics.judge(&candidate, self.world), Verdict::Vetoed { .. }) {
                return Some(candidate);
            } else if candidate.action.is_some() {
                break;
            }
        }
        agenda.0.clear();
        None
    }

    fn decompose<'t>(&self, task: &'t Task, goal: &Part, random: &mut fastrand::Rng) -> Option<Decomposition<'t>> {
        let mut given = Bindings::of(self.actor, goal);
        let ways = task.strategies.iter().flat_map(|strategy| {
            let solutions = match &strategy.when {
                Some(when) => when.solutions(self.world.believed(), &mut given, MAX_SOLUTIONS),
                None => vec![given.clone()],
            };
            solutions.into_iter().map(move |bindings| Decomposition { strategy, bindings })
        });
        self.resolve_conflict(ways.collect(), &task.metastrategies, random)
    }
}
