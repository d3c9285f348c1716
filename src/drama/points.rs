use serde::Serialize;
use std::ops::{BitAnd, BitOr, Sub};

/// The most plot points in a story.
pub const MAX_PLOT_POINTS: usize = 64;

/// A set of plot points, by their positions in the story.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Points(u64);

impl Points {
    pub fn only(point: usize) -> Self {
        Self(1 << point)
    }

    pub fn contains(self, point: usize) -> bool {
        self.meets(Self::only(point))
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn set(&mut self, point: usize, is_in: bool) {
        *self = if is_in { *self | Self::only(point) } else { *self - Self::only(point) };
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

impl FromIterator<usize> for Points {
    fn from_iter<I: IntoIterator<Item = usize>>(points: I) -> Self {
        points.into_iter().fold(Self::default(), |all, point| all | Self::only(point))
    }
}

impl BitOr for Points {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Points {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
