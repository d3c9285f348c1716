use super::{Outcome, print_report};
use crate::compile::Compiled;
use crate::session::SessionError;
use crate::simulate::{Player, Simulator, Trouble};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

/// How many seeds the report names for each kind of trouble.
const SEEDS_SHOWN: usize = 10;

const EXAMPLES: &str = "\
Examples:
  tableside simulate --games 1000
  tableside simulate ferry --player random --games 20 --out games";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The scenario's folder [default: the built-in one]
    scenario: Option<PathBuf>,
    /// How many games to play
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The first game's seed; the others follow on
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Who plays the player
    #[arg(long, value_enum, default_value_t)]
    player: Player,
    /// Play story evenings
    #[arg(long)]
    story: bool,
    /// Write each game there as a log, game-SEED.csv
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, thiserror::Error)]
enum SimulateError {
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    #[error("{} already holds another game; choose another --out or --seed, or remove it", .0.display())]
    Exists(PathBuf),
}

#[derive(Default, serde::Serialize)]
struct Report {
    games: usize,
    ended_properly: usize,
    moves: usize,
    /// The seeds of the games with each kind of trouble.
    trouble: BTreeMap<Trouble, Vec<u64>>,
}

pub fn run(args: Args) -> Outcome {
    let simulator = Simulator::new(Compiled::open(args.scenario.as_deref())?, args.player).with_story(args.story);
    let play = |number| {
        let seed = args.seed.wrapping_add(number);
        let game = simulator.play(seed)?;
        args.out.iter().try_for_each(|folder| write(folder, &game.log))?;
        Ok((seed, game.log.rows.len(), game.trouble))
    };
    let mut report = Report::default();
    for (seed, moves, trouble) in
        (0..args.games).into_par_iter().map(play).collect::<Result<Vec<_>, SimulateError>>()?
    {
        report.games += 1;
        report.moves += moves;
        match trouble {
            Some(trouble) => report.trouble.entry(trouble).or_default().push(seed),
            None => report.ended_properly += 1,
        }
    }
    print_report(&report, args.json)
}

/// Never replaces a file that differs, since somebody may have annotated it.
fn write(folder: &Path, log: &crate::scenario::Log) -> Result<(), SimulateError> {
    let (path, mut bytes) = (folder.join(format!("{}.csv", log.name)), Vec::new());
    let written = log.write(&mut bytes).and_then(|()| fs::create_dir_all(folder));
    if fs::read(&path).is_ok_and(|existing| existing != bytes) {
        return Err(SimulateError::Exists(path));
    }
    written.and_then(|()| fs::write(&path, bytes)).map_err(|cause| SimulateError::Write(path, cause))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, ended_properly, moves, .. } = self;
        writeln!(
            f,
            "{ended_properly} of {games} games ended properly, with {} moves on average",
            moves / games.max(&1)
        )?;
        self.trouble.iter().try_for_each(|(trouble, seeds)| {
            writeln!(f, "{trouble:?} in {}, such as seeds {:?}", seeds.len(), &seeds[..seeds.len().min(SEEDS_SHOWN)])
        })
    }
}
