//! How values flow between a goal and its steps.

use super::Discourse;
use crate::tasks::error::{Place, Problem};
use crate::tasks::library::{Binding, ClassId, Holder, RecipeId, Source};
use crate::tasks::value::{PlanId, Task, Value};
use std::sync::Arc;

impl Discourse {
    pub(super) fn apply_own_bindings(&mut self, id: PlanId) {
        let library = Arc::clone(&self.library);
        let computed =
            library[self[id].task.class].bindings.iter().filter(|it| !matches!(it.source, Source::Constant(_)));
        for binding in computed {
            self.apply(binding, id, id);
        }
    }

    /// Applies a class's own bindings to a task that has no plan.
    pub fn apply_defaults(&mut self, task: &mut Task) {
        task.slots = self.suppose(|this| {
            let id = this.new_plan(task.clone());
            this.apply_own_bindings(id);
            this.detached(this[id].task.clone(), 3).slots
        });
    }

    /// A step's scripts wait until it is due, since what they read may not exist before, unless others wait for them.
    pub(super) fn apply_step_bindings(
        &mut self,
        goal: PlanId,
        recipe: RecipeId,
        step: usize,
        to: PlanId,
        is_due: bool,
    ) {
        let library = Arc::clone(&self.library);
        for binding in &library[recipe].steps[step].bindings {
            match binding.source {
                Source::Constant(_) => {}
                Source::Script(..) if !is_due && !binding.is_read => {}
                _ => _ = self.apply(binding, goal, to),
            }
        }
    }

    /// Passes values up to the goal and back to earlier steps, and returns whether that filled a slot.
    pub(super) fn apply_late_bindings(&mut self, goal: PlanId, recipe: RecipeId) -> bool {
        let (library, mut filled) = (Arc::clone(&self.library), false);
        for binding in library[recipe].all_bindings() {
            let holder = self.holder(goal, binding.holder);
            match (binding.holder, &binding.source) {
                (Holder::This, _) => filled |= self.apply(binding, goal, goal),
                (Holder::Step(step), &Source::Slot(from, slot)) => {
                    // An input that a step takes from the goal is the same value, whichever learns it first.
                    let own = &self[self[goal].steps[step][0]].task.slots[binding.slot];
                    let is_goals_input = from == Holder::This && self.class(goal).inputs().contains(&slot);
                    if is_goals_input && own.is_defined() && !self[goal].task.slots[slot].is_defined() {
                        self.set_slot(goal, slot, own.clone());
                        filled = true;
                    }
                    filled |= self.apply(binding, goal, holder);
                }
                _ => {}
            }
        }
        filled
    }

    /// The plan that a binding speaks of. Of a repeated step that is the last occurrence to be done.
    pub(super) fn holder(&self, goal: PlanId, holder: Holder) -> PlanId {
        let Holder::Step(step) = holder else { return goal };
        let occurrences = &self[goal].steps[step];
        occurrences.iter().rfind(|it| self[**it].status.done).copied().unwrap_or(occurrences[0])
    }

    /// Returns whether it filled an empty slot.
    fn apply(&mut self, binding: &Binding, goal: PlanId, target: PlanId) -> bool {
        let was_defined = self[target].task.slots[binding.slot].is_defined();
        let is_output = self.class(target).outputs().contains(&binding.slot);
        if self[target].occurred || was_defined && self[target].started && !is_output {
            return false;
        }
        let value = match &binding.source {
            Source::Constant(value) => value.clone(),
            Source::Slot(holder, slot) => self[self.holder(goal, *holder)].task.slots[*slot].clone(),
            Source::Task(holder) => Value::Plan(self.holder(goal, *holder)),
            Source::Script(code, _) if self.can_compute(binding, goal) => {
                let value = self.evaluate_for(code, goal).unwrap_or_default();
                self.checked(value, self[target].task.class, binding.slot, &code.place)
            }
            Source::Script(..) => Value::Undefined,
        };
        let is_defined = value.is_defined();
        if is_defined {
            self.set_slot(target, binding.slot, value);
        }
        is_defined && !was_defined
    }

    /// A script waits for the slots that it reads, except its own, which it reads to give a default, and those of
    /// steps that will never fill them.
    fn can_compute(&self, binding: &Binding, goal: PlanId) -> bool {
        binding.reads().filter(|read| *read != (binding.holder, binding.slot)).all(|(holder, slot)| {
            let plan = &self[self.holder(goal, holder)];
            let is_settled = plan.status.done || plan.status.optional || plan.status.standing.passed;
            plan.task.slots[slot].is_defined() || holder != Holder::This && is_settled
        })
    }

    /// The value, unless it is of another primitive type than the slot's.
    pub fn checked(&mut self, value: Value, class: ClassId, slot: usize, place: &Place) -> Value {
        let Some(problem) = self.library[class].misfit(slot, &value) else { return value };
        self.scripts.report(Problem::WrongType(problem).at(place));
        Value::Undefined
    }
}
