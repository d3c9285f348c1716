//! What utterances are about, and when two tasks are the same.

use super::Discourse;
use crate::moves::Name;
use crate::tasks::error::Place;
use crate::tasks::library::{Act, ClassId, Kind, RecipeId, Topic, class_of};
use crate::tasks::value::{Actor, DECLARED, EXTERNAL, PlanId, Task, Value};

impl Discourse {
    pub fn act(&self, task: &Task) -> Option<Act> {
        self.library[task.class].act()
    }

    /// A new utterance, with its first slots filled.
    pub fn utterance(&self, act: Act, speaker: Actor, arguments: &[Value]) -> Task {
        let mut task = self.library.instance(class_of(act)).by(speaker);
        task.slots.iter_mut().skip(DECLARED).zip(arguments).for_each(|(slot, value)| *slot = value.clone());
        task
    }

    /// An utterance about a plan.
    pub(super) fn about(&self, act: Act, speaker: Actor, plan: PlanId) -> Task {
        self.utterance(act, speaker, &[Value::Plan(plan)])
    }

    /// A proposal that a task be done. If the task is to propose something, that makes it a question.
    pub fn request(&self, speaker: Actor, wanted: Value) -> Task {
        match self.task_in(&wanted).map(|task| (self.act(task), task)) {
            Some((Some(Act::Propose(topic)), answer))
                if self.library[class_of(Act::Ask(topic))].act() == Some(Act::Ask(topic)) =>
            {
                self.utterance(Act::Ask(topic), speaker, &answer.slots[DECLARED..])
            }
            _ => self.utterance(Act::Propose(Topic::Should), speaker, &[wanted]),
        }
    }

    pub fn task_in<'a>(&'a self, value: &'a Value) -> Option<&'a Task> {
        match value {
            Value::Plan(plan) => Some(&self[*plan].task),
            Value::Task(task) => Some(task),
            _ => None,
        }
    }

    /// The task that an utterance names.
    pub fn subject<'a>(&'a self, utterance: &'a Task) -> Option<&'a Task> {
        self.act(utterance).and_then(|_| self.task_in(utterance.argument(0)))
    }

    /// The task that an utterance bears on directly. For a question that is its answer.
    pub(super) fn content(&self, utterance: &Task) -> Option<Task> {
        let Some(Act::Ask(topic)) = self.act(utterance) else { return self.subject(utterance).cloned() };
        let mut answer = self.utterance(Act::Propose(topic), Actor::User, &utterance.slots[DECLARED..]);
        answer.slots[EXTERNAL] = utterance.actor().map_or(Value::Undefined, |asker| asker.other().into());
        Some(answer)
    }

    /// The slot that a `What` speaks of, in its subject.
    pub fn slot_in_question(&self, utterance: &Task) -> Option<usize> {
        self.library[self.subject(utterance)?.class].slot(utterance.argument(1).as_text()?)
    }

    /// The recipe that a `How` speaks of.
    pub fn recipe_in_question(&self, utterance: &Task) -> Option<RecipeId> {
        utterance.argument(1).as_recipe()
    }

    pub fn has_inputs(&self, task: &Task) -> bool {
        let class = &self.library[task.class];
        let needed = if class.act() == Some(Act::Ask(Topic::How)) { 1 } else { class.input_count };
        class.kind != Kind::Any && class.inputs().take(needed).all(|slot| task.slots[slot].is_defined())
    }

    /// Whether two classes are the same, taking all kinds of authored line as one.
    pub(super) fn are_kin(&self, one: ClassId, other: ClassId) -> bool {
        one == other || [one, other].iter().all(|class| self.library[*class].act() == Some(Act::Say))
    }

    /// Whether two tasks could be one: they agree wherever both have a value.
    pub fn unifies(&mut self, one: &Task, other: &Task) -> bool {
        self.are_kin(one.class, other.class)
            && one.origin.zip(other.origin).is_none_or(|(one, other)| one == other)
            && one.slots.iter().zip(&other.slots).all(|(a, b)| {
                !a.is_defined() || !b.is_defined() || self.are_equal(a, b) || self.are_equal_objects(a, b, one.class)
            })
    }

    /// Whether two tasks read the same.
    pub(super) fn are_alike(&self, one: &Task, other: &Task) -> bool {
        one.class == other.class && one.slots.iter().zip(&other.slots).all(|(a, b)| self.are_equal(a, b))
    }

    fn are_equal(&self, one: &Value, other: &Value) -> bool {
        // An utterance can be bound to be about itself, so only so much of it is compared.
        let is_shallow =
            |task: &&Task| self.subject(task).and_then(|it| self.subject(it)).and_then(|it| self.subject(it)).is_none();
        one == other
            || self.task_in(one).filter(is_shallow).zip(self.task_in(other)).is_some_and(|(a, b)| self.are_alike(a, b))
    }

