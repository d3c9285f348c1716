//! Answers that have to find things: which, what, how many, whether any or all, and where.

use super::aggregation::aggregated;
use super::evidence::{about, opened, with_verb};
use super::truth::{Beliefs, Truth, all, not, sorts_of};
use crate::grammar::Slot::{self, *};
use crate::grammar::{Lexeme, LogicalForm, Mood, Quantifier, REST, Takes, WHERE};
use crate::moves::Name;
use crate::world::number_name;

/// The slots that only pick out what a description is about, and those that may do that or be what is said of it.
const NOUN: [Slot; 4] = [Kind, Adjective, Among, Except];
const MODIFIERS: [Slot; 7] = [With, Without, Under, Over, Upto, More, Than];
/// The slots of a verb phrase.
const PREDICATE: [Slot; 3] = [Is, Verb, Object];
const TIME: [Slot; 3] = [Tense, Aspect, Modal];
/// A list of at least so many is put as "everything but ..." if it leaves out no more than so many.
const LONG_LIST: usize = 8;
const FEW_EXCEPTIONS: usize = 3;
/// The most things whose amounts are given one by one.
const MAX_AMOUNTS: usize = 9;

/// Things, by whether something is true of them.
#[derive(Default)]
struct Sorted {
    yes: Vec<Name>,
    no: Vec<Name>,
    unknown: Vec<Name>,
}

