//! How likely is each reading? A small network over the evidence, trained on turns that the model had not seen.

use super::evidence::{CUE_COUNT, Evidence};
use super::keys::{add, dot, normalise};
use super::model::Draft;
use crate::moves::Part;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

const UNITS: usize = 16;
const EPOCHS: usize = 9;
const RATE: f32 = 0.014;

type Weights = [f32; CUE_COUNT];

/// The readings of one held-out turn, and which of them were right.
pub(super) struct Trial {
    pub drafts: Vec<Draft>,
    pub right: Vec<bool>,
    /// How many times it counts.
    pub weight: usize,
}

impl Trial {
    /// If no draft has the truth, "none of these" is right.
    pub fn new(drafts: Vec<Draft>, truth: &[Part], weight: usize) -> Self {
        let truth = if drafts.iter().any(|draft| draft.means(truth)) { truth } else { &[] };
        Self { right: drafts.iter().map(|draft| draft.means(truth)).collect(), drafts, weight }
    }
}

/// Corrects a first impression. Untrained, it changes nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Weigher {
    /// A row of weights for each unit, then one that bypasses them.
    rows: Vec<f32>,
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

    fn row(&self, unit: usize) -> &Weights {
        &self.rows.as_chunks::<CUE_COUNT>().0[unit]
    }

    fn hidden(&self, cues: &Weights) -> [f32; UNITS] {
        std::array::from_fn(|unit| (dot(self.row(unit), cues) + self.biases[unit]).max(0.0))
    }

    fn score(&self, evidence: &Evidence) -> f32 {
        let cues = evidence.scaled();
        evidence.first_impression() + dot(self.row(UNITS), &cues) + dot(&self.outputs, &self.hidden(&cues))
    }

    pub fn train(trials: &[&Trial]) -> Self {
        let mut random = Rng::with_seed(4);
        let units = std::iter::repeat_with(|| (random.f32() - 0.5) * 0.8).take(UNITS * CUE_COUNT);
        let mut weigher =
            Self { rows: units.chain([0.0; CUE_COUNT]).collect(), biases: [0.0; UNITS], outputs: [0.0; UNITS] };
        let mut order: Vec<_> = trials.iter().flat_map(|trial| std::iter::repeat_n(*trial, trial.weight)).collect();
        let mut pace = 1.0;
        for _ in 0..EPOCHS {
            random.shuffle(&mut order);
            for trial in &order {
                weigher.correct(trial, pace * RATE);
                pace -= 1.0 / (EPOCHS * order.len()) as f32;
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
            let rows = self.rows.as_chunks_mut::<CUE_COUNT>().0;
            add(&mut rows[UNITS], &cues, step);
            for unit in (0..UNITS).filter(|&unit| hidden[unit] > 0.0) {
                add(&mut rows[unit], &cues, step * self.outputs[unit]);
                self.biases[unit] += step * self.outputs[unit];
            }
            add(&mut self.outputs, &hidden, step);
        }
    }
}
