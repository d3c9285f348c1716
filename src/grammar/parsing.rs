//! From a line to its readings: of one clause or a few, as it stands or with one word repaired.

use super::derivation::{Derivation, Task};
use super::repair::{Repair, is_nearly_a_name};
use super::tokens::{Token, tokens};
use super::{Discourse, Grammar, LogicalForm, Mood, Slot};
use crate::moves::Name;

/// The most steps that reading one line may take, repairs and all. Past it, only what was already found is given.
pub const MAX_STEPS: u32 = 8_000;
/// The longest line that is read at all, in bytes and in words.
pub(super) const MAX_BYTES: usize = 300;
const MAX_WORDS: usize = 40;
/// The most clauses in a line, and the most readings of it.
const MAX_CLAUSES: usize = 3;
const MAX_READINGS: usize = 6;
/// The fewest words in a clause that another follows.
const SHORTEST_CLAUSE: usize = 3;

/// One way to understand a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// A form for each clause.
    pub forms: Vec<LogicalForm>,
    /// What had to be assumed of the recogniser.
    pub repair: Option<Repair>,
    /// Whether some of its meaning comes from earlier lines.
    pub refers: bool,
    /// Whether it passes over an opening such as "hello" or "excuse me".
    pub has_aside: bool,
    cost: u32,
}

/// The reading of one line.
pub(super) struct Parser<'a> {
    grammar: &'a Grammar,
    /// It ends in a question mark.
    is_question: bool,
    steps_left: u32,
    /// The most tokens that any attempt has read.
    farthest: usize,
}

impl Grammar {
    /// The readings of a line, best first. A word is repaired only if there is none otherwise.
    pub fn parse(&self, text: &str, discourse: &Discourse) -> Vec<Reading> {
        self.read_line(text, discourse, true)
    }

    /// The same, with no repairs, which are most of the work on a line that does not parse.
    pub fn parse_exactly(&self, text: &str, discourse: &Discourse) -> Vec<Reading> {
        self.read_line(text, discourse, false)
    }

    fn read_line(&self, text: &str, discourse: &Discourse, may_repair: bool) -> Vec<Reading> {
        let tokens = if text.len() <= MAX_BYTES { tokens(&self.lexicon, text) } else { Vec::new() };
        if tokens.is_empty() || tokens.len() > MAX_WORDS {
            return Vec::new();
        }
        let is_question = text.trim_end().ends_with('?');
        let mut parser = Parser { grammar: self, is_question, steps_left: MAX_STEPS, farthest: 0 };
        let mut readings = parser.clauses(&tokens, 0, discourse, MAX_CLAUSES);
        let strange = |reading: &Reading| {
            reading.forms.iter().flat_map(|form| self.unknown_words(form)).cloned().collect::<Vec<_>>()
        };
        readings.retain(|reading| !strange(reading).iter().any(|word| is_nearly_a_name(&self.lexicon, word)));
        if may_repair && readings.iter().all(|reading| !strange(reading).is_empty()) {
            for (repair, tokens) in self.repairs(&tokens, parser.farthest) {
                // A word that was taken for a name may be respelt, but not skipped.
                let is_outdone = readings.iter().any(|it| it.repair.unwrap_or(Repair::Respelt) < repair);
                if parser.steps_left == 0 || is_outdone {
                    break;
                }
                let repaired = parser.clauses(&tokens, 0, discourse, 1).into_iter();
                let known = repaired.filter(|it| {
                    it.forms.iter().all(|form| self.survives_repair(form, repair, it.refers.then_some(discourse)))
                });
                readings.extend(known.map(|reading| Reading { repair: Some(repair), ..reading }));
            }
        }
        if is_question {
            let last = readings.iter_mut().filter_map(|reading| reading.forms.last_mut());
            last.filter(|form| form.mood == Mood::State).for_each(|form| form.mood = Mood::Ask);
        }
        best(readings)
    }

    /// The words in a form that the scenario does not have, and that are taken for the names of things.
    pub fn unknown_words<'a>(&'a self, form: &'a LogicalForm) -> impl Iterator<Item = &'a Name> {
        form.slots().iter().filter(|(slot, value)| self.lexicon.is_unknown(*slot, value)).map(|(_, value)| value)
    }
}

