//! Lets the `vosk` crate link without libvosk.
//!
//! That crate asks the linker for the library. It is given an empty archive, and `src/speech/vosk/library.rs`
//! defines the symbols, forwarding to the real library once that has been loaded.

use std::{env, fs, io, path::PathBuf};

/// Names this build by its source, so that no scenario compiled by another is taken from the cache.
fn hash_sources(path: &std::path::Path, hasher: &mut impl std::hash::Hasher) -> std::io::Result<()> {
    if path.is_file() {
        return std::fs::read(path).map(|bytes| hasher.write(&bytes));
    }
    let mut entries = std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_sources(entry, hasher))
}

fn main() -> io::Result<()> {
    // The built-in scenario is embedded by a macro that cannot say what it depends on.
    println!("cargo::rerun-if-changed=corpus");
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=src");
    let mut hasher = std::hash::DefaultHasher::new();
    hash_sources("src".as_ref(), &mut hasher)?;
    println!("cargo::rustc-env=TABLESIDE_BUILD={:016x}", std::hash::Hasher::finish(&hasher));

    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_RECOGNIZERS").is_none() {
        return Ok(());
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?);
    // The names that Unix, MinGW and MSVC linkers look for.
    for name in ["libvosk.a", "liblibvosk.a", "libvosk.lib"] {
        fs::write(folder.join(name), "!<arch>\n")?;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    Ok(())
}
