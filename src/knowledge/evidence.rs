//! Answers about things that the question names: the facts that settle it, after a yes or a no if one is true.

use super::aggregation::aggregated;
use super::truth::{Beliefs, Truth, all, any, bindings, count_in, not};
use crate::grammar::{Class, Lexeme, LogicalForm, Mood, Quantifier, Slot, Takes, spoken};
use crate::moves::Name;
use crate::world::number_name;

/// The most things that are named in explaining a "no".
const MAX_REASONS: usize = 8;

/// One thing that a question asks, with how it stands and the statements that show it.
type Finding = (Truth, Vec<LogicalForm>);

/// A statement about one subject.
pub(super) fn about(subject: &str) -> LogicalForm {
    LogicalForm::new(Mood::State, [(Slot::Subject, subject.into())])
}

/// A statement with a verb, in the tense that the verb needs.
pub(super) fn with_verb(form: &LogicalForm, verb: &Lexeme) -> LogicalForm {
    let form = form.with(Slot::Verb, [verb.name.clone()]);
    verb.definition.always.map_or(form.clone(), |(slot, value)| form.with(slot, [value]))
}

/// An answer that opens with a yes or a no, unless the question was negative, which would leave that unclear.
pub(super) fn opened(mut forms: Vec<LogicalForm>, question: &LogicalForm, truth: Truth) -> Vec<LogicalForm> {
    let first = forms.first_mut().filter(|first| first.mood != Mood::Unknown && !question.has(Slot::Negated));
    if let Some((first, truth)) = first.zip(truth) {
        *first = first.with(Slot::Reply, [if truth { "yes" } else { "no" }]);
    }
    forms
}

