//! The paper's ranker: key words find signature sets, the situation sifts them, and shared words sort them.

use super::{Candidate, Condition, PAGE_SIZE, Ranking, Veto, Why, Words};
use crate::context::{Situation, Verdict};
use crate::corpus::{DialogueLibrary, Reading, Utterance};
use crate::moves::{Heard, Meaning, Move, Name};
use crate::search::{Hit, KeyWordIndex};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// Ten pages, which is more than anybody reads.
const MAX_OPTIONS: usize = 10 * PAGE_SIZE;
/// The most meanings from the index that are put to the critics.
const MAX_JUDGED: usize = 200;
const RECOGNIZER: &str = "plan recognizer";

/// One turn's ranking.
pub(super) struct PaperRanker<'a> {
    library: &'a DialogueLibrary,
    reading: Reading,
    key_words: Vec<Name>,
    /// Most shared words first. The paper leaves ties open; here rarer words win, then the closer and commoner utterance.
    hits: Vec<Hit>,
    patterns: usize,
    seen: FxHashSet<Meaning>,
    ranking: Ranking,
}

impl<'a> PaperRanker<'a> {
    /// Looks up the best hypothesis, the only one that the paper's recogniser gave.
    pub fn new(library: &'a DialogueLibrary, index: &KeyWordIndex, heard: &Heard, condition: Condition) -> Self {
        let reading = library.read(if condition.uses_text() { heard.best() } else { "" });
        let key_words = index.key_words(library, &reading);
        let mut hits = index.search(&key_words);
        hits.sort_by_cached_key(|hit| {
            // Positive floats sort as their bits do.
            (
                Reverse((hit.shared, hit.rarity.to_bits())),
                hit.unshared,
                Reverse(library.utterance(hit.utterance).map(|line| line.count)),
            )
        });
        let (seen, ranking) = Default::default();
        Self { library, reading, key_words, hits, patterns: index.patterns(), seen, ranking }
    }

    pub fn rank(mut self, condition: Condition, situation: &dyn Situation) -> Ranking {
        if condition.uses_context() {
            self.add_signature_sets(situation);
            if self.ranking.candidates.len() < PAGE_SIZE {
                self.add_proposals(situation);
            }
            if self.ranking.candidates.is_empty() {
                self.add_last_resort(situation);
            }
        } else {
            self.add_utterances();
        }
        self.ranking
    }

    /// Text-only: every utterance with any of the words, whatever the situation.
    fn add_utterances(&mut self) {
        let mut listed = FxHashSet::default();
        for hit in &self.hits {
            let Some(line) = self.library.utterance(hit.utterance) else { continue };
            let meaning = self.library.fill(line, &self.reading);
            let utterance = self.library.can_say_as(hit.utterance, &meaning).then_some(hit.utterance);
            // An utterance that cannot be shown as it stands is worded like any other, so once is enough.
            let is_new = self.seen.insert(meaning.clone());
            if self.library.can_say(&line.actor, &meaning)
                && utterance.map_or(is_new, |_| listed.insert((meaning.clone(), &line.signature)))
            {
                let words = utterance.map_or(Words::Typical, Words::Utterance);
                self.ranking.candidates.push(Candidate { words, ..self.matched(meaning, hit, line) });
            }
            if self.ranking.candidates.len() == MAX_OPTIONS {
                break;
            }
        }
    }

    /// The signature sets that have any of the key words, each by its best utterance.
    fn add_signature_sets(&mut self, situation: &dyn Situation) {
        let mut taken = vec![false; self.patterns];
        let hits = std::mem::take(&mut self.hits);
        let is_first = |hit: &&Hit| taken.get_mut(hit.pattern as usize).is_some_and(|it| !std::mem::replace(it, true));
        for hit in hits.iter().filter(is_first).take(MAX_JUDGED) {
            let Some(line) = self.library.utterance(hit.utterance) else { continue };
            if let Some(meaning) = self.approve(self.library.fill(line, &self.reading), situation) {
                self.ranking.candidates.push(self.matched(meaning, hit, line));
            }
        }
    }

    /// What the interaction goals would have the player say. These follow the rest, having no word in common.
    fn add_proposals(&mut self, situation: &dyn Situation) {
        let player = self.library.player();
        for proposal in situation.propose(player) {
            let is_offered = |meaning: &Meaning| self.library.is_offered(meaning);
            let Some(meaning) = self.library.meaning_of(&proposal.candidate).filter(is_offered) else { continue };
            if let Some(meaning) = self.approve(meaning, situation) {
                self.add_unheard(meaning, format!("proposed by the goal {}", proposal.goal));
            }
        }
    }

    /// Only text-only may come up empty: offers what the recognizer could not place, then the commonest lines.
    fn add_last_resort(&mut self, situation: &dyn Situation) {
        let unplaced = self.ranking.vetoed.extract_if(.., |veto| veto.critic == RECOGNIZER).take(PAGE_SIZE);
        for veto in unplaced.collect::<Vec<_>>() {
            self.add_unheard(veto.meaning, "nothing fits the situation, but no critic objects".into());
        }
        let mut lines: Vec<_> = self.library.offered().map(|(_, line)| line).collect();
        lines.sort_by_key(|line| Reverse(line.count));
        for line in lines {
            if self.ranking.candidates.len() >= PAGE_SIZE {
                break;
            }
            let meaning = self.library.fill(line, &self.reading);
            if matches!(self.judge(&meaning, situation), Some(Verdict::Fits | Verdict::Unplaced)) {
                self.add_unheard(meaning, "nothing fits the situation, and players often say this".into());
            }
        }
    }

    /// The verdict on a meaning that is new to this menu and can be shown.
    fn judge(&mut self, meaning: &Meaning, situation: &dyn Situation) -> Option<Verdict> {
        let actor = self.library.player().clone();
        let wanted = self.ranking.candidates.len() < MAX_OPTIONS && self.library.can_say(&actor, meaning);
        (wanted && self.seen.insert(meaning.clone()))
            .then(|| situation.judge(&Move { actor, meaning: Some(meaning.clone()), ..Move::default() }))
    }

    /// Gives a meaning back if the recognizer can place it and every critic approves.
    fn approve(&mut self, meaning: Meaning, situation: &dyn Situation) -> Option<Meaning> {
        let (critic, reason) = match self.judge(&meaning, situation)? {
            Verdict::Fits => return Some(meaning),
            Verdict::Unplaced => (RECOGNIZER, "it neither continues nor starts an event here".to_owned()),
            Verdict::Vetoed { critic, reason } => (critic, reason),
        };
        self.ranking.vetoed.push(Veto { meaning, critic, reason });
        None
    }

    /// Its confidence is the share of the key words that it has, which is no probability.
    fn matched(&self, meaning: Meaning, hit: &Hit, line: &Utterance) -> Candidate {
        let shared =
            self.key_words.iter().map(Name::as_str).filter(|word| line.signature.split(' ').any(|it| it == *word));
        let why = format!(
            "shares {} of {} key words: {}",
            hit.shared,
            self.key_words.len(),
            shared.collect::<Vec<_>>().join(", ")
        );
        Candidate {
            meaning,
            confidence: f32::from(hit.shared) / self.key_words.len() as f32,
            why: Why::Stated(why),
            words: Words::Typical,
        }
    }

    fn add_unheard(&mut self, meaning: Meaning, why: String) {
        self.ranking.candidates.push(Candidate {
            meaning,
            confidence: 0.0,
            why: Why::Stated(why),
            words: Words::Typical,
        });
    }
}
