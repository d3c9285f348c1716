//! Times loading a scenario and each decision of its NPC: `cargo bench --bench planner -- [SCENARIO]`.
//!
//! Run it twice to time loading from the cache.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tableside::compile::Compiled;
use tableside::session::{Session, SessionError, Settings};

const GAMES: u64 = 300;
const MAX_TURNS: usize = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).map(PathBuf::from);
    let began = Instant::now();
    let compiled = Compiled::open(folder.as_deref())?;
    println!("loaded in {:.2?}", began.elapsed());
    let mut times = Vec::new();
    for seed in 0..GAMES {
        play(Session::new(Arc::clone(&compiled), Settings { seed, ..Settings::default() }), &mut times)?;
    }
    times.sort();
    let percentile = |percent: usize| times.get(times.len() * percent / 100).copied().unwrap_or_default();
    println!("{} decisions: median {:.1?}, 99th percentile {:.1?}", times.len(), percentile(50), percentile(99));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!(
        "peak memory: {}",
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim()
    );
    Ok(())
}

/// A decision is timed with its wording and its playing, and counts also when it is to do nothing.
fn play(mut session: Session, times: &mut Vec<Duration>) -> Result<(), SessionError> {
    for _ in 0..MAX_TURNS {
        loop {
            let began = Instant::now();
            let played = session.step()?;
            times.push(began.elapsed());
            if played.is_none() {
                break;
            }
        }
        match session.player_move() {
            _ if session.is_over() => break,
            Some(played) => session.observe(played)?,
            None => session.wait()?,
        }
    }
    Ok(())
}
