//! Scores the drama managers against unmanaged play, as the paper does.

mod disagreement;
mod scores;
mod text;

pub use scores::Baseline;

use super::exact::Solution;
use super::manager::DramaManager;
use super::player::Player;
use super::policy::Policy;
use super::story::Story;
use super::training::{Method, Training};
use clap::ValueEnum;
use disagreement::Disagreement;
use indexmap::IndexMap;
use rayon::prelude::*;
use scores::Scores;
use serde::Serialize;

/// The settings of the variety dial that are tried.
const DIAL: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The name of the policy that is trained already.
const SAVED: &str = "saved";

/// What to compare, and on how much play. The same settings give the same report.
#[derive(Debug)]
pub struct Comparison<'a> {
    /// The story, with the variety that all managers play at.
    pub story: &'a Story,
    /// The player models, by name. The managers expect the first, and meet them all.
    pub players: &'a [(String, Player)],
    /// A policy that is trained already.
    pub saved: Option<&'a Policy>,
    /// Each trains every learner afresh, and plays games of its own.
    pub seeds: &'a [u64],
    /// How many games each seed plays with each manager and player.
    pub games: u64,
    /// How many games each learner trains on.
    pub training_games: u64,
    /// How many times the usual number of samples SAS+ takes.
    pub search_effort: usize,
}

/// Each manager's results, by name.
#[derive(Debug, Serialize)]
pub struct ComparisonReport(IndexMap<String, Results>);

#[derive(Debug, Serialize)]
struct Results {
    /// The player whom the manager expects, and whom `scores` are for.
    player: String,
    #[serde(flatten)]
    scores: Scores,
    other_players: IndexMap<String, Scores>,
    first_disagreement: IndexMap<String, Disagreement>,
    /// Only for the default learner and the saved policy.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dial: Vec<Scores>,
}

/// A manager for each seed.
type Entrant<'a> = (String, Vec<DramaManager<'a>>);

impl Comparison<'_> {
    /// Trains and plays, telling `progress` as each job ends how many there are in all.
    pub fn run(&self, progress: &(dyn Fn(usize) + Sync)) -> ComparisonReport {
        let Some((expected_name, expected)) = self.players.first() else { return ComparisonReport(IndexMap::new()) };
        let (story, methods, solution) = (self.story, Method::value_variants(), Solution::new(self.story, expected));
        let entrant_count = 2 + methods.len() + usize::from(solution.is_some()) + usize::from(self.saved.is_some());
        let jobs = methods.len() * self.seeds.len() + entrant_count * self.players.len();
        let train = |method, seed| {
            let policy = Training { method, games: self.training_games, seed }.run(story, expected, |_| ());
            progress(jobs);
            policy
        };
        let policies: Vec<Vec<_>> = methods
            .par_iter()
            .map(|method| self.seeds.par_iter().map(|seed| train(*method, *seed)).collect())
            .collect();

        let same = |name: &str, manager| (name.to_owned(), vec![manager; self.seeds.len()]);
        let mut entrants: Vec<Entrant> =
            vec![same("none", DramaManager::None), same("sas+", DramaManager::Search(expected, self.search_effort))];
        let learned = policies.iter().map(|each| each.iter().map(DramaManager::Learned).collect());
        entrants.extend(methods.iter().map(Method::to_string).zip(learned));
        entrants.extend(self.saved.map(|policy| same(SAVED, DramaManager::Learned(policy))));
        entrants.extend(solution.as_ref().map(|solution| same("optimal", DramaManager::Exact(solution))));

        let baselines: Vec<_> = self.players.par_iter().map(|(_, player)| Baseline::new(story, player)).collect();
        let results = entrants.iter().map(|(name, managers)| {
            let mut by_player = self.players.iter().zip(&baselines).map(|((name, player), baseline)| {
                let scores = self.score(managers, player, baseline, story.variety);
                progress(jobs);
                (name.clone(), scores)
            });
            let others = entrants.iter().filter(|(other, _)| other != name && other != "none" && name != "none");
            let disagreement =
                |(other, theirs): &Entrant| (other.clone(), Disagreement::of(self, expected, managers, theirs));
            let dial = DIAL.iter().filter(|_| *name == Method::default().to_string() || name == SAVED);
            let results = Results {
                player: expected_name.clone(),
                scores: by_player.next()?.1,
                other_players: by_player.collect(),
                first_disagreement: others.map(disagreement).collect(),
                dial: dial.map(|variety| self.score(managers, expected, &baselines[0], *variety)).collect(),
            };
            Some((name.clone(), results))
        });
        ComparisonReport(results.flatten().collect())
    }

    fn score(&self, managers: &[DramaManager], player: &Player, baseline: &Baseline, variety: f32) -> Scores {
        let play = |(seed, manager): (&u64, &DramaManager)| {
            self.games_of(*seed).into_par_iter().map(|game| manager.play(self.story, player, variety, game)).collect()
        };
        Scores::of(self.story, baseline, variety, &self.seeds.iter().zip(managers).map(play).collect::<Vec<_>>())
    }

    /// The seeds of a seed's games, which every manager plays and none has trained on.
    fn games_of(&self, seed: u64) -> Vec<u64> {
        let mut random = fastrand::Rng::with_seed(!seed);
        (0..self.games).map(|_| random.u64(..)).collect()
    }
}
