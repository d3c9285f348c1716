//! Tableside: speak to a character and get a ranked menu of what you meant.

pub mod folders;

pub mod moves;

pub mod speech;
