//! The scenario's words: what each means, what it can sensibly be said of, and the ways to say it.

use super::set::Set;
use super::tokens;
use super::{LogicalForm, Quantifier, Slot};
use crate::moves::Name;
use crate::world::{Condition, Effect};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A word as it is matched: its place among all the words that the grammar knows.
pub(super) type Symbol = usize;
/// A lexeme's place in the lexicon. Things come first, so that a thing's is also its number in a [`Set`].
pub(crate) type LexemeId = usize;

/// The verb of "where is ...?", which stands for all the scenario's verbs of place.
pub(crate) const WHERE: &str = "where";
/// The subject of "I don't know about the rest".
pub(crate) const REST: &str = "rest";

/// How many `sort_of` links are followed, since they may go round in a circle.
const MAX_SORTS: usize = 8;

/// What sort of word a lexeme is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    /// The name of one thing or person.
    #[default]
    Thing,
    /// A common noun, for a set of things.
    Noun,
    Adjective,
    Verb,
}

/// What a verb's object is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Takes {
    #[default]
    Nothing,
    Thing,
    Amount,
}

/// One meaning, with its selectional restrictions.
#[derive(Debug, Default)]
pub(crate) struct Lexeme {
    pub name: Name,
    pub class: Class,
    /// A noun's members, or what an adjective or verb can be said of.
    pub subjects: Set,
    /// What can be a verb's object.
    pub objects: Set,
    pub definition: Definition,
    /// The features that using it sets.
    pub(super) traits: Vec<(&'static str, &'static str)>,
    /// The pronoun that stands for a thing: `it`, `they`, `she` or `he`.
    pub(super) pronoun: &'static str,
    pub(super) entries: Vec<usize>,
}

/// What a word says about the facts. Conditions and effects see `$subject` and `$object`.
#[derive(Debug, Default)]
pub(crate) struct Definition {
    pub takes: Takes,
    pub holds: Option<Condition>,
    /// When a failure of `holds` is a "no" and not an "I don't know"; always, if there is none.
    pub known: Option<Condition>,
    /// The facts that a believed statement makes true, and that its denial makes false.
    pub asserts: Vec<Effect>,
    /// The reverse.
    pub denies: Vec<Effect>,
    /// An adjective is true of what has none of these things.
    pub without: Vec<Name>,
    /// The verb whose amount an adjective measures, and whether more of the adjective is a lower amount.
    pub scale: Option<(Name, bool)>,
    /// Statements that explain a "no", each with the condition that fills its `$variables`.
    pub because: Vec<(Condition, LogicalForm)>,
    /// The facts say nothing of it: it is true only by somebody's word.
    pub is_hearsay: bool,
    /// A thing that is a sort of another: whatever has this has that.
    pub sort_of: Option<Name>,
    /// The tense or modal that a verb always has.
    pub always: Option<(Slot, &'static str)>,
    /// A verb says where its subject is.
    pub is_place: bool,
    /// Each solution of a verb's `holds` is one more of its object.
    pub is_counted: bool,
}

/// One way to say a lexeme, in one inflection.
#[derive(Debug)]
pub(super) struct Entry {
    pub category: usize,
    pub symbols: Vec<Symbol>,
    pub text: Name,
    pub lexeme: Option<LexemeId>,
    /// It is the wording that the author put first.
    pub is_preferred: bool,
}

/// The entries that can stand in one place in a production.
#[derive(Debug, Default)]
pub(super) struct Category {
    /// The first entry of each lexeme, which is the one that is said.
    pub said: Vec<usize>,
    /// Those of no words, such as a verb that is only "be".
    pub silent: Vec<usize>,
}

/// Every word of the grammar's and of the scenario's.
#[derive(Debug, Default)]
pub(crate) struct Lexicon {
    pub lexemes: Vec<Lexeme>,
    /// The people.
    pub people: Set,
    /// What "what" and "anything" range over when no verb says otherwise.
    pub usual: Option<LexemeId>,
    /// The verb that "with" and "without" stand for.
    pub with: Option<LexemeId>,
    /// The verb whose amount "under ten" is about.
    pub measure: Option<LexemeId>,
    /// What it takes for a thing to be there to be had.
    pub there: Option<LexemeId>,
    /// The things among which an unknown word is taken to be.
    pub(super) open: Set,
    /// The things that are values of the scenario's slots.
    pub(super) listed: Set,
    /// What is written before an amount, in place of its unit.
    pub(super) sign: Option<Name>,
    pub(super) symbols: IndexSet<Name, FxBuildHasher>,
    pub(super) entries: Vec<Entry>,
    pub(super) categories: IndexMap<Name, Category>,
    /// The entries that begin with each symbol.
    pub(super) beginning: FxHashMap<Symbol, Vec<usize>>,
    /// Words and phrases that add nothing, wherever they come.
    pub(super) fillers: Vec<Vec<Name>>,
    ids: FxHashMap<Class, FxHashMap<Name, LexemeId>>,
}

impl Lexicon {
    /// The lexeme of a class that has this name.
    pub fn id(&self, class: Class, name: &str) -> Option<LexemeId> {
        self.ids.get(&class)?.get(name).copied()
    }

