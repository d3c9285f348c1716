use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::Path,
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{ModelError, at};

const FILE: &str = "installed.json";

/// The size and hash of a model's files when it was installed, by which later damage is noticed.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest(BTreeMap<String, Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    bytes: u64,
    sha256: String,
}

impl Manifest {
    /// Hashes these files of a folder.
    pub fn take(folder: &Path, files: &[String]) -> Result<Self, ModelError> {
        let entry = |name: &String| {
            let path = folder.join(name);
            Ok((name.clone(), Entry { bytes: path.metadata().map_err(at(&path))?.len(), sha256: sha256(&path)? }))
        };
        files.iter().filter(|name| *name != FILE).map(entry).collect::<Result<_, _>>().map(Self)
    }

    /// A model that was copied into the store by hand has no manifest.
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    pub fn write(&self, folder: &Path) -> Result<(), ModelError> {
        let path = folder.join(FILE);
        serde_json::to_vec_pretty(self)
            .map_err(io::Error::from)
            .and_then(|json| fs::write(&path, json))
            .map_err(at(&path))
    }

    pub fn has(&self, name: &str, sha256: &str) -> bool {
        self.0.get(name).is_some_and(|entry| entry.sha256 == sha256)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// A file that is gone or has changed size. Quick enough for every start.
    pub fn resized(&self, folder: &Path) -> Option<&str> {
        let same = |name, entry: &Entry| folder.join(name).metadata().is_ok_and(|file| file.len() == entry.bytes);
        self.0.iter().find(|(name, entry)| !same(*name, entry)).map(|(name, _)| name.as_str())
    }

    /// Whether every file still has its hash.
    pub fn holds(&self, folder: &Path) -> bool {
        self.0.iter().all(|(name, entry)| sha256(&folder.join(name)).is_ok_and(|hash| hash == entry.sha256))
    }
}

/// A file's SHA-256 in hexadecimal.
pub(super) fn sha256(path: &Path) -> Result<String, ModelError> {
    let mut reader = BufReader::with_capacity(1 << 18, File::open(path).map_err(at(path))?);
    let mut hasher = Sha256::new();
    loop {
        let block = reader.fill_buf().map_err(at(path))?;
        let length = block.len();
        if length == 0 {
            return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect());
        }
        hasher.update(block);
        reader.consume(length);
    }
}
