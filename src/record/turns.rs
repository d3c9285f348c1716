//! A recorded turn: what was heard, what was shown, and what the player did about it.

use super::columns::{Count, Json, Millis};
use super::{DataFile, RecordError};
use crate::menu::MenuOption;
use crate::moves::{Heard, Meaning};
use rusqlite::{OptionalExtension, Row, Transaction, params};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// How a turn ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The player chose an option.
    Chosen,
    /// The first option was sure, and was played for them.
    Auto,
    /// They cancelled.
    Aborted,
    /// They spoke again over the menu.
    Superseded,
    /// The game or the program ended with the menu open.
    #[default]
    Interrupted,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a spoken turn became words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Speech {
    /// The transcriber's name.
    pub engine: String,
    /// How long the sound lasts.
    pub duration: Duration,
    /// How long the player waited for the words.
    pub latency: Duration,
}

/// One turn, as far as it has got.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TurnRecord {
    /// Its place in the game, from 1.
    pub number: usize,
    /// How many of the game's beats had passed when the menu opened.
    pub beats_before: usize,
    /// How far into the game the menu opened.
    pub at: Duration,
    /// The hypotheses.
    pub heard: Heard,
    /// None for text.
    pub speech: Option<Speech>,
    /// Whether rank 1 could have been played without asking.
    pub sure: bool,
    /// The options on every page viewed.
    pub options: Vec<MenuOption>,
    /// How many different pages were viewed.
    pub pages_viewed: usize,
    /// The ranks flagged as meaning what the player meant, in order.
    pub flagged: Vec<usize>,
    /// How it ended.
    pub outcome: Outcome,
    /// The rank of the option played.
    pub rank: Option<usize>,
    /// Whether the option played did not fit the situation.
    pub plan_failure: Option<bool>,
    /// How long the menu took to make.
    pub ranking_time: Duration,
    /// How long the player spent flagging.
    pub flag_time: Duration,
    /// How long the menu was open otherwise.
    pub choose_time: Duration,
}

impl TurnRecord {
    /// What the option played means.
    pub fn meaning(&self) -> Option<&Meaning> {
        self.options.iter().find(|option| Some(option.rank) == self.rank).map(|option| &option.meaning)
    }

    /// The meaning that the player picked for some words. An automatic choice would only teach the ranker its own mind.
    pub fn lesson(&self) -> Option<&Meaning> {
        self.meaning().filter(|_| self.outcome == Outcome::Chosen && !self.heard.best().trim().is_empty())
    }

    /// Writes the turn over any earlier state of it.
    pub(super) fn write(&self, transaction: &Transaction, session: i64, learns: bool) -> rusqlite::Result<()> {
        let (turn, heard, speech) = (Count(self.number), &self.heard, self.speech.as_ref());
        let engine = speech.map(|speech| &speech.engine);
        let mut insert = transaction.prepare_cached(
            "INSERT OR REPLACE INTO turns (session, turn, beats_before, at_ms,
                engine, heard, hypotheses, doubtful, recognition_failure,
                sure, options_shown, options_flagged, pages_viewed,
                outcome, rank, meaning, plan_failure,
                speech_ms, recognition_ms,
                ranking_ms, flag_ms, choose_ms, remembered)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        #[rustfmt::skip]
        insert.execute(params![
            session, turn, Count(self.beats_before), Millis(self.at),
            engine, heard.best(), Json(&heard.alternatives), heard.doubtful, heard.is_blank(),
            self.sure, Count(self.options.len()), Count(self.flagged.len()), Count(self.pages_viewed),
            self.outcome, self.rank.map(Count), self.meaning(), self.plan_failure,
            speech.map(|speech| Millis(speech.duration)), speech.map(|speech| Millis(speech.latency)),
            Millis(self.ranking_time), Millis(self.flag_time), Millis(self.choose_time),
            learns && self.lesson().is_some(),
        ])?;
        let mut insert = transaction.prepare_cached("INSERT OR REPLACE INTO options VALUES (?, ?, ?, ?, ?, ?, ?)")?;
        for MenuOption { rank, text, meaning, confidence } in &self.options {
            let confidence = (f64::from(*confidence) * 1e6).round() / 1e6;
            let flagged = self.flagged.contains(rank);
            insert.execute(params![session, turn, Count(*rank), text, meaning, confidence, flagged])?;
        }
        let update =
            "UPDATE sessions SET speech_model = coalesce(speech_model, ?), flagging = flagging OR ? WHERE key = ?";
        transaction.prepare_cached(update)?.execute(params![engine, !self.flagged.is_empty(), session]).map(drop)
    }

