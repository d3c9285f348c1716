//! Reads a scenario's verbs and adjectives into the lexicon.

use super::inflection::{VERB_FORMS, degree, verb_forms};
use super::lexicon::{Class, Definition, Lexeme, LexemeId, Lexicon, Takes, WHERE};
use super::set::Set;
use super::written::{Only, Predicate, Reference, Text, Written};
use super::{LogicalForm, Slot};
use crate::corpus::plural;
use crate::moves::{Name, Part};
use crate::world::{Condition, RuleReader};
use toml::Spanned;

/// Adds to a lexicon that has its things and nouns.
pub(super) struct PredicateReader<'a, 'r> {
    pub lexicon: &'a mut Lexicon,
    pub written: &'a Written,
    pub reader: &'a mut RuleReader<'r>,
}

impl PredicateReader<'_, '_> {
    pub fn add_all(&mut self) {
        let written = self.written;
        for (name, verb) in &written.verbs {
            let id = self.add(name, Class::Verb, verb);
            self.enter_verb(id, name.get_ref(), verb);
        }
        let places = self.lexicon.lexemes.iter().filter(|verb| verb.definition.is_place);
        let mut anywhere = Lexeme { name: WHERE.into(), class: Class::Verb, ..Lexeme::default() };
        places.for_each(|verb| anywhere.subjects.add(&verb.subjects));
        self.lexicon.add(anywhere);

        self.lexicon.usual = written.usual.as_ref().and_then(|noun| self.find(Class::Noun, noun));
        self.lexicon.with = written.with.as_ref().and_then(|verb| self.find(Class::Verb, verb));
        if let Some(with) = self.lexicon.with {
            self.lexicon.enter("with", "", Some(with), true);
        }
        if let Some(amounts) = &written.amounts {
            (self.lexicon.measure, self.lexicon.sign) = (self.find(Class::Verb, &amounts.verb), amounts.sign.clone());
            for (at, unit) in amounts.words.iter().enumerate() {
                self.lexicon.enter("unit", &plural(unit), None, at == 0);
                self.lexicon.enter("unit", unit, None, false);
            }
        }
        for portion in written.portions.iter().flat_map(|portion| [portion.clone(), plural(portion)]) {
            self.lexicon.enter("portion", &portion, None, false);
        }
        if let Some(there) = &written.there {
            // No verb can have this name, so that no form can.
            self.lexicon.there = Some(self.add(&Spanned::new(0..0, Name::default()), Class::Verb, there));
            for (at, wording) in there.words.iter().enumerate() {
                self.enter_wording("offer", wording, None, at == 0);
            }
        }
        for (name, adjective) in &written.adjectives {
            let id = self.add(name, Class::Adjective, adjective);
            self.enter_adjective(id, name.get_ref(), adjective);
        }
    }

    fn find(&mut self, class: Class, name: &Reference) -> Option<LexemeId> {
        let known = self.lexicon.lexemes.iter().filter(|it| it.class == class).map(|it| &it.name);
        self.reader.require(&format!("{class:?}").to_lowercase(), name.get_ref(), name.span().start, known);
        self.lexicon.id(class, name.get_ref())
    }

    /// The members of some nouns, and some things by name.
    fn things(&mut self, names: &[Reference]) -> Set {
        let mut things = Set::default();
        for name in names {
            let id = self.lexicon.id_in(Slot::Kind, name.get_ref()).or_else(|| self.find(Class::Noun, name));
            things.add(&self.lexicon.get(id).map(|it| it.subjects).unwrap_or_default());
        }
        things
    }

    fn add(&mut self, name: &Reference, class: Class, written: &Predicate) -> LexemeId {
        if written.subject.is_empty() {
            let problem = "a verb or adjective must say what it can be said of";
            self.reader.error(name.span().start, problem, "add `subject = [\"NOUN\"]`");
        }
        if name.get_ref().contains(['(', ')', ';', '=']) {
            self.reader.error(name.span().start, "this name cannot be written in a meaning", "leave out ( ) ; and =");
        }
        let (subjects, objects) = (self.things(&written.subject), self.things(&written.object));
        let definition = self.definition(name, written);
        let mut traits = Vec::new();
        if class == Class::Verb {
            let takes = match definition.takes {
                Takes::Nothing => "nothing",
                Takes::Thing => "thing",
                Takes::Amount => "amount",
            };
            let yes_if = |is_so| if is_so { "yes" } else { "no" };
            traits.extend([
                ("takes", takes),
                ("imperative", yes_if(written.only == Some(Only::Command))),
                ("counted", yes_if(written.counted)),
                ("stuff", yes_if(self.lexicon.open.includes(&objects))),
                // Things of an open sort are stuffs, which take no article.
                ("object.bare", yes_if(self.lexicon.open.includes(&objects))),
            ]);
            traits.extend(definition.always.map(|(_, time)| ("time", time)));
        }
        let name = name.get_ref().clone();
        self.lexicon.add(Lexeme { name, class, subjects, objects, definition, traits, ..Lexeme::default() })
    }

