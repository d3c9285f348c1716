//! Fills an utterance's slots from what was heard, in any combination.

use super::{DialogueLibrary, SignatureSet, Utterance};
use crate::corpus::{Mention, Reading, ValueKind};
use crate::moves::{Meaning, Name, Part};

/// The most values taken from one sentence.
const MAX_VALUES: usize = 32;
/// How many words may stand between a quantity and its thing: "two big cans of oil".
const QUANTITY_REACH: usize = 3;

/// A part being filled.
struct Draft<'a> {
    set: &'a SignatureSet,
    slots: Vec<(Name, Name)>,
}

impl Draft<'_> {
    fn has(&self, slot: &str) -> bool {
        self.slots.iter().any(|(name, _)| name == slot)
    }

    fn room_for(&self, kind: ValueKind) -> Option<&Name> {
        self.set.slots.iter().find(|slot| slot.kind == kind && !self.has(&slot.name)).map(|slot| &slot.name)
    }
}

struct Filling<'a> {
    library: &'a DialogueLibrary,
    line: &'a Utterance,
    /// The utterance's own parts, then those added for further values.
    drafts: Vec<Draft<'a>>,
    /// The part that took the last value.
    current: usize,
}

impl DialogueLibrary {
    /// What somebody means who says something like `line`, with the values in `heard`.
    ///
    /// Values go to its blanks in order, then to the other slots of its sets, then to further parts of the same sets.
    /// A slot that nothing was heard for is left out if its set allows, and otherwise keeps the line's own value.
    pub fn fill(&self, line: &Utterance, heard: &Reading) -> Meaning {
        let drafts = line
            .meaning
            .parts()
            .iter()
            .map(|part| Some(Draft { set: self.set(&line.actor, &part.name)?, slots: Vec::new() }));
        let Some(drafts) =
            drafts.collect::<Option<Vec<_>>>().filter(|drafts| drafts.iter().any(|draft| !draft.set.slots.is_empty()))
        else {
            return line.meaning.clone();
        };
        let mut filling = Filling { library: self, line, drafts, current: 0 };
        let (numbers, things): (Vec<_>, Vec<_>) =
            heard.places().take(MAX_VALUES).partition(|place| place[0].kind == ValueKind::Number);
        let together = |a: &&[Mention], b: &&[Mention]| {
            let between = heard.words.get(a[0].words.end..=b[0].words.start).unwrap_or_default();
            !between.iter().any(|word| word.after_pause || matches!(word.text.as_str(), "and" | "plus" | "also"))
        };
        let mut placed = Vec::new();
        for clause in things.chunk_by(together) {
            // In "a rope and a green torch" the colour belongs to the torch, though the rope has room for one.
            let mut fresh = clause.iter().any(|place| filling.needs_another_part(place));
            for place in clause {
                let part = place.iter().find_map(|mention| filling.place(mention, fresh));
                fresh &= part.is_none();
                placed.extend(part.map(|part| (place[0].words.start, part)));
            }
        }
        for number in numbers.iter().map(|place| &place[0]) {
            let reach = number.words.end..=number.words.end + QUANTITY_REACH;
            filling.place_number(number, placed.iter().find(|(start, _)| reach.contains(start)).map(|(_, part)| *part));
        }
        filling.finish()
    }
}

impl Filling<'_> {
    fn empty_blank(&self, kind: ValueKind) -> Option<(usize, Name)> {
        let mut blanks = self.line.blanks.iter().filter(|blank| self.library.spotter.kind(&blank.slot) == kind);
        blanks.find(|blank| !self.drafts[blank.part].has(&blank.slot)).map(|blank| (blank.part, blank.slot.clone()))
    }

    fn is_repeat(&self, mention: &Mention) -> bool {
        self.drafts.iter().flat_map(|draft| &draft.slots).any(|(_, value)| *value == mention.value)
    }

    fn needs_another_part(&self, place: &[Mention]) -> bool {
        place.iter().all(|mention| {
            !self.is_repeat(mention)
                && self.drafts[self.current].set.slots.iter().any(|slot| slot.kind == mention.kind)
                && self.drafts[self.current].room_for(mention.kind).is_none()
        })
    }

    /// Puts a listed value in a part, a `fresh` one if asked, and says which.
    fn place(&mut self, mention: &Mention, fresh: bool) -> Option<usize> {
        if self.is_repeat(mention) {
            return None;
        }
        let current = self.current;
        let usable = |part: usize| {
            if fresh {
                self.drafts[part].slots.is_empty()
            } else {
                part >= current || self.drafts[part].set.name != self.drafts[current].set.name
            }
        };
        let room = |part: usize| Some((part, self.drafts[part].room_for(mention.kind)?.clone()));
        let blank = self.empty_blank(mention.kind).filter(|(part, _)| usable(*part));
        let mut parts = (current..self.drafts.len()).chain(0..current).filter(|&part| usable(part));
        let (part, slot) = match blank.or_else(|| parts.find_map(room)) {
            Some(found) => found,
            None => {
                let sets = self.drafts.iter().rev().map(|draft| Draft { set: draft.set, slots: Vec::new() });
                let (slot, draft) =
                    sets.into_iter().find_map(|draft| Some((draft.room_for(mention.kind)?.clone(), draft)))?;
                self.drafts.push(draft);
                (self.drafts.len() - 1, slot)
            }
        };
        self.drafts[part].slots.push((slot, mention.value.clone()));
        self.current = part;
        Some(part)
    }

    /// Puts a number in the part of the thing that it counts, or else where the utterance has one.
    fn place_number(&mut self, number: &Mention, counted: Option<usize>) {
        let room = |part: usize| Some((part, self.drafts[part].room_for(ValueKind::Number)?.clone()));
        let blank = self.empty_blank(ValueKind::Number);
        let only_numbers =
            |part: &usize| self.drafts[*part].set.slots.iter().all(|slot| slot.kind == ValueKind::Number);
        let found = (blank.clone().filter(|(part, _)| counted.is_none_or(|counted| counted == *part)))
            .or_else(|| counted.and_then(room))
            .or(blank)
            .or_else(|| (0..self.drafts.len()).filter(only_numbers).find_map(room));
        let Some((part, slot)) = found else { return };
        let set = self.drafts[part].set;
        let goes_unsaid =
            counted.is_some() && set.can_omit(&slot) && set.slots.iter().any(|it| it.name == slot && !it.takes_one);
        if number.value != "1" || !goes_unsaid {
            self.drafts[part].slots.push((slot, number.value.clone()));
        }
    }

    fn finish(self) -> Meaning {
        let mut parts: Vec<Part> = Vec::new();
        for (at, draft) in self.drafts.iter().enumerate() {
            let own = self.line.meaning.parts().get(at).map_or(&[][..], Part::slots);
            let keeps_example = draft.slots.is_empty() && !draft.set.may_be_bare;
            // Beside a part that was heard, one that would only repeat the line's own values was not meant.
            let is_made_up = keeps_example && self.line.blanks.iter().any(|blank| blank.part == at);
            let mut heard = self.drafts.iter().filter(|other| !other.slots.is_empty());
            if draft.slots.is_empty() && heard.any(|other| is_made_up || other.set.name == draft.set.name) {
                continue;
            }
            let kept = own.iter().filter(|(slot, _)| {
                !draft.has(slot) && (keeps_example || self.line.blank(at, slot).is_none() || !draft.set.can_omit(slot))
            });
            parts.push(Part::new(draft.set.name.clone(), draft.slots.iter().chain(kept).cloned()));
        }
        Meaning::new(parts).unwrap_or_else(|| self.line.meaning.clone())
    }
}
