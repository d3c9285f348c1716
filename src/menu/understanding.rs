//! Everything that is compiled from a scenario to understand its player.

use super::paper::PaperRanker;
use super::{Condition, Menu, Ranker};
use crate::context::Situation;
use crate::corpus::DialogueLibrary;
use crate::moves::{Heard, Name};
use crate::scenario::Scenario;
use crate::search::{IndexError, KeyWordIndex};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Turns what was heard into a menu.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Understanding {
    library: Arc<DialogueLibrary>,
    index: KeyWordIndex,
}

impl Understanding {
    /// Compiles a scenario. `signs` holds what [`Situation::signs`] gave before each row, by log and row.
    pub fn train(scenario: &Scenario, signs: &[Vec<Vec<Name>>]) -> Result<Self, IndexError> {
        Self::train_with(Arc::new(DialogueLibrary::new(scenario)), scenario, signs)
    }

    /// The same, for a caller that has already built the scenario's library, to label its rows.
    pub fn train_with(
        library: Arc<DialogueLibrary>,
        _scenario: &Scenario,
        _signs: &[Vec<Vec<Name>>],
    ) -> Result<Self, IndexError> {
        Ok(Self { index: KeyWordIndex::new(&library)?, library })
    }

    /// The dialogue library.
    pub fn library(&self) -> &Arc<DialogueLibrary> {
        &self.library
    }

    /// The menu for one turn of the player's.
    pub fn menu(&self, heard: &Heard, condition: Condition, ranker: Ranker, situation: &dyn Situation) -> Menu {
        let ranking = match ranker {
            Ranker::Learned | Ranker::Paper => {
                PaperRanker::new(&self.library, &self.index, heard, condition).rank(condition, situation)
            }
        };
        Menu::new(Arc::clone(&self.library), heard.clone(), ranking)
    }
}
