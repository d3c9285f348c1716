//! A study that is ready for participants.

use super::drift::Frozen;
use super::{Cohort, Next, Participant, Procedure, Recogniser, Roster, StudyError, StudyFile, roster};
use crate::compile::{CompileError, Compiled};
use crate::record::{Applicant, DataFile, Origin};
use crate::scenario::Sources;
use crate::session::{Session, Settings};
use std::sync::Arc;

/// A study with its scenario and its data file, found to be as its first participant had it.
#[derive(Clone, Debug)]
pub struct Study {
    roster: Roster,
    frozen: Arc<Frozen>,
    compiled: Arc<Compiled>,
}

impl Study {
    /// Opens a study for one cohort. `recogniser` is what will hear them, if anything will.
    /// The first time, this takes as long as compiling the scenario.
    pub fn open(file: &StudyFile, cohort: Cohort, recogniser: Option<Recogniser>) -> Result<Self, StudyError> {
        Self::open_with(file, cohort, recogniser, Compiled::load)
    }

    /// The same, for a caller that keeps compiled scenarios itself.
    pub fn open_with(
        file: &StudyFile,
        cohort: Cohort,
        recogniser: Option<Recogniser>,
        compile: impl FnOnce(&Sources) -> Result<Arc<Compiled>, CompileError>,
    ) -> Result<Self, StudyError> {
        let (sources, frozen) = unchanged(file, recogniser)?;
        let compiled = compile(&sources)?;
        Settings { story: file.procedure.story, ..Settings::default() }.check(&compiled)?;
        let roster = Roster { data: DataFile::open(&file.data)?, study: file.name.clone(), cohort };
        Ok(Self { roster, frozen: Arc::new(frozen), compiled })
    }

    /// Refuses a study that has changed since its first participant, without compiling or writing anything.
    pub fn check(file: &StudyFile, recogniser: Option<Recogniser>) -> Result<(), StudyError> {
        unchanged(file, recogniser).map(drop)
    }

    /// The same study, for another cohort.
    pub fn for_cohort(&self, cohort: Cohort) -> Self {
        Self { roster: Roster { cohort, ..self.roster.clone() }, ..self.clone() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.roster.study
    }

    /// What is done to every participant.
    pub fn procedure(&self) -> &Procedure {
        &self.frozen.procedure
    }

    /// What hears them.
    pub fn recogniser(&self) -> Option<&Recogniser> {
        self.frozen.recogniser.as_ref()
    }

    /// Its scenario.
    pub fn compiled(&self) -> &Arc<Compiled> {
        &self.compiled
    }

    /// Who has taken part.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Enrols somebody who has consented, and assigns their conditions. The first real participant freezes the study.
    /// Their recordings are kept only if the study asks for that and `agrees_to_audio`.
    pub fn enrol(&self, id: &str, agrees_to_audio: bool) -> Result<Participant, StudyError> {
        let applicant = Applicant {
            study: self.name(),
            settings: &*self.frozen,
            corpus_hash: self.compiled.hash(),
            id,
            pilot: self.roster.cohort == Cohort::Pilot,
            keeps_audio: agrees_to_audio && self.procedure().keep_audio,
        };
        self.roster.data.enrol(&applicant, |place, others, began| {
            roster::check_id(id, others)?;
            // Another program may have frozen other settings since this one opened the study.
            began.map_or(Ok(()), |began| self.frozen.require_same(began, self.name()))?;
            Ok::<_, StudyError>(self.procedure().assignment(place))
        })??;
        self.roster.participant(id)
    }

    /// Begins a participant's next game, or takes it up where it was interrupted.
    pub fn game(&self, participant: &Participant) -> Result<Session, StudyError> {
        let (enrolment, procedure, data) = (&participant.enrolment, self.procedure(), &self.roster.data);
        let Next::Game { position, condition, begun } = &participant.next else {
            return Err(StudyError::Ended(enrolment.id.clone()));
        };
        if let Some(begun) = begun {
            return Ok(Session::resume(self.compiled.clone(), data, begun)?);
        }
        let settings = Settings {
            condition: *condition,
            ranker: procedure.ranker,
            seed: procedure.game_seed(enrolment.place, *position),
            participant: Some(enrolment.id.clone()),
            npc: true,
            story: procedure.story,
        };
        let origin = Origin {
            study: Some(self.name().into()),
            enrolment: Some(enrolment.key),
            position: u32::try_from(*position).ok(),
            pilot: self.roster.cohort == Cohort::Pilot,
            flagging: procedure.flagging,
            speech_model: None,
        };
        let mut session = Session::new(self.compiled.clone(), settings);
        session.record_to(data, origin)?;
        Ok(session)
    }

    /// Keeps the answers to the questions that a participant is at, in their order. A blank one was skipped.
    pub fn answer(&self, participant: &Participant, answers: &[String]) -> Result<(), StudyError> {
        let Next::Questions { session, questions } = &participant.next else {
            return Err(StudyError::Ended(participant.enrolment.id.clone()));
        };
        let answers = answers.iter().map(|answer| answer.trim().to_owned()).chain(std::iter::repeat(String::new()));
        let pairs: Vec<_> = questions.iter().map(|question| question.ask.clone()).zip(answers).collect();
        Ok(self.roster.data.answer(session, &pairs)?)
    }
}

fn unchanged(file: &StudyFile, recogniser: Option<Recogniser>) -> Result<(Sources, Frozen), StudyError> {
    let sources = Sources::open(file.scenario.as_deref())?;
    let current = Frozen::new(file, &sources, recogniser);
    Frozen::read(file)?.map_or(Ok(()), |began| current.require_same(&began, &file.name))?;
    Ok((sources, current))
}
