//! Player models: how likely each open plot point is to come next.

use super::points::{MAX_PLOT_POINTS, Points};
use super::story::Story;
use super::telling::Telling;
use serde::{Deserialize, Serialize};

/// How many times likelier a player in a hurry is to head for the nearest ending.
const HASTE: f32 = 8.0;
/// How many passes fitting makes over the recorded choices.
const FITTING_PASSES: usize = 100;

/// A plot point's odds are its appeal, times its hints' strength to the power of `heed`, times `haste` if it is on
/// the shortest way to an ending.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// For each plot point.
    pub appeal: Vec<f32>,
    /// 1 takes hints as the author expects, and 0 ignores them.
    pub heed: f32,
    /// 1 is in no hurry.
    pub haste: f32,
}

/// A plot point that a player made happen, with the telling just before it.
pub type Choice = (Telling, usize);

/// Open plot points, each with a weight. Kept and filled again, so that games allocate nothing.
#[derive(Clone, Debug, Default)]
pub struct Odds(pub Vec<(usize, f32)>);

impl Odds {
    pub fn total(&self) -> f32 {
        self.0.iter().map(|(_, weight)| weight).sum()
    }

    pub fn draw(&self, random: &mut fastrand::Rng) -> Option<usize> {
        let mut left = random.f32() * self.total();
        let drawn = self.0.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        drawn.or(self.0.last()).map(|(point, _)| *point)
    }

    /// The expectation of a value of the plot point.
    pub fn mean(&self, mut value: impl FnMut(usize) -> f32) -> f32 {
        self.0.iter().map(|(point, weight)| weight * value(*point)).sum::<f32>() / self.total()
    }
}

impl Player {
    /// The paper's: chooses evenly, but for hints.
    pub fn explorer(story: &Story) -> Self {
        Self { appeal: vec![1.0; story.plot.len()], heed: 1.0, haste: 1.0 }
    }

    /// Heads for the nearest ending.
    pub fn hurried(story: &Story) -> Self {
        Self { haste: HASTE, ..Self::explorer(story) }
    }

    /// Ignores hints.
    pub fn heedless(story: &Story) -> Self {
        Self { heed: 0.0, ..Self::explorer(story) }
    }

    /// The likeliest player to have made these choices, under a prior centred on the explorer.
    pub fn fitted(story: &Story, choices: &[Choice]) -> Self {
        // A conditional logit. The parameters are the logarithm of each appeal, then heed less 1, then log haste.
        let count = story.plot.len();
        let player = |parameters: &[f32]| Self {
            appeal: parameters[..count].iter().map(|it| it.exp()).collect(),
            heed: 1.0 + parameters[count],
            haste: parameters[count + 1].exp(),
        };
        let open = |telling: &Telling| {
            let way = shortest_way(story, telling);
            Vec::from_iter(telling.open().iter().map(|point| (point, telling.pull(story, point), way.contains(point))))
        };
        let choices: Vec<_> = choices.iter().map(|(telling, chosen)| (open(telling), *chosen)).collect();
        let (mut parameters, of) = (vec![0.0_f32; count + 2], |is_so: bool| f32::from(u8::from(is_so)));
        for _ in 0..FITTING_PASSES {
            let current = player(&parameters);
            let mut slopes: Vec<_> = parameters.iter().map(|parameter| -parameter).collect();
            let mut curvatures = vec![1.0; parameters.len()];
            for (open, chosen) in &choices {
                let total: f32 = open.iter().map(|&(point, pull, on_way)| current.odds(point, pull, on_way)).sum();
                for &(point, pull, on_way) in open {
                    let chance = current.odds(point, pull, on_way) / total;
                    for (index, feature) in [(point, 1.0), (count, pull.ln()), (count + 1, of(on_way))] {
                        slopes[index] += feature * (of(point == *chosen) - chance);
                        curvatures[index] += feature * feature * chance;
                    }
                }
            }
            // Half of Newton's step in each parameter alone, since all move at once.
            for ((parameter, slope), curvature) in parameters.iter_mut().zip(slopes).zip(curvatures) {
                *parameter += (0.5 * slope / curvature).clamp(-0.5, 0.5);
            }
        }
        player(&parameters)
    }

    pub(super) fn weigh(&self, story: &Story, telling: &Telling, odds: &mut Odds) {
        let way = if self.haste == 1.0 { Points::default() } else { shortest_way(story, telling) };
        odds.0.clear();
        odds.0.extend(telling.open().iter().map(|point| {
            let pull = if telling.hinted.contains(point) { telling.pull(story, point) } else { 1.0 };
            (point, self.odds(point, pull, way.contains(point)))
        }));
    }

    fn odds(&self, point: usize, pull: f32, on_way: bool) -> f32 {
        let pull = if pull == 1.0 { pull } else { pull.powf(self.heed) };
        self.appeal[point] * pull * if on_way { self.haste } else { 1.0 }
    }

    /// Makes one open plot point happen.
    pub(super) fn go_on(&self, story: &Story, telling: &mut Telling, odds: &mut Odds, random: &mut fastrand::Rng) {
        self.weigh(story, telling, odds);
        odds.draw(random).into_iter().for_each(|point| telling.reach(story, point));
    }
}

/// The plot points still to come before the nearest ending, and that ending. Each takes its own shortest way.
fn shortest_way(story: &Story, telling: &Telling) -> Points {
    let (mut ways, mut reached) = ([Points::default(); MAX_PLOT_POINTS], telling.happened);
    loop {
        let before = reached;
        for point in (story.all() - before - telling.denied).iter() {
            let possible = story.plot[point].needs.0.iter();
            let possible =
                possible.filter(|way| (way.after - before).is_empty() && !way.before.meets(telling.happened));
            let joined = possible.map(|way| way.after.iter().fold(Points::only(point), |all, step| all | ways[step]));
            if let Some(shortest) = joined.min_by_key(|way| way.len()) {
                ways[point] = shortest;
                reached.set(point, true);
            }
        }
        if reached == before {
            return (story.endings & reached)
                .iter()
                .map(|end| ways[end])
                .min_by_key(|way| way.len())
                .unwrap_or_default();
        }
    }
}
