//! Where each part of the game goes, at any size of window.

use super::intent::{Intent, Overlay};
use super::{Game, UNDO_DELAY, actions, inspector, options, paper, transcript, tray};
use crate::app::equipment::{Dialog, Equipment};
use crate::app::theme::{Palette, bold};
use crate::app::{art::Pose, widgets};
use eframe::egui::{self, CentralPanel, Frame, Margin, Panel, Rect, RichText, Sense, Ui, Vec2, vec2};

/// The widest that a conversation is set when it has the window to itself.
const COLUMN: f32 = 680.0;

impl Game {
    /// Shows everything, and gathers what the player asks for.
    pub(super) fn lay_out(&mut self, ui: &mut Ui, equipment: &mut Equipment) -> Vec<Intent> {
        let (palette, size, mut intents) = (Palette::of(ui), ui.available_size(), Vec::new());
        let bare = |panel: Panel| panel.resizable(false).show_separator_line(false);
        let ground = Frame::new().fill(palette.ground);
        let card = Frame::new().fill(palette.card).stroke((1.0, palette.edge)).corner_radius(14).inner_margin(12);
        ui.painter().rect_filled(ui.max_rect(), 0, palette.ground);

        let top = bare(Panel::top("top")).frame(ground.inner_margin(Margin::symmetric(12, 8)));
        top.show(ui, |ui| self.top_bar(ui, equipment, &mut intents));
        let talk = card.outer_margin(Margin { left: 0, right: 12, top: 0, bottom: 12 });
        let is_wide = size.x > size.y * 1.15;
        if self.room.is_some() && is_wide {
            // In a low window the options need width, since they cannot have height.
            let share = if size.y < 560.0 { 0.52 } else { 0.31 };
            let side = bare(Panel::right("talk beside")).exact_size((size.x * share).clamp(250.0, 520.0));
            side.frame(talk).show(ui, |ui| self.conversation(ui, equipment, &mut intents));
        } else if self.room.is_some() {
            let below = bare(Panel::bottom("talk below")).exact_size((size.y * 0.46).max(260.0));
            below
                .frame(talk.outer_margin(Margin { left: 12, ..talk.outer_margin }))
                .show(ui, |ui| self.conversation(ui, equipment, &mut intents));
        }
        if self.inspecting {
            let width = (ui.available_width() * 0.45).clamp(190.0, 380.0);
            let frame = card.outer_margin(Margin { left: 12, right: 0, top: 0, bottom: 12 });
            bare(Panel::left("inspector"))
                .exact_size(width)
                .frame(frame)
                .show(ui, |ui| inspector::show(ui, &self.session));
        }
        CentralPanel::no_frame().frame(Frame::new().inner_margin(Margin { top: 0, ..Margin::same(12) })).show(
            ui,
            |ui| {
                if self.room.is_some() {
                    self.scene(ui, equipment, &mut intents);
                } else {
                    let column =
                        Rect::from_center_size(ui.max_rect().center(), ui.available_size().min(vec2(COLUMN, f32::MAX)));
                    ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                        CentralPanel::no_frame()
                            .frame(card)
                            .show(ui, |ui| self.conversation(ui, equipment, &mut intents));
                    });
                }
                self.overlays(ui, equipment, &mut intents);
            },
        );
        intents
    }

    fn top_bar(&mut self, ui: &mut Ui, equipment: &mut Equipment, intents: &mut Vec<Intent>) {
        let is_roomy = ui.available_width() > 720.0;
        let is_running = self.is_running();
        let Equipment { art, dialog, preferences, sound, .. } = equipment;
        let buttons = |ui: &mut Ui| {
            ui.menu_button("Game", |ui| {
                if ui.button("Settings").clicked() {
                    *dialog = Some(Dialog::Settings);
                }
                if self.options.inspector && widgets::key_button(ui, "Inspector", "F12").clicked() {
                    intents.push(Intent::ToggleInspector);
                }
                if self.save_file.is_some() && is_running && ui.button("Save and leave").clicked() {
                    intents.push(Intent::Save);
                }
                self.logbook.iter_mut().for_each(|logbook| logbook.show(ui, &self.session));
                let exits = self.options.exits.iter().filter(|_| self.options.may_leave_early);
                intents
                    .extend(exits.filter(|(_, label)| ui.button(label).clicked()).map(|(exit, _)| Intent::Exit(*exit)));
            });
            if sound.has_voice && ui.button(if preferences.voice { "Mute" } else { "Unmute" }).clicked() {
                preferences.voice ^= true;
            }
            if self.room.is_none() && is_running && ui.button("Finish").clicked() {
                intents.push(Intent::Finish);
            }
            if !self.offers.is_empty() && widgets::key_button(ui, "Actions", "A").clicked() {
                intents.push(Intent::Open(Overlay::Actions(Default::default())));
            }
        };
        widgets::split(ui, 32.0, buttons, |ui| {
            let (emblem, _) = ui.allocate_exact_size(Vec2::splat(30.0), Sense::hover());
            art.paint(ui.painter(), "_emblem", Pose::new(emblem.center(), 30.0));
            widgets::clipped(ui, &self.compiled.header().name, bold(if is_roomy { 19.0 } else { 16.0 }));
        });
    }

    fn conversation(&mut self, ui: &mut Ui, equipment: &mut Equipment, intents: &mut Vec<Intent>) {
        let height = ui.available_height();
        let strip = |name: &str| {
            Panel::bottom(name).resizable(false).frame(Frame::new().inner_margin(Margin { top: 10, ..Margin::ZERO }))
        };
        if self.is_running() {
            let completer = self.options.completions.then_some(&self.session);
            strip("talk bar")
                .show(ui, |ui| intents.extend(self.talk_bar.show(ui, equipment, completer, self.note.as_deref())));
        }
        if let Some(page) = self.session.menu().map(|menu| menu.page()) {
            let frame = Frame::new().inner_margin(Margin::symmetric(0, 10));
            let tallest = (ui.available_height() - 62.0).min(height * 0.7);
            strip("options").frame(frame).show(ui, |ui| {
                intents.extend(match self.auto_select_at {
                    Some(due) => options::countdown(ui, &page, ((due - ui.ctx().time()) / UNDO_DELAY) as f32),
                    None => options::show(ui, &page, self.options.flagging.then_some(self.session.flagged()), tallest),
                });
            });
        }
        CentralPanel::no_frame().frame(Frame::new().inner_margin(Margin { bottom: 8, ..Margin::ZERO })).show(
            ui,
            |ui| {
                transcript::show(
                    ui,
                    self.session.history(),
                    self.session.world(),
                    self.compiled.header(),
                    &equipment.art,
                );
            },
        );
    }

    fn scene(&mut self, ui: &mut Ui, equipment: &Equipment, intents: &mut Vec<Intent>) {
        let Some(room) = &mut self.room else { return };
        let (world, header, art) = (self.session.world(), self.compiled.header(), &equipment.art);
        let space = ui.max_rect();
        let hint_height = if space.width() < 420.0 { 52.0 } else { 42.0 };
        let tray_height = if space.height() > 460.0 { tray::HEIGHT + 8.0 } else { 0.0 };
        let picture = room.fit(space.with_max_y(space.bottom() - hint_height - tray_height));
        let picture = picture.translate(vec2(0.0, space.top() - picture.top()));
        let mut picked = room.show(ui, picture, world, header, art);

        let below = Rect::from_x_y_ranges(picture.x_range(), picture.bottom() + 8.0..=space.bottom());
        ui.scope_builder(
            egui::UiBuilder::new()
                .max_rect(below.expand2(vec2((300.0 - below.width()).max(0.0) / 2.0, 0.0)).intersect(space)),
            |ui| {
                let palette = Palette::of(ui);
                let frame = Frame::new().fill(palette.wash).corner_radius(10).inner_margin(Margin::symmetric(12, 7));
                let idle = if world.has_ended() { "" } else { "Say what you like, or click something." };
                let hint = RichText::new(world.hint().unwrap_or(idle)).size(14.5);
                if !hint.is_empty() {
                    frame.show(ui, |ui| {
                        ui.set_width(ui.available_width());
                        ui.label(hint).on_hover_text("A hint");
                    });
                }
                if tray_height > 0.0 && !world.has_ended() {
                    picked = picked.take().or(tray::show(ui, room, world, &header.player, art));
                }
            },
        );
        intents.extend(picked.map(|(thing, rect)| Intent::Open(Overlay::Verbs(thing, rect))));
    }

    fn overlays(&mut self, ui: &Ui, equipment: &Equipment, intents: &mut Vec<Intent>) {
        let (world, header, art) = (self.session.world(), self.compiled.header(), &equipment.art);
        let intent = match &mut self.overlay {
            _ if self.session.is_over() || self.finished => {
                let said = self
                    .session
                    .history()
                    .iter()
                    .filter(|played| played.actor == header.player && played.say.is_some());
                paper::ending(ui, &self.session, said.count(), &self.options.exits, self.logbook.as_mut(), art)
            }
            Some(Overlay::Verbs(thing, beside)) => actions::verbs(ui, thing, *beside, &self.offers, header, art),
            Some(Overlay::Actions(search)) => search.show(ui, ui.max_rect(), &self.offers),
            Some(Overlay::Reading(thing)) => paper::reading(ui, ui.max_rect(), thing, world, header, art),
            None => None,
        };
        // First, so that a click elsewhere closes this overlay and not the one that it opens.
        intents.splice(..0, intent);
    }
}
