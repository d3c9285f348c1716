//! What she could do next for reasons of her own: answer, pursue a concern, or go on with what she has begun.

use super::Mind;
use super::concerns::about;
use super::discourse::{Discourse, Turn};
use super::solver::{Agenda, Solver, Step};
use crate::context::{Proposal, priority};
use crate::episodes::Episodes;
use crate::moves::Part;
use crate::world::{Bindings, World};
use std::sync::Arc;

/// What she knows goes before a recorded line, which a change in the facts may have made false.
const KNOWLEDGE: u8 = priority::ANSWER + 1;
const FROM_KNOWLEDGE: &str = "answer from knowledge";

/// A proposal, and what would be under way if she made the move.
pub(super) struct Intention {
    pub proposal: Proposal,
    pub after: Discourse,
}

impl Intention {
    fn new((candidate, after): Turn, priority: u8, goal: &'static str) -> Self {
        Self { proposal: Proposal { candidate, priority, score: 1.0, goal }, after }
    }
}

impl Mind {
    /// The most urgent first.
    pub(super) fn intentions(&self, world: &World, episodes: &Episodes) -> Vec<Intention> {
        let solver = self.solver(world, episodes);
        match (self.discourse.finish_answer(), episodes.asked()) {
            _ if world.awaits_echo() && episodes.asked().is_some() => Vec::new(),
            // Not even a ritual comes between the clauses of one answer.
            (Some(turn), _) => vec![Intention::new(turn, KNOWLEDGE + 1, FROM_KNOWLEDGE)],
            (None, Some(asked)) => self.answers(asked, &solver),
            (None, None) if episodes.awaits_answer() => Vec::new(),
            (None, None) => self.initiatives(episodes.is_silent(), &solver),
        }
    }

    fn answers(&self, asked: &Part, solver: &Solver) -> Vec<Intention> {
        let (floor, npc, view) = (&self.character.floor, &self.roles.npc, solver.world.believed());
        let is_go_on = floor.go_on.as_ref() == Some(&asked.name);
        if let Some(turn) = is_go_on.then(|| self.discourse.go_on(true, floor, solver)).flatten() {
            return vec![Intention::new(turn, priority::ANSWER, "go on")];
        }
        let known = |clauses| {
            Vec::from_iter(self.discourse.answer(clauses).map(|turn| Intention::new(turn, KNOWLEDGE, FROM_KNOWLEDGE)))
        };
        if let Some(choices) = self.beliefs.choices(asked, npc, view) {
            return known(choices);
        }
        let event = self.beliefs.construe(solver.world.event(&self.roles.player, asked.clone()));
        let turns = self.character.concerns.iter().filter_map(|concern| {
            about(&concern.answers, &event).find_map(|(_, steps, bindings)| self.begin(steps, &bindings, solver))
        });
        let answers: Vec<_> =
            turns.map(|turn| Intention::new(turn, priority::ANSWER, "answer for a concern")).collect();
        if answers.is_empty() { known(self.beliefs.reply(asked, npc, view)) } else { answers }
    }

    fn initiatives(&self, is_silent: bool, solver: &Solver) -> Vec<Intention> {
        let mut bindings = Bindings::default();
        bindings.set("actor", self.roles.npc.clone());
        let lists = self.character.concerns.iter().flat_map(|concern| &concern.proposes);
        let timely = lists.filter(|(priority, _)| *priority > priority::INITIATIVE || is_silent);
        let pursuits = timely.filter_map(|(priority, steps)| {
            Some(Intention::new(self.begin(steps, &bindings, solver)?, *priority, "pursue a concern"))
        });
        let going_on = self.discourse.go_on(false, &self.character.floor, solver);
        let mut all: Vec<_> =
            pursuits.chain(going_on.map(|turn| Intention::new(turn, priority::PLAN, "go on"))).collect();
        all.sort_by_key(|intention| std::cmp::Reverse(intention.proposal.priority));
        all
    }

    /// Begins the first of some steps that comes to a move.
    fn begin(&self, steps: &[Arc<Step>], bindings: &Bindings, solver: &Solver) -> Option<Turn> {
        steps.iter().find_map(|step| self.discourse.begin(Agenda::of(step, bindings), solver))
    }
}
