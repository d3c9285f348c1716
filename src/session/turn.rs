//! A spoken turn: from what was heard, through the menu, to a choice or an abort.

use super::{Beat, Session, SessionError};
use crate::context::{Situation, Verdict};
use crate::menu::{Completion, Menu, Page};
use crate::moves::{Heard, Move};
use crate::record::{Entry, Outcome, Speech, TurnRecord};
use std::time::{Duration, Instant};

/// An open menu.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    menu: Menu,
    record: TurnRecord,
    /// Time up to here has been put down to flagging or to choosing.
    timed_to: Instant,
}

impl Turn {
    fn lap(&mut self) -> Duration {
        let start = std::mem::replace(&mut self.timed_to, Instant::now());
        self.timed_to - start
    }
}

impl Session {
    /// Opens the menu for what was heard, in place of any that is open. The NPC learns nothing of it.
    pub fn hear(&mut self, heard: Heard) -> Result<Page, SessionError> {
        self.hear_speech(heard, None, None)
    }

    /// The same, recording how the words were recognised. Give `audio` only if the player has agreed to its keeping.
    pub fn hear_speech(
        &mut self,
        heard: Heard,
        speech: Option<Speech>,
        audio: Option<&[f32]>,
    ) -> Result<Page, SessionError> {
        self.require_running()?;
        if super::limits::is_too_much(&heard) {
            return Err(SessionError::TooLong);
        }
        self.atomically(|session| {
            session.close_turn(Outcome::Superseded);
            let (condition, ranker, began) = (session.settings.condition, session.settings.ranker, Instant::now());
            let menu =
                session.compiled.understanding().menu_with(&heard, condition, ranker, &session.stage, &session.memory);
            let (page, ranking_time) = (menu.page(), began.elapsed());
            let record = TurnRecord { heard, speech, sure: page.sure, ranking_time, ..session.next_turn() };
            if let Some(samples) = audio {
                session.note(|| Entry::Audio(record.number, samples.to_vec()));
            }
            session.turn = Some(Turn { menu, record, timed_to: Instant::now() });
            session.note_turn();
            Ok(page)
        })
    }

    /// Whole sentences that begin with `text` and are sure to be understood, the best for the situation first.
    /// There are none where words do not count, or once the game has ended.
    pub fn complete(&self, text: &str) -> Vec<Completion> {
        let (understanding, condition) = (self.compiled.understanding(), self.settings.condition);
        if self.world().has_ended() || !condition.uses_text() {
            Vec::new()
        } else if condition.uses_context() {
            let expected = self.expected.get_or_init(|| understanding.expectations(&self.stage));
            understanding.complete(text, self.settings.ranker, Some(&self.stage), expected)
        } else {
            understanding.complete(text, self.settings.ranker, None, &[])
        }
    }

    /// The open menu.
    pub fn menu(&self) -> Option<&Menu> {
        self.turn.as_ref().map(|turn| &turn.menu)
    }

    /// Turns to the menu's next page.
    pub fn more(&mut self) -> Result<Page, SessionError> {
        self.atomically(|session| {
            let page = session.open_turn()?.menu.more().ok_or(SessionError::NoMorePages)?;
            session.note_turn();
            Ok(page)
        })
    }

    /// Turns back a page.
    pub fn back(&mut self) -> Result<Page, SessionError> {
        self.open_turn()?.menu.back().ok_or(SessionError::NoMorePages)
    }

    /// Marks the options that mean what the player meant, in place of any marked before.
    /// The time since the menu opened, `more`, `begin_flagging` or the last flag counts as flagging, not choosing.
    pub fn flag(&mut self, ranks: &[usize]) -> Result<(), SessionError> {
        self.atomically(|session| {
            let turn = session.open_turn()?;
            if let Some(unseen) = ranks.iter().find(|rank| turn.menu.option(**rank).is_none()) {
                return Err(SessionError::NoSuchOption(*unseen));
            }
            turn.record.flagged = (1..=turn.menu.shown().len()).filter(|rank| ranks.contains(rank)).collect();
            let lap = turn.lap();
            turn.record.flag_time += lap;
            session.note_turn();
            Ok(())
        })
    }

    /// For a screen with a flagging step of its own: the time so far counts as choosing.
    pub fn begin_flagging(&mut self) -> Result<(), SessionError> {
        let turn = self.open_turn()?;
        let lap = turn.lap();
        turn.record.choose_time += lap;
        Ok(())
    }

    /// The options marked on the open menu.
    pub fn flagged(&self) -> &[usize] {
        self.turn.as_ref().map_or(&[], |turn| &turn.record.flagged)
    }

    /// Plays an option as an ordinary move.
    pub fn choose(&mut self, rank: usize) -> Result<Move, SessionError> {
        self.atomically(|session| session.play_option(rank, Outcome::Chosen))
    }

    /// Plays the first option on the player's behalf, when the menu is sure and they have not stopped it.
    pub fn choose_automatically(&mut self) -> Result<Move, SessionError> {
        self.atomically(|session| session.play_option(1, Outcome::Auto))
    }

    /// Closes the menu with nothing chosen. With no menu open, does nothing.
    pub fn cancel(&mut self) -> Result<(), SessionError> {
        self.atomically(|session| {
            session.close_turn(Outcome::Aborted);
            Ok(())
        })
    }

    fn play_option(&mut self, rank: usize, outcome: Outcome) -> Result<Move, SessionError> {
        let played = self.open_turn()?.menu.chosen(rank).ok_or(SessionError::NoSuchOption(rank))?;
        let fits = match self.stage.judge(&played) {
            // Text-only has no critics, by definition.
            Verdict::Vetoed { reason, .. } if self.settings.condition.uses_context() => {
                return Err(SessionError::NoLongerFits(reason));
            }
            verdict => verdict == Verdict::Fits,
        };
        let record = &mut self.open_turn()?.record;
        (record.rank, record.plan_failure) = (Some(rank), Some(!fits));
        let number = record.number;
        self.close_turn(outcome);
        self.advance_from(Beat::Move(played.clone()), Some(number))?;
        Ok(played)
    }

    pub(super) fn close_turn(&mut self, outcome: Outcome) {
        if let Some(turn) = &mut self.turn {
            turn.record.outcome = outcome;
        }
        self.note_turn();
        self.turn = None;
    }

    /// Records the open turn as it stands.
    fn note_turn(&mut self) {
        let Some(mut turn) = self.turn.take() else { return };
        let lap = turn.lap();
        turn.record.choose_time += lap;
        let Turn { menu, record, .. } = &turn;
        self.note(|| {
            Entry::Turn(TurnRecord {
                options: menu.shown().to_vec(),
                pages_viewed: menu.pages_viewed(),
                ..record.clone()
            })
        });
        self.turn = Some(turn);
    }

    fn open_turn(&mut self) -> Result<&mut Turn, SessionError> {
        self.turn.as_mut().ok_or(SessionError::NoMenu)
    }
}
