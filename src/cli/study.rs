//! `tableside study`: runs participants, and looks after a study's data.

use super::{Outcome, print_report};
use crate::study::{Cohort, Overview, Recogniser, Roster, Study, StudyError, StudyFile, pilot};
use std::io::{Write, stdout};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    which: Option<Which>,
    /// Go through the study as a participant would, recorded as part of the pilot
    #[arg(long)]
    rehearse: bool,
}

#[derive(clap::Args)]
struct Which {
    /// The study file
    #[arg(value_name = "STUDY.toml")]
    study: PathBuf,
    /// The data file [default: the one that the study file names, or else STUDY.sqlite]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Who {
    #[command(flatten)]
    which: Which,
    /// The participant's id
    id: String,
    /// The participant is part of the pilot
    #[arg(long)]
    pilot: bool,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Run simulated participants, in place of the study's earlier pilot
    Pilot {
        #[command(flatten)]
        which: Which,
        /// How many
        #[arg(long, default_value_t = pilot::USUAL_SIZE as u16, value_parser = clap::value_parser!(u16).range(1..=1000))]
        participants: u16,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the participants with their conditions, and say whether more can be run here
    Status {
        #[command(flatten)]
        which: Which,
        /// List the pilot's instead
        #[arg(long)]
        pilot: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Give up on an interrupted participant, keeping what they did
    Incomplete(Who),
    /// Delete everything of a participant's, for good
    Withdraw(Who),
}

pub fn run(args: Args) -> Outcome {
    match args.task {
        None => open_window(&args.which.ok_or("name a study file")?.read()?, cohort(args.rehearse)),
        Some(Task::Pilot { which, participants, json }) => {
            let file = which.read()?;
            pilot::run(&Study::open(&file, Cohort::Pilot, None)?, participants.into())?;
            print_overview(&file, Cohort::Pilot, json)
        }
        Some(Task::Status { which, pilot, json }) => print_overview(&which.read()?, cohort(pilot), json),
        Some(Task::Incomplete(who)) => {
            who.roster()?.mark_incomplete(&who.id)?;
            Ok(writeln!(stdout(), "{} is marked incomplete; what they did is kept", who.id)?)
        }
        Some(Task::Withdraw(who)) => {
            let roster = who.roster()?;
            roster.withdraw(&who.id)?;
            let data = roster.data().path().display();
            Ok(writeln!(stdout(), "nothing of {} remains in {data}; delete any earlier copy or export too", who.id)?)
        }
    }
}

impl Which {
    fn read(&self) -> Result<StudyFile, StudyError> {
        let file = StudyFile::read(&self.study)?;
        Ok(StudyFile { data: self.data.clone().unwrap_or(file.data), ..file })
    }
}

impl Who {
    fn roster(&self) -> Result<Roster, StudyError> {
        let roster = Roster::open(&self.which.read()?, cohort(self.pilot))?;
        roster.ok_or_else(|| StudyError::NoSuchParticipant(self.id.clone()))
    }
}

fn cohort(pilot: bool) -> Cohort {
    if pilot { Cohort::Pilot } else { Cohort::People }
}

fn print_overview(file: &StudyFile, cohort: Cohort, json: bool) -> Outcome {
    let mut overview = Overview::read(file, cohort)?;
    let (recogniser, missing) = recogniser(file).map_or_else(|error| (None, Some(error)), |found| (found, None));
    let obstacles = missing.into_iter().chain(Study::check(file, recogniser).err());
    overview.obstacles.extend(obstacles.map(|obstacle| obstacle.to_string()));
    print_report(&overview, json)
}

#[cfg(feature = "recognizers")]
fn recogniser(file: &StudyFile) -> Result<Option<Recogniser>, StudyError> {
    Recogniser::find(file, &crate::speech::models::Store::user())
}

#[cfg(not(feature = "recognizers"))]
fn recogniser(file: &StudyFile) -> Result<Option<Recogniser>, StudyError> {
    match file.procedure.engine {
        crate::study::Input::Keyboard => Ok(None),
        engine => Err(StudyError::NoEngine(engine, crate::speech::SpeechError::NotBuilt)),
    }
}

#[cfg(feature = "window")]
fn open_window(file: &StudyFile, cohort: Cohort) -> Outcome {
    use crate::app::{self, Home, StudyWindow};
    // Whatever is refused is refused here, by name, before a participant sees a window.
    let study = Study::open(file, cohort, recogniser(file)?)?;
    Ok(app::open("Tableside", |ctx| StudyWindow::new(ctx, study, Home::user()))?)
}

#[cfg(not(feature = "window"))]
fn open_window(_: &StudyFile, _: Cohort) -> Outcome {
    Err("this build has no window to run participants in; build it with the `window` feature".into())
}
