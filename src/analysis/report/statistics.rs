//! Intervals and tests that treat the participant as the unit, since one person's turns are not independent.

use fastrand::Rng;
use serde::Serialize;
use std::iter::Sum;
use std::ops::{Add, Sub};

/// With fewer participants than this in a condition there is no interval and no test.
pub(super) const FEWEST_PARTICIPANTS: usize = 3;
/// The same data always give the same report.
const SEED: u64 = 0;
/// Differences this close are ties, whatever the order of adding up.
const TIE: f64 = 1e-9;

/// One participant's share of a measure, or several participants' together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ratio {
    pub sum: f64,
    pub count: f64,
}

impl Ratio {
    fn value(self) -> f64 {
        self.sum / self.count
    }
}

impl Add for Ratio {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count }
    }
}

impl Sub for Ratio {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { sum: self.sum - other.sum, count: self.count - other.count }
    }
}

impl Sum for Ratio {
    fn sum<I: Iterator<Item = Self>>(ratios: I) -> Self {
        ratios.fold(Self::default(), Add::add)
    }
}

/// A measure's value in one condition.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// Over all the turns together; none if there are none.
    pub value: Option<f64>,
    /// The 95% bootstrap interval; none with too few participants.
    pub interval: Option<[f64; 2]>,
    /// How many turns, or options, the value is over.
    pub count: usize,
    /// How many participants they came from.
    pub participants: usize,
}

/// The pooled value, with the percentile interval from resampling whole participants.
pub(super) fn estimate(participants: &[Ratio], resamples: usize) -> Estimate {
    let (total, size): (Ratio, _) = (participants.iter().copied().sum(), participants.len());
    let interval = (size >= FEWEST_PARTICIPANTS).then(|| {
        let mut rng = Rng::with_seed(SEED);
        let resample = |_| (0..size).map(|_| participants[rng.usize(..size)]).sum::<Ratio>().value();
        let mut values: Vec<_> = (0..resamples).map(resample).collect();
        values.sort_by(f64::total_cmp);
        [0.025, 0.975].map(|share| values[(share * (resamples - 1) as f64).round() as usize])
    });
    Estimate { value: (size > 0).then(|| total.value()), interval, count: total.count as usize, participants: size }
}

/// The participants of two conditions.
#[derive(Debug, Default)]
pub(super) struct Groups {
    pub both: Vec<(Ratio, Ratio)>,
    pub only_first: Vec<Ratio>,
    pub only_second: Vec<Ratio>,
}

/// The outcome of a permutation test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Test {
    pub p: f64,
    /// Every arrangement was tried.
    pub exact: bool,
}

impl Groups {
    fn totals(&self) -> (Ratio, Ratio) {
        let first = self.both.iter().map(|pair| pair.0).chain(self.only_first.iter().copied());
        let second = self.both.iter().map(|pair| pair.1).chain(self.only_second.iter().copied());
        (first.sum(), second.sum())
    }

    /// The first condition's value less the second's, if both have one.
    pub fn difference(&self) -> Option<f64> {
        let (first, second) = self.totals();
        Some(first.value() - second.value()).filter(|difference| difference.is_finite())
    }

    /// How many ways there are to relabel: each of `both` may swap, and the others may change groups.
    fn arrangements(&self) -> f64 {
        let others = self.only_second.len() as f64;
        let splits: f64 = (1..=self.only_first.len()).map(|chosen| (others + chosen as f64) / chosen as f64).product();
        (splits * (self.both.len() as f64).exp2()).round()
    }

    /// The chance of a difference at least this large either way, if the labels meant nothing.
    pub fn test(&self, resamples: usize) -> Option<Test> {
        if self.both.len() + self.only_first.len().min(self.only_second.len()) < FEWEST_PARTICIPANTS {
            return None;
        }
        let (observed, (first, second)) = (self.difference()?.abs(), self.totals());
        let is_extreme =
            |relabelled: &Ratio| (relabelled.value() - (first + second - *relabelled).value()).abs() >= observed - TIE;
        let (mut pool, size) = ([&self.only_first[..], &self.only_second].concat(), self.only_first.len());
        if self.arrangements() <= resamples as f64 {
            let totals = self.both.iter().fold(subset_totals(&pool, size), |totals, (one, other)| {
                totals.into_iter().flat_map(|total| [total + *one, total + *other]).collect()
            });
            let extreme = totals.iter().copied().filter(is_extreme).count();
            return Some(Test { p: extreme as f64 / totals.len() as f64, exact: true });
        }
        let mut rng = Rng::with_seed(SEED);
        let relabel = |_| {
            rng.shuffle(&mut pool);
            let swapped = self.both.iter().map(|&(one, other)| if rng.bool() { one } else { other });
            swapped.chain(pool.iter().copied().take(size)).sum()
        };
        let extreme = (0..resamples).map(relabel).filter(is_extreme).count();
        // The observed arrangement is one of them, so p is never zero.
        Some(Test { p: (extreme + 1) as f64 / (resamples + 1) as f64, exact: false })
    }
}

