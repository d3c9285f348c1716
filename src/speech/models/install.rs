//! A model is put together in a work folder and then renamed into place, so it is installed whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufReader},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use serde::Serialize;
use zip::{
    ZipArchive,
    read::{ExtractOptions, SymlinkExtractAction},
};

use super::{
    Content, Installed, Kind, Model, ModelError, Progress, Store, at, catalogue,
    download::fetch,
    manifest::{Manifest, sha256},
};

/// The most that an archive may unpack to. Vosk's largest models take about half of this.
const MAX_UNPACKED_BYTES: u64 = 16 << 30;
/// How many folders down a model is looked for, and its files within it.
const MAX_DEPTH: usize = 3;

/// A model that was installed from the user's own files.
#[derive(Clone, Debug, Serialize)]
pub struct Added {
    /// What it is and where it went.
    #[serde(flatten)]
    pub model: Installed,
    /// Its hashes are those of a model in the catalogue.
    pub verified: bool,
}

impl Store {
    /// Downloads and installs a model, unless an undamaged copy is there already.
    ///
    /// `progress` is called often, and may break to cancel. A later call goes on from where this one stopped.
    pub fn get(
        &self,
        model: &Model,
        progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Installed, ModelError> {
        let work = Work::begin(self, &model.name)?;
        let folder = self.folder().join(&model.name);
        let installed = Installed { name: model.name.clone(), kind: model.kind, folder };
        if Manifest::read(&installed.folder).is_some_and(|manifest| manifest.holds(&installed.folder)) {
            return work.end().map(|()| installed);
        }
        let Some(last) = model.downloads.last() else { return Err(ModelError::Unavailable(model.name.clone())) };

        let (mut before, total) = (0, model.bytes());
        for (index, download) in model.downloads.iter().enumerate() {
            let part = work.part(index);
            fetch(download, &part, &mut |done| progress(Progress { done: total.min(before + done), total }))?;
            before += download.bytes;
            if let Content::File { sha256: pinned, .. } | Content::Archive(pinned) = &download.content
                && sha256(&part)? != *pinned
            {
                fs::remove_file(&part).map_err(at(&part))?;
                return Err(ModelError::Mismatch { url: download.url.clone() });
            }
        }

        let assemble = || {
            for (index, download) in model.downloads.iter().enumerate() {
                match &download.content {
                    Content::File { name, .. } => place(&work.part(index), &work.unpacked().join(name), fs::rename)?,
                    Content::Archive(_) | Content::Members(_) => unzip(&work.part(index), &work.unpacked())?,
                }
            }
            let mismatch = || ModelError::Mismatch { url: last.url.clone() };
            let (root, _) = locate(&work.unpacked()).ok_or_else(mismatch)?;
            let manifest = work.gather(&root, model.kind)?;
            if !is_pinned(model, &manifest, None) && !matches!(last.content, Content::Archive(_)) {
                return Err(mismatch());
            }
            work.commit(&installed.folder)
        };
        let result = assemble();
        result.and(work.end()).map(|()| installed)
    }

    /// Installs a copy of a model or of libvosk from a folder, a zip, a wheel or the model's main file.
    pub fn add(&self, path: &Path) -> Result<Added, ModelError> {
        let path = &path.canonicalize().map_err(at(path))?;
        let work = Work::begin(self, "added")?;
        let result = self.add_through(&work, path);
        work.end().and(result)
    }

    fn add_through(&self, work: &Work, path: &Path) -> Result<Added, ModelError> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_archive = path.is_file() && (ending == "zip" || ending == "whl");
        let (found, name) = if is_archive {
            unzip(path, &work.unpacked())?;
            (locate(&work.unpacked()), path.file_stem())
        } else if path.is_dir() {
            (locate(path), path.file_name())
        } else {
            let folder = path.parent().unwrap_or(path);
            let kind = Kind::of(folder).filter(|kind| kind.main_file(folder).is_some_and(|main| main == path));
            (kind.map(|kind| (folder.to_owned(), kind)), folder.file_name())
        };
        let (root, kind) = found.ok_or_else(|| ModelError::NotAModel(path.to_owned()))?;
        let manifest = work.gather(&root, kind)?;

        let archive = is_archive.then(|| sha256(path)).transpose()?;
        let catalogue = catalogue();
        let known = catalogue.iter().find(|model| is_pinned(model, &manifest, archive.as_deref()));
        let name = name.unwrap_or_default().to_string_lossy();
        let name = match known {
            Some(model) => model.name.clone(),
            None if kind == Kind::VoskLibrary => "libvosk".into(),
            // A catalogue name promises the pinned files, and one with a leading dot is the store's own.
            None if name.is_empty() || name.starts_with('.') || catalogue.iter().any(|model| model.name == name) => {
                format!("my-{name}")
            }
            None => name.into_owned(),
        };
        let folder = self.folder().join(&name);
        work.commit(&folder)?;
        Ok(Added { model: Installed { name, kind, folder }, verified: known.is_some() })
    }
}

