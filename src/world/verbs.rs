//! Which actions are possible, and what they do.

use super::World;
use super::condition::Bindings;
use super::effect::apply_all;
use super::rules::Verb;
use crate::moves::{Action, Move, Name, kind_of};
use crate::scenario::nearest;

/// The most ways of doing one verb that are considered.
const MAX_WAYS: usize = 2000;

/// Why an action cannot be done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The world has no such verb.
    #[error("There is no verb `{verb}`{}", meant.as_ref().map_or(".".into(), |meant| format!("; did you mean `{meant}`?")))]
    UnknownVerb {
        /// The verb asked for.
        verb: Name,
        /// A known verb like it.
        meant: Option<Name>,
    },
    /// Too few or too many words.
    #[error("Write it as `{0}`.")]
    Arguments(String),
    /// A precondition fails.
    #[error("{0}")]
    Impossible(String),
    /// Something that it needs is in use.
    #[error("{0}")]
    Busy(String),
}

impl World {
    /// The action as it would be carried out. A name without `#` stands for whichever instance of its kind will do.
    pub fn resolve(&self, actor: &str, action: &Action) -> Result<Action, Refusal> {
        if self.rules.is_physical() {
            self.attempt(actor, action).map(|(action, _)| action)
        } else {
            Ok(action.clone())
        }
    }

    /// Every action open to an actor.
    pub fn actions(&self, actor: &str) -> Vec<Action> {
        self.rules.verbs.keys().flat_map(|verb| self.ways(actor, verb)).collect()
    }

    /// Every possible way for an actor to do one verb.
    pub fn ways(&self, actor: &str, name: &Name) -> Vec<Action> {
        let Some(verb) = self.rules.verbs.get(name) else { return Vec::new() };
        let solutions = self.meet_needs(verb, bindings_for(actor, verb, None)).unwrap_or_default();
        let free = solutions
            .into_iter()
            .filter_map(|mut solution| self.check_free(verb, &mut solution).ok().map(|()| solution));
        let ways = free.filter_map(|solution| {
            let mut values = verb.takes.iter().map(|variable| solution.get(variable).cloned());
            let action =
                Action { verb: name.clone(), object: values.next().flatten(), target: values.next().flatten() };
            (action.arguments().count() == verb.takes.len()).then_some(action)
        });
        ways.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// The next thing that somebody other than the two roles does.
    pub fn staff_move(&self) -> Option<Move> {
        let first_way =
            |(actor, verb): &(Name, Name)| Some(Move::deed(actor.clone(), self.ways(actor, verb).into_iter().next()?));
        self.rules.staff.iter().find_map(first_way)
    }

    /// Whether the domain rules let an actor do this; `unasked` adds their rules for volunteering it.
    pub fn allows_deed(&self, actor: &str, action: &Action, unasked: bool) -> bool {
        let Some(verb) = self.rules.verbs.get(&action.verb) else { return true };
        let mut bindings = bindings_for(actor, verb, Some(action));
        self.rules.deed_rules(actor, &action.verb).all(|rule| rule.passes(&self.facts, &mut bindings, unasked))
    }

    /// An action in plain words, from its verb's label.
    pub fn label(&self, action: &Action) -> String {
        let plain = |name: &str| kind_of(name).replace('_', " ");
        let verb = self.rules.verbs.get(&action.verb);
        match verb.and_then(|verb| Some((verb.label.clone()?, &verb.takes))) {
            Some((label, takes)) => takes.iter().zip(action.arguments()).fold(label, |label, (variable, value)| {
                label.replace(&format!("{{{variable}}}"), &format!("the {}", plain(value)))
            }),
            None => [&action.verb]
                .into_iter()
                .chain(action.arguments())
                .map(|word| plain(word))
                .collect::<Vec<_>>()
                .join(" "),
        }
    }

    pub(super) fn act(&mut self, actor: &str, action: &Action) -> Result<(), Refusal> {
        let (action, mut solution) = self.attempt(actor, action)?;
        if let Some(verb) = self.rules.verbs.get(&action.verb) {
            apply_all(&verb.then, &mut self.facts, &mut solution);
            for rule in self.rules.deed_rules(actor, &action.verb) {
                apply_all(&rule.then, &mut self.facts, &mut bindings_for(actor, verb, Some(&action)));
            }
        }
        Ok(())
    }

    fn attempt(&self, actor: &str, action: &Action) -> Result<(Action, Bindings), Refusal> {
        let verb = self.rules.verbs.get(&action.verb).ok_or_else(|| Refusal::UnknownVerb {
            verb: action.verb.clone(),
            meant: nearest(&action.verb, self.rules.verbs.keys().map(Name::as_str)).map(Name::new),
        })?;
        if action.arguments().count() != verb.takes.len() {
            let usage =
                verb.takes.iter().fold(action.verb.to_string(), |usage, word| usage + " " + &word.to_uppercase());
            return Err(Refusal::Arguments(usage));
        }
        let exactly = |action: Action| {
            let solutions = self.meet_needs(verb, bindings_for(actor, verb, Some(&action)))?;
            let mut solution = solutions.into_iter().next().unwrap_or_default();
            self.check_free(verb, &mut solution).map(|()| (action, solution))
        };
        let wanted = exactly(action.clone());
        let fits = |found: &Result<(Action, Bindings), Refusal>| {
            found.as_ref().is_ok_and(|(action, _)| actor == self.rules.player || self.allows_deed(actor, action, true))
        };
        if fits(&wanted) {
            return wanted;
        }
        let of_its_kind =
            |thing: &&Name| Some(kind_of(thing)) == action.object.as_deref() && !self.rules.places.contains_key(*thing);
        let siblings = self.facts.children(&["is"]).filter(of_its_kind);
        let attempts: Vec<_> =
            siblings.map(|thing| exactly(Action { object: Some(thing.clone()), ..action.clone() })).collect();
        attempts
            .iter()
            .find(|found| fits(found))
            .or(attempts.iter().find(|found| found.is_ok()))
            .cloned()
            .unwrap_or(wanted)
    }

    fn meet_needs(&self, verb: &Verb, start: Bindings) -> Result<Vec<Bindings>, Refusal> {
        verb.needs.iter().try_fold(vec![start], |so_far, (need, why_not)| {
            let solutions =
                so_far.into_iter().flat_map(|mut bindings| need.solutions(&self.facts, &mut bindings, MAX_WAYS));
            let solutions: Vec<_> = solutions.take(MAX_WAYS).collect();
            if solutions.is_empty() { Err(Refusal::Impossible(why_not.clone())) } else { Ok(solutions) }
        })
    }

    fn check_free(&self, verb: &Verb, solution: &mut Bindings) -> Result<(), Refusal> {
        let in_use = verb.busy.iter().find(|(free, _)| !free.holds(&self.facts, solution));
        in_use.map_or(Ok(()), |(_, why_not)| Err(Refusal::Busy(why_not.clone())))
    }
}

fn bindings_for(actor: &str, verb: &Verb, action: Option<&Action>) -> Bindings {
    let mut bindings = Bindings::default();
    bindings.set("actor", actor);
    for (variable, value) in verb.takes.iter().zip(action.into_iter().flat_map(Action::arguments)) {
        bindings.set(variable.clone(), value.clone());
    }
    bindings
}
