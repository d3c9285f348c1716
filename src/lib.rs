//! Tableside: speak to a character and get a ranked menu of what you meant.

pub mod context;
pub mod corpus;
pub mod folders;

pub mod menu;
pub mod moves;

pub mod scenario;
pub mod search;

pub mod cli;
pub mod speech;
pub mod world;
pub mod episodes;
pub mod npc;
pub mod stage;
