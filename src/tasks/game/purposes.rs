//! What each move was for, in the terms of a log's events.

use crate::moves::Name;
use crate::tasks::discourse::Discourse;
use crate::tasks::library::{ClassId, Kind};
use crate::tasks::value::PlanId;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// One pursuit of a goal. It displays as an event of a log does: `CrossRiver#2`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GoalInstance {
    /// The goal's id.
    pub goal: Name,
    /// Which pursuit of it in this game, from 1.
    pub number: usize,
}

impl std::fmt::Display for GoalInstance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}#{}", self.goal, self.number)
    }
}

/// What a move was for. Internal goals are passed over, unless there are no others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Served {
    /// The goal that it served.
    pub event: GoalInstance,
    /// The goal that this one serves in turn.
    pub within: Option<GoalInstance>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Purposes {
    /// By position in the game's history.
    pub served: FxHashMap<usize, Served>,
    instances: FxHashMap<PlanId, GoalInstance>,
    counts: FxHashMap<ClassId, usize>,
}

impl Purposes {
    pub fn note(&mut self, position: usize, plan: PlanId, discourse: &Discourse) {
        let is_named = |it: &PlanId| discourse.class(*it).kind == Kind::Goal && !discourse.class(*it).internal;
        let mut goals = discourse.lineage(plan).filter(is_named);
        let event = goals.next().or_else(|| discourse.lineage(plan).last()).unwrap_or(plan);
        let within = goals.next().map(|within| self.instance(within, discourse));
        let event = self.instance(event, discourse);
        self.served.insert(position, Served { event, within });
    }

    fn instance(&mut self, plan: PlanId, discourse: &Discourse) -> GoalInstance {
        let instance = self.instances.entry(plan).or_insert_with(|| {
            let count = self.counts.entry(discourse[plan].task.class).or_default();
            *count += 1;
            GoalInstance { goal: discourse.class(plan).id.clone(), number: *count }
        });
        instance.clone()
    }
}
