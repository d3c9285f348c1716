//! Studies and who is enrolled in them.

use super::columns::{Count, Json};
use super::{DataFile, RecordError};
use crate::menu::Condition;
use rusqlite::{OptionalExtension, Row, Transaction, params};
use serde::{Serialize, de::DeserializeOwned};

/// Somebody who is about to be enrolled.
#[derive(Clone, Copy, Debug)]
pub struct Applicant<'a, Settings> {
    /// The study's name.
    pub study: &'a str,
    /// The study's settings, which are kept for good if this is its first real participant.
    pub settings: &'a Settings,
    /// The hash of the scenario's files.
    pub corpus_hash: &'a str,
    /// The participant's id.
    pub id: &'a str,
    /// They are part of a pilot, which has its own ids and places.
    pub pilot: bool,
    /// They have agreed to their recordings being kept.
    pub keeps_audio: bool,
}

/// A participant in a study.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enrolment {
    /// What their sessions name as [`super::Origin::enrolment`].
    pub key: i64,
    /// Their id.
    pub id: String,
    /// Their place in the study's sequence of assignments, from 0.
    pub place: usize,
    /// The condition of each of their games.
    pub conditions: Vec<Condition>,
    /// They have agreed to their recordings being kept.
    pub keeps_audio: bool,
    /// When they were enrolled, having consented; in UTC and ISO 8601.
    pub enrolled_at: String,
    /// The experimenter has marked them incomplete.
    pub closed: bool,
}

/// Picks the participants of the study `?1` who are, or are not, part of a pilot, as `?2` says.
const COHORT: &str = "study = (SELECT key FROM studies WHERE name = ?1) AND pilot = ?2";

impl DataFile {
    /// A study's settings as last kept, and whether it has any real participant.
    pub fn study_settings<S: DeserializeOwned>(&self, study: &str) -> Result<Option<(S, bool)>, RecordError> {
        self.read(|view| settings(view, study))
    }

    /// A study's real participants, or its pilot's, in order of arrival.
    pub fn enrolments(&self, study: &str, pilot: bool) -> Result<Vec<Enrolment>, RecordError> {
        self.read(|view| enrolments(view, study, pilot))
    }

    /// Gives an applicant the first free place, if `admit` has conditions for it.
    ///
    /// `admit` is told the place, who is enrolled already, and the settings if a real participant has frozen them. No
    /// other program can change any of these before the applicant is written.
    pub fn enrol<S: Serialize + DeserializeOwned, Refusal>(
        &self,
        applicant: &Applicant<S>,
        admit: impl FnOnce(usize, &[Enrolment], Option<&S>) -> Result<Vec<Condition>, Refusal>,
    ) -> Result<Result<Enrolment, Refusal>, RecordError> {
        let Applicant { study, settings: current, corpus_hash, id, pilot, keeps_audio } = applicant;
        self.write(|transaction| {
            let frozen = settings(transaction, study)?.and_then(|(kept, has_people)| has_people.then_some(kept));
            let others = enrolments(transaction, study, *pilot)?;
            let taken: rustc_hash::FxHashSet<_> = others.iter().map(|other| other.place).collect();
            let place = (0..others.len()).find(|place| !taken.contains(place)).unwrap_or(others.len());
            let conditions = match admit(place, &others, frozen.as_ref()) {
                Ok(conditions) => conditions,
                Err(refusal) => return Ok(Err(refusal)),
            };
            if frozen.is_none() {
                let keep = "INSERT INTO studies (name, settings, corpus_hash) VALUES (?1, ?2, ?3)
                            ON CONFLICT (name) DO UPDATE SET settings = ?2, corpus_hash = ?3";
                transaction.execute(keep, params![study, Json(current), corpus_hash])?;
            }
            let insert = "INSERT INTO participants (study, id, pilot, place, keeps_audio)
                          SELECT key, ?2, ?3, ?4, ?5 FROM studies WHERE name = ?1";
            let key = transaction.prepare(insert)?.insert(params![study, id, pilot, Count(place), keeps_audio])?;
            for (position, condition) in (1..).zip(&conditions) {
                transaction
                    .execute("INSERT INTO assignments VALUES (?, ?, ?)", params![key, Count(position), condition])?;
            }
            let select = "SELECT * FROM participants WHERE key = ?";
            transaction.query_row(select, [key], |row| enrolment(transaction, row)).map(Ok)
        })
    }

    /// Marks a participant incomplete, with any game of theirs that is unfinished.
    pub fn close_enrolment(&self, enrolment: &Enrolment) -> Result<(), RecordError> {
        self.write(|transaction| {
            transaction.execute("UPDATE participants SET closed = 1 WHERE key = ?", [enrolment.key])?;
            let mut open = transaction.prepare("SELECT key FROM sessions WHERE enrolment = ? AND ended_at IS NULL")?;
            let keys: Vec<i64> = open.query_map([enrolment.key], |row| row.get(0))?.collect::<Result<_, _>>()?;
            keys.into_iter().try_for_each(|key| super::sessions::end(transaction, key, super::Status::Incomplete))
        })
    }

    /// Deletes a participant with all that they did. [`Self::scrub`] then clears the room that it took.
    pub fn delete_enrolment(&self, enrolment: &Enrolment) -> Result<(), RecordError> {
        self.write(|transaction| {
            transaction.execute("DELETE FROM participants WHERE key = ?", [enrolment.key]).map(drop)
        })
    }

    /// Deletes a study's pilot, and tells how many participants it had.
    pub fn delete_pilot(&self, study: &str) -> Result<usize, RecordError> {
        let delete = format!("DELETE FROM participants WHERE {COHORT}");
        self.write(|transaction| transaction.execute(&delete, params![study, true]))
    }
}

fn settings<S: DeserializeOwned>(view: &Transaction, study: &str) -> rusqlite::Result<Option<(S, bool)>> {
    let select = "SELECT settings, EXISTS (SELECT 1 FROM participants WHERE study = studies.key AND NOT pilot)
                  FROM studies WHERE name = ?";
    view.query_row(select, [study], |row| Ok((row.get::<_, Json<S>>(0)?.0, row.get(1)?))).optional()
}

fn enrolments(view: &Transaction, study: &str, pilot: bool) -> rusqlite::Result<Vec<Enrolment>> {
    let mut select = view.prepare_cached(&format!("SELECT * FROM participants WHERE {COHORT} ORDER BY key"))?;
    select.query_map(params![study, pilot], |row| enrolment(view, row))?.collect()
}

fn enrolment(view: &Transaction, row: &Row) -> rusqlite::Result<Enrolment> {
    let key = row.get("key")?;
    let mut select =
        view.prepare_cached("SELECT condition FROM assignments WHERE participant = ? ORDER BY position")?;
    Ok(Enrolment {
        key,
        id: row.get("id")?,
        place: row.get::<_, Count>("place")?.0,
        conditions: select.query_map([key], |row| row.get(0))?.collect::<Result<_, _>>()?,
        keeps_audio: row.get("keeps_audio")?,
        enrolled_at: row.get("enrolled_at")?,
        closed: row.get("closed")?,
    })
}
