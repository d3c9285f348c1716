//! What the author wrote in `tasks/`.

mod dialogue;
mod draft;
mod link;
mod model;
mod properties;
mod review;
mod standard;
mod utterances;

pub(super) use model::{Binding, Class, ClassId, Holder, Kind, Recipe, RecipeId, Source, Step};
pub(super) use utterances::{Act, Topic, class_of};

use super::script::Code;
use super::value::{Task, Value};
use crate::context::LiveLine;
use crate::moves::Name;
use crate::scenario::{Faults, Header, Sources, TomlFile};
use crate::world::Rules;
use draft::{Draft, Reader};
use properties::Properties;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, OnceLock};

/// The most that one model or properties file may hold.
const MAX_FILE_BYTES: usize = 2 << 20;

/// A scenario's task models, with their properties and translations.
#[derive(Debug)]
pub struct TaskLibrary {
    pub(super) header: Header,
    pub(super) classes: Vec<Class>,
    pub(super) recipes: Vec<Recipe>,
    pub(super) properties: Properties,
    /// The initialisation scripts.
    pub(super) setup: Vec<Arc<Code>>,
    /// The goals that can stand alone.
    pub(super) tops: Vec<ClassId>,
    pub(super) actions: Vec<ClassId>,
    /// The recipes that can lead to an action, and those that can lead to an authored line.
    pub(super) leading_to_actions: FxHashSet<RecipeId>,
    pub(super) leading_to_lines: FxHashSet<RecipeId>,
    /// The scenario has logs that its tasks did not make, so that tasks are guests in a game that the corpus runs.
    pub(super) has_logs: bool,
    /// Some step is a line with no text.
    pub(super) takes_any_words: bool,
    /// All that the player could come to say, once somebody has asked.
    pub(super) repertoire: OnceLock<Vec<LiveLine>>,
    by_id: FxHashMap<Name, Vec<ClassId>>,
}

fn is_own_log(sources: &Sources, name: &str) -> bool {
    sources.text(name, &mut Faults::default()).is_some_and(|text| text.contains(super::game::LOGGED_PREFIX))
}

impl TaskLibrary {
    /// Reads every model in `tasks/`, and adds their faults to `faults`.
    pub fn read(sources: &Sources, header: &Header, rules: &Rules, faults: &mut Faults) -> Self {
        let mut library = Self {
            header: header.clone(),
            classes: Vec::new(),
            recipes: Vec::new(),
            properties: Properties::default(),
            setup: Vec::new(),
            tops: Vec::new(),
            actions: Vec::new(),
            leading_to_actions: FxHashSet::default(),
            leading_to_lines: FxHashSet::default(),
            has_logs: sources.names_in("logs").any(|name| !is_own_log(sources, name)),
            takes_any_words: false,
            repertoire: OnceLock::new(),
            by_id: FxHashMap::default(),
        };
        let mut draft = Draft { classes: utterances::built_in(), ..Draft::default() };
        for name in sources.names_in("tasks") {
            let Some(text) = sources.text(name, faults) else { continue };
            if text.len() > MAX_FILE_BYTES {
                faults.error(name, 1, format!("the file is larger than {} MB", MAX_FILE_BYTES >> 20), "split it");
            } else if is_model(name) {
                let file = &TomlFile::new(name, text);
                Reader { draft: &mut draft, header, faults, file, model: Name::default() }.read_model();
            } else {
                library.properties.read(name, &text, faults);
            }
        }
        library.link(draft, faults);
        if let Some(model) =
            sources.names_in("tasks").find(|it| is_model(it) && library.is_empty() && !faults.has_errors())
        {
            faults.error(
                model,
                1,
                "there is no task in the model",
                "add a <task>, or a line such as <agent text=\"...\"/>",
            );
        }
        library.apply_properties(faults);
        library.review(faults);
        library.tops = library.all().filter(|class| library.is_top(*class)).collect();
        library.actions = library.all().filter(|class| library[*class].kind == Kind::Action).collect();
        library.leading_to_actions = library.leading_to(library.actions.iter().flat_map(|it| library.uses_of(*it)));
        library.leading_to_lines = library.leading_to(library.uses_of(class_of(Act::Say)));
        library.takes_any_words = library.has_line_without_text();
        for class in library.classes.iter_mut().filter(|class| class.kind == Kind::Action) {
            class.verb = rules.verb_names().find(|verb| is_same_verb(verb, &class.id)).cloned();
        }
        library
    }

