use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{Kind, ModelError, at, catalogue};

/// A folder of installed models, each in a folder of its name.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

/// A model in a store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Installed {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub kind: Kind,
    /// Where its files are.
    pub folder: PathBuf,
}

impl Store {
    /// The user's store; see [`crate::folders::models`].
    pub fn user() -> Self {
        Self::at(crate::folders::models())
    }

    /// The store in a folder, which need not exist yet.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Where the store is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What is installed: the catalogue's models in its order, then the user's own by name.
    pub fn installed(&self) -> Vec<Installed> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut installed: Vec<_> = entries
            .filter_map(|entry| {
                let folder = entry.path();
                Some(Installed { name: entry.file_name().into_string().ok()?, kind: Kind::of(&folder)?, folder })
            })
            .collect();
        let catalogue = catalogue();
        let place = |name: &str| catalogue.iter().position(|model| model.name == name).unwrap_or(usize::MAX);
        installed.sort_by_key(|model| (place(&model.name), model.name.clone()));
        installed
    }

    /// The model of a kind that is used: the one last chosen, or else the first installed.
    pub fn in_use(&self, kind: Kind) -> Option<Installed> {
        let chosen = fs::read_to_string(self.choice_file(kind)).unwrap_or_default();
        self.installed().into_iter().filter(|model| model.kind == kind).min_by_key(|model| model.name != chosen)
    }

    /// Makes a model the one of its kind that is used.
    pub fn choose(&self, model: &Installed) -> Result<(), ModelError> {
        let file = self.choice_file(model.kind);
        fs::write(&file, &model.name).map_err(at(&file))
    }

    fn choice_file(&self, kind: Kind) -> PathBuf {
        self.folder.join(format!(".chosen-{kind:?}").to_lowercase())
    }
}
