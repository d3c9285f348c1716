//! The window of `tableside studio`: record games, annotate them on a timeline, and sort their lines into sets.

mod canvas;
mod desk;
mod inbox;
mod logs;
mod painting;
mod rehearsal;
mod sets;
mod timeline;
mod tools;

use super::theme::{self, Palette, bold};
use super::widgets;
use crate::record::DataFile;
use crate::studio::Workbench;
use desk::Desk;
use eframe::egui::{self, Button, CentralPanel, Frame, Id, Key, Margin, Modifiers, Panel, Ui, ViewportCommand};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Timeline,
    Sets,
    Record,
    Inbox,
}

/// The whole window.
pub struct Studio {
    desk: Desk,
    page: Page,
    timeline: timeline::Timeline,
    sets: sets::Sets,
    rehearsal: rehearsal::Recorder,
    inbox: inbox::Inbox,
    /// The window was asked to close with work unsaved.
    is_asking: bool,
    may_close: bool,
}

impl Studio {
    /// Opens on the log that most needs a person. `data` holds the games that have been played, if any have.
    pub fn new(ctx: &egui::Context, workbench: Workbench, data: Option<DataFile>) -> Self {
        theme::install(ctx);
        let desk = Desk::new(ctx, workbench);
        Self {
            page: if desk.open.is_some() { Page::Timeline } else { Page::Record },
            timeline: timeline::Timeline::new(&desk),
            desk,
            sets: Default::default(),
            rehearsal: Default::default(),
            inbox: inbox::Inbox::new(data),
            is_asking: false,
            may_close: false,
        }
    }

    /// The corpus, with its unsaved changes.
    pub fn workbench(&self) -> &Workbench {
        &self.desk.workbench
    }

    /// Whether the ranker is being trained, or RUN is labelling.
    pub fn is_busy(&self) -> bool {
        self.desk.activity().is_some()
    }

