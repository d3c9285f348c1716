//! Listens to the microphone and says what was heard, without ever making its caller wait.
//!
//! One thread captures sound and cuts it into utterances; another loads the transcriber and runs it.

mod capture;
mod event;
mod microphone;
mod recognition;
mod segmenter;

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use serde::{Deserialize, Serialize};

pub use event::{Event, Utterance};
pub use microphone::Device;

use super::{SpeechError, Transcriber};
use capture::{Capture, Message};
use event::Events;
use recognition::Job;

/// How an utterance begins and ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Only from [`Listener::begin`] to [`Listener::end`].
    #[default]
    PushToTalk,
    /// Also from the first word to a pause.
    HandsFree,
}

/// What a listener is doing, as of the last call to [`Listener::events`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Waiting for the player.
    Idle,
    /// The player is speaking.
    Hearing,
    /// The player has spoken and the words are on their way.
    Recognising,
}

/// The microphone and a transcriber. Dropping it closes the one and frees the other.
pub struct Listener {
    messages: Sender<Message>,
    jobs: Sender<Job>,
    events: Receiver<Event>,
    level: Arc<AtomicU32>,
    muted: bool,
    hearing: bool,
    recognising: usize,
}

impl Listener {
    /// Opens a microphone: the one with this [`Device::id`], or the system's default.
    ///
    /// `wake` is called from another thread whenever there are new [`events`](Self::events).
    /// The level meter works at once; words need [`load`](Self::load).
    pub fn start(mode: Mode, device: Option<String>, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (jobs, queue) = mpsc::channel();
        let (sender, receiver) = mpsc::channel();
        let events = Events::new(sender, wake);
        let level = Arc::new(AtomicU32::new(0));
        let capture = (messages.clone(), jobs.clone(), events.clone(), Arc::clone(&level));
        thread::spawn(move || Capture::new(mode, device, capture.0, capture.1, capture.2, capture.3).run(&inbox));
        thread::spawn(move || recognition::run(&queue, events));
        Self { messages, jobs, events: receiver, level, muted: false, hearing: false, recognising: 0 }
    }

    /// Replaces the transcriber with the one that `open` makes on the recognition thread, usually by calling
    /// [`crate::speech::open`]. Speech that comes meanwhile waits for it.
    pub fn load(&self, open: impl FnOnce() -> Result<Box<dyn Transcriber>, SpeechError> + Send + 'static) {
        let _ = self.jobs.send(Job::Load(Box::new(open)));
    }

    /// What has happened since the last call.
    pub fn events(&mut self) -> Vec<Event> {
        let events: Vec<_> = self.events.try_iter().collect();
        for event in &events {
            match event {
                Event::Started => self.hearing = true,
                Event::Recognising => (self.hearing, self.recognising) = (false, self.recognising + 1),
                Event::Heard(_) | Event::Discarded => self.recognising = self.recognising.saturating_sub(1),
                _ => {}
            }
        }
        events
    }

    /// Whether the player is speaking or waiting for their words.
    pub fn activity(&self) -> Activity {
        match (self.hearing, self.recognising) {
            (true, _) => Activity::Hearing,
            (false, 0) => Activity::Idle,
            (false, _) => Activity::Recognising,
        }
    }

    /// How loud the microphone is now, from 0 (-60 dB) to 1 (full scale). A change wakes nobody.
    pub fn level(&self) -> f32 {
        f32::from_bits(self.level.load(Ordering::Relaxed))
    }

    /// The talk button went down. This works in either mode, and while muted.
    pub fn begin(&self) {
        self.send(Message::Begin);
    }

    /// The talk button came up.
    pub fn end(&self) {
        self.send(Message::End);
    }

    /// Throws away the utterance that is being spoken.
    pub fn cancel(&self) {
        self.send(Message::Cancel);
    }

    /// Ignores the room while the NPC speaks, so that she does not hear herself. Cheap to call every frame.
    pub fn set_muted(&mut self, muted: bool) {
        if std::mem::replace(&mut self.muted, muted) != muted {
            self.send(Message::Muted(muted));
        }
    }

    /// Changes how utterances begin.
    pub fn set_mode(&self, mode: Mode) {
        self.send(Message::Mode(mode));
    }

    /// Changes to the microphone with this [`Device::id`], or to the system's default.
    pub fn set_device(&self, device: Option<String>) {
        self.send(Message::Device(device));
    }

    /// Asks for an [`Event::Devices`].
    pub fn list_devices(&self) {
        self.send(Message::ListDevices);
    }

    fn send(&self, message: Message) {
        // The thread ends only when told to.
        let _ = self.messages.send(message);
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.send(Message::Quit);
    }
}
