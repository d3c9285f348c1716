//! Do games end well? Plays both roles, and watches for stalls, loops and unanswered lines.

mod watch;

pub use watch::Trouble;

use crate::compile::Compiled;
use crate::context::Context;
use crate::episodes::EventOutline;
use crate::moves::{Heard, Move, Name};
use crate::scenario::Log;
use crate::session::{Session, SessionError, Settings};
use crate::speech::Sentence;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The most turns that a simulated player takes.
const MAX_TURNS: usize = 300;
/// How many turns a random player takes at random, before the planner sees the game out.
const RANDOM_TURNS: usize = 40;
/// After this many turns in a row in which nobody moves, the game has stalled.
const SILENT_TURNS: usize = 3;

/// Who plays the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Player {
    /// The planner, following the logs.
    #[default]
    Planner,
    /// Somebody who says anything and picks any option or action.
    Random,
}

/// A simulated game.
#[derive(Clone, Debug)]
pub struct Game {
    /// Its moves, with the events that the plan recognizer found.
    pub log: Log,
    /// What went wrong in it, if anything.
    pub trouble: Option<Trouble>,
}

/// Plays games of one scenario.
pub struct Simulator {
    compiled: Arc<Compiled>,
    player: Player,
    sentences: Vec<Sentence>,
    story: bool,
}

impl Simulator {
    /// A simulator with this kind of player.
    pub fn new(compiled: Arc<Compiled>, player: Player) -> Self {
        let sentences = if player == Player::Random { compiled.sentences() } else { Vec::new() };
        Self { compiled, player, sentences, story: false }
    }

    /// Makes the games story evenings, or not. In those, the player often takes up the story.
    #[must_use]
    pub fn with_story(self, story: bool) -> Self {
        Self { story, ..self }
    }

    /// Plays the game that a seed stands for.
    pub fn play(&self, seed: u64) -> Result<Game, SessionError> {
        let settings = Settings { seed, story: self.story, ..Settings::default() };
        settings.check(&self.compiled)?;
        let mut session = Session::new(Arc::clone(&self.compiled), settings);
        let (mut random, mut silent, mut trouble) = (fastrand::Rng::with_seed(seed), 0, None);
        session.drain()?;
        let has_ended = |session: &Session| {
            session.is_over() || !session.world().rules().has_ending() && session.has_run_its_course()
        };
        for turn in 0..MAX_TURNS {
            if has_ended(&session) || silent == SILENT_TURNS {
                break;
            }
            let own = if let Some(line) = self.story_line(&session, &mut random) {
                session.observe(line.clone()).map(|()| Some(line))?
            } else if self.player == Player::Random && turn < RANDOM_TURNS {
                self.random_turn(&mut session, &mut random)?
            } else {
                let planned = session.player_move();
                planned.clone().map_or(Ok(()), |played| session.observe(played)).map(|()| planned)?
            };
            if own.is_none() {
                session.wait()?;
            }
            let replies = session.drain()?;
            silent = if own.is_none() && replies.is_empty() && (self.player == Player::Planner || turn >= RANDOM_TURNS)
            {
                silent + 1
            } else {
                0
            };
            trouble = trouble.or(watch::turn(own.as_ref(), &replies, &self.compiled.header().npc));
        }
        let unfinished = if silent == SILENT_TURNS { Trouble::Stall } else { Trouble::Endless };
        let trouble = trouble.or((!has_ended(&session)).then_some(unfinished));
        Ok(Game { log: log_of(&session, format!("game-{seed}").into()), trouble })
    }

    /// The line that was just hinted at, mostly, and now and then any other of the story's.
    fn story_line(&self, session: &Session, random: &mut fastrand::Rng) -> Option<Move> {
        let lines = session.evening()?.live_lines(session.world());
        let hinted = lines.iter().find(|line| line.awaited && random.u8(..4) > 0);
        let line = hinted.or_else(|| random.choice(&lines).filter(|_| random.u8(..4) == 0))?;
        Some(Move::line(self.compiled.header().player.clone(), &line.text, Some(line.meaning.clone())))
    }

    fn random_turn(&self, session: &mut Session, random: &mut fastrand::Rng) -> Result<Option<Move>, SessionError> {
        match random.u8(..10) {
            0 => Ok(None),
            1..=3 => {
                // A verb first, or the many things to look at would crowd out the few to sit on.
                let actions = session.actions();
                let verbs: indexmap::IndexSet<_> = actions.iter().map(|action| &action.verb).collect();
                let verb = random.choice(verbs);
                let ways: Vec<_> = actions.iter().filter(|action| Some(&action.verb) == verb).collect();
                random.choice(ways).map(|action| session.act(action)).transpose()
            }
            kind => {
                let words = random.choice(&self.sentences).filter(|_| kind > 5).map(|sentence| sentence.text.clone());
                let page = session.hear(Heard::from(Vec::from_iter(words)))?;
                random.choice(&page.options).map(|option| session.choose(option.rank)).transpose()
            }
        }
    }
}

/// A game as a log. Moves that served no task get the events that the plan recognizer found.
fn log_of(session: &Session, name: Name) -> Log {
    let mut log = session.log(name);
    let of_tasks: FxHashSet<_> = log.rows.iter().flat_map(|row| row.event.iter().chain(&row.within)).cloned().collect();
    let mut counts: FxHashMap<Name, usize> = FxHashMap::default();
    let mut instance = |event: &EventOutline| {
        let label = event.labels.first()?;
        let count = counts.entry(label.clone()).or_default();
        let mut names = std::iter::repeat_with(|| {
            *count += 1;
            smol_str::format_smolstr!("{label}#{count}")
        });
        names.find(|name| !of_tasks.iter().any(|taken| taken.eq_ignore_ascii_case(name)))
    };
    for top in &session.inspect().events {
        let (within, events) =
            if top.events.is_empty() { (None, std::slice::from_ref(top)) } else { (instance(top), &top.events[..]) };
        for event in events {
            let name = instance(event);
            for position in &event.moves {
                if let Some(row) = log.rows.get_mut(*position).filter(|row| row.event.is_none()) {
                    (row.event, row.within) = (name.clone(), within.clone());
                }
            }
        }
    }
    log
}
