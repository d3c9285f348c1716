//! The value network: one hidden layer over sparse inputs, so that a change of state adds a few rows.

use super::evaluation::MOTIVE_WINDOW;
use super::points::Points;
use super::story::Story;
use super::telling::Telling;

/// How many hidden units there are.
pub const WIDTH: usize = 32;
/// The slope of a unit below zero.
const LEAK: f32 = 0.1;

/// A number for each hidden unit.
pub type Row = [f32; WIDTH];

/// The hidden units' biases.
pub const BIAS: usize = 0;
/// The weights from the one input that is not 0 or 1: the credit that the telling has earned so far.
pub const CREDIT: usize = 1;
/// The weights from the hidden units to the value.
pub const OUTPUT: usize = 2;
const FIXED_ROWS: usize = 3;

/// Which row of weights belongs to which input.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    points: usize,
    actions: usize,
}

impl Layout {
    pub fn of(story: &Story) -> Self {
        Self { points: story.plot.len(), actions: story.actions.len() }
    }

    pub fn rows(self) -> usize {
        self.matrix() + self.points * self.points
    }

    /// Where the rows of the precedence matrix begin.
    pub fn matrix(self) -> usize {
        FIXED_ROWS + self.actions + (MOTIVE_WINDOW + 2) * self.points
    }

    /// An action has been taken, and its plot point has not happened.
    pub fn in_force(self, action: usize) -> usize {
        FIXED_ROWS + action
    }

    /// The cells of the precedence matrix that are set for good when `point` happens after those `before`.
    /// The diagonal says that it has happened.
    pub fn lasting(self, before: Points, point: usize) -> impl Iterator<Item = usize> {
        (before | Points::only(point)).iter().map(move |earlier| self.matrix() + point * self.points + earlier)
    }

    /// The other inputs that are set: the latest plot points, those that are ready, the favourite ending, and
    /// the actions in force.
    pub fn passing(self, story: &Story, telling: &Telling, mut each: impl FnMut(usize)) {
        let row = |block: usize, point: usize| FIXED_ROWS + self.actions + block * self.points + point;
        for (age, point) in telling.order().iter().rev().take(MOTIVE_WINDOW).enumerate() {
            each(row(age, usize::from(*point)));
        }
        telling.unhindered.iter().for_each(|point| each(row(MOTIVE_WINDOW, point)));
        telling.favourite.iter().for_each(|point| each(row(MOTIVE_WINDOW + 1, point)));
        for point in (telling.aimed_at - telling.happened).iter() {
            let taken = story.plot[point].actions.iter().filter(|action| telling.has_taken(**action));
            taken.for_each(|action| each(self.in_force(*action)));
        }
    }
}

/// Adds a multiple of a row to another.
#[inline]
pub fn add(sum: &mut Row, row: &Row, times: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, weight)| *sum += times * weight);
}

/// What a hidden unit gives for its input.
#[inline]
pub fn activation(input: f32) -> f32 {
    if input > LEAK * input { input } else { LEAK * input }
}

/// The slope of [`activation`].
#[inline]
pub fn slope(input: f32) -> f32 {
    if input > 0.0 { 1.0 } else { LEAK }
}

/// The network's output for the inputs of its hidden units.
#[inline]
pub fn output(hidden: &Row, weights: &Row) -> f32 {
    // Summed in lanes, in an order that is fixed and that the compiler can vectorise.
    let mut lanes = [0.0; 4];
    for (inputs, weights) in hidden.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0) {
        (0..4).for_each(|lane| lanes[lane] += activation(inputs[lane]) * weights[lane]);
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}
