//! A story's file on its own, with the policy beside it.

use super::policy::{Policy, PolicyError};
use super::story::{Story, StorySize};
use crate::folders;
use crate::scenario::{Faults, Sources};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

/// The most that a story's file, or a policy's, may hold.
const MAX_BYTES: u64 = 2 << 20;

/// A story or its policy could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum StoryFileError {
    /// The system refused to read it, or it is too large.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// The system refused to write it.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    /// The story has errors.
    #[error("the story cannot be used{}", .0.errors().map(|fault| format!("\n{fault}")).collect::<String>())]
    Faults(Faults),
}

/// A story that has no errors, and where it came from.
#[derive(Debug)]
pub struct StoryFile {
    /// The file.
    pub path: PathBuf,
    /// What it says.
    pub story: Story,
    /// Its warnings.
    pub faults: Faults,
}

/// What `check` found in a story's file.
#[derive(Debug, Serialize)]
pub struct StoryCheck {
    /// Whether it can be trained on.
    pub ok: bool,
    /// Every error and warning.
    pub faults: Faults,
    /// Its size, unless it has errors.
    pub size: Option<StorySize>,
}

impl StoryFile {
    /// Reads the file at `path`, or the `story.toml` in a folder.
    pub fn open(path: &Path) -> Result<Self, StoryFileError> {
        let path = if path.is_dir() { path.join(super::script::FILE) } else { path.to_owned() };
        let bytes = folders::read(&path, MAX_BYTES).map_err(|cause| StoryFileError::Unreadable(path.clone(), cause))?;
        let (name, mut faults) = (path.display().to_string(), Faults::default());
        let sources = Sources::decode(&name, &bytes, &mut faults).map(|text| Sources::from_texts([(&*name, &*text)]));
        match sources.and_then(|sources| Story::read(&sources.toml(&name, &mut faults)?, &mut faults)) {
            Some(story) => Ok(Self { path, story, faults }),
            None => Err(StoryFileError::Faults(faults)),
        }
    }

    /// Reports the faults that show without a scenario, and a policy that is there but of no use.
    pub fn check(path: &Path) -> Result<StoryCheck, StoryFileError> {
        let mut file = match Self::open(path) {
            Err(StoryFileError::Faults(faults)) => return Ok(StoryCheck { ok: false, faults, size: None }),
            opened => opened?,
        };
        if let Some(error) = file.policy().err().filter(|error| *error != PolicyError::Missing) {
            let name = file.path.display().to_string();
            file.faults.warning(&name, 1, error, format!("run `tableside drama train {name}`"));
        }
        Ok(StoryCheck { ok: true, size: Some(file.story.size()), faults: file.faults })
    }

    /// Where its policy is kept: `story.policy.toml` for `story.toml`.
    pub fn policy_path(&self) -> PathBuf {
        self.path.with_extension("policy.toml")
    }

    /// The policy beside it.
    pub fn policy(&self) -> Result<Policy, PolicyError> {
        match folders::read(&self.policy_path(), MAX_BYTES).map(String::from_utf8) {
            Ok(Ok(text)) => Policy::from_toml(&text, &self.story),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(PolicyError::Missing),
            _ => Err(PolicyError::Damaged),
        }
    }

    /// Replaces the policy beside it, whole or not at all.
    pub fn save(&self, policy: &Policy) -> Result<(), StoryFileError> {
        let (path, text) = (self.policy_path(), policy.to_toml(&self.story));
        // A replaced file is private, and whoever may read the story needs its policy too.
        let share = |()| fs::set_permissions(&path, fs::metadata(&self.path)?.permissions());
        folders::replace(&path, text.as_bytes())
            .and_then(share)
            .map_err(|cause| StoryFileError::Unwritable(path, cause))
    }
}

impl fmt::Display for StoryCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.faults.all().iter().try_for_each(|fault| writeln!(f, "{fault}"))?;
        self.size.iter().flat_map(StorySize::rows).try_for_each(|(what, count)| writeln!(f, "{count:>8}  {what}"))?;
        write!(f, "errors: {}, warnings: {}", self.faults.error_count(), self.faults.warning_count())
    }
}
