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
    let sources = Sources::open(args.scenario.as_deref())?;
    let report = crate::compile::check(&sources);
    #[cfg(feature = "window")]
    let report = with_art_faults(report, &sources)?;
    print_report(&report, args.json)?;
    report
        .faults
        .errors()
        .next()
        .map_or(Ok(()), |first| Err(Unplayable(format!("{}:{}: {}", first.file, first.line, first.problem)).into()))
}

#[cfg(feature = "window")]
fn with_art_faults(
    mut report: crate::compile::CheckReport,
    sources: &Sources,
) -> Result<crate::compile::CheckReport, crate::app::ArtError> {
    if let Some(file) = sources.toml(crate::scenario::ART_FILE, &mut Default::default()) {
        crate::app::Art::built_in()?.adopt(&file.text, &mut report.faults);
        report.ok = !report.faults.has_errors();
    }
    Ok(report)
}