/// Whether these files, or the archive that they came from, are exactly a catalogue model.
fn is_pinned(model: &Model, manifest: &Manifest, archive: Option<&str>) -> bool {
    let mut pins = Vec::new();
    for download in &model.downloads {
        match &download.content {
            Content::Archive(pinned) => return archive == Some(pinned),
            Content::File { name, sha256 } => pins.push((name, sha256)),
            Content::Members(members) => pins.extend(members.iter().map(|(name, sha256)| (name, sha256))),
        }
    }
    pins.len() == manifest.len() && pins.iter().all(|(name, sha256)| manifest.has(name, sha256))
}

/// One model's work folder, which one process holds at a time.
struct Work {
    folder: PathBuf,
    _lock: File,
}

impl Work {
    fn begin(store: &Store, name: &str) -> Result<Self, ModelError> {
        let parent = store.folder().join(".downloads");
        fs::create_dir_all(&parent).map_err(at(&parent))?;
        let lock_path = parent.join(format!("{name}.lock"));
        let lock = File::create(&lock_path).map_err(at(&lock_path))?;
        lock.lock().map_err(at(&lock_path))?;
        let work = Self { folder: parent.join(name), _lock: lock };
        // Of what a killed run left, only the downloads can be trusted, since they are hashed again.
        [work.unpacked(), work.gathered(), work.replaced()].iter().try_for_each(|folder| remove(folder))?;
        fs::create_dir_all(&work.folder).map_err(at(&work.folder))?;
        Ok(work)
    }

    fn part(&self, index: usize) -> PathBuf {
        self.folder.join(format!("{index}.part"))
    }

    fn unpacked(&self) -> PathBuf {
        self.folder.join("unpacked")
    }

    fn gathered(&self) -> PathBuf {
        self.folder.join("gathered")
    }

    fn replaced(&self) -> PathBuf {
        self.folder.join("replaced")
    }

    /// Takes the files that the model needs from `root`: moved if they are our own, otherwise copied.
    fn gather(&self, root: &Path, kind: Kind) -> Result<Manifest, ModelError> {
        let gathered = self.gathered();
        let mut files = files_within(root, MAX_DEPTH).map_err(at(root))?;
        files.retain(|name| kind.needs(name));
        for name in &files {
            let (from, to) = (root.join(name), gathered.join(name));
            if root.starts_with(&self.folder) { place(&from, &to, fs::rename)? } else { place(&from, &to, copy)? }
        }
        let manifest = Manifest::take(&gathered, &files)?;
        manifest.write(&gathered)?;
        Ok(manifest)
    }

    fn commit(&self, folder: &Path) -> Result<(), ModelError> {
        if folder.exists() {
            fs::rename(folder, self.replaced()).map_err(at(folder))?;
        }
        fs::rename(self.gathered(), folder).map_err(at(folder))
    }

    fn end(self) -> Result<(), ModelError> {
        remove(&self.folder)
    }
}

fn remove(folder: &Path) -> Result<(), ModelError> {
    if folder.exists() { fs::remove_dir_all(folder).map_err(at(folder)) } else { Ok(()) }
}

fn copy(from: PathBuf, to: PathBuf) -> io::Result<()> {
    fs::copy(from, to).map(drop)
}

fn place(from: &Path, to: &Path, transfer: fn(PathBuf, PathBuf) -> io::Result<()>) -> Result<(), ModelError> {
    to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| transfer(from.into(), to.into())).map_err(at(to))
}

fn unzip(archive: &Path, folder: &Path) -> Result<(), ModelError> {
    let options =
        ExtractOptions::default().symlink_action(SymlinkExtractAction::NoExtract).with_size_limit(MAX_UNPACKED_BYTES);
    let file = BufReader::new(File::open(archive).map_err(at(archive))?);
    let result = ZipArchive::new(file).and_then(|mut zip| zip.extract_with_options(folder, options));
    result.map_err(|error| at(archive)(io::Error::other(format!("cannot be unpacked: {error}"))))
}

/// The shallowest folder at or under `top` that holds a model.
fn locate(top: &Path) -> Option<(PathBuf, Kind)> {
    let mut level = vec![top.to_owned()];
    for _ in 0..MAX_DEPTH {
        if let Some(found) = level.iter().find_map(|folder| Some((folder.clone(), Kind::of(folder)?))) {
            return Some(found);
        }
        let entries = level.iter().flat_map(fs::read_dir).flatten().flatten();
        level = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
        level.sort();
    }
    None
}

/// The files under a folder, except hidden ones, by relative name with `/` between the parts.
fn files_within(folder: &Path, depth: usize) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with('.') {
            continue;
        }
        if path.is_file() {
            files.push(name);
        } else if path.is_dir() && depth > 1 {
            files.extend(files_within(&path, depth - 1)?.iter().map(|inner| format!("{name}/{inner}")));
        }
    }
    Ok(files)
}
