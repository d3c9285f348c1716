//! Sorts questions by what they ask, and answers those about "the", "all", where and by how much.

use super::aggregation::aggregated;
use super::evidence::{about, opened, with_verb};
use super::truth::{Beliefs, Truth, all};
use crate::grammar::Slot::{self, *};
use crate::grammar::{Lexeme, LogicalForm, Mood, Quantifier, Takes, WHERE};
use crate::moves::Name;
use crate::world::number_name;

/// The slots that only pick out what a description is about, and those that may do that or be what is said of it.
pub(super) const NOUN: [Slot; 4] = [Kind, Adjective, Among, Except];
pub(super) const MODIFIERS: [Slot; 8] = [With, Without, Under, Over, Upto, Atleast, More, Than];
/// The slots of a verb phrase.
const PREDICATE: [Slot; 3] = [Is, Verb, Object];
pub(super) const TIME: [Slot; 3] = [Tense, Aspect, Modal];
/// A list of at least so many is put as "everything but ..." if it leaves out no more than so many.
pub(super) const LONG_LIST: usize = 8;
const FEW_EXCEPTIONS: usize = 3;
/// The most things whose amounts are given one by one. Of more, she gives the least and the greatest.
const MAX_AMOUNTS: usize = 9;

/// Things, by whether something is true of them.
#[derive(Default)]
pub(super) struct Sorted {
    pub yes: Vec<Name>,
    pub no: Vec<Name>,
    pub unknown: Vec<Name>,
}

impl Sorted {
    pub fn by(things: Vec<Name>, truth: impl Fn(&str) -> Truth) -> Self {
        let mut sorted = Self::default();
        for thing in things {
            match truth(&thing) {
                Some(true) => sorted.yes.push(thing),
                Some(false) => sorted.no.push(thing),
                None => sorted.unknown.push(thing),
            }
        }
        sorted
    }

    /// Whether there is any.
    pub fn any(&self) -> Truth {
        (!self.yes.is_empty() || self.unknown.is_empty()).then_some(!self.yes.is_empty())
    }

    /// Whether it is shorter to say "everything but ...".
    pub fn is_nearly_all(&self) -> bool {
        self.yes.len() >= LONG_LIST && self.no.len() <= FEW_EXCEPTIONS && self.unknown.is_empty()
    }
}

/// That nothing in a role is so; or, if the question was what is not so, that everything is.
pub(super) fn of_none(statement: &LogicalForm, role: Slot) -> LogicalForm {
    let quantifier = match statement.quantifier(role) {
        _ if statement.has(Negated) => Quantifier::All,
        Some(Quantifier::Who) => Quantifier::Nobody,
        _ => Quantifier::No,
    };
    statement.without(&[Most, Negated]).with(role, [quantifier.word()])
}

