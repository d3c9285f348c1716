//! Which games are analysed: each once, however many files hold it, and never a pilot's with people's.

use crate::record::{DataFile, RecordError, SessionRecord, Status};
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

/// Narrows the games to analyse.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct Filter {
    /// Only the games of this study
    #[arg(long, value_name = "NAME")]
    pub study: Option<String>,
    /// The simulated participants' games instead of people's [default: only if there are no people's]
    #[arg(long)]
    pub pilot: bool,
    /// Only games that were played to their end
    #[arg(long)]
    pub complete: bool,
}

/// Why games could not be selected.
#[derive(Debug, thiserror::Error)]
pub enum SelectionError {
    /// A file could not be read.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// No game belongs to the study asked for.
    #[error("no game belongs to a study named {name:?}; the studies with games are {known:?}")]
    UnknownStudy {
        /// What was asked for.
        name: String,
        /// What there is.
        known: Vec<String>,
    },
}

/// Games from one or more data files.
#[derive(Debug)]
pub struct Selection {
    /// Oldest first.
    pub(super) games: Vec<(DataFile, SessionRecord)>,
    /// The games are simulated participants'.
    pub(super) pilot: bool,
    /// What a reader should know about what was left out.
    pub(super) notes: Vec<String>,
}

impl Selection {
    /// The games in the files at `paths`, or with none, in the default data file.
    pub fn open(paths: &[PathBuf], filter: &Filter) -> Result<Self, SelectionError> {
        let default = [DataFile::default_path()];
        let paths = if paths.is_empty() { &default } else { paths };
        Self::of(&paths.iter().map(|path| DataFile::open_existing(path)).collect::<Result<Vec<_>, _>>()?, filter)
    }

    /// The games in open files.
    pub fn of(files: &[DataFile], filter: &Filter) -> Result<Self, SelectionError> {
        let (mut games, duplicates) = merge(files)?;
        if let Some(name) = &filter.study {
            let known: BTreeSet<_> = games.iter().filter_map(|(_, game)| game.setup.origin.study.clone()).collect();
            if !known.contains(name) {
                return Err(SelectionError::UnknownStudy { name: name.clone(), known: known.into_iter().collect() });
            }
            games.retain(|(_, game)| game.setup.origin.study == filter.study);
        }
        let pilot = filter.pilot || !games.is_empty() && games.iter().all(|(_, game)| game.setup.origin.pilot);
        let other_kind = games.extract_if(.., |(_, game)| game.setup.origin.pilot != pilot).count();
        let incomplete = games.extract_if(.., |(_, game)| filter.complete && game.status != Status::Complete).count();

        let mut notes = Vec::new();
        if pilot {
            notes.push("This is a pilot: its participants are simulated, and say nothing about people.".into());
        }
        let left_out = [
            (duplicates, "Copies of games that were in more than one file"),
            (other_kind, if pilot { "People's games" } else { "Pilot games" }),
            (incomplete, "Incomplete games"),
        ];
        notes.extend(
            left_out.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what} left out: {count}.")),
        );
        Ok(Self { games, pilot, notes })
    }
}

/// The latest copy of each game, and how many other copies there were.
fn merge(files: &[DataFile]) -> Result<(Vec<(DataFile, SessionRecord)>, usize), RecordError> {
    let progress = |game: &SessionRecord| (game.revision, game.answers, game.ended_at.is_some());
    let mut latest: HashMap<String, (DataFile, SessionRecord)> = HashMap::new();
    let mut copies = 0;
    for file in files {
        for game in file.sessions()? {
            copies += 1;
            if latest.get(&game.id).is_none_or(|(_, known)| progress(&game) > progress(known)) {
                latest.insert(game.id.clone(), (file.clone(), game));
            }
        }
    }
    let mut games: Vec<_> = latest.into_values().collect();
    games.sort_by(|(_, a), (_, b)| (&a.started_at, a.key, &a.id).cmp(&(&b.started_at, b.key, &b.id)));
    let duplicates = copies - games.len();
    Ok((games, duplicates))
}
