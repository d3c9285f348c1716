//! A scenario's folder, open for editing, with one history of changes across all its files.

use super::file::GuardedFile;
use super::sheet::{Edit, Sheet};
use super::{Game, StudioError};
use crate::moves::{Meaning, Move};
use crate::scenario::{Faults, Header, Log, Phrase, Scenario, Sources};
use crate::world::Rules;
use indexmap::IndexMap;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const PHRASES: &str = "phrases.csv";
/// The position of the phrases among the sheets.
pub(super) const PHRASE_SHEET: usize = 0;
/// How many changes can be undone.
const HISTORY: usize = 200;

/// Which game of a [`Workbench`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameId {
    pub(super) sheet: usize,
    index: usize,
}

/// Some sheets, by position, each with a text.
type Change = Vec<(usize, Arc<str>)>;

/// A corpus being annotated. No file changes until [`Self::save`], though a new log is written at once.
#[derive(Clone, Debug)]
pub struct Workbench {
    folder: PathBuf,
    /// The text of `scenario.toml`, against which phrases are checked.
    settings: String,
    header: Header,
    rules: Arc<Rules>,
    phrases: Vec<Phrase>,
    pub(super) sheets: Vec<Sheet>,
    undone: Vec<Change>,
    done: Vec<Change>,
    revision: u64,
}

impl Workbench {
    /// Opens a scenario that has no errors. It need have no logs yet.
    pub fn open(folder: &Path) -> Result<Self, StudioError> {
        let (sources, mut faults) = (Sources::from_folder(folder)?, Faults::default());
        let Scenario { header, phrases, .. } = Scenario::load(&sources)?;
        let rules = Arc::new(Rules::read(&sources, &header, &mut faults));
        let settings = sources.text("scenario.toml", &mut faults).unwrap_or_default().into_owned();
        if faults.has_errors() {
            return Err(faults.into());
        }
        let names: Vec<_> = sources.names_in("logs").collect();
        let logs = names.into_par_iter().map(|name| read_log(folder, name, &header));
        let mut sheets = vec![Sheet::read(PHRASES, folder.join(PHRASES), "actor,meaning,say\n")?];
        sheets.extend(logs.collect::<Result<Vec<_>, _>>()?);
        let (folder, undone, done) = (folder.to_owned(), Vec::new(), Vec::new());
        Ok(Self { folder, settings, header, rules, phrases, sheets, undone, done, revision: 0 })
    }

    /// The name, roles and slots.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The world's rules.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// Goes up with every change, so that what was worked out from the corpus can be kept until then.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Every game, by file.
    pub fn games(&self) -> impl Iterator<Item = (GameId, &Game)> {
        let sheets = self.sheets.iter().enumerate();
        sheets.flat_map(|(sheet, it)| it.games.iter().enumerate().map(move |(index, it)| (GameId { sheet, index }, it)))
    }

    /// One game.
    pub fn game(&self, id: GameId) -> Option<&Game> {
        self.sheets.get(id.sheet)?.games.get(id.index)
    }

    /// The games in the order to work on them: the machine's least certain, then the least annotated.
    pub fn agenda(&self) -> Vec<GameId> {
        let need = |game: &Game| game.certainty().unwrap_or_else(|| 2.0 + game.progress());
        let mut games: Vec<_> = self.games().map(|(id, game)| (need(game), id)).collect();
        games.sort_by(|a, b| a.0.total_cmp(&b.0));
        games.into_iter().map(|(_, id)| id).collect()
    }

    /// The scenario with these logs.
    pub(super) fn scenario(&self, logs: Vec<Log>) -> Scenario {
        Scenario { header: self.header.clone(), logs, phrases: self.phrases.clone() }
    }

    /// Writes a game to a new file in `logs`, named after it.
    pub fn add_log(&mut self, log: &Log) -> Result<GameId, StudioError> {
        let (folder, mut bytes, mut faults) = (self.folder.join("logs"), Vec::new(), Faults::default());
        log.write(&mut bytes).map_err(|cause| StudioError::Unwritable { path: folder.clone(), cause })?;
        if Log::read("", &String::from_utf8_lossy(&bytes), &self.header, &mut faults).is_empty() {
            return Err(StudioError::EmptyGame);
        }
        refuse_errors(&faults)?;
        let words = log.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect();
        let file = GuardedFile::create(&folder, if stem.is_empty() { "game" } else { &stem }, "csv", bytes)?;
        let name = format!("logs/{}", file.path.file_name().unwrap_or_default().to_string_lossy());
        self.sheets.push(read_log(&self.folder, &name, &self.header)?);
        self.revision += 1;
        Ok(GameId { sheet: self.sheets.len() - 1, index: 0 })
    }

    /// Adds words of the player's to the phrases, as a way to say a meaning, which may be a new one.
    pub fn add_wording(&mut self, say: &str, meaning: &Meaning) -> Result<(), StudioError> {
        let row =
            vec![("actor", self.header.player.to_string()), ("meaning", meaning.to_string()), ("say", say.into())];
        self.commit(vec![(PHRASE_SHEET, self.sheets[PHRASE_SHEET].edited(&[], &[row]).into())])
    }

