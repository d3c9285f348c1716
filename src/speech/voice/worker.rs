//! The thread that makes the sound of each line, and keeps the loudspeaker open only while it is needed.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use super::{
    Line, Shared, Synthesiser,
    loudspeaker::{Loudspeaker, unplayable},
    synthesiser::pieces,
};
use crate::speech::SpeechError;

const POLL: Duration = Duration::from_millis(30);
/// The loudspeaker is closed when it has taken nothing for this long: either she is done, or it has gone.
const LINGER: Duration = Duration::from_secs(4);

pub(super) fn run(folder: &Path, lines: Receiver<Line>, shared: &Arc<Shared>, wake: &dyn Fn()) {
    let fail = |error| {
        let mut state = shared.lock();
        state.stop();
        state.failure = Some(error);
        drop(state);
        wake();
    };
    match Synthesiser::load(folder) {
        Ok(synthesiser) => {
            while let Ok(line) = lines.recv() {
                // The caller waits while she speaks, so even a library's panic must end the line.
                let spell = catch_unwind(AssertUnwindSafe(|| speak(&synthesiser, line, &lines, shared, wake)));
                spell.unwrap_or_else(|_| Err(unplayable("the synthesiser broke down"))).unwrap_or_else(fail);
            }
        }
        Err(error) => {
            // With the queue gone, no later line counts as waiting.
            drop(lines);
            fail(error);
        }
    }
}

/// Says `first` and the lines that follow closely.
fn speak(
    synthesiser: &Synthesiser,
    first: Line,
    lines: &Receiver<Line>,
    shared: &Arc<Shared>,
    wake: &dyn Fn(),
) -> Result<(), SpeechError> {
    shared.lock().fault = None;
    let loudspeaker = Loudspeaker::open(shared)?;
    let (mut next, mut was_speaking) = (Ok(first), false);
    let (mut queued, mut moved) = (0, Instant::now());
    loop {
        match next {
            Ok(line) => {
                make(synthesiser, &line, loudspeaker.rate, shared)?;
                (was_speaking, moved) = (true, Instant::now());
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        let mut state = shared.lock();
        let (fault, is_speaking, left) = (state.fault.take(), state.is_speaking(), state.sound.len());
        drop(state);
        if let Some(fault) = fault {
            return Err(unplayable(fault));
        }
        if std::mem::replace(&mut was_speaking, is_speaking) && !is_speaking {
            wake();
        }
        if std::mem::replace(&mut queued, left) != left {
            moved = Instant::now();
        } else if moved.elapsed() > LINGER {
            return if left == 0 { Ok(()) } else { Err(unplayable("the loudspeaker has stopped taking sound")) };
        }
        next = lines.recv_timeout(POLL);
    }
}

fn make(synthesiser: &Synthesiser, line: &Line, rate: u32, shared: &Shared) -> Result<(), SpeechError> {
    let unless_stopped = || Some(shared.lock()).filter(|state| state.stops == line.stops);
    for piece in pieces(&line.text) {
        if unless_stopped().is_none() {
            break;
        }
        let sound = synthesiser.speak_piece(&piece, rate)?;
        if let Some(mut state) = unless_stopped() {
            state.sound.extend(sound);
        }
    }
    if let Some(mut state) = unless_stopped() {
        state.unmade -= 1;
    }
    Ok(())
}
