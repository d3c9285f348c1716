use std::{
    sync::{Arc, mpsc::Sender},
    time::Duration,
};

use super::Device;
use crate::{
    moves::Heard,
    speech::{SpeechError, audio::Flaw},
};

/// Something that a listener has to tell.
///
/// Every `Started` is followed by one `Recognising`, and that by one `Heard` or `Discarded`.
#[derive(Debug)]
pub enum Event {
    /// The transcriber has loaded; this is its name.
    Ready(String),
    /// The transcriber did not load, or failed on an utterance.
    Failed(SpeechError),
    /// The player began to speak.
    Started,
    /// The words so far, from an engine that can tell.
    Partial(String),
    /// The player stopped speaking.
    Recognising,
    /// What the player said. Only with the talk button can it be blank.
    Heard(Utterance),
    /// That was no turn: a tap of the button, a noise, a cancelled utterance, or there is no transcriber.
    Discarded,
    /// The microphone has given no sound at all for some seconds when it should: it may be muted or not allowed.
    Silence,
    /// Sound is arriving, for the first time or again, from the microphone of this name.
    DeviceReady(String),
    /// The microphone cannot be opened or has gone, for this reason. It is tried again until it is back.
    DeviceLost(String),
    /// The microphones to pick from, besides the system's default.
    Devices(Vec<Device>),
}

/// One spoken turn.
#[derive(Clone, Debug)]
pub struct Utterance {
    /// The hypotheses.
    pub heard: Heard,
    /// The transcriber's name.
    pub engine: String,
    /// The sound, for [`crate::speech::audio::write_wav`]. The listener keeps no copy.
    pub samples: Vec<f32>,
    /// What is wrong with the sound, if anything.
    pub flaw: Option<Flaw>,
    /// How long the sound lasts.
    pub duration: Duration,
    /// How long the player waited for the words after the button came up or the closing pause ended.
    pub latency: Duration,
}

/// The sending side of a listener's events.
#[derive(Clone)]
pub(super) struct Events {
    sender: Sender<Event>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Events {
    pub fn new(sender: Sender<Event>, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { sender, wake: Arc::new(wake) }
    }

    pub fn emit(&self, event: Event) {
        if self.sender.send(event).is_ok() {
            (self.wake)();
        }
    }
}
