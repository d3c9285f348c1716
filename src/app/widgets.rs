//! Controls that several screens share.

use super::art::{Art, Pose};
use super::theme::{Palette, bold};
use eframe::egui::accesskit::{Live, Role};
use eframe::egui::{
    self, Align, Align2, Color32, FontId, Frame, Id, Layout, Rect, Response, RichText, ScrollArea, Sense, Stroke,
    StrokeKind, TextStyle, Ui, Vec2, WidgetInfo, pos2, vec2,
};

/// The most letters that a text box takes.
const LONGEST_LINE: usize = 500;

/// The one button on a card that most people want.
pub fn main_button(ui: &mut Ui, text: &str) -> Response {
    let palette = Palette::of(ui);
    let label = RichText::new(text).font(bold(16.0)).color(palette.on_accent);
    let response = ui.add(egui::Button::new(label).fill(palette.accent).corner_radius(10).min_size(vec2(120.0, 40.0)));
    focus_ring(ui, &response, 10.0);
    response
}

/// Rings a control that has the keyboard or the pointer.
pub fn focus_ring(ui: &Ui, response: &Response, radius: f32) {
    if response.has_focus() || response.hovered() {
        let ring = Stroke::new(2.0, Palette::of(ui).accent.gamma_multiply(0.6));
        ui.painter().rect_stroke(response.rect.expand(1.0), radius + 1.0, ring, StrokeKind::Outside);
    }
}

/// Gives a control the keyboard if nothing has it.
pub fn focus_by_default(ui: &Ui, response: &Response) {
    if response.enabled() && ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
}

/// A button that names its key.
pub fn key_button(ui: &mut Ui, text: &str, key: &str) -> Response {
    ui.add(egui::Button::new(text).shortcut_text(RichText::new(key).small())).accessible_name(text)
}

/// A line of a list, as wide as there is room, with the key that picks it.
pub fn row(ui: &mut Ui, key: Option<&str>, text: &str, marked: bool) -> Response {
    let (palette, width) = (Palette::of(ui), ui.available_width());
    let indent = if key.is_some() { 40.0 } else { 10.0 };
    let galley =
        ui.painter().layout(text.into(), TextStyle::Body.resolve(ui.style()), palette.text, width - indent - 8.0);
    let padding = if key.is_some() { 18.0 } else { 12.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(width, galley.size().y + padding), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, text));
    let lit = marked || response.hovered() || response.has_focus();
    let plain = if key.is_some() { palette.raised } else { Color32::TRANSPARENT };
    let edge = if marked || response.has_focus() { Stroke::new(1.5, palette.accent) } else { Stroke::NONE };
    ui.painter().rect(rect, 9, if lit { palette.wash } else { plain }, edge, StrokeKind::Inside);
    if let Some(key) = key {
        let cap = Rect::from_center_size(pos2(rect.left() + 20.0, rect.center().y), Vec2::splat(23.0));
        ui.painter().rect_filled(cap, 6, palette.accent);
        ui.painter().text(cap.center(), Align2::CENTER_CENTER, key, bold(13.0), palette.on_accent);
    }
    ui.painter().galley(rect.min + vec2(indent, padding / 2.0), galley, palette.text);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

/// A thin bar, filled from the left.
pub fn meter(ui: &mut Ui, label: &str, share: f32, colour: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
    response.widget_info(|| WidgetInfo {
        value: Some(share.into()),
        ..WidgetInfo::labeled(Role::ProgressIndicator, true, label)
    });
    ui.painter().rect_filled(rect, 3, Palette::of(ui).edge.gamma_multiply(0.6));
    ui.painter().rect_filled(rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0)), 3, colour);
}

/// A small heading over a group.
pub fn caption(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text).font(bold(13.0)).weak())
}

/// Small, quiet text.
pub fn aside(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap())
}

/// Says what went wrong.
pub fn alert(ui: &mut Ui, text: &str) {
    let response = ui.add(egui::Label::new(RichText::new(text).small().color(Palette::of(ui).alert)).wrap());
    announce(&response);
}

/// Has a screen reader say a label when it appears or changes.
pub fn announce(response: &Response) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_live(Live::Polite));
}

/// An actor's face in a disc.
pub fn portrait(ui: &mut Ui, art: &Art, figure: &str, side: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    ui.painter().circle_filled(rect.center(), side / 2.0, Palette::of(ui).wash);
    art.paint(ui.painter(), &format!("{figure}:face"), Pose::new(rect.center() + vec2(0.0, side * 0.06), side));
}

/// A row whose `right` part keeps its size while `left` takes the rest.
pub fn split(ui: &mut Ui, height: f32, right: impl FnOnce(&mut Ui), left: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::right_to_left(Align::Center), |ui| {
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), left);
    });
}

/// As tall as its contents up to a limit, and then it scrolls.
pub fn scrolling(limit: f32) -> ScrollArea {
    ScrollArea::vertical().max_height(limit.max(40.0)).min_scrolled_height(limit.max(40.0)).auto_shrink([false, true])
}

/// The frame of something that floats over the room.
pub fn card(ui: &Ui) -> Frame {
    Frame::window(ui.style())
}

/// A card over everything, with a title and one closing button. True once it should close.
pub fn dialog(ui: &Ui, title: &str, closing: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let room = ui.ctx().content_rect().size();
    let modal = egui::Modal::new(Id::unique(title)).frame(card(ui)).show(ui.ctx(), |ui| {
        ui.set_width((room.x - 64.0).min(500.0));
        ui.heading(title);
        scrolling(room.y - 160.0).show(ui, contents);
        ui.add_space(4.0);
        let mut closed = false;
        let button = |ui: &mut Ui| {
            let button = main_button(ui, closing);
            focus_by_default(ui, &button);
            closed = button.clicked();
        };
        split(ui, 40.0, button, |_| {});
        closed
    });
    modal.should_close() || modal.inner
}

/// One line of text that is cut short rather than wrapped.
pub fn clipped(ui: &mut Ui, text: &str, font: FontId) -> Response {
    ui.add(egui::Label::new(RichText::new(text).font(font)).truncate())
}

/// A box for one line of text.
pub fn text_box<'a>(text: &'a mut String, hint: &'static str) -> egui::TextEdit<'a> {
    let field = egui::TextEdit::singleline(text).hint_text(hint).char_limit(LONGEST_LINE);
    field.margin(egui::Margin::symmetric(10, 9)).desired_width(f32::INFINITY)
}
