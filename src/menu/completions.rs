//! How might a half-typed line end? Sentences that the menu is sure to understand, the best for the situation first.

use super::parsed::Parsed;
use crate::context::{LiveLine, Situation, Verdict};
use crate::corpus::{DialogueLibrary, Opening, Openings, Typed, ValueKind};
use crate::moves::{Meaning, Move, Name};
use crate::search::{LearnedRanker, Query};
use rustc_hash::FxHashMap;

/// How many completions are offered.
const MAX_COMPLETIONS: usize = 5;
/// The most characters that are completed; no line of any corpus is meant to be typed out past this.
const LONGEST_TEXT: usize = 200;
/// How many of the corpus's wordings are written out and checked, and with how many values each.
const WORDINGS_TRIED: usize = 10;
const VALUES_TRIED: usize = 3;
/// How many moves back a value still counts as what is being talked about.
const RECENT_MOVES: usize = 12;

/// Scores are on the scale of the logarithm of a count. This is what a certainty of the situation's adds.
const EXPECTED: f32 = 4.0;
/// The scores of live lines: one that is awaited, and one that is on offer.
const AWAITED: f32 = 10.0;
const ON_OFFER: f32 = 2.0;
/// The score of the grammar's plainest sentence, and what each step away from that loses.
const COMPOSED: f32 = 0.5;
const PER_COST: f32 = 0.2;
/// What each further completion of the same wording loses.
const REPEATED: f32 = 1.5;

/// A whole sentence, and what the menu will make of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// What was typed, letter for letter, and the rest.
    pub text: String,
    /// What heads the menu once it is entered.
    pub meaning: Meaning,
    score: f32,
}

/// One request for completions.
pub(super) struct Completer<'a> {
    pub library: &'a DialogueLibrary,
    pub openings: &'a Openings,
    /// None if the menu will not consult a grammar.
    pub parsed: Option<Parsed<'a>>,
    /// None in text-only.
    pub situation: Option<&'a dyn Situation>,
    /// The ranker, if it may read a corpus line otherwise than the corpus does.
    pub doubter: Option<&'a LearnedRanker>,
    /// What the situation alone suggests, with its probability.
    pub expected: &'a [(Meaning, f32)],
}

