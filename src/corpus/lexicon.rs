//! The action lexicon: moves as tokens, with what the logs show about each.

use super::Examples;
use crate::moves::{Action, Move, Name};
use crate::world::Rules;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// A position in the [`Lexicon`].
pub type TokenId = u32;

/// A move without its particulars: a line is its signature set, an action its verb and the classes of its objects.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Token {
    /// Who moves.
    pub actor: Name,
    /// The signature set or verb. Empty for a line that is like no other.
    pub name: Name,
    /// For an action, the classes of its object and target.
    pub classes: Option<Vec<Name>>,
}

impl Token {
    /// One part of a line.
    pub fn line(actor: &Name, name: &Name) -> Self {
        Self { actor: actor.clone(), name: name.clone(), classes: None }
    }

    /// An action.
    pub fn deed(actor: &Name, action: &Action, rules: &Rules) -> Self {
        let classes = action.arguments().map(|thing| rules.class_of(thing).into()).collect();
        Self { actor: actor.clone(), name: action.verb.clone(), classes: Some(classes) }
    }

    /// A move's tokens: each part of its line, then its action.
    pub fn all_of(played: &Move, rules: &Rules) -> Vec<Self> {
        let lines = played.parts().iter().map(|part| Self::line(&played.actor, &part.name));
        let mut tokens: Vec<_> =
            lines.chain(played.action.iter().map(|it| Self::deed(&played.actor, it, rules))).collect();
        if tokens.is_empty() {
            tokens.push(Self::line(&played.actor, &Name::default()));
        }
        tokens
    }
}

impl std::fmt::Display for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.actor, self.name)?;
        self.classes.iter().flatten().try_for_each(|class| write!(f, " {class}"))
    }
}

/// What the logs show about one token.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// How many rows have it.
    pub count: u32,
    /// Whether any row or phrase with it may be imitated.
    pub imitable: bool,
    /// Whether any row with it belongs to an event.
    pub in_events: bool,
    /// Its wordings that end in a question mark, less those that do not.
    pub asking: i32,
    /// How many of its rows answer the line before.
    pub answering: u32,
    /// The sets of slots that it is said with.
    pub shapes: Vec<Vec<Name>>,
    /// What it was answered with.
    pub replies: Examples,
    /// How many of its rows caused a later one.
    pub causing: u32,
    /// The moves that it caused.
    pub effects: Examples,
    /// How many of its rows refer to an earlier one.
    pub referring: u32,
    /// How many of those name a thing that the earlier row acted on.
    pub referring_by_name: u32,
    /// The tokens that it referred to.
    pub referents: Vec<TokenId>,
    /// For an action, the facts that it used up and brought about every time that it was replayed.
    pub conditions: Option<(Vec<String>, Vec<String>)>,
}

impl Entry {
    /// Whether it usually waits for an answer.
    pub fn is_question(&self) -> bool {
        self.asking > 0
    }

    /// Whether the logs say it mostly in answer to something.
    pub fn is_answer(&self) -> bool {
        self.answering * 4 > self.count * 3
    }

    /// Whether it usually sets off a later move.
    pub fn is_cause(&self) -> bool {
        self.causing * 2 > self.count
    }

    /// Whether it usually speaks of an earlier move.
    pub fn is_reference(&self) -> bool {
        self.referring * 2 > self.count
    }
}

/// Every token of a corpus.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lexicon(IndexMap<Token, Entry, FxBuildHasher>);

impl Lexicon {
    /// A token's position, if the corpus has it.
    pub fn id(&self, token: &Token) -> Option<TokenId> {
        self.0.get_index_of(token).map(|index| index as TokenId)
    }

    /// The token at a position, with its entry.
    pub fn get(&self, id: TokenId) -> Option<(&Token, &Entry)> {
        self.0.get_index(id as usize)
    }

    /// A token's entry, if the corpus has it.
    pub fn entry(&self, token: &Token) -> Option<&Entry> {
        self.0.get(token)
    }

    /// Every token with its entry.
    pub fn iter(&self) -> impl Iterator<Item = (&Token, &Entry)> {
        self.0.iter()
    }

    pub(super) fn add(&mut self, token: Token) -> (TokenId, &mut Entry) {
        let entry = self.0.entry(token);
        (entry.index() as TokenId, entry.or_default())
    }

    pub(super) fn entry_mut(&mut self, id: TokenId) -> &mut Entry {
        &mut self.0[id as usize]
    }
}
