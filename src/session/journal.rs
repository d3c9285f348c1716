//! Recording a game. Whatever changes it is on the disk before the caller hears of it, or is taken back.

use super::{Beat, Session, SessionError, Settings};
use crate::compile::Compiled;
use crate::record::{DataFile, Entry, Origin, RecordError, Recording, Setup, TurnRecord};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A session's link to its data file.
#[derive(Debug)]
pub(super) struct Journal {
    recording: Recording,
    opened: Instant,
    /// How long the game had run before it was resumed.
    earlier: Duration,
    /// Every beat recorded, including those that a failure took back.
    beats: Vec<Beat>,
    turns: usize,
    /// What is waiting to be written, while a change is under way.
    pending: Option<Vec<Entry>>,
}

impl Journal {
    fn new(recording: Recording) -> Self {
        Self { recording, opened: Instant::now(), earlier: Duration::ZERO, beats: Vec::new(), turns: 0, pending: None }
    }

    fn now(&self) -> Duration {
        self.earlier + self.opened.elapsed()
    }
}

impl Session {
    /// Records this game, which must not have begun. In free play, the file's past choices now sway its menus.
    pub fn record_to(&mut self, file: &DataFile, origin: Origin) -> Result<(), SessionError> {
        if self.journal.is_some() || self.turn.is_some() || !self.beats.is_empty() {
            return Err(SessionError::AlreadyBegun);
        }
        let Settings { condition, ranker, seed, participant, npc, story } = self.settings.clone();
        let (scenario, corpus_hash) = (self.compiled.header().name.clone(), self.compiled.hash().to_owned());
        let setup = Setup { scenario, corpus_hash, condition, ranker, seed, participant, npc, story, origin };
        self.journal = Some(Journal::new(Recording::begin(file, &setup)?));
        Ok(self.recall_choices()?)
    }

    /// Carries on a recorded game from its last beat. A menu that was open stays interrupted.
    pub fn resume(compiled: Arc<Compiled>, file: &DataFile, id: &str) -> Result<Self, SessionError> {
        let record = file.session(id)?;
        if record.setup.corpus_hash != compiled.hash() {
            return Err(SessionError::OtherCorpus(record.setup.scenario));
        }
        let (recording, earlier) = Recording::resume(file, &record)?;
        let (beats, turns) = (file.beats(id)?, file.turns(id)?.last().map_or(0, |turn| turn.number));
        let mut session = Self::new(compiled, Settings::from(&record.setup));
        beats.iter().for_each(|beat| session.apply(beat.clone()));
        session.journal = Some(Journal { earlier, beats, turns, ..Journal::new(recording) });
        session.recall_choices()?;
        Ok(session)
    }

    /// Where this game is being recorded, and under which id.
    pub fn recording(&self) -> Option<&Recording> {
        self.journal.as_ref().map(|journal| &journal.recording)
    }

    /// Reads the past choices again, after some have been cleared.
    pub fn recall_choices(&mut self) -> Result<(), RecordError> {
        if let Some(recording) = self.recording().filter(|recording| recording.learns()) {
            self.memory = recording.file().memory(&self.compiled.header().name)?;
        }
        Ok(())
    }

    /// Marks the game as complete. One whose world has an ending is marked so on reaching it.
    pub fn finish(&mut self) -> Result<(), SessionError> {
        self.atomically(|session| {
            session.end();
            Ok(())
        })
    }

    /// Records all that `change` does in one write. If that fails, the game is put back as it was.
    pub fn atomically<T, E: From<SessionError>>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(journal) = self.journal.as_mut().filter(|journal| journal.pending.is_none()) else {
            return change(self);
        };
        journal.pending = Some(Vec::new());
        let (beats, turns, turn, at_rest) = (journal.beats.len(), journal.turns, self.turn.clone(), self.at_rest);
        let result = change(self);
        if let Err(error) = self.commit() {
            self.rewind(beats, turns);
            (self.turn, self.at_rest) = (turn, at_rest);
            return Err(SessionError::from(error).into());
        }
        result
    }

    fn commit(&mut self) -> Result<(), RecordError> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        let Some(entries) = journal.pending.take().filter(|entries| !entries.is_empty()) else { return Ok(()) };
        journal.recording.write(&entries)?;
        for entry in entries.iter().filter(|_| journal.recording.learns()) {
            if let Entry::Turn(turn) = entry
                && let Some(meaning) = turn.lesson()
            {
                self.memory.remember(turn.heard.best(), meaning);
            }
        }
        Ok(())
    }

    fn rewind(&mut self, beats: usize, turns: usize) {
        let Some(journal) = &mut self.journal else { return };
        journal.turns = turns;
        if journal.beats.len() > beats {
            journal.beats.truncate(beats);
            let kept = journal.beats.clone();
            self.play_again(kept);
        }
    }

    /// An earlier state is reached by playing up to it.
    fn play_again(&mut self, beats: impl IntoIterator<Item = Beat>) {
        self.stage = super::opening_stage(&self.compiled, &self.settings);
        (self.moves_since_player, self.checkpoint) = (0, None);
        self.beats.clear();
        beats.into_iter().for_each(|beat| self.apply(beat));
    }

    /// Adds to the change that is under way, if the game is recorded.
    pub(super) fn note(&mut self, entry: impl FnOnce() -> Entry) {
        if let Some(pending) = self.journal.as_mut().and_then(|journal| journal.pending.as_mut()) {
            pending.push(entry());
        }
    }

    pub(super) fn note_beat(&mut self, beat: &Beat, turn: Option<usize>) {
        let Some(journal) = &mut self.journal else { return };
        journal.beats.push(beat.clone());
        let (number, at) = (journal.beats.len(), journal.now());
        self.note(|| Entry::Beat { number, at, beat: beat.clone(), turn });
    }

    /// A blank turn with its place in the recorded game.
    pub(super) fn next_turn(&mut self) -> TurnRecord {
        let Some(journal) = &mut self.journal else { return TurnRecord::default() };
        journal.turns += 1;
        TurnRecord {
            number: journal.turns,
            beats_before: journal.beats.len(),
            at: journal.now(),
            ..TurnRecord::default()
        }
    }
}

impl From<&Setup> for Settings {
    fn from(setup: &Setup) -> Self {
        let Setup { condition, ranker, seed, npc, story, .. } = *setup;
        Self { condition, ranker, seed, npc, story, participant: setup.participant.clone() }
    }
}
