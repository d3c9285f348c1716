//! Times RUN over 10,000 logs, reading aside: `cargo bench --bench run -- SCENARIO`.
//!
//! The logs are the scenario's own, over and over. Each is labelled afresh, at both levels.

use rayon::prelude::*;
use std::path::PathBuf;
use std::time::Instant;
use tableside::scenario::Log;
use tableside::studio::{Labeller, Workbench};

const LOGS: usize = 10_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let workbench = Workbench::open(&PathBuf::from(folder.unwrap_or("corpus/restaurant".into())))?;
    let began = Instant::now();
    let labeller = Labeller::train(&workbench).ok_or("the scenario has no annotated log")?;
    println!("trained in {:.2?}", began.elapsed());

    let own: Vec<_> = workbench.games().map(|(_, game)| &game.log).collect();
    let logs: Vec<Log> = own.into_iter().cycle().take(LOGS).cloned().collect();
    let moves: usize = logs.iter().map(|log| log.rows.len()).sum();
    let label = |log: &Log| labeller.find(log.rows.iter().map(|row| &row.played)).events.len();
    let began = Instant::now();
    let events: usize = logs.iter().map(label).sum();
    println!("{LOGS} logs, {moves} moves, {events} events: {:.2?} on one thread", began.elapsed());
    let began = Instant::now();
    let events: usize = logs.par_iter().map(label).sum();
    println!("the same {events} events: {:.2?} on {} threads", began.elapsed(), rayon::current_num_threads());
    Ok(())
}
