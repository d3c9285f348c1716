use super::{Outcome, print_report};
use crate::analysis::{Filter, Selection, export};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Data files; a game that is in several counts once [default: the one that `play` records to]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write the tables in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    filter: Filter,
    /// Start each CSV file with the byte order mark that Excel needs to show accents
    #[arg(long)]
    excel: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    print_report(&export(&Selection::open(&args.files, &args.filter)?, &args.out, args.excel)?, args.json)
}
