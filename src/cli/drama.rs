//! `tableside drama`: trains and compares drama managers.

use super::{Outcome, print_report};
use crate::analysis::story_choices;
use crate::drama::{Baseline, Comparison, DramaManager, Method, Player, PolicyError, StoryFile, Training};
use clap::{ValueEnum, value_parser};
use serde::Serialize;
use std::fmt;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How many games a new policy is tried on.
const TRIAL_GAMES: u64 = 2000;
/// `compare` trains each learner on this fraction of the usual games, since it trains so many.
const COMPARE_DIVISOR: u64 = 5;

const EXAMPLES: &str = "\
Examples:
  tableside drama train examples/stories/anchorhead.toml
  tableside drama compare examples/stories/anchorhead.toml
  tableside drama compare ferry/story.toml --recorded games.sqlite --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Learn a policy, and write it beside the story as NAME.policy.toml
    Train(Train),
    /// Score every manager against unmanaged play, for every player model
    Compare(Compare),
}

#[derive(clap::Args)]
struct Common {
    /// The story's file, or a scenario's folder
    #[arg(value_name = "STORY.toml")]
    story: PathBuf,
    /// The player whom the managers expect
    #[arg(long, value_enum, default_value = "explorer")]
    player: Model,
    /// A data file, a log or a folder of logs to fit a player model to
    #[arg(long, value_name = "PATH", required_if_eq("player", "fitted"))]
    recorded: Option<PathBuf>,
    /// Seeds the training and the games
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Train {
    #[command(flatten)]
    common: Common,
    /// Who plays the player in training
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// How many games to train on [default: about ten seconds' worth]
    #[arg(long, value_parser = value_parser!(u64).range(1..=100_000_000))]
    games: Option<u64>,
}

#[derive(clap::Args)]
struct Compare {
    #[command(flatten)]
    common: Common,
    /// How many seeds; each trains every learner afresh
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u64).range(1..=50))]
    seeds: u64,
    /// How many games each seed plays with each manager and player
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u64).range(1..=20_000))]
    games: u64,
    /// How many games each learner trains on [default: a fifth of what `train` plays]
    #[arg(long, value_name = "GAMES", value_parser = value_parser!(u64).range(1..=100_000_000))]
    training_games: Option<u64>,
    /// From 0 to 1, in place of the story's own
    #[arg(long, value_parser = share)]
    variety: Option<f32>,
    /// Give SAS+ this many times the samples that fit in a millisecond
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    search_effort: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Model {
    /// Chooses evenly, but for hints
    Explorer,
    /// Heads for the nearest ending
    Hurried,
    /// Ignores hints
    Heedless,
    /// Plays as in --recorded
    Fitted,
}

#[derive(Debug, thiserror::Error)]
#[error("--recorded has no effect on training without `--player fitted`")]
struct Unused;

#[derive(Serialize)]
struct Trained {
    policy: String,
    method: Method,
    games: u64,
    seconds: f32,
    mean_quality: f32,
    mean_percentile: f32,
}

pub fn run(args: Args) -> Outcome {
    match args.command {
        Command::Train(args) => train(args),
        Command::Compare(args) => compare(args),
    }
}

fn train(Train { common, method, games }: Train) -> Outcome {
    if common.recorded.is_some() && common.player != Model::Fitted {
        return Err(Unused.into());
    }
    let (file, began) = (common.open()?, std::time::Instant::now());
    let (story, players) = (&file.story, common.players(&file)?);
    let Some((_, player)) = players.first() else { return Ok(()) };
    let (games, meter) = (games.unwrap_or_else(|| Training::usual_games(story)), Meter::default());
    let policy = Training { method, games, seed: common.seed }.run(story, player, |progress| {
        let words = format_args!("training: {} of {games} games, quality {:.3}", progress.games, progress.quality);
        meter.show(progress.games as usize, games as usize, words);
    });
    file.save(&policy)?;
    let play = |game| story.quality(&DramaManager::Learned(&policy).play(story, player, story.variety, game));
    let mean_quality = (0..TRIAL_GAMES).map(play).sum::<f32>() / TRIAL_GAMES as f32;
    let mean_percentile = Baseline::new(story, player).percentile(mean_quality);
    let (policy, seconds) = (file.policy_path().display().to_string(), began.elapsed().as_secs_f32());
    print_report(&Trained { policy, method, games, seconds, mean_quality, mean_percentile }, common.json)
}

