use super::{Outcome, print_report};
use crate::drama::StoryFile;
use crate::scenario::{Faults, Sources};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tableside check ferry\n  tableside check --json")]
pub struct Args {
    /// The scenario's folder, or a story's file on its own [default: the built-in one]
    scenario: Option<PathBuf>,
    /// Print JSON, with the action lexicon too
    #[arg(long)]
    json: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the {0} has errors, the first at {1}")]
struct Unplayable(&'static str, String);

pub fn run(args: Args) -> Outcome {
    let is_story = |path: &&PathBuf| {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
            && !path.is_dir()
            && !path.ends_with("scenario.toml")
    };
    if let Some(story) = args.scenario.as_ref().filter(is_story) {
        let report = StoryFile::check(story)?;
        print_report(&report, args.json)?;
        return verdict("story", &report.faults);
    }
    let sources = Sources::open(args.scenario.as_deref())?;
    let report = crate::compile::check(&sources);
    #[cfg(feature = "window")]
    let report = with_art_faults(report, &sources)?;
    print_report(&report, args.json)?;
    verdict("scenario", &report.faults)
}

fn verdict(what: &'static str, faults: &Faults) -> Outcome {
    faults.errors().next().map_or(Ok(()), |first| {
        Err(Unplayable(what, format!("{}:{}: {}", first.file, first.line, first.problem)).into())
    })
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
