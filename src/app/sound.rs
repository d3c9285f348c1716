//! The microphone, the recogniser and the voice, as the screens see them.

use super::{Preferences, words::sentence};
use crate::compile::Compiled;
use crate::speech::listener::{Activity, Device, Event, Listener, Mode, Utterance};
use crate::speech::models::{Kind, Store};
use crate::speech::{Engine, voice::Voice};
use eframe::egui;
use std::sync::Arc;

/// How far along the speech model is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recogniser {
    /// None is installed, or it failed to load.
    Absent,
    /// It is being loaded; speech waits for it.
    Loading,
    /// It is ready, under this name.
    Ready(String),
}

/// All that listens and speaks. The microphone stays closed until there is a model or the player tests it.
pub struct Sound {
    ctx: egui::Context,
    pub(super) store: Store,
    pub(super) engine: Engine,
    /// What a study has settled in its place; within that, `None` is the keyboard.
    study_engine: Option<Option<Engine>>,
    pub(super) recogniser: Recogniser,
    /// Whether a voice is installed.
    pub(super) has_voice: bool,
    pub(super) devices: Vec<Device>,
    /// The words so far.
    pub(super) partial: String,
    microphone_trouble: Option<String>,
    model_trouble: Option<String>,
    compiled: Option<Arc<Compiled>>,
    listener: Option<Listener>,
    voice: Option<Voice>,
    chosen: Preferences,
    held: bool,
    heard: Option<Utterance>,
}

impl Sound {
    pub(super) fn new(ctx: &egui::Context, store: Store, engine: Engine, chosen: &Preferences) -> Self {
        Self {
            ctx: ctx.clone(),
            recogniser: if store.can_open(engine) { Recogniser::Loading } else { Recogniser::Absent },
            has_voice: store.in_use(Kind::Voice).is_some(),
            store,
            engine,
            study_engine: None,
            devices: Vec::new(),
            partial: String::new(),
            microphone_trouble: None,
            model_trouble: None,
            compiled: None,
            listener: None,
            voice: None,
            chosen: chosen.clone(),
            held: false,
            heard: None,
        }
    }

    /// Loads whatever models are installed, to listen for this scenario's sentences.
    pub fn prepare(&mut self, compiled: Arc<Compiled>) {
        self.prepare_with(compiled, None);
    }

    /// The same for a study, which holds participants to one engine, or with `None` to the keyboard.
    pub(super) fn prepare_for_study(&mut self, compiled: Arc<Compiled>, engine: Option<Engine>) {
        self.prepare_with(compiled, Some(engine));
    }

    fn prepare_with(&mut self, compiled: Arc<Compiled>, study_engine: Option<Option<Engine>>) {
        if study_engine != self.study_engine {
            (self.listener, self.recogniser, self.microphone_trouble) = (None, Recogniser::Absent, None);
        }
        (self.compiled, self.study_engine) = (Some(compiled), study_engine);
        self.load_recogniser();
        self.load_voice();
    }

    /// Whether a study has settled the engine, so that no other may be offered.
    pub(super) fn is_in_study(&self) -> bool {
        self.study_engine.is_some()
    }

    /// Whether there is no speaking, and no way to set it up.
    pub(super) fn is_typing_only(&self) -> bool {
        self.is_in_study() && self.recogniser == Recogniser::Absent
    }

    pub(super) fn load_recogniser(&mut self) {
        let (store, Some(engine)) = (self.store.clone(), self.study_engine.unwrap_or(Some(self.engine))) else {
            return;
        };
        if let Some(compiled) = self.compiled.clone().filter(|_| store.can_open(engine)) {
            (self.recogniser, self.model_trouble) = (Recogniser::Loading, None);
            self.open_microphone().load(move || store.open(engine, &compiled.sentences()));
        }
    }

    pub(super) fn load_voice(&mut self) {
        self.has_voice = self.store.in_use(Kind::Voice).is_some();
        let wanted = self.chosen.voice && self.has_voice;
        let started = wanted.then(|| Voice::start(&self.store, self.waker())).transpose();
        self.voice = started.map_err(|error| self.model_trouble = Some(sentence(&error))).ok().flatten();
    }

