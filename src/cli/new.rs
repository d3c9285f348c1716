//! `tableside new`: starts a scenario.

use super::{Outcome, print_report};
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

const STARTER: [(&str, &str); 4] = [
    ("scenario.toml", include_str!("../../assets/starter/scenario.toml")),
    ("logs/first.csv", include_str!("../../assets/starter/logs/first.csv")),
    ("logs/second.csv", include_str!("../../assets/starter/logs/second.csv")),
    ("phrases.csv", include_str!("../../assets/starter/phrases.csv")),
];

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tableside new ferry\n  tableside play ferry")]
pub struct Args {
    /// The folder to make; it may exist if it is empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, thiserror::Error)]
enum NewError {
    #[error("{} is not empty; name a new folder", .0.display())]
    Occupied(PathBuf),
    #[error("cannot make a scenario in {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

#[derive(serde::Serialize)]
struct Report {
    folder: String,
    files: [&'static str; STARTER.len()],
}

pub fn run(Args { folder, json }: Args) -> Outcome {
    // A fresh repository, or a folder that a desktop has looked into, counts as empty.
    let is_visible = |entry: fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    if fs::read_dir(&folder).is_ok_and(|entries| entries.flatten().any(is_visible)) {
        return Err(NewError::Occupied(folder).into());
    }
    write(&folder).map_err(|cause| NewError::Write(folder.clone(), cause))?;
    print_report(&Report { folder: folder.display().to_string(), files: STARTER.map(|(name, _)| name) }, json)
}

fn write(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.join("logs"))?;
    STARTER.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { folder, files } = self;
        let quote = if folder.contains(' ') { "\"" } else { "" };
        write!(f, "Made {} in {folder}.\nPlay it with: tableside play {quote}{folder}{quote}", files.join(", "))
    }
}