impl Beliefs<'_> {
    /// The statements that answer a question.
    pub fn answer(&self, asked: &LogicalForm) -> Vec<LogicalForm> {
        let verb = self.word(asked, Verb);
        let always = verb.and_then(|verb| verb.definition.always);
        // The facts say what is, and not what ought to be or could be.
        if always.is_none() && asked.get(Modal).is_some_and(|modal| ["should", "must"].contains(&modal.as_str())) {
            return vec![asked.in_mood(Mood::Unknown)];
        }
        let question = &verb.map_or(asked.without(&TIME), |verb| with_verb(&asked.without(&TIME), verb));
        let wants_amount = verb.filter(|verb| verb.definition.takes == Takes::Amount && !question.has(Object));
        let is_where = verb.is_some_and(|verb| verb.name == WHERE);
        let each_subject =
            |answer: &dyn Fn(&str) -> Vec<LogicalForm>| aggregated(self.named(question).flat_map(answer).collect());
        match (question.quantifier(Subject), verb) {
            _ if question.denies_a_superlative() => vec![asked.in_mood(Mood::Unknown)],
            (Some(Quantifier::The), _) => self.definite(question),
            (Some(_), _) if is_where || wants_amount.is_some() && !question.compares() => self.definite(question),
            (Some(Quantifier::All), _) => self.universal(question),
            (Some(quantifier), _) => self.subjects(question, quantifier),
            (None, _) if is_where => each_subject(&|subject| self.whereabouts(subject)),
            (None, _) if question.has(Amount) => each_subject(&|subject| self.difference(question, subject)),
            (None, Some(verb)) if let Some(quantifier) = question.quantifier(Object) => {
                each_subject(&|subject| self.objects(&question.with(Subject, [subject]), verb, quantifier))
            }
            (None, _) if let Some(verb) = wants_amount.filter(|_| !question.compares()) => {
                each_subject(&|subject| vec![self.amount_of(verb, subject, question.get(Count))])
            }
            (None, _) => self.check(question).1,
        }
    }

    /// What a question's quantifier ranges over, before any of its words but the noun are applied.
    pub fn domain(&self, question: &LogicalForm) -> Vec<Name> {
        let there = self.lexicon.get(self.lexicon.there);
        // What is not to be had is not offered, but it may be asked about.
        let is_offer = question.quantifier(Subject).is_some()
            && !self.explains_absence(question)
            && self
                .word(question, Verb)
                .is_none_or(|verb| verb.definition.takes == Takes::Amount || question.has(Negated));
        let is_absent = |thing: &&Name| {
            let is_stocked =
                |there: &&Lexeme| self.lexicon.id_in(Subject, thing).is_some_and(|id| there.subjects.contains(id));
            there.filter(is_stocked).is_some_and(|there| self.holds(there, thing, None) == Some(false))
        };
        let things = self.lexicon.things_in(self.lexicon.domain(question));
        things.filter(|thing| !is_offer || question.has(Among) || !is_absent(thing)).cloned().collect()
    }

    /// Whether a question has an adjective that the author gives as a reason why something is not to be had.
    fn explains_absence(&self, question: &LogicalForm) -> bool {
        let reasons = self.lexicon.get(self.lexicon.there).into_iter().flat_map(|there| &there.definition.because);
        reasons
            .flat_map(|(_, reason)| reason.all(Is))
            .any(|it| question.all(Is).chain(question.all(Adjective)).any(|asked| asked == it))
    }

    pub fn meets_all(&self, form: &LogicalForm, slots: &[Slot], thing: &str) -> Truth {
        all(slots.iter().map(|slot| self.meets(form, *slot, thing)))
    }

    /// The slots of what a question says of its subject, and of what picks its subject out.
    pub fn predicate(&self, question: &LogicalForm) -> (Vec<Slot>, Vec<Slot>) {
        if question.has_any(&[Is, Object]) {
            (PREDICATE.to_vec(), [&NOUN[..], &MODIFIERS].concat())
        } else {
            ([&PREDICATE[..], &MODIFIERS].concat(), NOUN.to_vec())
        }
    }

    /// A question about "the ...", put again with the things named.
    fn definite(&self, question: &LogicalForm) -> Vec<LogicalForm> {
        let description = if question.has_any(&[Is, Verb]) { [&NOUN[..], &MODIFIERS].concat() } else { NOUN.to_vec() };
        let which = question.only(&description).with(Subject, [Quantifier::Which.word()]);
        let found = Sorted::by(self.domain(question), |thing| self.meets_all(question, &description, thing));
        let things = self.extremes(question, found.yes);
        if things.is_empty() {
            return self.subjects(&which, Quantifier::Which);
        }
        if things.len() > MAX_AMOUNTS && !question.has(Object) && !question.compares() {
            let measures_it = |it: &&Lexeme| self.scale(it).is_some_and(|(of, _)| Some(&of.name) == question.get(Verb));
            let ends = self.lexicon.lexemes.iter().filter(measures_it).take(2);
            let range: Vec<_> = ends.flat_map(|end| self.answer(&which.with(Most, [end.name.clone()]))).collect();
            if !range.is_empty() {
                return range;
            }
        }
        self.answer(&question.without(&description).without(&[Most]).with(Subject, things))
    }

    fn universal(&self, question: &LogicalForm) -> Vec<LogicalForm> {
        let (predicate, description) = self.predicate(question);
        let claim = question.only(&[&predicate[..], &[Negated, Either]].concat());
        let things = self.lexicon.things_in(self.lexicon.domain(question)).cloned().collect();
        let meant = Sorted::by(things, |thing| self.meets_all(question, &description, thing));
        let found = Sorted::by(meant.yes, |thing| self.check(&claim.with(Subject, [thing])).0);
        if !found.no.is_empty() {
            let exceptions = self.check(&claim.with(Subject, found.no)).1;
            opened(exceptions.into_iter().take(FEW_EXCEPTIONS).collect(), question, Some(false))
        } else if found.unknown.is_empty() && meant.unknown.is_empty() {
            opened(vec![question.in_mood(Mood::State)], question, Some(true))
        } else {
            vec![question.in_mood(Mood::Unknown)]
        }
    }

    /// Where a thing is, by the first of the scenario's verbs of place that says.
    pub fn whereabouts(&self, subject: &str) -> Vec<LogicalForm> {
        let (lexicon, id) = (self.lexicon, self.lexicon.id_in(Subject, subject));
        let can_place = |verb: &&Lexeme| verb.definition.is_place && id.is_some_and(|id| verb.subjects.contains(id));
        let mut places = lexicon.lexemes.iter().filter(can_place).filter_map(|verb| {
            let place = lexicon.things_in(verb.objects).find(|it| self.holds(verb, subject, Some(it)) == Some(true))?;
            Some(with_verb(&about(subject), verb).with(Object, [place.clone()]))
        });
        vec![places.next().unwrap_or_else(|| about(subject).with(Verb, [WHERE]).in_mood(Mood::Unknown))]
    }

    /// By how much one thing is more of something than another, or else the amount of each.
    fn difference(&self, question: &LogicalForm, subject: &str) -> Vec<LogicalForm> {
        let compared = question.only(&[More, Than]).with(Subject, [subject]);
        let other = question.get(Than).filter(|it| self.lexicon.id_in(Subject, it).is_some());
        let stated =
            |form: LogicalForm, margin: f64| vec![form.in_mood(Mood::State).with(Amount, [number_name(margin)])];
        match (self.margin(&compared, subject), other) {
            (Some(margin), _) if margin > 0.0 => stated(compared, margin),
            (Some(margin), Some(other)) if margin < 0.0 => {
                stated(compared.with(Subject, [other.clone()]).with(Than, [subject]), -margin)
            }
            _ => self.check(&compared).1.iter().map(|form| form.without(&[Reply])).collect(),
        }
    }
}
