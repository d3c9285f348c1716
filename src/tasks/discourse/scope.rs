//! Scripts as a task sees them: conditions, grounding, and the values that a type has.

use super::{Discourse, Venue};
use crate::moves::Name;
use crate::tasks::error::Place;
use crate::tasks::library::{Act, Class, ClassId, Holder, RecipeId};
use crate::tasks::script::{Code, Scope, Variable, split_name};
use crate::tasks::value::{EXTERNAL, PlanId, SUCCESS, Task, Value};
use std::sync::Arc;

/// The numbers that a game's menu offers for an input that has no list of values.
const NUMBERS: std::ops::RangeInclusive<u8> = 0..=12;

impl Discourse {
    /// The `$` names that a script mentions: `$this`, `$plan`, the steps of `plan`, and top-level goals by their ids.
    fn scope(&self, code: &Code, this: Option<&Task>, plan: Option<PlanId>) -> Scope {
        let mut scope = Scope::new();
        for (name, _) in &code.mentions {
            if scope.last().is_some_and(|(last, _)| last == name) {
                continue;
            }
            let variable = match name.as_str() {
                "this" => this.map(|task| self.record(task, plan.is_some_and(|plan| self[plan].occurred))),
                "plan" => Some(plan.map_or(Variable::Value(Value::Undefined), |plan| {
                    Variable::Plan(self.lineage(plan).map(|it| self[it].repetition()).collect())
                })),
                _ => self.plan_named(name, plan).map(|found| self.record(&self[found].task, self[found].occurred)),
            };
            scope.extend(variable.map(|variable| (name.clone(), variable)));
        }
        scope
    }

    /// A step of `within`, or else the latest top-level plan for a task.
    pub fn plan_named(&self, name: &str, within: Option<PlanId>) -> Option<PlanId> {
        let step =
            within.and_then(|goal| Some(self.holder(goal, Holder::Step(self.library[self[goal].recipe?].step(name)?))));
        step.or_else(|| {
            let class = self.library.find(name, None)?;
            let mut tops = within.map(|plan| self.top_of(plan)).into_iter().chain(self.tops.iter().rev().copied());
            tops.find(|top| self[*top].task.class == class).or_else(|| self.retired.get(&class).copied())
        })
    }

    fn record(&self, task: &Task, occurred: bool) -> Variable {
        let class = &self.library[task.class];
        let slots = class.slots.iter().zip(&task.slots).map(|(slot, value)| (slot.name.clone(), value.clone()));
        let names =
            [("task", &class.id), ("model", &class.model)].map(|(key, it)| (key.into(), Value::Text(it.clone())));
        Variable::Record(slots.chain(names).chain(occurred.then(|| ("when".into(), Value::Number(1.0)))).collect())
    }

    /// A script's value; `None` if it failed.
    pub fn evaluate(&mut self, code: &Arc<Code>, this: Option<&Task>, plan: Option<PlanId>) -> Option<Value> {
        let scope = self.scope(code, this, plan);
        self.scripts.run(code, scope).map(|reply| reply.value)
    }

    pub(super) fn evaluate_for(&mut self, code: &Arc<Code>, id: PlanId) -> Option<Value> {
        self.evaluate(code, Some(&self[id].task.clone()), Some(id))
    }

    /// A condition is unknown while a slot that it mentions is empty, and false if it fails.
    fn holds(&mut self, code: &Arc<Code>, task: &Task, plan: Option<PlanId>, owner: &str) -> Option<bool> {
        let (class, properties) = (&self.library[task.class], &self.library.properties);
        let slots = code.mentions.iter().filter(|(name, _)| name == "this");
        let is_early = slots.filter_map(|(_, slot)| class.slot(slot.as_ref()?)).any(|it| !task.slots[it].is_defined());
        if is_early && [owner, &class.id].iter().all(|id| properties.flag(id, "strict") != Some(false)) {
            return None;
        }
        self.evaluate(code, Some(task), plan).map_or(Some(false), |value| value.truth())
    }

    pub fn precondition(&mut self, task: &Task, plan: Option<PlanId>) -> Option<bool> {
        let code = self.library[task.class].precondition.clone()?;
        self.holds(&code, task, plan, "")
    }

    pub(super) fn postcondition(&mut self, task: &Task, plan: Option<PlanId>) -> Option<bool> {
        let code = self.library[task.class].postcondition.clone()?;
        self.holds(&code, task, plan, "")
    }

    pub(super) fn is_applicable(&mut self, id: PlanId) -> Option<bool> {
        if self.is_void_question(id) {
            return Some(false);
        }
        self.class(id).precondition.as_ref()?;
        self.precondition(&self[id].task.clone(), Some(id))
    }

