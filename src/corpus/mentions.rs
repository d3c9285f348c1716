//! Finds slot values and numbers among words, exactly as listed. Guessing at misheard ones is a ranker's job.

use super::english;
use super::words::{Word, words};
use crate::moves::Name;
use crate::scenario::Slots;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::format_smolstr;
use std::ops::Range;

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ValueKind {
    /// A value from this one of [`Slots::lists`].
    List(usize),
    /// A number.
    Number,
}

/// A slot value or a number that a text says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The positions of its words.
    pub words: Range<usize>,
    /// Which slots it can fill.
    pub kind: ValueKind,
    /// The value as its list spells it, or the number in digits.
    pub value: Name,
    /// Whether it was said in the plural of its listed form.
    pub plural: bool,
}

/// A text's words and the values among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Every word.
    pub words: Vec<Word>,
    /// In order. They never overlap, except that words which stand in several lists give one mention for each.
    pub mentions: Vec<Mention>,
}

impl Reading {
    /// The mentions, with those of the same words together.
    pub fn places(&self) -> impl Iterator<Item = &[Mention]> {
        self.mentions.chunk_by(|a, b| a.words == b.words)
    }

    /// The bytes of the text that a mention covers.
    pub fn span(&self, mention: &Mention) -> Range<usize> {
        let words = self.words.get(mention.words.clone()).unwrap_or_default();
        words.first().zip(words.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }
}

/// One way to say a value.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Form {
    words: Vec<Name>,
    list: usize,
    value: Name,
    /// Made by inflecting what the author listed.
    derived: bool,
    plural: bool,
}

/// Spots a scenario's slot values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spotter {
    slots: Slots,
    /// By first word; the longest first, and of those the listed before the derived.
    forms: FxHashMap<Name, Vec<Form>>,
}

impl Spotter {
    /// A spotter for these slots' values, the other ways to say them, and their plurals.
    pub fn new(slots: &Slots) -> Self {
        let mut forms: FxHashMap<Name, Vec<Form>> = FxHashMap::default();
        for (list, values) in slots.lists().iter().enumerate() {
            let mut add = |text: &str, value: &Name, derived, plural| {
                let words: Vec<_> = words(text).into_iter().map(|word| word.text).collect();
                let Some(rivals) = words.first().map(|first| forms.entry(first.clone()).or_default()) else { return };
                rivals.push(Form { words, list, value: value.clone(), derived, plural });
            };
            // A value's own name wins over another value's other way to say it.
            values.values.keys().for_each(|value| add(value, value, false, false));
            for (value, others) in &values.values {
                others.iter().for_each(|other| add(other, value, false, false));
                for text in others.iter().map(String::as_str).chain([value.as_str()]) {
                    add(&english::plural(text), value, true, true);
                    if let Some((rest, last)) = text.rsplit_once(' ') {
                        add(&format!("{rest} {}", english::singular(last)), value, true, false);
                    }
                }
            }
        }
        for rivals in forms.values_mut() {
            rivals.sort_by(|a, b| {
                (b.words.len(), &a.words, a.derived, a.list).cmp(&(a.words.len(), &b.words, b.derived, b.list))
            });
            rivals.dedup_by(|later, kept| {
                later.words == kept.words && (later.list == kept.list || later.derived && !kept.derived)
            });
        }
        Self { slots: slots.clone(), forms }
    }

    /// The slots that it spots.
    pub fn slots(&self) -> &Slots {
        &self.slots
    }

    /// What a slot holds.
    pub fn kind(&self, slot: &str) -> ValueKind {
        self.slots.list_index(slot).map_or(ValueKind::Number, ValueKind::List)
    }

    /// The words of `text` and the values among them.
    pub fn read(&self, text: &str) -> Reading {
        let words = words(text);
        Reading { mentions: self.mentions(&words), words }
    }

    /// The values and numbers among `words`, by longest match from the left.
    pub fn mentions(&self, words: &[Word]) -> Vec<Mention> {
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some(word) = words.get(at) {
            let said = |form: &&Form| words[at..].iter().map(|word| &word.text).take(form.words.len()).eq(&form.words);
            let mut length = None;
            for form in self.forms.get(&word.text).into_iter().flatten().filter(said) {
                if *length.get_or_insert(form.words.len()) != form.words.len() {
                    break;
                }
                let (kind, value) = (ValueKind::List(form.list), form.value.clone());
                found.push(Mention { words: at..at + form.words.len(), kind, value, plural: form.plural });
            }
            let length = length.unwrap_or(1);
            if length == 1 && word.is_number() {
                found.push(Mention {
                    words: at..at + 1,
                    kind: ValueKind::Number,
                    value: word.text.clone(),
                    plural: false,
                });
            }
            at += length;
        }
        found
    }

    /// What stands for any value of a kind once slots are collapsed: `[tool]`, `[number]`.
    pub fn marker(&self, kind: ValueKind) -> Name {
        let list = if let ValueKind::List(list) = kind { self.slots.lists().get(list) } else { None };
        list.map_or(Name::new_static("[number]"), |list| format_smolstr!("[{}]", list.name.replace(' ', "_")))
    }

    /// A reading's words with each value replaced by its marker.
    pub fn collapse(&self, reading: &Reading) -> Vec<Name> {
        let (mut collapsed, mut at) = (Vec::with_capacity(reading.words.len()), 0);
        let plain = |range: Range<usize>| reading.words.get(range).into_iter().flatten().map(|word| word.text.clone());
        for mention in reading.places().filter_map(<[_]>::first) {
            collapsed.extend(plain(at..mention.words.start).chain([self.marker(mention.kind)]));
            at = mention.words.end;
        }
        collapsed.extend(plain(at..reading.words.len()));
        collapsed
    }
}

#[cfg(test)]
mod tests {
    use crate::corpus::fixture;

    fn spotted(text: &str) -> Vec<String> {
        fixture::library().read(text).mentions.iter().map(|mention| mention.value.to_string()).collect()
    }

    #[test]
    fn takes_the_longest_match_in_any_listed_form() {
        assert_eq!(spotted("An Oil-Lamp, oil and a lantern"), ["oil lamp", "oil", "oil lamp"]);
        assert_eq!(spotted("a couple of torches for $20"), ["2", "torch", "20"]);
        assert_eq!(spotted("a 10 foot pole or ten foot poles"), ["ten foot pole", "ten foot pole"]);
    }

    #[test]
    fn never_guesses() {
        assert!(spotted("a porch with a robe").is_empty());
    }
}