    /// The same, as the lexeme itself.
    pub fn find(&self, class: Class, name: &str) -> Option<&Lexeme> {
        self.lexemes.get(self.id(class, name)?)
    }

    /// The lexeme that a value names in a slot.
    pub fn id_in(&self, slot: Slot, value: &str) -> Option<LexemeId> {
        use Slot::*;
        match slot {
            Verb => self.id(Class::Verb, value),
            Is | Adjective | Most | More => self.id(Class::Adjective, value),
            Kind => self.id(Class::Noun, value).or_else(|| self.id(Class::Thing, value)),
            Subject | Object | Than | Among | Except | With | Without => self.id(Class::Thing, value),
            _ => None,
        }
    }

    /// Whether a value is a word that the scenario does not have, taken for the name of something.
    pub fn is_unknown(&self, slot: Slot, value: &str) -> bool {
        let is_word = value.starts_with(char::is_alphabetic) && Quantifier::named(value).is_none();
        matches!(slot, Slot::Object | Slot::With | Slot::Without) && is_word && self.id_in(slot, value).is_none()
    }

    /// The lexeme with an id, if there is an id.
    pub fn get(&self, id: Option<LexemeId>) -> Option<&Lexeme> {
        self.lexemes.get(id?)
    }

    /// A thing, then each thing that it is a sort of.
    pub fn sorts_of<'a>(&'a self, thing: &'a str) -> impl Iterator<Item = &'a str> {
        let wider = |thing: &&str| self.find(Class::Thing, thing)?.definition.sort_of.as_deref();
        std::iter::successors(Some(thing), wider).take(MAX_SORTS)
    }

    /// The names of the things in a set, in the scenario's order.
    pub fn things_in(&self, set: Set) -> impl Iterator<Item = &Name> {
        let things = set.numbers().map_while(|id| self.lexemes.get(id).filter(|it| it.class == Class::Thing));
        things.map(|thing| &thing.name)
    }

    pub(super) fn add(&mut self, lexeme: Lexeme) -> LexemeId {
        let id = self.lexemes.len();
        self.ids.entry(lexeme.class).or_default().insert(lexeme.name.clone(), id);
        self.lexemes.push(lexeme);
        id
    }

    pub(super) fn symbol(&mut self, word: Name) -> Symbol {
        self.symbols.insert_full(word).0
    }

    pub(super) fn category(&mut self, name: &str) -> usize {
        let entry = self.categories.entry(name.into());
        let index = entry.index();
        entry.or_default();
        index
    }

    /// Adds a way to say a lexeme, or a word such as a unit that fills no slot.
    pub(super) fn enter(&mut self, category: &str, text: &str, lexeme: Option<LexemeId>, is_preferred: bool) {
        let symbols: Vec<_> = tokens::split(text).into_iter().map(|word| self.symbol(word.text)).collect();
        let (category, id) = (self.category(category), self.entries.len());
        let siblings = self.get(lexeme).map_or(&[][..], |lexeme| &lexeme.entries);
        let mut alike = siblings.iter().map(|id| &self.entries[*id]).filter(|entry| entry.category == category);
        let is_first = if lexeme.is_some() { alike.clone().next().is_none() } else { is_preferred };
        if alike.any(|entry| entry.symbols == symbols) {
            return;
        }
        self.categories[category].said.extend(is_first.then_some(id));
        match symbols.first() {
            Some(first) => self.beginning.entry(*first).or_default().push(id),
            None => self.categories[category].silent.push(id),
        }
        if let Some(lexeme) = lexeme {
            self.lexemes[lexeme].entries.push(id);
        }
        self.entries.push(Entry { category, symbols, text: text.into(), lexeme, is_preferred });
    }

    /// The entries that begin with a symbol.
    pub(super) fn entries_from(&self, symbol: Symbol) -> &[usize] {
        self.beginning.get(&symbol).map_or(&[], Vec::as_slice)
    }
}

/// The numbers that stand for a word, a category, any number and any unknown word among the beginnings of a phrase.
pub(super) mod beginning {
    const WORDS: usize = crate::grammar::set::CAPACITY - 128;
    pub const NUMBER: usize = WORDS;
    pub const UNKNOWN: usize = WORDS + 1;

    pub fn word(symbol: super::Symbol) -> usize {
        symbol % WORDS
    }

    pub fn category(category: usize) -> usize {
        WORDS + 2 + category
    }
}
