//! Which models exist, which are installed, and how to get one.

mod catalogue;
mod download;
mod install;
mod kind;
mod manifest;
mod open;
mod store;

use std::{
    io,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

pub use catalogue::{Content, Download, Model, catalogue, named};
pub use install::Added;
pub use kind::Kind;
pub use store::{Installed, Store};

/// How far a model's download has come, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// What is on disk, including what an earlier attempt left.
    pub done: u64,
    /// The size of all the model's downloads.
    pub total: u64,
}

/// Why a model could not be installed.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// The catalogue has no such name.
    #[error("there is no model called `{0}`; `tableside models list` shows the names")]
    Unknown(String),
    /// The makers offer no download that can be checked for this kind of machine.
    #[error(
        "{0} has no download for this kind of machine; fetch the makers' wheel with \
         `pip download --no-deps vosk` and run `tableside models add` on it"
    )]
    Unavailable(String),
    /// The connection failed or broke.
    #[error(
        "cannot download {url}: {reason}. Try again to go on from where it stopped, \
         or fetch the model elsewhere and run `tableside models add PATH`"
    )]
    Network {
        /// The address.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// What arrived is not what was pinned.
    #[error("{url} is not the expected file (its SHA-256 or size differs), so it was thrown away")]
    Mismatch {
        /// The address.
        url: String,
    },
    /// The progress callback asked to stop. What has arrived is kept for the next attempt.
    #[error("the download was cancelled")]
    Cancelled,
    /// A path holds nothing that Tableside can use.
    #[error(
        "{0} holds no model: expected a Vosk model (am/final.mdl), libvosk for this system, Whisper \
         (model.safetensors, tokenizer.json, config.json) or a Piper voice (.onnx and .onnx.json), \
         as a folder, zip or wheel"
    )]
    NotAModel(PathBuf),
    /// A file could not be read or written.
    #[error("{path}: {reason}")]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
}

/// The folder of a catalogue model in the user's store, downloaded first if it is absent.
pub fn ensure(name: &str) -> Result<PathBuf, ModelError> {
    let store = Store::user();
    let mut folder = Err(ModelError::Unknown(name.to_owned()));
    for model in named(name)? {
        folder = Ok(match store.installed().into_iter().find(|installed| installed.name == model.name) {
            Some(installed) => installed.folder,
            None => store.get(&model, &mut |_| ControlFlow::Continue(()))?.folder,
        });
    }
    folder
}

/// Names the path in a failure of the file system.
fn at(path: &Path) -> impl Fn(io::Error) -> ModelError + '_ {
    move |reason| ModelError::File { path: path.to_owned(), reason }
}
