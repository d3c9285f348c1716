//! What do the words show? Features of all hypotheses together.

use super::keys::{Bag, Key, key, temper};
use super::sentence::Token;
use super::spelling::grams;
use crate::corpus::ValueKind;
use crate::moves::Name;
use rustc_hash::FxHashMap;

/// A value that was heard.
pub(super) struct Named<'a> {
    pub list: ValueKind,
    pub value: &'a Name,
    /// The weight of the hypotheses that have it.
    pub share: f32,
    /// The best of those hypotheses, and its position there.
    pub hypothesis: usize,
    pub position: usize,
}

/// The hypotheses of one turn, or one clause of the best of them.
pub(super) struct Wording<'a> {
    pub hypotheses: Vec<&'a [Token]>,
    weights: Vec<f32>,
    /// Each distinct token, with the weight of the hypotheses that have it.
    pub tokens: Vec<(&'a Token, f32)>,
    pub named: Vec<Named<'a>>,
}

impl<'a> Wording<'a> {
    pub fn new(hypotheses: Vec<&'a [Token]>) -> Self {
        let mut weights: Vec<f32> = (1..=hypotheses.len()).map(|rank| 1.0 / (rank as f32).sqrt()).collect();
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let (mut tokens, mut named) = (Vec::<(&Token, f32)>::with_capacity(16), Vec::<Named>::new());
        for (hypothesis, (sentence, &weight)) in hypotheses.iter().zip(&weights).enumerate() {
            for (position, token) in sentence.iter().enumerate() {
                if sentence[..position].iter().any(|earlier| earlier.own == token.own) {
                    continue;
                }
                match tokens.iter_mut().find(|(known, _)| known.own == token.own) {
                    Some((_, share)) => *share += weight,
                    None => tokens.push((token, weight)),
                }
                for (list, value) in &token.values {
                    match named.iter_mut().find(|known| known.list == *list && known.value == value) {
                        Some(known) => known.share += weight,
                        None => named.push(Named { list: *list, value, share: weight, hypothesis, position }),
                    }
                }
            }
        }
        Self { hypotheses, weights, tokens, named }
    }

    /// The best hypothesis.
    pub fn best(&self) -> &'a [Token] {
        self.hypotheses.first().copied().unwrap_or_default()
    }

    pub fn find(&self, list: ValueKind, value: &str) -> Option<&Named<'a>> {
        self.named.iter().find(|named| named.list == list && named.value == value)
    }

    /// Words and pairs of words, with values as themselves: what a misheard value may have turned into.
    pub fn traces(&self) -> Bag {
        let mut traces: Bag = self.tokens.iter().map(|(token, share)| (token.own, share.sqrt())).collect();
        traces.extend(
            self.across(|tokens, add| tokens.windows(2).for_each(|pair| add(key((pair[0].own, pair[1].own)), 1.0))),
        );
        traces
    }

    /// The network's input.
    pub fn features(&self) -> Bag {
        let mut bag = self.across(word_features);
        for &(token, share) in &self.tokens {
            let share = share.sqrt();
            if !token.values.is_empty() {
                bag.extend([token.own, key(('v', &token.text))].map(|feature| (feature, 0.5 * share)));
                continue;
            }
            let weight = 1.1 * share / (token.text.len() as f32).sqrt();
            bag.extend(grams::<4>(&token.text).map(|gram| (gram, weight)));
            bag.extend(token.meant.iter().flat_map(|meant| grams::<4>(meant)).map(|gram| (gram, 0.7 * weight)));
            bag.push((key(('~', &token.sound)), 0.4 * share));
            bag.extend(token.is_rare.then_some((key('?'), 0.3 * share)));
        }
        temper(&mut bag, 1.0);
        bag
    }

    /// Gathers features of each hypothesis. One that few of them have still counts for much.
    fn across(&self, features: impl Fn(&[Token], &mut dyn FnMut(Key, f32))) -> Bag {
        let mut bag = Bag::with_capacity(192);
        if let [only] = self.hypotheses.as_slice() {
            features(only, &mut |feature, weight| bag.push((feature, weight)));
            return bag;
        }
        let mut positions = FxHashMap::with_capacity_and_hasher(128, Default::default());
        for (tokens, share) in self.hypotheses.iter().zip(&self.weights) {
            features(tokens, &mut |feature, weight| {
                let position = *positions.entry(feature).or_insert(bag.len());
                match bag.get_mut(position) {
                    Some((_, sum)) => *sum += share * weight * weight,
                    None => bag.push((feature, share * weight * weight)),
                }
            });
        }
        bag.iter_mut().for_each(|(_, sum)| *sum = sum.sqrt());
        bag
    }
}

/// Words, runs of two and three, words after a negation, and the length.
fn word_features(tokens: &[Token], add: &mut dyn FnMut(Key, f32)) {
    let (mut before, mut previous, mut negated) = (0, 0, false);
    for (position, token) in tokens.iter().enumerate() {
        negated &= !token.after_pause;
        add(token.key, 1.0);
        add(key(('2', previous, token.key)), 0.7);
        if position > 0 {
            add(key(('3', before, previous, token.key)), 0.4);
        }
        if position > 1 {
            add(key(('s', before, token.key)), 0.3);
        }
        if negated {
            add(key(('n', token.key)), 0.7);
            add(key(('N', token.negated)), 0.7);
        }
        negated |= token.is_negation;
        (before, previous) = (previous, token.key);
    }
    add(key(('$', previous)), 0.7);
    add(key(('#', (tokens.len() * tokens.len()).checked_ilog2())), 0.5);
}
