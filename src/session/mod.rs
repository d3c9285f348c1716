//! What is one game? The window, the protocol and every tool play through a [`Session`], and in no other way.

mod error;
mod inspection;
mod journal;
mod limits;
mod log;
mod saved;
mod settings;
mod turn;

pub use crate::moves::Beat;
pub use error::SessionError;
pub use inspection::Inspection;
pub use saved::{MAX_SAVE_BYTES, SaveError, SavedGame};
pub use settings::Settings;

use crate::compile::Compiled;
use crate::context::Situation;
use crate::drama::Evening;
use crate::moves::{Action, Meaning, Move};
use crate::npc::{self, Decision};
use crate::record::{Entry, Outcome};
use crate::search::Memory;
use crate::stage::Stage;
use crate::tasks::{TaskError, Tasks};
use crate::world::World;
use journal::Journal;
use std::cell::OnceCell;
use std::sync::Arc;
use turn::Turn;

/// The most moves that others make between two turns of the player's, whatever a scenario's rules ask for.
pub const MAX_MOVES_PER_TURN: usize = 400;

/// One game.
#[derive(Debug)]
pub struct Session {
    compiled: Arc<Compiled>,
    settings: Settings,
    stage: Stage,
    beats: Vec<Beat>,
    /// The stage after so many beats, which no failure can take back.
    checkpoint: Option<(usize, Stage)>,
    turn: Option<Turn>,
    memory: Memory,
    /// What the player is likely to say after the last beat, once a completion has asked.
    expected: OnceCell<Vec<(Meaning, f32)>>,
    journal: Option<Journal>,
    /// How many of the task models' errors have been handed out.
    errors_told: usize,
    decision: Decision,
    moves_since_player: usize,
    /// Nobody else had anything to do when last asked, and nothing has happened since.
    at_rest: bool,
}

fn opening_stage(compiled: &Compiled, settings: &Settings) -> Stage {
    let stage = Stage::new(compiled.material(), settings.seed);
    if settings.story { stage.with_story(compiled.material(), Some(settings.seed)) } else { stage }
}

impl Session {
    /// A new game. Others may have opening moves: see [`Self::step`].
    pub fn new(compiled: Arc<Compiled>, settings: Settings) -> Self {
        Self {
            stage: opening_stage(&compiled, &settings),
            compiled,
            settings,
            beats: Vec::new(),
            checkpoint: None,
            turn: None,
            memory: Memory::default(),
            expected: OnceCell::new(),
            journal: None,
            errors_told: 0,
            decision: Decision::default(),
            moves_since_player: 0,
            at_rest: false,
        }
    }

    /// The scenario.
    pub fn compiled(&self) -> &Arc<Compiled> {
        &self.compiled
    }

