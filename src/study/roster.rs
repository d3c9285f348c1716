//! Who has taken part, and how far each has got.

use super::drift::Frozen;
use super::{Procedure, Question, StudyError, StudyFile};
use crate::menu::Condition;
use crate::record::{DataFile, Enrolment, RecordError, SessionRecord, Status};
use rustc_hash::FxHashMap;

/// The most characters in a participant's id.
pub(super) const MAX_ID_LENGTH: usize = 40;

/// The two kinds of participant, whose ids, places and rows are kept apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cohort {
    /// The people whom the study is about.
    People,
    /// Simulated participants, and whoever rehearses the study.
    Pilot,
}

/// What comes next for a participant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// A game.
    Game {
        /// Which of their games it is, from 1.
        position: usize,
        /// What it is played under.
        condition: Condition,
        /// Its id, if it was interrupted.
        begun: Option<String>,
    },
    /// Questions.
    Questions {
        /// The id of the game that they follow.
        session: String,
        /// What is asked.
        questions: Vec<Question>,
    },
    /// Nothing: they have done it all.
    Finished,
    /// Nothing: they have been marked incomplete.
    Incomplete,
}

/// Somebody in a study.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Participant {
    /// Their id and assignment.
    pub enrolment: Enrolment,
    /// How many games they have played to the end.
    pub games_complete: usize,
    /// What comes next.
    pub next: Next,
}

impl Participant {
    /// Whether they have something left to do.
    pub fn can_resume(&self) -> bool {
        !matches!(self.next, Next::Finished | Next::Incomplete)
    }

    /// `complete`, `incomplete` or `interrupted`.
    pub fn state(&self) -> &'static str {
        match self.next {
            Next::Finished => "complete",
            Next::Incomplete => "incomplete",
            Next::Game { .. } | Next::Questions { .. } => "interrupted",
        }
    }
}

/// One cohort of a study. It needs neither the scenario nor an engine, so nothing stands in the way of a withdrawal.
#[derive(Clone, Debug)]
pub struct Roster {
    pub(super) data: DataFile,
    pub(super) study: String,
    pub(super) cohort: Cohort,
}

impl Roster {
    /// A cohort of a study; `None` if the study has no data file yet.
    pub fn open(file: &StudyFile, cohort: Cohort) -> Result<Option<Self>, StudyError> {
        Ok(existing_data(file)?.map(|data| Self { data, study: file.name.clone(), cohort }))
    }

    /// Which cohort it is.
    pub fn cohort(&self) -> Cohort {
        self.cohort
    }

    /// The file that it is kept in.
    pub fn data(&self) -> &DataFile {
        &self.data
    }

    /// Everybody, in order of arrival.
    pub fn participants(&self) -> Result<Vec<Participant>, StudyError> {
        self.follow(self.enrolments()?)
    }

    /// The participant with this id, in any letter case.
    pub fn participant(&self, id: &str) -> Result<Participant, StudyError> {
        let found = self.enrolments()?.into_iter().filter(|enrolment| has_id(enrolment, id)).collect();
        self.follow(found)?.pop().ok_or_else(|| StudyError::NoSuchParticipant(id.into()))
    }

    /// An id that follows on from those in use: `P08` after `P07`, and `lab2-013` after `lab2-012`.
    pub fn next_id(&self) -> Result<String, StudyError> {
        let ids: Vec<_> = self.enrolments()?.into_iter().map(|enrolment| enrolment.id).collect();
        let first = if self.cohort == Cohort::Pilot { "pilot00" } else { "P00" };
        let (stem, digits) = split_number(ids.last().map_or(first, String::as_str));
        let alike = ids.iter().map(|id| split_number(id)).filter(|(other, _)| other.eq_ignore_ascii_case(stem));
        let highest = alike.filter_map(|(_, digits)| digits.parse::<u32>().ok()).max().unwrap_or(0);
        Ok(format!("{stem}{:0width$}", u64::from(highest) + 1, width = digits.len()))
    }

