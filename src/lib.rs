//! Tableside: speak to a character and get a ranked menu of what you meant.

pub mod folders;
pub mod context;

pub mod moves;

pub mod scenario;

pub mod speech;
