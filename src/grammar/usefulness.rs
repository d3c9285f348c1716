//! Whether anything would come of saying a form, which decides if it is worth offering.

use super::lexicon::{Class, Takes};
use super::{Grammar, LogicalForm, Mood, Slot};

impl Grammar {
    /// Whether anything can come of the player's saying a form: the corpus has it, or the facts bear on it.
    pub fn is_useful(&self, form: &LogicalForm) -> bool {
        let lexemes =
            || form.slots().iter().filter_map(|(slot, value)| self.lexicon.get(self.lexicon.id_in(*slot, value)));
        let always = lexemes().find_map(|it| it.definition.always);
        let is_of_now = |slots: &[Slot]| always.is_some() || !self.gist(form).has_any(slots);
        let is_of_facts =
            lexemes().all(|it| !it.definition.is_hearsay) && is_of_now(&[Slot::Tense, Slot::Aspect, Slot::Modal]);
        let is_named = [Slot::Subject, Slot::Object].iter().all(|role| form.quantifier(*role).is_none());
        let lacks_amount = lexemes().any(|it| it.definition.takes == Takes::Amount) && !form.has(Slot::Object);
        let is_own_use = match form.mood {
            Mood::Ask => is_of_facts && !form.denies_a_superlative(),
            Mood::State => is_of_facts && is_named && !lacks_amount,
            Mood::Recall | Mood::Quip => true,
            _ => false,
        };
        is_own_use
            || self.is_request_by_description(form)
            || form.conjuncts().iter().all(|form| self.equivalent(form).is_some())
    }

    /// Whether the corpus would have the form if a thing were named in place of its description.
    fn is_request_by_description(&self, form: &LogicalForm) -> bool {
        let Some(question) = form.which_object() else { return false };
        let first = self.lexicon.things_in(self.lexicon.domain(&question)).next();
        first.is_some_and(|thing| self.equivalent(&form.naming(vec![thing.clone()])).is_some())
    }

    /// Whether a statement is one that a listener would take the speaker's word for, or that gives an amount.
    pub fn is_news(&self, form: &LogicalForm) -> bool {
        let lexicon = &self.lexicon;
        let words = form.slots().iter().filter(|(slot, _)| matches!(slot, Slot::Verb | Slot::Is));
        let mut words =
            words.filter_map(|(slot, value)| lexicon.get(lexicon.id_in(*slot, value))).map(|it| &it.definition);
        words.any(|it| {
            !it.asserts.is_empty() || !it.denies.is_empty() || !it.without.is_empty() || it.takes == Takes::Amount
        })
    }

    /// Whether believing a statement would make some fact true, and not only make one false.
    pub fn adds_a_fact(&self, form: &LogicalForm) -> bool {
        let verb = form.get(Slot::Verb).and_then(|verb| self.lexicon.find(Class::Verb, verb)).map(|it| &it.definition);
        let effects = verb.map(|verb| if form.has(Slot::Negated) { &verb.denies } else { &verb.asserts });
        form.mood == Mood::State && effects.is_some_and(|effects| !effects.is_empty())
    }
}