    fn top_bar(&mut self, ui: &mut Ui) {
        let (desk, is_typing) = (&mut self.desk, ui.ctx().text_edit_focused());
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(Modifiers::COMMAND | modifiers, key));
        let mut save = pressed(Modifiers::NONE, Key::S);
        // A text box has its own undo.
        let mut redo = !is_typing && (pressed(Modifiers::SHIFT, Key::Z) || pressed(Modifiers::NONE, Key::Y));
        let mut undo = !is_typing && pressed(Modifiers::NONE, Key::Z);
        let ((can_undo, can_redo), unsaved) = (desk.workbench.history(), desk.workbench.unsaved());
        let buttons = |ui: &mut Ui| {
            save |= ui.add_enabled(unsaved > 0, Button::new("Save")).on_hover_text("Ctrl+S").clicked();
            redo |= ui.add_enabled(can_redo, Button::new("Redo")).on_hover_text("Ctrl+Shift+Z").clicked();
            undo |= ui.add_enabled(can_undo, Button::new("Undo")).on_hover_text("Ctrl+Z").clicked();
            if unsaved > 0 {
                widgets::caption(ui, &format!("{unsaved} unsaved"));
            }
        };
        widgets::split(ui, 34.0, buttons, |ui| {
            let pages = [Page::Timeline, Page::Sets, Page::Record, Page::Inbox];
            for (page, name) in pages.into_iter().zip(["Timeline", "Sets", "Record", "Inbox"]) {
                ui.selectable_value(&mut self.page, page, name);
            }
            widgets::clipped(ui, &desk.workbench.header().name, bold(17.0));
        });
        if undo || redo {
            let stepped = if undo { desk.workbench.undo() } else { desk.workbench.redo() };
            desk.report(stepped);
        }
        if save {
            desk.save();
        }
    }

    fn status_bar(&mut self, ui: &mut Ui) {
        let mut reload = false;
        let right = |ui: &mut Ui| {
            reload = self.desk.has_conflict && ui.button("Reload, and keep my version beside it").clicked();
            self.desk.activity().into_iter().for_each(|activity| drop(widgets::caption(ui, activity)));
        };
        widgets::split(ui, 22.0, right, |ui| match &self.desk.notice {
            Ok(notice) => widgets::announce(&widgets::aside(ui, notice)),
            Err(trouble) => widgets::alert(ui, trouble),
        });
        if reload {
            self.desk.reload();
        }
    }

    fn guard_closing(&mut self, ui: &Ui) {
        let has_work = self.desk.workbench.unsaved() > 0 || self.rehearsal.has_moves();
        if ui.input(|input| input.viewport().close_requested()) && has_work && !self.may_close {
            ui.ctx().send_viewport_cmd(ViewportCommand::CancelClose);
            self.is_asking = true;
        }
        if !self.is_asking {
            return;
        }
        let modal = egui::Modal::new(Id::unique("unsaved")).frame(widgets::card(ui)).show(ui.ctx(), |ui| {
            ui.heading("Save your changes?");
            let buttons = |ui: &mut Ui| {
                let save = widgets::main_button(ui, "Save and close").clicked();
                [save, ui.button("Close without saving").clicked(), ui.button("Keep working").clicked()]
            };
            ui.horizontal(buttons).inner
        });
        let [save, discard, stay] = modal.inner;
        self.is_asking = !(save || discard || stay || modal.should_close());
        let desk = &mut self.desk;
        self.may_close = discard || save && (!self.rehearsal.has_moves() || self.rehearsal.save(desk)) && desk.save();
        if self.may_close {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

impl eframe::App for Studio {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.desk.update();
        let ground = Frame::new().fill(Palette::of(ui).ground).inner_margin(Margin::symmetric(12, 6));
        Panel::top("top").show_separator_line(false).frame(ground).show(ui, |ui| self.top_bar(ui));
        Panel::bottom("status").show_separator_line(false).frame(ground).show(ui, |ui| self.status_bar(ui));
        CentralPanel::no_frame().frame(ground.inner_margin(Margin::symmetric(8, 0))).show(ui, |ui| {
            let (desk, mut has_added_log) = (&mut self.desk, false);
            match self.page {
                Page::Timeline => self.timeline.show(ui, desk),
                Page::Sets => self.sets.show(ui, desk),
                Page::Record => has_added_log = self.rehearsal.show(ui, desk),
                Page::Inbox => has_added_log = self.inbox.show(ui, desk),
            }
            if has_added_log {
                self.page = Page::Timeline;
            }
        });
        self.guard_closing(ui);
    }
}

/// The frame of one part of a page.
fn pane(ui: &Ui) -> Frame {
    let palette = Palette::of(ui);
    Frame::new().fill(palette.card).stroke((1.0, palette.edge)).corner_radius(12).inner_margin(10).outer_margin(4)
}

/// Shows a part of a page at one of its sides.
fn side<R>(ui: &mut Ui, panel: Panel, size: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    panel.resizable(false).show_separator_line(false).exact_size(size).frame(pane(ui)).show(ui, contents).inner
}

/// Shows what takes the rest of a page.
fn middle<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    CentralPanel::no_frame().frame(pane(ui)).show(ui, contents).inner
}

/// A box for a line of text, named by its hint, and whether Enter was just pressed in it.
fn field(ui: &mut Ui, text: &mut String, hint: &'static str, width: f32) -> (egui::Response, bool) {
    let field = widgets::text_box(text, hint).id(Id::unique(hint)).margin(Margin::symmetric(8, 6));
    let response = ui.add(field.desired_width(width)).accessible_name(hint);
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    (response, is_entered)
}

/// The height of an [`entry`].
const ENTRY_HEIGHT: f32 = 32.0;

/// A line of a long list, cut short to fit, with a quiet note on its right.
fn entry(ui: &mut Ui, text: &str, note: &str, is_selected: bool, sense: egui::Sense) -> egui::Response {
    let note = egui::RichText::new(note).small().weak();
    let button = Button::selectable(is_selected, text).right_text(note).truncate().sense(sense);
    ui.add(button.min_size(egui::vec2(ui.available_width(), ENTRY_HEIGHT))).accessible_name(text)
}
