//! The state of a collaboration: a tree of plans, and a stack of those that are being talked about.
//!
//! Each move is explained by the tree (`recognition`) and changes it (`interpretation`, `outcome`). What is live is
//! then worked out afresh (`status`), and from that what each side might do next (`agenda`, `agent`, `user`).

mod agenda;
mod agent;
mod bindings;
mod deeds;
mod focus;
mod history;
mod interpretation;
mod outcome;
mod phrases;
mod plan;
mod recognition;
mod scope;
mod status;
mod user;
mod utterances;
mod wording;

pub(super) use agenda::Item;
pub(super) use agent::Turn;
pub(super) use deeds::Deed;
pub use history::{Flag, History, HistoryLine, Occurrence};
pub(super) use interpretation::Performance;
pub(super) use wording::{Wording, as_sentence};

use super::library::{ClassId, TaskLibrary};
use super::script::Scripts;
use super::value::{PlanId, Task};
use crate::moves::Name;
use crate::world::World;
use focus::{Focus, Pending};
use history::Entry;
use plan::Plan;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many times plans may be looked at for one move, those only imagined included.
const MAX_WORK: usize = 200_000;

/// Where a discourse takes place. A game has a world, and a player who cannot type commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Venue {
    Console,
    Game,
}

/// One collaboration between the user and the agent.
#[derive(Clone, Debug)]
pub(super) struct Discourse {
    pub library: Arc<TaskLibrary>,
    pub scripts: Scripts,
    pub turn: Turn,
    venue: Venue,
    /// Every plan that there has been.
    plans: Vec<Plan>,
    /// The top-level plans that may still matter.
    tops: Vec<PlanId>,
    /// The latest top-level plan of each class, among those that no longer do.
    retired: FxHashMap<ClassId, PlanId>,
    stack: Vec<Focus>,
    pending: Option<Pending>,
    /// The last thing that the agent asked for.
    last_request: Option<Task>,
    log: Vec<Entry>,
    /// How often each text with alternatives has been used.
    rotations: FxHashMap<Name, usize>,
    /// What plans were before they were changed in supposition.
    trail: Vec<(PlanId, Plan)>,
    /// How many plans there were when the latest supposition began.
    floor: Option<usize>,
    work_left: usize,
}

/// A state to go back to.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    plans: usize,
    trail: usize,
    log: usize,
    floor: Option<usize>,
    tops: Vec<PlanId>,
    stack: Vec<Focus>,
    pending: Option<Pending>,
}

impl Discourse {
    pub fn new(library: Arc<TaskLibrary>, venue: Venue, world: World, seed: u64) -> Self {
        Self {
            library,
            scripts: Scripts::new(world, seed),
            turn: Turn::User,
            venue,
            plans: Vec::new(),
            tops: Vec::new(),
            retired: FxHashMap::default(),
            stack: Vec::new(),
            pending: None,
            last_request: None,
            log: Vec::new(),
            rotations: FxHashMap::default(),
            trail: Vec::new(),
            floor: None,
            work_left: MAX_WORK,
        }
    }

    /// Forgets all plans and all that was said, but not the scripts' variables.
    pub fn clear(&mut self) {
        (self.tops, self.stack, self.pending, self.log) = Default::default();
    }

    /// Renews the allowances of work that one move has.
    pub fn begin_move(&mut self) {
        self.work_left = MAX_WORK;
        self.scripts.begin_move();
    }

    /// Begins a supposition, which [`Self::keep`] or [`Self::undo`] must end. They nest.
    pub fn mark(&mut self) -> Mark {
        Mark {
            plans: self.plans.len(),
            trail: self.trail.len(),
            log: self.log.len(),
            floor: self.floor.replace(self.plans.len()),
            tops: self.tops.clone(),
            stack: self.stack.clone(),
            pending: self.pending.clone(),
        }
    }

    pub fn keep(&mut self, mark: Mark) {
        self.floor = mark.floor;
        if self.floor.is_none() {
            self.trail.clear();
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        for (id, plan) in self.trail.drain(mark.trail..).rev() {
            self.plans[id.0] = plan;
        }
        self.plans.truncate(mark.plans);
        self.log.truncate(mark.log);
        (self.floor, self.tops, self.stack, self.pending) = (mark.floor, mark.tops, mark.stack, mark.pending);
    }

    /// Works something out, and takes back every change that it made to the plans.
    pub(super) fn suppose<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let result = work(self);
        self.undo(mark);
        result
    }

    /// The same, but the changes stand if it finds something.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mark = self.mark();
        let result = work(self);
        if result.is_some() {
            self.keep(mark)
        } else {
            self.undo(mark)
        }
        result
    }

    /// The one way to change a plan.
    fn edit(&mut self, id: PlanId) -> &mut Plan {
        if self.floor.is_some_and(|floor| id.0 < floor) {
            self.trail.push((id, self.plans[id.0].clone()));
        }
        &mut self.plans[id.0]
    }

    /// Whether a plan will be gone when the latest supposition is undone.
    fn is_imagined(&self, id: PlanId) -> bool {
        self.floor.is_some_and(|floor| id.0 >= floor)
    }

    /// A setting under `interaction@`.
    fn setting(&self, name: &str) -> Option<bool> {
        self.library.properties.flag("interaction", name)
    }
}

impl std::ops::Index<PlanId> for Discourse {
    type Output = Plan;

    fn index(&self, id: PlanId) -> &Plan {
        &self.plans[id.0]
    }
}
