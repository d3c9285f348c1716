//! Resolves the names in a draft.

use super::dialogue::sequel_id;
use super::draft::{Draft, DraftBinding, DraftRecipe, Reference, SharedScript, suggest};
use super::model::{Binding, Class, ClassId, Holder, Kind, Recipe, RecipeId, Source, Step};
use super::{TaskLibrary, utterances};
use crate::moves::Name;
use crate::scenario::Faults;
use crate::tasks::error::Place;
use crate::tasks::script::{Code, literal, split_name};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many unknown tasks get a suggestion, each of which is a search through all names.
const MAX_SUGGESTIONS: usize = 100;

pub(super) fn error(faults: &mut Faults, place: &Place, problem: impl ToString, fix: impl ToString) {
    faults.error(&place.file, place.line, problem, fix);
}

/// The tasks that the bindings of one recipe, or of one class, can speak of.
struct Holders<'a> {
    goal: ClassId,
    steps: &'a [Step],
    names: FxHashMap<Name, usize>,
}

impl Holders<'_> {
    fn find(&self, name: &str) -> Option<(Holder, ClassId)> {
        let step = self.names.get(name).map(|&step| (Holder::Step(step), self.steps[step].class));
        if name == "this" { Some((Holder::This, self.goal)) } else { step }
    }
}

impl TaskLibrary {
    pub(super) fn link(&mut self, draft: Draft, faults: &mut Faults) {
        (self.classes, self.setup) = (draft.classes, draft.setup);
        let mut declared = FxHashMap::default();
        let classes = self.classes.iter().map(|class| (&class.model, &class.id, &class.place));
        let recipes = draft.recipes.iter().map(|recipe| (&recipe.goal.model, &recipe.id, &recipe.place));
        let mut reported = FxHashSet::default();
        for (model, id, place) in classes.chain(recipes) {
            if let Some(first) = declared.insert((model, id), place).filter(|_| reported.insert(place)) {
                let id = written_id(id);
                let problem = format!("the id `{id}` is also used at {}:{}", first.file, first.line);
                error(faults, place, problem, "rename one of them");
            }
        }
        for (index, class) in self.classes.iter().enumerate() {
            self.by_id.entry(class.id.clone()).or_default().push(ClassId(index));
        }
        for (class, binding) in draft.own_bindings {
            let holders = Holders { goal: class, steps: &[], names: FxHashMap::default() };
            let binding = self.link_binding(&binding, &holders, faults);
            self.classes[class.0].bindings.extend(binding);
        }
        for recipe in draft.recipes {
            let Some(recipe) = self.link_recipe(recipe, faults) else { continue };
            let id = RecipeId(self.recipes.len());
            let goal = &mut self.classes[recipe.goal.0];
            goal.kind = Kind::Goal;
            goal.recipes.push(id);
            for step in &recipe.steps {
                let used_in = &mut self.classes[step.class.0].used_in;
                used_in.extend((used_in.last() != Some(&id)).then_some(id));
            }
            self.recipes.push(recipe);
        }
        self.share_scripts(draft.shared_scripts, faults);
    }

    /// An action with no script of its own takes the one for its task, else for its model, else for all.
    fn share_scripts(&mut self, scripts: Vec<SharedScript>, faults: &mut Faults) {
        for script in &scripts {
            if let Some(class) = script.task.as_ref().and_then(|task| self.resolve(task, faults)) {
                self.classes[class.0].groundings.push(script.grounding.clone());
            }
        }
        for class in self.classes.iter_mut().filter(|class| class.kind == Kind::Action && class.groundings.is_empty()) {
            let with = |model| scripts.iter().find(|script| script.task.is_none() && script.model.as_ref() == model);
            let shared = with(Some(&class.model)).or_else(|| with(None));
            class.groundings.extend(shared.map(|script| script.grounding.clone()));
        }
        for class in self.classes.iter().filter(|class| class.kind == Kind::Goal && !class.groundings.is_empty()) {
            let problem = format!("`{}` has both a script and subtasks", class.id);
            error(faults, &class.place, problem, "move the script to an action, and make that a step");
        }
    }

    /// The class of this id in a model, or else in the first that has one.
    pub(in crate::tasks) fn find(&self, id: &str, model: Option<&str>) -> Option<ClassId> {
        let same_id = self.by_id.get(id).or_else(|| self.by_id.get(utterances::short_id(id).as_str()))?;
        let in_model = same_id.iter().find(|class| Some(self[**class].model.as_str()) == model);
        let written = || same_id.iter().find(|class| self[**class].model != utterances::NAMESPACE);
        in_model.or_else(written).or(same_id.first()).copied()
    }

