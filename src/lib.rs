//! Tableside: speak to a character and get a ranked menu of what you meant.
//!
//! A game needs only what is exported here at the root. A [`Compiled`] scenario is made once and shared; each game of
//! it is a [`Session`]. The session draws nothing, starts no thread and never blocks on the player: you pass it what
//! was [`Heard`], show the [`Page`] of options, and perform the [`Move`]s that come back.
//!
//! ```
//! use tableside::{Compiled, Heard, SavedGame, Session, Settings, Sources};
//!
//! // `Compiled::open` reads a folder instead, and keeps the result in the user's cache.
//! let scenario = Compiled::new(&Sources::from_texts([
//!     ("scenario.toml", "format = 1\nname = 'Gate'\nplayer = 'rider'\nnpc = 'guard'"),
//!     ("logs/first.csv", "actor,say,meaning
//!         guard,Halt!,challenge
//!         rider,Who rules here?,ask_ruler
//!         guard,The duke.,name_ruler
//!         rider,Open the gate.,ask_entry
//!         guard,Not after dark.,refuse"),
//! ]))?;
//! let mut game = Session::new(scenario.clone(), Settings::default());
//! assert_eq!(game.drain()?[0].say.as_deref(), Some("Halt!"));
//!
//! let page = game.hear(Heard::typed("could you open that gate"))?;
//! assert_eq!(page.options[0].text, "Open the gate.");
//! game.choose(1)?;
//!
//! let json = game.save().to_json()?;
//! let mut game = Session::load(scenario, SavedGame::from_json(json.as_bytes())?)?;
//! assert_eq!(game.drain()?[0].say.as_deref(), Some("Not after dark."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false` the crate is the engine alone. The features add `recognizers` (Vosk and Whisper),
//! `microphone`, `voice`, `websocket` and `window`. The modules are public for tools and tests, and change more freely.

pub use compile::{CompileError, Compiled};
pub use menu::{Completion, Condition, MenuOption, Page, Ranker};
pub use moves::{Action, Heard, Meaning, Move, Part};
pub use scenario::Sources;
pub use session::{SaveError, SavedGame, Session, SessionError, Settings};
pub use world::World;

pub mod analysis;
pub mod context;
pub mod corpus;
pub mod drama;
pub mod eval;
pub mod folders;
pub mod grammar;
pub mod knowledge;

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
pub mod mind;
pub mod npc;
pub mod rituals;
pub mod serve;
pub mod session;
pub mod simulate;
pub mod speech;
pub mod stage;
pub mod studio;
pub mod study;
pub mod tasks;
pub mod world;
