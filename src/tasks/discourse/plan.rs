//! The tree of plans, and how it grows.

use super::Discourse;
use super::status::Status;
use crate::moves::Name;
use crate::tasks::error::{Place, Problem};
use crate::tasks::library::{Class, ClassId, RecipeId};
use crate::tasks::value::{PlanId, Task, Value};
use std::sync::Arc;

/// The deepest that plans nest. Recursion in a last step does not count, since it is folded away.
const MAX_DEPTH: usize = 100;

/// A task, with how it is to be done and how far it has come.
#[derive(Clone, Debug)]
pub struct Plan {
    pub task: Task,
    pub parent: Option<PlanId>,
    /// Its steps, and the questions and goals that came up about it, in order of arrival.
    pub children: Vec<PlanId>,
    pub recipe: Option<RecipeId>,
    /// For each step of the recipe, its occurrences.
    pub steps: Vec<Vec<PlanId>>,
    /// A script made its steps.
    pub is_scripted: bool,
    /// The recipes that have failed or been rejected.
    pub ruled_out: Vec<RecipeId>,
    /// Which occurrence of a step it is, from 0, if it is one.
    pub occurrence: Option<usize>,
    pub is_optional_step: bool,
    /// Whether it has been accepted or rejected.
    pub should: Option<bool>,
    pub started: bool,
    pub occurred: bool,
    /// Somebody said that it is done.
    pub declared_done: bool,
    pub status: Status,
    /// Its words in the history, and whether they are up to date.
    pub label: (Option<Arc<str>>, bool),
}

impl Plan {
    pub fn is_decomposed(&self) -> bool {
        self.recipe.is_some() || self.is_scripted
    }

    pub fn repetition(&self) -> usize {
        self.occurrence.unwrap_or(0)
    }
}

impl Discourse {
    pub fn class(&self, id: PlanId) -> &Class {
        &self.library[self[id].task.class]
    }

    /// A plan, its parent, and so on up to a top-level plan.
    pub fn lineage(&self, id: PlanId) -> impl Iterator<Item = PlanId> + Clone {
        std::iter::successors(Some(id), |id| self[*id].parent)
    }

    pub(super) fn top_of(&self, id: PlanId) -> PlanId {
        self.lineage(id).last().unwrap_or(id)
    }

    /// A plan with no place in the tree yet.
    pub(super) fn new_plan(&mut self, task: Task) -> PlanId {
        self.plans.push(Plan {
            task,
            parent: None,
            children: Vec::new(),
            recipe: None,
            steps: Vec::new(),
            is_scripted: false,
            ruled_out: Vec::new(),
            occurrence: None,
            is_optional_step: false,
            should: None,
            started: false,
            occurred: false,
            declared_done: false,
            status: Status::default(),
            label: (None, false),
        });
        PlanId(self.plans.len() - 1)
    }

    /// A new plan under `parent`, or at the top.
    pub(super) fn add_plan(&mut self, task: Task, parent: Option<PlanId>) -> PlanId {
        let id = self.new_plan(task);
        self.edit(id).parent = parent;
        match parent {
            Some(parent) => self.edit(parent).children.push(id),
            None => self.tops.push(id),
        }
        id
    }

    pub(super) fn set_slot(&mut self, id: PlanId, slot: usize, value: Value) {
        if self[id].task.slots[slot] != value {
            let plan = self.edit(id);
            (plan.task.slots[slot], plan.label.1) = (value, false);
        }
    }

    pub(super) fn absorb(&mut self, id: PlanId, task: &Task) {
        let plan = self.edit(id);
        plan.task.absorb(task);
        plan.label.1 = false;
    }

    /// Whether a plan is live, and waits for somebody to choose how.
    pub(super) fn is_undecided(&self, id: PlanId) -> bool {
        self[id].status.live && !self[id].is_decomposed() && !self.class(id).is_primitive()
    }

    /// The recipes that are left for a goal, each with whether it is known to apply.
    pub(super) fn options(&mut self, id: PlanId) -> Vec<(RecipeId, Option<bool>)> {
        let recipes = self.class(id).recipes.iter().filter(|recipe| !self[id].ruled_out.contains(recipe));
        let recipes: Vec<_> = recipes.copied().collect();
        let judged = recipes.into_iter().map(|recipe| (recipe, self.applies(recipe, id)));
        judged.filter(|(_, applies)| *applies != Some(false)).collect()
    }