    /// How the game was set up.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        self.stage.world()
    }

    /// The plans and the interaction history, in a scenario with task models.
    pub fn tasks(&self) -> Option<&Tasks> {
        self.stage.tasks()
    }

    /// What has gone wrong in the task models' scripts since this was last asked. The game went on without them.
    pub fn new_task_errors(&mut self) -> Vec<TaskError> {
        let all = self.stage.tasks().map_or(&[][..], Tasks::errors);
        all.get(std::mem::replace(&mut self.errors_told, all.len())..).unwrap_or_default().to_vec()
    }

    /// Every move so far.
    pub fn history(&self) -> &[Move] {
        self.stage.history()
    }

    /// All that has happened.
    pub fn beats(&self) -> &[Beat] {
        &self.beats
    }

    /// Whether the game has ended and everybody has had their last word.
    pub fn is_over(&self) -> bool {
        self.at_rest && self.world().has_ended()
    }

    /// The story, in a story evening.
    pub fn evening(&self) -> Option<&Evening> {
        self.stage.evening()
    }

    /// The closing words that fit how the game went, and then how its story came out, a paragraph each.
    pub fn ending(&self) -> Option<String> {
        let epilogue = self.evening().into_iter().flat_map(|story| story.epilogue(self.world()));
        let paragraphs: Vec<_> = self.world().ending().into_iter().chain(epilogue).collect();
        (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
    }

    /// Plays the next move of anybody but the player; `None` once it is the player's turn.
    pub fn step(&mut self) -> Result<Option<Move>, SessionError> {
        let has_more = !self.at_rest && self.moves_since_player < MAX_MOVES_PER_TURN;
        let next = has_more.then(|| self.world().staff_move().or_else(|| self.npc_move())).flatten();
        match &next {
            Some(played) => self.advance(Beat::Move(played.clone()))?,
            None => self.at_rest = true,
        }
        Ok(next)
    }

    /// Plays all that others do, up to the player's turn.
    pub fn drain(&mut self) -> Result<Vec<Move>, SessionError> {
        self.atomically(|session| std::iter::from_fn(|| session.step().transpose()).collect())
    }

    /// Takes note of a move that has happened, however unknown or out of place.
    pub fn observe(&mut self, played: Move) -> Result<(), SessionError> {
        self.advance(Beat::Move(Move { actor: self.compiled.header().actor(&played.actor), ..played }))
    }

    /// Every action open to the player. In a scenario without a world, those that the logs suggest.
    pub fn actions(&self) -> Vec<Action> {
        let player = &self.compiled.header().player;
        if self.world().has_ended() {
            Vec::new()
        } else if self.world().rules().is_physical() {
            let of_tasks = self.tasks().into_iter().flat_map(Tasks::actions).filter(|it| self.stage.is_only_a_task(it));
            self.world().actions(player).into_iter().chain(of_tasks.cloned()).collect()
        } else {
            self.stage.propose(player).into_iter().filter_map(|proposal| proposal.candidate.action).collect()
        }
    }

    /// The player does something, or is told why that cannot be done.
    pub fn act(&mut self, action: &Action) -> Result<Move, SessionError> {
        self.require_running()?;
        let player = &self.compiled.header().player;
        let played = Move::deed(player.clone(), self.stage.resolve(player, action)?);
        self.advance(Beat::Move(played.clone()))?;
        Ok(played)
    }

    /// The player lets time pass.
    pub fn wait(&mut self) -> Result<(), SessionError> {
        if self.is_over() { Ok(()) } else { self.advance(Beat::Wait) }
    }

    /// The NPC's action could not be carried out. If it is among her moves since the player's last turn, it and all
    /// that followed are taken back.
    pub fn failed(&mut self, action: &Action) -> Result<(), SessionError> {
        self.advance(Beat::Failed(action.clone()))
    }

    /// Plays a recorded beat again.
    pub fn replay(&mut self, beat: Beat) -> Result<(), SessionError> {
        match beat {
            Beat::Move(played) => self.observe(played),
            Beat::Wait => self.wait(),
            Beat::Failed(action) => self.failed(&action),
        }
    }

    /// What the planner would do in the player's place.
    pub fn player_move(&self) -> Option<Move> {
        self.decide(&self.compiled.header().player).chosen.map(|proposal| proposal.candidate)
    }

    /// Whether the tasks are done, or most logs that went like this game end here: all the ending that mere talk has.
    pub fn has_run_its_course(&self) -> bool {
        self.tasks().is_some_and(Tasks::is_finished) || self.stage.episodes().logs_end_here(self.world())
    }

    fn npc_move(&mut self) -> Option<Move> {
        let decision = self.settings.npc.then(|| self.decide(&self.compiled.header().npc))?;
        let played = decision.chosen.as_ref()?.candidate.clone();
        self.decision = decision;
        Some(played)
    }

    /// Seeded by the clock, so that a decision depends on the game so far and not on what was asked of it.
    fn decide(&self, role: &str) -> Decision {
        let tick = fastrand::Rng::with_seed(self.beats.len() as u64).u64(..);
        npc::decide(
            &self.stage,
            &self.compiled.material().library,
            role,
            &mut fastrand::Rng::with_seed(self.settings.seed ^ tick),
        )
    }

    fn require_running(&self) -> Result<(), SessionError> {
        if self.world().has_ended() { Err(SessionError::Over) } else { Ok(()) }
    }

    fn advance(&mut self, beat: Beat) -> Result<(), SessionError> {
        self.advance_from(beat, None)
    }

    /// The one way that a game moves on. `turn` is the one in which the player chose the move.
    fn advance_from(&mut self, beat: Beat, turn: Option<usize>) -> Result<(), SessionError> {
        if limits::is_too_long(&beat) {
            return Err(SessionError::MoveTooLong);
        }
        self.atomically(|session| {
            session.note_beat(&beat, turn);
            session.apply(beat);
            if session.world().has_ended() {
                session.end();
            }
            Ok(())
        })
    }

    fn end(&mut self) {
        self.close_turn(Outcome::Interrupted);
        self.note(|| Entry::Completed);
    }

    fn apply(&mut self, beat: Beat) {
        if let Beat::Failed(action) = &beat {
            self.take_back(action);
        }
        self.enact(beat);
    }

    /// Plays a beat that stands: whatever it took back is already gone.
    fn enact(&mut self, beat: Beat) {
        match &beat {
            Beat::Move(played) => self.stage.play(played.clone()),
            Beat::Wait => self.stage.wait(),
            Beat::Failed(action) => self.stage.fail(action),
        }
        self.moves_since_player = if self.is_players_turn(&beat) { 0 } else { self.moves_since_player + 1 };
        (self.at_rest, self.expected) = (false, OnceCell::new());
        self.beats.push(beat);
    }

    fn is_players_turn(&self, beat: &Beat) -> bool {
        matches!(beat, Beat::Wait)
            || matches!(beat, Beat::Move(played) if played.actor == self.compiled.header().player)
    }

    /// Plays the game again up to the failed action, from the turn of the last failure.
    fn take_back(&mut self, action: &Action) {
        let turn_start = self.beats.iter().rposition(|beat| self.is_players_turn(beat)).map_or(0, |at| at + 1);
        let is_it = |beat: &Beat| matches!(beat, Beat::Move(played) if played.action.as_ref() == Some(action));
        let Some(offset) = self.beats.iter().skip(turn_start).rposition(is_it) else { return };
        let undone = self.beats.split_off(turn_start + offset);
        let this_turn = self.beats.split_off(turn_start);

        let fresh = || (0, opening_stage(&self.compiled, &self.settings));
        let (reached, stage) = self.checkpoint.take().unwrap_or_else(fresh);
        self.stage = stage;
        self.beats.split_off(reached).into_iter().for_each(|beat| self.enact(beat));
        self.checkpoint = Some((turn_start, self.stage.clone()));
        self.moves_since_player = 0;
        let earlier_failures = undone.into_iter().filter(|beat| matches!(beat, Beat::Failed(_)));
        this_turn.into_iter().chain(earlier_failures).for_each(|beat| self.enact(beat));
    }
}
