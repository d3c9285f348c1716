//! The button, and the key, that are held to speak.

use super::art::{Art, Pose};
use super::sound::{Recogniser, Sound};
use super::{theme::Palette, widgets};
use crate::speech::listener::Activity;
use eframe::egui::{self, Event, Key, Response, Sense, Ui, Vec2, WidgetInfo, accesskit::Role};
use std::time::Duration;

/// How often a level meter is drawn while it matters.
pub const METER_PERIOD: Duration = Duration::from_millis(70);

/// Whether Space is down. It then does not also press whichever button has the keyboard.
pub fn take_space(ui: &Ui) -> bool {
    ui.input_mut(|input| {
        input.events.retain(|event| !matches!(event, Event::Key { key: Key::Space, .. }));
        input.key_down(Key::Space)
    })
}

/// A round button that glows with the voice.
pub fn show(ui: &mut Ui, art: &Art, sound: &Sound) -> Response {
    let palette = Palette::of(ui);
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(44.0), Sense::click_and_drag());
    let absent = sound.recogniser == Recogniser::Absent;
    response
        .widget_info(|| WidgetInfo::labeled(Role::Button, true, if absent { "Set up speech" } else { "Hold to talk" }));
    let (fill, tint) = match sound.activity() {
        _ if absent => (palette.raised, palette.faint),
        Activity::Hearing => (palette.alert, palette.on_accent),
        _ => (palette.accent, palette.on_accent),
    };
    if sound.activity() == Activity::Hearing {
        let glow = 23.0 + 9.0 * sound.level().unwrap_or(0.0);
        ui.painter().circle_filled(rect.center(), glow, fill.gamma_multiply(0.3));
        ui.ctx().request_repaint_after(METER_PERIOD);
    } else {
        widgets::focus_ring(ui, &response, 22.0);
    }
    ui.painter().circle_filled(rect.center(), 22.0, fill);
    art.paint(ui.painter(), "_microphone", Pose { tint, ..Pose::new(rect.center(), 26.0) });
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

/// What the microphone is doing, or how to use it.
pub fn status(sound: &Sound) -> String {
    match (sound.activity(), &sound.recogniser) {
        _ if sound.is_typing_only() => "Press Enter to type.",
        (_, Recogniser::Absent) => "No speech model: type, or click the microphone.",
        (Activity::Hearing | Activity::Recognising, _) if !sound.partial.is_empty() => {
            return format!("“{}…”", sound.partial);
        }
        (Activity::Hearing, _) => "Listening…",
        (_, Recogniser::Loading) => "Loading the speech model…",
        (Activity::Recognising, _) => "Working out the words…",
        (Activity::Idle, _) if sound.is_speaking() => "Hold Space to cut in.",
        (Activity::Idle, _) if sound.is_hands_free() => "Just speak, or press Enter to type.",
        (Activity::Idle, _) => "Hold Space to talk, or press Enter to type.",
    }
    .into()
}
