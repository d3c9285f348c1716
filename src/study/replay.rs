//! Where would what a player meant have stood, under another condition or ranker?
//!
//! Each game is played again move for move, so that every turn meets the very situation that the player was in.

use crate::compile::Compiled;
use crate::menu::{Condition, PAGE_SIZE, Ranker};
use crate::moves::Meaning;
use crate::record::{DataFile, Outcome, RecordError, SessionRecord, TurnRecord};
use crate::session::{Session, SessionError, Settings};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fmt, sync::Arc};

/// Which turns to replay, and how.
#[derive(Clone, Debug, Default)]
pub struct ReplayOptions {
    /// The condition to replay under; without one, each game's own.
    pub condition: Option<Condition>,
    /// The ranker to replay under; without one, each game's own.
    pub ranker: Option<Ranker>,
    /// Takes a pilot's games, and no others.
    pub pilot: bool,
    /// Takes only the games of the study with this name.
    pub study: Option<String>,
    /// Allows a scenario that has changed since the games were played.
    pub changed_corpus: bool,
}

/// Why turns could not be replayed.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// No game was picked.
    #[error("{0} has no such games of `{1}`; a pilot's need --pilot, and another scenario's need --scenario DIR")]
    NoGames(PathBuf, String),
    /// The scenario is not the one that a game was played with.
    #[error(
        "the corpus of `{scenario}` has changed since session {session} (it was {was:.12}, and is {is:.12}); name the \
         original with --scenario DIR, or pass --changed-corpus"
    )]
    ChangedCorpus {
        /// The scenario's name.
        scenario: String,
        /// The game's id.
        session: String,
        /// The hash that it was played with.
        was: String,
        /// The hash now.
        is: String,
    },
    /// The data file could not be read.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A game could not be played again.
    #[error(transparent)]
    Session(#[from] SessionError),
}

/// What a menu was, or is, filled by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Method {
    /// What it may go by.
    pub condition: Condition,
    /// How it is ranked.
    pub ranker: Ranker,
}

/// One recorded turn, heard again.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReplayedTurn {
    /// The game's id.
    pub session: String,
    /// Who played it.
    pub participant: Option<String>,
    /// The turn's place in the game.
    pub turn: usize,
    /// The best hypothesis.
    pub heard: String,
    /// How the turn ended for the player.
    pub outcome: Outcome,
    /// What they flagged, or else what they chose. With neither, what they meant is unknown.
    pub meant: Vec<Meaning>,
    /// What they played under.
    pub recorded_under: Method,
    /// The best rank that it had for them.
    pub recorded_rank: Option<usize>,
    /// What it was replayed under.
    pub replayed_under: Method,
    /// The best rank that it has now, unless it is not on the menu.
    pub replayed_rank: Option<usize>,
    /// What the first page now offers.
    pub first_page: Vec<Meaning>,
}

/// How well menus did over the turns in which it is known what the player meant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The share at rank 1.
    pub first: f64,
    /// The share on the first page.
    pub first_page: f64,
    /// The share anywhere on the menu.
    pub offered: f64,
    /// The mean of one over the rank, with nothing for what is not offered.
    pub mean_reciprocal_rank: f64,
}

/// The turns that were played under one method.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// What they were played under.
    pub recorded_under: Method,
    /// What they were replayed under.
    pub replayed_under: Method,
    /// How many there are.
    pub turns: usize,
    /// In how many it is known what the player meant.
    pub scored: usize,
    /// How the menus did then.
    pub recorded: Option<Score>,
    /// How they do now.
    pub replayed: Option<Score>,
}

/// Recorded turns under another condition or ranker.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Replay {
    /// By what they were played under.
    pub comparisons: Vec<Comparison>,
    /// One by one.
    pub turns: Vec<ReplayedTurn>,
}

impl Replay {
    /// Replays a file's games of one scenario. Nothing is written.
    pub fn run(data: &DataFile, compiled: &Arc<Compiled>, options: &ReplayOptions) -> Result<Self, ReplayError> {
        let (scenario, mut games) = (&compiled.header().name, data.sessions()?);
        games.retain(|SessionRecord { setup, .. }| {
            let in_study = options.study.is_none() || options.study == setup.origin.study;
            in_study && setup.scenario == *scenario && setup.origin.pilot == options.pilot
        });
        if games.is_empty() {
            return Err(ReplayError::NoGames(data.path().into(), scenario.clone()));
        }
        if let Some(game) = games.iter().find(|it| it.setup.corpus_hash != compiled.hash() && !options.changed_corpus) {
            let (session, was, is) = (game.id.clone(), game.setup.corpus_hash.clone(), compiled.hash().into());
            return Err(ReplayError::ChangedCorpus { scenario: scenario.clone(), session, was, is });
        }
        let games = games.par_iter().map(|game| replay_game(data, compiled, game, options));
        let turns: Vec<_> = games.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        turns.iter().for_each(|turn| groups.entry((turn.recorded_under, turn.replayed_under)).or_default().push(turn));
        let compare = |((recorded_under, replayed_under), all): (_, Vec<&ReplayedTurn>)| {
            let scored = all.iter().filter(|turn| !turn.meant.is_empty());
            let (recorded, replayed): (Vec<_>, Vec<_>) = scored.map(|it| (it.recorded_rank, it.replayed_rank)).unzip();
            let (turns, scored, recorded, replayed) = (all.len(), recorded.len(), score(&recorded), score(&replayed));
            Comparison { recorded_under, replayed_under, turns, scored, recorded, replayed }
        };
        Ok(Self { comparisons: groups.into_iter().map(compare).collect(), turns })
    }
}

