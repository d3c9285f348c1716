//! Does the study work? Simulated participants go through it before people do.

mod mishearing;
mod participant;

pub use mishearing::Mishearing;
pub use participant::{Gesture, SimulatedParticipant};

use super::{Cohort, Next, Participant, Study, StudyError};
use crate::session::{Session, SessionError};
use std::sync::Arc;

/// As many as the paper had.
pub const USUAL_SIZE: usize = 15;

/// Runs `size` simulated participants through a study, in place of its earlier pilot. Real participants are untouched.
pub fn run(study: &Study, size: usize) -> Result<Vec<Participant>, StudyError> {
    let study = study.for_cohort(Cohort::Pilot);
    study.roster().data.delete_pilot(study.name())?;
    let mishearing = Arc::new(Mishearing::new(&study.compiled().sentences()));
    for _ in 0..size {
        take_part(&study, study.enrol(&study.roster().next_id()?, false)?, &mishearing)?;
    }
    study.roster().participants()
}

fn take_part(study: &Study, mut participant: Participant, mishearing: &Arc<Mishearing>) -> Result<(), StudyError> {
    let (id, procedure) = (participant.enrolment.id.clone(), study.procedure());
    loop {
        let seed = procedure.game_seed(participant.enrolment.place, participant.games_complete);
        let mut simulated = SimulatedParticipant::new(mishearing.clone(), seed, procedure.flagging);
        match &participant.next {
            Next::Game { .. } => {
                if !play(&mut study.game(&participant)?, &mut simulated)? {
                    study.roster().mark_incomplete(&id)?;
                }
            }
            Next::Questions { questions, .. } => {
                let answers: Vec<_> = questions.iter().map(|question| simulated.answer(question)).collect();
                study.answer(&participant, &answers)?;
            }
            Next::Finished | Next::Incomplete => return Ok(()),
        }
        participant = study.roster().participant(&id)?;
    }
}

/// Whether the game was played to its end.
fn play(session: &mut Session, simulated: &mut SimulatedParticipant) -> Result<bool, SessionError> {
    loop {
        session.drain()?;
        match simulated.gesture(session) {
            Gesture::Say(heard) => drop(session.hear(heard)?),
            Gesture::Flag(rank) => session.flag(&[session.flagged(), &[rank]].concat())?,
            Gesture::More => drop(session.more()?),
            Gesture::Choose(rank) => match session.choose(rank) {
                Err(SessionError::NoLongerFits(_)) => session.cancel()?,
                chosen => drop(chosen?),
            },
            Gesture::Cancel => session.cancel()?,
            Gesture::Act(action) => drop(session.act(&action)?),
            Gesture::Wait => session.wait()?,
            Gesture::Finish => return session.finish().map(|()| true),
            Gesture::GiveUp => return Ok(false),
        }
    }
}
