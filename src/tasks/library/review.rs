//! Faults that show only in the library as a whole.

use super::TaskLibrary;
use super::link::{error, warn_of_unknown_slot, written_id};
use super::model::{Class, Kind, Recipe, Source};
use crate::scenario::Faults;
use crate::tasks::error::{Problem, TaskError};
use crate::tasks::script::{Code, Scripts, syntax_errors};
use crate::tasks::value::{DECLARED, Value};
use crate::world::World;
use std::sync::Arc;

impl TaskLibrary {
    /// Runs the initialisation scripts, which a game does only when it needs another, and gives what went wrong.
    pub fn set_up(&self, world: &World) -> Vec<TaskError> {
        let mut scripts = Scripts::new(world.anew(), 0);
        scripts.initialise(&self.setup);
        scripts.catch_up();
        scripts.errors().to_vec()
    }

    pub(super) fn review(&self, faults: &mut Faults) {
        self.review_syntax(faults);
        for class in &self.classes {
            let applicable = class.recipes.iter().filter_map(|recipe| self[*recipe].applicable.as_ref());
            let conditions = class.precondition.iter().chain(&class.postcondition).chain(applicable);
            for code in conditions {
                let slots =
                    code.mentions.iter().filter(|(name, _)| name == "this").filter_map(|(_, slot)| slot.as_ref());
                slots.for_each(|slot| warn_of_unknown_slot(class, slot, &code.place, faults));
            }
        }
        self.refuse_endless_recursion(faults);
    }

    fn review_syntax(&self, faults: &mut Faults) {
        let mut codes: Vec<_> = self.setup.iter().chain(self.properties.scripts()).cloned().collect();
        for class in &self.classes {
            let groundings = class.groundings.iter().flat_map(|it| it.applicable.iter().chain([&it.code]));
            let own = [&class.precondition, &class.postcondition, &class.planner].into_iter().flatten();
            codes.extend(own.chain(groundings).cloned());
        }
        let own_bindings = self.classes.iter().flat_map(|class| &class.bindings);
        for binding in own_bindings.chain(self.recipes.iter().flat_map(Recipe::all_bindings)) {
            if let Source::Script(code, _) = &binding.source {
                codes.push(Arc::clone(code));
            }
        }
        codes.extend(self.recipes.iter().filter_map(|recipe| recipe.applicable.clone()));
        for step in self.recipes.iter().flat_map(|recipe| &recipe.steps) {
            codes.extend(step.line.iter().flat_map(|line| line.text.scripts().chain(&line.eval)).cloned());
            let class = &self[step.class];
            let is_script = |slot| {
                class.act().is_some() && class.slot("eval") == Some(slot) || class.is_computed() && slot == DECLARED
            };
            for binding in step.bindings.iter().filter(|binding| is_script(binding.slot)) {
                if let Source::Constant(Value::Text(source)) = &binding.source {
                    codes.push(Code::effect(source, &step.place));
                }
            }
        }
        codes.sort_by(|a, b| (&a.place.file, a.place.line).cmp(&(&b.place.file, b.place.line)));
        codes.dedup_by(|a, b| Arc::ptr_eq(a, b));
        for fault in syntax_errors(&codes) {
            let cause = if let Problem::Thrown(words) = fault.problem { words } else { fault.problem.to_string() };
            faults.error(
                &fault.file,
                fault.line,
                format!("the script cannot be read: {cause}"),
                "correct the JavaScript",
            );
        }
    }

    /// A goal is bottomless if all its recipes must begin with a bottomless goal, and no condition can end that.
    fn refuse_endless_recursion(&self, faults: &mut Faults) {
        let is_bare = |class: &Class| class.precondition.is_none() && !class.sufficient && class.planner.is_none();
        let mut bottomless: Vec<_> = self.classes.iter().map(|it| is_bare(it) && !it.recipes.is_empty()).collect();
        let mut doubtful: Vec<_> = (0..self.classes.len()).collect();
        while let Some(index) = doubtful.pop() {
            let sinks = |recipe: &Recipe| {
                let mut first = recipe.steps.iter().filter(|step| step.after.is_empty() && step.fewest > 0);
                recipe.applicable.is_none() && first.any(|step| bottomless[step.class.0])
            };
            let class = &self.classes[index];
            if bottomless[index] && !class.recipes.iter().all(|recipe| sinks(&self[*recipe])) {
                bottomless[index] = false;
                doubtful.extend(class.used_in.iter().map(|recipe| self[*recipe].goal.0));
            }
        }
        let guilty = self.classes.iter().zip(bottomless).filter(|(class, is)| *is && class.kind == Kind::Goal);
        // A goal that nothing uses only leads into the circle.
        for (class, _) in guilty.filter(|(class, _)| !class.used_in.is_empty()) {
            let problem =
                format!("`{}` recurses without end: every way to do it begins by coming back", written_id(&class.id));
            let place = class.recipes.first().map_or(&class.place, |recipe| &self[*recipe].place);
            error(faults, place, problem, "put a step before it, add another way, or add a condition that ends it");
        }
    }
}
