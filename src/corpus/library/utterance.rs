//! One distinct way to say something, with the places where its slot values stand.

use crate::corpus::{Mention, Reading, Spotter, ValueKind, english, numbers};
use crate::moves::{Meaning, Name, Part};
use crate::scenario::Phrase;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A position in [`super::DialogueLibrary::utterances`].
pub type UtteranceId = u32;

/// A line of the corpus, standing for all that differ from it only in their slot values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Utterance {
    /// Who says it.
    pub actor: Name,
    /// The words as first seen. A phrase's blanks hold example values.
    pub text: String,
    /// What `text` means.
    pub meaning: Meaning,
    /// Where `text` says the meaning's values, in order. A slot without a blank is implied.
    pub blanks: Vec<Blank>,
    /// Its key words with slots collapsed, joined by spaces.
    pub signature: String,
    /// How many rows and phrases it stands for.
    pub count: u32,
    /// Whether it may be said or shown.
    pub imitate: bool,
    /// Whether it comes from `phrases.csv`.
    pub is_phrase: bool,
    /// Whether it also names a listed value that its meaning does not.
    pub(super) strays: bool,
}

/// Where an utterance says a slot's value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blank {
    /// The bytes of the text.
    pub span: Range<usize>,
    /// Which part of the meaning.
    pub part: usize,
    /// Which of its slots.
    pub slot: Name,
    /// Whether the sentence would still read well with another value here.
    pub open: bool,
    /// Whether the value stands in the plural.
    pub(super) plural: bool,
    /// Which of the text's [`Reading::places`] it is.
    pub(super) place: Option<usize>,
}

impl Utterance {
    /// A line of a log. Its blanks are where it says its meaning's values.
    pub(super) fn from_line(actor: &Name, text: &str, meaning: Meaning, reading: &Reading, spotter: &Spotter) -> Self {
        let mut line = Self::bare(actor, text.to_owned(), meaning);
        line.find_blanks(reading, spotter);
        line
    }

