//! `tableside label`: RUN over unannotated logs, its cross-validation, and agreement between annotators.

use super::{Outcome, print_report};
use crate::studio::{Agreement, Validation, Workbench};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario's folder
    scenario: PathBuf,
    /// Change nothing, and cross-validate RUN on the annotated logs in this many folds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=100))]
    folds: Option<u16>,
    /// Also score lines whose meanings are guessed; this trains a ranker for each fold
    #[arg(long, requires = "folds")]
    classify: bool,
    /// Change nothing, and report Cohen's kappa and the disagreements with another annotator's copy
    #[arg(long, value_name = "COPY", conflicts_with = "folds")]
    compare: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let mut workbench = Workbench::open(&args.scenario)?;
    if let Some(folds) = args.folds {
        return print_report(&Validation::of(&workbench, folds.into(), args.classify)?, args.json);
    }
    if let Some(copy) = &args.compare {
        return print_report(&Agreement::between(&workbench, &Workbench::open(copy)?)?, args.json);
    }
    let labelled = workbench.enter(workbench.propose(None, None)?)?;
    workbench.save()?;
    print_report(&labelled, args.json)
}
