//! SAS+: expectimax search, cut off where sampling takes over.

use super::player::{Odds, Player};
use super::points::Points;
use super::story::Story;
use super::telling::Telling;

/// How many open plot points the samples of one decision may weigh, at an effort of 1: well under a millisecond's work.
const WORK: usize = 100_000;
/// What a step of a sample costs besides, in the same unit.
const STEP_WORK: usize = 6;
/// The search goes deeper only where each leaf would still get this many samples.
const SAMPLES_PER_LEAF: usize = 8;

/// Searches at full width for as deep as its samples allow.
pub struct Search<'a> {
    story: &'a Story,
    player: &'a Player,
    /// Every leaf samples with the same draws, so that luck does not pass for a difference between actions.
    seed: u64,
    odds: Odds,
}

impl<'a> Search<'a> {
    /// The value of each option.
    pub fn appraise(story: &'a Story, player: &'a Player, telling: &Telling, effort: usize, seed: u64) -> Vec<f32> {
        let left = (story.all() - telling.happened).len();
        let samples = effort * WORK / (left * (telling.ready.len() + STEP_WORK)).max(STEP_WORK * STEP_WORK);
        Self { story, player, seed, odds: Odds::default() }.options(telling, samples)
    }

    fn options(&mut self, telling: &Telling, samples: usize) -> Vec<f32> {
        let options: Vec<_> = telling.options(self.story).collect();
        let each = (samples / options.len()).max(1);
        let goes_deeper = each >= telling.ready.len() * options.len() * SAMPLES_PER_LEAF;
        let value = |option: &Option<usize>| {
            let mut after = telling.clone();
            let is_caused = after.take(self.story, *option).is_some();
            if !goes_deeper {
                return self.sample(after, each);
            }
            if is_caused {
                return self.best(&after, each);
            }
            let mut odds = Odds::default();
            self.player.weigh(self.story, &after, &mut odds);
            odds.mean(|point| self.best(&after.after(self.story, point), each / odds.0.len()))
        };
        options.iter().map(value).collect()
    }

    fn best(&mut self, telling: &Telling, samples: usize) -> f32 {
        if telling.is_over(self.story) {
            return self.story.worth(telling);
        }
        self.options(telling, samples).into_iter().fold(f32::MIN, f32::max)
    }

    /// The mean quality of unmanaged continuations. As in the paper, temporary denials are lifted for them.
    fn sample(&mut self, start: Telling, samples: usize) -> f32 {
        let mut seeds = fastrand::Rng::with_seed(self.seed);
        let qualities = (0..samples).map(|_| {
            let (mut telling, mut random) = (start.clone(), seeds.fork());
            while !telling.is_over(self.story) {
                self.player.go_on(self.story, &mut telling, &mut self.odds, &mut random);
                // The plot point that the action bears on has been drawn; the cutoff lies here.
                telling.suspended = Points::default();
            }
            self.story.worth(&telling)
        });
        qualities.sum::<f32>() / samples as f32
    }
}
