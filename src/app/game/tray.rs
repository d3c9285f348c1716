//! What the player holds and has before them, large enough to pick out.

use crate::app::art::{Art, Pose};
use crate::app::{room::Room, theme::Palette, widgets, words};
use crate::moves::Name;
use crate::world::World;
use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, WidgetInfo, accesskit::Role, vec2};

/// The height that the tray needs.
pub const HEIGHT: f32 = 112.0;

/// Shows the tray, and gives the thing that was picked, with where it is.
pub fn show(ui: &mut Ui, room: &Room, world: &World, player: &str, art: &Art) -> Option<(Name, Rect)> {
    let here = world
        .place_of(player)
        .map(|place| (format!("On the {}", words::title(crate::moves::kind_of(place)).to_lowercase()), place.as_str()));
    let mut picked = None;
    egui::ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for (caption, holder) in [("With you".to_owned(), player)].into_iter().chain(here) {
                if room.held_by(holder).next().is_none() {
                    continue;
                }
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing = vec2(6.0, 5.0);
                    widgets::caption(ui, &caption);
                    ui.horizontal(|ui| {
                        for (thing, share_left) in room.held_by(holder) {
                            let tile = tile(ui, thing, share_left, &caption, art);
                            picked = picked.take().or(tile.clicked().then(|| (thing.clone(), tile.rect)));
                        }
                    });
                });
                ui.add_space(14.0);
            }
        });
    });
    picked
}

fn tile(ui: &mut Ui, thing: &Name, share_left: f32, caption: &str, art: &Art) -> egui::Response {
    let (palette, title) = (Palette::of(ui), words::title(crate::moves::kind_of(thing)));
    let name = ui.painter().layout_no_wrap(title.clone(), FontId::proportional(13.0), palette.text);
    let (rect, response) = ui.allocate_exact_size(vec2((name.size().x + 14.0).max(78.0), 84.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{title}, {}", caption.to_lowercase())));
    ui.painter().rect(rect, 12, palette.card, (1.0, palette.edge), egui::StrokeKind::Inside);
    widgets::focus_ring(ui, &response, 12.0);
    art.paint_thing(ui.painter(), thing, Pose { share_left, ..Pose::new(rect.center_top() + vec2(0.0, 33.0), 58.0) });
    let words = Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom() - vec2(0.0, 5.0), name.size());
    ui.painter().galley(words.min, name, palette.text);
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
