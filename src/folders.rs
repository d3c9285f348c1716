//! Where the user's data, settings, caches and models live.
//!
//! `TABLESIDE_HOME` moves all four under one folder, and `TABLESIDE_MODELS` moves just the models.
//! No function here creates a folder.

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