    /// Every line of the logs, then of the phrases.
    pub(super) fn lines(&self) -> impl Iterator<Item = Move> {
        let rows = self.games().flat_map(|(_, game)| &game.log.rows).map(|row| row.played.clone());
        let phrases = self.phrases.iter().map(|it| Move::line(it.actor.clone(), &it.say, Some(it.meaning.clone())));
        rows.filter(|played| played.say.is_some()).chain(phrases)
    }

    /// Changes cells, each in the sheet at a position, as one step.
    pub(super) fn edit(&mut self, edits: impl IntoIterator<Item = (usize, Edit)>) -> Result<(), StudioError> {
        let mut by_sheet: IndexMap<usize, Vec<Edit>> = IndexMap::new();
        edits.into_iter().for_each(|(sheet, edit)| by_sheet.entry(sheet).or_default().push(edit));
        let by_sheet: Vec<_> = by_sheet.into_iter().collect();
        self.commit(by_sheet.par_iter().map(|(at, edits)| (*at, self.sheets[*at].edited(edits, &[]).into())).collect())
    }

    fn commit(&mut self, mut change: Change) -> Result<(), StudioError> {
        change.retain(|(sheet, text)| self.sheets[*sheet].text != *text);
        if !change.is_empty() {
            let reverse = self.apply(change)?;
            self.done.drain(..self.done.len().saturating_sub(HISTORY - 1));
            self.done.push(reverse);
            self.undone.clear();
        }
        Ok(())
    }

    /// Gives sheets new texts, unless the loader would refuse one, and returns the change that takes them back.
    fn apply(&mut self, change: Change) -> Result<Change, StudioError> {
        let read = |(sheet, text): &(usize, Arc<str>)| {
            let (mut faults, mut games, mut phrases) = (Faults::default(), Vec::new(), None);
            if *sheet == PHRASE_SHEET {
                let sources = Sources::from_texts([("scenario.toml", &*self.settings), (PHRASES, text)]);
                phrases = Scenario::read(&sources, &mut faults).map(|scenario| scenario.phrases);
            } else {
                games = self.sheets[*sheet].games_in(text, &self.header, &mut faults);
            }
            refuse_errors(&faults).map(|()| (games, phrases))
        };
        let contents = change.par_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        self.revision += 1;
        let reverse = change.into_iter().zip(contents).map(|((sheet, text), (games, phrases))| {
            phrases.into_iter().for_each(|phrases| self.phrases = phrases);
            self.sheets[sheet].games = games;
            (sheet, std::mem::replace(&mut self.sheets[sheet].text, text))
        });
        Ok(reverse.collect())
    }

    /// Whether there is a change to undo, and one to redo.
    pub fn history(&self) -> (bool, bool) {
        (!self.done.is_empty(), !self.undone.is_empty())
    }

    /// Takes back the last change, if any.
    pub fn undo(&mut self) -> Result<(), StudioError> {
        let reverse = self.done.pop().map(|change| self.apply(change)).transpose()?;
        self.undone.extend(reverse);
        Ok(())
    }

    /// Makes the last undone change again, if any.
    pub fn redo(&mut self) -> Result<(), StudioError> {
        let reverse = self.undone.pop().map(|change| self.apply(change)).transpose()?;
        self.done.extend(reverse);
        Ok(())
    }

    /// How many files have unsaved changes.
    pub fn unsaved(&self) -> usize {
        self.sheets.iter().filter(|sheet| sheet.is_dirty()).count()
    }

    /// Writes each changed file. One that cannot be written keeps its changes here, and does not stop the others.
    pub fn save(&mut self) -> Result<(), StudioError> {
        let results: Vec<_> = self.sheets.par_iter_mut().filter(|sheet| sheet.is_dirty()).map(Sheet::save).collect();
        results.into_iter().collect()
    }

    /// Reads the folder again. Each file with unsaved changes is first written beside itself, ending in `.mine`.
    pub fn reload(&mut self) -> Result<Vec<PathBuf>, StudioError> {
        let fresh = Self::open(&self.folder)?;
        let set_aside = |Sheet { file, text, .. }: &Sheet| {
            let (folder, name) =
                (file.path.parent().unwrap_or(&self.folder), file.path.file_name().unwrap_or_default());
            GuardedFile::create(folder, &name.to_string_lossy(), "mine", file.encode(text)).map(|copy| copy.path)
        };
        let copies = self.sheets.iter().filter(|sheet| sheet.is_dirty()).map(set_aside).collect::<Result<_, _>>()?;
        *self = Self { revision: self.revision + 1, ..fresh };
        Ok(copies)
    }

    /// Whether `world.toml` has this word, which the studio cannot rename there.
    pub fn world_mentions(&self, name: &str) -> bool {
        let world = std::fs::read_to_string(self.folder.join("world.toml")).unwrap_or_default();
        world.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
    }
}

fn read_log(folder: &Path, name: &str, header: &Header) -> Result<Sheet, StudioError> {
    let sheet = Sheet::read(name, folder.join(name), "")?;
    Ok(Sheet { games: sheet.games_in(&sheet.text, header, &mut Faults::default()), ..sheet })
}

fn refuse_errors(faults: &Faults) -> Result<(), StudioError> {
    faults.errors().next().map_or(Ok(()), |fault| Err(StudioError::Invalid(fault.problem.clone())))
}
