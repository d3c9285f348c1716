//! The closing questions.

use super::page;
use crate::app::{theme::bold, widgets};
use crate::study::Question;
use eframe::egui::{RichText, Ui};

/// The most letters in a typed answer.
const LONGEST_ANSWER: usize = 4000;

/// Shows each question with its answer so far.
pub fn show(ui: &mut Ui, answers: &mut [(Question, String)]) {
    widgets::aside(ui, "You may leave any of them unanswered.");
    for (Question { ask, choices, .. }, answer) in answers {
        ui.add_space(10.0);
        ui.label(RichText::new(&*ask).font(bold(15.0)));
        if choices.is_empty() {
            page::text_area(ui, answer, &format!("Answer: {ask}"), 3, LONGEST_ANSWER);
        }
        ui.horizontal_wrapped(|ui| {
            // Wide enough that a button is not taken for its neighbour's.
            ui.spacing_mut().item_spacing.x = 24.0;
            for choice in &*choices {
                if ui.radio(answer == choice, choice).accessible_name(format!("{ask} {choice}")).clicked() {
                    // A second click takes the answer back.
                    *answer = if answer == choice { String::new() } else { choice.clone() };
                }
            }
        });
    }
}
