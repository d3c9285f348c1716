//! The menu of what the player may have meant.

use super::intent::Intent;
use crate::app::{theme::Palette, widgets};
use crate::menu::Page;
use eframe::egui::{self, Ui};

/// Shows a page. `flagged` holds the marked ranks, where the player is asked to mark them.
pub fn show(ui: &mut Ui, page: &Page, flagged: Option<&[usize]>, tallest: f32) -> Option<Intent> {
    let mut intent = None;
    let mut on = |clicked: bool, wanted: Intent| intent = intent.take().or(clicked.then_some(wanted));
    widgets::scrolling(tallest).id_salt(page.options.first().map(|option| option.rank)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        heard(ui, page);
        if flagged.is_some() && !page.options.is_empty() {
            widgets::aside(ui, "Tick every option that means what you meant (Shift+1 to 5), then choose one.");
        }
        page.message.as_ref().inspect(|message| widgets::announce(&ui.label(*message)));
        for (position, option) in page.options.iter().enumerate() {
            ui.horizontal(|ui| {
                if let Some(flagged) = flagged {
                    // As tall as an option of one line, so that the box stands beside its number.
                    ui.spacing_mut().interact_size.y = 37.0;
                    let tick = ui.add(egui::Checkbox::without_text(&mut flagged.contains(&option.rank)));
                    on(tick.accessible_name(format!("I meant: {}", option.text)).clicked(), Intent::Flag(position));
                }
                on(
                    widgets::row(ui, Some(&(position + 1).to_string()), &option.text, false).clicked(),
                    Intent::Choose(position),
                );
            });
        }
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 9.0;
        if page.more {
            on(widgets::key_button(ui, "More", "M").clicked(), Intent::More);
        }
        if page.options.first().is_some_and(|option| option.rank > 1) {
            on(widgets::key_button(ui, "Back", "B").clicked(), Intent::Back);
        }
        on(widgets::key_button(ui, "Cancel", "Esc").clicked(), Intent::Cancel);
    });
    intent
}

/// Shows the sure option while there is time to stop it; `left` runs from 1 down to 0.
pub fn countdown(ui: &mut Ui, page: &Page, left: f32) -> Option<Intent> {
    heard(ui, page);
    let chosen = widgets::row(ui, Some("1"), &page.options.first()?.text, true).clicked();
    widgets::meter(ui, "Time to undo", left, Palette::of(ui).accent);
    let undone = widgets::key_button(ui, "Undo", "Esc").clicked();
    chosen.then_some(Intent::Choose(0)).or(undone.then_some(Intent::Undo))
}

fn heard(ui: &mut Ui, page: &Page) {
    let words = if page.heard.trim().is_empty() {
        "No words were heard.".into()
    } else {
        format!("Heard “{}”", page.heard)
    };
    widgets::announce(&widgets::aside(ui, words));
}
