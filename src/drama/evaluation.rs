//! What makes a telling good? A weighted sum of seven features, each from 0 to 1.

use super::points::Points;
use super::story::{PlotPoint, Story};
use super::telling::{Telling, UNIT};
use serde::{Deserialize, Serialize};

/// A motive counts if it is among this many plot points before.
pub const MOTIVE_WINDOW: usize = 3;

/// What reaching its favourite ending is worth to a manager, in quality.
const FAVOUR: f32 = 0.15;

/// A number for each feature: its value, or its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Features {
    /// The share of consecutive plot points that have a location in common.
    pub location_flow: f32,
    /// The share that have a thought in common.
    pub thought_flow: f32,
    /// Of the plot points that have motives, the share that closely follow one.
    pub motivation: f32,
    /// The share of consecutive plot points in the first half that change subplot.
    pub plot_mixing: f32,
    /// The share of the second half that is in the subplot of the last plot point.
    pub plot_homing: f32,
    /// The mean share of the player's choice that the manager left open; none of it, for a plot point that it caused.
    pub choices: f32,
    /// 1 less the manipulation for each plot point.
    pub manipulativity: f32,
}

impl Features {
    /// In the order of the fields.
    pub fn each(&self) -> [f32; 7] {
        let Self { location_flow, thought_flow, motivation, plot_mixing, plot_homing, choices, manipulativity } = *self;
        [location_flow, thought_flow, motivation, plot_mixing, plot_homing, choices, manipulativity]
    }

    pub(super) fn from_each(each: [f32; 7]) -> Self {
        let [location_flow, thought_flow, motivation, plot_mixing, plot_homing, choices, manipulativity] = each;
        Self { location_flow, thought_flow, motivation, plot_mixing, plot_homing, choices, manipulativity }
    }
}

fn share(count: usize, of: usize) -> f32 {
    count as f32 / of.max(1) as f32
}

impl Story {
    /// The features of a telling, taken as finished.
    pub fn features(&self, telling: &Telling) -> Features {
        let order = telling.order();
        let (length, (early, late)) = (order.len(), order.split_at(order.len().div_ceil(2)));
        let flow = |order: &[u8], related: fn(&PlotPoint) -> Points| {
            let joined = order.windows(2).filter(|pair| related(self.point(pair[0])).contains(pair[1].into()));
            share(joined.count(), order.len().saturating_sub(1))
        };
        let motivated = (0..length).filter_map(|at| self.is_motivated(&order[..at], order[at]));
        let (with_motive, motivable) = motivated.fold((0, 0), |(with, all), it| (with + usize::from(it), all + 1));
        let home = telling.last().map(|last| self.plot[last].same_subplot).unwrap_or_default();
        let per_point = |total: u32| total as f32 / UNIT / length.max(1) as f32;
        Features {
            location_flow: flow(order, |point| point.same_location),
            thought_flow: flow(order, |point| point.same_thought),
            motivation: share(with_motive, motivable),
            plot_mixing: flow(early, |point| point.other_subplot),
            plot_homing: share(late.iter().filter(|point| home.contains((**point).into())).count(), late.len()),
            choices: per_point(telling.freedom),
            manipulativity: (1.0 - per_point(telling.manipulation)).max(0.0),
        }
    }

    /// The evaluation of a telling, from 0 to 1.
    pub fn quality(&self, telling: &Telling) -> f32 {
        self.features(telling).each().into_iter().zip(self.weights.each()).map(|(value, weight)| value * weight).sum()
    }

    /// What a manager makes the most of. Reports give only the quality.
    pub(super) fn worth(&self, telling: &Telling) -> f32 {
        self.quality(telling) + if telling.happened.meets(telling.favourite) { FAVOUR } else { 0.0 }
    }

    /// Roughly what a plot point adds to the quality, times the telling's `length`, when it follows those `before`.
    pub(super) fn gain(&self, before: &[u8], point: u8, length: f32) -> f32 {
        let (weights, of) = (&self.weights, |is_so: bool| f32::from(u8::from(is_so)));
        let motivation = self.is_motivated(before, point).map_or(0.0, |is_so| weights.motivation * (of(is_so) - 0.5));
        let Some(last) = before.last().map(|last| self.point(*last)) else { return motivation };
        let is_early = before.len() as f32 <= length / 2.0;
        motivation
            + weights.location_flow * of(last.same_location.contains(point.into()))
            + weights.thought_flow * of(last.same_thought.contains(point.into()))
            + weights.plot_mixing * 2.0 * of(is_early && last.other_subplot.contains(point.into()))
    }

    /// What the manager's actions have taken from the quality, times the telling's length.
    pub(super) fn cost(&self, telling: &Telling) -> f32 {
        let unfree = telling.order().len() as f32 - telling.freedom as f32 / UNIT;
        self.weights.choices * unfree + self.weights.manipulativity * telling.manipulation as f32 / UNIT
    }

    /// `None` for a plot point that has no motives.
    fn is_motivated(&self, before: &[u8], point: u8) -> Option<bool> {
        let motives = Some(self.point(point).motives).filter(|motives| !motives.is_empty())?;
        Some(before.iter().rev().take(MOTIVE_WINDOW).any(|earlier| motives.contains((*earlier).into())))
    }

    fn point(&self, point: u8) -> &PlotPoint {
        &self.plot[usize::from(point)]
    }
}
