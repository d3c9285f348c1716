use crate::moves::Name;
use crate::tasks::error::Place;
use crate::tasks::value::Value;
use std::sync::Arc;

/// A piece of JavaScript, ready to run.
#[derive(Debug)]
pub struct Code {
    pub place: Place,
    /// Each `$name` that it mentions, with the property after it if there is one.
    pub mentions: Vec<(Name, Option<Name>)>,
    pub(super) source: String,
    pub(super) purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It answers a question, and is trusted to change nothing.
    Query,
    /// It may change variables.
    Setup,
    /// It may change the world's facts as well.
    Effect,
}

impl Code {
    /// A condition, or a script within a text.
    pub fn query(source: &str, place: &Place) -> Arc<Self> {
        Self::new(format!("{{{source}\n}}"), Purpose::Query, place)
    }

    /// The value of a binding.
    pub fn expression(source: &str, place: &Place) -> Arc<Self> {
        Self::new(format!("({}\n)", source.trim_end().trim_end_matches(';')), Purpose::Query, place)
    }

    /// An initialisation script, whose declarations last.
    pub fn setup(source: &str, place: &Place) -> Arc<Self> {
        Self::new(source.to_owned(), Purpose::Setup, place)
    }

    /// A grounding script. It is a block, so that its `let` can run twice.
    pub fn effect(source: &str, place: &Place) -> Arc<Self> {
        Self::new(format!("{{{source}\n}}"), Purpose::Effect, place)
    }

    fn new(source: String, purpose: Purpose, place: &Place) -> Arc<Self> {
        let mut mentions = Vec::new();
        for (name, rest) in source.split('$').skip(1).map(split_name).filter(|(name, _)| !name.is_empty()) {
            mentions.push((name.into(), rest.strip_prefix('.').map(|rest| split_name(rest).0.into())));
        }
        mentions.sort();
        mentions.dedup();
        Arc::new(Self { place: place.clone(), mentions, source, purpose })
    }

    /// Whether it may hand the agent a goal.
    pub fn adds_goals(&self) -> bool {
        self.mentions.iter().any(|(name, member)| name == "disco" && member.as_deref() == Some("addTop"))
    }
}

/// The name that a text begins with, and the rest.
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len()))
}

/// The value of a plain literal, which needs no engine.
pub fn literal(source: &str) -> Option<Value> {
    let source = source.trim();
    let quote = match source.chars().next()? {
        quote @ ('"' | '\'') => quote,
        '0' if source.len() > 1 => return None,
        '0'..='9' => return source.parse().ok().map(Value::Number),
        _ => return source.parse().ok().map(Value::Bool),
    };
    let (mut text, mut letters) = (String::new(), source.strip_prefix(quote)?.strip_suffix(quote)?.chars());
    while let Some(letter) = letters.next() {
        text.push(match letter {
            '\\' => letters.next().filter(|escaped| "\"'\\".contains(*escaped))?,
            _ if letter == quote => return None,
            _ => letter,
        });
    }
    Some(Value::Text(text.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_literals_are_folded() {
        assert_eq!(literal(r#" "it\'s \"so\"" "#), Some(Value::Text("it's \"so\"".into())));
        assert_eq!(literal("2.5"), Some(Value::Number(2.5)));
        for computed in ["'a' + 'b'", r"'a\n'", "1 + 2", "010", "'", "inf", "truth"] {
            assert_eq!(literal(computed), None, "{computed}");
        }
    }
}
