//! What is live? One walk down the tree settles it, and applies the bindings on its way.

use super::Discourse;
use crate::tasks::error::Place;
use crate::tasks::library::RecipeId;
use crate::tasks::value::{PlanId, SUCCESS, Value};
use std::sync::Arc;

/// The most top-level plans that are kept in mind.
const MAX_TOPS: usize = 32;
/// How many occurrences of a repeated step stay in the tree: the first and the latest.
const KEPT_OCCURRENCES: usize = 4;

/// What a plan's surroundings allow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Its parent is open.
    pub wanted: bool,
    /// A step before it is not done.
    blocked: bool,
    /// A step after it has begun.
    pub passed: bool,
    within_optional: bool,
}

impl Standing {
    pub const TOP: Self = Self { wanted: true, blocked: false, passed: false, within_optional: false };

    fn is_due(self) -> bool {
        self.wanted && !self.blocked && !self.passed
    }
}

/// How a plan stood when it was last assessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub standing: Standing,
    /// It may be worked on, if only on optional steps at its end.
    pub open: bool,
    /// It is open, and something is still needed.
    pub live: bool,
    pub has_live_below: bool,
    /// It can be left out, and nobody has said otherwise.
    pub optional: bool,
    pub done: bool,
    /// Nothing in it can be done now.
    pub exhausted: bool,
}

impl Discourse {
    /// Brings every plan up to date with the world and with the other plans.
    pub fn refresh(&mut self) {
        if self.floor.is_none() {
            let names = std::mem::take(&mut self.scripts.host().goals);
            let place = self.library.setup.first().map_or_else(Place::default, |code| code.place.clone());
            for class in self.classes_named(names, &place).into_iter().take(MAX_TOPS) {
                self.add_plan(self.library.instance(class), None);
            }
        }
        for top in self.tops.clone() {
            self.assess(top, Standing::TOP);
            if self[top].should == Some(false) && self[top].status.open {
                // It was given up along the way.
                self.assess(top, Standing::TOP);
            }
        }
    }

    /// Stops attending to top-level plans that have ended and are out of focus.
    pub(super) fn retire_tops(&mut self) {
        let mut surplus = self.tops.len().saturating_sub(MAX_TOPS);
        for top in std::mem::take(&mut self.tops) {
            let plan = &self[top];
            let has_ended = plan.status.done || plan.task.success().is_some() || plan.should == Some(false);
            if surplus > 0 || has_ended && !self.is_in_focus(top) {
                self.retired.insert(self[top].task.class, top);
                self.stack = self.stack.iter().filter(|it| self.top_of(it.plan) != top).cloned().collect();
                surplus = surplus.saturating_sub(1);
            } else {
                self.tops.push(top);
            }
        }
    }

    /// Whether some top-level goal has been achieved, and none is under way.
    pub fn is_finished(&self) -> bool {
        self.tops.iter().all(|top| !self[*top].status.live && self[*top].status.exhausted)
            && self.tops.iter().chain(self.retired.values()).any(|top| self[*top].status.done)
    }

    /// Brings one plan and all below it up to date.
    pub(super) fn reassess(&mut self, id: PlanId) {
        self.assess(id, self[id].status.standing);
    }

    pub(super) fn assess(&mut self, id: PlanId, standing: Standing) {
        // A value that rises from a step may be wanted by the others. Slots only fill, so this ends.
        while self.assess_once(id, standing) {}
    }

    /// Returns whether a slot was filled too late for the steps to have seen it.
    fn assess_once(&mut self, id: PlanId, standing: Standing) -> bool {
        self.work_left = self.work_left.saturating_sub(1);
        let plan = &self[id];
        let (was_open, started) = (plan.status.open, plan.started);
        let is_due = standing.is_due() && !plan.occurred && plan.should != Some(false) && plan.task.success().is_none();
        if is_due {
            self.apply_own_bindings(id);
        }
        // A precondition matters only until work begins.
        let applicable = (is_due && !started).then(|| self.is_applicable(id)).flatten();
        let mut open = is_due && applicable != Some(false);
        if open && self.is_achieved_by_chance(id) {
            self.set_slot(id, SUCCESS, Value::Bool(true));
            open = false;
        }
        let can_be_left = self[id].is_optional_step && applicable != Some(true) || standing.within_optional;
        let optional = can_be_left && !started && self[id].should != Some(true);
        if open {
            self.expand_if_plain(id);
        }
        let wanted = open && !self[id].declared_done;
        let is_unsettled = (open || was_open)
            && self.assess_children(id, Standing { wanted, within_optional: optional, ..Standing::TOP });
        let status = self.conclude_status(id, Status { standing, open, optional, ..Status::default() });
        if self[id].status != status {
            self.edit(id).status = status;
        }
        is_unsettled
    }

