//! What a study began with, and what has changed since.

use super::{Procedure, Recogniser, StudyError, StudyFile, roster::existing_data};
use crate::compile::has_encoder;
use crate::menu::Ranker;
use crate::scenario::Sources;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// How many changed files of a scenario are named.
const FILES_NAMED: usize = 8;
/// A value longer than this is named, but not quoted.
const LONGEST_QUOTED: usize = 60;

/// All that must be the same for every participant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Frozen {
    pub procedure: Procedure,
    pub recogniser: Option<Recogniser>,
    /// The hash of each of the scenario's files, so that a change can be named.
    files: BTreeMap<String, String>,
    /// Whether the learned ranker has the sentence encoder, which changes its menus.
    encoder: bool,
}

impl Frozen {
    pub fn new(file: &StudyFile, sources: &Sources, recogniser: Option<Recogniser>) -> Self {
        let encoder = file.procedure.ranker == Ranker::Learned && has_encoder();
        Self { procedure: file.procedure.clone(), recogniser, files: sources.file_hashes(), encoder }
    }

    /// What the study's first participant found, unless nobody has taken part.
    pub fn read(file: &StudyFile) -> Result<Option<Self>, StudyError> {
        let Some(data) = existing_data(file)? else { return Ok(None) };
        Ok(data.study_settings(&file.name)?.and_then(|(frozen, has_people)| has_people.then_some(frozen)))
    }

    /// Refuses, naming each difference, unless this is what the study began with.
    pub fn require_same(&self, began: &Self, study: &str) -> Result<(), StudyError> {
        let mut changes = changed_settings(&began.procedure, &self.procedure);
        changes.extend(changed_files(&began.files, &self.files));
        if let (Some(then), Some(now)) = (&began.recogniser, &self.recogniser)
            && then != now
        {
            changes.push(format!("the speech model was {then}, and is now {now}"));
        }
        if self.encoder != began.encoder && self.procedure.ranker == began.procedure.ranker {
            let how = if self.encoder { "installed" } else { "removed" };
            changes.push(format!("the ranker's sentence encoder, minilm, has been {how}"));
        }
        if changes.is_empty() { Ok(()) } else { Err(StudyError::Drifted { study: study.into(), changes }) }
    }
}

fn changed_settings(then: &Procedure, now: &Procedure) -> Vec<String> {
    let settings = |procedure| match serde_json::to_value(procedure) {
        Ok(serde_json::Value::Object(settings)) => settings,
        _ => serde_json::Map::new(),
    };
    let (then, now) = (settings(then), settings(now));
    let describe = |key: &String| {
        let [was, is] = [&then, &now].map(|settings| settings.get(key).map_or("absent".into(), ToString::to_string));
        if was.len().max(is.len()) > LONGEST_QUOTED {
            format!("`{key}` has been edited")
        } else {
            format!("`{key}` was {was}, and is now {is}")
        }
    };
    let keys: BTreeSet<_> = then.keys().chain(now.keys()).collect();
    keys.into_iter().filter(|key| then.get(*key) != now.get(*key)).map(describe).collect()
}

fn changed_files(then: &BTreeMap<String, String>, now: &BTreeMap<String, String>) -> Vec<String> {
    let describe = |name: &String| {
        let how = match (then.get(name), now.get(name)) {
            (was, is) if was == is => return None,
            (None, _) => "added",
            (_, None) => "removed",
            _ => "edited",
        };
        Some(format!("the corpus has changed: {name} has been {how}"))
    };
    let names: BTreeSet<_> = then.keys().chain(now.keys()).collect();
    let mut changes: Vec<_> = names.into_iter().filter_map(describe).collect();
    let unnamed = changes.len().saturating_sub(FILES_NAMED);
    changes.truncate(FILES_NAMED);
    changes.extend((unnamed > 0).then(|| format!("and {unnamed} more of its files")));
    changes
}
