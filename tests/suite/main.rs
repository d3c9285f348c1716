//! Every integration test, in one program, since each separate one would be a slow link.

// Helpers outside `#[test]` functions fail by panicking too.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod analysis;
mod audio;
mod audit;
mod completions;
mod dinners;
mod drama;
mod durability;
mod eval;
mod grammar;
mod lighthouse;
mod listener;
mod mind;
mod models;
mod protocol;
mod questions;
mod ranking;
mod recording;
mod results;
mod saves;
mod scenarios;
mod simulation;
mod studio;
mod study;
mod support;
mod tasks;
mod voice;
mod vosk;
mod websocket;
mod whisper;
mod window;
mod window_speech;
