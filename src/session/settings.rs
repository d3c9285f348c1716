use super::SessionError;
use crate::compile::Compiled;
use crate::menu::{Condition, Ranker};
use serde::{Deserialize, Serialize};

/// How a game is set up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// What the menu may go by.
    pub condition: Condition,
    /// How the menu is ranked.
    pub ranker: Ranker,
    /// The same seed and inputs give the same game.
    pub seed: u64,
    /// Who is playing, for the record.
    pub participant: Option<String>,
    /// Whether the planner plays the NPC. If not, the caller reports her moves.
    pub npc: bool,
    /// Whether it is a story evening. [`Self::check`] says whether it can be.
    pub story: bool,
}

impl Settings {
    /// Refuses a story evening in a scenario that has no story, or no policy for it.
    pub fn check(&self, compiled: &Compiled) -> Result<(), SessionError> {
        Ok(self.story.then(|| compiled.story()).transpose().map(drop)?)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            condition: Condition::default(),
            ranker: Ranker::default(),
            seed: 0,
            participant: None,
            npc: true,
            story: false,
        }
    }
}
