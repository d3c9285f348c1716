//! Recorded games to score, and what was heard in them.

use super::EvalError;
use crate::moves::Heard;
use crate::scenario::{Faults, Header, Log, Row, SourceError, Sources};
use crate::speech::{SpeechError, Transcriber, audio};
use std::io::{self, Read};
use std::path::Path;

/// The most that a cases file may hold.
const MAX_BYTES: u64 = 256 << 20;

/// A recorded game, with the turns to be scored.
#[derive(Clone, Debug)]
pub struct Case {
    pub(super) log: Log,
    /// By row: what the menu is given, if the row is scored.
    pub(super) heard: Vec<Option<Heard>>,
    /// Whether its rows' recordings were recognised.
    pub(super) is_recorded: bool,
}

impl Case {
    fn new(log: Log, heard: impl Fn(&Row) -> Option<Heard>) -> Self {
        Self { heard: log.rows.iter().map(heard).collect(), log, is_recorded: false }
    }

    /// Scores each of the player's lines that a menu may show, as if typed where nothing was recorded as heard.
    pub(super) fn typed(log: Log, player: &str) -> Self {
        Self::new(log, |row| {
            let heard = recorded(row).or_else(|| row.played.say.as_ref().map(Heard::typed));
            heard.filter(|_| row.played.actor == player && row.imitate)
        })
    }
}

fn recorded(row: &Row) -> Option<Heard> {
    (!row.heard.is_empty()).then(|| row.heard.clone().into())
}

/// The games in a log file. The rows with `heard` or `audio` are scored; in a file with none, the player's `say`.
pub fn read_cases(path: &Path, header: &Header) -> Result<Vec<Case>, EvalError> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .and_then(|size| {
            if size as u64 > MAX_BYTES {
                Err(io::Error::other(format!("it is over {} MB", MAX_BYTES >> 20)))
            } else {
                Ok(())
            }
        })
        .map_err(|cause| SourceError::Unreadable { path: path.to_owned(), cause })?;
    let (file, mut faults) = (path.to_string_lossy(), Faults::default());
    let text = Sources::decode(&file, &bytes, &mut faults).unwrap_or_default();
    let logs = if faults.has_errors() { Vec::new() } else { Log::read(&file, &text, header, &mut faults) };
    if faults.has_errors() {
        return Err(EvalError::Faults(faults));
    }
    let has_input = logs.iter().flat_map(|log| &log.rows).any(|row| !row.heard.is_empty() || row.audio.is_some());
    Ok(logs
        .into_iter()
        .map(|log| if has_input { Case::new(log, recorded) } else { Case::typed(log, &header.player) })
        .collect())
}

/// Recognises the cases' recordings, once for all conditions, and names the engine. With none, `open` is not called.
pub fn recognise(
    cases: &mut [Case],
    open: impl FnOnce() -> Result<Box<dyn Transcriber>, SpeechError>,
) -> Result<Option<String>, EvalError> {
    let is_scored = |row: &Row| row.audio.is_some() && row.played.meaning.is_some();
    if !cases.iter().flat_map(|case| &case.log.rows).any(is_scored) {
        return Ok(None);
    }
    let mut transcriber = open()?;
    for case in cases {
        let folder = Path::new(&case.log.file).parent().unwrap_or(Path::new(""));
        for (row, heard) in case.log.rows.iter().zip(&mut case.heard) {
            if let Some(recording) = row.audio.as_ref().filter(|_| is_scored(row)) {
                *heard = Some(transcriber.transcribe(&audio::read_wav(&folder.join(recording))?)?);
            }
        }
        case.is_recorded = true;
    }
    Ok(Some(transcriber.name().to_owned()))
}
