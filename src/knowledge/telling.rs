//! What comes of telling a character something, true or not.

use super::truth::made_by;
use super::{Clause, KnowledgeBase};
use crate::grammar::{Class, Lexeme, Lexicon, LogicalForm, Mood, Slot};
use crate::world::Facts;

/// How many statements she can repeat. She goes on believing older ones.
const MAX_STATEMENTS: usize = 8;

/// What a character makes of a statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Told {
    /// She takes the speaker's word for it.
    Believed,
    /// She goes by her own knowledge, which agrees. These clauses say so.
    Agreed(Vec<Clause>),
    /// She knows better. These clauses say what is so.
    Refused(Vec<Clause>),
    /// It is nothing that she can check or keep.
    Ignored,
}

/// That a word is, or is not, true of a subject and perhaps an object.
struct Claim<'a> {
    word: &'a Lexeme,
    subject: &'a str,
    object: Option<&'a str>,
    is_true: bool,
}

impl KnowledgeBase {
    /// Tells her a statement. She believes it if its word has `asserts` or `denies`, whatever the facts.
    pub fn tell(&mut self, statement: &LogicalForm, world: &Facts) -> Told {
        let grammar = std::sync::Arc::clone(&self.grammar);
        let is_named = [Slot::Subject, Slot::Object].iter().all(|role| statement.quantifier(*role).is_none());
        let is_of_now = !grammar.gist(statement).has_any(&[Slot::Tense, Slot::Aspect, Slot::Modal]);
        let is_in_doubt = statement.has(Slot::Either) && !statement.has(Slot::Negated);
        if statement.mood != Mood::State || !is_named || !is_of_now || is_in_doubt {
            return Told::Ignored;
        }
        let (mut trusting, claims) = (self.clone(), claims(&grammar.lexicon, statement));
        let is_kept = claims.iter().fold(false, |is_kept, claim| trusting.believe(claim) | is_kept);
        let question = statement.in_mood(Mood::Ask);
        if is_kept && trusting.beliefs(&trusting.view(world)).check(&question).0 == Some(true) {
            let is_other = |old: &LogicalForm| old.without(&[Slot::Negated]) != statement.without(&[Slot::Negated]);
            trusting.statements.retain(is_other);
            trusting.statements.drain(..trusting.statements.len().saturating_sub(MAX_STATEMENTS - 1));
            trusting.statements.push(statement.clone());
            *self = trusting;
            return Told::Believed;
        }
        match self.beliefs(&self.view(world)).check(&question) {
            (Some(true), forms) => Told::Agreed(self.worded(forms)),
            (Some(false), forms) => Told::Refused(self.worded(forms)),
            (None, _) => Told::Ignored,
        }
    }

    /// Gives whether it changed her working memory.
    fn believe(&mut self, Claim { word, subject, object, is_true }: &Claim) -> bool {
        let [asserted, denied] =
            [&word.definition.asserts, &word.definition.denies].map(|it| made_by(it, subject, *object));
        let (now_true, now_false) = if *is_true { (asserted, denied) } else { (denied, asserted) };
        self.believed.erase(&now_false);
        self.believed.overlay(&now_true);
        self.denied.erase(&now_true);
        self.denied.overlay(&now_false);
        !now_true.is_empty() || !now_false.is_empty()
    }
}

/// What a statement claims, with what follows from it: whatever has tin has metal, and with no metal has no tin.
fn claims<'a>(lexicon: &'a Lexicon, statement: &'a LogicalForm) -> Vec<Claim<'a>> {
    let (with, is_true) = (lexicon.get(lexicon.with), !statement.has(Slot::Negated));
    let verb = statement.get(Slot::Verb).and_then(|verb| lexicon.find(Class::Verb, verb));
    let mut said: Vec<(Option<&Lexeme>, Option<&str>, bool)> = Vec::new();
    for (slot, value) in statement.slots() {
        match (slot, lexicon.find(Class::Adjective, value)) {
            (Slot::Is, Some(adjective)) => match adjective.definition.without.as_slice() {
                [] => said.push((Some(adjective), None, is_true)),
                // To deny that it lacks them all is not to say which it has.
                [_, _, ..] if !is_true => {}
                lacked => said.extend(lacked.iter().map(|thing| (with, Some(thing.as_str()), !is_true))),
            },
            (Slot::Verb, _) if !statement.has(Slot::Object) => said.push((verb, None, is_true)),
            (Slot::Object, _) => said.push((verb, Some(value), is_true)),
            (Slot::With | Slot::Without, _) => said.push((with, Some(value), is_true == (*slot == Slot::With))),
            _ => {}
        }
    }
    if statement.slots().iter().all(|(slot, _)| matches!(slot, Slot::Subject | Slot::Negated | Slot::Either)) {
        said.push((lexicon.get(lexicon.there), None, is_true));
    }
    let mut claims = Vec::new();
    for (word, object, is_true) in said.into_iter().filter_map(|(word, object, is_true)| Some((word?, object, is_true)))
    {
        let mut objects = vec![object];
        if let Some(object) = object.filter(|_| with.is_some_and(|with| std::ptr::eq(with, word))) {
            let things = lexicon.things_in(word.objects).map(|it| it.as_str());
            let narrower = things.filter(|thing| !is_true && lexicon.sorts_of(thing).any(|it| it == object));
            objects.extend(lexicon.sorts_of(object).filter(|_| is_true).chain(narrower).map(Some));
        }
        for subject in statement.all(Slot::Subject) {
            claims.extend(objects.iter().map(|object| Claim { word, subject, object: *object, is_true }));
        }
    }
    claims
}
