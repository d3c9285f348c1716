//! The shape of `language.toml`.

use crate::moves::Name;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

pub(super) type Text = Spanned<String>;
pub(super) type Reference = Spanned<Name>;
pub(super) type Map<T> = IndexMap<Spanned<Name>, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Written {
    pub usual: Option<Reference>,
    pub with: Option<Reference>,
    pub fillers: Vec<String>,
    pub portions: Vec<String>,
    pub amounts: Option<Amounts>,
    pub irregular: IndexMap<String, (String, String)>,
    pub terms: IndexMap<Name, Text>,
    pub there: Option<Predicate>,
    pub names: Map<Thing>,
    pub nouns: Map<Noun>,
    pub adjectives: Map<Predicate>,
    pub verbs: Map<Predicate>,
    pub quips: Vec<Quip>,
    pub meanings: IndexMap<Text, Equivalents>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Amounts {
    pub verb: Reference,
    pub words: Vec<String>,
    pub sign: Option<Name>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Thing {
    pub words: Vec<String>,
    pub pronoun: Option<Pronoun>,
    pub proper: bool,
    pub sort_of: Option<Reference>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pronoun {
    It,
    They,
    She,
    He,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Noun {
    pub words: Vec<String>,
    pub plural: Option<String>,
    pub purposes: Vec<String>,
    pub holds: Option<Text>,
    pub members: Vec<Name>,
    pub open: bool,
}

/// An adjective or a verb.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Predicate {
    pub words: Vec<String>,
    pub converse: Vec<String>,
    pub nouns: Vec<String>,
    pub comparatives: Vec<String>,
    pub superlatives: Vec<String>,
    pub subject: Vec<Reference>,
    pub object: Vec<Reference>,
    pub amount: bool,
    pub only: Option<Only>,
    pub place: bool,
    pub counted: bool,
    pub holds: Option<Text>,
    pub known: Option<Text>,
    pub asserts: Vec<Text>,
    pub denies: Vec<Text>,
    pub without: Vec<Reference>,
    pub high: Option<Reference>,
    pub low: Option<Reference>,
    pub because: Vec<Text>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Only {
    Past,
    Can,
    Command,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Quip {
    pub by: Reference,
    pub means: Text,
    pub say: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Equivalents {
    pub same: Vec<Text>,
    pub asks: Vec<Text>,
}
