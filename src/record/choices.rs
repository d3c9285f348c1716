//! Past choices: the turns of free play that sway later rankings.

use super::columns::Count;
use super::{DataFile, RecordError};
use crate::moves::Meaning;
use crate::search::Memory;
use rusqlite::{Row, params};
use serde::Serialize;

/// How many of the latest choices a game starts with, which is more than a memory holds wordings.
const RECALLED: usize = 5_000;

/// What the player once chose after some words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PastChoice {
    /// The scenario's name.
    pub scenario: String,
    /// The best hypothesis.
    pub heard: String,
    /// The option chosen, as it was shown.
    pub text: String,
    /// What it means.
    pub meaning: Meaning,
    /// The game's id.
    pub session: String,
    /// The turn's place in the game.
    pub turn: usize,
}

impl DataFile {
    /// The latest `limit` past choices in one scenario or in all, latest first.
    pub fn choices(&self, scenario: Option<&str>, limit: usize) -> Result<Vec<PastChoice>, RecordError> {
        let select = "
            SELECT scenario, heard, text, turns.meaning, id, turn
            FROM turns JOIN sessions ON key = session JOIN options USING (session, turn, rank)
            WHERE remembered AND scenario = coalesce(?, scenario) ORDER BY session DESC, turn DESC LIMIT ?";
        let choice = |row: &Row| {
            let (scenario, heard, text, meaning, session, Count(turn)) = row.try_into()?;
            Ok(PastChoice { scenario, heard, text, meaning, session, turn })
        };
        self.read(|view| view.prepare_cached(select)?.query_map(params![scenario, Count(limit)], choice)?.collect())
    }

    /// Stops one past choice from swaying rankings. Its turn stays recorded.
    pub fn forget_choice(&self, choice: &PastChoice) -> Result<(), RecordError> {
        let update =
            "UPDATE turns SET remembered = 0 WHERE session = (SELECT key FROM sessions WHERE id = ?) AND turn = ?";
        self.write(|transaction| transaction.execute(update, params![choice.session, Count(choice.turn)]).map(drop))
    }

    /// Forgets every past choice in one scenario or in all, and tells how many there were. Their turns stay recorded.
    pub fn clear_choices(&self, scenario: Option<&str>) -> Result<usize, RecordError> {
        let update = "UPDATE turns SET remembered = 0
                      WHERE remembered AND session IN (SELECT key FROM sessions WHERE scenario = coalesce(?, scenario))";
        self.write(|transaction| transaction.execute(update, [scenario]))
    }

    /// A scenario's past choices, for the ranker.
    pub fn memory(&self, scenario: &str) -> Result<Memory, RecordError> {
        let mut memory = Memory::default();
        for choice in self.choices(Some(scenario), RECALLED)?.iter().rev() {
            memory.remember(&choice.heard, &choice.meaning);
        }
        Ok(memory)
    }
}
