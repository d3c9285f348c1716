use serde::{Deserialize, Serialize};

/// The position of a distinct move, words aside, in the event log index.
pub type MoveId = u32;

/// The moves that logs made at one kind of moment, with how often.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Examples(Vec<(MoveId, u32)>);

impl Examples {
    /// Counts a move once more.
    pub fn add(&mut self, played: MoveId) {
        match self.0.iter_mut().find(|(known, _)| *known == played) {
            Some((_, count)) => *count += 1,
            None => self.0.push((played, 1)),
        }
    }

    /// Each move with its count.
    pub fn iter(&self) -> impl Iterator<Item = (MoveId, u32)> + Clone + '_ {
        self.0.iter().copied()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
