//! The card on which the player reviews and clears what the menu has learned from them.

use super::{widgets, words::sentence};
use crate::record::{DataFile, PastChoice, RecordError};
use eframe::egui::Ui;

/// How many of the latest choices are listed.
const LISTED: usize = 200;

/// One scenario's past choices in a data file.
pub struct PastChoices {
    file: DataFile,
    scenario: String,
    /// Read when the card opens, and again after each change.
    listed: Option<Result<Vec<PastChoice>, RecordError>>,
    confirming: bool,
}

impl PastChoices {
    pub fn new(file: DataFile, scenario: String) -> Self {
        Self { file, scenario, listed: None, confirming: false }
    }

    /// Shows the card; true once it should close.
    pub fn show(&mut self, ui: &Ui) -> bool {
        let Self { file, scenario, confirming, .. } = self;
        let listed = self.listed.get_or_insert_with(|| file.choices(Some(scenario), LISTED));
        let mut change = None;
        let closed = widgets::dialog(ui, "Past choices", "Done", |ui| {
            ui.label("What you picked before moves up when you say something like it again.");
            widgets::aside(ui, format!("Forgetting a choice leaves its turn recorded in {}.", file.path().display()));
            let choices = match listed {
                Ok(choices) if choices.is_empty() => return drop(ui.weak("There are none.")),
                Ok(choices) => choices,
                Err(error) => return widgets::alert(ui, &sentence(error)),
            };
            let all = if *confirming { "Yes, forget them all" } else { "Forget all" };
            if ui.button(all).clicked() && std::mem::replace(confirming, true) {
                change = Some(file.clear_choices(Some(scenario)).map(drop));
            }
            for choice in choices.iter().filter(|choice| entry(ui, choice)) {
                change = Some(file.forget_choice(choice));
            }
        });
        if closed || change.is_some() {
            (self.listed, self.confirming) = (change.and_then(Result::err).map(Err), false);
            ui.ctx().request_repaint();
        }
        closed
    }
}

/// Shows a choice; true if it is to be forgotten.
fn entry(ui: &mut Ui, choice: &PastChoice) -> bool {
    let mut forget = false;
    ui.separator();
    let describe = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            widgets::aside(ui, format!("After “{}”", choice.heard));
            ui.label(&choice.text);
        });
    };
    let button =
        |ui: &mut Ui| forget = ui.button("Forget").accessible_name(format!("Forget {}", choice.heard)).clicked();
    widgets::split(ui, 38.0, button, describe);
    forget
}
