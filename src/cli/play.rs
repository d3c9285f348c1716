//! `tableside play`: opens the game.

use crate::app::{self, Home, Launch, Play};
use crate::compile::{CompileError, Compiled};
use crate::menu::{Condition, Ranker};
use crate::record::DataFile;
use crate::scenario::Sources;
use crate::session::Settings;
use crate::speech::Engine;
use std::process::{self, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::{env, io, path::PathBuf, thread};

#[derive(clap::Args)]
pub struct Args {
    /// The scenario's folder [default: the built-in one]
    scenario: Option<PathBuf>,

    /// The file to record to [default: one in your data folder]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// What the menu may draw on
    #[arg(long, value_enum, default_value_t)]
    condition: Condition,
    /// What puts the menu in order
    #[arg(long, value_enum, default_value_t)]
    ranker: Ranker,
    /// The speech recogniser
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Make the games story evenings, steered by the drama manager
    #[arg(long)]
    story: bool,
    /// Who is playing, as recorded with each game
    #[arg(long, value_name = "NAME")]
    participant: Option<String>,
    /// Makes the first game repeatable [default: at random]
    #[arg(long)]
    seed: Option<u64>,
    /// Put the scenario in the cache, and stop early if standard input closes
    #[arg(long, hide = true)]
    compile_only: bool,
}

pub fn run(args: Args) -> super::Outcome {
    let Args { scenario, data, condition, ranker, engine, story, participant, seed, compile_only } = args;
    let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
    let sources = Sources::open(scenario.as_deref())?;
    if compile_only {
        thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            process::exit(1)
        });
        return Ok(Compiled::load(&sources).map(drop)?);
    }
    let (folder, data) = (scenario, DataFile::open(&data.unwrap_or_else(DataFile::default_path))?);
    let ((ready, scenario), (failed, failure)) = (mpsc::channel(), mpsc::channel());
    let its_folder = folder.clone();
    thread::spawn(move || match load(&sources, its_folder) {
        Ok(compiled) => drop(ready.send(compiled)),
        Err(error) => drop(failed.send(error)),
    });
    let launch = Launch {
        scenario,
        folder,
        settings: Settings { condition, ranker, seed, participant, npc: true, story },
        engine,

        data,
        home: Home::user(),
    };
    app::open("Tableside", |ctx| Play::new(ctx, launch))?;
    failure.try_recv().map_or(Ok(()), |error| Err(error.into()))
}

/// Training takes more memory than a game does, and the allocator would keep it, so another process fills the cache.
fn load(sources: &Sources, folder: Option<PathBuf>) -> Result<Arc<Compiled>, CompileError> {
    if let Some(compiled) = Compiled::cached(sources) {
        return Ok(compiled);
    }
    let compile = || {
        let mut command = Command::new(env::current_exe()?);
        command.args(["play", "--compile-only", "--"]).args(folder).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let _open_while_this_process_lives = child.stdin.take();
        child.wait()
    };
    // Whatever went wrong there is met again here, and reported.
    let _ = compile();
    Compiled::load(sources)
}
