//! Answers that find the object: what a named subject has, has done, or the like.

use super::aggregation::aggregated;
use super::answers::{MODIFIERS, NOUN, Sorted, TIME, of_none};
use super::evidence::opened;
use super::truth::{Beliefs, not};
use crate::grammar::Slot::*;
use crate::grammar::{Class, Lexeme, LogicalForm, Mood, Quantifier};
use crate::moves::Name;

impl Beliefs<'_> {
    /// The answer to a question about one subject, whose object is a quantifier.
    pub fn objects(&self, question: &LogicalForm, verb: &Lexeme, quantifier: Quantifier) -> Vec<LogicalForm> {
        let subject = question.get(Subject).map_or("", Name::as_str);
        let found = Sorted::by(self.candidates(question, verb, subject), |thing| {
            let truth = self.holds(verb, subject, Some(thing));
            if question.has(Negated) { not(truth) } else { truth }
        });
        let Some(is_any) = found.any() else { return vec![question.in_mood(Mood::Unknown)] };
        let (statement, things) =
            (question.in_mood(Mood::State).without(&[Count]), self.extremes(question, found.yes.clone()));
        let is_counted = verb.definition.is_counted && !question.has(Negated);
        let count = |thing: &Name| if is_counted { self.count(verb, subject, thing) } else { 1 };
        let one_thing = question.get(Kind).filter(|kind| self.lexicon.id(Class::Noun, kind).is_none());
        let forms = match one_thing {
            Some(thing) if is_counted => vec![self.counted(verb, subject, thing, count(thing))],
            _ if !is_any && verb.definition.is_place => self.whereabouts(subject),
            Some(thing) if !is_any => self.check(&question.without(&[Kind]).with(Object, [thing.clone()])).1,
            _ if !is_any => vec![of_none(&statement, Object)],
            _ if matches!(quantifier, Quantifier::HowMany | Quantifier::Some) => {
                let total = things.iter().map(count).sum::<usize>().to_string();
                vec![statement.with(Object, [Quantifier::Some.word()]).with(Count, [total])]
            }
            _ if found.is_nearly_all() && !question.has_any(&[&MODIFIERS[..], &[Most, Among, Negated]].concat()) => {
                let exceptions = found.no.iter().chain(question.all(Except)).cloned();
                vec![statement.with(Object, [Quantifier::All.word()]).with(Except, exceptions)]
            }
            _ => {
                let plain = statement.only(&[&[Subject, Verb, Negated][..], &TIME].concat());
                let (wider, own): (Vec<_>, Vec<_>) =
                    things.iter().cloned().partition(|it| self.has_a_sort_in(it, &things));
                let each = own.iter().map(|thing| match count(thing) {
                    1 => plain.with(Object, [thing.clone()]),
                    several => self.counted(verb, subject, thing, several),
                });
                each.chain((!wider.is_empty()).then(|| plain.with(Object, wider).with(Reply, ["so"]))).collect()
            }
        };
        let truth = match quantifier {
            Quantifier::Any | Quantifier::The => Some(is_any),
            Quantifier::All if found.unknown.is_empty() => Some(found.no.is_empty()),
            _ => None,
        };
        opened(aggregated(forms), question, truth)
    }

    /// The things that fit the description, with any that she knows of only by having been told.
    fn candidates(&self, question: &LogicalForm, verb: &Lexeme, subject: &str) -> Vec<Name> {
        let (mut things, description) = (self.domain(question), [&NOUN[..], &MODIFIERS].concat());
        let told = self.statements.iter().filter(|told| told.get(Verb) == Some(&verb.name));
        things.extend(told.flat_map(|told| told.all(Object)).filter(|it| self.lexicon.is_unknown(Object, it)).cloned());
        things.retain(|thing| thing != subject && self.meets_all(question, &description, thing) == Some(true));
        things
    }

    fn has_a_sort_in(&self, thing: &str, others: &[Name]) -> bool {
        others.iter().any(|other| self.lexicon.sorts_of(other).skip(1).any(|wider| wider == thing))
    }
}
