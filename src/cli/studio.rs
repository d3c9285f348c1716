//! `tableside studio`: opens the annotation window.

use crate::app::{self, Studio};
use crate::record::DataFile;
use crate::studio::Workbench;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario's folder
    scenario: PathBuf,
    /// The recorded games that fill the inbox [default: the user's own]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
}

pub fn run(args: Args) -> super::Outcome {
    let workbench = Workbench::open(&args.scenario)?;
    let path = args.data.or_else(|| Some(DataFile::default_path()).filter(|path| path.exists()));
    let data = path.map(|path| DataFile::open_existing(&path)).transpose()?;
    Ok(app::open("Tableside studio", |ctx| Ok(Studio::new(ctx, workbench, data)))?)
}
