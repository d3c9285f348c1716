//! The thread that keeps a microphone open and passes its utterances on.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
        mpsc::{Receiver, Sender},
    },
    time::{Duration, Instant},
};

use super::{
    Event, Mode,
    event::Events,
    microphone::{self, Input, Microphone},
    recognition::Job,
    segmenter::{Cut, Segmenter},
};
use crate::speech::{SAMPLE_RATE, audio};

/// How often a missing microphone is tried.
const RETRY: Duration = Duration::from_secs(1);
/// Some systems report no error when a microphone is unplugged: it just stops delivering.
const STALL: Duration = Duration::from_secs(4);
/// The meter falls by its whole height in this many seconds.
const METER_FALL: f32 = 0.6;

pub(super) enum Message {
    /// From the stream with this number.
    Input(u64, Input),
    Begin,
    End,
    Cancel,
    Muted(bool),
    Mode(Mode),
    Device(Option<String>),
    ListDevices,
    Quit,
}

#[derive(PartialEq)]
enum Told {
    Nothing,
    Ready,
    Lost,
}

pub(super) struct Capture {
    device: Option<String>,
    microphone: Option<Microphone>,
    /// Counts streams, so that what a closed one left in the inbox is ignored.
    stream: u64,
    /// When to try the microphone again, or to give up on an open one.
    deadline: Instant,
    told: Told,
    segmenter: Segmenter,
    messages: Sender<Message>,
    jobs: Sender<Job>,
    events: Events,
    level: Arc<AtomicU32>,
}

impl Capture {
    pub fn new(
        mode: Mode,
        device: Option<String>,
        messages: Sender<Message>,
        jobs: Sender<Job>,
        events: Events,
        level: Arc<AtomicU32>,
    ) -> Self {
        let (deadline, told, segmenter) = (Instant::now(), Told::Nothing, Segmenter::new(mode));
        Self { device, microphone: None, stream: 0, deadline, told, segmenter, messages, jobs, events, level }
    }

    pub fn run(mut self, inbox: &Receiver<Message>) {
        loop {
            match inbox.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
                Ok(Message::Input(stream, _)) if stream != self.stream => {}
                Ok(Message::Input(_, input)) => self.take(input).unwrap_or_else(|reason| self.lose(&reason)),
                Ok(Message::Begin) => self.segmenter.press(),
                Ok(Message::End) => self.segmenter.release(self.told == Told::Ready),
                Ok(Message::Cancel) => self.segmenter.cancel(),
                Ok(Message::Muted(muted)) => self.segmenter.set_muted(muted),
                Ok(Message::Mode(mode)) => self.segmenter.set_mode(mode),
                Ok(Message::Device(device)) => {
                    self.close();
                    (self.device, self.told, self.deadline) = (device, Told::Nothing, Instant::now());
                }
                Ok(Message::ListDevices) => self.events.emit(Event::Devices(microphone::devices())),
                Ok(Message::Quit) => return,
                Err(_) if self.microphone.is_some() => self.lose("it has stopped sending sound"),
                Err(_) => self.open(),
            }
            for cut in self.segmenter.take_cuts() {
                self.pass_on(cut);
            }
        }
    }

    fn open(&mut self) {
        let (messages, stream) = (self.messages.clone(), self.stream);
        let deliver = move |input| drop(messages.send(Message::Input(stream, input)));
        match Microphone::open(self.device.as_deref(), deliver) {
            Ok(microphone) => (self.microphone, self.deadline) = (Some(microphone), Instant::now() + STALL),
            Err(reason) => self.lose(&reason),
        }
    }

    fn take(&mut self, input: Input) -> Result<(), String> {
        let Some(microphone) = &mut self.microphone else { return Ok(()) };
        let samples = microphone.converter.push(&input?).map_err(|error| error.to_string())?;
        self.deadline = Instant::now() + STALL;
        if std::mem::replace(&mut self.told, Told::Ready) != Told::Ready {
            self.events.emit(Event::DeviceReady(microphone.name.clone()));
        }
        let now = 1.0 - audio::peak(&samples).max(audio::SILENT_PEAK).log(audio::SILENT_PEAK);
        let fall = samples.len() as f32 / SAMPLE_RATE as f32 / METER_FALL;
        let fallen = f32::from_bits(self.level.load(Ordering::Relaxed)) - fall;
        self.level.store(now.max(fallen).to_bits(), Ordering::Relaxed);
        self.segmenter.push(&samples);
        Ok(())
    }

    fn lose(&mut self, reason: &str) {
        self.close();
        self.deadline = Instant::now() + RETRY;
        if std::mem::replace(&mut self.told, Told::Lost) != Told::Lost {
            self.events.emit(Event::DeviceLost(format!("the microphone cannot be used: {reason}")));
        }
    }

    fn close(&mut self) {
        self.microphone = None;
        self.stream += 1;
        self.level.store(0, Ordering::Relaxed);
        self.segmenter.interrupt();
    }

    fn pass_on(&self, cut: Cut) {
        match cut {
            Cut::Start => self.events.emit(Event::Started),
            Cut::End(_) => self.events.emit(Event::Recognising),
            Cut::Silence => return self.events.emit(Event::Silence),
            Cut::Sound(_) | Cut::Pause => {}
        }
        let _ = self.jobs.send(Job::Cut(cut, Instant::now()));
    }
}
