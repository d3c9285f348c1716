use super::{Name, serde_as_text};
use std::{fmt, str::FromStr};

/// Something done: `verb [object [target]]`, with `#2` for a second instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Action {
    /// What is done.
    pub verb: Name,
    /// What it is done to.
    pub object: Option<Name>,
    /// Where or to whom.
    pub target: Option<Name>,
}

/// Text that is not an action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an action is one to three words, `verb [object [target]]`, but this has {0}")]
pub struct ActionError(usize);

/// The kind of an instance: `cup` for `cup#2`.
pub fn kind_of(instance: &str) -> &str {
    instance.split_once('#').map_or(instance, |(kind, _)| kind)
}

impl Action {
    /// The object, then the target.
    pub fn arguments(&self) -> impl Iterator<Item = &Name> {
        self.object.iter().chain(&self.target)
    }
}

impl FromStr for Action {
    type Err = ActionError;

    fn from_str(text: &str) -> Result<Self, ActionError> {
        // The first instance has one name, with or without its number.
        let bare = |word: &str| match word.split_once('#') {
            Some((kind, "1")) if !kind.is_empty() => Name::new(kind),
            _ => Name::new(word),
        };
        let mut words = text.split_whitespace().map(bare);
        match (words.next(), words.next(), words.next(), words.next()) {
            (Some(verb), object, target, None) => Ok(Self { verb, object, target }),
            _ => Err(ActionError(text.split_whitespace().count())),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.verb)?;
        self.arguments().try_for_each(|word| write!(f, " {word}"))
    }
}

serde_as_text!(Action);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_instances_and_refuses_sentences() {
        let action: Action = " put_down red_wine#2  table#1".parse().unwrap();
        assert_eq!(action.to_string(), "put_down red_wine#2 table");
        assert_eq!(kind_of("red_wine#2"), "red_wine");
        assert_eq!("put the wine down".parse::<Action>(), Err(ActionError(4)));
        assert_eq!("".parse::<Action>(), Err(ActionError(0)));
    }
}
