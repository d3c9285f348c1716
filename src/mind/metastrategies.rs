//! How the solver chooses when several strategies suit a task, or one suits it in several ways.

use super::solver::{Decomposition, Solver};
use crate::moves::Name;
use crate::world::Guarded;

/// Narrows a choice. One that would leave nothing is passed over.
#[derive(Debug)]
pub(super) enum Metastrategy {
    /// Keeps the named strategy, in those of its ways for which the condition holds.
    Custom(Guarded<Name>),
    /// Keeps the first of these strategies that suits.
    Preference(Vec<Name>),
    /// Keeps the ways whose steps the concerns score highest.
    Utility,
    /// Keeps any one way, by the game's seed.
    Random,
}

/// What settles a conflict that the author's own list leaves open.
static LAST_RESORTS: [Metastrategy; 2] = [Metastrategy::Utility, Metastrategy::Random];

impl Solver<'_> {
    pub fn resolve_conflict<'t>(
        &self,
        mut ways: Vec<Decomposition<'t>>,
        metastrategies: &[Metastrategy],
        random: &mut fastrand::Rng,
    ) -> Option<Decomposition<'t>> {
        for metastrategy in metastrategies.iter().chain(&LAST_RESORTS) {
            if ways.len() > 1 {
                let rated: Vec<_> = ways.into_iter().map(|way| (self.merit(metastrategy, &way, random), way)).collect();
                let best = rated.iter().map(|(merit, _)| *merit).fold(f32::MIN, f32::max);
                ways = rated.into_iter().filter(|(merit, _)| *merit >= best).map(|(_, way)| way).collect();
            }
        }
        ways.pop()
    }

    fn merit(&self, metastrategy: &Metastrategy, way: &Decomposition, random: &mut fastrand::Rng) -> f32 {
        let (name, view) = (&way.strategy.name, self.world.believed());
        match metastrategy {
            Metastrategy::Custom(rule) => {
                f32::from(rule.then == *name && rule.solution(view, &mut way.bindings.clone()).is_some())
            }
            Metastrategy::Preference(order) => -(order.iter().take_while(|it| *it != name).count() as f32),
            Metastrategy::Utility => {
                let steps = way.strategy.steps.iter().filter_map(|step| {
                    let solution = step.what.solution(view, &mut way.bindings.clone())?;
                    Some(self.world.event(self.actor, self.world.rules().fill(&step.what.then, &solution)))
                });
                steps.flat_map(|event| self.character.terms(&event, view)).map(|term| term.score).sum()
            }
            Metastrategy::Random => random.f32(),
        }
    }
}
