use super::{Outcome, print_report};
use crate::record::{DataFile, PastChoice};
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The data file [default: the one that `play` records to]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Only those made in the scenario of this name
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Stop them from swaying rankings; the recorded turns are kept
    #[arg(long)]
    clear: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Report {
    Choices(Vec<PastChoice>),
    Cleared(usize),
}

pub fn run(args: Args) -> Outcome {
    let file = DataFile::open_existing(&args.data.unwrap_or_else(DataFile::default_path))?;
    let scenario = args.scenario.as_deref();
    let report = if args.clear {
        Report::Cleared(file.clear_choices(scenario)?)
    } else {
        Report::Choices(file.choices(scenario, usize::MAX)?)
    };
    print_report(&report, args.json)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cleared(count) => write!(f, "Past choices cleared: {count}. The recorded turns are kept."),
            Self::Choices(choices) if choices.is_empty() => write!(f, "No past choices sway the rankings."),
            // Quoted, so that nothing typed can steer the terminal.
            Self::Choices(choices) => choices.iter().try_for_each(|PastChoice { scenario, heard, text, .. }| {
                writeln!(f, "{}: {heard:?} -> {text:?}", scenario.escape_debug())
            }),
        }
    }
}
