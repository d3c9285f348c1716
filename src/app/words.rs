//! Names from a scenario, as people read them.

/// `Music box 2` for `music_box#2`.
pub fn title(name: &str) -> String {
    let plain = name.replace(['_', '#'], " ");
    let mut letters = plain.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// An actor's name as the player sees it.
pub fn who(actor: &str, header: &crate::scenario::Header) -> String {
    if header.player == actor { "You".into() } else { title(actor) }
}

/// An error's message as a sentence.
pub fn sentence(message: &impl ToString) -> String {
    let message = message.to_string();
    let mut letters = message.trim_end().chars();
    let stop = (!message.trim_end().ends_with(['.', '?', '!'])).then_some('.');
    letters.next().map(|first| first.to_uppercase().chain(letters).chain(stop).collect()).unwrap_or_default()
}
