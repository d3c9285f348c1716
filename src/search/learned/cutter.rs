//! Where does one thing end and the next begin? A logistic model of the gaps between words.

use super::keys::{Key, key};
use super::sentence::Token;
use fastrand::Rng;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The most places at which one sentence may be cut.
const MAX_CUTS: usize = 5;

/// A gap with lower log-odds than this is not tried.
const UNLIKELY: f32 = -3.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cutter {
    weights: FxHashMap<Key, f32>,
}

/// Features of the gap before the token at `at`.
fn features(tokens: &[Token], at: usize) -> [Key; 12] {
    let word = |offset| at.checked_add_signed(offset).and_then(|at| tokens.get(at)).map_or(0, |token| token.key);
    let pause = tokens[at].after_pause;
    [
        key(('p', pause)),
        key(('a', word(-1))),
        key(('b', word(0))),
        key(('c', word(-2), word(-1))),
        key(('d', word(0), word(1))),
        key(('e', word(-1), word(0))),
        key(('f', pause, word(0))),
        key(('g', pause, word(-1))),
        key(('h', word(0), word(1), word(2))),
        key(('i', word(-3), word(-2), word(-1))),
        key(('j', word(1))),
        key(('k', at.min(4), (tokens.len() - at).min(4))),
    ]
}

impl Cutter {
    fn log_odds(&self, features: &[Key]) -> f32 {
        features.iter().filter_map(|feature| self.weights.get(feature)).sum::<f32>() + UNLIKELY - 0.1
    }

    /// The likeliest places to cut, in order, each with its log-odds.
    pub fn cuts(&self, tokens: &[Token]) -> Vec<(usize, f32)> {
        if self.weights.is_empty() {
            return Vec::new();
        }
        // A negation stays with the value that it refuses.
        let gaps = (1..tokens.len())
            .filter(|&at| !tokens[at..].iter().take_while(|token| !token.is_negation).any(|token| token.negated));
        let mut cuts: Vec<_> = gaps.map(|at| (at, self.log_odds(&features(tokens, at)))).collect();
        cuts.retain(|(_, odds)| *odds > UNLIKELY);
        cuts.sort_by(|a, b| b.1.total_cmp(&a.1));
        cuts.truncate(MAX_CUTS);
        cuts.sort_by_key(|(at, _)| *at);
        cuts
    }

    /// Learns from sentences and the places where they were joined.
    pub fn train<'a>(sentences: impl Iterator<Item = (&'a [Token], &'a [usize])>) -> Self {
        const EPOCHS: usize = 4;
        let gaps = |(tokens, joins): (&'a [Token], &'a [usize])| {
            (1..tokens.len()).map(move |at| (features(tokens, at), joins.contains(&at)))
        };
        let mut gaps: Vec<_> = sentences.flat_map(gaps).collect();
        let (mut cutter, mut random) = (Self::default(), Rng::with_seed(3));
        for epoch in 0..EPOCHS {
            random.shuffle(&mut gaps);
            let rate = 0.15 * (1.0 - epoch as f32 / EPOCHS as f32);
            for (features, is_join) in &gaps {
                let error = f32::from(*is_join) - 1.0 / (1.0 + (-cutter.log_odds(features)).exp());
                if error.abs() > 0.04 {
                    features.iter().for_each(|feature| *cutter.weights.entry(*feature).or_default() += rate * error);
                }
            }
        }
        cutter
    }
}