    fn are_equal_objects(&mut self, one: &Value, other: &Value, class: ClassId) -> bool {
        matches!(one, Value::Object(_))
            && self.scripts.apply("$first.equals?.($second)", &[one, other], &self.library[class].place).truth()
                == Some(true)
    }

    /// Whether what a proposal would bring about is so already.
    pub(super) fn is_answered(&mut self, topic: Topic, proposal: &Task) -> bool {
        let is_given = |now: &Value, proposed: &Value| now.is_defined() && (!proposed.is_defined() || now == proposed);
        if topic == Topic::Global {
            let now = self.scripts.apply(
                "globalThis[$first] ?? undefined",
                &[proposal.argument(0)],
                &self.place_of(proposal),
            );
            return is_given(&now, proposal.argument(2));
        }
        let Some(plan) = proposal.argument(0).as_plan().map(|plan| &self[plan]) else { return false };
        match topic {
            Topic::Should | Topic::Repeat => plan.should == Some(true),
            Topic::ShouldNot | Topic::Stop => plan.should == Some(false),
            Topic::What => self
                .slot_in_question(proposal)
                .is_some_and(|slot| is_given(&plan.task.slots[slot], proposal.argument(2))),
            Topic::Who => is_given(&plan.task.slots[EXTERNAL], proposal.argument(1)),
            Topic::How => is_given(&plan.recipe.map_or(Value::Undefined, Value::Recipe), proposal.argument(1)),
            Topic::Succeeded | Topic::Failed => plan.task.success() == Some(topic == Topic::Succeeded),
            Topic::Done | Topic::Global => false,
        }
    }

    /// Whether a plan is to propose a recipe that can no longer be chosen.
    pub(super) fn is_void_question(&self, id: PlanId) -> bool {
        let question = &self[id].task;
        self.recipe_in_question(question).zip(question.argument(0).as_plan()).is_some_and(|(recipe, goal)| {
            self[goal].ruled_out.contains(&recipe) || self[goal].recipe.is_some_and(|chosen| chosen != recipe)
        })
    }

    /// Where a task is written, for errors in its scripts.
    pub(super) fn place_of(&self, task: &Task) -> Place {
        self.library.step_of(task).map_or(&self.library[task.class].place, |step| &step.place).clone()
    }

    /// The keys under which properties can speak of a task, the most particular first: `Ask.What(Pack,bag)`,
    /// `Ask.What(Pack)`, `Ask.What`.
    pub(super) fn keys(&self, task: &Task) -> Vec<String> {
        self.keys_within(task, 3)
    }

    fn keys_within(&self, task: &Task, depth: usize) -> Vec<String> {
        let head = &self.library[task.class].id;
        let subject = self.subject(task).filter(|_| depth > 0);
        let mut inner = subject.map(|subject| self.keys_within(subject, depth - 1)).unwrap_or_default();
        let with =
            |inner: &[String], detail: &Name| inner.iter().map(|key| format!("{key},{detail}")).collect::<Vec<_>>();
        let recipe = self.recipe_in_question(task);
        match (self.act(task), task.argument(1).as_text(), recipe) {
            (.., Some(recipe)) => inner = with(&inner, &self.library[recipe].id),
            (Some(Act::Propose(Topic::Global) | Act::Ask(Topic::Global)), ..) => {
                let parts: Vec<_> = task.slots[DECLARED..].iter().map_while(plain_text).collect();
                inner = (1..=parts.len()).rev().map(|count| parts[..count].join(",")).collect();
            }
            (Some(Act::Propose(_) | Act::Ask(_)), Some(slot), _) => inner = [with(&inner, slot), inner].concat(),
            _ => {}
        }
        let bare = recipe.is_none().then(|| head.to_string());
        inner.iter().map(|key| format!("{head}({key})")).chain(bare).collect()
    }

    /// What `@generate` says of an utterance.
    pub(super) fn generation(&self, utterance: &Task) -> Option<&str> {
        let properties = &self.library.properties;
        let keys = properties.uses("generate").then(|| self.keys(utterance))?;
        keys.iter().find_map(|key| properties.text(key, "generate"))
    }

    pub(super) fn switch(&self, utterance: &Task) -> Option<bool> {
        self.generation(utterance).map(|value| value.eq_ignore_ascii_case("true"))
    }

    /// Whether an utterance may be generated. Unless told otherwise, none is about an internal task.
    pub fn may_generate(&self, utterance: &Task) -> bool {
        self.switch(utterance)
            .unwrap_or_else(|| self.subject(utterance).is_none_or(|it| !self.library[it.class].internal))
    }
}

/// A value in words, unless that takes a script.
pub(super) fn plain_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some("null".into()),
        Value::Bool(truth) => Some(truth.to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::Text(text) => Some(text.to_string()),
        _ => None,
    }
}
