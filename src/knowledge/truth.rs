//! Whether a word is true of a thing: yes, no, or not known.

use crate::grammar::{Class, Lexeme, Lexicon, LogicalForm, Slot};
use crate::moves::Name;
use crate::world::{Bindings, Effect, Facts, apply_all, atom};

/// `None` is "not known", which is never taken for false.
pub(super) type Truth = Option<bool>;

/// What one character believes at one moment.
pub(super) struct Beliefs<'a> {
    pub lexicon: &'a Lexicon,
    pub facts: &'a Facts,
    /// What she was told is false.
    pub denied: &'a Facts,
    pub statements: &'a [LogicalForm],
}

/// False if any is, and true if all are.
pub(super) fn all(truths: impl IntoIterator<Item = Truth>) -> Truth {
    let mut all = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return truth,
            None => all = None,
            Some(true) => {}
        }
    }
    all
}

/// True if any is, and false if all are.
pub(super) fn any(truths: impl IntoIterator<Item = Truth>) -> Truth {
    not(all(truths.into_iter().map(not)))
}

pub(super) fn not(truth: Truth) -> Truth {
    truth.map(|truth| !truth)
}

/// The values of a slot, joined as the form joins them. Under a negation, any one of them counts.
pub(super) fn joined(form: &LogicalForm, slot: Slot, truth: impl Fn(&Name) -> Truth) -> Truth {
    let is_choice =
        form.all(Slot::Either).any(|it| it == slot.word()) || form.has(Slot::Negated) && slot == Slot::Object;
    if is_choice { any(form.all(slot).map(truth)) } else { all(form.all(slot).map(truth)) }
}

pub(super) fn bindings(subject: &str, object: Option<&str>) -> Bindings {
    let mut bindings = Bindings::default();
    bindings.set("subject", atom(subject));
    object.into_iter().for_each(|object| bindings.set("object", atom(object)));
    bindings
}

/// The facts that some effects make, from nothing.
pub(super) fn made_by(effects: &[Effect], subject: &str, object: Option<&str>) -> Facts {
    let mut facts = Facts::default();
    apply_all(effects, &mut facts, &mut bindings(subject, object));
    facts
}

