//! Names from a scenario, as people read them.

use crate::{moves::Action, scenario::Header, world::World};

/// `Music box 2` for `music_box#2`.
pub fn title(name: &str) -> String {
    let plain = name.replace(['_', '#'], " ");
    let mut letters = plain.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// An actor's name as the player sees it.
pub fn who(actor: &str, header: &Header) -> String {
    if header.player == actor { "You".into() } else { title(actor) }
}

/// An action in words, with the player as "you".
pub fn deed(action: &Action, world: &World, header: &Header) -> String {
    let label = world.label(action);
    let concerns_player = action.arguments().any(|name| *name == header.player);
    title(&if concerns_player {
        label.replace(&format!("the {}", header.player.replace('_', " ")), "you")
    } else {
        label
    })
}

/// An error's message as a sentence.
pub fn sentence(message: &impl ToString) -> String {
    let message = message.to_string();
    let mut letters = message.trim_end().chars();
    let stop = (!message.trim_end().ends_with(['.', '?', '!'])).then_some('.');
    letters.next().map(|first| first.to_uppercase().chain(letters).chain(stop).collect()).unwrap_or_default()
}
