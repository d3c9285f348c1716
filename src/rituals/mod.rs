//! What does custom call for next? Event logic grammars: an event may come next if it keeps the history a valid prefix.

mod grammar;
#[cfg(test)]
mod tests;
mod written;

pub use grammar::RitualGrammar;

use crate::context::{Context, Judged, Observation, Proposal, Verdict, priority};
use crate::moves::{Move, Name, Part};
use crate::world::{Bindings, Event, World};
use grammar::Parse;
use std::sync::Arc;

const RITUAL: &str = "ritual";

/// Follows the rituals of one game.
#[derive(Clone, Debug)]
pub struct Rituals {
    grammar: Arc<RitualGrammar>,
    npc: Name,
    rituals: Vec<Ritual>,
}

/// One of the rules that the grammar starts. Its history is the events that it could accept; others pass it by.
#[derive(Clone, Debug)]
struct Ritual {
    /// As they stood just after its last event.
    parses: Vec<Parse>,
    /// The same, taken on to their next events by the facts as they are now.
    expecting: Vec<Parse>,
    last: Option<Event>,
    /// What else was in the other's last move, which may fit once the NPC has done her part.
    held_over: Vec<Event>,
}

impl Rituals {
    /// A game with no moves yet.
    pub fn new(grammar: Arc<RitualGrammar>, npc: Name, world: &World) -> Self {
        let begin =
            |rule| Ritual { parses: grammar.begin(rule), expecting: Vec::new(), last: None, held_over: Vec::new() };
        let mut rituals = Self { rituals: grammar.start.iter().map(begin).collect(), grammar, npc };
        rituals.look_ahead(world);
        rituals
    }

    /// Vetoes the NPC's ritual moves, whoever proposed them, if they are out of place, or would be taken for the answer
    /// to some other part of the player's line. `asked` is the part that she has to answer next.
    pub fn govern(&self, judged: &mut Judged, asked: Option<&Part>, world: &World) {
        let Judged { proposal: Proposal { candidate, goal, .. }, verdict: verdict @ Verdict::Fits } = judged else {
            return;
        };
        if candidate.actor != self.npc {
            return;
        }
        let follows = |asked| {
            let prompted = self.rituals.iter().filter(|it| it.last.iter().any(|last| last.construals.contains(asked)));
            let events = world.events(candidate);
            prompted
                .flat_map(|it| &it.expecting)
                .any(|parse| events.iter().any(|it| self.grammar.accept(parse, it).is_some()))
        };
        let reason = if *goal == RITUAL {
            asked.filter(|asked| !follows(asked)).map(|asked| format!("`{}` is to be answered first", asked.name))
        } else {
            let is_out_of_place = !world.awaits_echo() && self.is_out_of_place(candidate, world);
            is_out_of_place.then(|| "the ritual has no place for it now".into())
        };
        if let Some(reason) = reason {
            *verdict = Verdict::Vetoed { critic: RITUAL, reason };
        }
    }

    fn is_out_of_place(&self, candidate: &Move, world: &World) -> bool {
        let is_ritual = |event: &Event| {
            self.grammar.terminals().any(|terminal| terminal.describes(event, &Bindings::default()).is_some())
        };
        world.events(candidate).iter().any(|event| is_ritual(event) && !self.expects(event))
    }

    fn expects(&self, event: &Event) -> bool {
        self.expecting().any(|parse| self.grammar.accept(parse, event).is_some())
    }

    fn expecting(&self) -> impl Iterator<Item = &Parse> {
        self.rituals.iter().flat_map(|ritual| &ritual.expecting)
    }

    fn look_ahead(&mut self, world: &World) {
        self.rituals.iter_mut().for_each(|ritual| ritual.look_ahead(&self.grammar, world));
    }
}

impl Ritual {
    fn look_ahead(&mut self, grammar: &RitualGrammar, world: &World) {
        self.expecting = grammar.expect(&self.parses, world.facts(), world.rules());
    }

    /// Whether the event had a place.
    fn accept(&mut self, event: &Event, grammar: &RitualGrammar, world: &World) -> bool {
        let parses: Vec<_> = self.expecting.iter().filter_map(|parse| grammar.accept(parse, event)).collect();
        let has_place = !parses.is_empty();
        if has_place {
            (self.parses, self.last) = (parses, Some(event.clone()));
            self.look_ahead(grammar, world);
        }
        has_place
    }

    /// Takes in those of the events that have a place, and holds over all that follow the last of them.
    fn accept_all(&mut self, events: &[Event], grammar: &RitualGrammar, world: &World) -> Option<Vec<Event>> {
        let accepted = (1..).zip(events).filter(|(_, event)| self.accept(event, grammar, world));
        let taken = accepted.fold(None, |_, (taken, _)| Some(taken))?;
        events.get(taken..).map(<[Event]>::to_vec)
    }
}

impl Context for Rituals {
    fn observe(&mut self, Observation { played, outcome, .. }: Observation, world: &mut World) {
        for ritual in &mut self.rituals {
            let left = ritual.accept_all(&outcome.events, &self.grammar, world);
            if played.actor != self.npc {
                ritual.held_over = left.unwrap_or_default();
            } else if left.is_some() {
                let held_over = std::mem::take(&mut ritual.held_over);
                ritual.held_over = ritual.accept_all(&held_over, &self.grammar, world).unwrap_or(held_over);
            }
        }
        self.look_ahead(world);
    }

    fn wait(&mut self, world: &mut World) {
        self.look_ahead(world);
    }

    /// The NPC's part is due before any other answer. The player's is only a suggestion, and the weakest.
    fn deliberate(&self, role: &str, world: &World, _: bool) -> Vec<Judged> {
        let role = Name::new(role);
        let priority = if role == self.npc { priority::ANSWER + 1 } else { priority::HISTORY };
        let own = self.expecting().filter_map(|parse| {
            let (terminal, bindings) = self.grammar.awaited(parse)?;
            let bindings = bindings.clone().unify(&terminal.actor, &role)?;
            Some(world.rules().enact(&role, vec![world.rules().fill(&terminal.description, &bindings)]))
        });
        let propose = |candidate| Proposal { candidate, priority, score: 1.0, goal: RITUAL };
        let distinct = own.collect::<indexmap::IndexSet<_>>().into_iter();
        distinct.map(|candidate| Judged { proposal: propose(candidate), verdict: Verdict::Fits }).collect()
    }

    fn judge(&self, candidate: &Move, world: &World) -> Verdict {
        if world.events(candidate).iter().any(|event| self.expects(event)) { Verdict::Fits } else { Verdict::Unplaced }
    }
}
