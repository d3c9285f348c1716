//! Speech played into a virtual microphone comes out as words.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use tableside::speech::{
    Engine,
    audio::Flaw,
    listener::{Activity, Event, Listener, Mode, Utterance},
    models::Store,
};

use crate::support::{
    microphone::VirtualMicrophone,
    models::{korean_store, sentences, whisper},
    speech::{english, korean, plain, silence},
    wait_for,
};

const LINES: [&str; 3] = ["Please open the north gate.", "Where is the harbour?", "I would like to buy a map."];

/// A listener, and its events that no test has looked at yet.
struct Ears {
    listener: Listener,
    unread: VecDeque<Event>,
    wakes: Arc<AtomicUsize>,
}

impl Ears {
    fn new(mode: Mode) -> Self {
        let wakes = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&wakes);
        let listener = Listener::start(mode, None, move || _ = counter.fetch_add(1, Ordering::Relaxed));
        Self { listener, unread: VecDeque::new(), wakes }
    }

    fn with_whisper(mode: Mode) -> Self {
        let mut ears = Self::new(mode);
        ears.until(|event| matches!(event, Event::DeviceReady(_)));
        let transcriber = whisper(&LINES);
        ears.listener.load(|| Ok(transcriber));
        ears.until(|event| matches!(event, Event::Ready(_)));
        ears
    }

    /// The next event of a kind; those before it are passed over.
    fn until(&mut self, is_wanted: impl Fn(&Event) -> bool) -> Event {
        wait_for("an event", || {
            self.unread.extend(self.listener.events());
            std::iter::from_fn(|| self.unread.pop_front()).find(&is_wanted)
        })
    }

    fn utterance(&mut self) -> Utterance {
        match self.until(|event| matches!(event, Event::Heard(_) | Event::Discarded)) {
            Event::Heard(utterance) => utterance,
            _ => panic!("the utterance was discarded"),
        }
    }

    fn hold_button_for(&self, microphone: &VirtualMicrophone, samples: &[f32]) {
        self.listener.begin();
        microphone.play(&[samples, &silence(0.3)].concat());
        self.listener.end();
    }
}

#[test]
fn push_to_talk_hears_only_while_the_button_is_held() {
    VirtualMicrophone::in_this_test(|microphone| {
        let (unmeant, meant) = (english(LINES[1]), english(LINES[0]));
        let mut ears = Ears::with_whisper(Mode::PushToTalk);
        microphone.play(&[unmeant, silence(1.5)].concat());
        assert!(ears.listener.events().is_empty());

        ears.hold_button_for(microphone, &meant);
        let utterance = ears.utterance();
        assert_eq!(plain(utterance.heard.best()), plain(LINES[0]));
        assert_eq!((utterance.engine.as_str(), utterance.flaw), ("whisper-base", None));
        assert!(utterance.samples.len() > meant.len());
        assert_eq!(ears.listener.activity(), Activity::Idle);
        assert!(ears.wakes.load(Ordering::Relaxed) >= 4);
    });
}

#[test]
fn hands_free_hears_each_sentence_but_not_while_muted() {
    VirtualMicrophone::in_this_test(|microphone| {
        let clips = LINES.map(|line| [english(line), silence(1.2)].concat());
        let mut ears = Ears::with_whisper(Mode::HandsFree);
        ears.listener.set_muted(true);
        microphone.play(&clips[1]);
        ears.listener.set_muted(false);
        microphone.play(&[&silence(0.5)[..], &clips[0], &clips[2]].concat());
        assert_eq!(plain(ears.utterance().heard.best()), plain(LINES[0]));
        assert_eq!(plain(ears.utterance().heard.best()), plain(LINES[2]));
    });
}

#[test]
fn a_microphone_unplugged_mid_sentence_is_used_again_when_it_is_back() {
    VirtualMicrophone::in_this_test(|microphone| {
        let (cut_off, whole) = (english(LINES[2]), english(LINES[0]));
        let mut ears = Ears::with_whisper(Mode::PushToTalk);
        ears.listener.begin();
        microphone.play(&cut_off[..cut_off.len() * 2 / 3]);
        microphone.unplug();
        ears.until(|event| matches!(event, Event::DeviceLost(_)));
        assert_eq!(ears.listener.level(), 0.0);
        ears.listener.end();
        assert!(ears.utterance().heard.doubtful);

        microphone.plug_in();
        ears.until(|event| matches!(event, Event::DeviceReady(_)));
        ears.hold_button_for(microphone, &whole);
        assert_eq!(plain(ears.utterance().heard.best()), plain(LINES[0]));
    });
}

#[test]
fn a_dead_microphone_is_reported_and_gives_no_words() {
    VirtualMicrophone::in_this_test(|_| {
        let mut ears = Ears::with_whisper(Mode::PushToTalk);
        ears.listener.begin();
        ears.until(|event| matches!(event, Event::Silence));
        assert_eq!(ears.listener.activity(), Activity::Hearing);
        ears.listener.end();
        let utterance = ears.utterance();
        assert!(utterance.heard.is_blank());
        assert_eq!(utterance.flaw, Some(Flaw::Silent));
    });
}

#[test]
fn without_a_model_it_says_so_and_the_picker_and_meter_still_work() {
    VirtualMicrophone::in_this_test(|microphone| {
        let mut ears = Ears::new(Mode::PushToTalk);
        ears.listener.load(|| Store::at(tempfile::tempdir().unwrap().path()).open(Engine::Auto, &[]));
        let failure = ears.until(|event| matches!(event, Event::Failed(_)));
        assert!(matches!(failure, Event::Failed(error) if error.to_string().contains("tableside models get")));

        ears.listener.set_device(Some("alsa:absent".into()));
        ears.until(|event| matches!(event, Event::DeviceLost(_)));
        ears.listener.list_devices();
        let Event::Devices(devices) = ears.until(|event| matches!(event, Event::Devices(_))) else { unreachable!() };
        assert_eq!(devices.iter().map(|device| &device.name).collect::<Vec<_>>(), ["Virtual microphone"]);
        ears.listener.set_device(Some(devices[0].id.clone()));
        ears.until(|event| matches!(event, Event::DeviceReady(name) if name == "Virtual microphone"));

        let hum: Vec<_> = (0..32_000).map(|index| 0.3 * (index as f32 / 10.0).sin()).collect();
        std::thread::scope(|scope| {
            scope.spawn(|| microphone.play(&hum));
            wait_for("the meter to rise", || (ears.listener.level() > 0.7).then_some(()));
        });
        wait_for("the meter to fall", || (ears.listener.level() < 0.1).then_some(()));
    });
}

#[test]
fn vosk_shows_words_while_they_are_spoken() {
    VirtualMicrophone::in_this_test(|microphone| {
        let store = korean_store();
        let mut ears = Ears::new(Mode::PushToTalk);
        ears.until(|event| matches!(event, Event::DeviceReady(_)));
        ears.listener.load(move || store.open(Engine::Auto, &sentences(&["메뉴 주세요", "감사합니다"])));
        ears.until(|event| matches!(event, Event::Ready(_)));
        ears.listener.begin();
        microphone.play(&korean("감사합니다"));
        ears.until(|event| matches!(event, Event::Partial(words) if words == "감사합니다"));
        ears.listener.end();
        assert_eq!(ears.utterance().heard.best(), "감사합니다");
    });
}