    /// A phrase, with example values in its blanks, and the reading of that text.
    pub(super) fn from_phrase(phrase: &Phrase, spotter: &Spotter) -> (Self, Reading) {
        let (mut text, mut blanks) = (String::new(), Vec::<Blank>::new());
        let mut parts: Vec<_> = phrase.meaning.parts().iter().map(|part| part.slots().to_vec()).collect();
        let mut rest = phrase.say.as_str();
        while let Some((before, (name, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
        {
            text.push_str(before);
            let ending = after.strip_prefix('s').filter(|after| !after.starts_with(char::is_alphabetic));
            rest = ending.unwrap_or(after);
            let written = format!("{{{name}}}");
            let owners = phrase.meaning.parts().iter().enumerate().flat_map(|(part, its)| {
                its.slots()
                    .iter()
                    .enumerate()
                    .filter(|(_, (_, value))| *value == written)
                    .map(move |(at, _)| (part, at))
            });
            let unfilled = owners.clone().find(|&(part, at)| parts[part][at].1 == written);
            let Some((part, at)) = unfilled.or(owners.clone().next()) else { continue };
            let (slot, value) = &mut parts[part][at];
            if unfilled.is_some() {
                let earlier = blanks.iter().filter(|blank| spotter.kind(&blank.slot) == spotter.kind(slot)).count();
                *value = example(spotter, slot, earlier);
            }
            let span = text.len()..text.len() + value.len();
            blanks.push(Blank { span, part, slot: slot.clone(), open: true, plural: ending.is_some(), place: None });
            text.push_str(value);
        }
        text.push_str(rest);
        let parts = phrase.meaning.parts().iter().zip(parts).map(|(part, slots)| Part::new(part.name.clone(), slots));
        let meaning = Meaning::new(parts.collect()).unwrap_or_else(|| phrase.meaning.clone());
        let reading = spotter.read(&text);
        let mut line = Self { blanks, is_phrase: true, ..Self::bare(&phrase.actor, text, meaning) };
        line.find_blanks(&reading, spotter);
        (line, reading)
    }

    fn bare(actor: &Name, text: String, meaning: Meaning) -> Self {
        let (blanks, signature) = Default::default();
        Self {
            actor: actor.clone(),
            text,
            meaning,
            blanks,
            signature,
            count: 0,
            imitate: true,
            is_phrase: false,
            strays: false,
        }
    }

    fn find_blanks(&mut self, reading: &Reading, spotter: &Spotter) {
        let mut counted = false;
        for (place, mentions) in reading.places().enumerate() {
            let span = reading.span(&mentions[0]);
            if let Some(blank) =
                self.blanks.iter_mut().find(|blank| blank.span.start < span.end && span.start < blank.span.end)
            {
                blank.place = Some(place);
                continue;
            }
            let Some((mention, part, slot)) = mentions.iter().find_map(|mention| self.owner(mention, spotter)) else {
                self.strays |= mentions[0].kind != ValueKind::Number;
                continue;
            };
            // The words around "one", "a can of oil" or "the pliers" suit that value alone.
            let bound = match mention.kind {
                ValueKind::Number => mention.value == "1",
                ValueKind::List(_) => {
                    english::ends_in_measure(&self.text[..span.start])
                        || !counted && (mention.plural || english::is_plural(&self.text[span.clone()]))
                }
            };
            counted = mention.kind == ValueKind::Number;
            let open = !self.is_phrase && !bound;
            self.blanks.push(Blank { span, part, slot, open, plural: mention.plural, place: Some(place) });
        }
        self.blanks.sort_by_key(|blank| blank.span.start);
        if self.strays && !self.is_phrase {
            self.blanks.iter_mut().for_each(|blank| blank.open = false);
        }
    }

    /// The slot that a mention says: one not yet placed if there is one, or else a repeat.
    fn owner<'a>(&self, mention: &'a Mention, spotter: &Spotter) -> Option<(&'a Mention, usize, Name)> {
        let says = |slot: &Name, value: &Name| {
            spotter.kind(slot) == mention.kind
                && (*value == mention.value || numbers::plain_digits(value.clone()) == mention.value)
        };
        let owners = self.slots().filter(|(_, slot, value)| says(slot, value));
        let (part, slot, _) = owners.min_by_key(|(part, slot, _)| self.blank(*part, slot).is_some())?;
        Some((mention, part, slot.clone()))
    }

    /// Each slot of the meaning, as its part's position, its name and its value.
    pub fn slots(&self) -> impl Iterator<Item = (usize, &Name, &Name)> {
        let parts = self.meaning.parts().iter().enumerate();
        parts.flat_map(|(at, part)| part.slots().iter().map(move |(slot, value)| (at, slot, value)))
    }

    /// Where a slot of one part is said.
    pub fn blank(&self, part: usize, slot: &str) -> Option<&Blank> {
        self.blanks.iter().find(|blank| blank.part == part && blank.slot == slot)
    }

    /// The meaning with `_` for each value that is said, so that only the implied values remain.
    pub fn pattern(&self) -> Meaning {
        self.with_values(|_| Some(Name::new_static("_")))
    }

    /// The meaning with each value replaced by what `value` gives for its blank, if anything.
    pub(super) fn with_values(&self, mut value: impl FnMut(&Blank) -> Option<Name>) -> Meaning {
        let parts = self.meaning.parts().iter().enumerate().map(|(at, part)| {
            let slots = part.slots().iter().map(|(slot, old)| {
                (slot.clone(), self.blank(at, slot).and_then(&mut value).unwrap_or_else(|| old.clone()))
            });
            Part::new(part.name.clone(), slots)
        });
        Meaning::new(parts.collect()).unwrap_or_else(|| self.meaning.clone())
    }

    /// Whether its part at `at` can say `part`: the same slots, each said, and open or of the same value.
    pub(super) fn can_say(&self, at: usize, part: &Part) -> bool {
        self.meaning.parts().get(at).is_some_and(|own| {
            own.name == part.name && own.slots().len() == part.slots().len() && self.says_only(at, part)
        })
    }

    /// Whether each slot of its part at `at` is one of `part`'s, and can be said with that value.
    pub(super) fn says_only(&self, at: usize, part: &Part) -> bool {
        self.meaning.parts().get(at).into_iter().flat_map(Part::slots).all(|(slot, own)| {
            part.value(slot).zip(self.blank(at, slot)).is_some_and(|(value, blank)| blank.open || value == own)
        })
    }
}

/// A value to stand in a phrase's blank, different from the `earlier` ones of its kind.
fn example(spotter: &Spotter, slot: &str, earlier: usize) -> Name {
    let listed = spotter.slots().list(slot).and_then(|list| list.values.keys().cycle().nth(earlier));
    listed.cloned().unwrap_or_else(|| (earlier + 2).to_string().into())
}
