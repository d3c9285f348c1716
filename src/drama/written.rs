//! `story.toml` as it is written.

use super::evaluation::Features;
use super::story::Kind;
use crate::moves::Name;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

pub type Text = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Written {
    pub format: Option<Spanned<u32>>,
    pub name: String,
    pub about: String,
    pub variety: Option<Spanned<f32>>,
    pub synthetic: bool,
    pub moment: Option<Text>,
    pub patience: Option<u32>,
    pub facts: Texts,
    pub epilogue: Vec<(Text, String)>,
    pub evaluation: Option<Spanned<Features>>,
    pub plot: IndexMap<Spanned<Name>, WrittenPoint>,
    pub actions: IndexMap<Spanned<Name>, WrittenAction>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WrittenPoint {
    pub needs: Texts,
    pub ending: bool,
    pub location: Texts,
    pub thought: Texts,
    pub subplot: Texts,
    pub motivated_by: Option<Texts>,
    pub on: Texts,
    pub answers: Texts,
    pub when: Option<Text>,
    pub say: Texts,
    pub reply: Texts,
    pub then: Texts,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WrittenAction {
    cause: Option<Text>,
    deny: Option<Text>,
    temporarily_deny: Option<Text>,
    reenable: Option<Text>,
    hint: Option<Text>,
    pub needs: Texts,
    pub strength: Option<Spanned<f32>>,
    pub manipulation: Option<Spanned<f32>>,
    pub when: Option<Text>,
    pub lines: Texts,
    pub rebuff: Texts,
    pub then: Texts,
}

impl WrittenAction {
    /// Each kind of action that it claims to be, with the plot point.
    pub fn aims(&self) -> Vec<(Kind, &Text)> {
        let all = [
            (Kind::Cause, &self.cause),
            (Kind::Deny, &self.deny),
            (Kind::TemporarilyDeny, &self.temporarily_deny),
            (Kind::Reenable, &self.reenable),
            (Kind::Hint, &self.hint),
        ];
        all.into_iter().filter_map(|(kind, target)| Some((kind, target.as_ref()?))).collect()
    }
}

/// A text, or a list of them.
#[derive(Default, Deserialize)]
#[serde(from = "Spanned<OneOrMore>")]
pub struct Texts(pub Vec<Text>);

enum OneOrMore {
    One(String),
    More(Vec<Text>),
}

impl From<Spanned<OneOrMore>> for Texts {
    fn from(written: Spanned<OneOrMore>) -> Self {
        let span = written.span();
        match written.into_inner() {
            OneOrMore::One(text) => Self(vec![Spanned::new(span, text)]),
            OneOrMore::More(texts) => Self(texts),
        }
    }
}

// An untagged enum would lose the positions of a list's items.
impl<'de> Deserialize<'de> for OneOrMore {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = OneOrMore;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a text in quotes, or a list of them")
            }

            fn visit_str<E>(self, text: &str) -> Result<OneOrMore, E> {
                Ok(OneOrMore::One(text.into()))
            }

            fn visit_seq<A: serde::de::SeqAccess<'de>>(self, items: A) -> Result<OneOrMore, A::Error> {
                Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(items)).map(OneOrMore::More)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}
