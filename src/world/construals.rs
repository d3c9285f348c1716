//! One move has many descriptions: what it `means` here, and what it `also` is.

use super::{Bindings, Guarded, World};
use crate::moves::{Move, Name, Part};

/// How many times in a row a line may be read as another.
const MAX_MEANS: usize = 6;
/// The most parts that one part may be read as, and the most descriptions that it may have.
const MAX_READINGS: usize = 64;

/// One part of a line, or an action, under all its descriptions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// Who moved.
    pub actor: Name,
    /// The part or action itself, then all that it can be construed as.
    pub construals: Vec<Part>,
}

impl World {
    /// What a move would be if it were made now: an event for each part of its line, then one for its action.
    pub fn events(&self, played: &Move) -> Vec<Event> {
        let deed = played.action.as_ref().map(|action| self.rules.describe(action));
        played.parts().iter().cloned().chain(deed).map(|part| self.event(&played.actor, part)).collect()
    }

    /// A description with all that follow from it. None is followed twice, so rules may go round in a circle.
    pub fn event(&self, actor: &Name, description: Part) -> Event {
        let (mut construals, mut followed) = (vec![description], 0);
        while let Some(part) = construals.get(followed).filter(|_| construals.len() < MAX_READINGS) {
            let also = self.rules.rule_about(actor, &part.name).into_iter().flat_map(|rule| &rule.also);
            let also = also.flat_map(|rule| self.readings(rule, actor, part, MAX_READINGS));
            for reading in self.means(actor, part).into_iter().flatten().chain(also).collect::<Vec<_>>() {
                if construals.len() < MAX_READINGS && !construals.contains(&reading) {
                    construals.push(reading);
                }
            }
            followed += 1;
        }
        Event { actor: actor.clone(), construals }
    }

    /// The parts of a line that call for an answer, each read as what it finally means.
    pub(super) fn meant(&self, actor: &str, parts: &[Part]) -> Vec<Part> {
        let mut meant = Vec::new();
        for part in parts {
            // In "yes, the red one" the yes stands for the very thing that follows, which must count once.
            let is_new = |read: &Part| read == part || !parts.iter().any(|other| other.name == read.name);
            let read: Vec<_> = self.final_meaning(actor, part.clone(), 0).into_iter().filter(is_new).collect();
            let fresh = |one: &Part| one == part || !meant.contains(one);
            meant.extend(read.into_iter().filter(fresh).collect::<Vec<_>>());
        }
        let is_aside =
            |part: &Part| self.rules.line_rule(actor, &part.name).is_some_and(|rule| rule.aside || rule.repeats);
        if meant.is_empty() {
            meant.extend(parts.first().into_iter().flat_map(|part| self.final_meaning(actor, part.clone(), 0)));
        }
        if meant.iter().all(is_aside) {
            meant.truncate(1);
        } else {
            meant.retain(|part| !is_aside(part));
        }
        meant
    }

    fn final_meaning(&self, actor: &str, part: Part, depth: usize) -> Vec<Part> {
        let Some(read) = self.means(actor, &part).filter(|_| depth < MAX_MEANS) else { return vec![part] };
        read.into_iter().flat_map(|part| self.final_meaning(actor, part, depth + 1)).take(MAX_READINGS).collect()
    }

    fn means(&self, actor: &str, part: &Part) -> Option<Vec<Part>> {
        let rules = self.rules.rule_about(actor, &part.name)?.means.iter();
        rules.map(|rule| self.readings(rule, actor, part, 1)).find(|read| !read.is_empty())
    }

    /// It is the NPC who construes, whoever moved, so her beliefs count.
    fn readings(&self, rule: &Guarded<Vec<Part>>, actor: &str, part: &Part, limit: usize) -> Vec<Part> {
        let solutions = rule.solutions(self.believed(), &mut Bindings::of(actor, part), limit);
        solutions.iter().flat_map(|solution| rule.then.iter().map(|it| self.rules.fill(it, solution))).collect()
    }
}
