use super::{Faults, Header, Record, Sources, Table, nearest};
use crate::moves::{Move, Name, kind_of};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The label of a move that an annotator found to be part of no event.
pub const OTHER: &str = "OTHER";

/// One recorded game.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// Its `log` column, or else its file's name.
    pub name: Name,
    /// The file that holds it, relative to the scenario's folder.
    pub file: Name,
    /// Its moves, in order.
    pub rows: Vec<Row>,
}

/// One move of a recorded game, with its annotations.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Its line in the file.
    pub line: usize,
    /// The byte of the file's text at which it starts.
    pub offset: usize,
    /// Seconds from the start.
    pub time: Option<f32>,
    /// What was said or done.
    pub played: Move,
    /// What the recogniser or keyboard gave before the choice, best first; empty if that was not recorded.
    pub heard: Vec<String>,
    /// A recording of the turn, relative to the file.
    pub audio: Option<String>,
    /// The event instance that it belongs to, such as `ORDER#2`.
    pub event: Option<Name>,
    /// That event's parent.
    pub within: Option<Name>,
    /// The earlier rows that caused it, as positions in the log.
    pub caused_by: Vec<usize>,
    /// The earlier rows that it speaks of, as positions in the log.
    pub refers_to: Vec<usize>,
    /// Whether a character may perform it or show its wording.
    pub imitate: bool,
}

const COLUMNS: [&str; 14] = [
    "log",
    "time",
    "actor",
    "say",
    "do",
    "meaning",
    "heard",
    "audio",
    "event",
    "within",
    "id",
    "caused_by",
    "refers_to",
    "imitate",
];

pub(super) fn read_all(sources: &Sources, header: &Header, faults: &mut Faults) -> Vec<Log> {
    let read = |file: &str| {
        let mut faults = Faults::default();
        let logs = sources.text(file, &mut faults).map(|text| Log::read(file, &text, header, &mut faults));
        (logs.unwrap_or_default(), faults)
    };
    let files: Vec<_> = sources.names_in("logs").collect();
    let mut logs = Vec::new();
    for (found, its_faults) in files.into_par_iter().map(read).collect::<Vec<_>>() {
        logs.extend(found);
        faults.append(its_faults);
    }
    logs
}

impl Log {
    /// The games in one file's text.
    pub fn read(file: &str, text: &str, header: &Header, faults: &mut Faults) -> Vec<Self> {
        let Some(table) = Table::open(file, text, faults) else { return Vec::new() };
        let reader = RowReader { file, header, separator: table.separator, columns: table.find(COLUMNS, faults) };
        if !table.has_one_of(&["say", "do", "audio"], faults) {
            return Vec::new();
        }
        let mut games: IndexMap<Name, Game> = IndexMap::new();
        let mut name = Name::new(std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy());
        table.for_each(faults, |record, faults| {
            // People often write a game's name on its first row only.
            if let Some(written) = record.get(reader.columns[0]) {
                name = written.into();
            }
            reader.add(record, games.entry(name.clone()).or_default(), faults);
        });
        let games = games.into_iter().filter(|(_, game)| !game.rows.is_empty());
        games.map(|(name, game)| Self { name, file: file.into(), rows: game.rows }).collect()
    }
}

#[derive(Default)]
struct Game {
    rows: Vec<Row>,
    ids: FxHashMap<Name, usize>,
}

struct RowReader<'a> {
    file: &'a str,
    header: &'a Header,
    separator: u8,
    columns: [Option<usize>; COLUMNS.len()],
}

impl RowReader<'_> {
    fn add(&self, record: &Record, game: &mut Game, faults: &mut Faults) {
        let [_, time, actor, say, action, meaning, heard, audio, event, within, id, caused_by, refers_to, imitate] =
            self.columns.map(|column| record.get(column));
        let (file, line) = (self.file, record.line);
        let Some(actor) = actor else {
            return faults.error(file, line, "the row has no actor", "say who moves, or delete the row");
        };
        if say.or(action).or(audio).is_none() {
            return faults.error(
                file,
                line,
                "the row has nothing in `say`, `do` or `audio`",
                "fill one, or delete the row",
            );
        }
        let action = action.and_then(|text| {
            text.parse().map_err(|error| faults.error(file, line, error, "join the words of a name with `_`")).ok()
        });
        let played = Move {
            actor: self.header.actor(actor),
            say: say.map(plain_text),
            meaning: meaning.and_then(|text| self.header.slots.read_meaning(text, file, line, faults)),
            action,
        };
        let row = Row {
            line,
            offset: record.span.start,
            time: time.and_then(|text| {
                let seconds = seconds(text, self.separator);
                if seconds.is_none() {
                    faults.warning(file, line, format!("the time `{text}` is ignored"), "write seconds, such as 12.5");
                }
                seconds
            }),
            played,
            heard: heard.map_or_else(Vec::new, |text| text.split('|').map(|guess| plain_text(guess.trim())).collect()),
            audio: audio.map(str::to_owned),
            event: event.map(event_name).filter(|event| kind_of(event) != OTHER),
            within: within.map(event_name).filter(|event| kind_of(event) != OTHER),
            caused_by: self.links(caused_by, game, line, faults),
            refers_to: self.links(refers_to, game, line, faults),
            imitate: may_imitate(imitate, file, line, faults),
        };
        if let Some(id) = id
            && game.ids.insert(id.into(), game.rows.len()).is_some()
        {
            faults.error(file, line, format!("the id `{id}` is already used in this game"), "give the row another id");
        }
        game.rows.push(row);
    }

    fn links(&self, cell: Option<&str>, game: &Game, line: usize, faults: &mut Faults) -> Vec<usize> {
        let ids = cell.unwrap_or_default().split(';').map(str::trim).filter(|id| !id.is_empty());
        ids.filter_map(|id| {
            let row = game.ids.get(id).copied();
            if row.is_none() {
                let meant = nearest(id, game.ids.keys().map(Name::as_str).take(1000));
                let fix =
                    meant.map_or("put that id on an earlier row".into(), |meant| format!("did you mean `{meant}`?"));
                faults.error(self.file, line, format!("no earlier row of this game has the id `{id}`"), fix);
            }
            row
        })
        .collect()
    }
}

/// Undoes what word processors do to apostrophes, joins a cell's lines, and drops control characters.
pub(super) fn plain_text(text: &str) -> String {
    if text.is_ascii() && !text.contains(char::is_control) && !text.contains("  ") {
        return text.to_owned();
    }
    text.replace(['’', '‘'], "'").replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn may_imitate(cell: Option<&str>, file: &str, line: usize, faults: &mut Faults) -> bool {
    match cell.map(str::to_lowercase).as_deref() {
        None | Some("yes" | "y" | "true" | "1") => true,
        Some("no" | "n" | "false" | "0") => false,
        Some(other) => {
            faults.error(file, line, format!("`imitate` is `{other}`"), "write `no`, or leave it empty");
            false
        }
    }
}

fn event_name(text: &str) -> Name {
    text.to_uppercase().replace(" #", "#").into()
}

/// Reads `75.5`, `75,5` and `1:15.5`. Where commas part the cells too, `1,200` could be either of two numbers.
fn seconds(text: &str, separator: u8) -> Option<f32> {
    if separator == b',' && text.rsplit_once(',').is_some_and(|(_, digits)| digits.len() == 3) {
        return None;
    }
    let sum = |total: f32, field: &str| Some(total * 60.0 + field.trim().replace(',', ".").parse::<f32>().ok()?);
    text.split(':').try_fold(0.0, sum).filter(|seconds| seconds.is_finite())
}