impl Parser<'_> {
    /// The readings of the tokens from `start` on as one clause, or failing that as up to `most`.
    fn clauses(&mut self, tokens: &[Token], start: usize, discourse: &Discourse, most: usize) -> Vec<Reading> {
        let rest = tokens.get(start..).unwrap_or_default();
        let mut derivation = Derivation::new(self.grammar, discourse, rest, Task::Parse, self.steps_left);
        derivation.features.push(("marked", if self.is_question { "yes" } else { "no" }));
        derivation.run();
        (self.steps_left, self.farthest) = (derivation.steps_left, self.farthest.max(start + derivation.farthest));
        let resolved = derivation.found.into_iter().filter_map(|found| {
            let refers = found.end.refers || found.form.mood == Mood::Again;
            let forms = vec![self.resolve(found.form, refers, discourse)?];
            Some((
                found.end.at,
                Reading { forms, repair: None, refers, has_aside: found.has_aside, cost: found.end.cost },
            ))
        });
        let is_topic = |reading: &Reading| reading.forms.iter().any(|form| form.mood == Mood::Topic);
        let (mut whole, mut begun): (Vec<_>, Vec<_>) = resolved.partition(|(length, _)| *length == rest.len());
        whole.retain(|(_, reading)| !is_topic(reading));
        if !whole.is_empty() || most == 1 {
            return whole.into_iter().map(|(_, reading)| reading).collect();
        }
        begun.retain(|(length, first)| *length >= SHORTEST_CLAUSE || is_topic(first));
        begun.sort_by_key(|(length, reading)| (std::cmp::Reverse(*length), reading.cost));
        begun.dedup_by_key(|(length, _)| *length);
        for (length, first) in begun {
            let after = first.forms.iter().fold(discourse.clone(), |before, form| self.grammar.after(form, &before));
            // A topic is no clause of its own, and the next must take it up.
            let (own, after) =
                if is_topic(&first) { (&[][..], after.only_latest()) } else { (&first.forms[..], after) };
            let later = self.clauses(tokens, start + length, &after, most - 1).into_iter();
            let later = later.filter(|later| later.refers || !own.is_empty()).map(|later| Reading {
                forms: [own, &later.forms].concat(),
                refers: first.refers || later.refers && after.mentions == discourse.mentions,
                has_aside: first.has_aside,
                cost: first.cost + later.cost,
                repair: None,
            });
            if let joined @ [_, ..] = later.collect::<Vec<_>>().as_slice() {
                return joined.to_vec();
            }
        }
        Vec::new()
    }

    /// Makes "what about the lamp?" the last question, with the lamp in the first role that can take it.
    fn resolve(&self, form: LogicalForm, refers: bool, discourse: &Discourse) -> Option<LogicalForm> {
        if form.mood != Mood::Again {
            return Some(if refers { self.grammar.with_choice_as_noun(form) } else { form });
        }
        let (question, lexicon) = (discourse.question.as_ref()?, &self.grammar.lexicon);
        let named = [Slot::Subject, Slot::Object, Slot::With, Slot::Without, Slot::Than].into_iter().filter(|role| {
            question
                .get(*role)
                .is_some_and(|value| lexicon.id_in(*role, value).is_some() && *value != discourse.speaker)
        });
        let mut asked: Vec<_> = named.map(|role| question.with(role, form.all(Slot::Subject).cloned())).collect();
        if form.quantifier(Slot::Subject).is_some() {
            let narrowed = [Slot::Subject, Slot::Object].iter().any(|role| question.quantifier(*role).is_some());
            asked = Vec::from_iter(narrowed.then(|| question.with(Slot::Kind, form.all(Slot::Kind).cloned())));
        }
        asked.into_iter().find(|asked| lexicon.is_sensible(asked) && asked != question)
    }
}

/// Those of the least cost, each once.
fn best(mut readings: Vec<Reading>) -> Vec<Reading> {
    readings.sort_by_key(|reading| reading.cost);
    let (least, mut seen) = (readings.first().map(|reading| reading.cost), Vec::new());
    readings.retain(|reading| {
        let is_wanted = Some(reading.cost) == least && seen.len() < MAX_READINGS && !seen.contains(&reading.forms);
        seen.extend(is_wanted.then(|| reading.forms.clone()));
        is_wanted
    });
    readings
}
