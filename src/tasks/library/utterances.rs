//! The task classes that every model has: things to say.

use super::model::{Binding, Class, ClassId, Holder, Kind, Slot, Source};
use crate::tasks::error::Place;
use crate::tasks::value::{Actor, EXTERNAL};

/// The namespace of the built-in classes.
pub(super) const NAMESPACE: &str = "urn:disco.wpi.edu:Disco";

/// What a proposal or a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Should,
    Repeat,
    ShouldNot,
    Stop,
    What,
    Who,
    How,
    Global,
    Done,
    Succeeded,
    Failed,
}

/// What an utterance does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// The author's words, which mean nothing to the engine.
    Say,
    Ok,
    Accept,
    Reject,
    Mention,
    Propose(Topic),
    /// A request that the other make a proposal. Its slots are the first of that proposal's.
    Ask(Topic),
}

impl Act {
    /// Whether it is there to be accepted or rejected.
    pub fn is_proposal(self) -> bool {
        matches!(self, Self::Propose(_) | Self::Ask(_))
    }

    /// Whether it proposes that something be done, if only that a question be answered.
    pub fn is_request(self) -> bool {
        matches!(self, Self::Propose(Topic::Should | Topic::Repeat) | Self::Ask(_))
    }
}

const GOAL: &[&str] = &["goal"];

const UTTERANCES: [(&str, Act, &[&str]); 27] = [
    ("Say", Act::Say, &["text"]),
    ("Say.User", Act::Say, &["text"]),
    ("Say.Agent", Act::Say, &["text"]),
    ("Say.Eval", Act::Say, &["text", "eval"]),
    ("Say.Expression", Act::Say, &["text"]),
    ("Say.Expression.Eval", Act::Say, &["text", "eval"]),
    ("Ok", Act::Ok, &[]),
    ("Accept", Act::Accept, &["proposal"]),
    ("Reject", Act::Reject, &["proposal"]),
    ("Mention", Act::Mention, GOAL),
    ("Propose.Should", Act::Propose(Topic::Should), GOAL),
    ("Propose.Should.Repeat", Act::Propose(Topic::Repeat), GOAL),
    ("Propose.ShouldNot", Act::Propose(Topic::ShouldNot), GOAL),
    ("Propose.Stop", Act::Propose(Topic::Stop), GOAL),
    ("Propose.What", Act::Propose(Topic::What), &["goal", "slot", "value"]),
    ("Propose.Who", Act::Propose(Topic::Who), &["goal", "value"]),
    ("Propose.How", Act::Propose(Topic::How), &["plan", "decomp"]),
    ("Propose.Global", Act::Propose(Topic::Global), &["variable", "type", "value"]),
    ("Propose.Done", Act::Propose(Topic::Done), GOAL),
    ("Propose.Succeeded", Act::Propose(Topic::Succeeded), GOAL),
    ("Propose.Failed", Act::Propose(Topic::Failed), GOAL),
    ("Ask.Should", Act::Ask(Topic::Should), GOAL),
    ("Ask.Should.Repeat", Act::Ask(Topic::Repeat), GOAL),
    ("Ask.What", Act::Ask(Topic::What), &["goal", "slot"]),
    ("Ask.Who", Act::Ask(Topic::Who), GOAL),
    ("Ask.How", Act::Ask(Topic::How), &["goal", "decomp"]),
    ("Ask.Global", Act::Ask(Topic::Global), &["variable", "type"]),
];

/// The class of a step that names no task.
pub(super) const ANY: ClassId = ClassId(UTTERANCES.len());

/// The class of an act. A topic that cannot be asked about has a request made of it instead.
pub fn class_of(act: Act) -> ClassId {
    let position = UTTERANCES.iter().position(|(_, own, _)| *own == act);
    position.map_or_else(|| class_of(Act::Propose(Topic::Should)), ClassId)
}

/// A built-in class's id without the ways in which Java would spell it.
pub(super) fn short_id(id: &str) -> String {
    id.strip_prefix("edu.wpi.disco.lang.").unwrap_or(id).replace('$', ".")
}

/// The built-in classes, which come first in every library.
pub(super) fn built_in() -> Vec<Class> {
    let new = |id: &str, kind| Class { kind, ..Class::new(id.into(), NAMESPACE.into(), Place::default()) };
    let utterances = UTTERANCES.iter().map(|(id, act, inputs)| {
        let mut class = Class { input_count: inputs.len(), ..new(id, Kind::Utterance(*act)) };
        class.slots.extend(inputs.iter().map(|name| Slot { name: (*name).into(), ..Slot::default() }));
        let speaker = [("Say.User", Actor::User), ("Say.Agent", Actor::Agent)].into_iter().find(|it| it.0 == *id);
        class.bindings.extend(speaker.map(|(_, actor)| Binding {
            holder: Holder::This,
            slot: EXTERNAL,
            source: Source::Constant(actor.into()),
            is_read: false,
        }));
        class
    });
    utterances.chain([new("Any", Kind::Any)]).collect()
}
