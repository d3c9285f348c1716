//! Selectional restrictions: whether the words of a clause can be about the same things.

use super::lexicon::{Class, LexemeId, Lexicon, REST};
use super::set::Set;
use super::{LogicalForm, Quantifier, Slot};

/// A slot with its value, and the lexeme that this names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Filled<'a> {
    pub slot: Slot,
    pub value: &'a str,
    pub lexeme: Option<LexemeId>,
}

/// The slots that say something of the subject or narrow a description.
const PREDICATES: [Slot; 13] = {
    use Slot::*;
    [Verb, Is, Kind, Adjective, Most, More, Except, With, Without, Under, Over, Upto, Atleast]
};

/// A clause, or as much of one as has been read.
#[derive(Clone, Copy)]
pub(super) struct Clause<'a> {
    pub lexicon: &'a Lexicon,
    pub filled: &'a [Filled<'a>],
}

impl Clause<'_> {
    fn quantifier(&self, role: Slot) -> Option<Quantifier> {
        Quantifier::named(self.filled.iter().find(|it| it.slot == role && it.lexeme.is_none())?.value)
    }

    fn has(&self, slots: &[Slot]) -> bool {
        self.filled.iter().any(|it| slots.contains(&it.slot))
    }

    /// The role that nouns and their modifiers are about.
    fn described(&self) -> Slot {
        if self.quantifier(Slot::Object).is_some() { Slot::Object } else { Slot::Subject }
    }

    /// The things that could stand in a slot, given the other words.
    pub fn range(&self, slot: Slot) -> Set {
        let Self { lexicon, filled } = *self;
        let (described, with) = (self.described(), lexicon.get(lexicon.with));
        let role = match slot {
            Slot::With | Slot::Without => return with.map(|verb| verb.objects).unwrap_or_default(),
            Slot::Subject | Slot::Object => slot,
            _ => described,
        };
        let quantifier = self.quantifier(role);
        let mut range = if is_personal(quantifier) { lexicon.people } else { Set::ALL };
        for it in filled {
            let lexeme = match it.slot {
                Slot::With | Slot::Without => with,
                bound if Slot::BOUNDS.contains(&bound) && !self.has_amount_verb() => lexicon.get(lexicon.measure),
                Slot::Verb | Slot::Is | Slot::Kind | Slot::Adjective | Slot::Most | Slot::More => {
                    lexicon.get(it.lexeme)
                }
                _ => continue,
            };
            let Some(lexeme) = lexeme else { return Set::default() };
            match it.slot {
                Slot::Verb if role == Slot::Object => range.keep(&lexeme.objects),
                Slot::Verb | Slot::Is if role == Slot::Subject => range.keep(&lexeme.subjects),
                Slot::Verb | Slot::Is => {}
                _ if role != described => {}
                // "Is the lamp a tool?" is a fair question even if it is none.
                Slot::Kind if quantifier.is_none() => {
                    let mut fair = lexeme.subjects;
                    fair.add(
                        &lexicon
                            .get(lexicon.usual)
                            .map(|it| it.subjects)
                            .filter(|it| it.meets(&fair))
                            .unwrap_or_default(),
                    );
                    range.keep(&fair);
                }
                _ => range.keep(&lexeme.subjects),
            }
        }
        range
    }

    fn takes_stuff(&self) -> bool {
        self.has(&[Slot::With, Slot::Without]) || self.lexicon.open.includes(&self.range(Slot::Object))
    }

    fn has_amount_verb(&self) -> bool {
        let mut verbs =
            self.filled.iter().filter(|it| it.slot == Slot::Verb).filter_map(|it| self.lexicon.get(it.lexeme));
        verbs.any(|verb| verb.definition.takes == super::Takes::Amount)
    }

    /// Whether it can still become a sensible clause.
    pub fn is_sensible(&self) -> bool {
        let subjects = self.range(Slot::Subject);
        let fits = |(at, it): (usize, &Filled)| {
            if !is_role(it.slot) || it.value.starts_with(|letter: char| letter.is_ascii_digit()) {
                return true;
            }
            let range = if it.slot == Slot::Subject { subjects } else { self.range(it.slot) };
            match it.lexeme {
                // A thing is not compared with itself, but what it is made of may have its name.
                Some(_) if self.filled[..at].iter().any(|other| other.lexeme == it.lexeme) && !self.takes_stuff() => {
                    false
                }
                Some(thing) => range.contains(thing),
                None if Quantifier::named(it.value).is_some() => !range.is_empty(),
                None if it.slot == Slot::Subject => it.value == REST,
                // An unknown word is taken for a thing only where nothing but things of an open sort can stand.
                None => {
                    matches!(it.slot, Slot::Object | Slot::With | Slot::Without)
                        && (self.lexicon.open.includes(&range) || range == Set::ALL)
                }
            }
        };
        !subjects.is_empty() && self.filled.iter().enumerate().all(fits)
    }

    /// What a finished clause's quantifier ranges over: "what" is no person, and what is to be had can be offered.
    pub fn domain(&self) -> Set {
        let (role, lexicon) = (self.described(), self.lexicon);
        let mut range = self.range(role);
        if !self.has(&[Slot::Kind]) && !is_personal(self.quantifier(role)) {
            range.remove(&lexicon.people);
            if let Some(usual) = lexicon
                .get(lexicon.usual)
                .filter(|it| it.subjects.meets(&range) && (!self.has(&[Slot::Verb]) || self.has_amount_verb()))
            {
                range.keep(&usual.subjects);
            }
        }
        range
    }

    /// Whether a finished statement or question says anything.
    pub fn is_whole(&self) -> bool {
        let has_predicate = self.has(&PREDICATES);
        let offered = self.lexicon.get(self.lexicon.there).map(|there| there.subjects);
        match self.quantifier(self.described()) {
            Some(Quantifier::Any | Quantifier::Who | Quantifier::Nobody) if !has_predicate => false,
            Some(Quantifier::Who) => self.domain().len() > 1,
            Some(Quantifier::The) => self.has(&PREDICATES[2..]) && !self.domain().is_empty(),
            Some(_) if !self.has(&PREDICATES[..2]) => self.domain().meets(&offered.unwrap_or(Set::ALL)),
            Some(_) => !self.domain().is_empty(),
            None => {
                has_predicate
                    || self
                        .filled
                        .iter()
                        .filter_map(|it| it.lexeme)
                        .all(|it| offered.is_some_and(|all| all.contains(it)))
            }
        }
    }
}

