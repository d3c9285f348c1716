//! Small sets of numbers, which the parser compares at nearly every step.

/// How many different numbers a set can tell apart.
pub(super) const CAPACITY: usize = 1024;

/// A set of things, or of the words that can begin a phrase. Numbers past the capacity wrap around.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Set([u64; CAPACITY / 64]);

impl Set {
    pub const ALL: Self = Self([u64::MAX; CAPACITY / 64]);

    pub fn insert(&mut self, number: usize) {
        self.0[number % CAPACITY / 64] |= 1 << (number % 64);
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0[number % CAPACITY / 64] & 1 << (number % 64) != 0
    }

    pub fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    pub fn numbers(self) -> impl Iterator<Item = usize> {
        let used = self.0.into_iter().enumerate().filter(|(_, bits)| *bits != 0);
        used.flat_map(|(block, bits)| (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| 64 * block + bit))
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|bits| bits.count_ones()).sum()
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| theirs & !ours == 0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |shared, (ours, theirs)| shared | ours & theirs) != 0
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= theirs);
    }

    pub fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours &= !theirs);
    }
}

impl FromIterator<usize> for Set {
    fn from_iter<T: IntoIterator<Item = usize>>(numbers: T) -> Self {
        let mut set = Self::default();
        numbers.into_iter().for_each(|number| set.insert(number));
        set
    }
}
