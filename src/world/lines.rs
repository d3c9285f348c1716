//! What spoken lines mean here and now, when they are true, and what they change.

use super::condition::Bindings;
use super::effect::apply_all;
use super::rules::Rule;
use super::{Outcome, World};
use crate::moves::{Move, Name, Part};

/// How many times in a row a line may be read as another.
const MAX_CONSTRUALS: usize = 4;
/// The most parts that one part may be read as.
const MAX_READINGS: usize = 64;
/// The most ways of filling a line's slots that are considered.
const MAX_FILLINGS: usize = 32;

/// A slot's value as facts and actions spell it: `high_street` for `high street`.
pub fn atom(value: &str) -> Name {
    if value.contains(' ') { value.replace(' ', "_").into() } else { value.into() }
}

/// The line's own slots stand over those of the line that it answers.
fn bindings_for(actor: &str, part: &Part, answering: Option<&Part>) -> Bindings {
    let mut bindings = Bindings::default();
    for (slot, value) in answering.into_iter().chain([part]).flat_map(Part::slots) {
        bindings.set(slot.clone(), atom(value));
    }
    bindings.set("actor", actor);
    bindings.set("move", part.name.clone());
    bindings
}

impl World {
    /// Whether the domain rules let an actor say this; `unasked` adds their rules for volunteering it.
    pub fn allows_line(&self, actor: &str, part: &Part, answering: Option<&Part>, unasked: bool) -> bool {
        let mut rules = self.rules.line_rules(actor, &part.name).peekable();
        if rules.peek().is_none() {
            return true;
        }
        let mut bindings = bindings_for(actor, part, answering);
        rules.all(|rule| self.passes(rule, &mut bindings, unasked))
    }

    /// The true ways to say the line `name`, each with the fullest of `shapes` (sets of slots) that can be filled.
    /// `None` if the rules and the line answered do not settle its slots.
    pub fn fillings(
        &self,
        actor: &str,
        name: &Name,
        shapes: &[Vec<Name>],
        answering: Option<&Part>,
    ) -> Option<Vec<Part>> {
        let mut bindings = bindings_for(actor, &Part::new(name.clone(), []), answering);
        let solutions = match self.rules.line_rule(actor, name).and_then(|rule| rule.when.as_ref()) {
            Some(when) => when.solutions(&self.facts, &mut bindings, MAX_FILLINGS),
            None => vec![bindings],
        };
        let fill = |solution: &Bindings| {
            let filled = shapes.iter().filter_map(|shape| {
                shape
                    .iter()
                    .map(|slot| Some((slot.clone(), self.value(slot, solution.get(slot)?))))
                    .collect::<Option<Vec<_>>>()
            });
            Some(Part::new(name.clone(), filled.max_by_key(Vec::len)?))
        };
        solutions.iter().map(fill).collect()
    }

    pub(super) fn passes(&self, rule: &Rule, bindings: &mut Bindings, unasked: bool) -> bool {
        let conditions = [rule.when.as_ref(), rule.only.as_ref().filter(|_| unasked)];
        conditions.into_iter().flatten().all(|condition| condition.holds(&self.facts, bindings))
    }

    pub(super) fn say(&mut self, played: &Move) -> Outcome {
        let (actor, parts) = (played.actor.as_str(), played.parts());
        if parts.is_empty() {
            return Outcome::default();
        }
        if std::mem::take(&mut self.echo_due) && actor != self.rules.player {
            return Outcome { is_echo: true, ..Outcome::default() };
        }
        let meant = self.meant(actor, parts);
        if meant.iter().all(|part| self.rules.asks_to_repeat(actor, &part.name)) {
            self.echo_due = self.facts.children(&["said"]).any(|speaker| speaker != actor);
        }
        for part in meant.iter().filter(|_| !self.echo_due) {
            self.facts.insert(["said", actor, &part.name].map(|step| (step.into(), false)));
            for rule in self.rules.line_rules(actor, &part.name) {
                apply_all(&rule.then, &mut self.facts, &mut bindings_for(actor, part, None));
            }
        }
        Outcome { meant, ..Outcome::default() }
    }

    fn meant(&self, actor: &str, parts: &[Part]) -> Vec<Part> {
        let mut meant = Vec::new();
        for part in parts {
            // In "yes, the red one" the yes stands for the very thing that follows, which must count once.
            let is_new = |read: &Part| read == part || !parts.iter().any(|other| other.name == read.name);
            let read: Vec<_> = self.construe(actor, part.clone(), 0).into_iter().filter(is_new).collect();
            let fresh = |one: &Part| one == part || !meant.contains(one);
            meant.extend(read.into_iter().filter(fresh).collect::<Vec<_>>());
        }
        let is_aside =
            |part: &Part| self.rules.line_rule(actor, &part.name).is_some_and(|rule| rule.aside || rule.repeats);
        if meant.is_empty() {
            meant.extend(parts.first().into_iter().flat_map(|part| self.construe(actor, part.clone(), 0)));
        }
        if meant.iter().all(is_aside) {
            meant.truncate(1);
        } else {
            meant.retain(|part| !is_aside(part));
        }
        meant
    }

    fn construe(&self, actor: &str, part: Part, depth: usize) -> Vec<Part> {
        let construals = self.rules.line_rule(actor, &part.name).map_or(&[][..], |rule| &rule.means);
        let found = construals.iter().filter(|_| depth < MAX_CONSTRUALS).find_map(|(when, meaning)| {
            let mut bindings = bindings_for(actor, &part, None);
            match when {
                Some(when) => Some((when.solutions(&self.facts, &mut bindings, 1).pop()?, meaning)),
                None => Some((bindings, meaning)),
            }
        });
        let Some((solution, meaning)) = found else { return vec![part] };
        let read = meaning.parts().iter().map(|template| {
            let slots = template.slots().iter().filter_map(|(slot, value)| {
                let value = value.strip_prefix('$').map_or(Some(value), |variable| solution.get(variable))?;
                Some((slot.clone(), self.value(slot, value)))
            });
            Part::new(template.name.clone(), slots)
        });
        read.flat_map(|part| self.construe(actor, part, depth + 1)).take(MAX_READINGS).collect()
    }

    /// The slot's value that a fact's name spells.
    fn value(&self, slot: &str, name: &Name) -> Name {
        let list = self.rules.slots.list(slot).filter(|_| name.contains('_'));
        list.and_then(|list| list.values.keys().find(|value| atom(value) == *name)).unwrap_or(name).clone()
    }
}
