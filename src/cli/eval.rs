//! `tableside eval`: how well a scenario understands its player.

use super::{Outcome, print_report};
use crate::compile::{self, Compiled};
use crate::eval::{self, Evaluation};
use crate::menu::Ranker;
use crate::scenario::{Faults, Sources};
use crate::speech::{self, Engine};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario's folder [default: the built-in one]
    scenario: Option<PathBuf>,
    /// Games to score, as a log file; without it, the scenario's own logs are cross-validated
    cases: Option<PathBuf>,
    /// What puts the menus in order
    #[arg(long, value_enum, default_value_t)]
    ranker: Ranker,
    /// Into how many folds to deal the logs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(2..=100), conflicts_with = "cases")]
    folds: u16,
    /// The recogniser for cases with audio
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let sources = Sources::open(args.scenario.as_deref())?;
    let evaluation = if let Some(path) = &args.cases {
        let compiled = Compiled::load(&sources)?;
        let mut cases = eval::read_cases(path, compiled.header())?;
        let engine = eval::recognise(&mut cases, || speech::open(args.engine, &compiled.sentences()))?;
        Evaluation { engine, ..eval::on_cases(&compiled, &cases, args.ranker)? }
    } else {
        let mut faults = Faults::default();
        let (scenario, rules, script) = compile::read_all(&sources, &mut faults).ok_or(faults)?;
        eval::cross_validate(&scenario, &rules, script.grammar, args.folds.into(), args.ranker)?
    };
    print_report(&evaluation, args.json)
}
