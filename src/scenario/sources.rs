use super::Faults;
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};
use unicode_normalization::{UnicodeNormalization, is_nfc};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus/restaurant");

/// The most that a scenario's files may hold together.
const MAX_BYTES: u64 = 256 << 20;
/// The most lines that they may hold together. Each takes some hundred bytes of memory, however short it is.
const MAX_LINES: usize = 3_000_000;
/// The most that one TOML file may hold.
const MAX_TOML_BYTES: usize = 2 << 20;
/// Each folder of a scenario, with the endings of the files that count there.
const LAYOUT: [(&str, &[&str]); 3] = [("", &["toml", "csv"]), ("logs", &["csv"]), ("tasks", &["xml", "properties"])];

/// A scenario's folder could not be read.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    /// The system refused.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// There is no `scenario.toml`.
    #[error("{} is not a scenario: expected a folder with a scenario.toml in it", .0.display())]
    NotAScenario(PathBuf),
    /// The files are past the size limit.
    #[error("{} takes the scenario past the limit of {} MB or {MAX_LINES} lines", .0.display(), MAX_BYTES >> 20)]
    TooLarge(PathBuf),
}

/// The bytes of a scenario's files, by their paths within it.
#[derive(Clone, Debug)]
pub struct Sources {
    files: BTreeMap<String, Cow<'static, [u8]>>,
}

impl Sources {
    /// The scenario in `folder`, or the one built into the program.
    pub fn open(folder: Option<&Path>) -> Result<Self, SourceError> {
        folder.map_or_else(|| Ok(Self::built_in()), Self::from_folder)
    }

    /// The scenario built into the program.
    pub fn built_in() -> Self {
        let files = BUILT_IN.files().chain(BUILT_IN.dirs().flat_map(Dir::files));
        Self { files: files.filter_map(|file| Some((name_within(file.path())?, file.contents().into()))).collect() }
    }

    /// A scenario held in memory, as pairs of a path such as `logs/first.csv` and its text.
    pub fn from_texts<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self { files: files.into_iter().map(|(name, text)| (name.into(), text.as_bytes().to_vec().into())).collect() }
    }

    /// The scenario in `folder`.
    pub fn from_folder(folder: &Path) -> Result<Self, SourceError> {
        if !folder.join("scenario.toml").is_file() {
            return Err(SourceError::NotAScenario(folder.to_owned()));
        }
        let unreadable = |path: &Path, cause| SourceError::Unreadable { path: path.to_owned(), cause };
        let (mut files, mut total, mut lines) = (BTreeMap::new(), 0, 0);
        for (within, _) in LAYOUT.iter().filter(|(within, _)| folder.join(within).is_dir()) {
            let parent = folder.join(within);
            for entry in fs::read_dir(&parent).map_err(|cause| unreadable(&parent, cause))? {
                let entry = entry.map_err(|cause| unreadable(&parent, cause))?;
                let (path, name) = (entry.path(), name_within(&Path::new(within).join(entry.file_name())));
                let Some(name) = name.filter(|_| path.is_file()) else { continue };
                total += fs::metadata(&path).map_err(|cause| unreadable(&path, cause))?.len();
                if total > MAX_BYTES {
                    return Err(SourceError::TooLarge(path));
                }
                let bytes = fs::read(&path).map_err(|cause| unreadable(&path, cause))?;
                let count = |ending| bytes.iter().filter(|byte| **byte == ending).count();
                lines += count(b'\n').max(count(b'\r'));
                if lines > MAX_LINES {
                    return Err(SourceError::TooLarge(path));
                }
                files.insert(name, bytes.into());
            }
        }
        Ok(Self { files })
    }

    /// SHA-256 of all names and contents, in hexadecimal: the corpus's identity.
    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        for (name, bytes) in &self.files {
            hasher.update(format!("{name}\0{}\0", bytes.len()));
            hasher.update(bytes);
        }
        hexadecimal(&hasher.finalize())
    }

    /// SHA-256 of each file, in hexadecimal, by its path.
    pub fn file_hashes(&self) -> BTreeMap<String, String> {
        self.files.iter().map(|(name, bytes)| (name.clone(), hexadecimal(&Sha256::digest(bytes)))).collect()
    }

    /// The paths of the files in one of the scenario's folders, such as `logs`.
    pub fn names_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.files
            .keys()
            .map(String::as_str)
            .filter(move |name| name.split_once('/').is_some_and(|(at, _)| at == folder))
    }

    /// A file's text; `None` if it is missing, or with a fault if it is not text.
    pub fn text(&self, name: &str, faults: &mut Faults) -> Option<Cow<'_, str>> {
        let text = Self::decode(name, self.files.get(name)?, faults)?;
        // An accented name must be the same name whichever way its author's keyboard composed it.
        Some(if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() })
    }

    /// The text in `bytes`, which came from the file `name`: UTF-8, or UTF-16 with its byte-order mark.
    pub fn decode<'a>(name: &str, bytes: &'a [u8], faults: &mut Faults) -> Option<Cow<'a, str>> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            let line = 1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
            faults.error(name, line, "the text is not UTF-8", "save it as UTF-8 (in a spreadsheet: \"CSV UTF-8\")");
        }
        (!malformed).then_some(text)
    }

    /// A TOML file's text, ready to parse; `None` as for [`Self::text`].
    pub fn toml<'a>(&'a self, name: &'a str, faults: &mut Faults) -> Option<TomlFile<'a>> {
        let text = self.text(name, faults)?;
        if text.len() > MAX_TOML_BYTES {
            faults.error(name, 1, format!("the file is larger than {} MB", MAX_TOML_BYTES >> 20), "shorten it");
            return None;
        }
        Some(TomlFile::new(name, text))
    }
}

/// A TOML file that can say on which line a fault lies.
pub struct TomlFile<'a> {
    /// The file's name, for faults.
    pub name: &'a str,
    /// Its text.
    pub text: Cow<'a, str>,
    line_ends: Vec<usize>,
}

impl<'a> TomlFile<'a> {
    /// The file of this name, with this text.
    pub fn new(name: &'a str, text: Cow<'a, str>) -> Self {
        Self { name, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect(), text }
    }

    /// The file's contents as a `T`, or `None` with a fault.
    pub fn parse<T: DeserializeOwned>(&self, faults: &mut Faults) -> Option<T> {
        let report = |error: toml::de::Error| {
            let line = self.line(error.span().map_or(0, |span| span.start));
            let fix = match self.text.lines().nth(line - 1).unwrap_or_default() {
                text if text.contains(['“', '”']) => "replace the curly quotes with straight ones",
                text if text.contains('\u{a0}') => "replace the non-breaking spaces with plain ones",
                _ if error.message().starts_with("missing field") => "add it",
                _ => "correct this line",
            };
            faults.error(self.name, line, error.message().trim(), fix);
        };
        toml::from_str(&self.text).map_err(report).ok()
    }

    /// The line that holds the byte at `offset`.
    pub fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|end| *end < offset)
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The name by which a file counts, or `None` for one that does not, such as an editor's lock file.
fn name_within(path: &Path) -> Option<String> {
    let (folder, file) = (path.parent()?.to_str()?, path.file_name()?.to_string_lossy());
    let ending = path.extension()?.to_str()?.to_lowercase();
    let counts = LAYOUT.iter().any(|(within, endings)| *within == folder && endings.contains(&ending.as_str()));
    let name = if folder.is_empty() { file.to_lowercase() } else { format!("{folder}/{file}") };
    let stray_table = folder.is_empty() && ending == "csv" && name != "phrases.csv";
    (counts && !stray_table && !file.starts_with(['.', '~'])).then_some(name)
}