fn compare(Compare { common, seeds, games, training_games, variety, search_effort }: Compare) -> Outcome {
    let mut file = common.open()?;
    file.story.variety = variety.unwrap_or(file.story.variety);
    let saved = file.policy();
    if let Some(error) = saved.as_ref().err().filter(|error| **error != PolicyError::Missing) {
        let (policy, story) = (file.policy_path(), file.path.display());
        note(format_args!("{} is left out: {error}; run `tableside drama train {story}`\n", policy.display()));
    }
    let comparison = Comparison {
        story: &file.story,
        players: &common.players(&file)?,
        saved: saved.as_ref().ok(),
        seeds: &Vec::from_iter((1..=seeds).map(|number| common.seed.wrapping_add(number))),
        games,
        training_games: training_games.unwrap_or_else(|| Training::usual_games(&file.story) / COMPARE_DIVISOR),
        search_effort: search_effort.into(),
    };
    let (meter, done) = (Meter::default(), AtomicUsize::new(1));
    let report =
        comparison.run(&|jobs| meter.show(done.fetch_add(1, Ordering::Relaxed), jobs, format_args!("comparing")));
    print_report(&report, common.json)
}

impl Common {
    fn open(&self) -> Result<StoryFile, crate::drama::StoryFileError> {
        let file = StoryFile::open(&self.story)?;
        file.faults.all().iter().for_each(|warning| note(format_args!("{warning}\n")));
        Ok(file)
    }

    /// Every player model that there can be, by name, with the expected one first.
    fn players(&self, file: &StoryFile) -> Result<Vec<(String, Player)>, crate::analysis::ChoicesError> {
        let story = &file.story;
        let mut players = vec![
            (Model::Explorer, Player::explorer(story)),
            (Model::Hurried, Player::hurried(story)),
            (Model::Heedless, Player::heedless(story)),
        ];
        if let Some(recorded) = &self.recorded {
            let choices = story_choices(file, recorded)?;
            let player = Player::fitted(story, &choices);
            note(format_args!(
                "fitted to {} choices: heed {:.2}, haste {:.2}\n",
                choices.len(),
                player.heed,
                player.haste
            ));
            players.push((Model::Fitted, player));
        }
        players.sort_by_key(|(model, _)| *model != self.player);
        let named = |(model, player): (Model, _)| Some((model.to_possible_value()?.get_name().to_owned(), player));
        Ok(players.into_iter().filter_map(named).collect())
    }
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("it must be a number from 0 to 1")
}

/// Writes to standard error. Work goes on if nobody is reading.
fn note(words: fmt::Arguments) {
    let _ = std::io::stderr().write_fmt(words);
}

/// Shows progress: in place on a terminal, and otherwise a line for each tenth.
#[derive(Default)]
struct Meter {
    percent: AtomicUsize,
}

impl Meter {
    fn show(&self, done: usize, of: usize, words: fmt::Arguments) {
        let percent = 100 * done / of.max(1);
        let before = self.percent.fetch_max(percent, Ordering::Relaxed);
        if percent > before && std::io::stderr().is_terminal() {
            note(format_args!("\r{percent:>3}% {words}{}", if percent == 100 { "\n" } else { "" }));
        } else if percent / 10 > before / 10 {
            note(format_args!("{percent:>3}% {words}\n"));
        }
    }
}

impl fmt::Display for Trained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { policy, method, games, seconds, mean_quality, mean_percentile } = self;
        writeln!(f, "Wrote {policy}: {method}, {games} games, {seconds:.1} s.")?;
        write!(f, "Its mean quality of {mean_quality:.3} beats {mean_percentile:.1}% of unmanaged games.")
    }
}
