//! The card that fetches speech models and tests the microphone.

use super::download::Download;
use super::sound::{Recogniser, Sound};
use super::theme::{Palette, bold};
use super::{Preferences, talk_button, widgets, words::sentence};
use crate::speech::Engine;
use crate::speech::listener::Activity;
use crate::speech::models::{self, Model};
use eframe::egui::{self, RichText, Ui};

/// Something that can be fetched: its name in the catalogue, its title, what it is good for, and its engine.
const OFFERS: [(&str, &str, &str, Option<Engine>); 3] = [
    ("vosk", "Vosk", "Small, and shows words as you speak", Some(Engine::Vosk)),
    ("whisper", "Whisper", "Larger, for noisy rooms", Some(Engine::Whisper)),
    ("voice", "Voice", "Optional: replies are read aloud", None),
];

struct Offer {
    title: &'static str,
    about: &'static str,
    engine: Option<Engine>,
    models: Vec<Model>,
    installed: bool,
    download: Option<Download>,
    failure: Option<String>,
}

/// The state of the card. Downloads go on while it is closed.
pub struct Setup {
    offers: Vec<Offer>,
    heard: Option<String>,
}

impl Setup {
    pub fn new(sound: &Sound) -> Self {
        let usable = |engine: Engine| sound.engine == Engine::Auto || sound.engine == engine;
        let offers = OFFERS.into_iter().filter(|(.., engine)| engine.is_none_or(usable));
        let offers = offers.map(|(name, title, about, engine)| Offer {
            title,
            about,
            engine,
            models: models::named(name).unwrap_or_default(),
            installed: engine.map_or(sound.has_voice, |engine| sound.store.can_open(engine)),
            download: None,
            failure: None,
        });
        Self { offers: offers.collect(), heard: None }
    }

    /// Puts finished downloads to use.
    pub fn update(&mut self, sound: &mut Sound) {
        for offer in &mut self.offers {
            let Some(outcome) = offer.download.as_ref().and_then(Download::outcome) else { continue };
            (offer.download, offer.installed) = (None, outcome.is_ok());
            match outcome {
                Ok(()) if offer.engine.is_some() => sound.load_recogniser(),
                Ok(()) => sound.load_voice(),
                Err(error) => offer.failure = Some(sentence(&error)),
            }
        }
    }

    /// Shows the card; true once it should close.
    pub fn show(&mut self, ui: &Ui, art: &super::art::Art, sound: &mut Sound, chosen: &mut Preferences) -> bool {
        if let Some(utterance) = sound.take_heard() {
            self.heard = Some(utterance.heard.best().to_owned());
        }
        let can_hear = sound.recogniser != Recogniser::Absent;
        let mut held = can_hear && talk_button::take_space(ui);
        let begun = can_hear || self.offers.iter().any(|offer| offer.download.is_some());
        let closed = widgets::dialog(ui, "Set up speech", if begun { "Done" } else { "Skip, I will type" }, |ui| {
            ui.label("Speech is recognised on this computer, and no audio leaves it. Typing always works.");
            ui.add_space(6.0);
            widgets::caption(ui, "1. Fetch a speech model");
            self.offers.iter_mut().for_each(|offer| offer.show(ui, sound));
            ui.add_space(6.0);
            widgets::caption(ui, "2. Check the microphone");
            let Some(level) = sound.level() else {
                if ui.button("Test the microphone").clicked() {
                    sound.open_microphone();
                }
                return;
            };
            microphone_picker(ui, sound, chosen);
            ui.horizontal(|ui| {
                held |= can_hear && talk_button::show(ui, art, sound).is_pointer_button_down_on();
                ui.vertical(|ui| {
                    widgets::announce(&widgets::aside(ui, advice(sound, self.heard.as_deref())));
                    widgets::meter(ui, "Microphone level", level, Palette::of(ui).accent);
                });
            });
            ui.ctx().request_repaint_after(talk_button::METER_PERIOD);
            sound.trouble().inspect(|trouble| widgets::alert(ui, trouble));
        });
        sound.hold(held && !closed);
        closed
    }
}

impl Offer {
    fn show(&mut self, ui: &mut Ui, sound: &Sound) {
        let palette = Palette::of(ui);
        let megabytes = self.models.iter().map(Model::bytes).sum::<u64>().div_ceil(1_000_000);
        let (title, about) = (self.title, format!("{} · {megabytes} MB", self.about));
        egui::Frame::new().stroke((1.0, palette.edge)).corner_radius(10).inner_margin(10).show(ui, |ui| {
            let describe = |ui: &mut Ui| {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.label(RichText::new(title).font(bold(15.0)));
                    widgets::aside(ui, about);
                });
            };
            widgets::split(ui, 38.0, |ui| self.show_button(ui, sound), describe);
            if let Some(download) = &self.download {
                widgets::meter(ui, &format!("{title} download"), download.share(), palette.accent);
            }
            self.failure.iter().for_each(|failure| widgets::alert(ui, failure));
        });
    }

    fn show_button(&mut self, ui: &mut Ui, sound: &Sound) {
        let named =
            |ui: &mut Ui, verb: &str| ui.button(verb).accessible_name(format!("{verb} {}", self.title)).clicked();
        if self.installed {
            ui.label(RichText::new("✓ Installed").color(Palette::of(ui).accent));
        } else if let Some(share) = self.download.as_ref().map(Download::share) {
            self.download.take_if(|_| named(ui, "Stop"));
            ui.weak(format!("{:.0}%", share * 100.0));
        } else if named(ui, "Download") {
            self.failure = None;
            self.download = Some(Download::start(ui.ctx(), sound.store.clone(), self.models.clone()));
        }
    }
}

/// A list of the microphones, read afresh each time that it opens.
pub fn microphone_picker(ui: &mut Ui, sound: &mut Sound, chosen: &mut Preferences) {
    const USUAL: &str = "The system's microphone";
    let name_of =
        |id: &String| sound.devices.iter().find(|device| device.id == *id).map_or(id, |found| &found.name).clone();
    let current = chosen.microphone.as_ref().map_or(USUAL.into(), name_of);
    let picker = egui::ComboBox::from_id_salt("microphone").selected_text(current).truncate();
    let shown = picker.width(ui.available_width().min(320.0)).show_ui(ui, |ui| {
        ui.selectable_value(&mut chosen.microphone, None, USUAL);
        for device in &sound.devices {
            ui.selectable_value(&mut chosen.microphone, Some(device.id.clone()), &device.name);
        }
    });
    if shown.response.accessible_name("Microphone").clicked() {
        sound.open_microphone().list_devices();
    }
}

/// What to tell somebody who is testing the microphone, given what was last heard.
pub fn advice(sound: &Sound, heard: Option<&str>) -> String {
    match (&sound.recogniser, sound.activity(), heard) {
        (Recogniser::Absent, ..) => "Say something: the bar should move.".into(),
        (_, Activity::Hearing | Activity::Recognising, _) | (Recogniser::Loading, ..) => talk_button::status(sound),
        (.., None) => "Hold Space or the button, and say something.".into(),
        (.., Some("")) => "No words were heard. Try again, a little closer.".into(),
        (.., Some(words)) => format!("Heard “{words}”"),
    }
}