impl<'a> Beliefs<'a> {
    pub fn word(&self, form: &LogicalForm, slot: Slot) -> Option<&'a Lexeme> {
        self.lexicon.get(self.lexicon.id_in(slot, form.get(slot)?))
    }

    /// A form's subjects, in the scenario's order.
    pub fn named<'f>(&self, form: &'f LogicalForm) -> impl Iterator<Item = &'f str> + use<'f> {
        let mut subjects: Vec<_> = form.all(Slot::Subject).map(Name::as_str).collect();
        subjects.sort_by_key(|subject| self.lexicon.id(Class::Thing, subject));
        subjects.into_iter()
    }

    /// Whether a verb or adjective holds. What has tin has metal, and what is known to have no metal has no tin.
    pub fn holds(&self, word: &Lexeme, subject: &str, object: Option<&str>) -> Truth {
        let (lexicon, definition) = (self.lexicon, &word.definition);
        if !definition.without.is_empty() {
            return all(definition.without.iter().map(|thing| not(self.has(subject, thing))));
        }
        let condition = definition.holds.as_ref()?;
        let is_fact = |object: Option<&str>| condition.holds(self.facts, &mut bindings(subject, object));
        let is_with = lexicon.get(lexicon.with).is_some_and(|with| std::ptr::eq(with, word));
        let Some(part) = object.filter(|_| is_with).and_then(|object| lexicon.find(Class::Thing, object)) else {
            return if is_fact(object) { Some(true) } else { self.is_known(word, subject, object).then_some(false) };
        };
        let is_lacked = |thing: &str| !is_fact(Some(thing)) && self.is_known(word, subject, Some(thing));
        if lexicon.things_in(part.subjects).any(|sort| is_fact(Some(sort))) {
            Some(true)
        } else {
            lexicon.sorts_of(&part.name).any(is_lacked).then_some(false)
        }
    }

    /// Whether she would know of it if it were true.
    fn is_known(&self, word: &Lexeme, subject: &str, object: Option<&str>) -> bool {
        let is_strange = object.is_some_and(|object| self.lexicon.is_unknown(Slot::Object, object));
        let known = word.definition.known.as_ref();
        let was_denied = || {
            let facts = made_by(&word.definition.asserts, subject, object);
            !facts.is_empty() && self.denied.includes(&facts)
        };
        known.map_or(!is_strange, |known| known.holds(self.facts, &mut bindings(subject, object))) || was_denied()
    }

    pub fn is(&self, subject: &str, adjective: &str) -> Truth {
        self.holds(self.lexicon.find(Class::Adjective, adjective)?, subject, None)
    }

    /// The relation that "with" stands for.
    pub fn has(&self, subject: &str, object: &str) -> Truth {
        self.holds(self.lexicon.get(self.lexicon.with)?, subject, Some(object))
    }

    /// The amount that a verb gives a thing. A number is its own.
    pub fn amount(&self, verb: &Lexeme, thing: &str) -> Option<f64> {
        thing.parse().ok().filter(|it: &f64| it.is_finite()).or_else(|| {
            let solutions = verb.definition.holds.as_ref()?.solutions(self.facts, &mut bindings(thing, None), 1);
            solutions.first()?.get("object")?.parse().ok()
        })
    }

    /// The verb that an adjective measures, and the sign that makes more of the adjective a greater number.
    pub fn scale(&self, adjective: &Lexeme) -> Option<(&'a Lexeme, f64)> {
        let (verb, is_low) = adjective.definition.scale.as_ref()?;
        Some((self.lexicon.find(Class::Verb, verb)?, if *is_low { -1.0 } else { 1.0 }))
    }

    /// The verb whose amount a form's bounds are about.
    pub fn measure(&self, form: &LogicalForm) -> Option<&'a Lexeme> {
        let own = self.word(form, Slot::Verb).filter(|verb| verb.definition.takes == crate::grammar::Takes::Amount);
        own.or(self.lexicon.get(self.lexicon.measure))
    }

    /// By how much a thing is more of the form's comparative than what it is compared with.
    pub fn margin(&self, form: &LogicalForm, thing: &str) -> Option<f64> {
        let (verb, sign) = self.scale(self.word(form, Slot::More)?)?;
        Some(sign * (self.amount(verb, thing)? - self.amount(verb, form.get(Slot::Than)?)?))
    }

    /// Whether one of a form's slots is true of a thing. Slots that say nothing of it are.
    pub fn meets(&self, form: &LogicalForm, slot: Slot, thing: &str) -> Truth {
        let bound = || Some((self.amount(self.measure(form)?, thing)?, form.get(slot)?.parse::<f64>().ok()?));
        match slot {
            _ if !form.has(slot) => Some(true),
            Slot::Is | Slot::Adjective => joined(form, slot, |adjective| self.is(thing, adjective)),
            Slot::Kind => Some(self.word(form, slot)?.subjects.contains(self.lexicon.id(Class::Thing, thing)?)),
            Slot::With => joined(form, slot, |part| self.has(thing, part)),
            Slot::Without => all(form.all(slot).map(|part| not(self.has(thing, part)))),
            Slot::Among => Some(form.all(slot).any(|it| it == thing)),
            Slot::Except => Some(form.all(slot).all(|it| it != thing)),
            Slot::More => self.margin(form, thing).map(|margin| margin > 0.0),
            Slot::Under => bound().map(|(amount, bound)| amount < bound),
            Slot::Over => bound().map(|(amount, bound)| amount > bound),
            Slot::Upto => bound().map(|(amount, bound)| amount <= bound),
            Slot::Atleast => bound().map(|(amount, bound)| amount >= bound),
            Slot::Object => {
                let verb = self.word(form, Slot::Verb)?;
                joined(form, slot, |object| match object.parse::<f64>() {
                    Ok(number) if object.starts_with(|it: char| it.is_ascii_digit()) => {
                        self.amount(verb, thing).map(|amount| amount * count_in(form) == number)
                    }
                    _ => self.holds(verb, thing, Some(object)),
                })
            }
            Slot::Verb => match self.word(form, slot)? {
                verb if verb.definition.takes == crate::grammar::Takes::Nothing => self.holds(verb, thing, None),
                _ => Some(true),
            },
            _ => Some(true),
        }
    }

    /// Those of some things that are the most of the form's superlative; all of them, if it has none.
    pub fn extremes(&self, form: &LogicalForm, things: Vec<Name>) -> Vec<Name> {
        let Some((verb, sign)) = self.word(form, Slot::Most).and_then(|adjective| self.scale(adjective)) else {
            return things;
        };
        let degree = |thing: &Name| self.amount(verb, thing).map(|amount| sign * amount);
        let most = things.iter().filter_map(degree).max_by(f64::total_cmp);
        things.into_iter().filter(|thing| most.is_some() && degree(thing) == most).collect()
    }
}

/// How many of its named thing a form speaks of.
pub(super) fn count_in(form: &LogicalForm) -> f64 {
    form.get(Slot::Count).and_then(|count| count.parse().ok()).unwrap_or(1.0)
}
