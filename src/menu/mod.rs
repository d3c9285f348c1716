//! What might the player mean? Ranks meanings by the words heard and the situation, and pages through them.

mod choices;
mod completions;
mod learned;
mod live;
mod pages;
mod paper;
mod parsed;
mod ranking;
#[cfg(test)]
mod tests;
mod understanding;

pub use choices::{Condition, Ranker};
pub use completions::Completion;
pub use pages::{Menu, MenuOption, PAGE_SIZE, Page};
pub use ranking::{Candidate, Ranking, Veto, Why, Words};
pub use understanding::Understanding;
