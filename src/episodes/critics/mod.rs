//! Critics: nine reasons not to make a move.
//!
//! `reference`, `resource_conflict`, `invalid_action` and `domain` are the paper's. Only those about truth and
//! possibility bind a person; the rest are manners, which bind the planner alone.

mod domain;
mod imitation;
mod invalid_action;
mod patience;
mod precondition;
mod reference;
mod repetition;
mod resource_conflict;
mod unasked_answer;

use super::view::{Motive, View};
use crate::context::Verdict;
use crate::moves::Move;

/// Gives its objection to a move made for a motive, if it has one.
type Critic = fn(&View, &Move, &Motive) -> Option<String>;

/// The cheapest first.
const CRITICS: [(&str, Critic); 9] = [
    ("patience", patience::object),
    ("imitation", imitation::object),
    ("unasked answer", unasked_answer::object),
    ("invalid action", invalid_action::object),
    ("reference", reference::object),
    ("domain", domain::object),
    ("repetition", repetition::object),
    ("resource conflict", resource_conflict::object),
    ("precondition", precondition::object),
];

/// The first veto of a move, which comes without its words.
pub(super) fn veto(view: &View, candidate: &Move, motive: &Motive) -> Option<Verdict> {
    CRITICS
        .iter()
        .find_map(|(critic, object)| Some(Verdict::Vetoed { critic, reason: object(view, candidate, motive)? }))
}
