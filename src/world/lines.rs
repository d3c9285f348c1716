//! When spoken lines are true, and what they change.

use super::condition::Bindings;
use super::effect::apply_all;
use super::{Outcome, World};
use crate::moves::{Move, Name, Part};

/// The most ways of filling a line's slots that are considered.
const MAX_FILLINGS: usize = 32;

/// A slot's value as facts and actions spell it: `high_street` for `high street`.
pub fn atom(value: &str) -> Name {
    if value.contains(' ') { value.replace(' ', "_").into() } else { value.into() }
}

/// The line's own slots stand over those of the line that it answers.
fn bindings_for(actor: &str, part: &Part, answering: Option<&Part>) -> Bindings {
    answering.into_iter().chain([part]).fold(Bindings::default(), Bindings::with_slots).with_move(actor, part)
}

impl World {
    /// Whether the domain rules let an actor say this; `unasked` adds their rules for volunteering it.
    pub fn allows_line(&self, actor: &str, part: &Part, answering: Option<&Part>, unasked: bool) -> bool {
        let mut rules = self.rules.line_rules(actor, &part.name).peekable();
        if rules.peek().is_none() {
            return true;
        }
        let mut bindings = bindings_for(actor, part, answering);
        rules.all(|rule| rule.passes(self.seen_by(actor), &mut bindings, unasked))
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
            Some(when) => when.solutions(self.seen_by(actor), &mut bindings, MAX_FILLINGS),
            None => vec![bindings],
        };
        let fill = |solution: &Bindings| {
            let filled = shapes.iter().filter_map(|shape| {
                shape
                    .iter()
                    .map(|slot| Some((slot.clone(), self.rules.value(slot, solution.get(slot)?))))
                    .collect::<Option<Vec<_>>>()
            });
            Some(Part::new(name.clone(), filled.max_by_key(Vec::len)?))
        };
        solutions.iter().map(fill).collect()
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
}
