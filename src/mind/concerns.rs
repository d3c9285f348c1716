//! What concerns make of an event: how they score it, and in what manner it is said.

use super::character::{ByConstrual, Character};
use crate::moves::{Name, Part};
use crate::world::{Bindings, Event, Facts};
use serde::Serialize;

/// What one concern makes of one construal of a move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Term {
    /// The concern.
    pub concern: Name,
    /// The construal.
    pub construal: Part,
    /// Above zero if the concern is for it.
    pub score: f32,
}

/// For each construal of an event that `table` has rules about: the construal, the rules, and their first bindings.
pub(super) fn about<'a, T>(
    table: &'a ByConstrual<T>,
    event: &'a Event,
) -> impl Iterator<Item = (&'a Part, &'a [T], Bindings)> {
    event.construals.iter().filter_map(|part| {
        let rules = table.get(&part.name)?;
        Some((part, rules.as_slice(), Bindings::of(&event.actor, part)))
    })
}

impl Character {
    /// Every concern's scores for every construal of an event.
    pub(super) fn terms(&self, event: &Event, view: &Facts) -> Vec<Term> {
        let mut terms = Vec::new();
        for concern in &self.concerns {
            for (construal, rules, mut bindings) in about(&concern.scores, event) {
                let scores = rules.iter().filter_map(|rule| {
                    let score = rule.solution(view, &mut bindings)?.resolve(&rule.then)?.parse().ok();
                    score.filter(|score: &f32| score.is_finite())
                });
                let term = |score| Term { concern: concern.name.clone(), construal: construal.clone(), score };
                terms.extend(scores.map(term));
            }
        }
        terms
    }

    /// The line whose wordings a concern would have her use for `part`.
    pub(super) fn manner(&self, actor: &str, part: &Part, view: &Facts) -> Option<Part> {
        let mut rules = self.concerns.iter().filter_map(|concern| concern.words.get(&part.name)).flatten();
        let rule = rules.find(|rule| rule.solution(view, &mut Bindings::of(actor, part)).is_some())?;
        Some(Part::new(rule.then.clone(), part.slots().iter().cloned()))
    }
}
