//! A story evening so far, for the inspector and the protocol.

use crate::moves::Name;
use serde::Serialize;

/// Where the story stands, and how the drama manager got it there.
#[derive(Clone, Debug, Serialize)]
pub struct StoryOutline {
    /// The plot points that have happened, in order.
    pub plot: Vec<Name>,
    /// Those that the player could make happen now.
    pub open: Vec<Name>,
    /// Those that are denied, for now or for good.
    pub denied: Vec<Name>,
    /// The ending that the manager favours in this game, for the sake of variety.
    pub favourite: Option<Name>,
    /// Whether the story is over; the game may not be.
    pub over: bool,
    /// The evaluation, were the story to end here.
    pub quality: f32,
    /// Every decision, the earliest first.
    pub decisions: Vec<StoryDecision>,
}

/// One decision of the drama manager's.
#[derive(Clone, Debug, Serialize)]
pub struct StoryDecision {
    /// The latest plot point at the time.
    pub after: Option<Name>,
    /// The story had stood still, so only actions that move it on were weighed.
    pub lull: bool,
    /// An action's name, or `nothing`.
    pub chosen: Name,
    /// False while the action waits for its moment, and for good if the story moved on first.
    pub done: bool,
    /// All that was weighed, the best first.
    pub alternatives: Vec<Alternative>,
}

/// An option of the drama manager's.
#[derive(Clone, Debug, Serialize)]
pub struct Alternative {
    /// An action's name, or `nothing`.
    pub action: Name,
    /// The quality that the finished story is expected to have if it is taken, with a bonus for the chance of the
    /// favourite ending.
    pub value: f32,
}
