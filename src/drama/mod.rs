//! What does the story need? The drama manager of Nelson, Roberts, Isbell and Mateas (2006).
//!
//! A [`Story`] is abstract: plot points, actions and an evaluation. A [`DramaManager`] values the actions that are
//! open in a [`Telling`] of it. A [`Script`] ties it to a scenario's moves and facts, and an [`Evening`] is the
//! context that plays it.

mod evaluation;
mod exact;
mod manager;
mod needs;
mod network;
mod outlook;
mod player;
mod points;
mod policy;
mod reading;
mod search;
mod soundness;
mod story;
mod telling;
mod training;
mod written;

pub use evaluation::Features;
pub use exact::Solution;
pub use manager::DramaManager;
pub use player::{Choice, Player};
pub use policy::{Policy, PolicyError};
pub use story::{Story, StorySize};
pub use telling::Telling;
pub use training::{Method, Progress, Training};