    fn resolve(&self, reference: &Reference, faults: &mut Faults) -> Option<ClassId> {
        let Reference { id, model, is_qualified, place } = reference;
        let found = self.find(id, Some(model)).or_else(|| self.find(&sequel_id(id), Some(model)));
        let found = found.filter(|class| !is_qualified || self[*class].model == *model);
        if found.is_none() {
            let known = self.classes.iter().map(|class| written_id(&class.id));
            let known = known.take(if faults.error_count() < MAX_SUGGESTIONS { usize::MAX } else { 0 });
            let (problem, fix) = match written_id(id) {
                same if same == id => (format!("there is no task `{id}`"), "define it, or correct the name"),
                target => (format!("nothing follows an element with the id `{target}`"), "refer to one with children"),
            };
            error(faults, place, problem, suggest(written_id(id), known, fix));
        }
        found
    }

    fn link_recipe(&self, draft: DraftRecipe, faults: &mut Faults) -> Option<Recipe> {
        let DraftRecipe { id, place, goal, ordered, steps: written, applicable, bindings, tree } = draft;
        let goal = self.resolve(&goal, faults)?;
        if self[goal].model == utterances::NAMESPACE {
            error(faults, &place, format!("`{}` is built in, and has no subtasks", self[goal].id), "name another goal");
            return None;
        }
        let mut names = FxHashMap::default();
        for (index, step) in written.iter().enumerate() {
            if step.name == "this" || names.insert(step.name.clone(), index).is_some() {
                error(faults, &step.place, format!("the step name `{}` is taken", step.name), "choose another");
            }
        }
        let (count, mut steps) = (written.len(), Vec::new());
        for (index, step) in written.into_iter().enumerate() {
            let required = step.requires.iter().filter(|_| !ordered).filter_map(|name| {
                if !names.contains_key(name) {
                    let fix = suggest(name, names.keys().map(Name::as_str), "name a step of the same <subtasks>");
                    error(faults, &step.place, format!("`{id}` has no step `{name}`"), fix);
                }
                names.get(name).copied()
            });
            let after = required.chain(index.checked_sub(1).filter(|_| ordered)).collect();
            let class = step.task.as_ref().map_or(Some(utterances::ANY), |task| self.resolve(task, faults));
            let ((fewest, most), name, place, line) = (step.occurs, step.name, step.place, step.line);
            steps.extend(class.map(|class| Step {
                name,
                place,
                class,
                fewest,
                most,
                after,
                line,
                bindings: Vec::new(),
            }));
        }
        let order = (steps.len() == count).then(|| sorted(&steps, faults))??;
        let (holders, mut bound) = (Holders { goal, steps: &steps, names }, FxHashSet::default());
        let mut linked = Vec::new();
        for binding in &bindings {
            if !bound.insert(&binding.slot) {
                error(faults, &binding.place, format!("`{}` is bound twice", binding.slot), "remove one binding");
            }
            linked.extend(self.link_binding(binding, &holders, faults));
        }
        let read: FxHashSet<_> = linked.iter().flat_map(Binding::reads).collect();
        let mut bindings = Vec::new();
        for mut binding in linked {
            binding.is_read = read.contains(&(binding.holder, binding.slot));
            match binding.holder {
                Holder::This => bindings.push(binding),
                Holder::Step(step) => steps[step].bindings.push(binding),
            }
        }
        Some(Recipe { id, place, goal, steps, order, applicable, bindings, internal: false, tree })
    }