impl Completer<'_> {
    pub fn complete(&self, text: &str) -> Vec<Completion> {
        if text.len() > LONGEST_TEXT {
            return Vec::new();
        }
        let typed = Typed::new(text);
        let mut found = self.by_live_lines(&typed);
        found.extend(self.by_corpus(&typed));
        let mut offered = Vec::new();
        self.offer(found.extract_if(.., |it| it.score >= COMPOSED).collect(), &mut offered);
        // The grammar's search is the slowest part, and its sentences could only follow these.
        if offered.len() < MAX_COMPLETIONS {
            found.extend(self.by_grammar(text));
            self.offer(found, &mut offered);
        }
        offered
    }

    /// Adds the best of `found` that are new and allowed, until there are enough.
    fn offer(&self, mut found: Vec<Completion>, offered: &mut Vec<Completion>) {
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        for mut completion in found {
            if offered.len() == MAX_COMPLETIONS {
                break;
            }
            // The grammar may read more in a corpus line than its label says.
            if let Some(parsed) = &self.parsed {
                let Some(meaning) = parsed.head(&completion.text, completion.meaning) else { continue };
                completion.meaning = meaning;
            }
            let is_new = offered.iter().all(|it| it.meaning != completion.meaning && it.text != completion.text);
            if is_new && self.is_allowed(&completion.meaning) {
                offered.push(completion);
            }
        }
    }

    fn by_live_lines(&self, typed: &Typed) -> Vec<Completion> {
        let lines = self.situation.map(Situation::live_lines).unwrap_or_default();
        let complete = |line: LiveLine| {
            let text = [&line.text].into_iter().chain(&line.wordings).find_map(|it| typed.completed_by(it))?;
            Some(Completion { text, meaning: line.meaning, score: if line.awaited { AWAITED } else { ON_OFFER } })
        };
        lines.into_iter().filter_map(complete).collect()
    }

    fn by_grammar(&self, text: &str) -> Vec<Completion> {
        let completions = self.parsed.iter().flat_map(|parsed| parsed.complete(text, MAX_COMPLETIONS));
        completions
            .map(|(text, meaning, cost)| Completion { text, meaning, score: COMPOSED - PER_COST * cost as f32 })
            .collect()
    }

    fn by_corpus(&self, typed: &Typed) -> Vec<Completion> {
        let mut expectation: FxHashMap<&Name, f32> = FxHashMap::default();
        for (meaning, probability) in self.expected {
            meaning.parts().iter().for_each(|part| *expectation.entry(&part.name).or_default() += probability);
        }
        let score = |opening: &Opening| {
            let line = self.library.utterance(opening.utterance);
            let expected = line.and_then(|line| expectation.get(&line.meaning.parts().first()?.name));
            opening.appeal + EXPECTED * expected.map_or(0.0, |probability| probability.sqrt())
        };
        let mut openings: Vec<_> = self.openings.find(typed).into_iter().map(|it| (score(&it), it)).collect();
        openings.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (values, mut found) = (self.values(), Vec::new());
        for (score, opening) in openings.iter().take(WORDINGS_TRIED) {
            for attempt in 0..VALUES_TRIED {
                let mut taken = attempt;
                let sentence = self.library.finish(opening, |kind| {
                    taken += 1;
                    values.iter().filter(|(of, _)| *of == kind).nth(taken - 1).map(|(_, value)| value.as_str())
                });
                let text = sentence.and_then(|sentence| typed.completed_by(&sentence));
                let score = score - REPEATED * attempt as f32;
                found.extend(
                    text.and_then(|text| {
                        Some(Completion { meaning: self.library.settled_meaning(&text)?, text, score })
                    }),
                );
                if taken == attempt {
                    break;
                }
            }
        }
        match self.doubter {
            Some(ranker) => self.confirmed(found, ranker),
            None => found,
        }
    }

    /// Those of the best few that the ranker does put first.
    fn confirmed(&self, mut found: Vec<Completion>, ranker: &LearnedRanker) -> Vec<Completion> {
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found.truncate(MAX_COMPLETIONS);
        let signs = self.situation.map(Situation::signs).unwrap_or_default();
        let situation = self.situation.map(|situation| (situation.history(), signs.as_slice()));
        found.retain(|Completion { text, meaning, .. }| {
            let query = Query { alternatives: std::slice::from_ref(text), situation, memory: None };
            ranker.interpret(self.library, query, Vec::new).first().is_some_and(|first| first.meaning == *meaning)
        });
        found
    }

    /// Listed values to put in blanks: those just spoken of, those expected, and then the first few of each list.
    fn values(&self) -> Vec<(ValueKind, &Name)> {
        let history = self.situation.map_or(&[][..], Situation::history);
        let recent = history.iter().rev().take(RECENT_MOVES).flat_map(Move::parts);
        let spotter = self.library.spotter();
        let parts = recent.chain(self.expected.iter().flat_map(|(meaning, _)| meaning.parts()));
        let named = parts
            .flat_map(|part| part.slots())
            .filter(|(slot, value)| spotter.slots().list(slot).is_some_and(|list| list.values.contains_key(value)));
        let listed = spotter.slots().lists().iter().enumerate().flat_map(|(at, list)| {
            list.values.keys().take(VALUES_TRIED + 1).map(move |value| (ValueKind::List(at), value))
        });
        let all = named.map(|(slot, value)| (spotter.kind(slot), value)).chain(listed);
        all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    fn is_allowed(&self, meaning: &Meaning) -> bool {
        let candidate =
            Move { actor: self.library.player().clone(), meaning: Some(meaning.clone()), ..Move::default() };
        self.situation.is_none_or(|situation| !matches!(situation.judge(&candidate), Verdict::Vetoed { .. }))
    }
}
