//! An open menu, five options at a time.

use super::{Ranking, Veto, Words};
use crate::corpus::DialogueLibrary;
use crate::moves::{Heard, Meaning, Move};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How many options a page holds.
pub const PAGE_SIZE: usize = 5;
/// What a menu with no options says.
const FAILURE: &str = "Sorry, I didn't understand that. Cancel, and try saying it another way.";

/// One thing that the player may have meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MenuOption {
    /// Its place, from 1, across pages.
    pub rank: usize,
    /// A sentence that says it.
    pub text: String,
    /// What it means.
    pub meaning: Meaning,
    /// From 0 to 1; a probability under the learned ranker.
    pub confidence: f32,
}

/// What the player sees at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// The best hypothesis.
    pub heard: String,
    /// At most five.
    pub options: Vec<MenuOption>,
    /// Whether there is another page.
    pub more: bool,
    /// Whether rank 1 could be played without asking.
    pub sure: bool,
    /// What to show instead, when there are no options.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// The options for one turn, and how far the player has read.
#[derive(Clone, Debug)]
pub struct Menu {
    library: Arc<DialogueLibrary>,
    heard: Heard,
    ranking: Ranking,
    /// The options of every page reached so far. Later ones have no words yet.
    shown: Vec<MenuOption>,
    page: usize,
}

impl Menu {
    /// A menu open at its first page.
    pub fn new(library: Arc<DialogueLibrary>, heard: Heard, ranking: Ranking) -> Self {
        let mut menu = Self { library, heard, ranking, shown: Vec::new(), page: 0 };
        menu.word_page();
        menu
    }

    fn word_page(&mut self) {
        let unworded = (1..).zip(&self.ranking.candidates).take((self.page + 1) * PAGE_SIZE).skip(self.shown.len());
        self.shown.extend(unworded.map(|(rank, candidate)| {
            let meaning = candidate.meaning.clone();
            let given = match &candidate.words {
                Words::Typical => None,
                Words::Utterance(utterance) => self.library.text_as(*utterance, &meaning),
                Words::Own(text) => Some(text.clone()),
            };
            let text = given
                .or_else(|| self.library.text(self.library.player(), &meaning))
                .unwrap_or_else(|| meaning.to_string());
            MenuOption { rank, text, meaning, confidence: candidate.confidence }
        }));
    }

    /// The page that is open.
    pub fn page(&self) -> Page {
        Page {
            heard: self.heard.best().to_owned(),
            options: self.shown.iter().skip(self.page * PAGE_SIZE).take(PAGE_SIZE).cloned().collect(),
            more: self.has_more(),
            sure: self.is_sure(),
            message: self.shown.is_empty().then(|| FAILURE.to_owned()),
        }
    }

    /// Whether a page follows the open one.
    pub fn has_more(&self) -> bool {
        self.ranking.candidates.len() > (self.page + 1) * PAGE_SIZE
    }

    /// Whether rank 1 could be played without asking.
    pub fn is_sure(&self) -> bool {
        self.ranking.sure && !self.heard.doubtful && !self.shown.is_empty()
    }

    /// Turns to the next page; `None` on the last.
    pub fn more(&mut self) -> Option<Page> {
        self.has_more().then(|| {
            self.page += 1;
            self.word_page();
            self.page()
        })
    }

    /// Turns back a page; `None` on the first.
    pub fn back(&mut self) -> Option<Page> {
        self.page = self.page.checked_sub(1)?;
        Some(self.page())
    }

    /// An option that has been shown.
    pub fn option(&self, rank: usize) -> Option<&MenuOption> {
        self.shown.get(rank.checked_sub(1)?)
    }

    /// The move that choosing a shown option makes.
    pub fn chosen(&self, rank: usize) -> Option<Move> {
        self.option(rank)
            .map(|option| Move::line(self.library.player().clone(), &option.text, Some(option.meaning.clone())))
    }

    /// Every option shown so far.
    pub fn shown(&self) -> &[MenuOption] {
        &self.shown
    }

    /// How many different pages have been open.
    pub fn pages_viewed(&self) -> usize {
        self.shown.len().div_ceil(PAGE_SIZE).max(1)
    }

    /// What the menu answers.
    pub fn heard(&self) -> &Heard {
        &self.heard
    }

    /// Every meaning on offer, shown or not, best first.
    pub fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        self.ranking.candidates.iter().map(|candidate| &candidate.meaning)
    }

    /// Why an option stands where it does.
    pub fn why(&self, rank: usize) -> Option<String> {
        self.ranking.candidates.get(rank.checked_sub(1)?).map(|candidate| candidate.why.to_string())
    }

    /// What was kept off the menu, by whom and why.
    pub fn vetoed(&self) -> &[Veto] {
        &self.ranking.vetoed
    }
}
