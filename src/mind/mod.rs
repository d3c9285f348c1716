//! What does the NPC care about, and how does she go about it? Beliefs, concerns and a problem solver.

mod beliefs;
mod character;
mod concerns;
mod discourse;
mod intentions;
mod metastrategies;
mod solver;
#[cfg(test)]
mod tests;
mod written;

pub use beliefs::BELIEVED;
pub use character::Character;
pub use concerns::Term;

use crate::context::{Judged, Observation, Verdict, priority};
use crate::episodes::Episodes;
use crate::grammar::Grammar;
use crate::moves::{Move, Part};
use crate::scenario::Header;
use crate::world::{Facts, World, apply_all};
use beliefs::Beliefs;
use concerns::about;
use discourse::Discourse;
use intentions::Intention;
use solver::Solver;
use std::borrow::Cow;
use std::sync::Arc;

/// The fact in her memory while a task of hers is unfinished.
const MORE_TO_SAY: &str = "more_to_say";

/// The NPC's own side of one game. It is no `Context`, since it needs to know from [`Episodes`] what she was asked.
#[derive(Clone, Debug)]
pub struct Mind {
    character: Arc<Character>,
    roles: Arc<Header>,
    beliefs: Beliefs,
    discourse: Discourse,
    /// Moves on once a beat, so that the solver's choices depend on the game and not on what was asked of it.
    random: fastrand::Rng,
}

impl Mind {
    /// A mind with nothing in it yet; `None` if the scenario gives her neither a character nor a language.
    pub fn new(
        character: Option<Arc<Character>>,
        grammar: Option<Arc<Grammar>>,
        roles: Arc<Header>,
        seed: u64,
    ) -> Option<Self> {
        (character.is_some() || grammar.is_some()).then(|| Self {
            character: character.unwrap_or_default(),
            beliefs: Beliefs::new(grammar, &roles),
            roles,
            discourse: Discourse::default(),
            random: fastrand::Rng::with_seed(seed),
        })
    }

    /// What her concerns and her unfinished tasks would have her do next.
    pub fn deliberate(&self, role: &str, world: &World, episodes: &Episodes) -> Vec<Judged> {
        let intentions = if role == self.roles.npc { self.intentions(world, episodes) } else { Vec::new() };
        let judge = |Intention { proposal, .. }| {
            let is_unasked = proposal.priority < priority::ANSWER;
            let veto = is_unasked.then(|| episodes.veto_cued(&proposal.candidate, world)).flatten();
            Judged { proposal, verdict: veto.unwrap_or(Verdict::Fits) }
        };
        intentions.into_iter().map(judge).collect()
    }

    /// Every concern's scores for every construal of a move of hers.
    pub fn weigh(&self, candidate: &Move, world: &World) -> Vec<Term> {
        let events = if candidate.actor == self.roles.npc { world.events(candidate) } else { Vec::new() };
        events.iter().flat_map(|event| self.character.terms(event, world.believed())).collect()
    }

    /// The line whose wordings she uses for `part` just now, if not its own.
    pub fn manner(&self, actor: &str, part: &Part, world: &World) -> Option<Part> {
        (actor == self.roles.npc).then(|| self.character.manner(actor, part, world.believed()))?
    }

    /// A line of the player's with the things that it only describes named, if she can name any.
    pub fn understand(&self, played: &Move, world: &World) -> Option<Move> {
        (played.actor == self.roles.player).then(|| self.beliefs.understand(played, world.facts()))?
    }

    /// A move is about to be made. If it is one that she intended, whoever proposed it, her task goes on from there.
    /// Gives whether it only continues an answer, and so is no answer to the next part of the player's line.
    pub fn anticipate(&mut self, played: &Move, world: &World, episodes: &Episodes) -> bool {
        if played.actor != self.roles.npc || world.awaits_echo() {
            return false;
        }
        let (played, was_answering) = (played.wordless(), self.discourse.is_answering());
        let intended =
            self.intentions(world, episodes).into_iter().find(|it| it.proposal.candidate.wordless() == played);
        intended.map(|intention| self.discourse = intention.after).is_some() && was_answering
    }

    /// Takes note of a move that all the contexts have seen.
    pub fn observe(&mut self, observation: Observation, world: &mut World, episodes: &Episodes) {
        let (Observation { played, outcome, .. }, mut events) = (observation, Cow::from(&observation.outcome.events));
        if played.actor == self.roles.player {
            if !world.awaits_echo() {
                self.discourse.interrupt(played, &events, &self.character.floor);
            }
            self.beliefs.hear(played, &events, world.facts());
            events = outcome.events.iter().map(|event| self.beliefs.construe(event.clone())).collect();
        }
        let mut view = self.beliefs.view(world.facts());
        for concern in &self.character.concerns {
            for (_, effects, mut bindings) in events.iter().flat_map(|event| about(&concern.notices, event)) {
                apply_all(effects, view.to_mut(), &mut bindings);
                self.beliefs.memory.copy_branch(&concern.name, &view);
            }
        }
        self.settle(own(view), world, episodes);
    }

    /// The player has let time pass.
    pub fn wait(&mut self, world: &mut World, episodes: &Episodes) {
        self.discourse.wait();
        self.settle(own(self.beliefs.view(world.facts())), world, episodes);
    }

    /// An action of hers could not be carried out.
    pub fn fail(&mut self, world: &mut World, episodes: &Episodes) {
        self.settle(own(self.beliefs.view(world.facts())), world, episodes);
    }

    /// Ends a beat, and leaves her view with the world for all her rules to see.
    fn settle(&mut self, view: Option<Facts>, world: &mut World, episodes: &Episodes) {
        world.believe(view);
        self.random.u64(..);
        let mut discourse = std::mem::take(&mut self.discourse);
        discourse.forget_finished(&self.solver(world, episodes));
        self.discourse = discourse;
        let (memory, has_plans) = (&mut self.beliefs.memory, self.discourse.has_plans());
        if has_plans != memory.contains(&[MORE_TO_SAY]) {
            memory.remove(&[MORE_TO_SAY]);
            memory.insert(has_plans.then(|| (MORE_TO_SAY.into(), false)));
            world.believe(own(self.beliefs.view(world.facts())));
        }
    }

    fn solver<'a>(&'a self, world: &'a World, episodes: &'a Episodes) -> Solver<'a> {
        Solver {
            character: &self.character,
            actor: &self.roles.npc,
            world,
            critics: episodes,
            seed: self.random.get_seed(),
        }
    }
}

/// A view, unless it is just the world's facts.
fn own(view: Cow<Facts>) -> Option<Facts> {
    matches!(view, Cow::Owned(_)).then(|| view.into_owned())
}
