//! How good is it? Replays recorded games and notes where the right option stood, in every condition.

mod cases;
mod scores;
mod table;

pub use cases::{Case, read_cases, recognise};
pub use scores::{Confusion, RANKS_READ, Scores};

use crate::compile::Compiled;
use crate::grammar::Grammar;
use crate::menu::{Condition, Ranker};
use crate::moves::Heard;
use crate::scenario::{Faults, Log, Scenario, SourceError};
use crate::search::IndexError;
use crate::session::{Session, SessionError, Settings};
use crate::speech::{SpeechError, audio::AudioError};
use crate::stage::Script;
use crate::world::Rules;
use scores::Outcome;
use serde::Serialize;
use std::sync::Arc;
use std::time::Instant;

/// Why a scenario could not be measured.
#[derive(Debug, thiserror::Error)]
pub enum EvalError {
    /// The cases file could not be read.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// The cases file has errors.
    #[error("the cases cannot be used{}", .0.errors().take(10).map(|fault| format!("\n{fault}")).collect::<String>())]
    Faults(Faults),
    /// A recording could not be read.
    #[error(transparent)]
    Audio(#[from] AudioError),
    /// A recording could not be recognised.
    #[error(transparent)]
    Speech(#[from] SpeechError),
    /// A fold could not be compiled.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// A game refused a row.
    #[error("{file}:{line}: {cause}")]
    Row {
        /// The file.
        file: String,
        /// The row's line.
        line: usize,
        /// The game's reason.
        cause: SessionError,
    },
    /// No row has both words and their true meaning.
    #[error("there is nothing to score: no line of the player's, `{0}`, has a `meaning`")]
    NoTurns(String),
    /// Nothing would be left to learn from.
    #[error("cross-validation needs at least two logs; add one, or give a cases file")]
    TooFewLogs,
}

/// How a ranker did on the same turns in each condition.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The ranker.
    pub ranker: Ranker,
    /// Into how many folds the logs were dealt, if they were cross-validated.
    pub folds: Option<usize>,
    /// The recogniser, if any case was a recording.
    pub engine: Option<String>,
    /// In the order of [`Condition::ALL`].
    pub conditions: Vec<Scores>,
}

/// Scores a scenario on games that it has not seen.
pub fn on_cases(compiled: &Arc<Compiled>, cases: &[Case], ranker: Ranker) -> Result<Evaluation, EvalError> {
    let mut tally = Tally { ranker, outcomes: Default::default() };
    cases.iter().try_for_each(|case| tally.replay(compiled, case))?;
    tally.finish(&compiled.header().player)
}

/// Scores each of a scenario's logs against the scenario compiled without that log's fold. Phrases are in every fold.
pub fn cross_validate(
    scenario: &Scenario,
    rules: &Arc<Rules>,
    grammar: Option<Arc<Grammar>>,
    folds: usize,
    ranker: Ranker,
) -> Result<Evaluation, EvalError> {
    let folds = folds.min(scenario.logs.len());
    if folds < 2 {
        return Err(EvalError::TooFewLogs);
    }
    let mut tally = Tally { ranker, outcomes: Default::default() };
    let script = Script { grammar, ..Script::default() };
    for fold in 0..folds {
        let logs = |held_out: bool| {
            let dealt = scenario.logs.iter().enumerate().filter(move |(at, _)| (at % folds == fold) == held_out);
            dealt.map(|(_, log)| log).cloned()
        };
        let rest = Scenario {
            header: scenario.header.clone(),
            logs: logs(false).collect(),
            phrases: scenario.phrases.clone(),
        };
        let compiled = Compiled::from_parts(&rest, Arc::clone(rules), script.clone(), format!("fold {fold}"))?;
        logs(true).try_for_each(|log: Log| tally.replay(&compiled, &Case::typed(log, &scenario.header.player)))?;
    }
    Ok(Evaluation { folds: Some(folds), ..tally.finish(&scenario.header.player)? })
}

struct Tally {
    ranker: Ranker,
    outcomes: [Vec<Outcome>; Condition::ALL.len()],
}

impl Tally {
    /// Plays a game in each condition. The session is told a turn's meaning only after it has offered its menu.
    fn replay(&mut self, compiled: &Arc<Compiled>, case: &Case) -> Result<(), EvalError> {
        for (condition, outcomes) in Condition::ALL.into_iter().zip(&mut self.outcomes) {
            let settings = Settings { condition, ranker: self.ranker, npc: false, ..Settings::default() };
            let mut session = Session::new(Arc::clone(compiled), settings);
            for (row, heard) in case.log.rows.iter().zip(&case.heard) {
                let mut play = |heard: Option<&Heard>| {
                    if let Some((heard, meant)) =
                        heard.zip(row.played.meaning.as_ref()).filter(|_| !session.world().has_ended())
                    {
                        let began = Instant::now();
                        session.hear(heard.clone())?;
                        let spoken = case.is_recorded && row.audio.is_some();
                        outcomes.extend(session.menu().map(|menu| Outcome::new(menu, meant, spoken, began.elapsed())));
                        session.cancel()?;
                    }
                    if row.played.say.is_some() || row.played.action.is_some() {
                        session.observe(row.played.clone())?;
                        session.drain()?;
                    }
                    Ok(())
                };
                play(heard.as_ref()).map_err(|cause| EvalError::Row {
                    file: case.log.file.to_string(),
                    line: row.line,
                    cause,
                })?;
            }
        }
        Ok(())
    }

    fn finish(self, player: &str) -> Result<Evaluation, EvalError> {
        if self.outcomes.iter().any(Vec::is_empty) {
            return Err(EvalError::NoTurns(player.to_owned()));
        }
        let scores = Condition::ALL.into_iter().zip(&self.outcomes).map(|(condition, all)| Scores::new(condition, all));
        Ok(Evaluation { ranker: self.ranker, folds: None, engine: None, conditions: scores.collect() })
    }
}
