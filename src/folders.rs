//! Where the user's data, settings, caches and models live.
//!
//! `TABLESIDE_HOME` moves all four under one folder, and `TABLESIDE_MODELS` moves just the models.
//! Asking where a folder is does not create it.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// Recorded games and saves.
pub fn data() -> PathBuf {
    folder("data", ProjectDirs::data_dir)
}

/// Settings.
pub fn config() -> PathBuf {
    folder("config", ProjectDirs::config_dir)
}

/// What can be made again, such as compiled scenarios.
pub fn cache() -> PathBuf {
    folder("cache", ProjectDirs::cache_dir)
}

/// Downloaded models, a folder each.
pub fn models() -> PathBuf {
    // The local folder, since Windows copies the roaming one to every machine the user logs in to.
    variable("TABLESIDE_MODELS")
        .or_else(|| Some(variable("TABLESIDE_HOME")?.join("models")))
        .unwrap_or_else(|| folder("data", ProjectDirs::data_local_dir).join("models"))
}

/// A file's bytes, unless there are more than `limit`, which is a whole number of megabytes.
pub fn read(file: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if std::fs::File::open(file)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {} MB", limit >> 20)));
    }
    Ok(bytes)
}

/// Replaces a file whole or not at all, making its folder if need be.
pub fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().unwrap_or(&file);
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&file).map(drop).map_err(io::Error::from)
}

fn folder(name: &str, usual: fn(&ProjectDirs) -> &Path) -> PathBuf {
    variable("TABLESIDE_HOME")
        .map(|home| home.join(name))
        .or_else(|| ProjectDirs::from("", "", "tableside").map(|all| usual(&all).to_owned()))
        // An account without a home folder, as in some containers.
        .unwrap_or_else(|| Path::new(".tableside").join(name))
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
