//! What does the story need? The drama manager of Nelson, Roberts, Isbell and Mateas (2006).
//!
//! A [`Story`] is abstract: plot points, actions and an evaluation. A [`DramaManager`] values the actions that are
//! open in a [`Telling`] of it. A [`StoryScript`] ties it to a scenario's moves and facts, and an [`Evening`] is the
//! context that plays it.

mod compare;
mod evaluation;
mod evening;
mod exact;
mod file;
mod manager;
mod needs;
mod network;
mod outline;
mod outlook;
mod player;
mod points;
mod policy;
mod reading;
mod script;
mod search;
mod soundness;
mod story;
mod telling;
mod training;
mod trigger;
mod written;

pub use compare::{Baseline, Comparison, ComparisonReport};
pub use evaluation::Features;
pub use evening::Evening;
pub use exact::Solution;
pub use file::{StoryCheck, StoryFile, StoryFileError};
pub use manager::DramaManager;
pub use outline::{Alternative, StoryDecision, StoryOutline};
pub use player::{Choice, Player};
pub use policy::{Policy, PolicyError};
pub use script::{NARRATOR, NoStory, StoryScript};
pub use story::{Story, StorySize};
pub use telling::Telling;
pub use training::{Method, Progress, Training};
