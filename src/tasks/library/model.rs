//! Task classes and decompositions, with every name resolved.

use super::utterances::Act;
use crate::moves::Name;
use crate::tasks::error::Place;
use crate::tasks::script::Code;
use crate::tasks::template::Template;
use crate::tasks::value::{DECLARED, Value};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecipeId(pub(super) usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Action,
    Goal,
    /// The class of a step that names no task, and that any will do for.
    Any,
    Utterance(Act),
}

#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub name: Name,
    pub type_name: Option<Name>,
    /// The user may decline to give it.
    pub optional: bool,
    /// The output that holds this input once the task has changed it.
    pub modified: Option<usize>,
}

/// A script that carries out an action.
#[derive(Clone, Debug)]
pub struct Grounding {
    pub applicable: Option<Arc<Code>>,
    pub code: Arc<Code>,
}

/// A kind of task.
#[derive(Debug, Default)]
pub struct Class {
    pub id: Name,
    /// The `about` of its model.
    pub model: Name,
    pub place: Place,
    pub kind: Kind,
    /// `external`, `success`, the inputs and the outputs.
    pub slots: Vec<Slot>,
    pub input_count: usize,
    pub precondition: Option<Arc<Code>>,
    pub postcondition: Option<Arc<Code>>,
    /// A true postcondition means success, however it came about.
    pub sufficient: bool,
    pub bindings: Vec<Binding>,
    pub groundings: Vec<Grounding>,
    pub recipes: Vec<RecipeId>,
    /// A script that makes its steps.
    pub planner: Option<Arc<Code>>,
    /// The recipes that have it as a step.
    pub used_in: Vec<RecipeId>,
    /// Generated dialogue never mentions it.
    pub internal: bool,
    /// The world's verb that it stands for.
    pub verb: Option<Name>,
}

impl Class {
    /// A class with only the slots that every task has.
    pub(super) fn new(id: Name, model: Name, place: Place) -> Self {
        let slot = |name: &str| Slot { name: name.into(), type_name: Some("boolean".into()), ..Slot::default() };
        Self { id, model, place, slots: vec![slot("external"), slot("success")], ..Self::default() }
    }

    pub fn inputs(&self) -> Range<usize> {
        DECLARED..DECLARED + self.input_count
    }

    pub fn outputs(&self) -> Range<usize> {
        self.inputs().end..self.slots.len()
    }

    pub fn slot(&self, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.name == name)
    }

    /// What is wrong with a value for a slot, if it is of another primitive type.
    pub fn misfit(&self, slot: usize, value: &Value) -> Option<String> {
        let found = match value {
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::Text(_) => "string",
            Value::Object(_) => "object",
            _ => return None,
        };
        let Slot { name, type_name, .. } = &self.slots[slot];
        let wanted = type_name.as_deref().filter(|it| ["boolean", "number", "string"].contains(it) && *it != found)?;
        Some(format!("`{}.{name}` holds a {wanted}, but the value's type is {found}", self.id))
    }

    pub fn is_primitive(&self) -> bool {
        self.kind != Kind::Goal
    }

    /// Whether it says the value of its text, which is an expression.
    pub fn is_computed(&self) -> bool {
        self.act() == Some(Act::Say) && self.id.contains("Expression")
    }

    pub fn act(&self) -> Option<Act> {
        if let Kind::Utterance(act) = self.kind { Some(act) } else { None }
    }
}

/// Whose slot a binding speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    This,
    Step(usize),
}

#[derive(Debug)]
pub enum Source {
    Constant(Value),
    Slot(Holder, usize),
    /// A whole task, for an utterance to be about.
    Task(Holder),
    /// A script, with the slots that it reads.
    Script(Arc<Code>, Vec<(Holder, usize)>),
}

#[derive(Debug)]
pub struct Binding {
    pub holder: Holder,
    pub slot: usize,
    pub source: Source,
    /// Another binding of the same recipe reads its slot.
    pub is_read: bool,
}

impl Binding {
    /// The slots that its value comes from.
    pub fn reads(&self) -> impl Iterator<Item = (Holder, usize)> {
        let (one, many) = match &self.source {
            Source::Slot(holder, slot) => (Some((*holder, *slot)), &[][..]),
            Source::Script(_, reads) => (None, reads.as_slice()),
            _ => (None, &[][..]),
        };
        one.into_iter().chain(many.iter().copied())
    }
}

/// A line of a dialogue tree.
#[derive(Clone, Debug)]
pub struct Line {
    pub id: Option<Name>,
    pub text: Template,
    pub eval: Option<Arc<Code>>,
}

#[derive(Debug)]
pub struct Step {
    pub name: Name,
    pub place: Place,
    pub class: ClassId,
    pub fewest: usize,
    pub most: usize,
    /// The steps that come directly before it.
    pub after: Vec<usize>,
    pub line: Option<Line>,
    /// The bindings of its slots.
    pub bindings: Vec<Binding>,
}

/// One way to achieve a goal: a decomposition.
#[derive(Debug)]
pub struct Recipe {
    pub id: Name,
    pub place: Place,
    pub goal: ClassId,
    pub steps: Vec<Step>,
    /// The steps, each after those that it requires.
    pub order: Vec<usize>,
    pub applicable: Option<Arc<Code>>,
    /// The bindings of the goal's slots.
    pub bindings: Vec<Binding>,
    pub internal: bool,
    /// The dialogue tree that it is part of.
    pub tree: Option<ClassId>,
}

impl Recipe {
    pub fn step(&self, name: &str) -> Option<usize> {
        self.steps.iter().position(|step| step.name == name)
    }

    pub fn all_bindings(&self) -> impl Iterator<Item = &Binding> {
        self.steps.iter().flat_map(|step| &step.bindings).chain(&self.bindings)
    }
}
