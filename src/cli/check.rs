use super::{Outcome, print_report};
use crate::scenario::Sources;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tableside check ferry\n  tableside check --json")]
pub struct Args {
    /// The scenario's folder [default: the built-in one]
    scenario: Option<PathBuf>,
    /// Print JSON, with the action lexicon too
    #[arg(long)]
    json: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the scenario has errors, the first at {0}")]
struct Unplayable(String);

pub fn run(args: Args) -> Outcome {
    let report = crate::compile::check(&Sources::open(args.scenario.as_deref())?);
    print_report(&report, args.json)?;
    report
        .faults
        .errors()
        .next()
        .map_or(Ok(()), |first| Err(Unplayable(format!("{}:{}: {}", first.file, first.line, first.problem)).into()))
}
