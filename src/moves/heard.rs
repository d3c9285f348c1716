use serde::{Deserialize, Serialize};

/// What a recogniser or the keyboard gave for one turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heard {
    /// Hypotheses, best first; empty when recognition failed.
    pub alternatives: Vec<String>,
    /// The sound fits the words poorly, so no option may be played without asking.
    pub doubtful: bool,
}

impl Heard {
    /// One typed line.
    pub fn typed(text: impl Into<String>) -> Self {
        Self::from(vec![text.into()])
    }

    /// The best hypothesis, or nothing.
    pub fn best(&self) -> &str {
        self.alternatives.first().map_or("", String::as_str)
    }

    /// Whether no hypothesis has any words.
    pub fn is_blank(&self) -> bool {
        self.alternatives.iter().all(|text| text.trim().is_empty())
    }
}

impl From<Vec<String>> for Heard {
    fn from(alternatives: Vec<String>) -> Self {
        Self { alternatives, doubtful: false }
    }
}
