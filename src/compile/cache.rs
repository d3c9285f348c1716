//! Compiled scenarios on disk. A file that is damaged, or from another build, is simply not used.

use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{cmp::Reverse, fs};

/// How many compiled scenarios are kept. Each edit of a scenario makes a new one.
const KEPT: usize = 12;
const CHECKSUM_BYTES: usize = 32;

pub(super) fn folder() -> PathBuf {
    crate::folders::cache().join("scenarios")
}

fn path(folder: &Path, hash: &str) -> PathBuf {
    folder.join(format!("{hash}-{}.bin", env!("TABLESIDE_BUILD")))
}

pub(super) fn read<T: DeserializeOwned>(folder: &Path, hash: &str) -> Option<T> {
    let bytes = fs::read(path(folder, hash)).ok()?;
    let (checksum, body) = bytes.split_at_checked(CHECKSUM_BYTES)?;
    (Sha256::digest(body).as_slice() == checksum).then(|| postcard::from_bytes(body).ok())?
}

pub(super) fn write(folder: &Path, hash: &str, compiled: &impl Serialize) -> io::Result<()> {
    let body = postcard::to_stdvec(compiled).map_err(io::Error::other)?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&Sha256::digest(&body))?;
    file.write_all(&body)?;
    file.persist(path(folder, hash))?;

    let mut all: Vec<_> = fs::read_dir(folder)?.flatten().collect();
    all.sort_by_cached_key(|entry| {
        Reverse(entry.metadata().and_then(|it| it.modified()).unwrap_or(SystemTime::UNIX_EPOCH))
    });
    all.iter().skip(KEPT).try_for_each(|entry| fs::remove_file(entry.path()))
}
