//! Where a study stands, for its experimenter.

use super::{Cohort, Design, Participant, Roster, StudyError, StudyFile};
use crate::menu::Condition;
use serde::Serialize;
use std::{fmt, path::PathBuf};

/// One cohort's participants, and how they are spread over the conditions.
#[derive(Clone, Debug, Serialize)]
pub struct Overview {
    study: String,
    data: PathBuf,
    design: Design,
    pilot: bool,
    participants: Vec<Line>,
    conditions: Vec<Tally>,
    /// What would stop a participant from being run on this computer, in words.
    pub obstacles: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Line {
    id: String,
    state: &'static str,
    games_complete: usize,
    conditions: Vec<Condition>,
    keeps_audio: bool,
    enrolled_at: String,
}

#[derive(Clone, Debug, Serialize)]
struct Tally {
    condition: Condition,
    assigned: usize,
    games_complete: usize,
}

impl Overview {
    /// Reads a cohort from a study's data file, which need not exist yet.
    pub fn read(file: &StudyFile, cohort: Cohort) -> Result<Self, StudyError> {
        let roster = Roster::open(file, cohort)?;
        let participants = roster.map(|roster| roster.participants()).transpose()?.unwrap_or_default();
        let tally = |&condition: &Condition| {
            let position = |it: &Participant| it.enrolment.conditions.iter().position(|other| *other == condition);
            let played = participants.iter().filter_map(|it| Some(position(it)? < it.games_complete));
            Tally { condition, assigned: played.clone().count(), games_complete: played.filter(|it| *it).count() }
        };
        let line = |participant: &Participant| Line {
            id: participant.enrolment.id.clone(),
            state: participant.state(),
            games_complete: participant.games_complete,
            conditions: participant.enrolment.conditions.clone(),
            keeps_audio: participant.enrolment.keeps_audio,
            enrolled_at: participant.enrolment.enrolled_at.clone(),
        };
        Ok(Self {
            study: file.name.clone(),
            data: file.data.clone(),
            design: file.procedure.design,
            pilot: cohort == Cohort::Pilot,
            participants: participants.iter().map(line).collect(),
            conditions: file.procedure.conditions.iter().map(tally).collect(),
            obstacles: Vec::new(),
        })
    }
}

/// Such as `7 participants: 5 complete, 1 incomplete, 1 interrupted`.
pub fn head_count(participants: &[Participant]) -> String {
    count_states(participants.iter().map(Participant::state))
}

fn count_states(states: impl ExactSizeIterator<Item = &'static str>) -> String {
    let mut counts = std::collections::BTreeMap::new();
    let all = states.len();
    states.for_each(|state| *counts.entry(state).or_insert(0) += 1);
    let counts: Vec<_> = counts.iter().map(|(state, count)| format!("{count} {state}")).collect();
    match all {
        0 => "No participants yet".into(),
        1 => format!("1 participant: {}", counts.join(", ")),
        _ => format!("{all} participants: {}", counts.join(", ")),
    }
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pilot = if self.pilot { ", pilot" } else { "" };
        writeln!(f, "{} ({} subjects{pilot}), recorded in {}", self.study, self.design, self.data.display())?;
        writeln!(f, "{}", count_states(self.participants.iter().map(|line| line.state)))?;
        if let Some(width) = self.participants.iter().map(|line| line.id.len().max(2)).max() {
            writeln!(f, "\n{:width$}  state        games  audio  conditions", "id")?;
            for Line { id, state, games_complete, conditions, keeps_audio, .. } in &self.participants {
                let (audio, games) = (if *keeps_audio { "kept" } else { "no" }, conditions.len());
                let conditions = conditions.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
                writeln!(f, "{id:width$}  {state:11}  {games_complete}/{games}    {audio:5}  {conditions}")?;
            }
            writeln!(f, "\ncondition     assigned  complete")?;
            for Tally { condition, assigned, games_complete } in &self.conditions {
                writeln!(f, "{condition:12}  {assigned:8}  {games_complete:8}")?;
            }
        }
        self.obstacles.iter().try_for_each(|obstacle| writeln!(f, "\nNot ready for participants: {obstacle}"))
    }
}
