//! How likely is each reading? A small network over the evidence, trained on turns that the model had not seen.

use super::evidence::{CUE_COUNT, Evidence};
use super::keys::{add, dot, normalise};
use super::model::Draft;
use crate::moves::Part;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

const UNITS: usize = 16;

type Weights = [f32; CUE_COUNT];

/// The readings of one held-out turn, and which of them were right.
pub(super) struct Trial {
    pub drafts: Vec<Draft>,
    pub right: Vec<bool>,
}

impl Trial {
    /// If no draft has the truth, "none of these" is right.
    pub fn new(drafts: Vec<Draft>, truth: &[Part]) -> Self {
        let truth = if drafts.iter().any(|draft| draft.means(truth)) { truth } else { &[] };
        Self { right: drafts.iter().map(|draft| draft.means(truth)).collect(), drafts }
    }
}

/// Corrects a first impression. Untrained, it changes nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Weigher {
    direct: Weights,
    units: [Weights; UNITS],
    biases: [f32; UNITS],
    outputs: [f32; UNITS],
}

impl Weigher {
    /// The log-probability of each reading.
    pub fn weigh(&self, drafts: &[Draft]) -> Vec<f32> {
        let mut scores: Vec<_> = drafts.iter().map(|draft| self.score(&draft.evidence)).collect();
        normalise(&mut scores);
        scores
    }

    fn hidden(&self, cues: &Weights) -> [f32; UNITS] {
        std::array::from_fn(|unit| (dot(&self.units[unit], cues) + self.biases[unit]).max(0.0))
    }

    fn score(&self, evidence: &Evidence) -> f32 {
        let cues = evidence.scaled();
        evidence.first_impression() + dot(&self.direct, &cues) + dot(&self.outputs, &self.hidden(&cues))
    }

    pub fn train(trials: &[&Trial]) -> Self {
        let mut random = Rng::with_seed(4);
        let mut weigher = Self::default();
        weigher.units.as_flattened_mut().iter_mut().for_each(|weight| *weight = (random.f32() - 0.5) * 0.8);
        let epochs = 6;
        let (mut order, mut pace) = (trials.to_vec(), 1.0);
        for _ in 0..epochs {
            random.shuffle(&mut order);
            for trial in &order {
                weigher.correct(trial, pace * 0.01);
                pace -= 1.0 / (epochs * trials.len()) as f32;
            }
        }
        weigher
    }

    fn correct(&mut self, trial: &Trial, rate: f32) {
        let scores = self.weigh(&trial.drafts);
        let mut among_right: Vec<_> =
            scores.iter().zip(&trial.right).map(|(score, right)| if *right { *score } else { f32::MIN }).collect();
        normalise(&mut among_right);
        for ((Draft { evidence, .. }, score), wanted) in trial.drafts.iter().zip(scores).zip(among_right) {
            let step = rate * (wanted.exp() - score.exp());
            if step.abs() < rate * 1e-3 {
                continue;
            }
            let cues = evidence.scaled();
            let hidden = self.hidden(&cues);
            add(&mut self.direct, &cues, step);
            for unit in (0..UNITS).filter(|&unit| hidden[unit] > 0.0) {
                add(&mut self.units[unit], &cues, step * self.outputs[unit]);
                self.biases[unit] += step * self.outputs[unit];
            }
            add(&mut self.outputs, &hidden, step);
        }
    }
}
