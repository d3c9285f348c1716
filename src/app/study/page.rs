//! The card that every screen of a study is set on, and work that a screen waits for.

use crate::app::theme::{Palette, bold};
use crate::app::widgets;
use eframe::egui::{self, Align2, Id, RichText, Ui, Vec2, vec2};
use std::{sync::mpsc, thread};

const WIDTH: f32 = 600.0;

/// A title over a body that scrolls, over a row of buttons that does not.
#[derive(Default)]
pub struct Page<'a> {
    /// A small line over the title.
    pub context: &'a str,
    pub title: &'a str,
    /// What has gone wrong.
    pub trouble: Option<&'a str>,
    /// The main button, and whether it can be pressed.
    pub forward: Option<(&'a str, bool)>,
    /// The button at the other end of the row.
    pub back: Option<&'a str>,
}

/// The button of a page that was pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pressed {
    Forward,
    Back,
}

impl Page<'_> {
    pub fn show(&self, ui: &Ui, body: impl FnOnce(&mut Ui)) -> Option<Pressed> {
        let space = ui.max_rect();
        ui.painter().rect_filled(space, 0, Palette::of(ui).ground);
        let contents = |ui: &mut Ui| {
            ui.set_width((space.width() - 80.0).min(WIDTH));
            ui.spacing_mut().scroll.floating_allocated_width = 12.0;
            let top = ui.cursor().top();
            ui.add(egui::Label::new(RichText::new(self.context).font(bold(13.0)).weak()).truncate());
            widgets::announce(&ui.label(RichText::new(self.title).font(bold(24.0))));
            ui.add_space(4.0);
            let below = if self.trouble.is_some() { 210.0 } else { 140.0 };
            widgets::scrolling(space.height() - (ui.cursor().top() - top) - below).show(ui, body);
            if let Some(trouble) = self.trouble {
                widgets::scrolling(66.0).id_salt("trouble").show(ui, |ui| widgets::alert(ui, trouble));
            }
            self.buttons(ui)
        };
        let area = egui::Area::new(Id::unique(("study", self.title))).anchor(Align2::CENTER_CENTER, Vec2::ZERO);
        let pressed = area.show(ui.ctx(), |ui| widgets::card(ui).inner_margin(24).show(ui, contents).inner).inner;
        pressed.inspect(|_| ui.ctx().request_repaint())
    }

    fn buttons(&self, ui: &mut Ui) -> Option<Pressed> {
        self.back.or(self.forward.map(|(label, _)| label))?;
        let (mut forward, mut back) = (false, false);
        let right = |ui: &mut Ui| {
            let Some((label, enabled)) = self.forward else { return };
            forward = ui.add_enabled_ui(enabled, |ui| widgets::main_button(ui, label)).inner.clicked();
        };
        ui.add_space(8.0);
        widgets::split(ui, 40.0, right, |ui| back = self.back.is_some_and(|label| button(ui, label)));
        forward.then_some(Pressed::Forward).or(back.then_some(Pressed::Back))
    }
}

/// A button as tall as the main one; true when pressed.
pub fn button(ui: &mut Ui, label: &str) -> bool {
    ui.add(egui::Button::new(label).min_size(vec2(40.0, 40.0)).corner_radius(10)).clicked()
}

/// A heading within a page's body.
pub fn section(ui: &mut Ui, caption: &str) {
    ui.add_space(10.0);
    widgets::caption(ui, caption);
}

/// A box for several lines of text.
pub fn text_area(ui: &mut Ui, text: &mut String, name: &str, rows: usize, most_letters: usize) {
    let field = egui::TextEdit::multiline(text).desired_rows(rows).char_limit(most_letters);
    ui.add(field.margin(egui::Margin::symmetric(10, 9)).desired_width(f32::INFINITY)).accessible_name(name);
}

/// Work that is too slow for the window's own thread.
pub struct Task<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn start(ctx: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        thread::spawn(move || {
            // Nobody is waiting if the window has closed.
            let _ = sender.send(work());
            ctx.request_repaint();
        });
        Self(receiver)
    }

    /// The result of the task in `slot`, which is emptied once there is one.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        slot.as_ref()?.0.try_recv().ok().inspect(|_| *slot = None)
    }
}