    fn definition(&mut self, name: &Reference, written: &Predicate) -> Definition {
        let takes = match (written.amount, written.object.is_empty()) {
            (true, _) => Takes::Amount,
            (false, true) => Takes::Nothing,
            (false, false) => Takes::Thing,
        };
        let scale =
            written.high.iter().map(|verb| (verb, false)).chain(written.low.iter().map(|verb| (verb, true))).next();
        let scale =
            scale.and_then(|(verb, is_low)| self.find(Class::Verb, verb).map(|_| (verb.get_ref().clone(), is_low)));
        let without = written.without.iter().filter(|thing| self.find(Class::Thing, thing).is_some());
        let mut definition = Definition {
            takes,
            without: without.map(|thing| thing.get_ref().clone()).collect(),
            scale,
            asserts: self.reader.effects(&written.asserts),
            denies: self.reader.effects(&written.denies),
            holds: written.holds.as_ref().map(|text| self.reader.condition(text)),
            known: written.known.as_ref().map(|text| self.reader.condition(text)),
            because: written.because.iter().filter_map(|text| self.reason(text)).collect(),
            always: match written.only {
                Some(Only::Past) => Some((Slot::Tense, "past")),
                Some(Only::Can) => Some((Slot::Modal, "can")),
                Some(Only::Command) | None => None,
            },
            is_place: written.place,
            is_counted: written.counted,
            ..Definition::default()
        };
        if definition.holds.is_none() && definition.without.is_empty() && definition.scale.is_none() {
            let word: String = name.get_ref().chars().map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
            let object = if takes == Takes::Nothing { "" } else { ".$object" };
            let fact = Spanned::new(name.span(), format!("told.$subject._{word}{object}"));
            definition.asserts.extend(self.reader.effects(std::slice::from_ref(&fact)));
            definition.holds = Some(self.reader.condition(&fact));
            definition.known = Some(Condition::Any(Vec::new()));
            definition.is_hearsay = true;
        }
        definition
    }

    /// Reads `CONDITION: FORM`.
    fn reason(&mut self, text: &Text) -> Option<(Condition, LogicalForm)> {
        let (when, form) = text.get_ref().rsplit_once(':').unwrap_or_default();
        let Some(form) = form.parse::<Part>().ok().and_then(|part| LogicalForm::from_part(&part)) else {
            let fix = "write `CONDITION: state(subject=$subject; is=ADJECTIVE)`";
            self.reader.error(text.span().start, "this is not a condition and a logical form", fix);
            return None;
        };
        Some((self.reader.condition(&Spanned::new(text.span(), when.to_owned())), form))
    }

    fn enter_verb(&mut self, id: LexemeId, name: &str, verb: &Predicate) {
        let own = [name.to_owned()];
        for (at, wording) in (if verb.words.is_empty() { &own } else { &verb.words[..] }).iter().enumerate() {
            self.enter_wording("subject", wording, Some(id), at == 0);
        }
        verb.converse.iter().for_each(|wording| self.enter_wording("object", wording, Some(id), false));
        for noun in &verb.nouns {
            self.lexicon.enter("role", noun, Some(id), false);
            self.lexicon.enter("role", &plural(noun), Some(id), false);
        }
    }

    /// `role` is that of the wording's grammatical subject.
    fn enter_wording(&mut self, role: &str, wording: &str, id: Option<LexemeId>, is_preferred: bool) {
        if wording == "be" {
            self.lexicon.enter("bare", "", id, is_preferred);
        } else if let Some(link) = wording.strip_prefix("be ") {
            self.lexicon.enter(&format!("{role}.link"), link, id, is_preferred);
        } else {
            for (form, text) in VERB_FORMS.iter().zip(verb_forms(wording, &self.written.irregular)) {
                self.lexicon.enter(&format!("{role}.{form}"), &text, id, is_preferred);
            }
        }
    }

    fn enter_adjective(&mut self, id: LexemeId, name: &str, adjective: &Predicate) {
        let (lexicon, lexeme) = (&mut *self.lexicon, Some(id));
        let wordings = || [name].into_iter().chain(adjective.words.iter().map(String::as_str));
        wordings().for_each(|wording| lexicon.enter("adjective", wording, lexeme, wording == name));
        let Some((verb, is_low)) = lexicon.lexemes[id].definition.scale.clone() else { return };
        let verb = lexicon.id(Class::Verb, &verb);
        wordings().for_each(|wording| lexicon.enter("degree", wording, verb, false));
        let degrees = [
            ("comparative", &adjective.comparatives, "er", "more"),
            ("superlative", &adjective.superlatives, "est", "most"),
        ];
        for (category, others, ending, adverb) in degrees {
            let regular =
                wordings().flat_map(|wording| [degree(wording, ending, adverb), format!("{adverb} {wording}")]);
            for (at, text) in regular.chain(others.iter().cloned()).enumerate() {
                lexicon.enter(category, &text, lexeme, at == 0);
            }
        }
        // What "costs more" and "costs the least" stand for.
        let extreme = if is_low { "lowest" } else { "highest" };
        if verb == lexicon.measure && !lexicon.categories.contains_key(extreme) {
            lexicon.enter(extreme, "", lexeme, false);
        }
    }
}
