//! Actions as a game knows them: `verb [object [target]]`.

use super::recognition::Search;
use super::{Discourse, Venue};
use crate::moves::{Action, Name, kind_of};
use crate::tasks::library::{Act, ClassId, Kind, is_same_verb};
use crate::tasks::value::{Actor, DECLARED, PlanId, Task, Value};
use crate::world::atom;
use std::sync::Arc;

/// The most ways to fill in one action that are offered.
const MAX_WAYS: usize = 200;

/// An action that the user could take in the service of some plan.
#[derive(Clone, Debug)]
pub struct Deed {
    pub action: Action,
    pub task: Task,
    /// It belongs to the work in focus.
    pub is_awaited: bool,
}

impl Discourse {
    pub fn name_of(&self, actor: Actor) -> &Name {
        if actor == Actor::User { &self.library.header.player } else { &self.library.header.npc }
    }

    /// A value as one word of an action or a meaning.
    pub fn word_for(&mut self, value: &Value, class: ClassId) -> Option<Name> {
        let text = value.is_defined().then(|| self.text_of(value, class))?;
        let word = atom(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        (!word.is_empty()).then_some(word)
    }

    /// Each way for an actor to do a task now. If it is one of the world's verbs, the world has its say.
    pub fn ways(&mut self, task: &Task, actor: Actor) -> Vec<Action> {
        let library = Arc::clone(&self.library);
        let class = &library[task.class];
        let [object, target] =
            [0, 1].map(|at| self.word_for(task.argument(at), task.class).filter(|_| at < class.input_count));
        let Some(verb) = &class.verb else {
            return vec![Action { verb: class.id.clone(), target: target.filter(|_| object.is_some()), object }];
        };
        let fits = |word: &Option<Name>, given: &Option<Name>| {
            word.as_ref().zip(given.as_ref()).is_none_or(|(word, given)| word == given || kind_of(word) == given)
        };
        let mut ways = self.scripts.host().world.ways(self.name_of(actor), verb);
        ways.retain(|way| fits(&way.object, &object) && fits(&way.target, &target));
        ways
    }

    /// Whether nothing in the world keeps the agent from a plan's task.
    pub(super) fn is_feasible(&mut self, id: PlanId) -> bool {
        self.venue == Venue::Console
            || self.class(id).verb.is_none()
            || !self.ways(&self[id].task.clone(), Actor::Agent).is_empty()
    }

    /// The class that a verb stands for.
    pub fn class_of_verb(&self, verb: &str) -> Option<ClassId> {
        let is_action = |class: &ClassId| self.library[*class].kind == Kind::Action;
        let loosely =
            || self.library.actions.iter().copied().find(|class| is_same_verb(verb, &self.library[*class].id));
        self.library.find(verb, None).filter(is_action).or_else(loosely)
    }

    /// A task with its empty slots filled, in order, from an action's words.
    pub fn with_words(&mut self, mut task: Task, action: &Action) -> Task {
        for (slot, word) in (DECLARED..task.slots.len()).zip(action.arguments()) {
            if !task.slots[slot].is_defined() {
                task.slots[slot] = self.value_of(word, task.class, slot);
            }
        }
        task
    }

    /// The value that a word stands for in a slot: a number, a member of its type, a variable of its type, or itself.
    pub fn value_of(&mut self, word: &str, class: ClassId, slot: usize) -> Value {
        let library = Arc::clone(&self.library);
        let type_name = library[class].slots[slot].type_name.as_deref();
        if type_name == Some("number") {
            return word.parse().ok().filter(|it: &f64| it.is_finite()).map_or(Value::Undefined, Value::Number);
        }
        let is_it = |name: &str| atom(name).eq_ignore_ascii_case(&atom(word));
        for (name, value) in self.values_of_slot(class, slot) {
            if is_it(&name) || matches!(value, Value::Object(_)) && is_it(&self.text_of(&value, class)) {
                return value;
            }
        }
        let text = Value::Text(word.into());
        match type_name {
            None | Some("string") => text,
            Some("boolean") => Value::Undefined,
            Some(name) => {
                let source = "typeof globalThis[$second] != 'function' ? $first : Object.entries(globalThis).find(([key, it]) => \
                    it instanceof globalThis[$second] && [key, String(it).replaceAll(' ', '_')].includes($first))?.[1]";
                self.scripts.apply(source, &[&text, &Value::Text(name.into())], &library[class].place)
            }
        }
    }

    /// Every action of the user's that is live, or that recognition would find a goal or a recipe for.
    pub fn deeds(&mut self) -> Vec<Deed> {
        let library = Arc::clone(&self.library);
        if library.actions.is_empty() {
            return Vec::new();
        }
        let mut found: Vec<(Task, bool)> = Vec::new();
        for is_awaited in [true, false] {
            let accepts = &mut |this: &mut Self, id: PlanId| {
                let is_hers = this.class(id).kind == Kind::Action && this.can_do(Actor::User, id);
                found.extend(is_hers.then(|| (this.detached(this[id].task.clone().by(Actor::User), 0), is_awaited)));
                false
            };
            let search = &mut Search { recipes: &library.leading_to_actions, accepts };
            _ = if is_awaited { self.search_focus(search) } else { self.search_elsewhere(search) };
        }
        let mut deeds: Vec<Deed> = Vec::new();
        for (task, is_awaited) in found {
            for task in self.with_each_input(task) {
                let mut ways = self.ways(&task, Actor::User);
                ways.retain(|way| deeds.iter().all(|known| known.action != *way));
                deeds.extend(ways.into_iter().map(|action| Deed { action, task: task.clone(), is_awaited }));
            }
        }
        deeds
    }

    /// A task once for each value that its empty inputs can have, where no verb of the world's will fill them in.
    fn with_each_input(&mut self, task: Task) -> Vec<Task> {
        let class = &self.library[task.class];
        let slots: Vec<_> = class.inputs().take(if class.verb.is_some() { 0 } else { 2 }).collect();
        let mut tasks = vec![task.clone()];
        for slot in slots.into_iter().filter(|slot| !task.slots[*slot].is_defined()) {
            let values = self.values_of_slot(task.class, slot);
            let filled = tasks.iter().flat_map(|task| {
                values.iter().map(move |(_, value)| {
                    let mut task = task.clone();
                    task.slots[slot] = value.clone();
                    task
                })
            });
            tasks = if values.is_empty() { tasks } else { filled.take(MAX_WAYS).collect() };
        }
        tasks
    }

    /// The authored line in focus that some words are: one that reads so, or else one that takes any words.
    pub fn explain_words(
        &mut self,
        speaker: Actor,
        said: &str,
        is_same: fn(&str, &str) -> bool,
    ) -> Option<(Task, PlanId)> {
        let library = Arc::clone(&self.library);
        let site = [true, false].into_iter().find_map(|is_written| {
            let accepts = &mut |this: &mut Self, id: PlanId| {
                let task = this[id].task.clone();
                let is_line = this.act(&task) == Some(Act::Say) && this.can_do(speaker, id);
                is_line
                    && task.argument(0).is_defined() == is_written
                    && (!is_written || {
                        let wording = this.wording(&task);
                        wording.others.iter().chain([&wording.text]).any(|text| is_same(said, text))
                    })
            };
            self.search_focus(&mut Search { recipes: &library.leading_to_lines, accepts })
        })?;
        let mut line = self.utterance(Act::Say, speaker, &[Value::Text(said.into())]);
        line.absorb(&self[site].task);
        Some((line, site))
    }

    /// The authored lines with which the user could begin a new goal.
    pub(super) fn opening_lines(&mut self, class: ClassId) -> Vec<Task> {
        let library = Arc::clone(&self.library);
        let mut lines = Vec::new();
        let accepts = &mut |this: &mut Self, id: PlanId| {
            let task = &this[id].task;
            let is_opener =
                this.act(task) == Some(Act::Say) && task.actor() == Some(Actor::User) && this.has_inputs(task);
            lines.extend(is_opener.then(|| task.clone()));
            false
        };
        self.suppose(|this| this.search_new_goal(class, &mut Search { recipes: &library.leading_to_lines, accepts }));
        lines
    }
}
