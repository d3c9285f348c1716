//! What does the NPC care about, and how does she go about it? Concerns, and a problem solver for their tasks.

mod character;
mod concerns;
mod discourse;
mod metastrategies;
mod solver;
#[cfg(test)]
mod tests;
mod written;

pub use character::Character;
pub use concerns::Term;

use crate::context::{Judged, Observation, Proposal, Verdict, priority};
use crate::episodes::Episodes;
use crate::moves::{Move, Part};
use crate::scenario::Header;
use crate::world::{Bindings, Facts, World, apply_all};
use concerns::about;
use discourse::{Discourse, Turn};
use solver::{Agenda, Solver, Step};
use std::sync::Arc;

/// The fact in her memory while a task of hers is unfinished.
const MORE_TO_SAY: &str = "more_to_say";

/// The NPC's own side of one game. It is no `Context`, since it needs to know from [`Episodes`] what she was asked.
#[derive(Clone, Debug)]
pub struct Mind {
    character: Arc<Character>,
    roles: Arc<Header>,
    memory: Facts,
    discourse: Discourse,
    /// Moves on once a beat, so that the solver's choices depend on the game and not on what was asked of it.
    random: fastrand::Rng,
}

/// A proposal, and what would be under way if she made the move.
struct Intention {
    proposal: Proposal,
    after: Discourse,
}

impl Mind {
    /// A mind with nothing in it yet.
    pub fn new(character: Arc<Character>, roles: Arc<Header>, seed: u64) -> Self {
        let (memory, discourse) = Default::default();
        Self { character, roles, memory, discourse, random: fastrand::Rng::with_seed(seed) }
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

    /// A move is about to be made. If it is one that she intended, whoever proposed it, its task goes on from there.
    pub fn anticipate(&mut self, played: &Move, world: &World, episodes: &Episodes) {
        if played.actor == self.roles.npc && !world.awaits_echo() {
            let (played, mut intentions) = (played.wordless(), self.intentions(world, episodes).into_iter());
            if let Some(intention) = intentions.find(|it| it.proposal.candidate.wordless() == played) {
                self.discourse = intention.after;
            }
        }
    }

    /// Takes note of a move that all the contexts have seen.
    pub fn observe(&mut self, observation: Observation, world: &mut World, episodes: &Episodes) {
        let Observation { played, outcome, .. } = observation;
        if played.actor == self.roles.player && !world.awaits_echo() {
            self.discourse.interrupt(played, &outcome.events, &self.character.floor);
        }
        let mut view = self.view(world);
        for concern in &self.character.concerns {
            for (_, effects, mut bindings) in outcome.events.iter().flat_map(|event| about(&concern.notices, event)) {
                let view = view.get_or_insert_with(|| world.facts().clone());
                apply_all(effects, view, &mut bindings);
                self.memory.copy_branch(&concern.name, view);
            }
        }
        self.settle(view, world, episodes);
    }

    /// The player has let time pass.
    pub fn wait(&mut self, world: &mut World, episodes: &Episodes) {
        self.discourse.wait();
        self.settle(self.view(world), world, episodes);
    }

    /// An action of hers could not be carried out.
    pub fn fail(&mut self, world: &mut World, episodes: &Episodes) {
        self.settle(self.view(world), world, episodes);
    }

    /// What she believes or remembers beyond the world's own facts.
    pub fn beliefs(&self) -> Vec<String> {
        self.memory.paths()
    }

    fn view(&self, world: &World) -> Option<Facts> {
        let mut view = (!self.memory.is_empty()).then(|| world.facts().clone())?;
        view.overlay(&self.memory);
        Some(view)
    }

    /// Ends a beat.
    fn settle(&mut self, view: Option<Facts>, world: &mut World, episodes: &Episodes) {
        world.believe(view);
        self.random.u64(..);
        let mut discourse = std::mem::take(&mut self.discourse);
        discourse.forget_finished(&self.solver(world, episodes));
        self.discourse = discourse;
        if self.discourse.is_empty() == self.memory.contains(&[MORE_TO_SAY]) {
            self.memory.remove(&[MORE_TO_SAY]);
            self.memory.insert((!self.discourse.is_empty()).then(|| (MORE_TO_SAY.into(), false)));
            world.believe(self.view(world));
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

    /// The most urgent first. While the player's line has a part unanswered, only answers to it.
    fn intentions(&self, world: &World, episodes: &Episodes) -> Vec<Intention> {
        let (solver, Character { concerns, floor, .. }) = (self.solver(world, episodes), &*self.character);
        let intend = |(candidate, after): Turn, priority, goal| Intention {
            proposal: Proposal { candidate, priority, score: 1.0, goal },
            after,
        };
        let begin = |steps: &[Arc<Step>], bindings: &Bindings| {
            steps.iter().find_map(|step| self.discourse.begin(Agenda::of(step, bindings), &solver))
        };
        if let Some(asked) = episodes.asked() {
            let is_go_on = floor.go_on.as_ref() == Some(&asked.name);
            if let Some(turn) = is_go_on.then(|| self.discourse.go_on(true, floor, &solver)).flatten() {
                return vec![intend(turn, priority::ANSWER, "go on")];
            }
            let asked = world.event(&self.roles.player, asked.clone());
            let answers = concerns.iter().filter_map(|concern| {
                about(&concern.answers, &asked).find_map(|(_, steps, bindings)| begin(steps, &bindings))
            });
            return answers.map(|turn| intend(turn, priority::ANSWER, "answer for a concern")).collect();
        }
        if episodes.awaits_answer() {
            return Vec::new();
        }
        let mut own = Bindings::default();
        own.set("actor", self.roles.npc.clone());
        let lists = concerns.iter().flat_map(|concern| &concern.proposes);
        let timely = lists.filter(|(priority, _)| *priority > priority::INITIATIVE || episodes.is_silent());
        let unasked =
            timely.filter_map(|(priority, steps)| Some(intend(begin(steps, &own)?, *priority, "pursue a concern")));
        let going_on = self.discourse.go_on(false, floor, &solver).map(|turn| intend(turn, priority::PLAN, "go on"));
        let mut intentions: Vec<_> = unasked.chain(going_on).collect();
        intentions.sort_by_key(|intention| std::cmp::Reverse(intention.proposal.priority));
        intentions
    }
}
