//! Full expectimax, for stories that are small enough.

use super::player::{Odds, Player};
use super::story::Story;
use super::telling::Telling;
use rustc_hash::FxHashMap;

/// The most tellings, finished or not, that are visited before giving up.
const MAX_VISITS: usize = 1_000_000;

/// The best play from every state of a story.
#[derive(Debug)]
pub struct Solution {
    /// The value of each option, in each state where the manager is to act.
    values: FxHashMap<Telling, Vec<f32>>,
    visits: usize,
    /// The expected quality under the best policy, with no favourite ending.
    pub optimum: f32,
}

impl Solution {
    /// `None` if the story has too many states.
    pub fn new(story: &Story, player: &Player) -> Option<Self> {
        let mut solution = Self { values: FxHashMap::default(), visits: 0, optimum: 0.0 };
        solution.optimum = solution.value(story, player, Telling::new(story))?;
        for ending in story.endings.iter() {
            solution.value(story, player, Telling::favouring(story, Some(ending)))?;
        }
        Some(solution)
    }

    pub(super) fn appraise(&self, telling: &Telling) -> Vec<f32> {
        self.values.get(telling).cloned().unwrap_or_default()
    }

    fn value(&mut self, story: &Story, player: &Player, telling: Telling) -> Option<f32> {
        self.visits = Some(self.visits + 1).filter(|visits| *visits <= MAX_VISITS)?;
        if telling.is_over(story) {
            return Some(story.worth(&telling));
        }
        if !self.values.contains_key(&telling) {
            let values = telling.options(story).map(|option| {
                let (mut after, mut odds) = (telling.clone(), Odds::default());
                if after.take(story, option).is_some() {
                    return self.value(story, player, after);
                }
                player.weigh(story, &after, &mut odds);
                let mut weighted =
                    |&(point, weight)| Some(weight * self.value(story, player, after.after(story, point))?);
                Some(odds.0.iter().map(&mut weighted).sum::<Option<f32>>()? / odds.total())
            });
            let values = values.collect::<Option<_>>()?;
            self.values.insert(telling.clone(), values);
        }
        self.values.get(&telling)?.iter().copied().reduce(f32::max)
    }
}
