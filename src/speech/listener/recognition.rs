//! The thread that owns the transcriber.

use std::{
    sync::mpsc::Receiver,
    time::{Duration, Instant},
};

use super::{
    Event, Utterance,
    event::Events,
    segmenter::{Cut, Ending},
};
use crate::{
    moves::Heard,
    speech::{SAMPLE_RATE, SpeechError, Transcriber, audio::Flaw},
};

/// Partial results are asked for every tenth of a second of sound.
const STEP: usize = SAMPLE_RATE as usize / 10;

type Open = Box<dyn FnOnce() -> Result<Box<dyn Transcriber>, SpeechError> + Send>;

pub(super) enum Job {
    Load(Open),
    /// With the time at which it was made.
    Cut(Cut, Instant),
}

/// Works until the listener and the capture thread are gone.
pub(super) fn run(jobs: &Receiver<Job>, events: Events) {
    let mut recognition = Recognition { transcriber: None, events, draft: Draft::default() };
    while let Ok(job) = jobs.recv() {
        // Catching up first means that no time goes on a pause that has already proved not to be the last.
        std::iter::once(job).chain(jobs.try_iter()).for_each(|job| recognition.take(job));
        recognition.work_ahead();
    }
}

struct Recognition {
    transcriber: Option<Box<dyn Transcriber>>,
    events: Events,
    draft: Draft,
}

/// The utterance being spoken.
#[derive(Default)]
struct Draft {
    samples: Vec<f32>,
    /// How many of the samples the transcriber holds.
    fed: usize,
    paused: bool,
    /// The result for exactly these samples, decoded during a pause.
    early: Option<Result<Heard, SpeechError>>,
    partial: String,
}

impl Recognition {
    fn take(&mut self, job: Job) {
        match job {
            Job::Load(open) => {
                // The old model's memory goes before the new one's is taken.
                (self.transcriber, self.draft.fed, self.draft.early) = (None, 0, None);
                match open() {
                    Ok(loaded) => self.events.emit(Event::Ready(self.transcriber.insert(loaded).name().to_owned())),
                    Err(error) => self.events.emit(Event::Failed(error)),
                }
            }
            Job::Cut(Cut::Sound(sound), _) => {
                self.draft.samples.extend(sound);
                (self.draft.paused, self.draft.early) = (false, None);
            }
            Job::Cut(Cut::Pause, _) => self.draft.paused = true,
            Job::Cut(Cut::End(ending), time) => {
                let draft = std::mem::take(&mut self.draft);
                let utterance = self.conclude(draft, ending, time);
                self.events.emit(utterance.map_or(Event::Discarded, Event::Heard));
            }
            Job::Cut(Cut::Start | Cut::Silence, _) => {}
        }
    }

    fn work_ahead(&mut self) {
        let (Some(transcriber), draft) = (&mut self.transcriber, &mut self.draft) else { return };
        if draft.early.is_some() {
            return;
        }
        if draft.paused {
            draft.early = Some(draft.decode(transcriber.as_mut()));
        } else if draft.samples.len() >= draft.fed + STEP {
            // A failure here comes again when the utterance is decoded, and is reported then.
            if let Ok(Some(words)) = draft.feed(transcriber.as_mut())
                && words != draft.partial
            {
                draft.partial.clone_from(&words);
                self.events.emit(Event::Partial(words));
            }
        }
    }

    fn conclude(&mut self, mut draft: Draft, ending: Ending, time: Instant) -> Option<Utterance> {
        let transcriber = self.transcriber.as_mut()?.as_mut();
        if !ending.wanted {
            // The transcriber forgets its audio only by finishing.
            if draft.fed > 0 {
                let _ = transcriber.finish();
            }
            return None;
        }
        let result = draft.early.take().unwrap_or_else(|| draft.decode(transcriber));
        let mut heard = result.map_err(|error| self.events.emit(Event::Failed(error))).ok()?;
        heard.doubtful |= ending.broken;
        (ending.pressed || !heard.is_blank()).then(|| Utterance {
            heard,
            engine: transcriber.name().to_owned(),
            flaw: Flaw::of(&draft.samples),
            duration: Duration::from_secs_f64(draft.samples.len() as f64 / f64::from(SAMPLE_RATE)),
            latency: time.elapsed(),
            samples: draft.samples,
        })
    }
}

impl Draft {
    fn feed(&mut self, transcriber: &mut dyn Transcriber) -> Result<Option<String>, SpeechError> {
        let from = std::mem::replace(&mut self.fed, self.samples.len());
        let result = transcriber.feed(&self.samples[from..]);
        if result.is_err() {
            let _ = transcriber.finish();
            self.fed = 0;
        }
        result
    }

    /// Leaves the transcriber empty, so if the player goes on it is fed again from the start.
    fn decode(&mut self, transcriber: &mut dyn Transcriber) -> Result<Heard, SpeechError> {
        self.feed(transcriber)?;
        self.fed = 0;
        transcriber.finish()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    /// Says how many samples it was fed and how many utterances it has finished.
    #[derive(Default)]
    struct Counter {
        samples: usize,
        finished: usize,
    }

    impl Transcriber for Counter {
        fn name(&self) -> &str {
            "counter"
        }

        fn feed(&mut self, samples: &[f32]) -> Result<Option<String>, SpeechError> {
            self.samples += samples.len();
            Ok(None)
        }

        fn finish(&mut self) -> Result<Heard, SpeechError> {
            self.finished += 1;
            Ok(Heard::typed(format!("{} samples, decoding {}", std::mem::take(&mut self.samples), self.finished)))
        }
    }

    fn heard(cuts: Vec<Cut>) -> Vec<String> {
        let (sender, receiver) = mpsc::channel();
        let transcriber: Box<dyn Transcriber> = Box::new(Counter::default());
        let events = Events::new(sender, || {});
        let mut recognition = Recognition { transcriber: Some(transcriber), events, draft: Draft::default() };
        for cut in cuts {
            recognition.take(Job::Cut(cut, Instant::now()));
            recognition.work_ahead();
        }
        let text = |event| if let Event::Heard(utterance) = event { utterance.heard.best().into() } else { "-".into() };
        receiver.try_iter().map(text).collect()
    }

    fn sound(length: usize) -> Cut {
        Cut::Sound(vec![0.1; length])
    }

    fn end(wanted: bool) -> Cut {
        Cut::End(Ending { wanted, pressed: false, broken: false })
    }

    #[test]
    fn what_was_decoded_in_the_closing_pause_is_not_decoded_again() {
        assert_eq!(heard(vec![sound(4000), Cut::Pause, end(true)]), ["4000 samples, decoding 1"]);
    }

    #[test]
    fn speech_that_goes_on_after_a_pause_is_decoded_whole() {
        let cuts = vec![sound(4000), Cut::Pause, sound(3000), Cut::Pause, end(true)];
        assert_eq!(heard(cuts), ["7000 samples, decoding 2"]);
    }

    #[test]
    fn a_cancelled_utterance_leaves_nothing_behind() {
        assert_eq!(heard(vec![sound(4000), end(false), sound(500), end(true)]), ["-", "500 samples, decoding 2"]);
    }
}
