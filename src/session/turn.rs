//! A spoken turn: from what was heard, through the menu, to a choice or an abort.

use super::{Beat, Session, SessionError};
use crate::context::{Situation, Verdict};
use crate::menu::{Menu, Page};
use crate::moves::{Heard, Move};

/// The most hypotheses in one turn.
pub(super) const MAX_ALTERNATIVES: usize = 100;
/// The most characters in one hypothesis.
pub(super) const MAX_LINE_LENGTH: usize = 2000;

/// An open menu.
#[derive(Debug)]
pub(super) struct Turn {
    menu: Menu,
    flagged: Vec<usize>,
}

impl Session {
    /// Opens the menu for what was heard, in place of any that is open. The NPC learns nothing of it.
    pub fn hear(&mut self, heard: Heard) -> Result<Page, SessionError> {
        self.require_running()?;
        let too_long = |text: &String| text.chars().nth(MAX_LINE_LENGTH).is_some();
        if heard.alternatives.len() > MAX_ALTERNATIVES || heard.alternatives.iter().any(too_long) {
            return Err(SessionError::TooLong);
        }
        let (condition, ranker) = (self.settings.condition, self.settings.ranker);
        let menu = self.compiled.understanding().menu_with(&heard, condition, ranker, &self.stage, &self.memory);
        Ok(self.turn.insert(Turn { menu, flagged: Vec::new() }).menu.page())
    }

    /// The open menu.
    pub fn menu(&self) -> Option<&Menu> {
        self.turn.as_ref().map(|turn| &turn.menu)
    }

    /// Turns to the menu's next page.
    pub fn more(&mut self) -> Result<Page, SessionError> {
        self.open_turn()?.menu.more().ok_or(SessionError::NoMorePages)
    }

    /// Turns back a page.
    pub fn back(&mut self) -> Result<Page, SessionError> {
        self.open_turn()?.menu.back().ok_or(SessionError::NoMorePages)
    }

    /// Marks the options that mean what the player meant, in place of any marked before.
    pub fn flag(&mut self, ranks: &[usize]) -> Result<(), SessionError> {
        let turn = self.open_turn()?;
        if let Some(unseen) = ranks.iter().find(|rank| turn.menu.option(**rank).is_none()) {
            return Err(SessionError::NoSuchOption(*unseen));
        }
        turn.flagged = (1..=turn.menu.shown().len()).filter(|rank| ranks.contains(rank)).collect();
        Ok(())
    }

    /// The options marked on the open menu.
    pub fn flagged(&self) -> &[usize] {
        self.turn.as_ref().map_or(&[], |turn| &turn.flagged)
    }

    /// Plays an option as an ordinary move.
    pub fn choose(&mut self, rank: usize) -> Result<Move, SessionError> {
        let played = self.open_turn()?.menu.chosen(rank).ok_or(SessionError::NoSuchOption(rank))?;
        // Text-only has no critics, by definition.
        if self.settings.condition.uses_context()
            && let Verdict::Vetoed { reason, .. } = self.stage.judge(&played)
        {
            return Err(SessionError::NoLongerFits(reason));
        }
        self.turn = None;
        self.advance(Beat::Move(played.clone()))?;
        Ok(played)
    }

    /// Plays the first option on the player's behalf, when the menu is sure and they have not stopped it.
    pub fn choose_automatically(&mut self) -> Result<Move, SessionError> {
        self.choose(1)
    }

    /// Closes the menu with nothing chosen. With no menu open, does nothing.
    pub fn cancel(&mut self) -> Result<(), SessionError> {
        self.turn = None;
        Ok(())
    }

    fn open_turn(&mut self) -> Result<&mut Turn, SessionError> {
        self.turn.as_mut().ok_or(SessionError::NoMenu)
    }
}
