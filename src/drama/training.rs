//! TD(λ) over simulated games, against the expected player or against SASCE's.

use super::manager::{DramaManager, Valued, choose};
use super::network::{BIAS, CREDIT, Layout, OUTPUT, Row, WIDTH, activation, add, slope};
use super::outlook::{Estimate, Outlook};
use super::player::{Odds, Player};
use super::points::Points;
use super::policy::{Policy, Scale};
use super::story::Story;
use super::telling::Telling;
use serde::{Deserialize, Serialize};

/// How many rows of the network the usual training adds up: about ten seconds' work.
const USUAL_WORK: usize = 900_000_000;
/// The most games in the usual training.
const USUAL_GAMES: usize = 100_000;
/// How many games the work of one is measured on.
const PILOT_GAMES: usize = 50;
/// How many games pass between changes to the weights.
const BATCH: u64 = 16;
/// How far a state's target looks past the next state.
const LAMBDA: f32 = 0.7;
/// The first learning rate. It falls evenly to nothing.
const RATE: f32 = 0.004;
/// How often the manager tries an option at random.
const EXPLORATION: f32 = 0.1;
/// Half of the games have a favourite ending, so that one policy serves every setting of the dial.
const VARIETY: f32 = 0.25;
/// SASCE's α, for values in standard deviations.
const DESIRE: f32 = 1.0;

/// Who plays the player in training.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The player model itself
    #[default]
    Td,
    /// A player who goes where the manager expects the best story
    SasceCooperative,
    /// A player who goes where it expects the worst
    SasceAdversarial,
    /// Either of those, at random at each move
    SasceMixed,
}

impl Method {
    /// SASCE's q: how often the player is adversarial.
    fn adversity(self) -> Option<f32> {
        match self {
            Self::Td => None,
            Self::SasceCooperative => Some(0.0),
            Self::SasceAdversarial => Some(1.0),
            Self::SasceMixed => Some(0.5),
        }
    }
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// How to train. The same story, player and settings give the same policy.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// Who plays the player.
    pub method: Method,
    /// How many games to play.
    pub games: u64,
    /// Seeds the first weights and the games.
    pub seed: u64,
}

/// How far training has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// How many games have been played.
    pub games: u64,
    /// The mean quality of the latest, random options and all.
    pub quality: f32,
}

/// A decision in a training game, and the state that came of it.
struct Step {
    next: Telling,
    estimate: Estimate,
    /// The expected value of the next state under the best option.
    expected: f32,
    explored: bool,
}

impl Training {
    /// How many games are enough for most stories; fewer for a large one, so that it takes no longer.
    pub fn usual_games(story: &Story) -> u64 {
        let (player, mut work) = (Player::explorer(story), 1);
        for seed in 0..PILOT_GAMES as u64 {
            DramaManager::None.play_while(story, &player, 0.0, seed, |telling, _| {
                let (ready, options) = (telling.ready.len(), telling.options(story).count());
                work += ready * (3 * options + telling.order().len() + ready) + story.actions.len();
                true
            });
        }
        (USUAL_WORK / work.div_ceil(PILOT_GAMES)).min(USUAL_GAMES) as u64
    }

    /// Learns a policy for a player, telling `report` of each batch of games.
    pub fn run(&self, story: &Story, player: &Player, mut report: impl FnMut(Progress)) -> Policy {
        let (layout, mut random) = (Layout::of(story), fastrand::Rng::with_seed(self.seed));
        let mut rows = vec![[0.0; WIDTH]; layout.rows()];
        rows[..layout.matrix()].iter_mut().flatten().for_each(|weight| *weight = (random.f32() - 0.5) * 0.3);
        let (scale, player) = (Scale::measure(story, player, &mut random), player.clone());
        let mut policy = Policy { method: self.method, games: 0, seed: self.seed, player, scale, rows };
        let mut trainer = Trainer::new(story, self.method, random);
        let mut optimiser = RmsProp::new(layout.rows());
        let mut quality = scale.mean;
        while policy.games < self.games {
            let rate = RATE * (1.0 - policy.games as f32 / self.games as f32);
            for _ in 0..BATCH.min(self.games - policy.games) {
                quality += 0.002 * (trainer.play(&policy) - quality);
                trainer.learn(&policy, &mut optimiser.gradient);
                policy.games += 1;
            }
            optimiser.step(&mut policy.rows, rate);
            report(Progress { games: policy.games, quality });
        }
        policy.rounded()
    }
}

/// Plays and learns from one game at a time, in buffers that it keeps.
struct Trainer<'a> {
    story: &'a Story,
    method: Method,
    random: fastrand::Rng,
    outlook: Outlook<'a>,
    options: Vec<Valued>,
    odds: Odds,
    steps: Vec<Step>,
}

