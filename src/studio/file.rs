//! A text file that is replaced whole or not at all, and never over somebody else's changes.

use super::StudioError;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};
use tempfile::NamedTempFile;

/// A file, with its bytes as they were last read or written.
#[derive(Clone, Debug)]
pub(super) struct GuardedFile {
    pub path: PathBuf,
    /// None if it was not there.
    pub bytes: Option<Vec<u8>>,
}

impl GuardedFile {
    pub fn read(path: PathBuf) -> io::Result<Self> {
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read?),
        };
        Ok(Self { path, bytes })
    }

    /// Writes `bytes` under the first of `STEM.ENDING`, `STEM-2.ENDING` and so on that is free.
    pub fn create(folder: &Path, stem: &str, ending: &str, bytes: Vec<u8>) -> Result<Self, StudioError> {
        let stems = iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
        let free = stems.map(|stem| folder.join(format!("{stem}.{ending}"))).find(|path| !path.exists());
        let mut file = Self { path: free.unwrap_or_default(), bytes: None };
        file.replace(bytes).map(|()| file)
    }

    pub fn is_changed_elsewhere(&self) -> io::Result<bool> {
        Ok(Self::read(self.path.clone())?.bytes != self.bytes)
    }

    /// Text in the file's own encoding, after its byte-order mark if it has one.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let old = self.bytes.as_deref().unwrap_or_default();
        let Some((encoding, mark)) = Encoding::for_bom(old) else { return text.into() };
        let body: Vec<u8> = match encoding {
            _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        };
        [&old[..mark], &body].concat()
    }

    pub fn replace(&mut self, bytes: Vec<u8>) -> Result<(), StudioError> {
        let unwritable = |cause| StudioError::Unwritable { path: self.path.clone(), cause };
        // A link keeps pointing at the file.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let staged = stage(&target, &bytes).map_err(unwritable)?;
        if self.is_changed_elsewhere().map_err(unwritable)? {
            return Err(StudioError::ChangedElsewhere(self.path.clone()));
        }
        let moved = if self.bytes.is_some() { staged.persist(&target) } else { staged.persist_noclobber(&target) };
        moved.map_err(|refused| unwritable(refused.error))?;
        self.bytes = Some(bytes);
        Ok(())
    }
}

/// Puts `bytes` on disk beside `target`, under a name that no scenario reads, with the target's permissions.
fn stage(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made as any other file is, since a temporary file's own permissions would keep it from colleagues.
    let mut staged = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(permissions) = fs::metadata(target).map(|metadata| metadata.permissions()) {
        if permissions.readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        staged.as_file().set_permissions(permissions)?;
    }
    staged.write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}
