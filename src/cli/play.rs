//! `tableside play`: opens the game.

use crate::app::{self, Home, Launch, Play};
use crate::compile::Compiled;
use crate::menu::{Condition, Ranker};
use crate::scenario::Sources;
use crate::session::Settings;
use crate::speech::Engine;
use std::{path::PathBuf, sync::mpsc, thread};

#[derive(clap::Args)]
pub struct Args {
    /// The scenario's folder [default: the built-in one]
    scenario: Option<PathBuf>,

    /// What the menu may draw on
    #[arg(long, value_enum, default_value_t)]
    condition: Condition,
    /// What puts the menu in order
    #[arg(long, value_enum, default_value_t)]
    ranker: Ranker,
    /// The speech recogniser
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Who is playing, as recorded with each game
    #[arg(long, value_name = "NAME")]
    participant: Option<String>,
    /// Makes the first game repeatable [default: at random]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: Args) -> super::Outcome {
    let Args { scenario, condition, ranker, engine, participant, seed } = args;
    let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
    let sources = Sources::open(scenario.as_deref())?;
    let ((ready, scenario), (failed, failure)) = (mpsc::channel(), mpsc::channel());
    thread::spawn(move || match Compiled::load(&sources) {
        Ok(compiled) => drop(ready.send(compiled)),
        Err(error) => drop(failed.send(error)),
    });
    let launch = Launch {
        scenario,
        settings: Settings { condition, ranker, seed, participant, npc: true },
        engine,

        home: Home::user(),
    };
    app::open("Tableside", |ctx| Play::new(ctx, launch))?;
    failure.try_recv().map_or(Ok(()), |error| Err(error.into()))
}
