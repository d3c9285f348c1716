//! A simulated participant, who means something, is misheard, and looks for it in the menu.

use super::Mishearing;
use crate::menu::Menu;
use crate::moves::{Action, Heard, Meaning};
use crate::session::Session;
use crate::study::Question;
use std::sync::Arc;

/// The most pages that anybody reads.
const MOST_PAGES: usize = 3;
/// How often they say one thing before they settle for whatever is offered.
const ATTEMPTS: usize = 2;
/// The share of misses after which they speak again without cancelling.
const SPEAKS_OVER: f32 = 0.3;
/// After this many waits in a row, they give up.
const MOST_WAITS: usize = 6;
/// After this many gestures in one game, they give up.
const MOST_GESTURES: usize = 1000;

/// One thing that a participant does at the screen.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// Speaks, and this is heard.
    Say(Heard),
    /// Flags the option of this rank, which is on the open page.
    Flag(usize),
    /// Turns the page.
    More,
    /// Chooses the option of this rank, which is on the open page.
    Choose(usize),
    /// Cancels the menu.
    Cancel,
    /// Does something in the world.
    Act(Action),
    /// Lets time pass.
    Wait,
    /// Has come to the game's end.
    Finish,
    /// Can get no further.
    GiveUp,
}

/// Plays one game. The planner gives it its intentions, and it sees of a menu only what a person would.
#[derive(Debug)]
pub struct SimulatedParticipant {
    mishearing: Arc<Mishearing>,
    random: fastrand::Rng,
    flags: bool,
    /// How many pages they read before giving up on a menu.
    patience: usize,
    intention: Option<Meaning>,
    attempts: usize,
    waits: usize,
    gestures: usize,
}

impl SimulatedParticipant {
    /// The participant that a seed stands for. With `flags`, they flag what they meant before they choose it.
    pub fn new(mishearing: Arc<Mishearing>, seed: u64, flags: bool) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let patience = random.usize(1..=MOST_PAGES);
        Self { mishearing, random, flags, patience, intention: None, attempts: 0, waits: 0, gestures: 0 }
    }

    /// What they do next, once the others have finished moving.
    pub fn gesture(&mut self, session: &Session) -> Gesture {
        self.gestures += 1;
        let (world, menu) = (session.world(), session.menu());
        let is_stuck = self.waits >= MOST_WAITS || self.gestures > MOST_GESTURES;
        match menu {
            _ if world.has_ended() => Gesture::Finish,
            None if !world.rules().has_ending() && (is_stuck || session.has_run_its_course()) => Gesture::Finish,
            _ if is_stuck => Gesture::GiveUp,
            Some(menu) => self.read(menu, session),
            None => self.take_turn(session),
        }
    }

    /// Their answer to a closing question: any of its choices, and nothing where words are wanted.
    pub fn answer(&mut self, question: &Question) -> String {
        self.random.choice(&question.choices).cloned().unwrap_or_default()
    }

    fn take_turn(&mut self, session: &Session) -> Gesture {
        if self.intention.is_some() && self.attempts < ATTEMPTS {
            return self.speak(session);
        }
        // The planner would only suggest again what could not be got across, until time has passed.
        let planned = self.intention.take().is_none().then(|| session.player_move()).flatten().unwrap_or_default();
        (self.intention, self.attempts) = (planned.meaning, 0);
        match planned.action.filter(|action| session.actions().contains(action)) {
            _ if self.intention.is_some() => self.speak(session),
            Some(action) => {
                self.waits = 0;
                Gesture::Act(action)
            }
            None => {
                self.waits += 1;
                Gesture::Wait
            }
        }
    }

    fn speak(&mut self, session: &Session) -> Gesture {
        self.attempts += 1;
        let library = &session.compiled().material().library;
        let word = |part| {
            let wordings = library.wordings(library.player(), part, false);
            let any = self.random.choice(0..wordings.len()).and_then(|index| wordings.get(index));
            any.or_else(|| library.text(library.player(), &part.clone().into()))
        };
        let line: Vec<_> = self.intention.iter().flat_map(Meaning::parts).filter_map(word).collect();
        Gesture::Say(self.mishearing.hear(&line.join(" "), &mut self.random))
    }

    fn read(&mut self, menu: &Menu, session: &Session) -> Gesture {
        let page = menu.page();
        let is_meant = |meaning| Some(meaning) == self.intention.as_ref();
        let meant: Vec<_> = page.options.iter().filter(|it| is_meant(&it.meaning)).map(|it| it.rank).collect();
        if let Some(rank) = meant.iter().find(|rank| self.flags && !session.flagged().contains(rank)) {
            return Gesture::Flag(*rank);
        }
        let (can_read_on, can_try_again) = (page.more && menu.pages_viewed() < self.patience, self.attempts < ATTEMPTS);
        let second_best = page.options.first().filter(|_| !can_read_on && !can_try_again).map(|it| it.rank);
        match meant.first().copied().or(second_best) {
            Some(rank) => {
                (self.intention, self.waits) = (None, 0);
                Gesture::Choose(rank)
            }
            None if can_read_on => Gesture::More,
            None if can_try_again && self.random.f32() < SPEAKS_OVER => self.speak(session),
            None => Gesture::Cancel,
        }
    }
}
