use std::{fmt, ops::ControlFlow, path::PathBuf};

use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use serde::Serialize;

use super::{Outcome, print_report};
use crate::speech::{
    Engine,
    models::{self, Installed, Kind, Model, Store},
};

const EXAMPLES: &str = "\
Examples:
  tableside models get vosk        libvosk and its small English model
  tableside models get whisper     the recogniser for noisy rooms
  tableside models get voice       let the NPC speak aloud
  tableside models add ~/Downloads/vosk-model-small-de-0.15.zip";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Report as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show what is installed and what can be downloaded
    List,
    /// Download a model, or check and repair an installed one, and use it from now on
    Get {
        /// `vosk`, `whisper`, or a name from `models list`
        name: String,
    },
    /// Install a model or libvosk from your own files, and use it from now on
    Add {
        /// A folder, a zip, a wheel or the model's main file
        path: PathBuf,
    },
}

pub fn run(args: Args) -> Outcome {
    let store = Store::user();
    let report = match args.command {
        Command::List => return print_report(&Listing::of(&store), args.json),
        Command::Get { name } => {
            let is_catalogued = |name: &str| models::named(name).is_ok();
            // The user's own models have no download, so they are only switched to.
            match store.installed().into_iter().find(|own| own.name == name && !is_catalogued(&name)) {
                Some(own) => Installation { installed: vec![own], verified: false },
                None => {
                    let installed = models::named(&name)?.into_iter().map(|model| download(&store, &model));
                    Installation { installed: installed.collect::<Result<_, _>>()?, verified: true }
                }
            }
        }
        Command::Add { path } => {
            let added = store.add(&path)?;
            Installation { installed: vec![added.model], verified: added.verified }
        }
    };
    report.installed.iter().try_for_each(|model| store.choose(model))?;
    print_report(&report, args.json)
}

fn download(store: &Store, model: &Model) -> Result<Installed, Box<dyn std::error::Error>> {
    let style = ProgressStyle::with_template("{msg:14} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left")?;
    let bar = ProgressBar::new(model.bytes()).with_style(style).with_message(model.name.clone());
    let installed = store.get(model, &mut |progress| {
        bar.set_position(progress.done);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    Ok(installed?)
}

#[derive(Serialize)]
struct Installation {
    installed: Vec<Installed>,
    /// The files have the hashes that the catalogue pins.
    verified: bool,
}

impl fmt::Display for Installation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let check = if self.verified { "checked by SHA-256" } else { "your own copy, with no known hash" };
        self.installed.iter().try_for_each(|model| {
            writeln!(formatter, "{} is ready in {} ({check})", model.name, model.folder.display())
        })
    }
}

#[derive(Serialize)]
struct Listing {
    folder: PathBuf,
    /// Those that have everything they need.
    engines: Vec<Engine>,
    models: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    kind: Kind,
    about: String,
    /// The size of the download, if there is one.
    bytes: Option<u64>,
    installed: bool,
    in_use: bool,
}

impl Listing {
    fn of(store: &Store) -> Self {
        let (catalogue, installed) = (models::catalogue(), store.installed());
        let row = |name: &str, kind, about: &str, bytes| Row {
            name: name.into(),
            kind,
            about: about.into(),
            bytes,
            installed: installed.iter().any(|model| model.name == name),
            in_use: store.in_use(kind).is_some_and(|model| model.name == name),
        };
        let offered = catalogue
            .iter()
            .map(|model| row(&model.name, model.kind, &model.about, Some(model.bytes()).filter(|&bytes| bytes > 0)));
        let own = installed.iter().filter(|own| catalogue.iter().all(|model| model.name != own.name));
        Self {
            folder: store.folder().to_owned(),
            engines: [Engine::Vosk, Engine::Whisper].into_iter().filter(|&engine| store.can_open(engine)).collect(),
            models: offered.chain(own.map(|own| row(&own.name, own.kind, "added from your own files", None))).collect(),
        }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.models.iter().map(|row| row.name.chars().count()).max().unwrap_or_default();
        for Row { name, about, bytes, installed, in_use, .. } in &self.models {
            let state = match (in_use, installed) {
                (true, _) => "in use",
                (false, true) => "installed",
                (false, false) => "-",
            };
            let size = bytes.map(|bytes| DecimalBytes(bytes).to_string()).unwrap_or_default();
            writeln!(formatter, "{name:width$}  {state:9}  {size:>9}  {about}")?;
        }
        writeln!(formatter, "\nModels are kept in {}.", self.folder.display())?;
        match self.engines.first() {
            Some(engine) => writeln!(formatter, "`--engine auto` takes {engine}."),
            None => writeln!(formatter, "No recogniser is ready: run `tableside models get vosk` or `get whisper`."),
        }
    }
}
