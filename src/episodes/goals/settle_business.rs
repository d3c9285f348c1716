//! Attends to what the scenario calls unfinished, with the moves that settled the same in the logs.

use super::priority::{BUSINESS, CAUSAL_CHAIN};
use crate::episodes::view::{Motive, Suggestion, View};

pub fn suggest(view: &View) -> Vec<Suggestion> {
    let priorities = (CAUSAL_CHAIN + 1..=BUSINESS).rev();
    let open = view.world.open_business(view.role).zip(priorities);
    open.map(|((business, _), priority)| view.suggest(view.index.settling.get(business), priority, Motive::Duty))
        .collect()
}
