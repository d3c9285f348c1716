//! The moves and events that make a plot point happen.

use crate::context::Observation;
use crate::moves::{Action, Name, Part, kind_of};
use crate::scenario::Header;

/// Text that is not a trigger.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a trigger")]
pub struct TriggerError(String);

/// Something that happens in a game.
#[derive(Clone, Debug)]
pub enum Trigger {
    /// An actor says something with this meaning, and at least these slots.
    Line(Name, Part),
    /// An actor does this. A kind stands for any of its instances, and a missing word for anything.
    Deed(Name, Action),
    /// The plan recognizer takes this event to be under way.
    Event(Name),
}

impl Trigger {
    /// Reads `event LABEL`, `do ACTION` or a meaning. The last two are the player's, unless `ACTOR:` comes first.
    pub fn parse(text: &str, header: &Header) -> Result<Self, TriggerError> {
        let (actor, rest) = text.split_once(':').unwrap_or((&header.player, text));
        let (actor, rest) = (header.actor(actor.trim()), rest.trim());
        let trigger = match rest.split_once(' ') {
            Some(("event", label)) => Some(Self::Event(label.trim().into())),
            Some(("do", action)) => action.parse().ok().map(|action| Self::Deed(actor, action)),
            _ => rest.parse().ok().filter(|part: &Part| !part.name.contains(' ')).map(|part| Self::Line(actor, part)),
        };
        trigger.ok_or_else(|| TriggerError(text.into()))
    }

    pub fn is_set_off_by(&self, Observation { played, outcome, .. }: Observation) -> bool {
        match self {
            Self::Line(actor, wanted) => {
                *actor == played.actor
                    && !outcome.is_echo
                    && played.parts().iter().chain(&outcome.meant).any(|part| covers(wanted, part))
            }
            Self::Deed(actor, wanted) => {
                let fits = |wanted: &Option<Name>, done: &Option<Name>| {
                    wanted.is_none() || wanted == done || wanted.as_deref() == done.as_deref().map(kind_of)
                };
                let done = played.action.as_ref().filter(|_| *actor == played.actor && outcome.refusal.is_none());
                done.is_some_and(|done| {
                    done.verb == wanted.verb && fits(&wanted.object, &done.object) && fits(&wanted.target, &done.target)
                })
            }
            Self::Event(_) => false,
        }
    }
}

/// Whether a part has the name and all the slots of the one wanted.
pub fn covers(wanted: &Part, part: &Part) -> bool {
    wanted.name == part.name && wanted.slots().iter().all(|(slot, value)| part.value(slot) == Some(value))
}