    pub(super) fn applies(&mut self, recipe: RecipeId, goal: PlanId) -> Option<bool> {
        let (code, owner) = (self.library[recipe].applicable.clone()?, self.library[recipe].id.clone());
        self.holds(&code, &self[goal].task.clone(), Some(goal), &owner)
    }

    pub(super) fn is_achieved_by_chance(&mut self, id: PlanId) -> bool {
        match self.class(id).act() {
            Some(Act::Propose(topic)) => self.is_answered(topic, &self[id].task.clone()),
            _ => self.class(id).sufficient && self.is_already_achieved(&self[id].task.clone(), Some(id)),
        }
    }

    /// Whether a task's sufficient postcondition holds with its inputs as they are.
    pub(super) fn is_already_achieved(&mut self, task: &Task, plan: Option<PlanId>) -> bool {
        let (class, mut task) = (&self.library[task.class], task.clone());
        modified_slots(class).for_each(|(input, output)| task.slots[output] = task.slots[input].clone());
        class.sufficient && self.postcondition(&task, plan) == Some(true)
    }

    /// An input that an action modifies is its output too. Returns copies of such inputs as they are beforehand.
    pub(super) fn hand_over_modified_inputs(&mut self, task: &mut Task) -> Vec<(usize, Value)> {
        let (class, mut copies) = (&self.library[task.class], Vec::new());
        for (input, output) in modified_slots(class) {
            task.slots[output] = task.slots[input].clone();
            if let Value::Object(_) = task.slots[input] {
                copies.push((input, self.scripts.apply("$$.copy($first)", &[&task.slots[input]], &class.place)));
            }
        }
        copies
    }

    /// Runs an action's script, which may set its outputs. If the script fails, so has the action.
    pub(super) fn ground(&mut self, task: &mut Task, plan: Option<PlanId>) {
        let library = Arc::clone(&self.library);
        let class = &library[task.class];
        let Some(grounding) = class.groundings.iter().find(|grounding| {
            grounding.applicable.as_ref().is_none_or(|code| self.holds(code, task, plan, "") != Some(false))
        }) else {
            return;
        };
        let scope = self.scope(&grounding.code, Some(task), plan);
        let Some(reply) = self.scripts.run(&grounding.code, scope) else {
            task.slots[SUCCESS] = Value::Bool(false);
            return;
        };
        for (name, value) in reply.this {
            if let Some(slot) = class.slot(&name).filter(|slot| *slot != EXTERNAL && !class.inputs().contains(slot)) {
                task.slots[slot] = self.checked(value, task.class, slot, &grounding.code.place);
            }
        }
    }

    /// The values that a slot can have, if they can be listed, each with its name.
    pub fn values_of_slot(&mut self, class: ClassId, slot: usize) -> Vec<(Name, Value)> {
        let library = Arc::clone(&self.library);
        let (class, slot) = (&library[class], &library[class].slots[slot]);
        self.values_of(&slot.name, slot.type_name.as_deref(), &class.place)
    }

    pub(super) fn values_of(&mut self, slot: &str, type_name: Option<&str>, place: &Place) -> Vec<(Name, Value)> {
        let lists = &self.library.header.slots;
        let list = lists.list(slot).or_else(|| lists.list(&type_name?.to_lowercase()));
        let names = list.into_iter().flat_map(|list| list.values.keys());
        match type_name {
            Some("boolean") => {
                [("true", true), ("false", false)].map(|(name, it)| (name.into(), Value::Bool(it))).into()
            }
            Some("number") if list.is_some() => {
                names.filter_map(|name| Some((name.clone(), Value::Number(name.parse().ok()?)))).collect()
            }
            Some("number") if self.venue == Venue::Game => {
                NUMBERS.map(|number| (number.to_string().into(), Value::Number(number.into()))).collect()
            }
            Some(name) if !["string", "number"].contains(&name) && split_name(name).1.is_empty() => {
                let source = format!("void Object.assign($this, typeof {name} != 'undefined' && {name}.ENUM)");
                let scope = vec![("this".into(), Variable::Record(Vec::new()))];
                let members =
                    self.scripts.run(&Code::setup(&source, place), scope).map(|it| it.this).unwrap_or_default();
                if members.is_empty() { names.map(as_text).collect() } else { members }
            }
            _ => names.map(as_text).collect(),
        }
    }
}

fn as_text(name: &Name) -> (Name, Value) {
    (name.clone(), Value::Text(name.clone()))
}

fn modified_slots(class: &Class) -> impl Iterator<Item = (usize, usize)> {
    class.inputs().filter_map(|input| Some((input, class.slots[input].modified?)))
}
