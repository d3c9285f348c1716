use super::{Outcome, print_report};
use crate::analysis::{Filter, Report, Selection};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Data files; a game that is in several counts once [default: the one that `play` records to]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Count only the first N turns of each game; the paper took 10
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    first: Option<u32>,
    #[command(flatten)]
    filter: Filter,
    /// Also write one self-contained page with the plots
    #[arg(long, value_name = "PAGE.html", value_parser = page_path)]
    html: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let report = Report::new(&Selection::open(&args.files, &args.filter)?, args.first)?;
    if let Some(path) = &args.html {
        std::fs::write(path, report.html()).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    print_report(&report, args.json)
}

/// `report --html data.sqlite` is an easy slip, and would write over the data.
fn page_path(text: &str) -> Result<PathBuf, &'static str> {
    let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "html" || extension == "htm" { Ok(text.into()) } else { Err("the page's name must end in .html") }
}