impl<'a> Trainer<'a> {
    fn new(story: &'a Story, method: Method, random: fastrand::Rng) -> Self {
        let (outlook, odds) = (Outlook::new(story), Odds::default());
        Self { story, method, random, outlook, options: Vec::new(), odds, steps: Vec::new() }
    }

    /// Fills `steps`, and gives the game's quality.
    fn play(&mut self, policy: &Policy) -> f32 {
        let mut telling = Telling::begin(self.story, VARIETY, &mut self.random);
        self.steps.clear();
        self.outlook.restart();
        while !telling.is_over(self.story) {
            self.outlook.appraise(policy, &telling, &mut self.options);
            let best = choose(&self.options, 0.0, &mut self.random);
            let mut step = self.follow(policy, &telling, best);
            if self.random.f32() < EXPLORATION {
                let other = self.random.choice(&self.options).and_then(|(option, _)| *option);
                step =
                    Step { expected: step.expected, explored: other != best, ..self.follow(policy, &telling, other) };
            }
            telling = step.next.clone();
            self.steps.push(step);
        }
        self.story.quality(&telling)
    }

    /// Takes an option, and lets the training player answer.
    fn follow(&mut self, policy: &Policy, telling: &Telling, option: Option<usize>) -> Step {
        let (story, mut next) = (self.story, telling.clone());
        if let Some(point) = next.take(story, option) {
            let estimate = self.outlook.caused(policy, &next, point);
            return Step { next, estimate, expected: estimate.value, explored: false };
        }
        let reached = |point| self.outlook.reached(policy, &next, option, point);
        policy.player.weigh(story, &next, &mut self.odds);
        if let Some(adversity) = self.method.adversity() {
            // The paper's p ∝ exp(αβV), with a hinted state's β set so that the hint multiplies or divides the odds.
            let sign = if self.random.f32() < adversity { -1.0 } else { 1.0 };
            for (point, weight) in &mut self.odds.0 {
                let desire = DESIRE * reached(*point).value + next.pull(story, *point).ln();
                *weight = (sign * desire).clamp(-40.0, 40.0).exp();
            }
        }
        let point = self.odds.draw(&mut self.random).unwrap_or_default();
        let (estimate, expected) = (reached(point), self.odds.mean(|point| reached(point).value));
        Step { next: next.after(story, point), estimate, expected, explored: false }
    }

    /// Adds the gradient of the squared TD errors, from the last state back to the first.
    fn learn(&self, policy: &Policy, gradient: &mut [Row]) {
        let (layout, outputs) = (Layout::of(self.story), &policy.rows[OUTPUT]);
        // A cell of the precedence matrix stays set, so it takes the gradient of every later state.
        let (mut later, mut error) = ([0.0; WIDTH], 0.0);
        for pair in self.steps.windows(2).rev() {
            let (Step { next: state, estimate, .. }, following) = (&pair[0], &pair[1]);
            // An expectation in place of the one state that was drawn gives the same target with less noise.
            error = following.expected - estimate.value + if following.explored { 0.0 } else { LAMBDA * error };
            let back: Row = std::array::from_fn(|unit| error * outputs[unit] * slope(estimate.hidden[unit]));
            add(&mut gradient[OUTPUT], &estimate.hidden.map(activation), error);
            add(&mut gradient[CREDIT], &back, estimate.credit);
            add(&mut gradient[BIAS], &back, 1.0);
            layout.passing(self.story, state, |row| add(&mut gradient[row], &back, 1.0));
            add(&mut later, &back, 1.0);
            let last = state.last().unwrap_or_default();
            layout
                .lasting(state.happened - Points::only(last), last)
                .for_each(|row| add(&mut gradient[row], &later, 1.0));
        }
    }
}

/// Scales each weight's step by the size of its recent gradients, so that rare inputs learn too.
struct RmsProp {
    gradient: Vec<Row>,
    squares: Vec<Row>,
    steps: i32,
}

impl RmsProp {
    const MEMORY: f32 = 0.999;

    fn new(rows: usize) -> Self {
        Self { gradient: vec![[0.0; WIDTH]; rows], squares: vec![[0.0; WIDTH]; rows], steps: 0 }
    }

    fn step(&mut self, weights: &mut [Row], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let rate = rate * (1.0 - Self::MEMORY.powi(self.steps)).sqrt();
        let sums = self.gradient.as_flattened_mut().iter_mut().zip(self.squares.as_flattened_mut());
        for (weight, (gradient, square)) in weights.as_flattened_mut().iter_mut().zip(sums) {
            // The small constant keeps unused weights clear of subnormal numbers, which are slow.
            *square = Self::MEMORY * *square + (1.0 - Self::MEMORY) * (*gradient * *gradient + 1e-6);
            *weight += rate * std::mem::take(gradient) / square.sqrt();
        }
    }
}
