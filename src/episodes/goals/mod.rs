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

use super::view::{Suggestion, View};

pub(super) struct Goal {
    pub name: &'static str,
    pub suggest: fn(&View) -> Vec<Suggestion>,
}

/// Each goal's priority, highest first. A goal may use the levels just below its own.
pub(super) mod priority {
    pub const ANSWER: u8 = 250;
    pub const HABIT: u8 = 240;
    pub const SEQUENCE: u8 = 220;
    pub const BUSINESS: u8 = 200;
    pub const CAUSAL_CHAIN: u8 = 100;
    pub const INTERRUPTED: u8 = 80;
    pub const STRUCTURE: u8 = 60;
    pub const INITIATIVE: u8 = 40;
    pub const HISTORY: u8 = 20;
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