impl Sorted {
    fn by(things: Vec<Name>, truth: impl Fn(&str) -> Truth) -> Self {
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
    fn any(&self) -> Truth {
        (!self.yes.is_empty() || self.unknown.is_empty()).then_some(!self.yes.is_empty())
    }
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
            (Some(Quantifier::The), _) => self.definite(question),
            (Some(_), _)
                if is_where || wants_amount.is_some() && !question.has_any(&[Most, More, Under, Over, Upto]) =>
            {
                self.definite(question)
            }
            (Some(Quantifier::All), _) => self.universal(question),
            (Some(quantifier), _) => self.subjects(question, quantifier),
            (None, _) if is_where => each_subject(&|subject| self.whereabouts(subject)),
            (None, _) if question.has(Amount) => each_subject(&|subject| self.difference(question, subject)),
            (None, Some(verb)) if let Some(quantifier) = question.quantifier(Object) => {
                each_subject(&|subject| self.objects(&question.with(Subject, [subject]), verb, quantifier))
            }
            (None, _)
                if let Some(verb) = wants_amount.filter(|_| !question.has_any(&[Most, More, Under, Over, Upto])) =>
            {
                each_subject(&|subject| vec![self.amount_of(verb, subject, question.get(Count))])
            }
            (None, _) => self.check(question).1,
        }
    }

    /// What a question's quantifier ranges over, before any of its words but the noun are applied.
    fn domain(&self, question: &LogicalForm) -> Vec<Name> {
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

    fn meets_all(&self, form: &LogicalForm, slots: &[Slot], thing: &str) -> Truth {
        all(slots.iter().map(|slot| self.meets(form, *slot, thing)))
    }

    /// Whether a question's description and predicate are both true of a subject.
    fn satisfies(&self, question: &LogicalForm, subject: &str) -> Truth {
        let (predicate, _) = self.predicate(question);
        let modifiers = if question.has_any(&[Is, Object]) { &MODIFIERS[..] } else { &[] };
        let said = self.meets_all(question, &predicate, subject);
        let narrowed = [self.meets_all(question, &NOUN, subject), self.meets_all(question, modifiers, subject)];
        all(narrowed.into_iter().chain([if question.has(Negated) { not(said) } else { said }]))
    }

    /// The slots of what a question says of its subject, and of what picks its subject out.
    fn predicate(&self, question: &LogicalForm) -> (Vec<Slot>, Vec<Slot>) {
        if question.has_any(&[Is, Object]) {
            (PREDICATE.to_vec(), [&NOUN[..], &MODIFIERS].concat())
        } else {
            ([&PREDICATE[..], &MODIFIERS].concat(), NOUN.to_vec())
        }
    }

    /// A question about "the ...", put again with the things named.
    fn definite(&self, question: &LogicalForm) -> Vec<LogicalForm> {
        let is_said_otherwise = question.has(Is) || question.has(Verb) && self.word(question, Verb).is_some();
        let description = if is_said_otherwise { [&NOUN[..], &MODIFIERS].concat() } else { NOUN.to_vec() };
        let found = Sorted::by(self.domain(question), |thing| self.meets_all(question, &description, thing));
        let things = self.extremes(question, found.yes);
        if things.is_empty() {
            return self
                .subjects(&question.only(&description).with(Subject, [Quantifier::Which.word()]), Quantifier::Which);
        }
        let verb =
            self.word(question, Verb).filter(|verb| verb.definition.takes == Takes::Amount && !question.has(Object));
        if verb.is_some() && things.len() > MAX_AMOUNTS {
            let scaled = self
                .lexicon
                .lexemes
                .iter()
                .filter(|it| self.scale(it).is_some_and(|(of, _)| Some(&of.name) == question.get(Verb)));
            let ends = scaled.map(|adjective| question.only(&description).with(Most, [adjective.name.clone()]));
            return ends.take(2).flat_map(|end| self.answer(&end.with(Subject, [Quantifier::Which.word()]))).collect();
        }
        self.answer(&question.without(&description).without(&[Most]).with(Subject, things))
    }

    fn universal(&self, question: &LogicalForm) -> Vec<LogicalForm> {
        let (predicate, description) = self.predicate(question);
        let meant = Sorted::by(self.domain(question), |thing| self.meets_all(question, &description, thing));
        let found = Sorted::by(meant.yes, |thing| self.satisfies(question, thing));
        let claim = question.only(&[&predicate[..], &[Negated, Either]].concat());
        if !found.no.is_empty() {
            let exceptions = self.check(&claim.with(Subject, found.no)).1;
            opened(exceptions.into_iter().take(FEW_EXCEPTIONS).collect(), question, Some(false))
        } else if found.unknown.is_empty() && meant.unknown.is_empty() {
            opened(vec![question.in_mood(Mood::State)], question, Some(true))
        } else {
            vec![question.in_mood(Mood::Unknown)]
        }
    }

    fn subjects(&self, question: &LogicalForm, quantifier: Quantifier) -> Vec<LogicalForm> {
        let found = Sorted::by(self.domain(question), |thing| self.satisfies(question, thing));
        let Some(is_any) = found.any() else { return vec![question.in_mood(Mood::Unknown)] };
        let statement = question.in_mood(Mood::State).without(&[Count]);
        let mut forms = if !is_any {
            self.none_of(&statement)
        } else if question.has(Most) {
            vec![self.superlative(&statement, found.yes.clone())]
        } else if matches!(quantifier, Quantifier::HowMany | Quantifier::Some) {
            let count = statement.with(Subject, [Quantifier::Some.word()]).with(Count, [found.yes.len().to_string()]);
            let list = LogicalForm::new(Mood::List, []).with(Subject, found.yes.clone());
            [count.without(&[Among])].into_iter().chain((found.yes.len() < LONG_LIST).then_some(list)).collect()
        } else {
            vec![self.listing(&statement, &found)]
        };
        // Where she never knows a "no", nobody takes her list for the whole truth.
        forms.extend(
            (!found.unknown.is_empty() && !found.no.is_empty())
                .then(|| LogicalForm::new(Mood::Unknown, [(Subject, REST.into())])),
        );
        opened(forms, question, (quantifier == Quantifier::Any).then_some(is_any))
    }

    /// "No lamps are lit."
    fn none_of(&self, statement: &LogicalForm) -> Vec<LogicalForm> {
        if statement.has(Among) {
            let named = statement.without(&NOUN).with(Subject, statement.all(Among).cloned());
            return self.check(&named.without(&[Most])).1.iter().map(|form| form.without(&[Reply])).collect();
        }
        let quantifier = if statement.has(Negated) { Quantifier::All } else { Quantifier::No };
        vec![statement.without(&[Most, Negated]).with(Subject, [quantifier.word()])]
    }

    /// "The lamp is the cheapest tool, at $4", or of two things, "The lamp is cheaper than the rope, by $1."
    fn superlative(&self, statement: &LogicalForm, things: Vec<Name>) -> LogicalForm {
        let winners = self.extremes(statement, things);
        let (verb, _) = self.word(statement, Most).and_then(|adjective| self.scale(adjective)).unzip();
        let losers: Vec<_> = statement.all(Among).filter(|it| !winners.contains(it)).collect();
        let amount = winners.first().zip(verb).and_then(|(winner, verb)| self.amount(verb, winner)).map(number_name);
        match (&winners[..], &losers[..], verb) {
            ([winner], [loser], _) => {
                let compared = about(winner).with(More, statement.get(Most).cloned()).with(Than, [(*loser).clone()]);
                compared.with(Amount, self.margin(&compared, winner).map(number_name))
            }
            ([_, _, ..], [], Some(verb)) if statement.has(Among) => {
                with_verb(&statement.only(&[]), verb).with(Subject, winners).with(Object, amount).with(Each, ["yes"])
            }
            _ => {
                // Whatever else narrowed the choice must be said too, or the claim would be false.
                let narrowed = self.as_description(statement).with(Subject, winners.clone());
                match verb.filter(|_| narrowed.has_any(&[Among, Negated, Object])) {
                    Some(verb) => with_verb(&statement.only(&[]), verb)
                        .with(Subject, winners.clone())
                        .with(Object, amount)
                        .with(Each, (winners.len() > 1).then_some("yes")),
                    None => narrowed.without(&[Verb]).with(Amount, amount),
                }
            }
        }
    }

    /// A form with its predicate made part of its description, where the grammar allows.
    fn as_description(&self, form: &LogicalForm) -> LogicalForm {
        let is_having = self.lexicon.get(self.lexicon.with).is_some_and(|with| form.get(Verb) == Some(&with.name));
        match (is_having, form.has(Negated)) {
            (true, is_negated) if !form.has_any(&[With, Without]) => {
                let slot = if is_negated { Without } else { With };
                let either = form.has(Either).then_some(slot.word());
                form.without(&[Verb, Object, Negated]).with(slot, form.all(Object).cloned()).with(Either, either)
            }
            (false, false) => form.without(&[Is]).with(Adjective, form.all(Adjective).chain(form.all(Is)).cloned()),
            _ => form.clone(),
        }
    }

    /// The things found, as the subject of what was asked if that is one thing, and else by themselves.
    fn listing(&self, statement: &LogicalForm, found: &Sorted) -> LogicalForm {
        let said = statement.without(&[Kind, Among, Except]);
        let said = said.without(&[Adjective]).with(Is, said.all(Is).chain(said.all(Adjective)).cloned());
        let claims =
            [Is, Object, With, Without, Under, Over, Upto, More].iter().filter(|slot| said.has(**slot)).count();
        let is_one_claim =
            claims <= 1 && said.all(Is).count() <= 2 && !(statement.has(Negated) && statement.has(Adjective));
        let is_nearly_all =
            found.yes.len() >= LONG_LIST && found.no.len() <= FEW_EXCEPTIONS && found.unknown.is_empty();
        let positive = if said.has(Negated) { self.as_description(&said) } else { said.clone() };
        if !is_one_claim {
            LogicalForm::new(Mood::List, []).with(Subject, found.yes.clone())
        } else if is_nearly_all && claims == 1 && !positive.has(Negated) {
            let all = positive.with(Subject, [Quantifier::All.word()]).with(Kind, statement.get(Kind).cloned());
            all.with(Except, found.no.clone())
        } else if let Some(with) = self.lexicon.get(self.lexicon.with).filter(|_| said.has(With)) {
            let having = said
                .without(&[With])
                .with(Object, said.all(With).cloned())
                .with(Either, said.has(Either).then_some("object"));
            with_verb(&having, with).with(Subject, found.yes.clone())
        } else {
            let is_each = said.get(Object).is_some_and(|it| it.parse::<f64>().is_ok()) && found.yes.len() > 1;
            said.with(Subject, found.yes.clone()).with(Each, is_each.then_some("yes"))
        }
    }

    /// What a named subject has, has done, or the like.
    fn objects(&self, question: &LogicalForm, verb: &Lexeme, quantifier: Quantifier) -> Vec<LogicalForm> {
        let (subject, mut domain) = (question.get(Subject).map_or("", Name::as_str), self.domain(question));
        let told = self.statements.iter().filter(|told| told.get(Verb) == Some(&verb.name) && !question.has(Kind));
        domain.extend(told.flat_map(|told| told.all(Object)).filter(|it| self.lexicon.is_unknown(Object, it)).cloned());
        domain.retain(|thing| {
            thing != subject && self.meets_all(question, &[&NOUN[..], &MODIFIERS].concat(), thing) == Some(true)
        });
        let found = Sorted::by(domain, |thing| {
            let truth = self.holds(verb, subject, Some(thing));
            if question.has(Negated) { not(truth) } else { truth }
        });
        let Some(is_any) = found.any() else { return vec![question.in_mood(Mood::Unknown)] };
        let statement = question.in_mood(Mood::State).without(&[Count]);
        let plain = statement.only(&[&[Subject, Verb, Negated][..], &TIME].concat());
        let (things, is_counted) =
            (self.extremes(question, found.yes.clone()), verb.definition.is_counted && !question.has(Negated));
        let count = |thing: &Name| if is_counted { self.count(verb, subject, thing) } else { 1 };
        let named_kind =
            question.get(Kind).filter(|kind| self.lexicon.id_in(Subject, kind) == self.lexicon.id_in(Kind, kind));
        let forms = if let Some(thing) = named_kind.filter(|_| is_counted) {
            vec![self.counted(verb, subject, thing, count(thing))]
        } else if !is_any {
            let quantifier = if question.has(Negated) { Quantifier::All } else { Quantifier::No };
            vec![statement.without(&[Most, Negated]).with(Object, [quantifier.word()])]
        } else if matches!(quantifier, Quantifier::HowMany | Quantifier::Some) {
            vec![
                statement
                    .with(Object, [Quantifier::Some.word()])
                    .with(Count, [things.iter().map(count).sum::<usize>().to_string()]),
            ]
        } else if things.len() >= LONG_LIST
            && found.no.len() <= FEW_EXCEPTIONS
            && found.unknown.is_empty()
            && !question.has_any(&MODIFIERS)
        {
            vec![
                statement
                    .with(Object, [Quantifier::All.word()])
                    .with(Except, found.no.iter().chain(question.all(Except)).cloned()),
            ]
        } else {
            let is_wider =
                |thing: &Name| things.iter().any(|other| sorts_of(self.lexicon, other).skip(1).any(|it| it == thing));
            let (mut wider, own): (Vec<_>, Vec<_>) = things.iter().cloned().partition(is_wider);
            wider.retain(|thing| sorts_of(self.lexicon, thing).count() == 1);
            let each = own.iter().map(|thing| match count(thing) {
                1 => plain.with(Object, [thing.clone()]),
                several => self.counted(verb, subject, thing, several),
            });
            each.chain((!wider.is_empty()).then(|| plain.with(Object, wider).with(Reply, ["so"]))).collect()
        };
        let truth = match quantifier {
            Quantifier::Any => Some(is_any),
            Quantifier::All if found.unknown.is_empty() => Some(found.no.is_empty()),
            _ => None,
        };
        opened(aggregated(forms), question, truth)
    }

    /// Where a thing is, by the first of the scenario's verbs of place that says.
    pub fn whereabouts(&self, subject: &str) -> Vec<LogicalForm> {
        let id = self.lexicon.id_in(Subject, subject);
        let verbs = self
            .lexicon
            .lexemes
            .iter()
            .filter(|verb| verb.definition.is_place && id.is_some_and(|id| verb.subjects.contains(id)));
        let mut places = verbs.filter_map(|verb| {
            let place = self
                .lexicon
                .things_in(verb.objects)
                .find(|place| self.holds(verb, subject, Some(place)) == Some(true))?;
            Some(with_verb(&about(subject), verb).with(Object, [place.clone()]))
        });
        vec![places.next().unwrap_or_else(|| about(subject).with(Verb, [WHERE]).in_mood(Mood::Unknown))]
    }

    /// By how much one thing is more of something than another, or else the amount of each.
    fn difference(&self, question: &LogicalForm, subject: &str) -> Vec<LogicalForm> {
        let compared = question.only(&[More, Than]).with(Subject, [subject]);
        match self.margin(&compared, subject).filter(|margin| *margin > 0.0) {
            Some(margin) => vec![compared.in_mood(Mood::State).with(Amount, [number_name(margin)])],
            None => self.check(&compared).1.iter().map(|form| form.without(&[Reply])).collect(),
        }
    }
}
