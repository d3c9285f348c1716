//! Success, failure, and trying again.

use super::Discourse;
use crate::tasks::value::{PlanId, SUCCESS, Task, Value};

impl Discourse {
    /// How a task went, now that it is over. A true postcondition proves success only if it is sufficient.
    pub(super) fn verdict(&mut self, task: &Task, plan: Option<PlanId>) -> Option<bool> {
        match self.postcondition(task, plan) {
            Some(false) => Some(false),
            Some(true) if self.library[task.class].sufficient => task.success().or(Some(true)),
            _ => task.success(),
        }
    }

    /// Settles how each goal from `site` upwards went, once nothing more can be done in it.
    pub(super) fn judge_outcomes(&mut self, site: PlanId) {
        for id in self.lineage(site).collect::<Vec<_>>() {
            if !(self[id].status.open && self[id].status.exhausted) {
                continue;
            }
            let has_failed_step = self[id].children.iter().any(|child| self[*child].task.success() == Some(false));
            let verdict = self.verdict(&self[id].task.clone(), Some(id));
            if let Some(success) = verdict.or(has_failed_step.then_some(false)) {
                self.set_slot(id, SUCCESS, Value::Bool(success));
                self.refresh();
            }
        }
    }

    /// Gives the innermost failed plan that has another way a fresh start, which saves its ancestors too.
    pub(super) fn retry(&mut self, site: PlanId) {
        let failed = self.lineage(site).filter(|it| self[*it].task.success() == Some(false));
        let failed: Vec<_> = failed.filter(|it| self[*it].should != Some(false)).collect();
        let is_allowed = self.setting("retry") != Some(false);
        let Some(id) = failed.into_iter().find(|id| is_allowed && self.has_another_way(*id)) else { return };

        let level = self.stack.iter().position(|focus| focus.plan == id);
        if let Some(level) = level {
            // The history goes on showing the attempt as it ended.
            self.label(id);
            self.plans.push(self[id].clone());
            self.log[self.stack[level].entry].show(PlanId(self.plans.len() - 1));
            self.stack.truncate(level);
        }
        let outputs = self.class(id).outputs();
        let plan = self.edit(id);
        plan.ruled_out.extend(plan.recipe.take());
        (plan.children, plan.steps, plan.is_scripted, plan.started, plan.occurred, plan.label.1) = Default::default();
        plan.task.slots[outputs].fill(Value::Undefined);
        for above in self.lineage(id).filter(|it| self[*it].task.success() == Some(false)).collect::<Vec<_>>() {
            self.set_slot(above, SUCCESS, Value::Undefined);
        }
        self.refresh();
        if level.is_some() {
            self.attend(id);
        }
    }

    fn has_another_way(&mut self, id: PlanId) -> bool {
        let (class, tried) = (self.class(id), self[id].recipe);
        let says = self.library.properties.flag(&class.id, "retry");
        if class.is_primitive() {
            return says == Some(true);
        }
        says != Some(false) && self.options(id).iter().any(|(recipe, _)| Some(*recipe) != tried)
    }
}
