//! The NPC's voice, made and played on a thread of its own.

mod loudspeaker;
mod phonemes;
mod synthesiser;
mod worker;

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Sender},
    },
    thread,
};

pub use synthesiser::Synthesiser;

use super::{
    SpeechError,
    models::{Kind, Store},
};

/// Says lines aloud, one after another. No method waits. Dropping it falls silent and frees the model.
pub struct Voice {
    lines: Sender<Line>,
    shared: Arc<Shared>,
}

struct Line {
    text: String,
    /// [`State::stops`] when it was asked for; a later stop makes it stale.
    stops: u64,
}

#[derive(Default)]
struct Shared(Mutex<State>);

#[derive(Default)]
struct State {
    stops: u64,
    /// Lines asked for since the last stop that are not yet all in `sound`.
    unmade: usize,
    /// What the loudspeaker has still to play.
    sound: VecDeque<f32>,
    /// From the loudspeaker to the worker.
    fault: Option<cpal::Error>,
    /// From the worker to the caller.
    failure: Option<SpeechError>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn stop(&mut self) {
        (self.stops, self.unmade, self.sound) = (self.stops + 1, 0, VecDeque::new());
    }

    fn is_speaking(&self) -> bool {
        self.unmade > 0 || !self.sound.is_empty()
    }
}

impl Voice {
    /// Starts to load the voice that is installed in a store, and fails at once if there is none.
    ///
    /// `wake` is called from another thread when she has finished speaking, or there is a [`failure`](Self::failure).
    pub fn start(store: &Store, wake: impl Fn() + Send + 'static) -> Result<Self, SpeechError> {
        let folder = store.usable(Kind::Voice)?.folder;
        let (lines, queue) = mpsc::channel();
        let shared = Arc::new(Shared::default());
        let theirs = Arc::clone(&shared);
        thread::spawn(move || {
            worker::run(&folder, queue, &theirs, &wake);
            return_freed_memory();
        });
        Ok(Self { lines, shared })
    }

    /// Says a line after those that she has been given already.
    pub fn say(&self, text: &str) {
        let mut state = self.shared.lock();
        if self.lines.send(Line { text: text.to_owned(), stops: state.stops }).is_ok() {
            state.unmade += 1;
        }
    }

    /// Falls silent, and forgets the lines that were waiting.
    pub fn stop(&self) {
        self.shared.lock().stop();
    }

    /// True from [`say`](Self::say) until the last sound has been played.
    pub fn is_speaking(&self) -> bool {
        self.shared.lock().is_speaking()
    }

    /// Why she was last not heard, given once. The loudspeaker is tried again with the next line.
    pub fn failure(&self) -> Option<SpeechError> {
        self.shared.lock().failure.take()
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.stop();
    }
}

/// glibc keeps freed small blocks for itself, and the pronouncing dictionary is made of them.
#[allow(unsafe_code)]
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is glibc's signature, and the function may be called at any time from any thread.
        unsafe extern "C" {
            safe fn malloc_trim(keep: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
