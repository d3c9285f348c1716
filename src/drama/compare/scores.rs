//! Percentiles, their intervals over seeds, and histograms.

use crate::drama::{DramaManager, Features, Player, Story, Telling};
use crate::moves::Name;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::collections::BTreeMap;

/// How many unmanaged games a baseline holds.
const BASELINE_GAMES: u64 = 20_000;
/// Qualities closer than this are tied: they differ only by rounding.
const TIE: f32 = 1e-5;
/// How many equal bins a histogram has, from quality 0 to 1.
pub const BINS: usize = 50;
/// Student's t at 97.5%, from one degree of freedom up. Past the table, the last is a little too wide.
const STUDENT: [f32; 20] = [
    12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160, 2.145, 2.131, 2.120,
    2.110, 2.101, 2.093, 2.086,
];

/// The qualities of one player's unmanaged games, in order.
#[derive(Debug)]
pub struct Baseline(Vec<f32>);

impl Baseline {
    /// Plays the games.
    pub fn new(story: &Story, player: &Player) -> Self {
        let play = |seed| story.quality(&DramaManager::None.play(story, player, 0.0, seed));
        Self(sorted((0..BASELINE_GAMES).map(play).collect()))
    }

    /// The percentage of unmanaged games that are worse than this, with ties counted as half.
    pub fn percentile(&self, quality: f32) -> f32 {
        let (worse, no_better) =
            (self.0.partition_point(|it| *it < quality - TIE), self.0.partition_point(|it| *it <= quality + TIE));
        50.0 * (worse + no_better) as f32 / self.0.len() as f32
    }
}

/// How one manager did with one player. Each percentile is the mean of the seeds' own.
#[derive(Debug, Serialize)]
pub struct Scores {
    pub mean_percentile: f32,
    /// At 95%; none for a single seed.
    pub mean_interval: Option<[f32; 2]>,
    pub median_percentile: f32,
    pub median_interval: Option<[f32; 2]>,
    pub mean_quality: f32,
    pub variety: f32,
    pub games: usize,
    /// How many different sequences of plot points the games had.
    pub distinct_stories: usize,
    /// The share of a game's consecutive plot points that the next game of its seed has too.
    pub overlap: f32,
    /// How many games ended with each plot point.
    pub endings: BTreeMap<Name, usize>,
    pub features: Features,
    pub histogram: Vec<usize>,
}

impl Scores {
    pub fn of(story: &Story, baseline: &Baseline, variety: f32, by_seed: &[Vec<Telling>]) -> Self {
        let qualities: Vec<_> =
            by_seed.iter().map(|games| sorted(games.iter().map(|it| story.quality(it)).collect())).collect();
        let over_seeds = |summary: fn(&[f32]) -> f32| {
            with_interval(&qualities.iter().map(|each| baseline.percentile(summary(each))).collect::<Vec<_>>())
        };
        let (mean_percentile, mean_interval) = over_seeds(|each| mean(each.iter().copied()));
        let (median_percentile, median_interval) = over_seeds(median);
        let (games, mut endings, mut histogram) = (by_seed.iter().flatten(), BTreeMap::new(), vec![0; BINS]);
        for last in games.clone().filter_map(Telling::last) {
            *endings.entry(story.plot[last].name.clone()).or_default() += 1;
        }
        qualities.iter().flatten().for_each(|quality| histogram[((quality * BINS as f32) as usize).min(BINS - 1)] += 1);
        let features: Vec<_> = games.clone().map(|game| story.features(game).each()).collect();
        Self {
            mean_percentile,
            mean_interval,
            median_percentile,
            median_interval,
            mean_quality: mean(qualities.iter().flatten().copied()),
            variety,
            games: features.len(),
            distinct_stories: games.map(Telling::order).collect::<FxHashSet<_>>().len(),
            overlap: mean(by_seed.iter().flat_map(|games| games.windows(2)).map(|pair| overlap(&pair[0], &pair[1]))),
            endings,
            features: Features::from_each(std::array::from_fn(|at| mean(features.iter().map(|each| each[at])))),
            histogram,
        }
    }
}

fn overlap(one: &Telling, other: &Telling) -> f32 {
    mean(one.order().windows(2).map(|pair| f32::from(u8::from(other.order().windows(2).any(|theirs| theirs == pair)))))
}

fn sorted(mut values: Vec<f32>) -> Vec<f32> {
    values.sort_by(f32::total_cmp);
    values
}

/// 0 for no values.
pub fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / f64::max(count, 1.0)) as f32
}

fn median(sorted: &[f32]) -> f32 {
    mean([sorted.len().saturating_sub(1) / 2, sorted.len() / 2].iter().filter_map(|at| sorted.get(*at).copied()))
}

fn with_interval(percentiles: &[f32]) -> (f32, Option<[f32; 2]>) {
    let (centre, freedom) = (mean(percentiles.iter().copied()), percentiles.len().saturating_sub(1));
    let error = (mean(percentiles.iter().map(|it| (it - centre).powi(2))) / freedom as f32).sqrt();
    let margin = STUDENT.iter().take(freedom).next_back().map(|t| t * error);
    (centre, margin.map(|margin| [(centre - margin).max(0.0), (centre + margin).min(100.0)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_count_as_half() {
        let baseline = Baseline(vec![0.1, 0.5, 0.5, 0.9]);
        assert_eq!([0.0, 0.3, 0.5, 0.500_001, 1.0].map(|it| baseline.percentile(it)), [0.0, 25.0, 50.0, 50.0, 100.0]);
    }

    #[test]
    fn intervals_are_students() {
        // From scipy.stats.t.interval.
        let (centre, interval) = with_interval(&[80.0, 82.0, 84.0, 90.0]);
        let [low, high] = interval.unwrap();
        assert!(centre == 84.0 && (low - 77.125).abs() < 0.01 && (high - 90.875).abs() < 0.01, "{interval:?}");
        assert_eq!(with_interval(&[80.0]), (80.0, None));
    }
}
