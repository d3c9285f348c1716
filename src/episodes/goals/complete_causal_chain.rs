//! Brings about the effect of an earlier move that has had none yet.

use super::priority::CAUSAL_CHAIN;
use crate::episodes::thread::Cause;
use crate::episodes::view::{Motive, Suggestion, View};

pub fn suggest(view: &View) -> Vec<Suggestion> {
    let effects = |cause: &Cause| {
        let effects = view.index.lexicon.get(cause.token).map(|(_, entry)| &entry.effects);
        view.suggest(effects, CAUSAL_CHAIN, Motive::Continue(cause.things.clone()))
    };
    view.thread.causes.iter().map(effects).collect()
}
