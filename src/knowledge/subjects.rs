//! Answers that find the subject: which things, how many, whether any, and which is the most.

use super::answers::{LONG_LIST, MODIFIERS, NOUN, Sorted, of_none};
use super::evidence::{about, opened, with_verb};
use super::truth::{Beliefs, Truth, all, not};
use crate::grammar::Slot::{self, *};
use crate::grammar::{LogicalForm, Mood, Quantifier, REST};
use crate::moves::Name;
use crate::world::number_name;

impl Beliefs<'_> {
    /// The answer to a question whose subject is a quantifier.
    pub fn subjects(&self, question: &LogicalForm, quantifier: Quantifier) -> Vec<LogicalForm> {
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
        if !found.unknown.is_empty() && !found.no.is_empty() {
            forms.push(LogicalForm::new(Mood::Unknown, [(Subject, REST.into())]));
        }
        opened(forms, question, (quantifier == Quantifier::Any).then_some(is_any))
    }

    /// "No lamps are lit."
    fn none_of(&self, statement: &LogicalForm) -> Vec<LogicalForm> {
        if statement.has(Among) {
            let named = statement.without(&NOUN).with(Subject, statement.all(Among).cloned());
            return self.check(&named.without(&[Most])).1.iter().map(|form| form.without(&[Reply])).collect();
        }
        vec![of_none(statement, Subject)]
    }

    /// "The lamp is the cheapest tool, at $4", or of two things, "The lamp is cheaper than the rope, by $1."
    fn superlative(&self, statement: &LogicalForm, things: Vec<Name>) -> LogicalForm {
        let winners = self.extremes(statement, things);
        let (verb, _) = self.word(statement, Most).and_then(|adjective| self.scale(adjective)).unzip();
        let losers: Vec<_> = statement.all(Among).filter(|it| !winners.contains(it)).collect();
        let amount = winners.first().zip(verb).and_then(|(winner, verb)| self.amount(verb, winner)).map(number_name);
        // Whatever narrowed the choice must be said too, or the claim would be false. Failing that, she gives the amount.
        let narrowed = self.as_description(statement).with(Subject, winners.clone());
        match (&winners[..], &losers[..], verb) {
            ([winner], [loser], _) => {
                let compared = about(winner).with(More, statement.get(Most).cloned()).with(Than, [(*loser).clone()]);
                compared.with(Amount, self.margin(&compared, winner).map(number_name))
            }
            (.., Some(verb)) if narrowed.has_any(&[Among, Negated, Object]) => {
                let each = (winners.len() > 1).then_some("yes");
                with_verb(&narrowed.only(&[Subject]), verb).with(Object, amount).with(Each, each)
            }
            _ => narrowed.without(&[Verb]).with(Amount, amount),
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
        let claims = [Is, Object, With, Without, More].iter().filter(|slot| said.has(**slot)).count()
            + usize::from(said.has_any(&Slot::BOUNDS));
        let is_one_claim =
            claims <= 1 && said.all(Is).count() <= 2 && !(statement.has(Negated) && statement.has(Adjective));
        let positive = if said.has(Negated) { self.as_description(&said) } else { said.clone() };
        if !is_one_claim {
            LogicalForm::new(Mood::List, []).with(Subject, found.yes.clone())
        } else if found.is_nearly_all() && !statement.has(Among) && claims == 1 && !positive.has(Negated) {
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

    /// Whether a question's description and predicate are both true of a subject.
    fn satisfies(&self, question: &LogicalForm, subject: &str) -> Truth {
        let (predicate, _) = self.predicate(question);
        let modifiers = if question.has_any(&[Is, Object]) { &MODIFIERS[..] } else { &[] };
        let said = self.meets_all(question, &predicate, subject);
        let narrowed = [self.meets_all(question, &NOUN, subject), self.meets_all(question, modifiers, subject)];
        all(narrowed.into_iter().chain([if question.has(Negated) { not(said) } else { said }]))
    }
}
