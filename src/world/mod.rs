//! What is where? The facts of one game, and the scenario's rules for changing them.

mod condition;
mod construals;
mod effect;
mod facts;
mod lines;
mod reader;
mod rules;
mod sheet;
mod syntax;
mod template;
mod verbs;
mod written;

pub use condition::{Bindings, Condition, number_name};
pub use construals::Event;
pub use effect::{Effect, apply_all};
pub use facts::Facts;
pub use lines::atom;
pub use reader::{Citation, RuleReader};
pub use rules::{Business, Kind, Place, Rules};
pub use sheet::{Sheet, SheetRow};
pub use syntax::{SyntaxError, Vocabulary};
pub use template::Guarded;
pub use verbs::Refusal;

use crate::moves::{Move, Name, Part};
use std::sync::Arc;

/// The state of one game.
#[derive(Clone, Debug)]
pub struct World {
    rules: Arc<Rules>,
    facts: Facts,
    /// The facts as the NPC takes them to be, if she has any beliefs of her own.
    believed: Option<Facts>,
    /// Somebody asked to hear a line again, so the next one changes nothing.
    echo_due: bool,
}

/// What came of a move.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The parts of a line that call for an answer, as the situation makes them mean.
    pub meant: Vec<Part>,
    /// All that the move was, as construed just before it. An echo and a refused action are no events.
    pub events: Vec<Event>,
    /// The line only repeats an earlier one, on request.
    pub is_echo: bool,
    /// Why its action changed nothing.
    pub refusal: Option<Refusal>,
}

impl World {
    /// The world as a game begins.
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { facts: rules.initial.clone(), believed: None, rules, echo_due: false }
    }

    /// The same world as a game begins.
    #[must_use]
    pub fn anew(&self) -> Self {
        Self::new(Arc::clone(&self.rules))
    }

    /// The scenario's rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// All that is true now.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// All that the NPC takes to be true. Her lines are judged by it, and moves are construed by it.
    pub fn believed(&self) -> &Facts {
        self.believed.as_ref().unwrap_or(&self.facts)
    }

    /// Gives the NPC a view of her own, until the facts next change; with `None` she sees them as they are.
    pub fn believe(&mut self, view: Option<Facts>) {
        self.believed = view;
    }

    fn seen_by(&self, actor: &str) -> &Facts {
        if actor == self.rules.npc { self.believed() } else { &self.facts }
    }

    /// Lets a move take effect. An impossible action is reported, and changes nothing.
    pub fn play(&mut self, played: &Move) -> Outcome {
        let mut events = self.events(played);
        if !self.rules.is_physical() {
            return Outcome { meant: played.parts().to_vec(), events, ..Outcome::default() };
        }
        let mut outcome = self.say(played);
        if let Some(action) = &played.action {
            outcome.refusal = self.act(&played.actor, action).err();
        }
        events.truncate(if outcome.is_echo { 0 } else { events.len() - usize::from(outcome.refusal.is_some()) });
        self.believed = None;
        if played.actor == self.rules.player {
            self.facts.remove(&["silence"]);
        }
        apply_all(&self.rules.after, &mut self.facts, &mut Bindings::default());
        Outcome { events, ..outcome }
    }

    /// Changes the facts for a reason other than a move's own rules.
    pub fn apply(&mut self, effects: &[Effect], bindings: &mut Bindings) {
        self.believed = None;
        apply_all(effects, &mut self.facts, bindings);
    }

    /// The player lets time pass.
    pub fn wait(&mut self) {
        self.believed = None;
        if self.rules.is_physical() {
            self.facts.insert([("silence".into(), false)]);
        }
    }

    /// Whether the next line will only repeat an earlier one, on request.
    pub fn awaits_echo(&self) -> bool {
        self.echo_due
    }

    /// Whether the scenario's condition for the end holds.
    pub fn has_ended(&self) -> bool {
        self.rules.ends.as_ref().is_some_and(|ends| ends.holds(&self.facts, &mut Bindings::default()))
    }

    /// The closing words that fit how the game went.
    pub fn ending(&self) -> Option<&str> {
        let mut endings = self.rules.endings.iter();
        endings.find(|(when, _)| when.holds(&self.facts, &mut Bindings::default())).map(|(_, text)| text.as_str())
    }

    /// In how many ways a piece of business is unfinished.
    pub fn open_count(&self, business: &Business) -> usize {
        business.open.count(&self.facts, &mut Bindings::default())
    }

    /// A role's unfinished business, most urgent first, with each one's position in [`Rules::business`].
    pub fn open_business<'a>(&'a self, role: &'a str) -> impl Iterator<Item = (usize, &'a Business)> {
        let own = self.rules.business.iter().enumerate().filter(move |(_, business)| business.role == role);
        own.filter(|(_, business)| business.open.holds(&self.facts, &mut Bindings::default()))
    }

    /// What the player might do next, in the author's words.
    pub fn hint(&self) -> Option<&str> {
        self.open_business(&self.rules.player).find_map(|(_, business)| business.hint.as_deref())
    }

    /// The place where an actor is: the fact `at.ACTOR!PLACE`.
    pub fn place_of(&self, actor: &str) -> Option<&Name> {
        self.facts.children(&["at", actor]).next()
    }

    /// What an actor sits on: the fact `sitting.ACTOR!PLACE`.
    pub fn seat_of(&self, actor: &str) -> Option<&Name> {
        self.facts.children(&["sitting", actor]).next()
    }

    /// Each movable thing with the place or actor that holds it: the facts `on.THING!HOLDER`.
    pub fn things(&self) -> impl Iterator<Item = (&Name, &Name)> {
        self.facts.children(&["on"]).filter_map(|thing| Some((thing, self.facts.children(&["on", thing]).next()?)))
    }

    /// How much of a thing is left, from 1 down to 0: the fact `bites.THING!N` against its kind's `bites`.
    pub fn share_left(&self, thing: &str) -> Option<f32> {
        let number = |path: &[&str]| self.facts.children(path).next()?.parse::<f32>().ok();
        let whole = number(&["kind", crate::moves::kind_of(thing), "bites"]).filter(|whole| *whole > 0.0)?;
        Some(number(&["bites", thing])? / whole)
    }
}
