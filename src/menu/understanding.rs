//! Everything that is compiled from a scenario to understand its player.

use super::completions::{Completer, Completion};
use super::learned::LearnedMenu;
use super::live::LiveMenu;
use super::paper::PaperRanker;
use super::parsed::Parsed;
use super::{Condition, Menu, Ranker};
use crate::context::Situation;
use crate::corpus::{DialogueLibrary, Openings};
use crate::grammar::Grammar;
use crate::moves::{Heard, Meaning, Name};
use crate::scenario::Scenario;
use crate::search::{IndexError, KeyWordIndex, LearnedRanker, Memory, Query, SentenceEncoder};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Turns what was heard into a menu.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Understanding {
    library: Arc<DialogueLibrary>,
    index: KeyWordIndex,
    learned: LearnedRanker,
    openings: Openings,
    #[serde(skip)]
    grammar: Option<Arc<Grammar>>,
}

impl Understanding {
    /// Compiles a scenario. `signs` holds what [`Situation::signs`] gave before each row, by log and row.
    pub fn train(scenario: &Scenario, signs: &[Vec<Vec<Name>>]) -> Result<Self, IndexError> {
        Self::train_with(Arc::new(DialogueLibrary::new(scenario)), scenario, signs, || None)
    }

    /// The same, for a caller that has already built the scenario's library, to label its rows, and that
    /// may have a sentence encoder to lend.
    pub fn train_with(
        library: Arc<DialogueLibrary>,
        scenario: &Scenario,
        signs: &[Vec<Vec<Name>>],
        encoder: impl FnOnce() -> Option<Arc<dyn SentenceEncoder>>,
    ) -> Result<Self, IndexError> {
        Ok(Self {
            index: KeyWordIndex::new(&library)?,
            learned: LearnedRanker::train(scenario, signs, &library, encoder),
            openings: Openings::new(&library),
            grammar: None,
            library,
        })
    }

    /// After it is read from storage, gives it back the sentence encoder, if it has a use for one.
    pub fn restore_encoder(&mut self, encoder: impl FnOnce() -> Option<Arc<dyn SentenceEncoder>>) {
        self.learned.restore_encoder(encoder);
    }

    /// Gives it the scenario's grammar, which is never stored, as a second interpreter for the learned ranker.
    pub fn set_grammar(&mut self, grammar: Option<Arc<Grammar>>) {
        self.grammar = grammar;
    }

    fn parsed<'a>(&'a self, situation: Option<&'a dyn Situation>) -> Option<Parsed<'a>> {
        Some(Parsed::new(self.grammar.as_ref()?, &self.library, situation))
    }

    /// The dialogue library.
    pub fn library(&self) -> &Arc<DialogueLibrary> {
        &self.library
    }

    /// What the player is likely to mean before they have said a word, with its probability.
    pub fn expectations(&self, situation: &dyn Situation) -> Vec<(Meaning, f32)> {
        let signs = situation.signs();
        let query = Query { situation: Some((situation.history(), &signs)), ..Query::default() };
        let interpretations = self.learned.interpret(&self.library, query, Vec::new);
        interpretations.into_iter().map(|it| (it.meaning, it.probability)).collect()
    }

    /// Whole sentences that begin with `text` and that the menu is sure to understand, best first. `expected` holds
    /// the situation's [`Self::expectations`], which last for many keystrokes.
    pub fn complete(
        &self,
        text: &str,
        ranker: Ranker,
        situation: Option<&dyn Situation>,
        expected: &[(Meaning, f32)],
    ) -> Vec<Completion> {
        let parsed = (ranker == Ranker::Learned).then(|| self.parsed(situation)).flatten();
        let doubter = Some(&self.learned).filter(|learned| ranker == Ranker::Learned && learned.is_recorded());
        Completer { library: &self.library, openings: &self.openings, parsed, doubter, situation, expected }
            .complete(text)
    }

    /// The menu for one turn of the player's.
    pub fn menu(&self, heard: &Heard, condition: Condition, ranker: Ranker, situation: &dyn Situation) -> Menu {
        self.menu_with(heard, condition, ranker, situation, &Memory::default())
    }

    /// The same, with the player's past choices swaying the learned ranker.
    pub fn menu_with(
        &self,
        heard: &Heard,
        condition: Condition,
        ranker: Ranker,
        situation: &dyn Situation,
        memory: &Memory,
    ) -> Menu {
        let paper = || PaperRanker::new(&self.library, &self.index, heard, condition).rank(condition, situation);
        let mut ranking = match ranker {
            Ranker::Paper => paper(),
            Ranker::Learned => {
                let menu = LearnedMenu::new(&self.library, &self.index, heard, condition, situation);
                let mut ranking = menu.rank(&self.learned, memory);
                if let Some(parsed) = (!menu.alternatives.is_empty()).then(|| self.parsed(menu.situation)).flatten() {
                    parsed.admit(&mut ranking, menu.alternatives);
                }
                // If critics forbid all that it thought of, the paper's ranker has a last resort.
                if ranking.candidates.is_empty() { paper() } else { ranking }
            }
        };
        let alternatives = if condition.uses_text() { heard.alternatives.as_slice() } else { &[] };
        LiveMenu { library: &self.library, alternatives, condition, ranker }.admit(&mut ranking, situation);
        Menu::new(Arc::clone(&self.library), heard.clone(), ranking)
    }
}
