//! The focus stack: which plans are being talked about.

use super::Discourse;
use super::history::Entry;
use crate::tasks::value::{DECLARED, PlanId, Task};

/// The height of the stack past which finished levels are folded away.
const MAX_UNFOLDED: usize = 24;

/// A plan in focus.
#[derive(Clone, Debug)]
pub struct Focus {
    pub plan: PlanId,
    /// It has nothing to do with the plan below it.
    pub is_interruption: bool,
    /// Where in the log it began.
    pub entry: usize,
}

/// A proposal of the agent's that the user has yet to take up.
#[derive(Clone, Debug)]
pub struct Pending {
    pub proposal: Task,
    /// The plan in focus when it was made.
    pub plan: PlanId,
}

impl Discourse {
    pub fn focus(&self) -> Option<PlanId> {
        self.stack.last().map(|focus| focus.plan)
    }

    /// The innermost plan in focus in which something can still be done.
    pub fn working_focus(&self) -> Option<PlanId> {
        self.stack.iter().rev().map(|focus| focus.plan).find(|plan| !self[*plan].status.exhausted)
    }

    pub(super) fn is_in_focus(&self, id: PlanId) -> bool {
        self.stack.iter().any(|focus| focus.plan == id)
    }

    /// The proposal that waits for an answer, unless it has become pointless.
    pub(super) fn open_proposal(&self) -> Option<&Pending> {
        self.pending.as_ref().filter(|pending| self[pending.plan].status.open)
    }

    /// Puts a plan in focus. If it is no step of the plan in focus, finished plans make way for it.
    pub(super) fn push(&mut self, id: PlanId) {
        self.pending = None;
        if self.focus() == Some(id) {
            return;
        }
        while self.focus().is_some_and(|focus| self[id].parent != Some(focus) && !self[focus].status.live) {
            self.stack.pop();
        }
        let is_interruption = self.focus().is_some() && self.focus() != self[id].parent;
        self.label(id);
        self.log.push(Entry::goal(self.stack.len(), id, is_interruption));
        self.stack.push(Focus { plan: id, is_interruption, entry: self.log.len() - 1 });
    }

    /// Moves the focus to a plan, or only to its parent if the plan is a single move with nothing said about it.
    pub(super) fn attend(&mut self, id: PlanId) {
        self.pending = None;
        let lineage: Vec<_> = self.lineage(id).collect();
        if let Some(shared) = self.stack.iter().rposition(|focus| lineage.contains(&focus.plan)) {
            self.stack.truncate(shared + 1);
        }
        let unstacked = lineage.iter().take_while(|plan| Some(**plan) != self.focus()).count();
        let is_lone_move = self[id].occurred && self[id].children.is_empty() && self[id].parent.is_some();
        for plan in lineage[..unstacked].iter().skip(usize::from(is_lone_move)).rev() {
            self.push(*plan);
        }
    }

    /// An interruption that is over gives the focus back, even if the next move has nothing to do with anything.
    pub(super) fn leave_finished_interruption(&mut self) {
        if self.stack.last().is_some_and(|focus| focus.is_interruption) {
            while self.focus().is_some_and(|focus| self[focus].status.exhausted) {
                self.stack.pop();
                self.pending = None;
            }
        }
    }

    /// Lets a last step take its goal's place, so that a conversation can loop for ever in bounded space.
    pub(super) fn fold_tail_calls(&mut self) {
        while self.stack.len() > MAX_UNFOLDED {
            let mut pairs = self.stack.windows(2).map(|pair| (pair[0].plan, pair[1].plan)).enumerate();
            let Some((level, (goal, tail))) = pairs.find(|(_, (goal, tail))| self.is_only_tail(*goal, *tail)) else {
                return;
            };
            let (Some(parent), occurrence, is_optional_step) =
                (self[goal].parent, self[goal].occurrence, self[goal].is_optional_step)
            else {
                return;
            };
            let above = self.edit(parent);
            above
                .children
                .iter_mut()
                .chain(above.steps.iter_mut().flatten())
                .filter(|it| **it == goal)
                .for_each(|it| *it = tail);
            let tail = self.edit(tail);
            (tail.parent, tail.occurrence, tail.is_optional_step) = (Some(parent), occurrence, is_optional_step);
            self.stack.remove(level);
        }
    }

    /// Whether all that is left of a step is `tail`, and nothing hangs on the step itself.
    fn is_only_tail(&self, goal: PlanId, tail: PlanId) -> bool {
        let (plan, class) = (&self[goal], self.class(goal));
        let is_bare = class.slots.len() == DECLARED && class.postcondition.is_none();
        let is_past =
            |it: &PlanId| self[*it].status.exhausted && (self[*it].status.done || self[*it].status.standing.passed);
        plan.occurrence.is_some()
            && self[tail].parent == Some(goal)
            && self[tail].started
            && self.library.step_of(&self[tail].task).is_some_and(|step| step.most == 1)
            && (is_bare || class.outputs().is_empty() && self.are_alike(&plan.task, &self[tail].task))
            && plan.children.iter().filter(|it| **it != tail && self[**it].occurrence.is_some()).all(is_past)
    }
}
