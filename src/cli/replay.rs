//! `tableside replay`: recorded turns under another condition or ranker.

use super::{Outcome, print_report};
use crate::compile::Compiled;
use crate::menu::{Condition, Ranker};
use crate::record::DataFile;
use crate::study::replay::{Replay, ReplayOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A data file
    file: PathBuf,
    /// What the menu may draw on [default: as recorded]
    #[arg(long, value_enum)]
    condition: Option<Condition>,
    /// What puts the menu in order [default: as recorded]
    #[arg(long, value_enum)]
    ranker: Option<Ranker>,
    /// The folder of the scenario that was played [default: the built-in one]
    #[arg(long, value_name = "DIR")]
    scenario: Option<PathBuf>,
    /// Go on even if the scenario has changed since
    #[arg(long)]
    changed_corpus: bool,
    /// Take only this study's games
    #[arg(long, value_name = "NAME")]
    study: Option<String>,
    /// Take the pilot's games instead of people's
    #[arg(long)]
    pilot: bool,
    /// Print JSON, with every turn
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let Args { file, condition, ranker, scenario, changed_corpus, study, pilot, json } = args;
    let (data, options) =
        (DataFile::open_existing(&file)?, ReplayOptions { condition, ranker, pilot, study, changed_corpus });
    print_report(&Replay::run(&data, &Compiled::open(scenario.as_deref())?, &options)?, json)
}
