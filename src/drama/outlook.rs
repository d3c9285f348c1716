//! What a policy expects of each option: the value of the states that can follow, weighted by the player's odds.

use super::manager::Valued;
use super::network::{self, BIAS, CREDIT, Layout, OUTPUT, Row, WIDTH, add};
use super::player::Odds;
use super::points::{MAX_PLOT_POINTS, Points};
use super::policy::Policy;
use super::story::Story;
use super::telling::Telling;

/// A state that may come next, as it would be if the manager did nothing.
#[derive(Clone, Copy)]
struct Successor {
    /// The inputs of the hidden units, less the credit's.
    hidden: Row,
    /// What its plot points have gained.
    gained: f32,
    ready: Points,
}

/// Looks one plot point ahead. Values are in standard deviations from the mean of unmanaged play.
pub struct Outlook<'a> {
    story: &'a Story,
    layout: Layout,
    /// The inputs of the hidden units from the precedence matrix so far.
    lasting: Row,
    gained: f32,
    /// The plot points that `lasting` and `gained` cover.
    covered: Points,
    successors: [Successor; MAX_PLOT_POINTS],
    odds: Odds,
}

/// A state as the network saw it.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub hidden: Row,
    pub credit: f32,
    pub value: f32,
}

impl<'a> Outlook<'a> {
    /// For one game, throughout which the policy must stay the same.
    pub fn new(story: &'a Story) -> Self {
        let (lasting, covered, odds) = ([0.0; WIDTH], Points::default(), Odds::default());
        let successors = [Successor { hidden: lasting, gained: 0.0, ready: covered }; _];
        Self { story, layout: Layout::of(story), lasting, gained: 0.0, covered, successors, odds }
    }

    /// Forgets the game, to begin another.
    pub fn restart(&mut self) {
        (self.lasting, self.gained, self.covered) = ([0.0; WIDTH], 0.0, Points::default());
    }

    /// Catches up with the telling, and fills `options` with its options and their values.
    pub fn appraise(&mut self, policy: &Policy, telling: &Telling, options: &mut Vec<Valued>) {
        let (story, layout, order) = (self.story, self.layout, telling.order());
        for at in self.covered.len()..order.len() {
            let point = usize::from(order[at]);
            layout.lasting(self.covered, point).for_each(|row| add(&mut self.lasting, &policy.rows[row], 1.0));
            self.gained += story.gain(&order[..at], order[at], policy.scale.length);
            self.covered.set(point, true);
        }
        for point in telling.ready.iter() {
            let (next, mut hidden) = (telling.after(story, point), self.lasting);
            let mut set = |row: usize| add(&mut hidden, &policy.rows[row], 1.0);
            layout.lasting(telling.happened, point).chain([BIAS]).for_each(&mut set);
            layout.passing(story, &next, set);
            let gained = self.gained + story.gain(order, point as u8, policy.scale.length);
            self.successors[point] = Successor { hidden, gained, ready: next.ready };
        }
        options.clear();
        let mut odds = std::mem::take(&mut self.odds);
        for option in telling.options(story) {
            let mut after = telling.clone();
            let value = match after.take(story, option) {
                Some(point) => self.caused(policy, &after, point).value,
                None => {
                    policy.player.weigh(story, &after, &mut odds);
                    odds.mean(|point| self.reached(policy, &after, option, point).value)
                }
            };
            options.push((option, value));
        }
        self.odds = odds;
    }

    /// The state in which the manager has just caused a plot point.
    pub fn caused(&self, policy: &Policy, after: &Telling, point: usize) -> Estimate {
        if after.is_over(self.story) {
            return self.finished(policy, after);
        }
        let Successor { hidden, gained, .. } = self.successors[point];
        estimate(policy, hidden, policy.scale.credit(gained - self.story.cost(after), after.order().len()))
    }

    /// The state that follows if the player reaches `point`, once the manager has taken `option`.
    #[inline]
    pub fn reached(&self, policy: &Policy, after: &Telling, option: Option<usize>, point: usize) -> Estimate {
        let (story, Successor { mut hidden, gained, ready }) = (self.story, self.successors[point]);
        if story.endings.contains(point) || (ready - after.denied).is_empty() {
            return self.finished(policy, &after.after(story, point));
        }
        if let Some(action) = option.filter(|action| story.actions[*action].target != point) {
            add(&mut hidden, &policy.rows[self.layout.in_force(action)], 1.0);
        }
        let cost = story.cost(after) + story.weights.choices * (1.0 - after.share_open());
        estimate(policy, hidden, policy.scale.credit(gained - cost, after.order().len() + 1))
    }

    fn finished(&self, policy: &Policy, telling: &Telling) -> Estimate {
        Estimate { hidden: [0.0; WIDTH], credit: 0.0, value: policy.scale.standardise(self.story.worth(telling)) }
    }
}

/// The network learns only what the credit so far does not tell.
#[inline]
fn estimate(policy: &Policy, mut hidden: Row, credit: f32) -> Estimate {
    add(&mut hidden, &policy.rows[CREDIT], credit);
    Estimate { hidden, credit, value: credit + network::output(&hidden, &policy.rows[OUTPUT]) }
}
