//! A recorded game: how it was set up, all that happened in it, and how it ended.

use super::columns::{Count, Json};
use super::{DataFile, RecordError};
use crate::menu::{Condition, Ranker};
use crate::moves::{Beat, Move};
use rusqlite::{Row, Transaction, params};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Why a game is being played. The default is free play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The study's name.
    pub study: Option<String>,
    /// The key of the participant's row, whose deletion takes the session with it.
    pub enrolment: Option<i64>,
    /// Which of the participant's games this is, from 1.
    pub position: Option<u32>,
    /// The player is simulated.
    pub pilot: bool,
    /// The player is asked to flag options. The first flag sets this too.
    pub flagging: bool,
    /// The recogniser's name. The first spoken turn sets it, if it is not known at the start.
    pub speech_model: Option<String>,
}

impl Origin {
    /// Whether past choices sway this game, and its choices later ones: never in a study.
    pub fn learns(&self) -> bool {
        self.study.is_none() && self.enrolment.is_none() && !self.pilot
    }
}

/// All that is settled before a game's first move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// The scenario's name.
    pub scenario: String,
    /// The hash of the scenario's files.
    pub corpus_hash: String,
    /// What the menu may go by.
    pub condition: Condition,
    /// How the menu is ranked.
    pub ranker: Ranker,
    /// The game's seed.
    pub seed: u64,
    /// Who is playing.
    pub participant: Option<String>,
    /// Whether the planner plays the NPC.
    pub npc: bool,
    /// Whether it is a story evening.
    pub story: bool,
    /// Why it is being played.
    pub origin: Origin,
}

/// Whether a game was played to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It was.
    Complete,
    /// It was not, or not yet.
    Incomplete,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A game in a data file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SessionRecord {
    /// Unique among all files.
    pub id: String,
    /// How it was set up.
    pub setup: Setup,
    /// The version of the program that began it.
    pub version: String,
    /// Whether it was played to its end.
    pub status: Status,
    /// When it began, in UTC and ISO 8601.
    pub started_at: String,
    /// When it was completed or marked incomplete. Until then it can be resumed.
    pub ended_at: Option<String>,
    /// Who it counts for in statistics: the enrolled participant, else the name given, else the game itself.
    pub unit: String,
    pub(crate) key: i64,
    /// Of two copies of a session, the later has the greater revision.
    pub(crate) revision: i64,
    pub(crate) answers: u32,
}

const SELECT: &str = "
    SELECT *, coalesce((SELECT uid FROM participants WHERE key = enrolment), nullif(participant, ''), id) AS unit,
        (SELECT count(*) FROM answers WHERE session = sessions.key) AS answers
    FROM sessions";

impl SessionRecord {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let origin = Origin {
            study: row.get("study")?,
            enrolment: row.get("enrolment")?,
            position: row.get("position")?,
            pilot: row.get("pilot")?,
            flagging: row.get("flagging")?,
            speech_model: row.get("speech_model")?,
        };
        let setup = Setup {
            scenario: row.get("scenario")?,
            corpus_hash: row.get("corpus_hash")?,
            condition: row.get("condition")?,
            ranker: row.get("ranker")?,
            seed: row.get::<_, Json<u64>>("seed")?.0,
            participant: row.get("participant")?,
            npc: row.get("npc")?,
            story: row.get("story")?,
            origin,
        };
        Ok(Self {
            id: row.get("id")?,
            setup,
            version: row.get("version")?,
            status: row.get("status")?,
            started_at: row.get("started_at")?,
            ended_at: row.get("ended_at")?,
            unit: row.get("unit")?,
            key: row.get("key")?,
            revision: row.get("revision")?,
            answers: row.get("answers")?,
        })
    }
}

impl DataFile {
    /// Every recorded game, oldest first.
    pub fn sessions(&self) -> Result<Vec<SessionRecord>, RecordError> {
        self.read(|view| {
            view.prepare(&format!("{SELECT} ORDER BY key"))?.query_map([], SessionRecord::from_row)?.collect()
        })
    }

