//! Where two managers that guide the same game first choose differently.

use super::Comparison;
use super::scores::mean;
use crate::drama::manager::choose;
use crate::drama::{DramaManager, Player};
use crate::moves::Name;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;

/// How many of each seed's games are played for it.
const GAMES: usize = 50;

/// Both managers take their best options, whatever the variety.
#[derive(Debug, Serialize)]
pub struct Disagreement {
    /// How many plot points come first, on average. A game without one counts in full.
    pub after_plot_points: f32,
    /// The share of games without one.
    pub never: f32,
    pub commonest: Option<Difference>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Difference {
    /// The latest plot point; none at the start.
    pub after: Option<Name>,
    pub ours: Name,
    pub theirs: Name,
}

impl Disagreement {
    pub fn of(comparison: &Comparison, player: &Player, ours: &[DramaManager], theirs: &[DramaManager]) -> Self {
        let story = comparison.story;
        let play = |ours: &DramaManager, theirs: &DramaManager, game: u64| {
            let mut difference = None;
            let telling = ours.play_while(story, player, 0.0, game, |telling, option| {
                let mut random = DramaManager::chance(game, telling);
                let other = choose(&theirs.appraise(story, telling, &mut random), 0.0, &mut random);
                let after = telling.last().map(|point| story.plot[point].name.clone());
                difference = (other != option).then(|| Difference {
                    after,
                    ours: story.name_of(option),
                    theirs: story.name_of(other),
                });
                difference.is_none()
            });
            (telling.order().len(), difference)
        };
        let pairs = comparison.seeds.par_iter().zip(ours).zip(theirs);
        let games = pairs.flat_map_iter(|((seed, ours), theirs)| {
            comparison.games_of(*seed).into_iter().take(GAMES).map(move |game| play(ours, theirs, game))
        });
        let (games, mut counts): (Vec<_>, BTreeMap<_, usize>) = (games.collect(), BTreeMap::new());
        games
            .iter()
            .filter_map(|(_, it)| it.as_ref())
            .for_each(|difference| *counts.entry(difference).or_default() += 1);
        Self {
            after_plot_points: mean(games.iter().map(|(length, _)| *length as f32)),
            never: mean(games.iter().map(|(_, difference)| f32::from(u8::from(difference.is_none())))),
            commonest: counts.into_iter().max_by_key(|(_, count)| *count).map(|(difference, _)| difference.clone()),
        }
    }
}