    /// Whether a recipe would only lead back to where it began, with nothing done in between.
    pub(super) fn goes_in_a_circle(&self, id: PlanId, recipe: RecipeId) -> bool {
        let mut unstarted = self.lineage(id).skip(1).map(|above| &self[above]).take_while(|above| !above.started);
        unstarted.any(|above| above.recipe == Some(recipe) && above.task.slots == self[id].task.slots)
    }

    /// Gives a goal the steps of a recipe in place of any that it had, unless that would never end.
    pub(super) fn expand(&mut self, id: PlanId, recipe: RecipeId) -> bool {
        if self.goes_in_a_circle(id, recipe) || !self.has_room_below(id) {
            return false;
        }
        self.retract(id);
        let count = self.library[recipe].steps.len();
        let steps: Vec<_> = (0..count).map(|step| self.new_step(id, recipe, step, 0)).collect();
        let plan = self.edit(id);
        plan.children.extend(&steps);
        plan.steps = steps.into_iter().map(|step| vec![step]).collect();
        (plan.recipe, plan.label.1) = (Some(recipe), false);
        true
    }

    /// Expands a goal, and works out what is live within it.
    pub(super) fn choose(&mut self, id: PlanId, recipe: RecipeId) -> bool {
        let is_expanded = self.expand(id, recipe);
        self.reassess(id);
        is_expanded
    }

    pub(super) fn retract(&mut self, id: PlanId) {
        if self[id].recipe.is_some() {
            let kept = self[id].children.iter().filter(|child| self[**child].occurrence.is_none()).copied().collect();
            let plan = self.edit(id);
            (plan.recipe, plan.steps, plan.children) = (None, Vec::new(), kept);
        }
    }

    pub(super) fn new_step(&mut self, parent: PlanId, recipe: RecipeId, step: usize, occurrence: usize) -> PlanId {
        let is_optional_step = occurrence >= self.library[recipe].steps[step].fewest;
        let id = self.new_plan(self.library.instance_of_step(recipe, step));
        let plan = self.edit(id);
        (plan.parent, plan.occurrence, plan.is_optional_step) = (Some(parent), Some(occurrence), is_optional_step);
        id
    }

    /// Breaks a goal down if that takes no choice: by its script, or by the only recipe that there is.
    pub(super) fn expand_if_plain(&mut self, id: PlanId) {
        if self[id].is_decomposed() || self[id].declared_done || self.run_planner(id) {
            return;
        }
        let [only] = self.class(id).recipes[..] else { return };
        if self.is_authorized_recipe(only) != Some(false) && !self.options(id).is_empty() {
            self.expand(id, only);
        }
    }

    pub(super) fn is_authorized_recipe(&self, recipe: RecipeId) -> Option<bool> {
        self.library.properties.flag(&self.library[recipe].id, "authorized")
    }

    fn run_planner(&mut self, id: PlanId) -> bool {
        let Some(planner) = self.class(id).planner.clone().filter(|_| self.has_room_below(id)) else { return false };
        self.scripts.host().steps.clear();
        let is_planned = self.evaluate_for(&planner, id).and_then(|value| value.truth()) == Some(true);
        let names = std::mem::take(&mut self.scripts.host().steps);
        for class in self.classes_named(names, &planner.place).into_iter().filter(|_| is_planned) {
            self.add_plan(self.library.instance(class), Some(id));
        }
        if is_planned {
            self.edit(id).is_scripted = true;
        }
        is_planned
    }

    pub(super) fn classes_named(&mut self, names: Vec<Name>, place: &Place) -> Vec<ClassId> {
        let find = |name: Name| {
            let class = self.library.find(&name, None);
            if class.is_none() {
                self.scripts.report(Problem::UnknownTask(name).at(place));
            }
            class
        };
        names.into_iter().filter_map(find).collect()
    }

    fn has_room_below(&mut self, id: PlanId) -> bool {
        let has_room = self.work_left > 0 && self.lineage(id).count() < MAX_DEPTH;
        if !has_room {
            self.give_up(id);
        }
        has_room
    }

    /// Drops all the work that an endless goal is part of.
    pub(super) fn give_up(&mut self, id: PlanId) {
        let top = self.top_of(id);
        if self[top].should != Some(false) {
            let class = self.class(id);
            let error = Problem::Endless(class.id.clone()).at(&class.place);
            self.scripts.report(error);
            self.edit(top).should = Some(false);
        }
    }
}
