//! Parts with `$variables`, such as `give(thing=$it)`: how they are guarded, matched and filled.

use super::{Bindings, Condition, Facts, Rules, atom};
use crate::moves::{Action, Meaning, Move, Name, Part};
use smol_str::format_smolstr;

/// How the description of an action begins.
pub(super) const DEED: &str = "do ";

/// What authors write as `CONDITION: THING`, or as the thing alone.
#[derive(Clone, Debug)]
pub struct Guarded<T> {
    pub(super) when: Option<Condition>,
    /// What follows the colon.
    pub then: T,
}

impl<T> Guarded<T> {
    /// The first `limit` ways in which the condition holds. Without a condition there is one.
    pub fn solutions(&self, facts: &Facts, bindings: &mut Bindings, limit: usize) -> Vec<Bindings> {
        match &self.when {
            Some(when) => when.solutions(facts, bindings, limit),
            None => vec![bindings.clone()],
        }
    }

    /// The first of them.
    pub fn solution(&self, facts: &Facts, bindings: &mut Bindings) -> Option<Bindings> {
        self.solutions(facts, bindings, 1).pop()
    }
}

impl Bindings {
    /// What a rule about a part starts from: its slots, `$actor` and `$move`.
    pub fn of(actor: &str, part: &Part) -> Self {
        Self::default().with_slots(part).with_move(actor, part)
    }

    /// These bindings, and a variable for each of a part's slots.
    pub fn with_slots(mut self, part: &Part) -> Self {
        part.slots().iter().for_each(|(slot, value)| self.set(slot.clone(), atom(value)));
        self
    }

    pub(super) fn with_move(mut self, actor: &str, part: &Part) -> Self {
        self.set("actor", actor);
        self.set("move", part.name.clone());
        self
    }

    /// What a written name stands for: itself, or its value if it is a `$variable`.
    pub fn resolve<'a>(&'a self, written: &'a Name) -> Option<&'a Name> {
        written.strip_prefix('$').map_or(Some(written), |variable| self.get(variable))
    }

    /// These bindings and what it takes to make a written name stand for `value`, if it can.
    pub fn unify(mut self, written: &Name, value: &str) -> Option<Self> {
        match self.resolve(written) {
            Some(known) => (atom(known) == atom(value)).then_some(self),
            None => {
                self.set(written.trim_start_matches('$'), atom(value));
                Some(self)
            }
        }
    }

    /// These bindings and what it takes to make `template` describe `part`, which may have further slots.
    pub fn matching(&self, template: &Part, part: &Part) -> Option<Self> {
        let start = (template.name == part.name).then(|| self.clone())?;
        template.slots().iter().try_fold(start, |bindings, (slot, written)| bindings.unify(written, part.value(slot)?))
    }
}

impl Rules {
    /// A template with its variables' values. A slot whose variable has none is left out.
    pub fn fill(&self, template: &Part, bindings: &Bindings) -> Part {
        let filled =
            |(slot, written): &(Name, Name)| Some((slot.clone(), self.value(slot, bindings.resolve(written)?)));
        Part::new(template.name.clone(), template.slots().iter().filter_map(filled))
    }

    /// An action as a part, with a slot for each variable that its verb takes: `do light(thing=lamp)`.
    pub fn describe(&self, action: &Action) -> Part {
        let slots = self.verbs.get(&action.verb).into_iter().flat_map(|verb| &verb.takes).zip(action.arguments());
        Part::new(format_smolstr!("{DEED}{}", action.verb), slots.map(|(slot, value)| (slot.clone(), value.clone())))
    }

    /// The move that parts describe, without words: the action, if the first describes one, or else a line.
    pub fn enact(&self, actor: &Name, parts: Vec<Part>) -> Move {
        let action = parts.first().and_then(|part| {
            let verb = part.name.strip_prefix(DEED)?;
            let takes = self.verbs.get(verb).into_iter().flat_map(|verb| &verb.takes);
            let mut values = takes.map_while(|slot| part.value(slot).map(|value| atom(value)));
            Some(Action { verb: verb.into(), object: values.next(), target: values.next() })
        });
        let meaning = Meaning::new(parts).filter(|_| action.is_none());
        Move { actor: actor.clone(), say: None, meaning, action }
    }

    /// The name of each verb's description, such as `do light`.
    pub fn deed_names(&self) -> impl Iterator<Item = Name> {
        self.verbs.keys().map(|verb| format_smolstr!("{DEED}{verb}"))
    }

    /// The slot's value that a fact's name spells.
    pub(super) fn value(&self, slot: &str, name: &Name) -> Name {
        let list = self.slots.list(slot).filter(|_| name.contains('_'));
        list.and_then(|list| list.values.keys().find(|value| atom(value) == *name)).unwrap_or(name).clone()
    }
}
