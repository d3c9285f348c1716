//! All that has been said and done.

use crate::app::{art::Art, theme::Palette, widgets, words};
use crate::drama::NARRATOR;
use crate::moves::Move;
use crate::scenario::Header;
use crate::world::World;
use eframe::egui::{self, Align, Frame, Layout, Margin, RichText, Ui};

/// Every move is laid out in each frame, so a very long game shows only its latest.
const MOST_MOVES: usize = 400;
const PORTRAIT: f32 = 34.0;

pub fn show(ui: &mut Ui, history: &[Move], world: &World, header: &Header, art: &Art) {
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        if history.is_empty() {
            widgets::aside(ui, &header.about);
        }
        let mut speaker = None;
        for (index, played) in history.iter().enumerate().skip(history.len().saturating_sub(MOST_MOVES)) {
            let who = words::who(&played.actor, header);
            if let Some(line) = &played.say {
                let is_new_speaker = speaker.replace(&played.actor) != Some(&played.actor);
                let label = match header.player == played.actor {
                    true => own_line(ui, line),
                    false if played.actor == NARRATOR => narration(ui, line),
                    false => their_line(ui, line, is_new_speaker.then(|| art.figure(&played.actor, header)), art),
                };
                ui.ctx().accesskit_node_builder(label.id, |node| node.set_description(format!("said by {who}")));
                if index + 1 == history.len() {
                    widgets::announce(&label);
                }
            }
            if let Some(action) = &played.action {
                speaker = None;
                ui.vertical_centered(|ui| {
                    widgets::aside(ui, format!("{who} · {}", words::deed(action, world, header).to_lowercase()))
                });
            }
        }
    });
}

fn balloon(ui: &mut Ui, text: RichText, fill: egui::Color32) -> egui::Response {
    let frame = Frame::new().fill(fill).corner_radius(13).inner_margin(Margin::symmetric(12, 7));
    // Laid out first, so that a balloon on the right still has its lines flush left.
    let width = (ui.available_width() - 24.0) * 0.88;
    let galley =
        egui::WidgetText::from(text).into_galley(ui, Some(egui::TextWrapMode::Wrap), width, egui::TextStyle::Body);
    frame.show(ui, |ui| ui.label(galley)).inner
}

fn narration(ui: &mut Ui, line: &str) -> egui::Response {
    let text = RichText::new(line).italics().color(Palette::of(ui).accent);
    Frame::new().inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| ui.label(text)).inner
}

fn own_line(ui: &mut Ui, line: &str) -> egui::Response {
    let palette = Palette::of(ui);
    let text = RichText::new(line).color(palette.on_accent);
    let size = egui::vec2(ui.available_width(), 0.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Min), |ui| balloon(ui, text, palette.accent)).inner
}

fn their_line(ui: &mut Ui, line: &str, figure: Option<&str>, art: &Art) -> egui::Response {
    let row = ui.horizontal_top(|ui| {
        match figure {
            Some(figure) => widgets::portrait(ui, art, figure, PORTRAIT),
            None => drop(ui.allocate_space(egui::vec2(PORTRAIT, 0.0))),
        }
        balloon(ui, line.into(), Palette::of(ui).raised)
    });
    row.inner
}
