//! The ways to fill a menu.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What a menu may draw on: the paper's three conditions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
pub enum Condition {
    /// The words and the situation.
    #[default]
    #[serde(rename = "text+context")]
    #[value(name = "text+context")]
    TextAndContext,
    /// The words alone.
    #[serde(rename = "text-only")]
    TextOnly,
    /// The situation alone.
    #[serde(rename = "context-only")]
    ContextOnly,
}

impl Condition {
    /// All three, in the paper's order.
    pub const ALL: [Self; 3] = [Self::TextAndContext, Self::TextOnly, Self::ContextOnly];

    /// Whether the words count.
    pub fn uses_text(self) -> bool {
        self != Self::ContextOnly
    }

    /// Whether the situation counts.
    pub fn uses_context(self) -> bool {
        self != Self::TextOnly
    }
}

/// What puts a menu in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Ranker {
    /// Probabilities learned from the corpus.
    #[default]
    Learned,
    /// The count of shared words, as in the paper.
    Paper,
}

fn write_name(choice: &impl ValueEnum, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    choice.to_possible_value().map_or(Ok(()), |value| f.pad(value.get_name()))
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, f)
    }
}

impl fmt::Display for Ranker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, f)
    }
}