fn replay_game(
    data: &DataFile,
    compiled: &Arc<Compiled>,
    game: &SessionRecord,
    options: &ReplayOptions,
) -> Result<Vec<ReplayedTurn>, ReplayError> {
    let setup = &game.setup;
    let recorded_under = Method { condition: setup.condition, ranker: setup.ranker };
    let (condition, ranker) = (options.condition.unwrap_or(setup.condition), options.ranker.unwrap_or(setup.ranker));
    let settings = Settings { condition, ranker, ..setup.into() };
    let (mut session, mut replayed) = (Session::new(compiled.clone(), settings), Vec::new());
    let mut beats = data.beats(&game.id)?.into_iter().enumerate().peekable();
    for turn in data.turns(&game.id)? {
        while let Some((_, beat)) = beats.next_if(|(before, _)| *before < turn.beats_before) {
            session.replay(beat)?;
        }
        let (meant, page) = (meant(&turn), session.hear(turn.heard.clone())?);
        let offered = session.menu().into_iter().flat_map(|menu| menu.meanings());
        replayed.push(ReplayedTurn {
            session: game.id.clone(),
            participant: setup.participant.clone(),
            turn: turn.number,
            heard: page.heard,
            outcome: turn.outcome,
            recorded_under,
            recorded_rank: turn.options.iter().find(|option| meant.contains(&option.meaning)).map(|it| it.rank),
            replayed_under: Method { condition, ranker },
            replayed_rank: (1..).zip(offered).find(|(_, meaning)| meant.contains(meaning)).map(|(rank, _)| rank),
            first_page: page.options.into_iter().map(|option| option.meaning).collect(),
            meant,
        });
        session.cancel()?;
    }
    Ok(replayed)
}

/// Flags come first, since a player may settle for an option that they did not mean.
fn meant(turn: &TurnRecord) -> Vec<Meaning> {
    let flagged = turn.options.iter().filter(|option| turn.flagged.contains(&option.rank));
    let flagged: indexmap::IndexSet<_> = flagged.map(|option| option.meaning.clone()).collect();
    if flagged.is_empty() { turn.meaning().into_iter().cloned().collect() } else { flagged.into_iter().collect() }
}

fn score(ranks: &[Option<usize>]) -> Option<Score> {
    let (offered, all) = (ranks.iter().flatten(), ranks.len() as f64);
    let within = |worst: usize| offered.clone().filter(|rank| **rank <= worst).count() as f64 / all;
    (!ranks.is_empty()).then(|| Score {
        first: within(1),
        first_page: within(PAGE_SIZE),
        offered: within(usize::MAX),
        mean_reciprocal_rank: offered.clone().fold(0.0, |sum, rank| sum + 1.0 / *rank as f64) / all,
    })
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.turns.is_empty() {
            return writeln!(f, "The games have no turns to replay.");
        }
        writeln!(f, "          condition     ranker   turns  scored  rank 1  page 1  offered    MRR")?;
        for Comparison { recorded_under, replayed_under, turns, scored, recorded, replayed } in &self.comparisons {
            for (when, under, score) in [("recorded", recorded_under, recorded), ("replayed", replayed_under, replayed)]
            {
                write!(f, "{when}  {:12}  {:7}  {turns:5}  {scored:6}", under.condition, under.ranker)?;
                if let Some(Score { first, first_page, offered, mean_reciprocal_rank }) = score {
                    let [first, first_page, offered] = [first, first_page, offered].map(|share| share * 100.0);
                    write!(f, "  {first:5.1}%  {first_page:5.1}%  {offered:6.1}%  {mean_reciprocal_rank:5.3}")?;
                }
                writeln!(f)?;
            }
            writeln!(f)?;
        }
        writeln!(f, "Only a turn with a flag or a choice is scored, which favours the menu that was recorded.")
    }
}
