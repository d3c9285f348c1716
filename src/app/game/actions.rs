//! What the player can do: with one thing, or all of it in a list.

use super::intent::Intent;
use crate::app::{art::Art, theme::bold, widgets, words};
use crate::moves::{Action, Name, kind_of};
use crate::scenario::Header;
use crate::session::Session;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Align2, Event, Id, Key, Modifiers, Order, Rect, RichText, Ui, vec2};

/// An action with its words.
pub struct Offer {
    pub action: Action,
    words: String,
}

impl Offer {
    /// Its words, saying which is meant of any numbered thing but the one in `view`.
    pub fn label(&self, view: Option<&Name>) -> String {
        let numbered = self.action.arguments().filter(|name| name.contains('#') && Some(*name) != view);
        numbered.fold(self.words.clone(), |label, name| format!("{label} ({})", words::title(name).to_lowercase()))
    }
}

/// The open actions in words. Eating comes first, then the verbs with few uses, which the moment tends to call for.
pub fn offers(session: &Session) -> Vec<Offer> {
    let (actions, header) = (session.actions(), session.compiled().header());
    let uses = |verb: &Name| actions.iter().filter(|action| action.verb == *verb).count();
    let offer = |action: &Action| Offer { action: action.clone(), words: words::deed(action, session.world(), header) };
    let mut offers: Vec<_> = actions.iter().map(offer).collect();
    offers.sort_by_cached_key(|offer| (offer.action.verb != "eat", uses(&offer.action.verb)));
    offers
}

/// The verbs of one thing, beside it.
pub fn verbs(ui: &Ui, thing: &Name, beside: Rect, offers: &[Offer], header: &Header, art: &Art) -> Option<Intent> {
    let its_own = art.drawing(kind_of(thing)).map_or(&[][..], |drawing| &drawing.offers);
    let concerns = |offer: &&Offer| match offer.action.object {
        None => header.player == *thing || its_own.iter().any(|verb| offer.action.verb == *verb),
        Some(_) => offer.action.arguments().any(|name| name == thing),
    };
    let mut open = true;
    let popup = egui::Popup::new(Id::unique(("verbs", thing)), ui.ctx().clone(), beside, ui.layer_id());
    let popup = popup.open_bool(&mut open).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.align(egui::RectAlign::RIGHT_START).gap(8.0).show(|ui| {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let title = RichText::new(words::who(kind_of(thing), header)).font(bold(15.0));
        egui::Frame::new().inner_margin(egui::Margin::symmetric(10, 4)).show(ui, |ui| {
            ui.label(title);
            if !offers.iter().any(|offer| concerns(&offer)) {
                widgets::aside(ui, "Nothing to do with it from here.");
            }
        });
        let rows = |ui: &mut Ui| {
            offers.iter().filter(concerns).fold(None, |picked, offer| {
                let row = widgets::row(ui, None, &offer.label(Some(thing)), false);
                widgets::focus_by_default(ui, &row);
                picked.or(row.clicked().then(|| Intent::Act(offer.action.clone())))
            })
        };
        widgets::scrolling(ui.ctx().content_rect().height() * 0.5).show(ui, rows).inner
    });
    shown.and_then(|shown| shown.inner).or((!open).then_some(Intent::Close))
}

/// The state of the list of all actions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    words: String,
    /// The row that Enter would pick. There is none at first, so that two stray keys do nothing.
    marked: Option<usize>,
}

impl Search {
    /// Typing narrows the list, the arrows move through it, and Enter acts.
    pub fn show(&mut self, ui: &Ui, over: Rect, offers: &[Offer]) -> Option<Intent> {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, enter, escape] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Escape].map(pressed);
        let area = egui::Area::new(Id::unique("actions")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
        let contents = |ui: &mut Ui| {
            ui.set_width(340.0);
            let narrowed = self.field(ui);
            let wanted = self.words.to_lowercase();
            let fits = |label: String| wanted.split_whitespace().all(|word| label.contains(word));
            let found: Vec<_> = offers.iter().filter(|offer| fits(offer.label(None).to_lowercase())).collect();
            self.marked = match self.marked.filter(|_| !narrowed) {
                Some(row) => {
                    Some((row + usize::from(down)).saturating_sub(up.into()).min(found.len().saturating_sub(1)))
                }
                None => (narrowed || down).then_some(0),
            };
            let mut picked = self.marked.filter(|_| enter).and_then(|row| found.get(row));
            widgets::scrolling((ui.ctx().content_rect().height() - 230.0).min(340.0)).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (index, offer) in found.iter().enumerate() {
                    let row = widgets::row(ui, None, &offer.label(None), self.marked == Some(index));
                    if self.marked == Some(index) && (up || down || narrowed) {
                        row.scroll_to_me(None);
                    }
                    picked = picked.or(row.clicked().then_some(offer));
                }
            });
            widgets::aside(
                ui,
                if found.is_empty() { "No such action now." } else { "↑ ↓ to pick, Enter to do it, Esc to close" },
            );
            picked.map(|offer| Intent::Act(offer.action.clone()))
        };
        let area = area.fixed_pos(over.center_top() + vec2(0.0, 12.0));
        let shown = area.show(ui.ctx(), |ui| widgets::card(ui).inner_margin(12).show(ui, contents).inner);
        shown.inner.or((escape || shown.response.clicked_elsewhere()).then_some(Intent::Close))
    }

    /// Shows the text box, and tells whether its words changed.
    fn field(&mut self, ui: &mut Ui) -> bool {
        let before = self.words.clone();
        let field =
            ui.add(widgets::text_box(&mut self.words, "Type to find an action")).accessible_name("Find an action");
        if !field.has_focus() {
            // A card is not live in its first frame, and quick fingers should lose no letters.
            ui.input_mut(|input| {
                let typed = input.events.extract_if(.., |event| matches!(event, Event::Text(_)));
                self.words
                    .extend(typed.filter_map(|event| if let Event::Text(text) = event { Some(text) } else { None }));
            });
            let mut state = egui::text_edit::TextEditState::default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.words.chars().count()))));
            state.store(ui.ctx(), field.id);
        }
        widgets::focus_by_default(ui, &field);
        before != self.words
    }
}