    /// One recorded game.
    pub fn session(&self, id: &str) -> Result<SessionRecord, RecordError> {
        let found = self.read(|view| {
            view.prepare(&format!("{SELECT} WHERE id = ?"))?
                .query_map([id], SessionRecord::from_row)?
                .next()
                .transpose()
        });
        found?.ok_or_else(|| RecordError::Gone(id.into()))
    }

    /// All that moved a game on, in order.
    pub fn beats(&self, session: &str) -> Result<Vec<Beat>, RecordError> {
        let beat = |row: &Row| {
            Ok(match row.get_ref("kind")?.as_str()? {
                "wait" => Beat::Wait,
                "failed" => Beat::Failed(row.get("action")?),
                _ => Beat::Move(Move {
                    actor: row.get_ref("actor")?.as_str()?.into(),
                    say: row.get("say")?,
                    meaning: row.get("meaning")?,
                    action: row.get("action")?,
                }),
            })
        };
        let select = "SELECT * FROM beats WHERE session = (SELECT key FROM sessions WHERE id = ?) ORDER BY beat";
        self.read(|view| view.prepare_cached(select)?.query_map([session], beat)?.collect())
    }

    /// Gives up on an interrupted game, so that it is no longer offered for resuming. One that has ended is left alone.
    pub fn mark_incomplete(&self, session: &str) -> Result<(), RecordError> {
        let key = self.session(session)?.key;
        self.write(|transaction| end(transaction, key, Status::Incomplete))
    }

    /// Keeps the answers to the questions asked after a game, as (question, answer), in place of any before.
    pub fn answer(&self, session: &str, answers: &[(String, String)]) -> Result<(), RecordError> {
        let key = self.session(session)?.key;
        self.write(|transaction| {
            transaction.execute("DELETE FROM answers WHERE session = ?", [key])?;
            let mut insert = transaction.prepare("INSERT INTO answers VALUES (?, ?, ?, ?)")?;
            (1..).zip(answers).try_for_each(|(number, (question, answer))| {
                insert.execute(params![key, Count(number), question, answer]).map(drop)
            })
        })
    }

    /// The questions asked after a game, with their answers.
    pub fn answers(&self, session: &str) -> Result<Vec<(String, String)>, RecordError> {
        let select = "SELECT question, answer FROM answers
                      WHERE session = (SELECT key FROM sessions WHERE id = ?) ORDER BY number";
        self.read(|view| view.prepare_cached(select)?.query_map([session], |row| row.try_into())?.collect())
    }
}

pub(super) fn insert(transaction: &Transaction, id: &str, setup: &Setup) -> rusqlite::Result<i64> {
    let Setup { scenario, corpus_hash, condition, ranker, seed, participant, npc, story, origin } = setup;
    let Origin { study, enrolment, position, pilot, flagging, speech_model } = origin;
    let mut insert = transaction.prepare_cached(
        "INSERT INTO sessions (id, version, scenario, corpus_hash, condition, ranker, seed, participant, npc,
                               story, study, enrolment, position, pilot, flagging, speech_model)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    #[rustfmt::skip]
    let values = params![
        id, env!("CARGO_PKG_VERSION"), scenario, corpus_hash, condition, ranker, Json(seed), participant, npc,
        story, study, enrolment, position, pilot, flagging, speech_model,
    ];
    insert.insert(values)
}

pub(super) fn end(transaction: &Transaction, key: i64, status: Status) -> rusqlite::Result<()> {
    let update = "UPDATE sessions SET status = ?, ended_at = strftime('%Y-%m-%dT%H:%M:%fZ')
                  WHERE key = ? AND status = 'incomplete'";
    transaction.prepare_cached(update)?.execute(params![status, key]).map(drop)
}
