//! Logical forms: what a clause means, flat enough to be written as a meaning's part.

use crate::moves::{Name, Part};
use std::fmt;

/// Declares an enum whose variants are written as these words.
macro_rules! worded {
    ($(#[$about:meta])* $name:ident { $($(#[$each:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$each])* $variant,)* }

        impl $name {
            /// How it is written in a meaning.
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            /// The one that is written so.
            pub fn named(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

worded! {
    /// What a clause does.
    Mood {
        /// A question.
        Ask = "ask",
        /// A statement.
        State = "state",
        /// A command, or a polite request.
        Command = "command",
        /// "What did I tell you?"
        Recall = "recall",
        /// "What about the lamp?" The parser makes it the last question, asked of this subject.
        Again = "again",
        /// "The lamp, ..." The parser makes it what the next clause's pronoun refers to.
        Topic = "topic",
        /// "I don't know whether ...", with the slots of the question.
        Unknown = "unknown",
        /// Only the subjects, as an answer.
        List = "list",
        /// An authored line that means nothing but its `name`.
        Quip = "quip",
    }
}

worded! {
    /// A place in a logical form. One role may hold a [`Quantifier`]; `kind` to `atleast` then describe what it ranges over.
    Slot {
        /// Things, or a quantifier.
        Subject = "subject",
        /// A verb of the scenario's, or `where`. A clause with no predicate says that its subject is to be had.
        Verb = "verb",
        /// Things, a quantifier or a number. A question about an amount leaves it out.
        Object = "object",
        /// Adjectives said of the subject.
        Is = "is",
        /// A noun.
        Kind = "kind",
        /// Adjectives that go with the noun.
        Adjective = "adjective",
        /// An adjective in the superlative.
        Most = "most",
        /// An adjective in the comparative.
        More = "more",
        /// The thing or number compared with.
        Than = "than",
        /// The things to choose from.
        Among = "among",
        /// Things left aside.
        Except = "except",
        /// What it has.
        With = "with",
        /// What it lacks.
        Without = "without",
        /// An amount that it is below.
        Under = "under",
        /// An amount that it is above.
        Over = "over",
        /// An amount that it is not above.
        Upto = "upto",
        /// An amount that it is not below.
        Atleast = "atleast",
        /// How many.
        Count = "count",
        /// The amount that goes with a superlative, or the margin of a comparative.
        Amount = "amount",
        /// `yes`: the amount is that of each subject.
        Each = "each",
        /// The slots whose values are joined by "or".
        Either = "either",
        /// `yes`, or left out.
        Negated = "negated",
        /// `past` or `future`.
        Tense = "tense",
        /// `perfect` or `progressive`.
        Aspect = "aspect",
        /// `can`, `would`, `may`, `should` or `must`.
        Modal = "modal",
        /// The `yes` or `no` that an answer opens with.
        Reply = "reply",
        /// A quip's name.
        Name = "name",
    }
}

worded! {
    /// What stands in a role in place of named things.
    Quantifier {
        /// "what", "which lamps"
        Which = "which",
        /// "who"
        Who = "who",
        /// "how many lamps"
        HowMany = "how-many",
        /// "any lamps", "anything"
        Any = "any",
        /// "all the lamps", "everything"
        All = "all",
        /// "no lamps", "nothing"
        No = "no",
        /// "nobody"
        Nobody = "nobody",
        /// "two lamps", with `count`
        Some = "some",
        /// "the lamps", "the brightest lamp"
        The = "the",
    }
}

impl Slot {
    /// The slots that bound an amount.
    pub const BOUNDS: [Self; 4] = [Self::Under, Self::Over, Self::Upto, Self::Atleast];

    /// Whether it may have several values.
    pub fn is_list(self) -> bool {
        use Slot::*;
        matches!(self, Subject | Object | Is | Adjective | Among | Except | With | Without | Either)
    }

    pub(super) fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The meaning of one clause, such as `ask(subject=lamp; verb=cost)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LogicalForm {
    /// What the clause does.
    pub mood: Mood,
    /// Sorted, with no pair twice.
    slots: Vec<(Slot, Name)>,
}

impl LogicalForm {
    /// A form with these slots, in any order.
    pub fn new(mood: Mood, slots: impl IntoIterator<Item = (Slot, Name)>) -> Self {
        let mut slots: Vec<_> = slots.into_iter().collect();
        slots.sort();
        slots.dedup();
        Self { mood, slots }
    }

    /// The form that a part spells out; `None` for any other part, such as a corpus meaning.
    pub fn from_part(part: &Part) -> Option<Self> {
        let slots = part.slots().iter().map(|(slot, value)| Some((Slot::named(slot)?, value.clone())));
        Some(Self::new(Mood::named(&part.name)?, slots.collect::<Option<Vec<_>>>()?))
    }

    /// The form as a part of a meaning. A slot with several values is there several times.
    pub fn to_part(&self) -> Part {
        Part::new(self.mood.word(), self.slots.iter().map(|(slot, value)| (slot.word().into(), value.clone())))
    }

    /// Every slot with each of its values.
    pub fn slots(&self) -> &[(Slot, Name)] {
        &self.slots
    }

    /// A slot's values.
    pub fn all(&self, slot: Slot) -> impl Iterator<Item = &Name> + Clone {
        self.slots.iter().filter(move |(it, _)| *it == slot).map(|(_, value)| value)
    }

    /// A slot's first value.
    pub fn get(&self, slot: Slot) -> Option<&Name> {
        self.all(slot).next()
    }

    /// Whether a slot is filled.
    pub fn has(&self, slot: Slot) -> bool {
        self.get(slot).is_some()
    }

    /// Whether any of some slots is filled.
    pub fn has_any(&self, slots: &[Slot]) -> bool {
        self.slots.iter().any(|(slot, _)| slots.contains(slot))
    }

    /// Whether it compares an amount with anything: a bound, another thing's, or all the others'.
    pub fn compares(&self) -> bool {
        self.has_any(&Slot::BOUNDS) || self.has_any(&[Slot::Most, Slot::More])
    }

    /// Whether it is like "which is not the tallest?", which the grammar reads and nothing answers.
    pub fn denies_a_superlative(&self) -> bool {
        self.has(Slot::Negated) && self.has(Slot::Most) && !self.has_any(&[Slot::Is, Slot::Object])
    }

    /// The quantifier in a role, if that is what it holds.
    pub fn quantifier(&self, role: Slot) -> Option<Quantifier> {
        Quantifier::named(self.get(role)?)
    }

    /// The same form with these values in a slot, in place of any that it had.
    #[must_use]
    pub fn with<T: Into<Name>>(&self, slot: Slot, values: impl IntoIterator<Item = T>) -> Self {
        let others = self.slots.iter().filter(|(it, _)| *it != slot).cloned();
        Self::new(self.mood, others.chain(values.into_iter().map(|value| (slot, value.into()))))
    }

    /// The same form, less some slots.
    #[must_use]
    pub fn without(&self, slots: &[Slot]) -> Self {
        Self::new(self.mood, self.slots.iter().filter(|(slot, _)| !slots.contains(slot)).cloned())
    }

    /// Only some slots of the form.
    #[must_use]
    pub fn only(&self, slots: &[Slot]) -> Self {
        Self::new(self.mood, self.slots.iter().filter(|(slot, _)| slots.contains(slot)).cloned())
    }

    /// The same slots in another mood.
    #[must_use]
    pub fn in_mood(&self, mood: Mood) -> Self {
        Self { mood, slots: self.slots.clone() }
    }

    /// One form for each subject, object and adjective that "and" joins, or that a denial joins with "or".
    pub fn conjuncts(&self) -> Vec<Self> {
        let mut forms = vec![self.clone()];
        for slot in [Slot::Subject, Slot::Object, Slot::Is] {
            let is_choice = self.all(Slot::Either).any(|it| it == slot.word()) && !self.has(Slot::Negated);
            if self.all(slot).count() > 1 && !is_choice {
                let either = || self.all(Slot::Either).filter(|it| *it != slot.word() && !self.has(Slot::Negated));
                let each = forms.iter().flat_map(|form| self.all(slot).map(|value| form.with(slot, [value.clone()])));
                forms = each.map(|form| form.with(Slot::Either, either().cloned())).collect();
            }
        }
        forms
    }
}

impl fmt::Display for LogicalForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_part().fmt(f)
    }
}
