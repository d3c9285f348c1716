//! Every integration test, in one program, since each separate one would be a slow link.

// Helpers outside `#[test]` functions fail by panicking too.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod audio;
mod audit;
mod dinners;
mod eval;
mod listener;
mod models;
mod simulation;
mod support;
mod voice;
mod vosk;
mod whisper;
