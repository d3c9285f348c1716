//! What the results need of each turn.

use crate::moves::Meaning;
use crate::record::{DataFile, Outcome, RecordError, SessionRecord};
use rusqlite::{Row, params};

pub(super) struct Turn {
    pub number: u32,
    pub outcome: Outcome,
    pub rank: Option<u32>,
    pub meaning: Option<Meaning>,
    pub shown: u32,
    pub flagged: u32,
    pub pages: u32,
    pub recognition_failure: bool,
    pub plan_failure: Option<bool>,
    pub choose_ms: f64,
    pub flag_ms: f64,
    /// Its game had flagging.
    flagging: bool,
}

impl Turn {
    /// A game's turns, or only the `first` of them.
    pub fn read(file: &DataFile, game: &SessionRecord, first: Option<u32>) -> Result<Vec<Self>, RecordError> {
        let select = "SELECT turn, outcome, rank, meaning, options_shown, options_flagged, pages_viewed,
                             recognition_failure, plan_failure, choose_ms, flag_ms
                      FROM turns WHERE session = ? AND turn <= ? ORDER BY turn";
        let turn = |row: &Row| {
            Ok(Self {
                number: row.get(0)?,
                outcome: row.get(1)?,
                rank: row.get(2)?,
                meaning: row.get(3)?,
                shown: row.get(4)?,
                flagged: row.get(5)?,
                pages: row.get(6)?,
                recognition_failure: row.get(7)?,
                plan_failure: row.get(8)?,
                choose_ms: row.get(9)?,
                flag_ms: row.get(10)?,
                flagging: game.setup.origin.flagging,
            })
        };
        file.read(|view| {
            view.prepare_cached(select)?.query_map(params![game.key, first.unwrap_or(u32::MAX)], turn)?.collect()
        })
    }

    /// Whether the absence of flags says anything.
    pub fn is_flaggable(&self) -> bool {
        self.flagging && self.outcome != Outcome::Auto
    }
}
