//! Which plot points did recorded players go for? What a player model is fitted to.

use crate::compile::{CompileError, Compiled};
use crate::drama::{Choice, StoryFile};
use crate::moves::{Beat, Move};
use crate::record::{DataFile, RecordError};
use crate::scenario::{Faults, Header, Log, Sources};
use crate::session::{Session, SessionError};
use crate::stage::Stage;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::{fs, io, sync::Arc};

/// The most games that are read: the latest of a data file, or the first of a folder.
const MAX_GAMES: usize = 2000;
/// The most that one file of logs may hold.
const MAX_LOG_BYTES: u64 = 64 << 20;

/// Recorded games gave no choices.
#[derive(Debug, thiserror::Error)]
pub enum ChoicesError {
    /// The scenario around the story has errors.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// The data file could not be read.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A game could not be played again.
    #[error(transparent)]
    Session(#[from] SessionError),
    /// A log could not be read.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// A log has errors.
    #[error("a log cannot be read{}", .0.errors().take(10).map(|fault| format!("\n{fault}")).collect::<String>())]
    Faults(Faults),
    /// Nothing of the story happens in them.
    #[error("{} holds no game in which a plot point happens; record some with `tableside play --story`", .0.display())]
    Empty(PathBuf),
}

/// The choices in a data file's story evenings, in a log, or in a folder of logs. If the story is a scenario's, the
/// games are played again in it. If not, their moves must name its plot points and actions.
pub fn story_choices(file: &StoryFile, recorded: &Path) -> Result<Vec<Choice>, ChoicesError> {
    let folder =
        file.path.parent().filter(|it| it.join("story.toml") == file.path && it.join("scenario.toml").is_file());
    let compiled = folder.map(|folder| Compiled::open(Some(&Path::new(".").join(folder)))).transpose()?;
    let by_name = |moves: &mut dyn Iterator<Item = &Move>| {
        let names =
            moves.flat_map(|it| it.parts().iter().map(|part| &part.name).chain(it.action.iter().map(|it| &it.verb)));
        file.story.choices_in(names)
    };
    let games: Vec<Vec<Choice>> = if recorded.is_dir() || is_log(recorded) {
        let logs = read_logs(recorded, &compiled.as_ref().map_or_else(no_scenario, |it| it.header().clone()))?;
        let choices = |log: &Log| match (&compiled, &mut log.rows.iter().map(|row| &row.played)) {
            (Some(compiled), moves) => follow(compiled, moves),
            (None, moves) => by_name(moves),
        };
        logs.par_iter().map(choices).collect()
    } else {
        let data = DataFile::open_existing(recorded)?;
        let mut sessions = data.sessions()?;
        sessions
            .retain(|it| compiled.as_ref().is_none_or(|own| it.setup.story && it.setup.scenario == own.header().name));
        let choices = sessions.par_iter().rev().take(MAX_GAMES).map(|record| {
            let beats = data.beats(&record.id)?;
            let Some(compiled) = &compiled else {
                return Ok(by_name(
                    &mut beats.iter().filter_map(|it| if let Beat::Move(it) = it { Some(it) } else { None }),
                ));
            };
            let mut session = Session::new(Arc::clone(compiled), (&record.setup).into());
            beats.into_iter().try_for_each(|beat| session.replay(beat))?;
            Ok(session.evening().map_or(Vec::new(), |evening| evening.choices().to_vec()))
        });
        choices.collect::<Result<_, ChoicesError>>()?
    };
    Some(games.concat()).filter(|choices| !choices.is_empty()).ok_or_else(|| ChoicesError::Empty(recorded.into()))
}

/// A log has no seed, so the manager's actions are known only by their lines.
fn follow<'a>(compiled: &Compiled, moves: impl Iterator<Item = &'a Move>) -> Vec<Choice> {
    let mut stage = Stage::new(compiled.material(), 0).with_story(compiled.material(), None);
    moves.for_each(|played| stage.play(played.clone()));
    stage.evening().map_or(Vec::new(), |evening| evening.choices().to_vec())
}

fn is_log(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"))
}

fn no_scenario() -> Header {
    let (name, about, art, slots) = Default::default();
    Header { name, about, art, player: "player".into(), npc: "npc".into(), slots }
}

fn read_logs(place: &Path, header: &Header) -> Result<Vec<Log>, ChoicesError> {
    let list = || fs::read_dir(place)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let paths = if place.is_dir() { list() } else { Ok(vec![place.to_owned()]) };
    let mut paths = paths.map_err(|cause| ChoicesError::Unreadable(place.into(), cause))?;
    paths.sort();
    let (mut logs, mut faults) = (Vec::new(), Faults::default());
    for path in paths.iter().filter(|path| is_log(path)) {
        let (name, bytes) = (path.display().to_string(), crate::folders::read(path, MAX_LOG_BYTES));
        let bytes = bytes.map_err(|cause| ChoicesError::Unreadable(path.clone(), cause))?;
        let text = Sources::decode(&name, &bytes, &mut faults);
        logs.extend(text.iter().flat_map(|text| Log::read(&name, text, header, &mut faults)));
        if logs.len() >= MAX_GAMES {
            logs.truncate(MAX_GAMES);
            break;
        }
    }
    if faults.has_errors() { Err(ChoicesError::Faults(faults)) } else { Ok(logs) }
}
