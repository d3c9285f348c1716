//! What does a wording mean that the corpus lacks? Linear discriminant analysis of sentence embeddings.
//!
//! This is a second opinion on the network's, for those who have installed a sentence encoder.

use super::keys::{add, dot, normalise};
use super::network::Opinion;
use super::sentence::Token;
use super::shapes::Shapes;
use crate::moves::Name;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Turns sentences into vectors that lie close together when they mean much the same.
pub trait SentenceEncoder: std::fmt::Debug + Send + Sync {
    /// One vector of unit length for each sentence of folded words and commas, all of one size; `None` if it fails.
    fn encode(&self, sentences: &[String]) -> Option<Vec<Vec<f32>>>;
}

/// A set whose score is this far below the best is as good as ruled out.
const HOPELESS: f32 = -40.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sense {
    /// Each signature set's weights and bias.
    sets: FxHashMap<Name, (Vec<f32>, f32)>,
    /// How much the network's opinion counts, and how much this one.
    blend: [f32; 2],
}

/// Tokens as a sentence for the encoder.
pub(super) fn text(tokens: &[Token]) -> String {
    tokens.iter().flat_map(|token| [if token.after_pause { ", " } else { " " }, &token.text]).skip(1).collect()
}

impl Sense {
    /// Learns from sentences' vectors, each with the name of its set.
    pub fn train(examples: &[(&[f32], &Name)]) -> Self {
        let size = examples.first().map_or(0, |(vector, _)| vector.len());
        let mut means = FxHashMap::<&Name, (Vec<f32>, f32)>::default();
        for &(vector, name) in examples {
            let (mean, count) = means.entry(name).or_insert_with(|| (vec![0.0; size], 0.0));
            *count += 1.0;
            mean.iter_mut().zip(vector).for_each(|(mean, value)| *mean += (value - *mean) / *count);
        }
        let mut spread: Vec<_> = (1..=size).map(|length| vec![0.0; length]).collect();
        for (vector, name) in examples {
            let mut apart = vector.to_vec();
            add(&mut apart, &means[name].0, -1.0);
            spread.iter_mut().zip(&apart).for_each(|(row, scale)| add(row, &apart, scale / examples.len() as f32));
        }
        // Adding the mean variance in every direction keeps a few examples from being trusted too far.
        let variance = spread.iter().filter_map(|row| row.last()).sum::<f32>() / size as f32 + 1e-4;
        spread.iter_mut().filter_map(|row| row.last_mut()).for_each(|diagonal| *diagonal += variance);
        factorise(&mut spread);
        let discriminant = |(name, (mean, _)): (&Name, (Vec<f32>, f32))| {
            let weights = solve(&spread, mean.clone());
            let bias = -0.5 * dot(&weights, &mean);
            (name.clone(), (weights, bias))
        };
        Self { sets: means.into_iter().map(discriminant).collect(), blend: [1.0, 0.0] }
    }

    pub fn blending(self, blend: [f32; 2]) -> Self {
        Self { blend, ..self }
    }

    /// How well a sentence's vector suits each shape; 0 at best.
    pub fn scores(&self, vector: &[f32], shapes: &Shapes) -> Vec<f32> {
        let score = |name| self.sets.get(name).map(|(weights, bias)| dot(weights, vector) + bias);
        let sets: Vec<_> = shapes.sets.keys().map(score).collect();
        let best = sets.iter().flatten().copied().fold(f32::MIN, f32::max);
        let of_set = |(set, _): &(usize, _)| sets[*set].map_or(HOPELESS / 2.0, |score| (score - best).max(HOPELESS));
        shapes
            .all()
            .iter()
            .map(|shape| shape.frames.iter().map(of_set).sum::<f32>() / shape.frames.len() as f32)
            .collect()
    }

    pub fn revise(&self, opinion: &mut Opinion, scores: &[f32]) {
        opinion.shapes = blended(self.blend, &opinion.shapes, scores);
    }
}

fn blended([own, sense]: [f32; 2], opinion: &[f32], scores: &[f32]) -> Vec<f32> {
    let mut blended: Vec<_> =
        opinion.iter().zip(scores).map(|(opinion, score)| own * opinion + sense * score).collect();
    normalise(&mut blended);
    blended
}

/// The blend that best foretells held-out turns, given each one's opinion, scores and right shape.
pub(super) fn best_blend(held_out: &[(Vec<f32>, Vec<f32>, usize)]) -> [f32; 2] {
    let loss = |blend| {
        held_out.iter().map(|(opinion, scores, right)| -blended(blend, opinion, scores)[*right].max(-12.0)).sum::<f32>()
    };
    let blends = [0.4, 0.55, 0.7, 0.85]
        .into_iter()
        .flat_map(|own| [0.07, 0.11, 0.16, 0.22, 0.3, 0.45].map(|sense| [own, sense]));
    let tried = [[1.0, 0.0]].into_iter().chain(blends).map(|blend| (blend, loss(blend)));
    tried.min_by(|a, b| a.1.total_cmp(&b.1)).map_or([1.0, 0.0], |(blend, _)| blend)
}

/// Cholesky's factorisation of a symmetric matrix, given and left as its lower triangle.
fn factorise(matrix: &mut [Vec<f32>]) {
    for at in 0..matrix.len() {
        let (done, [row, ..]) = matrix.split_at_mut(at) else { return };
        for (column, earlier) in done.iter().enumerate() {
            row[column] = (row[column] - dot(&row[..column], earlier)) / earlier[column];
        }
        row[at] = (row[at] - dot(&row[..at], row)).sqrt();
    }
}

/// Solves the system that has this factor.
fn solve(factor: &[Vec<f32>], mut vector: Vec<f32>) -> Vec<f32> {
    for (at, row) in factor.iter().enumerate() {
        vector[at] = (vector[at] - dot(&vector[..at], row)) / row[at];
    }
    for (at, row) in factor.iter().enumerate().rev() {
        vector[at] /= row[at];
        let solved = vector[at];
        add(&mut vector[..at], row, -solved);
    }
    vector
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_a_symmetric_system() {
        let mut matrix = vec![vec![4.0], vec![2.0, 5.0], vec![0.0, 1.0, 3.0]];
        factorise(&mut matrix);
        let solved = solve(&matrix, vec![8.0, 15.0, 11.0]);
        assert!(solved.iter().zip([1.0, 2.0, 3.0]).all(|(found, wanted)| (found - wanted).abs() < 1e-4));
    }
}
