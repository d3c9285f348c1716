//! Requests that describe a thing and do not name it: "bring me the brightest lamp".

use super::Slot::{self, *};
use super::{LogicalForm, Mood, Quantifier};
use crate::moves::Name;

/// The slots that describe what a quantifier ranges over.
pub(crate) const DESCRIPTION: [Slot; 14] =
    [Kind, Adjective, Among, Except, With, Without, Under, Over, Upto, Atleast, More, Than, Most, Either];

impl LogicalForm {
    /// For a command, a statement or a "can I ...?" whose object is only described, the question which things those are.
    pub fn which_object(&self) -> Option<Self> {
        let is_described = self.quantifier(Object).is_some_and(|it| it != Quantifier::No) && !self.has(Negated);
        let is_polite = self.mood == Mood::Ask && self.has(Modal) && self.quantifier(Object) == Some(Quantifier::The);
        let is_request =
            (is_polite || matches!(self.mood, Mood::Command | Mood::State)) && self.quantifier(Subject).is_none();
        let which = || self.only(&DESCRIPTION).in_mood(Mood::Ask).with(Subject, [Quantifier::Which.word()]);
        (is_described && is_request).then(which)
    }

    /// The same form with these things as its object, in place of their description.
    #[must_use]
    pub fn naming(&self, things: Vec<Name>) -> Self {
        self.without(&DESCRIPTION).with(Object, things)
    }
}
