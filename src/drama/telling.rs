//! One way through a story: the state of the paper's decision process.

use super::points::{MAX_PLOT_POINTS, Points};
use super::story::{Kind, MAX_ACTIONS, ManagerAction, Story};
use crate::moves::Name;

/// One in the fixed point of `freedom` and `manipulation`, which are whole numbers so that a telling can be a key.
pub const UNIT: f32 = 65536.0;

/// The most that hints can multiply odds by, however many there are.
const MAX_PULL: f32 = 1e6;

/// The plot points so far, in order, and what the drama manager has done. It acts once before each plot point.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Telling {
    order: [u8; MAX_PLOT_POINTS],
    length: usize,
    taken: [u64; MAX_ACTIONS / 64],
    pub(super) happened: Points,
    /// Those that have not happened, are not denied for good, and whose prerequisites are met.
    pub(super) ready: Points,
    pub(super) denied: Points,
    /// Those that are denied for now.
    pub(super) suspended: Points,
    pub(super) hinted: Points,
    /// The sum, over the player's plot points, of the share of the choice that the manager had left open.
    pub(super) freedom: u32,
    pub(super) manipulation: u32,
    /// Those that would be ready, had the manager denied nothing.
    pub(super) unhindered: Points,
    /// Those that any action has aimed at.
    pub(super) aimed_at: Points,
    /// The ending that the manager would like in this game, for a change; or none.
    pub(super) favourite: Points,
}

impl Telling {
    /// Nothing has happened yet.
    pub fn new(story: &Story) -> Self {
        let none = Points::default();
        let ready = story.all().iter().filter(|point| story.plot[*point].needs.are_met(none)).collect();
        Self {
            order: [0; _],
            length: 0,
            taken: [0; _],
            happened: none,
            ready,
            denied: none,
            suspended: none,
            hinted: none,
            freedom: 0,
            manipulation: 0,
            unhindered: ready,
            aimed_at: none,
            favourite: none,
        }
    }

    /// The same, but the manager may favour an ending that is drawn evenly: always, from a `variety` of a half up.
    pub(super) fn begin(story: &Story, variety: f32, random: &mut fastrand::Rng) -> Self {
        let has_favourite = story.endings.len() > 1 && random.f32() < 2.0 * variety;
        let favourite = has_favourite.then(|| story.endings.iter().nth(random.usize(..story.endings.len())));
        Self::favouring(story, favourite.flatten())
    }

    pub(super) fn favouring(story: &Story, ending: Option<usize>) -> Self {
        Self { favourite: ending.into_iter().collect(), ..Self::new(story) }
    }

    /// The names of the plot points so far.
    pub fn plot(&self, story: &Story) -> Vec<Name> {
        self.order().iter().map(|point| story.plot[usize::from(*point)].name.clone()).collect()
    }

    /// Whether an ending has happened, or nothing more can.
    pub fn is_over(&self, story: &Story) -> bool {
        self.happened.meets(story.endings) || self.ready.is_empty()
    }

    pub(super) fn order(&self) -> &[u8] {
        &self.order[..self.length]
    }

    pub(super) fn last(&self) -> Option<usize> {
        self.order().last().map(|point| usize::from(*point))
    }

    /// What the player can make happen next. Temporary denials give way when nothing else is left.
    pub(super) fn open(&self) -> Points {
        let open = self.ready - self.suspended;
        if open.is_empty() { self.ready } else { open }
    }

    pub(super) fn share_open(&self) -> f32 {
        let open = self.open();
        if open == self.unhindered { 1.0 } else { open.len() as f32 / self.unhindered.len() as f32 }
    }

    pub(super) fn has_taken(&self, action: usize) -> bool {
        self.taken[action / 64] >> (action % 64) & 1 == 1
    }

    /// How many times likelier the hints so far make a plot point.
    pub(super) fn pull(&self, story: &Story, point: usize) -> f32 {
        let taken = story.plot[point].actions.iter().filter(|action| self.has_taken(**action));
        taken.map(|action| story.actions[*action].strength).product::<f32>().min(MAX_PULL)
    }

    /// The consistency rules, and the author's constraint.
    pub(super) fn allows(&self, story: &Story, action: usize) -> bool {
        let ManagerAction { kind, target, ref needs, .. } = story.actions[action];
        if self.has_taken(action) || (self.happened | self.denied).contains(target) || !needs.are_met(self.happened) {
            return false;
        }
        let (only, free) = (Points::only(target), self.ready - self.suspended);
        match kind {
            Kind::Cause | Kind::Hint => free.meets(only),
            Kind::Reenable => self.suspended.meets(only),
            Kind::TemporarilyDeny => !self.suspended.meets(only) && !(free - only).is_empty(),
            Kind::Deny => !(self.ready - only).is_empty() && !story.is_doomed(self.happened, self.denied | only),
        }
    }

    /// What the manager may do now: nothing, which comes first, or an action.
    pub(super) fn options<'a>(&'a self, story: &'a Story) -> impl Iterator<Item = Option<usize>> + 'a {
        let allowed = (0..story.actions.len()).filter(|action| self.allows(story, *action));
        [None].into_iter().chain(allowed.map(Some))
    }

    /// The manager acts. If that made a plot point happen, it is the manager's turn again and not the player's.
    pub(super) fn take(&mut self, story: &Story, option: Option<usize>) -> Option<usize> {
        let action = option?;
        let ManagerAction { kind, target, manipulation, .. } = story.actions[action];
        self.taken[action / 64] |= 1 << (action % 64);
        self.manipulation += (manipulation * UNIT) as u32;
        self.aimed_at.set(target, true);
        match kind {
            Kind::Cause => self.happen(story, target),
            Kind::Deny => {
                self.denied.set(target, true);
                self.ready.set(target, false);
            }
            Kind::TemporarilyDeny | Kind::Reenable => self.suspended.set(target, kind == Kind::TemporarilyDeny),
            Kind::Hint => self.hinted.set(target, true),
        }
        (kind == Kind::Cause).then_some(target)
    }

    /// The player makes an open plot point happen.
    pub(super) fn reach(&mut self, story: &Story, point: usize) {
        self.freedom += (self.share_open() * UNIT) as u32;
        self.happen(story, point);
    }

    /// The telling once the player has made a plot point happen.
    pub(super) fn after(&self, story: &Story, point: usize) -> Self {
        let mut after = self.clone();
        after.reach(story, point);
        after
    }

    fn happen(&mut self, story: &Story, point: usize) {
        self.order[self.length] = point as u8;
        self.length += 1;
        self.happened.set(point, true);
        self.unhindered.set(point, false);
        for dependant in (story.plot[point].dependants - self.happened).iter() {
            self.unhindered.set(dependant, story.plot[dependant].needs.are_met(self.happened));
        }
        self.ready = self.unhindered - self.denied;
    }
}
