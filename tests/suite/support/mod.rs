//! What several tests share.

pub mod desk;
pub mod microphone;
pub mod models;
pub mod protocol;
pub mod screen;
pub mod speech;

use std::{
    process::Command,
    sync::{Arc, LazyLock},
    thread,
    time::{Duration, Instant},
};

use tableside::{compile::Compiled, scenario::Sources};

/// Runs a command that must succeed, and gives its standard output.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} failed:\n{stdout}\n{stderr}");
    stdout
}

/// Asks until there is an answer. The limit only keeps a broken test from hanging.
pub fn wait_for<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// The restaurant, compiled once for all tests and without touching the user's cache.
pub fn restaurant() -> Arc<Compiled> {
    static COMPILED: LazyLock<Arc<Compiled>> = LazyLock::new(|| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/restaurant");
        Compiled::new(&Sources::from_folder(folder.as_ref()).unwrap()).unwrap()
    });
    Arc::clone(&COMPILED)
}
