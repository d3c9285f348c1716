//! A story as the drama manager knows it: plot points, actions and an evaluation, without words or a world.

use super::evaluation::Features;
use super::needs::Needs;
use super::player::Choice;
use super::points::Points;
use super::telling::Telling;
use crate::moves::Name;
use serde::Serialize;

/// The most actions in a story.
pub const MAX_ACTIONS: usize = 256;

/// What can happen, what the drama manager can do about it, and what makes a telling good.
/// What it serialises to is what a policy depends on.
#[derive(Clone, Debug, Serialize)]
pub struct Story {
    /// The title.
    #[serde(skip)]
    pub name: String,
    /// From 0 to 1: how much quality the manager gives up for different stories.
    #[serde(skip)]
    pub variety: f32,
    pub(super) plot: Vec<PlotPoint>,
    pub(super) actions: Vec<ManagerAction>,
    pub(super) endings: Points,
    /// They sum to 1.
    pub(super) weights: Features,
}

/// An important event.
#[derive(Clone, Debug, Serialize)]
pub struct PlotPoint {
    #[serde(skip)]
    pub name: Name,
    #[serde(skip)]
    pub line: usize,
    pub needs: Needs,
    pub same_location: Points,
    pub same_thought: Points,
    pub same_subplot: Points,
    /// Those that have subplots, but none of this one's.
    pub other_subplot: Points,
    pub motives: Points,
    /// Those whose prerequisites name it.
    #[serde(skip)]
    pub dependants: Points,
    /// The actions that aim at it.
    #[serde(skip)]
    pub actions: Vec<usize>,
}

/// What an action does to its plot point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Kind {
    Cause,
    Deny,
    TemporarilyDeny,
    Reenable,
    Hint,
}

/// A request that the drama manager can make of the world, once in a game.
#[derive(Clone, Debug, Serialize)]
pub struct ManagerAction {
    #[serde(skip)]
    pub name: Name,
    #[serde(skip)]
    pub line: usize,
    pub kind: Kind,
    pub target: usize,
    pub needs: Needs,
    /// How many times likelier it makes its plot point.
    pub strength: f32,
    pub manipulation: f32,
}

impl Kind {
    /// Its key in a story's file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Cause => "cause",
            Self::Deny => "deny",
            Self::TemporarilyDeny => "temporarily_deny",
            Self::Reenable => "reenable",
            Self::Hint => "hint",
        }
    }
}

impl Story {
    /// How many plot points, endings and actions it has.
    pub fn size(&self) -> StorySize {
        StorySize { plot_points: self.plot.len(), endings: self.endings.len(), manager_actions: self.actions.len() }
    }

    /// The choices in a game that names its plot points and actions, as they happen. Other names are passed over,
    /// and so is what the story does not allow.
    pub fn choices_in<'a>(&self, names: impl Iterator<Item = &'a Name>) -> Vec<Choice> {
        let (mut telling, mut choices) = (Telling::new(self), Vec::new());
        for name in names {
            if telling.is_over(self) {
                break;
            } else if let Some(point) = telling.open().iter().find(|point| self.plot[*point].name == *name) {
                choices.push((telling.clone(), point));
                telling.reach(self, point);
            } else {
                let action = self.actions.iter().position(|action| action.name == *name);
                telling.take(self, action.filter(|action| telling.allows(self, *action)));
            }
        }
        choices
    }

    pub(super) fn all(&self) -> Points {
        (0..self.plot.len()).collect()
    }

    /// The name of an action, or of doing nothing.
    pub(super) fn name_of(&self, action: Option<usize>) -> Name {
        action.map_or(Name::new_static("nothing"), |action| self.actions[action].name.clone())
    }

    /// The action of a kind that aims at a plot point.
    pub(super) fn action_on(&self, point: usize, kind: Kind) -> Option<usize> {
        self.plot[point].actions.iter().copied().find(|action| self.actions[*action].kind == kind)
    }

    /// All that has happened or still may. It errs towards hope where one plot point must come before another.
    pub(super) fn in_reach(&self, happened: Points, denied: Points) -> Points {
        let (mut reached, mut untried) = (happened, self.all() - happened - denied);
        while let Some(point) = untried.iter().next() {
            untried.set(point, false);
            // Nothing follows an ending.
            if self.plot[point].needs.could_be_met(reached - self.endings, happened) {
                reached.set(point, true);
                untried = untried | (self.plot[point].dependants - reached - denied);
            }
        }
        reached
    }

    /// Whether the story has endings, and none is in reach.
    pub(super) fn is_doomed(&self, happened: Points, denied: Points) -> bool {
        !self.endings.is_empty() && !self.in_reach(happened, denied).meets(self.endings)
    }
}

/// How much a story holds.
#[derive(Clone, Copy, Debug, Serialize)]
#[expect(missing_docs, reason = "the names say it")]
pub struct StorySize {
    pub plot_points: usize,
    pub endings: usize,
    pub manager_actions: usize,
}

impl StorySize {
    /// Each count, after its name in words.
    pub fn rows(&self) -> [(&'static str, usize); 3] {
        [("plot points", self.plot_points), ("endings", self.endings), ("manager's actions", self.manager_actions)]
    }
}
