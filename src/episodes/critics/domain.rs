//! The scenario's own rules hold: a move's `when` always, and its `only` unless somebody asked for it or means it.

use crate::episodes::view::{Motive, View};
use crate::moves::Move;

pub fn object(view: &View, candidate: &Move, motive: &Motive) -> Option<String> {
    let (answering, unasked) = match motive {
        Motive::Chosen => (None, false),
        // The player's part is played with the same restraint whether or not it answers a question.
        Motive::Answer(_) if view.is_player() => (None, true),
        Motive::Answer(part) => (Some(part), false),
        _ => (None, true),
    };
    let line =
        candidate.parts().iter().find(|part| !view.world.allows_line(&candidate.actor, part, answering, unasked));
    let deed = candidate.action.as_ref().filter(|action| !view.world.allows_deed(&candidate.actor, action, unasked));
    let name = line.map(|part| &part.name).or(deed.map(|action| &action.verb))?;
    Some(format!("the scenario's rule for `{name}` does not hold now"))
}