impl Beliefs<'_> {
    /// Whether a question or statement about named things is true, and the answer to it.
    pub fn check(&self, question: &LogicalForm) -> Finding {
        let findings: Vec<_> = self.named(question).flat_map(|subject| self.findings(question, subject)).collect();
        let truths: Vec<_> = findings.iter().map(|(truth, _)| *truth).collect();
        let is_unanimous = truths.windows(2).all(|pair| pair[0] == pair[1]);
        let is_choice = question.all(Slot::Either).any(|it| it == Slot::Subject.word());
        let truth = if question.has_any(&[Slot::Either, Slot::Negated]) { any(truths) } else { all(truths) };
        let forms = aggregated(findings.into_iter().flat_map(|(_, forms)| forms).collect());
        let answer = opened(forms, question, truth.filter(|_| is_unanimous && !is_choice));
        (if question.has(Slot::Negated) { not(truth) } else { truth }, answer)
    }

    fn findings(&self, question: &LogicalForm, subject: &str) -> Vec<Finding> {
        let (verb, with) = (self.word(question, Slot::Verb), self.lexicon.get(self.lexicon.with));
        let measured = |slot, verb: Option<&Lexeme>| {
            let mut things = vec![subject];
            things.extend(
                question.get(Slot::Than).map(Name::as_str).filter(|it| self.lexicon.id(Class::Thing, it).is_some()),
            );
            let count = question.get(Slot::Count);
            let amounts = things.into_iter().filter_map(|thing| Some(self.amount_of(verb?, thing, count)));
            Some((self.meets(question, slot, subject), amounts.collect()))
        };
        let found = question.slots().iter().filter_map(|(slot, value)| match slot {
            Slot::Is | Slot::Adjective => Some(self.quality(self.lexicon.find(Class::Adjective, value)?, subject)),
            _ if question.has(Slot::Most) => (*slot == Slot::Most).then(|| self.supremacy(question, subject)),
            Slot::Verb => verb
                .filter(|verb| verb.definition.takes == Takes::Nothing)
                .map(|verb| self.relation(verb, subject, None)),
            Slot::Object if verb?.definition.takes == Takes::Amount => measured(*slot, verb),
            Slot::Object if verb?.definition.is_counted && question.has(Slot::Count) => {
                let count = self.count(verb?, subject, value);
                Some((Some(count as f64 == count_in(question)), vec![self.counted(verb?, subject, value, count)]))
            }
            Slot::Object => Some(self.relation(verb?, subject, Some(value))),
            Slot::With => Some(self.relation(with?, subject, Some(value))),
            Slot::Without => Some(self.relation(with?, subject, Some(value))).map(|(truth, forms)| (not(truth), forms)),
            bound if Slot::BOUNDS.contains(bound) => measured(*slot, self.measure(question)),
            Slot::More => measured(*slot, self.scale(self.word(question, *slot)?).map(|(verb, _)| verb)),
            Slot::Kind => {
                let truth = self.meets(question, *slot, subject);
                Some((truth, vec![stated(about(subject).with(*slot, [value.clone()]), truth)]))
            }
            _ => None,
        });
        let found: Vec<_> = found.collect();
        match self.lexicon.get(self.lexicon.there).filter(|_| found.is_empty()) {
            Some(there) => vec![self.explained(there, about(subject), subject, None)],
            None => found,
        }
    }

    /// "The lamp is $4", or that she does not know how much it is.
    pub fn amount_of(&self, verb: &Lexeme, subject: &str, count: Option<&Name>) -> LogicalForm {
        let form = with_verb(&about(subject), verb).with(Slot::Count, count.cloned());
        match self.amount(verb, subject) {
            Some(amount) => form.with(Slot::Object, [number_name(amount * count_in(&form))]),
            None => form.in_mood(Mood::Unknown),
        }
    }

    pub fn count(&self, verb: &Lexeme, subject: &str, object: &str) -> usize {
        verb.definition.holds.as_ref().map_or(0, |holds| holds.count(self.facts, &mut bindings(subject, Some(object))))
    }

    /// "You took two lamps."
    pub fn counted(&self, verb: &Lexeme, subject: &str, object: &str, count: usize) -> LogicalForm {
        let form = with_verb(&about(subject), verb).with(Slot::Object, [object]);
        if count == 0 { stated(form, Some(false)) } else { form.with(Slot::Count, [count.to_string()]) }
    }

    fn quality(&self, adjective: &Lexeme, subject: &str) -> Finding {
        if let Some((verb, _)) = self.scale(adjective) {
            return (self.holds(adjective, subject, None), vec![self.amount_of(verb, subject, None)]);
        }
        let (truth, mut forms) =
            self.explained(adjective, about(subject).with(Slot::Is, [adjective.name.clone()]), subject, None);
        let present = adjective.definition.without.iter().filter(|thing| self.has(subject, thing) == Some(true));
        let reasons: Vec<_> = present
            .filter_map(|thing| Some(self.relation(self.lexicon.get(self.lexicon.with)?, subject, Some(thing))))
            .collect();
        // "It isn't lead-free. It has lead." says one thing twice.
        if adjective.definition.without.len() == 1 && !reasons.is_empty() {
            forms.clear();
        }
        forms.extend(reasons.into_iter().flat_map(|(_, forms)| forms));
        (truth, forms)
    }

    fn relation(&self, verb: &Lexeme, subject: &str, object: Option<&str>) -> Finding {
        let (truth, mut forms) =
            self.explained(verb, with_verb(&about(subject), verb).with(Slot::Object, object), subject, object);
        if verb.definition.is_place && truth == Some(false) {
            forms.extend(self.whereabouts(subject).into_iter().filter(|form| form.mood == Mood::State));
        }
        (truth, forms)
    }

    /// A claim as she finds it to be, with the author's reasons if it is false.
    fn explained(&self, word: &Lexeme, claim: LogicalForm, subject: &str, object: Option<&str>) -> Finding {
        let truth = self.holds(word, subject, object);
        let mut forms = vec![stated(claim, truth)];
        for (when, reason) in word.definition.because.iter().filter(|_| truth == Some(false)) {
            for solution in when.solutions(self.facts, &mut bindings(subject, object), MAX_REASONS) {
                let value = |value: &Name| {
                    value.strip_prefix('$').map_or(Some(value.clone()), |it| solution.get(it).map(|it| spoken(it)))
                };
                let slots = reason.slots().iter().map(|(slot, written)| Some((*slot, value(written)?)));
                forms.extend(slots.collect::<Option<Vec<_>>>().map(|slots| LogicalForm::new(reason.mood, slots)));
            }
        }
        (truth, forms)
    }

    /// Whether a thing is the most of something, which is shown by saying what is.
    fn supremacy(&self, question: &LogicalForm, subject: &str) -> Finding {
        let open = question.without(&[Slot::Negated, Slot::Is]).with(Slot::Subject, [Quantifier::Which.word()]);
        let answer = self.answer(&open);
        let winner = answer.first().filter(|form| form.mood == Mood::State);
        (winner.map(|form| form.all(Slot::Subject).any(|it| it == subject)), answer)
    }
}

/// A claim, its denial, or that she does not know.
pub(super) fn stated(claim: LogicalForm, truth: Truth) -> LogicalForm {
    match truth {
        Some(true) => claim,
        Some(false) => claim.with(Slot::Negated, ["yes"]),
        None => claim.in_mood(Mood::Unknown),
    }
}
