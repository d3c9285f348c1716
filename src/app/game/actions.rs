//! What the player can do: with one thing, or all of it in a list.

use super::intent::Intent;
use crate::app::{art::Art, theme::bold, widgets, words};
use crate::moves::{Action, Name, kind_of};
use crate::scenario::Header;
use crate::world::World;
use eframe::egui::{self, Align2, Id, Key, Modifiers, Order, Rect, RichText, Ui, vec2};

/// An action with its words.
pub struct Offer {
    action: Action,
    label: String,
}

/// The open actions in words. Verbs with few uses come first, since they are the ones that the moment calls for.
pub fn offers(actions: Vec<Action>, world: &World) -> Vec<Offer> {
    let uses = |verb: &Name| actions.iter().filter(|action| action.verb == *verb).count();
    let offer = |action: &Action| {
        let numbers =
            action.arguments().filter(|name| name.contains('#')).map(|name| words::title(name).to_lowercase());
        let label = words::title(&world.label(action));
        Offer { action: action.clone(), label: numbers.fold(label, |label, which| format!("{label} ({which})")) }
    };
    let mut offers: Vec<_> = actions.iter().map(offer).collect();
    offers.sort_by_cached_key(|offer| uses(&offer.action.verb));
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
        let title = RichText::new(words::who(thing, header)).font(bold(15.0));
        egui::Frame::new().inner_margin(egui::Margin::symmetric(10, 4)).show(ui, |ui| {
            ui.label(title);
            if !offers.iter().any(|offer| concerns(&offer)) {
                widgets::aside(ui, "Nothing to do with it from here.");
            }
        });
        let rows = |ui: &mut Ui| list(ui, offers.iter().filter(concerns), None);
        widgets::scrolling(ui.ctx().content_rect().height() * 0.5).show(ui, rows).inner
    });
    shown.and_then(|shown| shown.inner).or((!open).then_some(Intent::Close))
}

/// The state of the list of all actions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    words: String,
    marked: usize,
}

impl Search {
    /// Typing narrows the list, the arrows move through it, and Enter acts.
    pub fn show(&mut self, ui: &Ui, over: Rect, offers: &[Offer]) -> Option<Intent> {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, enter, escape] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Escape].map(pressed);
        let area = egui::Area::new(Id::unique("actions")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
        let shown = area.fixed_pos(over.center_top() + vec2(0.0, 12.0)).show(ui.ctx(), |ui| {
            let contents = |ui: &mut Ui| {
                ui.set_width(340.0);
                let field = widgets::text_box(&mut self.words, "Type to find an action").show(ui).response;
                if field.changed() {
                    self.marked = 0;
                }
                widgets::focus_by_default(ui, &field.response.clone().accessible_name("Find an action"));
                let wanted = self.words.to_lowercase();
                let fits =
                    |offer: &&Offer| wanted.split_whitespace().all(|word| offer.label.to_lowercase().contains(word));
                let found: Vec<_> = offers.iter().filter(fits).collect();
                self.marked =
                    (self.marked + usize::from(down)).saturating_sub(up.into()).min(found.len().saturating_sub(1));
                let rows =
                    |ui: &mut Ui| list(ui, found.iter().copied(), Some((self.marked, up || down || field.changed())));
                let clicked =
                    widgets::scrolling((ui.ctx().content_rect().height() - 230.0).min(340.0)).show(ui, rows).inner;
                widgets::aside(
                    ui,
                    if found.is_empty() {
                        "No such action now."
                    } else {
                        "↑ ↓ to pick, Enter to do it, Esc to close"
                    },
                );
                clicked.or(found.get(self.marked).filter(|_| enter).map(|offer| Intent::Act(offer.action.clone())))
            };
            widgets::card(ui).inner_margin(12).show(ui, contents).inner
        });
        shown.inner.or((escape || shown.response.clicked_elsewhere()).then_some(Intent::Close))
    }
}

/// `marked` is the row that Enter would pick, and whether to bring it into view.
fn list<'a>(ui: &mut Ui, offers: impl Iterator<Item = &'a Offer>, marked: Option<(usize, bool)>) -> Option<Intent> {
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut picked = None;
    for (index, offer) in offers.enumerate() {
        let row = widgets::row(ui, None, &offer.label, marked.is_some_and(|(marked, _)| marked == index));
        if marked == Some((index, true)) {
            row.scroll_to_me(None);
        }
        if row.clicked() {
            picked = Some(Intent::Act(offer.action.clone()));
        }
    }
    picked
}
