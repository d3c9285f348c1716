//! What is a move, a meaning, a slot?

mod action;
mod beat;
mod heard;
mod meaning;

pub use action::{Action, ActionError, kind_of};
pub use beat::Beat;
pub use heard::Heard;
pub use meaning::{Meaning, MeaningError, Part};

use serde::{Deserialize, Serialize};

/// A short identifier: an actor, a verb, a slot, a value.
pub type Name = smol_str::SmolStr;

/// Somebody says or does something.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move {
    /// Who moves.
    pub actor: Name,
    /// The words spoken.
    pub say: Option<String>,
    /// What the words mean, where that is known.
    pub meaning: Option<Meaning>,
    /// The action done.
    #[serde(rename = "do")]
    pub action: Option<Action>,
}

impl Move {
    /// A spoken line.
    pub fn line(actor: impl Into<Name>, say: impl Into<String>, meaning: Option<Meaning>) -> Self {
        Self { actor: actor.into(), say: Some(say.into()), meaning, action: None }
    }

    /// A physical action.
    pub fn deed(actor: impl Into<Name>, action: Action) -> Self {
        Self { actor: actor.into(), action: Some(action), ..Self::default() }
    }

    /// The same move, whatever its words.
    pub fn wordless(&self) -> Self {
        Self { actor: self.actor.clone(), say: None, meaning: self.meaning.clone(), action: self.action.clone() }
    }

    /// The parts of the meaning; none for an action or an unlabelled line.
    pub fn parts(&self) -> &[Part] {
        self.meaning.as_ref().map_or(&[], Meaning::parts)
    }
}

impl std::fmt::Display for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:", self.actor)?;
        if let Some(say) = &self.say {
            write!(f, " \"{say}\"")?;
        }
        if let Some(meaning) = &self.meaning {
            write!(f, " <{meaning}>")?;
        }
        self.action.as_ref().map_or(Ok(()), |action| write!(f, " [{action}]"))
    }
}

/// Stores a type as the text that people write for it.
macro_rules! serde_as_text {
    ($kind:ty) => {
        impl serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $kind {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;
