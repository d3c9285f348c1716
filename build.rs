//! Lets the `vosk` crate link without libvosk.
//!
//! That crate asks the linker for the library. It is given an empty archive, and `src/speech/vosk/library.rs`
//! defines the symbols, forwarding to the real library once that has been loaded.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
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
