//! Nobody speaks of something that has not happened.

use crate::episodes::view::{Motive, View};
use crate::moves::{Move, Part};
use crate::world::atom;

pub fn object(view: &View, candidate: &Move, motive: &Motive) -> Option<String> {
    candidate.parts().iter().find_map(|part| dangling(view, candidate, part, motive))
}

fn dangling(view: &View, candidate: &Move, part: &Part, motive: &Motive) -> Option<String> {
    let entry = view.entry(&candidate.actor, part).filter(|entry| entry.is_reference())?;
    let referents = entry.referents.iter().filter_map(|id| Some((id, view.index.lexicon.get(*id)?.0)));
    let mut named = part.slots().iter().map(|(_, value)| value).filter(|value| value.parse::<f64>().is_err());
    if let Some(value) = named.next().filter(|_| entry.referring_by_name > 0) {
        let was_handled =
            referents.clone().any(|(_, token)| view.thread.handled.contains(&(token.actor.clone(), atom(value))));
        return (!was_handled).then(|| format!("it speaks of the {value}, which has not come up"));
    }
    // A line that names nothing can be meant of anything, so a person may say it and an answer may follow.
    let happened = referents.clone().any(|(id, _)| view.thread.tokens.contains(id));
    let (_, referent) =
        referents.clone().next().filter(|_| !happened && !matches!(motive, Motive::Chosen | Motive::Answer(_)))?;
    Some(format!("it refers to `{referent}`, which has not happened"))
}
