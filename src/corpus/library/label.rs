//! Gives a meaning to a line that came without one.

use super::{DialogueLibrary, Utterance, UtteranceId};
use crate::corpus::{Reading, ValueKind};
use crate::moves::{Meaning, Move, Name, Part};
use std::hash::{DefaultHasher, Hash, Hasher};

/// How many key words a set's name spells out before a fingerprint stands for the rest.
const NAME_WORDS: usize = 6;

/// Stands for a sequence of words.
pub(super) fn fingerprint<'a>(words: impl IntoIterator<Item = &'a Name>) -> u64 {
    let mut hasher = DefaultHasher::new();
    words.into_iter().for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}

impl DialogueLibrary {
    /// What a line means: its own label, or that of the same wording in the corpus, or else the set named from its
    /// signature. `None` for an action, and for an unlabelled line that the corpus has nothing like.
    pub fn meaning_of(&self, played: &Move) -> Option<Meaning> {
        played.meaning.clone().or_else(|| {
            let reading = self.read(played.say.as_deref()?);
            let is_known =
                |meaning: &Meaning| meaning.parts().iter().all(|part| self.set(&played.actor, &part.name).is_some());
            self.known_meaning(&played.actor, &reading).or_else(|| self.signature_meaning(&reading).filter(is_known))
        })
    }

    /// What the player means by `text`, if the corpus has these very words, slot values aside, in one sense only.
    pub fn settled_meaning(&self, text: &str) -> Option<Meaning> {
        let reading = self.read(text);
        let mut lines = self.each(self.lines_like(&self.player, &reading)?);
        let first = lines.next().filter(|first| first.imitate && first.slots().count() == first.blanks.len())?;
        let is_settled = lines.all(|other| other.pattern() == first.pattern());
        self.known_meaning(&self.player, &reading).filter(|meaning| is_settled && self.is_offered(meaning))
    }

    fn lines_like(&self, actor: &str, reading: &Reading) -> Option<&[UtteranceId]> {
        self.actors.get(actor)?.known.get(&fingerprint(&self.spotter.collapse(reading))).map(Vec::as_slice)
    }

    /// The meaning of the labelled lines with these very words, slot values aside.
    pub(super) fn known_meaning(&self, actor: &str, reading: &Reading) -> Option<Meaning> {
        let ids = self.lines_like(actor, reading)?;
        let places: Vec<_> = reading.places().collect();
        let refill = |utterance: &Utterance| {
            utterance.with_values(|blank| {
                let mention = places.get(blank.place?)?.iter().find(|it| it.kind == self.spotter.kind(&blank.slot));
                mention.map(|mention| mention.value.clone())
            })
        };
        let best = self.each(ids).next()?;
        let meaning = refill(best);
        // A value that a log only implies, as "how much is it?" does, holds for that game alone unless it keeps recurring.
        let settled = best.is_phrase || best.count > 1 && self.each(ids).all(|other| refill(other) == meaning);
        let parts = meaning.parts().iter().enumerate().map(|(at, part)| {
            let kept = part.slots().iter().filter(|(slot, _)| settled || best.blank(at, slot).is_some());
            Part::new(part.name.clone(), kept.cloned())
        });
        Meaning::new(parts.collect())
    }

    /// A meaning named from a line's key words. The first value from each list is a slot; other values are in the name.
    pub(super) fn signature_meaning(&self, reading: &Reading) -> Option<Meaning> {
        let mut slots: Vec<(Name, Name)> = Vec::new();
        let (mut name, mut at) = (Vec::new(), 0);
        let mut mentions = reading.places().filter_map(<[_]>::first).peekable();
        while let Some(word) = reading.words.get(at) {
            let Some(mention) = mentions.next_if(|mention| mention.words.start == at) else {
                name.extend(self.is_key_word(&word.text).then(|| word.text.clone()));
                at += 1;
                continue;
            };
            let list =
                if let ValueKind::List(list) = mention.kind { self.spotter.slots().lists().get(list) } else { None };
            match list.filter(|list| slots.iter().all(|(slot, _)| *slot != list.name)) {
                Some(list) => {
                    slots.push((list.name.clone(), mention.value.clone()));
                    name.push(self.spotter.marker(mention.kind));
                }
                None => name.extend(reading.words[mention.words.clone()].iter().map(|word| word.text.clone())),
            }
            at = mention.words.end;
        }
        if name.is_empty() {
            name.extend(reading.words.iter().map(|word| word.text.clone()));
        }
        if name.len() > NAME_WORDS {
            let rest = fingerprint(&name.split_off(NAME_WORDS));
            name.push(format!("{:06x}", rest >> 40).into());
        }
        (!name.is_empty())
            .then(|| Part::new(format!("said_{}", name.join("_").replace(['(', ')', '+'], "")), slots).into())
    }
}
