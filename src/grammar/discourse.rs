//! Who is speaking to whom, and what pronouns can refer to.

use super::lexicon::{Class, Lexeme, LexemeId};
use super::sense::is_role;
use super::set::Set;
use super::tokens::{longest_entry, split};
use super::{Grammar, LogicalForm, Mood, Slot};
use crate::moves::{Move, Name, Part};

/// How many lines back a pronoun can reach, and how many mentions it chooses among.
const LINES_BACK: usize = 12;
const MAX_MENTIONS: usize = 16;
/// How many of the player's lines back "what about ...?" finds its question.
const QUESTIONS_BACK: usize = 1;

/// What the meaning of a sentence depends on, beside its words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Discourse {
    pub(super) speaker: Name,
    pub(super) listener: Name,
    /// The things that were named together, latest first.
    pub(super) mentions: Vec<Vec<LexemeId>>,
    /// The speaker's last question.
    pub(super) question: Option<LogicalForm>,
}

impl Discourse {
    /// The start of a conversation.
    pub fn between(speaker: &str, listener: &str) -> Self {
        Self { speaker: speaker.into(), listener: listener.into(), ..Self::default() }
    }

    /// The same, with nothing to refer to but the latest mention.
    pub(super) fn only_latest(mut self) -> Self {
        self.mentions.truncate(1);
        self.question = None;
        self
    }

    /// Whether a name is the speaker's or the listener's, who are "I" and "you" and never "it".
    pub(super) fn is_party(&self, name: &str) -> bool {
        self.speaker == name || self.listener == name
    }
}

impl Grammar {
    /// The discourse in which the player speaks to the NPC after these moves.
    pub fn discourse(&self, history: &[Move]) -> Discourse {
        let mut discourse = Discourse::between(&self.guest, &self.host);
        let lines = || history.iter().rev().filter(|played| played.action.is_none()).take(LINES_BACK);
        for played in lines() {
            if discourse.mentions.len() >= MAX_MENTIONS {
                break;
            }
            let mut groups: Vec<_> =
                played.parts().chunk_by(|a, b| a.name == b.name).rev().flat_map(|parts| self.named_in(parts)).collect();
            if groups.is_empty() && played.parts().iter().all(|part| part.slots().is_empty()) {
                groups = self.spotted_in(played.say.as_deref().unwrap_or_default());
            }
            groups.into_iter().for_each(|group| self.remember(&mut discourse, group));
        }
        let own = lines().filter(|played| played.actor == self.guest).take(QUESTIONS_BACK);
        let mut forms = own.flat_map(|played| {
            played.parts().iter().rev().filter_map(|part| self.form_as_said(part, played.say.as_deref()))
        });
        discourse.question = forms.find(|form| form.mood == Mood::Ask);
        discourse
    }

    /// The discourse just after a clause, for the clause that follows it.
    pub(super) fn after(&self, form: &LogicalForm, before: &Discourse) -> Discourse {
        let mut discourse = Discourse { mentions: Vec::new(), ..before.clone() };
        let groups = self.named_in(&[form.to_part()]).into_iter().chain(before.mentions.iter().cloned());
        groups.for_each(|group| self.remember(&mut discourse, group));
        discourse
    }

    /// Adds things that were named before those already there.
    fn remember(&self, discourse: &mut Discourse, mut group: Vec<LexemeId>) {
        group.retain(|thing| !discourse.is_party(&self.lexicon.lexemes[*thing].name));
        if !group.is_empty() && !discourse.mentions.contains(&group) && discourse.mentions.len() < MAX_MENTIONS {
            discourse.mentions.push(group);
        }
    }

    /// The things in each slot of some like parts, the subject's first. A noun stands for its members.
    fn named_in(&self, parts: &[Part]) -> Vec<Vec<LexemeId>> {
        let (lexicon, mut pairs) = (&self.lexicon, parts.iter().flat_map(Part::slots).collect::<Vec<_>>());
        pairs.sort_by_key(|(slot, _)| (!["subject", "to"].contains(&slot.as_str()), slot));
        let named = |(slot, value): &&(Name, Name)| match Slot::named(slot) {
            Some(Slot::Kind) => lexicon.get(lexicon.id_in(Slot::Kind, value)).map(|noun| noun.subjects),
            Some(slot) if !is_role(slot) => None,
            _ => lexicon.id(Class::Thing, value).map(|thing| Set::from_iter([thing])),
        };
        let together = |pairs: &[&(Name, Name)]| {
            let mut things = Set::default();
            pairs.iter().filter_map(named).for_each(|more| things.add(&more));
            things.numbers().collect::<Vec<_>>()
        };
        pairs.chunk_by(|a, b| a.0 == b.0).map(together).filter(|things| !things.is_empty()).collect()
    }

    /// "Which of them?", said of all the lamps, as "which lamp?"
    pub(super) fn with_choice_as_noun(&self, form: LogicalForm) -> LogicalForm {
        let choice: Set = form.all(Slot::Among).filter_map(|thing| self.lexicon.id(Class::Thing, thing)).collect();
        let is_it = |it: &&Lexeme| it.class == Class::Noun && !it.entries.is_empty() && it.subjects == choice;
        match self.lexicon.lexemes.iter().filter(|_| choice.len() > 2 && !form.has(Slot::Kind)).find(is_it) {
            Some(noun) => form.without(&[Slot::Among]).with(Slot::Kind, [noun.name.clone()]),
            None => form,
        }
    }

    /// The things that a line's words name: those of the usual sort together, then the others.
    fn spotted_in(&self, text: &str) -> Vec<Vec<LexemeId>> {
        let lexicon = &self.lexicon;
        let words: Vec<_> = split(text).into_iter().map(|word| word.text).collect();
        let (mut at, mut things) = (0, Vec::new());
        while let Some(rest) = words.get(at..).filter(|rest| !rest.is_empty()) {
            let entry = longest_entry(lexicon, rest).map(|entry| &lexicon.entries[entry]);
            let thing = entry.and_then(|entry| entry.lexeme).filter(|id| lexicon.is_thing(Some(*id)));
            things.extend(thing.filter(|thing| !things.contains(thing)));
            at += entry.map_or(1, |entry| entry.symbols.len());
        }
        let is_usual = |thing: &LexemeId| lexicon.get(lexicon.usual).is_some_and(|noun| noun.subjects.contains(*thing));
        let (usual, others): (Vec<_>, Vec<_>) = things.into_iter().partition(is_usual);
        [usual].into_iter().chain(others.into_iter().rev().map(|thing| vec![thing])).collect()
    }
}