    /// Refuses an id that is malformed or has been used.
    pub fn check_id(&self, id: &str) -> Result<(), StudyError> {
        check_id(id, &self.enrolments()?)
    }

    /// Gives up on an interrupted participant. What they did is kept, and so is their place.
    pub fn mark_incomplete(&self, id: &str) -> Result<(), StudyError> {
        let participant = self.participant(id)?;
        if !participant.can_resume() {
            return Err(StudyError::Ended(participant.enrolment.id));
        }
        Ok(self.data.close_enrolment(&participant.enrolment)?)
    }

    /// Removes every trace of a participant from the data file. The next to come takes their place.
    pub fn withdraw(&self, id: &str) -> Result<(), StudyError> {
        let Participant { enrolment, .. } = self.participant(id)?;
        self.data.delete_enrolment(&enrolment)?;
        self.data.scrub().map_err(|cause| StudyError::NotRebuilt(enrolment.id, cause))
    }

    fn enrolments(&self) -> Result<Vec<Enrolment>, RecordError> {
        self.data.enrolments(&self.study, self.cohort == Cohort::Pilot)
    }

    fn follow(&self, enrolments: Vec<Enrolment>) -> Result<Vec<Participant>, StudyError> {
        let Some((Frozen { procedure, .. }, _)) = self.data.study_settings(&self.study)? else { return Ok(Vec::new()) };
        let mut games: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for session in self.data.sessions()? {
            games.entry(session.setup.origin.enrolment).or_default().push(session);
        }
        let follow = |enrolment: Enrolment| {
            let games = games.remove(&Some(enrolment.key)).unwrap_or_default();
            let games_complete = games.iter().filter(|game| game.status == Status::Complete).count();
            Ok(Participant { next: self.next(&procedure, &enrolment, &games)?, games_complete, enrolment })
        };
        enrolments.into_iter().map(follow).collect()
    }

    /// Goes by the recorded games alone, so that it is right wherever the program was stopped.
    fn next(&self, procedure: &Procedure, enrolment: &Enrolment, games: &[SessionRecord]) -> Result<Next, RecordError> {
        if enrolment.closed {
            return Ok(Next::Incomplete);
        }
        for (position, &condition) in (1..).zip(&enrolment.conditions) {
            let game = match games.get(position - 1) {
                Some(game) if game.status == Status::Complete => game,
                Some(game) if game.ended_at.is_some() => return Ok(Next::Incomplete),
                begun => return Ok(Next::Game { position, condition, begun: begun.map(|game| game.id.clone()) }),
            };
            let questions = procedure.questions_after(position == enrolment.conditions.len());
            if !questions.is_empty() && self.data.answers(&game.id)?.is_empty() {
                return Ok(Next::Questions { session: game.id.clone(), questions });
            }
        }
        Ok(Next::Finished)
    }
}

/// A study's data file, if it has been made.
pub(super) fn existing_data(file: &StudyFile) -> Result<Option<DataFile>, RecordError> {
    match DataFile::open_existing(&file.data) {
        Err(RecordError::Missing(_)) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Ids are plain, so that one reads the same in a terminal, a spreadsheet and on a consent form.
pub(super) fn check_id(id: &str, enrolled: &[Enrolment]) -> Result<(), StudyError> {
    let is_plain = id.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    if !is_plain || id.len() > MAX_ID_LENGTH || !id.starts_with(char::is_alphanumeric) {
        return Err(StudyError::BadId);
    }
    enrolled.iter().find(|other| has_id(other, id)).map_or(Ok(()), |other| Err(StudyError::ReusedId(other.id.clone())))
}

fn has_id(enrolment: &Enrolment, id: &str) -> bool {
    enrolment.id.eq_ignore_ascii_case(id)
}

fn split_number(id: &str) -> (&str, &str) {
    id.split_at(id.trim_end_matches(|letter: char| letter.is_ascii_digit()).len())
}
