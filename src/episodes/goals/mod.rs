//! Interaction goals: eight ways of finding, in the logs, what to do next.
//!
//! `respond_to_sequence`, `extend_structure` and `complete_causal_chain` are the paper's.

mod answer_question;
mod complete_causal_chain;
mod extend_structure;
mod follow_history;
mod respond_to_sequence;
mod resume_interrupted;
mod settle_business;
mod take_initiative;

pub(super) use follow_history::logs_end_here;

pub(super) use crate::context::priority;

use super::view::{Suggestion, View};

pub(super) struct Goal {
    pub name: &'static str,
    pub suggest: fn(&View) -> Vec<Suggestion>,
}

/// In order of priority.
pub(super) const GOALS: [Goal; 8] = [
    Goal { name: "answer question", suggest: answer_question::suggest },
    Goal { name: "follow history", suggest: follow_history::suggest },
    Goal { name: "respond to sequence", suggest: respond_to_sequence::suggest },
    Goal { name: "settle business", suggest: settle_business::suggest },
    Goal { name: "complete causal chain", suggest: complete_causal_chain::suggest },
    Goal { name: "resume interrupted", suggest: resume_interrupted::suggest },
    Goal { name: "extend structure", suggest: extend_structure::suggest },
    Goal { name: "take initiative", suggest: take_initiative::suggest },
];