    fn conclude_status(&self, id: PlanId, status: Status) -> Status {
        let plan = &self[id];
        let children = || plan.children.iter().map(|child| &self[*child]);
        let is_needed = |child: &&super::Plan| match child.occurrence {
            Some(_) => !child.is_optional_step,
            None => plan.is_scripted && self.library[child.task.class].act().is_none(),
        };
        let complete =
            plan.declared_done || plan.is_decomposed() && children().filter(is_needed).all(|it| it.status.done);
        let success = plan.task.success();
        let is_spent = (plan.is_decomposed() || complete) && children().all(|child| child.status.exhausted);
        Status {
            live: status.open && !complete,
            has_live_below: children().any(|child| child.status.live || child.status.has_live_below),
            done: success.unwrap_or(plan.occurred || complete),
            exhausted: !status.open || is_spent,
            ..status
        }
    }

    fn assess_children(&mut self, id: PlanId, standing: Standing) -> bool {
        let recipe = self[id].recipe;
        if let Some(recipe) = recipe {
            self.assess_steps(id, recipe, standing);
        }
        let others: Vec<_> = self[id].children.iter().filter(|it| self[**it].occurrence.is_none()).copied().collect();
        others.into_iter().for_each(|child| self.assess(child, standing));
        recipe.is_some_and(|recipe| self.apply_late_bindings(id, recipe))
    }

    fn assess_steps(&mut self, id: PlanId, recipe: RecipeId, standing: Standing) {
        let library = Arc::clone(&self.library);
        let (steps, order) = (&library[recipe].steps, &library[recipe].order);
        let mut passed = vec![false; steps.len()];
        for &step in order.iter().rev() {
            if passed[step] || self[id].steps[step].iter().any(|it| self[*it].started) {
                steps[step].after.iter().for_each(|&earlier| passed[earlier] = true);
            }
        }
        let mut cleared = vec![false; steps.len()];
        for &step in order {
            let blocked = steps[step].after.iter().any(|&earlier| !cleared[earlier]);
            self.assess_occurrences(id, recipe, step, Standing { blocked, passed: passed[step], ..standing });
            let is_out_of_the_way = |it: &PlanId| {
                let plan = &self[*it];
                plan.status.done
                    || plan.is_optional_step && (plan.status.optional || passed[step] || plan.should == Some(false))
            };
            cleared[step] = !blocked && self[id].steps[step].iter().all(is_out_of_the_way);
        }
    }

    /// A repeated step gets its next occurrence when the last is done, so that it need have no bound.
    fn assess_occurrences(&mut self, id: PlanId, recipe: RecipeId, step: usize, standing: Standing) {
        let (fewest, most) = (self.library[recipe].steps[step].fewest, self.library[recipe].steps[step].most);
        let mut position = 0;
        while let Some(&occurrence) = self[id].steps[step].get(position) {
            let next = self[id].steps[step].get(position + 1).copied();
            let standing = Standing { passed: standing.passed || next.is_some_and(|it| self[it].started), ..standing };
            self.apply_step_bindings(id, recipe, step, occurrence, standing.is_due());
            self.assess(occurrence, standing);
            let (plan, count) = (&self[occurrence], self[occurrence].repetition() + 1);
            let goes_on = plan.status.done && count < most && (plan.started || count < fewest);
            position += 1;
            if next.is_none() && goes_on && standing.is_due() && self.work_left > 0 {
                let added = self.new_step(id, recipe, step, count);
                let plan = self.edit(id);
                let after = plan.children.iter().position(|child| *child == occurrence).map_or(0, |at| at + 1);
                plan.children.insert(after, added);
                plan.steps[step].push(added);
                if plan.steps[step].len() > KEPT_OCCURRENCES {
                    let dropped = plan.steps[step].remove(1);
                    plan.children.retain(|child| *child != dropped);
                    position -= 1;
                }
            }
        }
    }

    /// Whether something that comes after a plan, or after one of its ancestors, could be done instead of it.
    pub(super) fn has_live_successor(&self, id: PlanId) -> bool {
        self.lineage(id).zip(self.lineage(id).skip(1)).any(|(child, parent)| {
            let Some(recipe) = self[parent].recipe.map(|recipe| &self.library[recipe]) else { return false };
            let occurrences = &self[parent].steps;
            let mut is_reached: Vec<_> = occurrences.iter().map(|it| it.contains(&child)).collect();
            recipe.order.iter().any(|&step| {
                let is_later = recipe.steps[step].after.iter().any(|&earlier| is_reached[earlier]);
                is_reached[step] |= is_later;
                is_later && occurrences[step].iter().any(|it| self[*it].status.live)
            })
        })
    }
}
