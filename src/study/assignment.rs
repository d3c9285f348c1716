//! Who plays what: randomised blocks of conditions, or of the rows of a Latin square.
//!
//! All of it follows from the study's seed and a participant's place, so a restart has nothing to forget.

use super::{Design, Procedure};
use crate::menu::Condition;
use sha2::{Digest, Sha256};

impl Procedure {
    /// The conditions, in order, of the participant in this place, from 0.
    pub fn assignment(&self, place: usize) -> Vec<Condition> {
        let count = self.conditions.len().max(1);
        let block = place / count;
        let mut rows: Vec<_> = (0..count).collect();
        rows.sort_by_key(|row| self.draw("assignment", block, *row));
        let row = rows[place % count];
        let order = match self.design {
            Design::Between => vec![row],
            Design::Within => latin_row(row, count, block % 2 == 1),
        };
        order.into_iter().filter_map(|index| self.conditions.get(index).copied()).collect()
    }

    /// The seed of a participant's game at this position, from 1.
    pub(super) fn game_seed(&self, place: usize, position: usize) -> u64 {
        self.draw("game", place, position).into()
    }

    /// A hash rather than a generator, whose sequence may change with its library in the middle of a study.
    fn draw(&self, purpose: &str, first: usize, second: usize) -> u32 {
        let hash = Sha256::digest(format!("{purpose} {} {first} {second}", self.seed));
        u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]])
    }
}

/// A row of Williams's square. With its mirror image, each condition follows each other equally often.
fn latin_row(row: usize, count: usize, mirrored: bool) -> Vec<usize> {
    let offset = |step: usize| if step % 2 == 1 { step.div_ceil(2) } else { count - step / 2 };
    let mut order: Vec<_> = (0..count).map(|step| (row + offset(step)) % count).collect();
    if mirrored {
        order.reverse();
    }
    order
}
