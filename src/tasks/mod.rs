//! What fits now, by a task model? Goals and dialogue that an author wrote by hand, after Disco for Games.
//!
//! A [`TaskLibrary`] is what was written. [`Tasks`] follows one game by it; a [`Console`] plays it with no game
//! around it, by the original's conventions.

mod console;
mod discourse;
mod error;
mod game;
mod library;
mod script;
mod template;
mod value;

pub use console::{Console, ConsoleError, TaskCall};
pub use discourse::{Flag, History, HistoryLine, Occurrence};
pub use error::{Problem, TaskError};
pub use game::{GoalInstance, Served, Tasks, as_logged, is_logged};
pub use library::TaskLibrary;
