//! The page of what players left behind: words that no option fitted, and whole games.

use super::desk::{Cached, Desk};
use super::{ENTRY_HEIGHT, field, middle, side};
use crate::app::{widgets, words::sentence};
use crate::moves::{Meaning, Name};
use crate::record::{DataFile, SessionRecord};
use crate::studio::{self, Clusters, StudioError, Unheard};
use eframe::egui::{Button, FontId, Panel, ScrollArea, Ui};

type Contents = Result<(Vec<Unheard>, Vec<SessionRecord>), StudioError>;

pub struct Inbox {
    data: Option<DataFile>,
    contents: Cached<u64, Contents>,
    meaning: String,
}

impl Inbox {
    pub fn new(data: Option<DataFile>) -> Self {
        Self { data, contents: Cached::default(), meaning: String::new() }
    }

    /// True once a log has been saved.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> bool {
        let Some(data) = self.data.clone() else {
            middle(ui, |ui| ui.label("No game has been recorded yet. Play one, or name a data file with --data."));
            return false;
        };
        let contents = self.contents.get(desk.workbench.revision(), || {
            let latest_first = data.sessions()?.into_iter().rev();
            let games = latest_first.filter(|game| game.setup.scenario == desk.workbench.header().name).collect();
            Ok((studio::inbox(&data, &desk.workbench)?, games))
        });
        match &*contents {
            Ok((unheard, games)) => {
                let width = (ui.available_width() * 0.32).clamp(220.0, 400.0);
                let has_added = side(ui, Panel::right("played"), width, |ui| played(ui, desk, &data, games));
                middle(ui, |ui| self.unheard(ui, desk, unheard));
                has_added
            }
            Err(error) => {
                middle(ui, |ui| widgets::alert(ui, &sentence(error)));
                false
            }
        }
    }

    fn unheard(&mut self, ui: &mut Ui, desk: &mut Desk, unheard: &[Unheard]) {
        ui.heading("What players said and the corpus lacks");
        if unheard.is_empty() {
            return drop(ui.label("Nothing: the corpus has the words of every cancelled turn."));
        }
        widgets::aside(ui, "Click a suggestion to add the words as a wording of it, or name another meaning here.");
        field(ui, &mut self.meaning, "Another meaning, old or new", 260.0);
        let player = desk.workbench.header().player.clone();
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ENTRY_HEIGHT, unheard.len(), |ui, rows| {
            for Unheard { text, count } in &unheard[rows] {
                let mut chosen = None;
                let buttons = |ui: &mut Ui| {
                    let named = if self.meaning.trim().is_empty() { "New meaning" } else { self.meaning.trim() };
                    if ui.button(named).clicked() {
                        chosen = Some(self.named_meaning(desk, &player, text));
                    }
                    for meaning in desk.suggestions(&player, text).into_iter().take(2).rev() {
                        if ui.button(format!("{meaning}?")).clicked() {
                            chosen = Some(Ok(meaning));
                        }
                    }
                };
                widgets::split(ui, ENTRY_HEIGHT, buttons, |ui| {
                    widgets::caption(ui, &format!("{count}×"));
                    widgets::clipped(ui, text, FontId::proportional(15.0));
                });
                let added =
                    chosen.map(|meaning| meaning.and_then(|it| desk.workbench.add_wording(text, &it).map(|()| it)));
                if let Some(meaning) = added.and_then(|added| desk.report(added)) {
                    desk.notice = Ok(format!("“{text}” now means {meaning}."));
                    self.meaning.clear();
                }
            }
        });
    }

    /// The meaning in the box, or else one named after the first words. A bare name takes its slots from the words.
    fn named_meaning(&self, desk: &Desk, player: &Name, text: &str) -> Result<Meaning, StudioError> {
        if self.meaning.contains(['(', '+']) {
            return Ok(self.meaning.parse()?);
        }
        let words = crate::corpus::words(if self.meaning.trim().is_empty() { text } else { &self.meaning });
        let name = words.iter().take(6).map(|word| word.text.as_str()).collect::<Vec<_>>().join("_");
        Ok(Clusters::of(&desk.workbench).meaning_for(player, text, &name.into()))
    }
}

/// True once one of them has been saved as a log.
fn played(ui: &mut Ui, desk: &mut Desk, data: &DataFile, games: &[SessionRecord]) -> bool {
    ui.heading("Played games");
    let mut has_added = false;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ENTRY_HEIGHT, games.len(), |ui, rows| {
        for game in &games[rows] {
            let button = |ui: &mut Ui| {
                let is_clicked = ui.add_enabled(desk.suggester.is_some(), Button::new("Save as a log")).clicked();
                if let Some(suggester) = desk.suggester.clone().filter(|_| is_clicked) {
                    let log = studio::log_of_recording(data, &game.id, suggester.compiled());
                    has_added = desk.report(log).is_some_and(|log| desk.add_log(&log));
                }
            };
            let when = game.started_at.get(.."2000-01-01T00:00".len()).unwrap_or_default().replace('T', " ");
            let name = format!("{when} UTC {}", game.setup.participant.as_deref().unwrap_or_default());
            widgets::split(ui, ENTRY_HEIGHT, button, |ui| {
                drop(widgets::clipped(ui, &name, FontId::proportional(14.0)))
            });
        }
    });
    has_added
}
