//! Gathers the things that can be named, from all of a scenario's files, and sorts them under its nouns.

use super::Quantifier;
use super::lexicon::{Class, Lexeme, Lexicon};
use super::set::{CAPACITY, Set};
use super::written::{Noun, Pronoun, Thing, Written};
use crate::corpus::english::{is_plural, plural, singular};
use crate::moves::{Name, kind_of};
use crate::scenario::Header;
use crate::world::{Bindings, Condition, Facts, RuleReader, Rules, atom};
use indexmap::{IndexMap, IndexSet};

/// The nouns that every scenario has, beside one for each list of slot values.
const PERSON: &str = "person";
const PLACE: &str = "place";

/// A name as it is said: `high street` for `high_street` or `high_street#2`.
pub(crate) fn spoken(name: &str) -> Name {
    kind_of(name).replace('_', " ").into()
}

/// Adds things, then nouns, to an empty lexicon.
pub(super) fn add(lexicon: &mut Lexicon, written: &Written, header: &Header, rules: &Rules, reader: &mut RuleReader) {
    let people = [&header.player, &header.npc].into_iter().chain(&rules.actors);
    let mut members: IndexMap<Name, IndexSet<Name>> = (header.slots.lists().iter())
        .map(|list| (list.name.clone(), list.values.keys().map(|it| spoken(it)).collect()))
        .chain([(PERSON.into(), people.map(|it| spoken(it)).collect())])
        .chain([(PLACE.into(), rules.places.keys().map(|it| spoken(it)).collect())])
        .collect();
    let mut things: IndexSet<Name> = members.values().flatten().cloned().collect();
    things.extend(rules.kinds.keys().chain(written.names.keys().map(|it| it.get_ref())).map(|it| spoken(it)));
    for (name, noun) in &written.nouns {
        let holds = noun.holds.as_ref().map(|text| reader.condition(text));
        let found = holds.map(|holds| satisfying(&holds, &things, rules.initial())).unwrap_or_default();
        let mut own = members.shift_remove(name.get_ref()).unwrap_or_default();
        own.extend(found.into_iter().chain(noun.members.iter().map(|it| spoken(it))));
        things.extend(own.iter().cloned());
        members.insert(name.get_ref().clone(), own);
    }
    // In a logical form, such a name could not be told from the quantifier.
    things.retain(|thing| Quantifier::named(thing).is_none());
    if things.len() > CAPACITY {
        reader.error(0, format!("the scenario names more than {CAPACITY} things"), "list fewer values and kinds");
        things.truncate(CAPACITY);
    }

    let listed = header.slots.lists().iter().flat_map(|list| list.values.keys());
    lexicon.listed = listed.filter_map(|thing| things.get_index_of(&spoken(thing))).collect();
    let plain = Thing::default();
    let named: IndexMap<_, _> = written.names.iter().map(|(name, thing)| (spoken(name.get_ref()), thing)).collect();
    for name in &things {
        let thing = named.get(name).copied().unwrap_or(&plain);
        if let Some(wider) = &thing.sort_of {
            reader.require("thing", wider.get_ref(), wider.span().start, things.iter());
        }
        let listed = header.slots.lists().iter().filter_map(|list| list.values.get(name)).flatten();
        add_thing(lexicon, name, thing, listed.chain(&thing.words));
    }
    // As a noun, a thing takes in its sorts: "what kind of metal?"
    for (id, name) in things.iter().enumerate() {
        let wider: Vec<_> = lexicon.sorts_of(name).filter_map(|wider| things.get_index_of(wider)).collect();
        wider.into_iter().for_each(|wider| lexicon.lexemes[wider].subjects.insert(id));
    }
    for (name, members) in members {
        let subjects: Set = members.iter().filter_map(|thing| things.get_index_of(thing)).collect();
        let noun = written.nouns.iter().find(|(it, _)| *it.get_ref() == name).map(|(_, noun)| noun);
        if name == PERSON {
            lexicon.people = subjects;
        }
        if noun.is_some_and(|noun| noun.open) {
            lexicon.open.add(&subjects);
        }
        add_noun(lexicon, name, subjects, noun);
    }
}

/// The things that a condition holds of: those that it finds by itself, and the known ones that it only tests.
fn satisfying(holds: &Condition, known: &IndexSet<Name>, facts: &Facts) -> Vec<Name> {
    let solutions = holds.solutions(facts, &mut Bindings::default(), 16 * CAPACITY);
    let found = solutions.iter().filter_map(|solution| solution.get("subject")).map(|it| spoken(it));
    let is_member = |thing: &Name| {
        let mut bindings = Bindings::default();
        bindings.set("subject", atom(thing));
        holds.holds(facts, &mut bindings)
    };
    known.iter().cloned().chain(found).filter(is_member).collect()
}

fn add_thing<'a>(lexicon: &mut Lexicon, name: &'a Name, thing: &Thing, others: impl Iterator<Item = &'a String>) {
    let pronoun = match thing.pronoun {
        Some(Pronoun::She) => "she",
        Some(Pronoun::He) => "he",
        Some(Pronoun::They) => "they",
        None if is_plural(name) => "they",
        Some(Pronoun::It) | None => "it",
    };
    let subjects = Set::from_iter([lexicon.lexemes.len()]);
    let mut lexeme = Lexeme { name: name.clone(), subjects, pronoun, ..Lexeme::default() };
    lexeme.definition.sort_of = thing.sort_of.as_ref().map(|it| it.get_ref().clone());
    let id = Some(lexicon.add(lexeme));
    if thing.proper {
        let capitals = name.split(' ').map(super::generation::capitalised).collect::<Vec<_>>();
        lexicon.enter("name.proper", &capitals.join(" "), id, true);
    } else {
        lexicon.enter(if pronoun == "they" { "name.many" } else { "name.one" }, name, id, true);
    }
    for wording in [name.as_str()].into_iter().chain(others.map(String::as_str)) {
        let is_own = wording == name;
        if !is_own {
            lexicon.enter(if is_plural(wording) { "name.many" } else { "name.one" }, wording, id, false);
        }
        if is_plural(wording) {
            lexicon.enter("name.one", singular(wording), id, false);
        } else {
            lexicon.enter("name.counted", &plural(wording), id, is_own);
        }
    }
}

/// A noun that the author did not write has no words: it only restricts.
fn add_noun(lexicon: &mut Lexicon, name: Name, subjects: Set, noun: Option<&Noun>) {
    let id = Some(lexicon.add(Lexeme { name: name.clone(), class: Class::Noun, subjects, ..Lexeme::default() }));
    let Some(noun) = noun else { return };
    lexicon.enter("class.one", &name, id, true);
    lexicon.enter("class.many", &noun.plural.clone().unwrap_or_else(|| plural(&name)), id, true);
    for wording in &noun.words {
        lexicon.enter("class.one", wording, id, false);
        lexicon.enter("class.many", &plural(wording), id, false);
    }
    noun.purposes.iter().for_each(|wording| lexicon.enter("purpose", wording, id, false));
}
