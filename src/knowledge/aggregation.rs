//! Makes few clauses of many, as people do.

use crate::grammar::{LogicalForm, Mood, Slot};
use indexmap::IndexSet;

/// Joins the objects of clauses that differ in nothing else, then their adjectives, then their subjects.
pub(super) fn aggregated(mut forms: Vec<LogicalForm>) -> Vec<LogicalForm> {
    forms = forms.into_iter().collect::<IndexSet<_>>().into_iter().collect();
    for slot in [Slot::Object, Slot::Is, Slot::Subject] {
        let mut joined: Vec<LogicalForm> = Vec::new();
        for form in forms {
            let rest = |form: &LogicalForm| form.without(&[slot, Slot::Each]).with(Slot::Either, others(form, slot));
            match joined.iter_mut().find(|it| can_join(it, slot) && can_join(&form, slot) && rest(it) == rest(&form)) {
                Some(earlier) => *earlier = join(earlier, &form, slot),
                None => joined.push(form),
            }
        }
        forms = joined;
    }
    forms
}

fn is_amount(form: &LogicalForm, slot: Slot) -> bool {
    form.get(slot).is_some_and(|value| value.starts_with(|letter: char| letter.is_ascii_digit()))
}

fn can_join(form: &LogicalForm, slot: Slot) -> bool {
    form.has(slot)
        && form.quantifier(slot).is_none()
        && !is_amount(form, slot)
        && !form.has_any(&[Slot::Count, Slot::Reply])
}

/// The other slots that a form joins with "or".
fn others(form: &LogicalForm, slot: Slot) -> impl Iterator<Item = &str> {
    form.all(Slot::Either).map(|it| it.as_str()).filter(move |it| *it != slot.word())
}

fn join(first: &LogicalForm, second: &LogicalForm, slot: Slot) -> LogicalForm {
    let both = first.with(slot, first.all(slot).chain(second.all(slot)).cloned());
    let is_doubted = both.has(Slot::Negated) || both.mood == Mood::Unknown;
    match slot {
        _ if both.all(slot).count() == 1 => both,
        Slot::Subject if is_amount(&both, Slot::Object) => both.with(Slot::Each, ["yes"]),
        Slot::Object | Slot::Is if is_doubted => both.with(Slot::Either, others(&both, slot).chain([slot.word()])),
        _ => both,
    }
}