    pub(super) fn open_microphone(&mut self) -> &Listener {
        let (wake, chosen) = (self.waker(), &self.chosen);
        self.listener.get_or_insert_with(|| Listener::start(chosen.listening, chosen.microphone.clone(), wake))
    }

    fn waker(&self) -> impl Fn() + Send + Sync + 'static {
        let ctx = self.ctx.clone();
        move || ctx.request_repaint()
    }

    /// Follows the player's settings and takes in what the other threads have to tell. Once a frame.
    pub(super) fn update(&mut self, chosen: &Preferences) {
        let before = std::mem::replace(&mut self.chosen, chosen.clone());
        if before.voice != chosen.voice {
            self.load_voice();
        }
        if let Some(failure) = self.voice.as_ref().and_then(Voice::failure) {
            self.model_trouble = Some(sentence(&failure));
        }
        self.heard = None;
        let speaking = self.is_speaking();
        let Some(listener) = &mut self.listener else { return };
        if before.listening != chosen.listening {
            listener.set_mode(chosen.listening);
        }
        if before.microphone != chosen.microphone {
            listener.set_device(chosen.microphone.clone());
        }
        listener.set_muted(speaking);
        listener.events().into_iter().for_each(|event| self.note(event));
    }

    fn note(&mut self, event: Event) {
        match event {
            Event::Ready(name) => self.recogniser = Recogniser::Ready(name),
            Event::Failed(error) => {
                self.model_trouble = Some(sentence(&error));
                if self.recogniser == Recogniser::Loading {
                    self.recogniser = Recogniser::Absent;
                }
            }
            Event::Started | Event::Discarded => self.partial.clear(),
            Event::Partial(words) => self.partial = words,
            Event::Recognising => {}
            Event::Heard(utterance) => {
                self.partial.clear();
                (self.microphone_trouble, self.model_trouble) = (utterance.flaw.as_ref().map(sentence), None);
                self.heard = Some(utterance);
            }
            Event::Silence => {
                self.microphone_trouble = Some("The microphone gives no sound. It may be muted or not allowed.".into());
            }
            Event::DeviceReady(_) => self.microphone_trouble = None,
            Event::DeviceLost(reason) => {
                let advice = if self.is_in_study() { "Please tell the experimenter." } else { "You can still type." };
                self.microphone_trouble = Some(format!("{} {advice}", sentence(&reason)));
            }
            Event::Devices(devices) => self.devices = devices,
        }
    }

    /// What the player finished saying in this frame. It is gone with the next.
    pub(super) fn take_heard(&mut self) -> Option<Utterance> {
        self.heard.take()
    }

    /// Says whether the talk button is down. Pressing it cuts the voice off.
    pub(super) fn hold(&mut self, held: bool) {
        if std::mem::replace(&mut self.held, held) == held {
            return;
        }
        if held {
            self.hush();
        }
        self.listener.iter().for_each(if held { Listener::begin } else { Listener::end });
    }

    pub(super) fn activity(&self) -> Activity {
        match &self.listener {
            Some(_) if self.held => Activity::Hearing,
            Some(listener) => listener.activity(),
            None => Activity::Idle,
        }
    }

    pub(super) fn is_hands_free(&self) -> bool {
        self.chosen.listening == Mode::HandsFree
    }

    /// How loud the microphone is, if it is open.
    pub(super) fn level(&self) -> Option<f32> {
        self.listener.as_ref().map(Listener::level)
    }

    pub(super) fn trouble(&self) -> Option<&str> {
        self.model_trouble.as_deref().or(self.microphone_trouble.as_deref())
    }

    pub(super) fn say(&self, line: &str) {
        self.voice.iter().for_each(|voice| voice.say(line));
    }

    pub(super) fn hush(&self) {
        self.voice.iter().for_each(Voice::stop);
    }

    pub(super) fn is_speaking(&self) -> bool {
        self.voice.as_ref().is_some_and(Voice::is_speaking)
    }
}
