//! What the player asks for, by whichever control or key.

use crate::moves::{Action, Name};
use eframe::egui::{Event, Key, Rect, Ui};

/// One request from the player.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// Offer options for a typed line.
    Type(String),
    /// Say the option at this position on the page, from 0.
    Choose(usize),
    /// Mark or unmark the option at this position as what was meant.
    Flag(usize),
    More,
    Back,
    Cancel,
    /// Stop a sure option from being said.
    Undo,
    Act(Action),
    Open(Overlay),
    /// Take away the overlay.
    Close,
    /// Close whatever is on top.
    Escape,
    StartTyping,
    ToggleInspector,
    /// End a conversation that has no ending of its own.
    Finish,
    /// Save the game, and leave it.
    Save,
    /// Leave the game.
    Exit(super::Exit),
}

/// What can float over the room. None of these stops the player from speaking.
#[derive(Clone, Debug, PartialEq)]
pub enum Overlay {
    /// What can be done with one thing, beside where it is shown.
    Verbs(Name, Rect),
    /// All that can be done.
    Actions(super::actions::Search),
    /// What a look at a thing shows.
    Reading(Name),
}

/// What this frame's keys ask for. While a text box has the keyboard, only F12 counts.
pub fn from_keys(ui: &Ui, is_typing: bool) -> Option<Intent> {
    const DIGITS: [Key; 5] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];
    let nothing_focused = ui.memory(|memory| memory.focused().is_none());
    let meaning = |event: &Event| {
        let Event::Key { key, physical_key, pressed: true, repeat: false, modifiers, .. } = event else { return None };
        // With Shift, and on some layouts without, a digit's key gives another sign.
        let digit = DIGITS.iter().position(|digit| digit == key || Some(digit) == physical_key.as_ref());
        match (key, digit) {
            (Key::F12, _) => Some(Intent::ToggleInspector),
            _ if is_typing || modifiers.command || modifiers.alt => None,
            (_, Some(position)) if modifiers.shift => Some(Intent::Flag(position)),
            (_, Some(position)) => Some(Intent::Choose(position)),
            (Key::M, _) => Some(Intent::More),
            (Key::B, _) => Some(Intent::Back),
            (Key::A, _) => Some(Intent::Open(Overlay::Actions(Default::default()))),
            (Key::Escape, _) => Some(Intent::Escape),
            (Key::Enter, _) if nothing_focused => Some(Intent::StartTyping),
            _ => None,
        }
    };
    ui.input_mut(|input| {
        let (position, intent) = input.events.iter().enumerate().find_map(|(at, event)| Some((at, meaning(event)?)))?;
        // The key may give a text box the keyboard, and must not then be typed into it.
        input.events.remove(position);
        if matches!(input.events.get(position), Some(Event::Text(_))) {
            input.events.remove(position);
        }
        Some(intent)
    })
}