/// The total of each way to take `size` from `pool`.
fn subset_totals(pool: &[Ratio], size: usize) -> Vec<Ratio> {
    if size * 2 > pool.len() {
        let all: Ratio = pool.iter().copied().sum();
        return subset_totals(pool, pool.len() - size).into_iter().map(|rest| all - rest).collect();
    }
    let mut by_size = vec![Vec::new(); size + 1];
    by_size[0].push(Ratio::default());
    for member in pool {
        for taken in (0..size).rev() {
            let grown: Vec<_> = by_size[taken].iter().map(|total| *total + *member).collect();
            by_size[taken + 1].extend(grown);
        }
    }
    by_size.pop().unwrap_or_default()
}

/// Holm's correction of `p`, which is one of the `family`.
pub(super) fn holm(p: f64, family: &[f64]) -> f64 {
    let at_least = |threshold: f64| family.iter().filter(|other| **other >= threshold).count() as f64;
    family.iter().filter(|other| **other <= p).map(|other| other * at_least(*other)).fold(0.0, f64::max).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratios(pairs: &[(u8, u8)]) -> Vec<Ratio> {
        pairs.iter().map(|&(sum, count)| Ratio { sum: sum.into(), count: count.into() }).collect()
    }

    const FIRST: [(u8, u8); 5] = [(2, 10), (3, 9), (1, 10), (4, 12), (3, 7)];
    const SECOND: [(u8, u8); 5] = [(5, 10), (3, 10), (6, 11), (4, 8), (4, 10)];

    // The expected values are those of scipy.stats.permutation_test and bootstrap.
    #[test]
    fn a_test_between_subjects_agrees_with_scipy() {
        let groups = Groups { only_first: ratios(&FIRST), only_second: ratios(&SECOND), ..Groups::default() };
        assert_eq!(groups.test(9_999), Some(Test { p: 14.0 / 252.0, exact: true }));
        let unequal = Groups { only_second: ratios(&SECOND[..3]), ..groups };
        assert_eq!(unequal.test(9_999), Some(Test { p: 8.0 / 56.0, exact: true }));
    }

    #[test]
    fn a_test_within_subjects_agrees_with_scipy() {
        let groups = Groups { both: ratios(&FIRST).into_iter().zip(ratios(&SECOND)).collect(), ..Groups::default() };
        assert_eq!(groups.test(9_999), Some(Test { p: 8.0 / 32.0, exact: true }));
    }

    #[test]
    fn sampling_arrangements_comes_close_to_trying_all() {
        let both = ratios(&FIRST)
            .into_iter()
            .zip(ratios(&FIRST).into_iter().rev())
            .chain(ratios(&SECOND[..1]).into_iter().zip(ratios(&FIRST)));
        let groups = Groups { both: both.collect(), only_first: ratios(&FIRST), only_second: ratios(&SECOND) };
        let (all, sampled) = (groups.test(20_000).unwrap(), groups.test(9_999).unwrap());
        assert!(all.exact && !sampled.exact && (all.p - sampled.p).abs() < 0.02, "{all:?} {sampled:?}");
    }

    #[test]
    fn an_interval_agrees_with_scipy() {
        let Estimate { value, interval, count, .. } = estimate(&ratios(&FIRST), 9_999);
        let [low, high] = interval.unwrap();
        assert_eq!((value, count), (Some(13.0 / 48.0), 48));
        assert!((low - 0.17).abs() < 0.01 && (high - 0.364).abs() < 0.01, "{low} {high}");
    }

    #[test]
    fn two_participants_are_too_few() {
        assert_eq!(estimate(&ratios(&FIRST[..2]), 99).interval, None);
        assert_eq!(estimate(&[], 99).value, None);
        assert_eq!(
            Groups { only_first: ratios(&FIRST[..2]), only_second: ratios(&SECOND), both: Vec::new() }.test(99),
            None
        );
    }

    #[test]
    fn holm_steps_down_and_never_reorders() {
        let corrected = |family: [f64; 3]| family.map(|p| holm(p, &family));
        assert_eq!(corrected([0.1875, 0.03125, 0.125]), [0.25, 0.09375, 0.25]);
        assert_eq!(corrected([0.125, 0.125, 0.5]), [0.375, 0.375, 0.5]);
        assert_eq!(corrected([0.5, 0.75, 1.0]), [1.0; 3]);
    }
}
