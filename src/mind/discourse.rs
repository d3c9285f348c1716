//! The tasks that she is in the middle of, and who has the floor.

use super::character::Floor;
use super::solver::{Agenda, Solver};
use crate::moves::{Move, Name, Part};
use crate::world::Event;
use std::collections::VecDeque;

/// The most tasks that are under way at once.
const MAX_PLANS: usize = 4;
/// After so many other moves of the player's, the rest of a task is forgotten.
const PATIENCE: usize = 3;

/// What is under way.
#[derive(Clone, Debug, Default)]
pub(super) struct Discourse {
    /// The clauses still to come of an answer from her knowledge. She does not pause in one.
    answer: VecDeque<Move>,
    /// The latest last.
    plans: Vec<Plan>,
    /// How many of their clauses she has said since the player spoke or waited.
    clauses: usize,
}

#[derive(Clone, Debug)]
struct Plan {
    agenda: Agenda,
    /// She goes on with it unasked.
    running: bool,
    /// How many other moves the player has made since its last step.
    distractions: usize,
}

/// A move that she could make, and what would be under way after it.
pub(super) type Turn = (Move, Discourse);

impl Discourse {
    pub fn has_plans(&self) -> bool {
        !self.plans.is_empty()
    }

    pub fn is_answering(&self) -> bool {
        !self.answer.is_empty()
    }

    /// The first clause of an answer.
    pub fn answer(&self, clauses: Vec<Move>) -> Option<Turn> {
        Self { answer: clauses.into(), ..self.clone() }.finish_answer()
    }

    /// The next.
    pub fn finish_answer(&self) -> Option<Turn> {
        let mut after = self.is_answering().then(|| self.clone())?;
        Some((after.answer.pop_front()?, after))
    }

    /// The first move of a new task. If there is more to it, it displaces those that she had broken off.
    pub fn begin(&self, mut agenda: Agenda, solver: &Solver) -> Option<Turn> {
        let first = solver.next(&mut agenda)?;
        let mut after = self.clone();
        if !agenda.is_empty() {
            after.plans.retain(|plan| plan.running);
            after.plans.push(Plan { agenda, running: true, distractions: 0 });
            after.plans.drain(..after.plans.len().saturating_sub(MAX_PLANS));
            after.clauses += usize::from(first.meaning.is_some());
        }
        Some((first, after))
    }

    /// The next move of the latest task that is running, or of the latest of all if she is `asked` to go on.
    pub fn go_on(&self, asked: bool, floor: &Floor, solver: &Solver) -> Option<Turn> {
        let at = self.plans.iter().rposition(|plan| plan.running || asked)?;
        let plan = self.plans.get(at)?;
        let mut agenda = plan.agenda.clone();
        let next = solver.next(&mut agenda)?;
        let line = |name: &Name| solver.world.rules().enact(solver.actor, vec![Part::new(name.clone(), [])]);
        let mut after = self.clone();
        after.plans.truncate(at);
        let is_line = next.meaning.is_some();
        // She does not stop to ask for the sake of one last clause.
        if is_line && !asked && self.clauses >= floor.clauses && solver.next(&mut agenda.clone()).is_some() {
            after.plans.push(plan.clone());
            after.plans.iter_mut().for_each(|plan| plan.running = false);
            return Some((line(floor.pause.as_ref()?), after));
        }
        let (played, agenda) = match floor.resume.as_ref().filter(|_| is_line && plan.distractions > 0) {
            Some(resume) => (line(resume), plan.agenda.clone()),
            None => {
                after.clauses += usize::from(is_line);
                (next, agenda)
            }
        };
        after.plans.extend((!agenda.is_empty()).then_some(Plan { agenda, running: true, distractions: 0 }));
        Some((played, after))
    }

    /// Drops the tasks that have no move left.
    pub fn forget_finished(&mut self, solver: &Solver) {
        self.plans.retain(|plan| solver.next(&mut plan.agenda.clone()).is_some());
    }

    /// The player moves. Words stop her, and an action does not.
    pub fn interrupt(&mut self, played: &Move, events: &[Event], floor: &Floor) {
        let is = |name: &Name| events.iter().flat_map(|event| &event.construals).any(|part| part.name == *name);
        let (spoke, asks_for_more) = (played.say.is_some() || played.meaning.is_some(), floor.go_on.iter().any(is));
        if spoke {
            self.answer.clear();
            self.clauses = 0;
        }
        for plan in &mut self.plans {
            plan.running &= !spoke;
            plan.distractions += usize::from(!plan.running && !asks_for_more);
        }
        let is_pointless = floor.until.iter().any(is);
        self.plans.retain(|plan| !is_pointless && plan.distractions <= PATIENCE);
    }

    /// The player lets time pass, which gives her the floor again.
    pub fn wait(&mut self) {
        self.clauses = 0;
        self.plans.iter_mut().for_each(|plan| plan.running = true);
    }
}