    /// Whether the scenario has no task model.
    pub fn is_empty(&self) -> bool {
        self.task_count() == 0
    }

    /// How many goals and actions the models have, counting each choice in a dialogue tree as a goal.
    pub fn task_count(&self) -> usize {
        self.classes.iter().filter(|class| class.model != utterances::NAMESPACE).count()
    }

    fn has_line_without_text(&self) -> bool {
        let recipes = self.all().flat_map(|class| &self[class].recipes);
        let mut steps = recipes.flat_map(|&recipe| (0..self[recipe].steps.len()).map(move |index| (recipe, index)));
        steps.any(|(recipe, index)| {
            self[self[recipe].steps[index].class].act() == Some(Act::Say)
                && !self.instance_of_step(recipe, index).argument(0).is_defined()
        })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.classes.len()).map(ClassId)
    }

    /// A goal is top-level unless another uses it. A dialogue tree may come back to its own beginning.
    fn is_top(&self, id: ClassId) -> bool {
        let class = &self[id];
        let is_own = |recipe: &RecipeId| self[*recipe].goal == id || self[*recipe].tree == Some(id);
        !class.is_primitive()
            && self.properties.flag(&class.id, "top").unwrap_or_else(|| class.used_in.iter().all(is_own))
    }

    /// The recipes by which a goal can come to have a step of one of `recipes`, those included.
    pub(super) fn leading_to(&self, recipes: impl IntoIterator<Item = RecipeId>) -> FxHashSet<RecipeId> {
        let (mut found, mut goals) = (FxHashSet::default(), FxHashSet::default());
        let mut next: Vec<_> = recipes.into_iter().collect();
        while let Some(recipe) = next.pop() {
            if found.insert(recipe) && goals.insert(self[recipe].goal) {
                next.extend(&self[self[recipe].goal].used_in);
            }
        }
        found
    }

    /// The recipes that have a step which a task of this class could be.
    pub(super) fn uses_of(&self, class: ClassId) -> impl Iterator<Item = RecipeId> {
        let is_line = self[class].act() == Some(Act::Say);
        let lines = self.classes.iter().take_while(move |other| is_line && other.act() == Some(Act::Say));
        lines.chain([&self[class], &self[utterances::ANY]]).flat_map(|class| &class.used_in).copied()
    }

    /// A new task, with the values that its class fixes.
    pub(super) fn instance(&self, class: ClassId) -> Task {
        let mut task = Task { class, slots: vec![Value::Undefined; self[class].slots.len()], origin: None };
        fill_constants(&mut task, &self[class].bindings);
        task
    }

    /// A new task for a step, with the values that its recipe fixes as well.
    pub(super) fn instance_of_step(&self, recipe: RecipeId, index: usize) -> Task {
        let step = &self[recipe].steps[index];
        let mut task = Task { origin: Some((recipe, index)), ..self.instance(step.class) };
        fill_constants(&mut task, &step.bindings);
        task
    }

    pub(super) fn step_of(&self, task: &Task) -> Option<&Step> {
        task.origin.map(|(recipe, step)| &self[recipe].steps[step])
    }
}

fn is_model(file: &str) -> bool {
    file.to_lowercase().ends_with(".xml")
}

fn fill_constants(task: &mut Task, bindings: &[Binding]) {
    for binding in bindings {
        if let Source::Constant(value) = &binding.source {
            task.slots[binding.slot] = value.clone();
        }
    }
}

/// Whether two names differ only in letter case and underscores.
pub(super) fn is_same_verb(one: &str, other: &str) -> bool {
    let letters = |name| str::chars(name).filter(|letter| *letter != '_').flat_map(char::to_lowercase);
    letters(one).eq(letters(other))
}

impl std::ops::Index<ClassId> for TaskLibrary {
    type Output = Class;

    fn index(&self, id: ClassId) -> &Class {
        &self.classes[id.0]
    }
}

impl std::ops::Index<RecipeId> for TaskLibrary {
    type Output = Recipe;

    fn index(&self, id: RecipeId) -> &Recipe {
        &self.recipes[id.0]
    }
}
