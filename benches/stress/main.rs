//! Long and heavy runs, which are not for CI: `cargo bench --bench stress -- --help`.

mod endurance;
mod fuzz;
mod load;
mod player;

use clap::Parser;
use std::time::Duration;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    run: Run,
    /// Passed by Cargo
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(clap::Subcommand)]
enum Run {
    /// Many games at once over WebSocket, against a server that this starts on loopback
    Load(load::Args),
    /// One very long game: time per turn and memory, as it goes on
    Endurance(endurance::Args),
    /// Mutated input for every hand-written parser
    Fuzz(fuzz::Args),
}

fn main() -> Outcome {
    match Cli::parse().run {
        Run::Load(args) => load::run(&args),
        Run::Endurance(args) => endurance::run(&args),
        Run::Fuzz(args) => fuzz::run(&args),
    }
}

/// The time, in milliseconds, that this share of `times` does not exceed.
fn percentile(times: &mut [Duration], share: f64) -> f64 {
    times.sort_unstable();
    let rank = (times.len() as f64 * share).ceil() as usize;
    times.get(rank.saturating_sub(1)).map_or(0.0, |time| time.as_secs_f64() * 1000.0)
}

/// A process's resident memory in megabytes, where the system tells.
fn resident_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
