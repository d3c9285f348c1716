//! Task instances, and what their slots hold.

use super::library::{ClassId, RecipeId};
use crate::moves::Name;
use std::sync::Arc;

/// Every task's slot for who does it: true for the user, false for the agent.
pub(super) const EXTERNAL: usize = 0;
/// Every task's slot for how it went.
pub(super) const SUCCESS: usize = 1;
/// Where the declared slots begin: inputs, then outputs.
pub(super) const DECLARED: usize = 2;

/// One of the two who take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    User,
    Agent,
}

impl Actor {
    pub fn other(self) -> Self {
        if self == Self::User { Self::Agent } else { Self::User }
    }
}

/// A node of the plan tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlanId(pub usize);

/// What a slot holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(Name),
    /// An object that stays inside the script engine.
    Object(usize),
    /// A task that is in the plan tree.
    Plan(PlanId),
    /// A task that is not, or not yet.
    Task(Arc<Task>),
    Recipe(RecipeId),
}

impl Value {
    pub fn is_defined(&self) -> bool {
        *self != Self::Undefined
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(*truth) } else { None }
    }

    pub fn as_text(&self) -> Option<&Name> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_plan(&self) -> Option<PlanId> {
        if let Self::Plan(plan) = self { Some(*plan) } else { None }
    }

    pub fn as_recipe(&self) -> Option<RecipeId> {
        if let Self::Recipe(recipe) = self { Some(*recipe) } else { None }
    }

    pub fn as_actor(&self) -> Option<Actor> {
        self.as_bool().map(|external| if external { Actor::User } else { Actor::Agent })
    }

    /// As a condition's answer, which may be unknown.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Undefined | Self::Null => None,
            Self::Bool(truth) => Some(*truth),
            Self::Number(number) => Some(*number != 0.0 && !number.is_nan()),
            Self::Text(text) => Some(!text.is_empty()),
            _ => Some(true),
        }
    }
}

impl From<Actor> for Value {
    fn from(actor: Actor) -> Self {
        Self::Bool(actor == Actor::User)
    }
}

impl From<Task> for Value {
    fn from(task: Task) -> Self {
        Self::Task(Arc::new(task))
    }
}

/// An instance of a goal, an action or an utterance.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub class: ClassId,
    pub slots: Vec<Value>,
    /// The step that it was made for, which tells apart two steps that read alike.
    pub origin: Option<(RecipeId, usize)>,
}

impl Task {
    pub fn actor(&self) -> Option<Actor> {
        self.slots[EXTERNAL].as_actor()
    }

    pub fn by(mut self, actor: Actor) -> Self {
        self.slots[EXTERNAL] = actor.into();
        self
    }

    pub fn success(&self) -> Option<bool> {
        self.slots[SUCCESS].as_bool()
    }

    /// A declared slot, by its position among them.
    pub fn argument(&self, position: usize) -> &Value {
        self.slots.get(DECLARED + position).unwrap_or(&Value::Undefined)
    }

    /// Takes over the values that `other` has.
    pub fn absorb(&mut self, other: &Self) {
        for (own, theirs) in self.slots.iter_mut().zip(&other.slots).filter(|(_, theirs)| theirs.is_defined()) {
            *own = theirs.clone();
        }
    }
}
