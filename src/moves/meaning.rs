use super::{Name, serde_as_text};
use std::hash::{Hash, Hasher};
use std::{fmt, str::FromStr};

/// The most parts in one meaning, and the most slots in one part.
const MAX_PARTS: usize = 64;

/// A signature set's name with its slots: `order(count=2; item=tea)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Part {
    /// The signature set.
    pub name: Name,
    slots: Vec<(Name, Name)>,
}

impl Part {
    /// A part with these slots, in any order.
    pub fn new(name: impl Into<Name>, slots: impl IntoIterator<Item = (Name, Name)>) -> Self {
        let mut slots: Vec<_> = slots.into_iter().collect();
        slots.sort();
        Self { name: name.into(), slots }
    }

    /// Slots and their values, sorted by slot.
    pub fn slots(&self) -> &[(Name, Name)] {
        &self.slots
    }

    /// The value of one slot.
    pub fn value(&self, slot: &str) -> Option<&Name> {
        self.slots.iter().find(|(name, _)| name == slot).map(|(_, value)| value)
    }
}

/// What a line means: one or more parts. They keep the order in which they were said, but compare in any order.
#[derive(Clone, Debug, Eq)]
pub struct Meaning(Vec<Part>);

impl Meaning {
    /// A meaning of these parts, or `None` if there are none.
    pub fn new(parts: Vec<Part>) -> Option<Self> {
        (!parts.is_empty()).then_some(Self(parts))
    }

    /// The parts, as said.
    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    fn sorted(&self) -> Vec<&Part> {
        let mut parts: Vec<_> = self.0.iter().collect();
        parts.sort();
        parts
    }
}

impl From<Part> for Meaning {
    fn from(part: Part) -> Self {
        Self(vec![part])
    }
}

impl PartialEq for Meaning {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && (self.0 == other.0 || self.0.len() > 1 && self.sorted() == other.sorted())
    }
}

impl Hash for Meaning {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0.as_slice() {
            [only] => only.hash(state),
            _ => self.sorted().hash(state),
        }
    }
}

/// Text that is not a meaning.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeaningError {
    /// Nothing before a `(` or around a `+`.
    #[error("a part of the meaning has no name")]
    NoName,
    /// Brackets that do not pair up.
    #[error("the brackets in `{0}` do not pair up")]
    Brackets(String),
    /// A slot without `=` or without a value.
    #[error("the slot `{0}` is not written as `slot=value`")]
    Slot(String),
    /// More parts or slots than anyone says in one breath.
    #[error("a meaning has at most {MAX_PARTS} parts, and a part at most {MAX_PARTS} slots")]
    TooLong,
}

impl FromStr for Part {
    type Err = MeaningError;

    fn from_str(text: &str) -> Result<Self, MeaningError> {
        let text = text.trim();
        let unpaired = || MeaningError::Brackets(text.to_owned());
        let (name, inside) = match text.split_once('(') {
            Some((name, rest)) => (name.trim(), rest.strip_suffix(')').ok_or_else(unpaired)?),
            None => (text, ""),
        };
        if name.contains(')') || inside.contains(['(', ')']) {
            return Err(unpaired());
        }
        if name.is_empty() {
            return Err(MeaningError::NoName);
        }
        let pairs = inside.split(';').map(str::trim).filter(|pair| !pair.is_empty());
        let slots = pairs.take(MAX_PARTS + 1).map(|pair| {
            pair.split_once('=')
                .map(|(slot, value)| (Name::new(slot.trim()), Name::new(value.trim())))
                .filter(|(slot, value)| !slot.is_empty() && !value.is_empty() && !value.contains('='))
                .ok_or_else(|| MeaningError::Slot(pair.to_owned()))
        });
        let slots = slots.collect::<Result<Vec<_>, _>>()?;
        if slots.len() > MAX_PARTS { Err(MeaningError::TooLong) } else { Ok(Self::new(name, slots)) }
    }
}

impl FromStr for Meaning {
    type Err = MeaningError;

    fn from_str(text: &str) -> Result<Self, MeaningError> {
        let mut in_brackets = false;
        let between_parts = |letter| {
            in_brackets = letter == '(' || in_brackets && letter != ')';
            letter == '+' && !in_brackets
        };
        let parts = text.split(between_parts).take(MAX_PARTS + 1).map(str::parse).collect::<Result<Vec<_>, _>>()?;
        if parts.len() > MAX_PARTS { Err(MeaningError::TooLong) } else { Ok(Self(parts)) }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        for (index, (slot, value)) in self.slots.iter().enumerate() {
            write!(f, "{}{slot}={value}", if index == 0 { "(" } else { "; " })?;
        }
        if self.slots.is_empty() { Ok(()) } else { f.write_str(")") }
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.0.iter().enumerate() {
            write!(f, "{}{part}", if index == 0 { "" } else { " + " })?;
        }
        Ok(())
    }
}

serde_as_text!(Meaning);
serde_as_text!(Part);

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(text: &str) -> Meaning {
        text.parse().unwrap()
    }

    #[test]
    fn order_and_spacing_do_not_matter() {
        assert_eq!(meaning("b + a(y=2;x=red wine)"), meaning("a ( x = red wine ; y = 2 )+b"));
        assert_ne!(meaning("a(x=1)"), meaning("a(x=2)"));
        assert_eq!(meaning("b+a(y=2;x=c++)").to_string(), "b + a(x=c++; y=2)");
    }

    #[test]
    fn faults_are_named() {
        assert_eq!("a +".parse::<Meaning>(), Err(MeaningError::NoName));
        assert_eq!("a(x)".parse::<Meaning>(), Err(MeaningError::Slot("x".into())));
        assert_eq!("a(x=1, y=2)".parse::<Meaning>(), Err(MeaningError::Slot("x=1, y=2".into())));
        assert!(matches!("a(x=1".parse::<Meaning>(), Err(MeaningError::Brackets(_))));
        assert_eq!("a+".repeat(100).parse::<Meaning>(), Err(MeaningError::TooLong));
    }
}
