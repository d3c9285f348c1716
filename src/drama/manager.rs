//! The drama managers, and the choice among their options.

use super::exact::Solution;
use super::player::{Odds, Player};
use super::policy::Policy;
use super::search::Search;
use super::story::Story;
use super::telling::Telling;

/// A way of valuing the actions that are open.
#[derive(Clone, Copy, Debug)]
pub enum DramaManager<'a> {
    /// Never acts.
    None,
    /// SAS+, which expects this player. An effort of 1 decides within a millisecond.
    Search(&'a Player, usize),
    /// A policy from TD learning.
    Learned(&'a Policy),
    /// The best that can be done.
    Exact(&'a Solution),
}

/// An action, or doing nothing, with what the story is then expected to be worth.
pub type Valued = (Option<usize>, f32);

impl DramaManager<'_> {
    /// The options with their values; doing nothing comes first.
    pub fn appraise(&self, story: &Story, telling: &Telling, random: &mut fastrand::Rng) -> Vec<Valued> {
        let values = match *self {
            Self::None => vec![0.0],
            Self::Search(player, effort) => Search::appraise(story, player, telling, effort, random.u64(..)),
            Self::Learned(policy) => return policy.appraise(story, telling),
            Self::Exact(solution) => solution.appraise(telling),
        };
        telling.options(story).zip(values).collect()
    }

    /// A manager's own draws in a game, which leave the player's alone and do not depend on who else is asked.
    pub(super) fn chance(seed: u64, telling: &Telling) -> fastrand::Rng {
        fastrand::Rng::with_seed(!seed ^ (telling.order().len() as u64) << 32)
    }

    /// Manages a simulated game to its end.
    pub fn play(&self, story: &Story, player: &Player, variety: f32, seed: u64) -> Telling {
        self.play_while(story, player, variety, seed, |_, _| true)
    }

    /// The same, but stops short of a decision for which `goes_on` is false.
    pub fn play_while(
        &self,
        story: &Story,
        player: &Player,
        variety: f32,
        seed: u64,
        mut goes_on: impl FnMut(&Telling, Option<usize>) -> bool,
    ) -> Telling {
        let (mut odds, mut random) = (Odds::default(), fastrand::Rng::with_seed(seed));
        let mut telling = Telling::begin(story, variety, &mut random.fork());
        while !telling.is_over(story) {
            let mut own_random = Self::chance(seed, &telling);
            let option = choose(&self.appraise(story, &telling, &mut own_random), variety, &mut own_random);
            if !goes_on(&telling, option) {
                break;
            }
            if telling.take(story, option).is_none() {
                player.go_on(story, &mut telling, &mut odds, &mut random);
            }
        }
        telling
    }
}

/// Draws among the options that give up no more than `variety` of what the best one gains over doing nothing,
/// or over the worst one where something must be done.
pub fn choose(options: &[Valued], variety: f32, random: &mut fastrand::Rng) -> Option<usize> {
    let (best, most) = options.iter().copied().reduce(|best, next| if next.1 > best.1 { next } else { best })?;
    let worst = || options.iter().map(|(_, value)| *value).fold(most, f32::min);
    let idle = options.iter().find(|(option, _)| option.is_none()).map_or_else(worst, |(_, value)| *value);
    if variety == 0.0 || idle == most {
        return best;
    }
    let near = options.iter().filter(|(_, value)| most - value <= variety * (most - idle));
    random.choice(near.collect::<Vec<_>>())?.0
}
