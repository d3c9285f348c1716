//! The learned ranker's menu: its interpretations, less what critics veto.

use super::{Candidate, Condition, PAGE_SIZE, Ranking, Veto, Why, Words};
use crate::context::{Situation, Verdict};
use crate::corpus::DialogueLibrary;
use crate::moves::{Heard, Meaning, Move};
use crate::search::{Interpretation, KeyWordIndex, LearnedRanker, Memory, Query};

/// Three pages; players give up after two.
const MAX_OPTIONS: usize = 3 * PAGE_SIZE;

/// What is left of a meaning's odds when the plan recognizer has no place for it.
const UNPLACED: f32 = 0.4;

/// The share of the confidence that goes to a known wording which the ranker did not put first: just enough to lead.
const KNOWN_WORDING: f32 = 0.51;

/// How many meanings the index and the goals may each suggest.
const SUGGESTIONS: usize = PAGE_SIZE;

/// One turn's ranking.
pub(super) struct LearnedMenu<'a> {
    pub library: &'a DialogueLibrary,
    pub index: &'a KeyWordIndex,
    /// None in context-only.
    pub alternatives: &'a [String],
    /// None in text-only.
    pub situation: Option<&'a dyn Situation>,
}

impl<'a> LearnedMenu<'a> {
    /// Keeps only what the condition allows, so that nothing further on can look at the rest.
    pub fn new(
        library: &'a DialogueLibrary,
        index: &'a KeyWordIndex,
        heard: &'a Heard,
        condition: Condition,
        situation: &'a dyn Situation,
    ) -> Self {
        let alternatives = if condition.uses_text() { heard.alternatives.as_slice() } else { &[] };
        Self { library, index, alternatives, situation: condition.uses_context().then_some(situation) }
    }

    pub fn rank(&self, ranker: &LearnedRanker, memory: &Memory) -> Ranking {
        let signs = self.situation.map(Situation::signs).unwrap_or_default();
        let situation = self.situation.map(|situation| (situation.history(), signs.as_slice()));
        let query = Query { alternatives: self.alternatives, situation, memory: Some(memory) };
        let interpretations = ranker.interpret(self.library, query, || self.suggestions());
        let (mut ranking, mut sure) = (Ranking::default(), None);
        for Interpretation { meaning, probability, sure_from, explanation } in interpretations {
            if ranking.candidates.len() == MAX_OPTIONS {
                break;
            }
            let Some((meaning, placed)) = self.approve(meaning, &mut ranking.vetoed) else { continue };
            // What a veto frees is not handed on: the player may well have meant the forbidden thing.
            let confidence =
                if placed { probability } else { UNPLACED * probability / (1.0 - (1.0 - UNPLACED) * probability) };
            sure.get_or_insert(confidence >= sure_from);
            let why = Why::Learned { explanation, placed };
            ranking.candidates.push(Candidate { meaning, confidence: confidence.min(1.0), why, words: Words::Typical });
        }
        ranking.candidates.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        ranking.sure = sure.unwrap_or_default();
        // Recorded turns show that the same words mean different things at different times, and the ranker knows when.
        if !ranker.is_recorded() {
            self.honour_known_wording(&mut ranking);
        }
        ranking
    }

    /// A line typed just as the corpus has it means what it does there, which is the promise of a completion.
    fn honour_known_wording(&self, ranking: &mut Ranking) {
        let [only] = self.alternatives else { return };
        let stands = |first: &Candidate, meaning: &Meaning| {
            first.meaning == *meaning
                || matches!(&first.why, Why::Learned { explanation, .. } if explanation.is_remembered())
        };
        let overlooked = self
            .library
            .settled_meaning(only)
            .filter(|meaning| ranking.candidates.first().is_none_or(|first| !stands(first, meaning)));
        if let Some((meaning, _)) = overlooked.and_then(|meaning| self.approve(meaning, &mut Vec::new())) {
            let why = Why::Stated("the corpus has these very words".into());
            ranking.admit(vec![Candidate { meaning, confidence: KNOWN_WORDING, why, words: Words::Typical }], false);
        }
    }

    /// The meanings of the index's best matches, and what the goals would have the player say.
    fn suggestions(&self) -> Vec<Meaning> {
        let reading = self.library.read(self.alternatives.first().map_or("", String::as_str));
        let mut best = vec![None; self.index.patterns()];
        for hit in self.index.search(&self.index.key_words(self.library, &reading)) {
            let score = hit.rarity - 0.1 * f32::from(hit.unshared);
            if let Some(slot) =
                best.get_mut(hit.pattern as usize).filter(|best| best.is_none_or(|(best, _)| score > best))
            {
                *slot = Some((score, hit.utterance));
            }
        }
        let mut best: Vec<_> = best.into_iter().flatten().collect();
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        let matched =
            best.iter().filter_map(|(_, id)| self.library.utterance(*id)).map(|line| self.library.fill(line, &reading));
        let proposals = self.situation.map(|situation| situation.propose(self.library.player())).unwrap_or_default();
        let proposed = proposals.iter().filter_map(|proposal| self.library.meaning_of(&proposal.candidate));
        let is_offered = |meaning: &Meaning| self.library.is_offered(meaning);
        matched.take(SUGGESTIONS).chain(proposed.filter(is_offered).take(SUGGESTIONS)).collect()
    }

    /// Gives back a meaning that can be shown and that no critic forbids, with whether the recognizer can place it.
    fn approve(&self, meaning: Meaning, vetoed: &mut Vec<Veto>) -> Option<(Meaning, bool)> {
        let actor = self.library.player().clone();
        let meaning = Some(meaning).filter(|meaning| self.library.can_say(&actor, meaning))?;
        let candidate = Move { actor, meaning: Some(meaning), ..Move::default() };
        let verdict = self.situation.map_or(Verdict::Fits, |situation| situation.judge(&candidate));
        let meaning = candidate.meaning?;
        match verdict {
            Verdict::Vetoed { critic, reason } => {
                vetoed.push(Veto { meaning, critic, reason });
                None
            }
            verdict => Some((meaning, verdict == Verdict::Fits)),
        }
    }
}