fn is_personal(quantifier: Option<Quantifier>) -> bool {
    matches!(quantifier, Some(Quantifier::Who | Quantifier::Nobody))
}

/// Whether a slot holds things.
pub(super) fn is_role(slot: Slot) -> bool {
    use Slot::*;
    matches!(slot, Subject | Object | Than | Among | Except | With | Without)
}

impl Lexicon {
    pub(super) fn filled<'a>(&self, form: &'a LogicalForm) -> Vec<Filled<'a>> {
        form.slots()
            .iter()
            .map(|(slot, value)| Filled { slot: *slot, value, lexeme: self.id_in(*slot, value) })
            .collect()
    }

    /// What a form's quantifier ranges over.
    pub fn domain(&self, form: &LogicalForm) -> Set {
        Clause { lexicon: self, filled: &self.filled(form) }.domain()
    }

    /// Whether a form's words can be about the same things.
    pub fn is_sensible(&self, form: &LogicalForm) -> bool {
        Clause { lexicon: self, filled: &self.filled(form) }.is_sensible()
    }

    /// Whether a lexeme is the name of a thing.
    pub(super) fn is_thing(&self, id: Option<LexemeId>) -> bool {
        self.get(id).is_some_and(|lexeme| lexeme.class == Class::Thing)
    }
}
