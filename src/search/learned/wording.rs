//! What do the words show? Features of all hypotheses together.

use super::keys::{Bag, Key, key};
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
        let mut weights: Vec<f32> = (1..=hypotheses.len()).map(|rank| (rank as f32).powf(-0.5)).collect();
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
        let (bi, tri, skip) = (0.7, 0.4, 0.3);
        let mut bag = self.across(|tokens, add| {
            let (mut before, mut previous, mut negated) = (0, 0, false);
            for token in tokens {
                negated &= !token.after_pause;
                add(token.key, if negated { 1.0 } else { 1.0 });
                add(key(('2', previous, token.key)), bi);
                if previous != 0 {
                    add(key(('3', before, previous, token.key)), tri);
                    if before != 0 {
                        add(key(('s', before, token.key)), skip);
                    }
                }
                if negated {
                    add(key(('n', token.key)), 0.7);
                    add(key(('N', token.negated)), 0.7);
                }
                negated |= token.is_negation;
                (before, previous) = (previous, token.key);
            }
            add(key(('$', previous)), bi);
            add(key(('#', (tokens.len() * tokens.len()).checked_ilog2())), 0.5);
        });
        let (ch, so, top) = (1.1, 0.4, 0.0);
        if top > 0.0 && self.hypotheses.len() > 1 {
            bag.extend(self.best().iter().map(|token| (key(('t', token.key)), top)));
        }
        for &(token, share) in &self.tokens {
            let share = share.powf(0.5);
            if !token.values.is_empty() {
                bag.extend([token.own, key(('v', &token.text))].map(|feature| (feature, 0.5 * share)));
                continue;
            }
            let weight = ch * share / (token.text.len() as f32).sqrt();
            if ch > 0.0 {
                bag.extend(grams::<4>(&token.text).map(|gram| (gram, weight)));
            }
            bag.extend(token.meant.iter().flat_map(|meant| grams::<4>(meant)).map(|gram| (gram, 0.7 * weight)));
            if so > 0.0 {
                bag.push((key(('~', &token.sound)), so * share));
            }
            bag.extend(token.is_rare.then_some((key('?'), 0.3 * share)));
        }
        // Long lines count for more than short ones, but not in proportion.
        let scale = bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().powf(-0.25) * 1.0;
        bag.iter_mut().for_each(|(_, weight)| *weight *= scale);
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
