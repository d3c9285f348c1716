//! Colours, type and spacing, light and dark.

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::{self, Color32, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, Theme, Ui, vec2};

/// The colours of the controls.
pub struct Palette {
    /// Behind everything.
    pub ground: Color32,
    /// Cards and side panels.
    pub card: Color32,
    /// Buttons and the lines of others.
    pub raised: Color32,
    /// Borders.
    pub edge: Color32,
    /// Text.
    pub text: Color32,
    /// Text that matters less.
    pub faint: Color32,
    /// What to press, and the player's lines.
    pub accent: Color32,
    /// Text on the accent or the alert colour.
    pub on_accent: Color32,
    /// A wash of the accent.
    pub wash: Color32,
    /// A live microphone, and what went wrong.
    pub alert: Color32,
    /// Multiplies the colours of the room.
    pub lighting: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

/// The light theme, which paper and speech bubbles keep in the dark one too.
pub const LIGHT: Palette = Palette {
    ground: hex(0xf1e8d8),
    card: hex(0xfffcf5),
    raised: hex(0xf3ebdc),
    edge: hex(0xd9cbb2),
    text: hex(0x33262a),
    faint: hex(0x6f6259),
    accent: hex(0x27625e),
    on_accent: hex(0xfffdf8),
    wash: hex(0xdceae2),
    alert: hex(0xa82f3c),
    lighting: Color32::WHITE,
};

const DARK: Palette = Palette {
    ground: hex(0x161c1d),
    card: hex(0x20292a),
    raised: hex(0x2d393a),
    edge: hex(0x425252),
    text: hex(0xf1e9da),
    faint: hex(0xa9b3ac),
    accent: hex(0x86c7b8),
    on_accent: hex(0x10201f),
    wash: hex(0x29463f),
    alert: hex(0xf59b8c),
    lighting: hex(0xece2dc),
};

impl Palette {
    /// The colours in use.
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }
}

/// The heavier type.
pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Gives a context the type and both themes. The type is there from the next frame.
pub fn install(ctx: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    for (name, family, weight) in [("Inter", FontFamily::Proportional, 430.0), ("Inter bold", bold(1.0).family, 640.0)]
    {
        let tweak = egui::FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..Default::default() };
        let face = egui::FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak);
        fonts.font_data.insert(name.into(), face.into());
        fonts.families.insert(family, [name.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    ctx.set_fonts(fonts);
    ctx.options_mut(|options| options.fallback_theme = Theme::Light);
    ctx.style_mut_of(Theme::Light, |style| dress(style, &LIGHT));
    ctx.style_mut_of(Theme::Dark, |style| dress(style, &DARK));
}

fn dress(style: &mut egui::Style, palette: &Palette) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(13.0)),
        (TextStyle::Body, FontId::proportional(15.5)),
        (TextStyle::Button, FontId::proportional(15.0)),
        (TextStyle::Heading, bold(22.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]);
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 8.0), vec2(12.0, 6.0));
    (spacing.icon_width, spacing.icon_width_inner, spacing.icon_spacing) = (18.0, 10.0, 8.0);
    (spacing.menu_margin, spacing.window_margin) = (Margin::same(8), Margin::same(20));
    spacing.scroll.dormant_handle_opacity = 0.35;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill) = (palette.ground, palette.card);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (palette.ground, palette.raised);
    (visuals.warn_fg_color, visuals.error_fg_color) = (palette.alert, palette.alert);
    visuals.hyperlink_color = palette.accent;
    (visuals.weak_text_color, visuals.text_edit_bg_color) = (Some(palette.faint), Some(palette.card));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (palette.wash, Stroke::new(1.5, palette.accent));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (16.into(), 12.into());
    visuals.window_stroke = Stroke::new(1.0, palette.edge);
    visuals.window_shadow = Shadow { offset: [0, 6], blur: 24, spread: 0, color: Color32::from_black_alpha(60) };
    visuals.popup_shadow = visuals.window_shadow;
    visuals.interact_cursor = Some(egui::CursorIcon::PointingHand);
    // A blinking cursor would repaint an idle window.
    (visuals.text_cursor.blink, visuals.text_cursor.stroke.color) = (false, palette.accent);
    let widgets = &mut visuals.widgets;
    for (state, fill, edge) in [
        (&mut widgets.noninteractive, palette.card, palette.edge),
        (&mut widgets.inactive, palette.raised, palette.edge),
        (&mut widgets.open, palette.raised, palette.accent),
        (&mut widgets.hovered, palette.wash, palette.accent),
        (&mut widgets.active, palette.wash, palette.accent),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, Stroke::new(1.0, edge));
        (state.fg_stroke, state.corner_radius, state.expansion) = (Stroke::new(1.6, palette.text), 7.into(), 0.0);
    }
}
