//! Boolean prerequisites, multiplied out so that testing one takes a few instructions.

use super::points::Points;
use crate::moves::Name;
use crate::world::Condition;
use serde::Serialize;

/// The most alternatives in a prerequisite, once its brackets are multiplied out.
const MAX_WAYS: usize = 64;

/// A condition that cannot be a prerequisite.
#[derive(Debug, thiserror::Error)]
pub enum NeedsError {
    #[error("`needs` takes only the names of plot points, with `&`, `|`, `not` and brackets")]
    NotBoolean,
    #[error("`needs` has more than {MAX_WAYS} alternatives")]
    TooMany,
}

/// One way to meet a prerequisite.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Way {
    /// These have happened.
    pub after: Points,
    /// These have not.
    pub before: Points,
}

/// Holds if any of its ways does.
#[derive(Clone, Debug, Serialize)]
pub struct Needs(pub Vec<Way>);

impl Needs {
    pub fn nothing() -> Self {
        Self(vec![Way::default()])
    }

    /// The condition, or its opposite unless `holds`. `find` gives the plot point of a name.
    pub fn of(condition: &Condition, holds: bool, find: &mut dyn FnMut(&Name) -> Points) -> Result<Self, NeedsError> {
        match (condition, holds) {
            (Condition::Not(inner), _) => Self::of(inner, !holds, find),
            (Condition::All(parts), true) | (Condition::Any(parts), false) => {
                parts.iter().try_fold(Self::nothing(), |all, part| all.and(&Self::of(part, holds, find)?))
            }
            (Condition::All(parts) | Condition::Any(parts), _) => {
                let each = parts.iter().map(|part| Self::of(part, holds, find)).collect::<Result<Vec<_>, _>>()?;
                Self::within_limit(each.into_iter().flat_map(|needs| needs.0))
            }
            _ => {
                let (point, none) = (find(condition.bare_name().ok_or(NeedsError::NotBoolean)?), Points::default());
                let (after, before) = if holds { (point, none) } else { (none, point) };
                Ok(Self(vec![Way { after, before }]))
            }
        }
    }

    pub fn and(&self, other: &Self) -> Result<Self, NeedsError> {
        let join = |one: &Way, two: &Way| Way { after: one.after | two.after, before: one.before | two.before };
        let ways = self.0.iter().flat_map(|one| other.0.iter().map(move |two| join(one, two)));
        Self::within_limit(ways.filter(|way| !way.after.meets(way.before)))
    }

    fn within_limit(ways: impl Iterator<Item = Way>) -> Result<Self, NeedsError> {
        let ways: Vec<_> = ways.take(MAX_WAYS + 1).collect();
        if ways.len() > MAX_WAYS { Err(NeedsError::TooMany) } else { Ok(Self(ways)) }
    }

    pub fn are_met(&self, happened: Points) -> bool {
        self.could_be_met(happened, happened)
    }

    /// Whether they are met once all that is `in_reach` has happened, with only what has `happened` in the way.
    pub fn could_be_met(&self, in_reach: Points, happened: Points) -> bool {
        self.0.iter().any(|way| (way.after - in_reach).is_empty() && !way.before.meets(happened))
    }

    /// The plot points that some way must come after, and before.
    pub fn named(&self) -> Way {
        let join = |all: Way, way: &Way| Way { after: all.after | way.after, before: all.before | way.before };
        self.0.iter().fold(Way::default(), join)
    }
}
