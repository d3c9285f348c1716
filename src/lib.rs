//! Tableside: speak to a character and get a ranked menu of what you meant.

pub mod analysis;
pub mod context;
pub mod corpus;
pub mod eval;
pub mod folders;

pub mod menu;
pub mod moves;

pub mod record;
pub mod scenario;
pub mod search;

#[cfg(feature = "window")]
pub mod app;
pub mod cli;
pub mod compile;
pub mod episodes;
pub mod npc;
pub mod serve;
pub mod session;
pub mod simulate;
pub mod speech;
pub mod stage;
pub mod studio;
pub mod study;
pub mod world;