    fn read(view: &Transaction, row: &Row) -> rusqlite::Result<Self> {
        let count = |name| row.get(name).map(|Count(count)| count);
        let time = |name| row.get(name).map(|Millis(time)| time);
        let speech = |engine| {
            Ok::<_, rusqlite::Error>(Speech { engine, duration: time("speech_ms")?, latency: time("recognition_ms")? })
        };
        let mut turn = Self {
            number: count("turn")?,
            beats_before: count("beats_before")?,
            at: time("at_ms")?,
            heard: Heard { alternatives: row.get::<_, Json<_>>("hypotheses")?.0, doubtful: row.get("doubtful")? },
            speech: row.get::<_, Option<String>>("engine")?.map(speech).transpose()?,
            sure: row.get("sure")?,
            options: Vec::new(),
            pages_viewed: count("pages_viewed")?,
            flagged: Vec::new(),
            outcome: row.get("outcome")?,
            rank: row.get::<_, Option<Count>>("rank")?.map(|Count(rank)| rank),
            plan_failure: row.get("plan_failure")?,
            ranking_time: time("ranking_ms")?,
            flag_time: time("flag_ms")?,
            choose_time: time("choose_ms")?,
        };
        let mut select = view.prepare_cached(
            "SELECT rank, text, meaning, coalesce(confidence, 0), flagged FROM options
             WHERE session = ? AND turn = ? ORDER BY rank",
        )?;
        for option in
            select.query_map(params![row.get::<_, i64>("session")?, Count(turn.number)], |row| row.try_into())?
        {
            let (Count(rank), text, meaning, confidence, flagged): (_, _, _, _, bool) = option?;
            turn.options.push(MenuOption { rank, text, meaning, confidence });
            turn.flagged.extend(flagged.then_some(rank));
        }
        Ok(turn)
    }
}

impl DataFile {
    /// A game's turns, in order.
    pub fn turns(&self, session: &str) -> Result<Vec<TurnRecord>, RecordError> {
        let select = "SELECT * FROM turns WHERE session = (SELECT key FROM sessions WHERE id = ?) ORDER BY turn";
        self.read(|view| {
            view.prepare_cached(select)?.query_map([session], |row| TurnRecord::read(view, row))?.collect()
        })
    }

    /// A turn's sound, if it was kept: mono, at [`crate::speech::SAMPLE_RATE`].
    pub fn audio(&self, session: &str, turn: usize) -> Result<Option<Vec<f32>>, RecordError> {
        let select = "SELECT samples FROM audio WHERE session = (SELECT key FROM sessions WHERE id = ?) AND turn = ?";
        let samples = |row: &Row| {
            let (pairs, _) = row.get_ref(0)?.as_blob()?.as_chunks();
            Ok(pairs.iter().map(|pair| f32::from(i16::from_le_bytes(*pair)) / FULL_SCALE).collect())
        };
        self.read(|view| view.query_row(select, params![session, Count(turn)], samples).optional())
    }
}

const FULL_SCALE: f32 = 32_768.0;

pub(super) fn write_audio(
    transaction: &Transaction,
    session: i64,
    turn: usize,
    samples: &[f32],
) -> rusqlite::Result<()> {
    let bytes: Vec<u8> = samples.iter().flat_map(|sample| ((sample * FULL_SCALE) as i16).to_le_bytes()).collect();
    transaction.execute("INSERT INTO audio VALUES (?, ?, ?)", params![session, Count(turn), bytes]).map(drop)
}
