//! Things to read: a sheet that the player looks at, and the summary at the end.

use super::intent::Intent;
use crate::app::art::{Art, Pose};
use crate::app::theme::{Palette, bold};
use crate::app::{widgets, words};
use crate::moves::{Name, kind_of};
use crate::scenario::Header;
use crate::session::Session;
use crate::world::{Sheet, SheetRow, World};
use eframe::egui::{self, Align2, Id, Order, Rect, RichText, Sense, Ui, Vec2};

/// A sheet longer than this is set in two columns, where they fit.
const ONE_COLUMN: usize = 8;

/// Shows a thing's sheet, or else what its kind is like.
pub fn reading(ui: &Ui, over: Rect, thing: &Name, world: &World, header: &Header, art: &Art) -> Option<Intent> {
    let sheet = world.sheet(thing);
    let width = if sheet.as_ref().is_some_and(|sheet| sheet.rows.len() > ONE_COLUMN) { 520.0_f32 } else { 320.0 };
    let title = sheet.as_ref().map_or_else(|| words::who(thing, header), |sheet| sheet.title.clone());
    let closed = float(ui, ("reading", thing), over, width, |ui| {
        let mut closed = false;
        widgets::split(
            ui,
            30.0,
            |ui| closed = widgets::key_button(ui, "Close", "Esc").clicked(),
            |ui| drop(ui.heading(title)),
        );
        match &sheet {
            Some(sheet) => drop(widgets::scrolling(over.height() - 110.0).show(ui, |ui| rows(ui, sheet, world, art))),
            None => widgets::announce(&ui.label(about(world, thing).unwrap_or("Nothing out of the ordinary."))),
        }
        closed
    });
    closed.then_some(Intent::Close)
}

/// How the game went, with the buttons that leave it.
pub fn ending(
    ui: &Ui,
    session: &Session,
    lines_said: usize,
    exits: &[(super::Exit, String)],
    logbook: Option<&mut super::Logbook>,
    art: &Art,
) -> Option<Intent> {
    let (over, world) = (ui.max_rect(), session.world());
    float(ui, "ending", over, 380.0, |ui| {
        ui.heading("The end");
        widgets::scrolling(over.height() - 150.0).show(ui, |ui| {
            session.ending().inspect(|ending| widgets::announce(&ui.label(ending)));
            if let Some(sheet) = world.summary().filter(|sheet| !sheet.rows.is_empty()) {
                ui.add_space(4.0);
                widgets::caption(ui, &sheet.title);
                rows(ui, &sheet, world, art);
            }
            widgets::aside(ui, format!("You said {lines_said} line{}.", if lines_said == 1 { "" } else { "s" }));
            logbook.into_iter().for_each(|logbook| logbook.show(ui, session));
        });
        let mut picked = None;
        ui.horizontal(|ui| {
            for (index, (exit, label)) in exits.iter().enumerate() {
                let plain = egui::Button::new(label).min_size(Vec2::splat(40.0)).corner_radius(10);
                let button = if index == 0 { widgets::main_button(ui, label) } else { ui.add(plain) };
                widgets::focus_by_default(ui, &button);
                picked = picked.take().or(button.clicked().then_some(Intent::Exit(*exit)));
            }
        });
        picked
    })
}

fn float<R>(
    ui: &Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    over: Rect,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let area = egui::Area::new(Id::unique(name)).order(Order::Middle).pivot(Align2::CENTER_CENTER);
    let sized = |ui: &mut Ui| {
        ui.set_width(width.min(over.width() - 60.0).max(200.0));
        contents(ui)
    };
    area.fixed_pos(over.center()).show(ui.ctx(), |ui| widgets::card(ui).show(ui, sized).inner).inner
}

fn about<'a>(world: &'a World, thing: &str) -> Option<&'a str> {
    world.rules().kinds.get(kind_of(thing))?.about.as_deref()
}

fn rows(ui: &mut Ui, sheet: &Sheet, world: &World, art: &Art) {
    let columns = if sheet.rows.len() > ONE_COLUMN && ui.available_width() > 400.0 { 2 } else { 1 };
    ui.spacing_mut().item_spacing.x = 28.0;
    ui.columns(columns, |uis| {
        for (ui, part) in uis.iter_mut().zip(sheet.rows.chunks(sheet.rows.len().div_ceil(columns).max(1))) {
            ui.spacing_mut().item_spacing = egui::vec2(8.0, 3.0);
            part.iter().for_each(|entry| row(ui, entry, world, art));
        }
    });
    if let Some(total) = &sheet.total {
        ui.separator();
        let strong = |text: &str| RichText::new(text).font(bold(17.0));
        widgets::split(ui, 26.0, |ui| drop(ui.label(strong(total))), |ui| drop(ui.label(strong("Total"))));
    }
}

fn row(ui: &mut Ui, entry: &SheetRow, world: &World, art: &Art) {
    let amount = RichText::new(&entry.amount).font(bold(15.0)).color(Palette::of(ui).accent);
    let name = |ui: &mut Ui| {
        let (icon, _) = ui.allocate_exact_size(Vec2::splat(34.0), Sense::hover());
        art.paint_thing(ui.painter(), &entry.label, Pose::new(icon.center(), 34.0));
        let times = if entry.count > 1 { format!(" × {}", entry.count) } else { String::new() };
        let label = ui.add(egui::Label::new(words::title(&entry.label) + &times).truncate());
        about(world, &entry.label).map(|about| label.on_hover_text(about));
    };
    widgets::split(ui, 34.0, |ui| drop(ui.label(amount)), name);
}
