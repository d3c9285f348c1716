//! The start screen.

use super::art::Pose;
use super::equipment::{Dialog, Equipment};
use super::theme::{Palette, bold};
use super::{room::Room, sound::Recogniser, widgets};
use crate::{drama::StoryScript, scenario::Header, world::World};
use eframe::egui::{self, Align2, Id, RichText, Sense, Ui, Vec2};

/// The keys, as the start screen lists them.
const KEYS: [(&str, &str); 4] = [
    ("Space", "hold it and speak"),
    ("Enter", "type instead"),
    ("1–5", "pick what you meant"),
    ("A", "act, or click things"),
];

/// What the start screen knows of the scenario.
pub enum Readiness<'a> {
    Loading,

    Ready {
        header: &'a Header,
        world: &'a World,
        room: Option<&'a mut Room>,
        story: Option<&'a StoryScript>,
        has_save: bool,
    },
}

/// Where the player goes from the start screen.
pub enum Destination {
    Game,
    StoryEvening,
    SavedGame,
    Studies,
    Results,
}

/// Shows the screen.
pub fn show(
    ui: &mut Ui,
    mut readiness: Readiness,
    notice: Option<&str>,
    equipment: &mut Equipment,
) -> Option<Destination> {
    let (palette, space) = (Palette::of(ui), ui.max_rect());
    ui.painter().rect_filled(space, 0, palette.ground);
    if let Readiness::Ready { header, world, room: Some(room), .. } = &mut readiness {
        let fitted = room.fit(space);
        let filling = fitted.scale_from_center((space.size() / fitted.size()).max_elem());
        room.paint(ui, filling, world, header, &equipment.art);
        ui.painter().rect_filled(space, 0, super::art::INK.gamma_multiply(0.35));
    }
    let area = egui::Area::new(Id::unique("start")).anchor(Align2::CENTER_CENTER, Vec2::ZERO);
    let contents = |ui: &mut Ui| {
        ui.set_width((space.width() - 90.0).min(400.0));
        widgets::scrolling(
            space.height() - if matches!(readiness, Readiness::Ready { story: Some(_), .. }) { 250.0 } else { 170.0 },
        )
        .show(ui, |ui| {
            introduction(ui, &readiness, equipment);
            notice.into_iter().chain(equipment.trouble.as_deref()).for_each(|trouble| widgets::alert(ui, trouble));
        });
        ui.add_space(8.0);
        let play = ui.horizontal_wrapped(|ui| buttons(ui, &readiness, equipment)).inner;
        let play = play.or(story_evening(ui, &readiness));
        let is_ready = matches!(readiness, Readiness::Ready { .. });
        let links = |ui: &mut Ui| {
            let studies = ui.add_enabled(is_ready, egui::Link::new("Run a study")).clicked();
            ui.add_space(10.0);
            let results = ui.link("See results").clicked();
            studies.then_some(Destination::Studies).or(results.then_some(Destination::Results))
        };
        play.or(ui.horizontal(links).inner)
    };
    area.show(ui.ctx(), |ui| widgets::card(ui).inner_margin(28).show(ui, contents).inner).inner
}

fn introduction(ui: &mut Ui, readiness: &Readiness, equipment: &Equipment) {
    ui.horizontal(|ui| {
        let (emblem, _) = ui.allocate_exact_size(Vec2::splat(56.0), Sense::hover());
        equipment.art.paint(ui.painter(), "_emblem", Pose::new(emblem.center(), 56.0));
        ui.add_space(6.0);
        ui.label(RichText::new("Tableside").font(bold(36.0)));
    });
    ui.add_space(8.0);
    let (header, world) = match readiness {
        Readiness::Loading => {
            // Not a spinner, whose frames would take time from the work.
            let dots = ".".repeat(1 + (ui.ctx().time() * 2.0) as usize % 3);
            ui.label(format!("Learning the scenario{dots}"));
            return drop(widgets::aside(ui, "This is slow only the first time."));
        }

        Readiness::Ready { header, world, .. } => (header, world),
    };
    ui.label(RichText::new(&header.name).font(bold(18.0)));
    ui.label(&header.about);
    ui.add_space(4.0);
    egui::Grid::new("keys").spacing([14.0, 4.0]).show(ui, |ui| {
        let can_hear = equipment.sound.recogniser != Recogniser::Absent;
        for (key, what) in KEYS {
            let what = match key {
                "Space" if !can_hear => continue,
                "Enter" if !can_hear => "type what you want to say",
                "A" if !world.rules().is_physical() => continue,
                _ => what,
            };
            ui.label(RichText::new(key).font(bold(14.0)).color(Palette::of(ui).accent));
            ui.weak(what);
            ui.end_row();
        }
    });
}

fn story_evening(ui: &mut Ui, readiness: &Readiness) -> Option<Destination> {
    let Readiness::Ready { story: Some(script), .. } = readiness else { return None };
    let row = ui.horizontal(|ui| {
        let clicked =
            ui.add(egui::Button::new("Story evening").min_size(Vec2::splat(40.0)).corner_radius(10)).clicked();
        ui.vertical(|ui| widgets::aside(ui, if script.about.is_empty() { &script.story.name } else { &script.about }));
        clicked
    });
    row.inner.then_some(Destination::StoryEvening)
}

fn buttons(ui: &mut Ui, readiness: &Readiness, equipment: &mut Equipment) -> Option<Destination> {
    let is_ready = matches!(readiness, Readiness::Ready { .. });
    let play = ui.add_enabled_ui(is_ready, |ui| widgets::main_button(ui, "Play")).inner;
    if is_ready && equipment.dialog.is_none() {
        widgets::focus_by_default(ui, &play);
    }
    let mut pressed =
        |label: &str| ui.add(egui::Button::new(label).min_size(Vec2::splat(40.0)).corner_radius(10)).clicked();
    let continued = matches!(readiness, Readiness::Ready { has_save: true, .. }) && pressed("Continue");
    for (label, dialog) in [("Set up speech", Dialog::Setup), ("Settings", Dialog::Settings)] {
        if pressed(label) {
            equipment.dialog = Some(dialog);
        }
    }
    play.clicked().then_some(Destination::Game).or(continued.then_some(Destination::SavedGame))
}