    fn link_binding(&self, draft: &DraftBinding, holders: &Holders, faults: &mut Faults) -> Option<Binding> {
        let DraftBinding { slot, value, place } = draft;
        let Some((holder, slot)) = as_slot(slot) else {
            error(faults, place, format!("`{slot}` is not a slot"), "write `$this.SLOT` or `$STEP.SLOT`");
            return None;
        };
        let class = &self[holders.find(holder).map_or(holders.goal, |(_, class)| class)];
        let (holder, slot) = self.link_slot(holder, slot, holders, place, faults)?;
        // `$Goal.slot` is a slot of a top-level goal, which only a script can reach.
        let is_local = |name: &str| holders.find(name).is_some() || !self.by_id.contains_key(name);
        let source = if let Some(constant) = literal(value) {
            if let Some(problem) = class.misfit(slot, &constant) {
                error(faults, place, problem, "change the value, or the slot's type");
            }
            Source::Constant(constant)
        } else if let Some((name, slot)) = as_slot(value).filter(|(name, slot)| is_local(name) && !is_implied(slot)) {
            let (holder, slot) = self.link_slot(name, slot, holders, place, faults)?;
            Source::Slot(holder, slot)
        } else if let Some((holder, _)) = value.strip_prefix('$').and_then(|name| holders.find(name)) {
            Source::Task(holder)
        } else {
            let code = Code::expression(value, place);
            let mut reads = Vec::new();
            for (name, slot) in &code.mentions {
                let Some(((holder, class), slot)) = holders.find(name).zip(slot.as_ref()) else { continue };
                reads.extend(self[class].slot(slot).map(|slot| (holder, slot)));
                warn_of_unknown_slot(&self[class], slot, place, faults);
            }
            Source::Script(code, reads)
        };
        Some(Binding { holder, slot, source, is_read: false })
    }

    fn link_slot(
        &self,
        name: &str,
        slot: &str,
        holders: &Holders,
        place: &Place,
        faults: &mut Faults,
    ) -> Option<(Holder, usize)> {
        let Some((holder, class)) = holders.find(name) else {
            let fix = suggest(name, holders.names.keys().map(Name::as_str), "name a step of the same <subtasks>");
            error(faults, place, format!("there is no step `{name}` here"), fix);
            return None;
        };
        let class = &self[class];
        if class.slot(slot).is_none() {
            let (problem, fix) = lack_of_slot(class, slot);
            error(faults, place, problem, fix);
        }
        Some((holder, class.slot(slot)?))
    }
}

/// A script may mention what it likes, but a slot that the task lacks is probably a slip.
pub(super) fn warn_of_unknown_slot(class: &Class, slot: &str, place: &Place, faults: &mut Faults) {
    if class.slot(slot).is_none() && !is_implied(slot) {
        let (problem, fix) = lack_of_slot(class, slot);
        faults.warning(&place.file, place.line, problem, fix);
    }
}

fn lack_of_slot(class: &Class, slot: &str) -> (String, String) {
    let fix = suggest(slot, class.slots.iter().map(|slot| slot.name.as_str()), "declare it in that task");
    (format!("`{}` has no slot `{slot}`", class.id), fix)
}

/// Whether every task shows this to scripts, though it is not a slot to bind.
fn is_implied(slot: &str) -> bool {
    ["when", "task", "model"].contains(&slot)
}

/// The id that the author wrote, for one that was made from it.
pub(super) fn written_id(id: &str) -> &str {
    let stem = id.strip_suffix("_tree").or_else(|| id.strip_suffix("_subtasks"));
    stem.and_then(|stem| stem.strip_prefix('_')).unwrap_or(id)
}

/// The two names in `$step.slot`, if the text is no more than that.
fn as_slot(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_name(text.strip_prefix('$')?);
    let (slot, rest) = split_name(rest.strip_prefix('.')?);
    rest.is_empty().then_some((name, slot))
}

/// The steps, each after those that it requires; `None` with a fault if they require each other.
fn sorted(steps: &[Step], faults: &mut Faults) -> Option<Vec<usize>> {
    let mut unmet: Vec<_> = steps.iter().map(|step| step.after.len()).collect();
    let mut followers = vec![Vec::new(); steps.len()];
    for (index, step) in steps.iter().enumerate() {
        step.after.iter().for_each(|&earlier| followers[earlier].push(index));
    }
    let mut order: Vec<_> = (0..steps.len()).filter(|&step| unmet[step] == 0).collect();
    let mut next = 0;
    while let Some(&step) = order.get(next) {
        for &follower in &followers[step] {
            unmet[follower] -= 1;
            order.extend((unmet[follower] == 0).then_some(follower));
        }
        next += 1;
    }
    let stuck: Vec<_> = steps.iter().zip(unmet).filter(|(_, unmet)| *unmet > 0).map(|(step, _)| step).collect();
    let Some(first) = stuck.first() else { return Some(order) };
    let names: Vec<_> = stuck.iter().take(10).map(|step| format!("`{}`", step.name)).collect();
    let problem = format!("the steps require each other in a circle, so {} can never begin", names.join(", "));
    error(faults, &first.place, problem, "remove one `requires`");
    None
}
