//! The dialogue library: every distinct utterance, its signature, and the signature sets that they form.

mod appeal;
mod build;
mod fill;
mod label;
mod openings;
mod render;
mod sentences;
#[cfg(test)]
mod tests;
mod utterance;
mod wording;

pub use openings::{Opening, Openings};
pub use utterance::{Blank, Utterance, UtteranceId};
pub use wording::Wordings;

use super::{Reading, Spotter, ValueKind, is_negation};
use crate::moves::{Meaning, Name, Part};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// What each actor can say, and the ways to say it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DialogueLibrary {
    player: Name,
    spotter: Spotter,
    key_words: FxHashSet<Name>,
    utterances: Vec<Utterance>,
    actors: IndexMap<Name, Repertoire>,
    /// Values that the logs leave as they are after a number, like `sheep`.
    uninflected: FxHashSet<Name>,
    counts: LibraryCounts,
}

/// One actor's share of the library.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Repertoire {
    sets: IndexMap<Name, SignatureSet, FxBuildHasher>,
    /// Labelled utterances by the fingerprint of their collapsed words, the most frequent first.
    known: FxHashMap<u64, Vec<UtteranceId>>,
}

/// The utterances of one actor that serve one purpose.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SignatureSet {
    /// The name that meanings call it by.
    pub name: Name,
    /// How many rows and phrases use it.
    pub count: u32,
    /// Whether the author named it. If not, it is named from a signature.
    pub labelled: bool,
    /// Whether it belongs in a menu. The stray unlabelled lines of a labelled corpus do not.
    pub offered: bool,
    /// Whether any of its wordings may be shown.
    pub imitable: bool,
    /// Whether it has been seen with no slots at all.
    pub may_be_bare: bool,
    /// The slots that it has been seen with.
    pub slots: Vec<SetSlot>,
    /// The imitable utterances of this set alone, the best to show first.
    wordings: Vec<UtteranceId>,
    /// The imitable utterances that join it to other parts, likewise.
    compounds: Vec<UtteranceId>,
    /// The imitable lines written for particular values.
    verbatim: FxHashMap<Part, Vec<String>>,
}

/// A slot as one signature set uses it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetSlot {
    /// Its name.
    pub name: Name,
    /// What it holds.
    pub kind: ValueKind,
    /// How many of the set's rows and phrases have it.
    pub count: u32,
    /// Whether it is ever 1. A corpus may leave a quantity of one unlabelled.
    pub takes_one: bool,
}

impl SignatureSet {
    /// Whether the set has been seen without this slot.
    pub fn can_omit(&self, slot: &str) -> bool {
        self.slots.iter().all(|known| known.name != slot || known.count < self.count)
    }
}

/// The size of a library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LibraryCounts {
    /// Signature sets that the author named, counted for each actor.
    pub signature_sets: usize,
    /// Sets named from the signatures of lines that have no meaning.
    pub unlabelled_sets: usize,
    /// Distinct lines in the logs, case and punctuation aside.
    pub utterances_in_logs: usize,
    /// The same, with `phrases.csv`.
    pub utterances: usize,
    /// Key words.
    pub key_words: usize,
    /// In how many games a word must occur to be a key word.
    pub key_word_threshold: usize,
}

impl DialogueLibrary {
    /// The role that a person plays.
    pub fn player(&self) -> &Name {
        &self.player
    }

    /// What finds slot values.
    pub fn spotter(&self) -> &Spotter {
        &self.spotter
    }

    /// The words of `text` and the values among them.
    pub fn read(&self, text: &str) -> Reading {
        self.spotter.read(text)
    }

    /// Whether a folded word or a slot's marker survives pruning.
    pub fn is_key_word(&self, word: &str) -> bool {
        word.starts_with('[') || self.key_words.contains(word) || is_negation(word)
    }

    /// A reading's key words in order, with slots collapsed.
    pub fn signature(&self, reading: &Reading) -> Vec<Name> {
        let mut words = self.spotter.collapse(reading);
        words.retain(|word| self.is_key_word(word));
        words
    }

    /// Every actor's utterances. An [`UtteranceId`] is a position here.
    pub fn utterances(&self) -> &[Utterance] {
        &self.utterances
    }

    /// One utterance.
    pub fn utterance(&self, id: UtteranceId) -> Option<&Utterance> {
        self.utterances.get(id as usize)
    }

    /// The player's utterances that a menu may be built from.
    pub fn offered(&self) -> impl Iterator<Item = (UtteranceId, &Utterance)> {
        (0..).zip(&self.utterances).filter(|(_, said)| said.actor == self.player && self.is_offered(&said.meaning))
    }

    /// Whether a meaning belongs in the player's menu.
    pub fn is_offered(&self, meaning: &Meaning) -> bool {
        meaning.parts().iter().all(|part| self.set(&self.player, &part.name).is_some_and(|set| set.offered))
    }

    /// An actor's signature sets, in order of first appearance.
    pub fn sets(&self, actor: &str) -> impl Iterator<Item = &SignatureSet> {
        self.actors.get(actor).into_iter().flat_map(|repertoire| repertoire.sets.values())
    }

    /// One of an actor's signature sets.
    pub fn set(&self, actor: &str, name: &str) -> Option<&SignatureSet> {
        self.actors.get(actor)?.sets.get(name)
    }

    /// How large it is.
    pub fn counts(&self) -> LibraryCounts {
        self.counts
    }

    fn each<'a>(&'a self, ids: &'a [UtteranceId]) -> impl Iterator<Item = &'a Utterance> + Clone {
        ids.iter().filter_map(|&id| self.utterance(id))
    }
}
