//! How likely is each meaning, given all that was heard and all that has happened? See `docs/ranking.md`.
//!
//! A first stage drafts readings: `network` scores shapes of meaning, `values` scores what fills their slots and
//! `cutter` finds clauses. A second, `weigher`, turns the evidence for each draft into a probability.

mod circumstances;
mod clause;
mod corrections;
mod cutter;
#[cfg(feature = "recognizers")]
mod encoder;
mod evidence;
mod explanation;
mod grouping;
mod keys;
mod lexicon;
mod memory;
mod model;
mod network;
mod resemblance;
mod rivals;
mod sense;
mod sentence;
mod shapes;
pub(super) mod spelling;
#[cfg(test)]
mod tests;
mod training;
mod turns;
mod values;
mod variants;
mod weigher;
mod wording;

#[cfg(feature = "recognizers")]
pub use encoder::{EncoderError, MiniLm};
pub use explanation::Explanation;
pub use memory::Memory;
pub use sense::SentenceEncoder;

use crate::corpus::DialogueLibrary;
use crate::moves::{Meaning, Move, Name, Part};
use circumstances::Circumstances;
use evidence::Cue;
use memory::Recollection;
use model::{Aids, Draft, Model};
use resemblance::Forms;
use sense::Sense;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use weigher::Weigher;

/// Below this first impression of its best draft, the ranker asks for suggestions.
const UNCONVINCING: f32 = -2.5;

/// What a turn is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sources {
    Both,
    Words,
    Circumstances,
}

impl Sources {
    const ALL: [Self; 3] = [Self::Both, Self::Words, Self::Circumstances];
}

/// The second stage for one choice of sources.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Verdicts {
    weigher: Weigher,
    sure_from: f32,
    /// The corpus shows what is really heard, so an unfamiliar word need not stand in the way of being sure.
    recorded: bool,
}

/// Gives meanings their probabilities. It is trained when a scenario is compiled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LearnedRanker {
    forms: Forms,
    model: Model,
    /// In the order of [`Sources::ALL`].
    verdicts: Vec<Verdicts>,
    /// Only if it was trained with an encoder, and that helped.
    sense: Option<Sense>,
    /// The corpus has lists of hypotheses, from which the model has learned to read one as a whole.
    reads_lists: bool,
    #[serde(skip)]
    encoder: Option<Arc<dyn SentenceEncoder>>,
}

/// All that the ranker may know of one turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Query<'a> {
    /// Hypotheses, best first; none if the words must not count.
    pub alternatives: &'a [String],
    /// The moves so far and the situation's signs, if they may count.
    pub situation: Option<(&'a [Move], &'a [Name])>,
    /// The player's past choices.
    pub memory: Option<&'a Memory>,
}

/// One thing that the player may mean.
#[derive(Clone, Debug)]
pub struct Interpretation {
    /// The meaning, slots and all.
    pub meaning: Meaning,
    /// Those of one turn add up to less than 1; the rest is the chance that none is right.
    pub probability: f32,
    /// The probability from which it could be played without asking; above 1 if it never may.
    pub sure_from: f32,
    /// What speaks for and against it.
    pub explanation: Explanation,
}

impl LearnedRanker {
    /// Gives a stored ranker back the encoder that it was trained with. It is asked for only if the ranker has a use for it.
    pub fn restore_encoder(&mut self, encoder: impl FnOnce() -> Option<Arc<dyn SentenceEncoder>>) {
        self.encoder = self.sense.is_some().then(encoder).flatten();
    }

    /// Whether it has learned from what was really heard, and not mostly from written lines.
    pub fn is_recorded(&self) -> bool {
        self.verdicts.iter().any(|verdicts| verdicts.recorded)
    }

    /// The likeliest meanings, best first. `suggest` is asked for more to weigh when the ranker's own are unconvincing.
    pub fn interpret(
        &self,
        library: &DialogueLibrary,
        query: Query,
        suggest: impl FnOnce() -> Vec<Meaning>,
    ) -> Vec<Interpretation> {
        let recalled = query
            .memory
            .zip(query.alternatives.first())
            .map(|(memory, heard)| memory.recall(heard))
            .unwrap_or_default();
        let mut interpretations = if self.reads_lists || query.alternatives.len() < 2 {
            self.read(library, query, &recalled, suggest)
        } else {
            let mut suggest = Some(suggest);
            rivals::weigh(query.alternatives, |alternatives| {
                let once = || suggest.take().map(|suggest| suggest()).unwrap_or_default();
                self.read(library, Query { alternatives, ..query }, &recalled, once)
            })
        };
        sway(&mut interpretations, &recalled);
        interpretations
    }

    /// Reads all of the query's hypotheses as evidence of one sentence.
    fn read(
        &self,
        library: &DialogueLibrary,
        query: Query,
        recalled: &[Recollection],
        suggest: impl FnOnce() -> Vec<Meaning>,
    ) -> Vec<Interpretation> {
        let sentences =
            self.model.lexicon.read(turns::hypotheses(library.spotter(), query.alternatives).into_iter(), &self.forms);
        let sources = match (sentences.hypotheses.is_empty(), query.situation) {
            (false, Some(_)) => Sources::Both,
            (false, None) => Sources::Words,
            (true, Some(_)) => Sources::Circumstances,
            (true, None) => return Vec::new(),
        };
        let Some(verdicts) = self.verdicts.get(sources as usize).filter(|_| !self.model.shapes.all().is_empty()) else {
            return Vec::new();
        };
        let circumstances = query.situation.map(|(history, signs)| Circumstances::new(history, signs, library));
        let setting = circumstances.as_ref().map(|circumstances| self.model.setting(circumstances));
        let aids = Aids { forms: &self.forms, sense: self.sense.as_ref().zip(self.encoder.as_deref()) };
        let mut drafts = self.model.drafts(&sentences, setting.as_ref(), aids, |drafts| {
            let convinced = drafts.iter().any(|draft| draft.evidence.first_impression() > UNCONVINCING);
            let suggested = if convinced && sources != Sources::Circumstances { Vec::new() } else { suggest() };
            let remembered = recalled.iter().filter(|past| past.verbatim).map(|past| past.meaning);
            suggested.iter().chain(remembered).map(|meaning| meaning.parts().to_vec()).collect()
        });
        let is_whole = sentences.hypotheses.first().is_some_and(|tokens| tokens.len() < sentence::MAX_TOKENS);
        let interpretations = merge(&drafts, &verdicts.weigher).into_iter().filter_map(|(position, probability)| {
            let Draft { parts, evidence } = std::mem::take(&mut drafts[position]);
            let explanation = Explanation { evidence, sources, remembered: false };
            let may_be_sure = is_whole && explanation.is_plain() && (verdicts.recorded || explanation.is_familiar());
            let sure_from = if may_be_sure { verdicts.sure_from } else { f32::INFINITY };
            Some(Interpretation { meaning: Meaning::new(parts)?, probability, sure_from, explanation })
        });
        interpretations.collect()
    }
}

/// Each distinct meaning's best draft and the probability of all its drafts, best first.
fn merge(drafts: &[Draft], weigher: &Weigher) -> Vec<(usize, f32)> {
    let scores = weigher.weigh(drafts);
    let mut merged: Vec<(usize, f32)> = Vec::with_capacity(drafts.len());
    for position in keys::best(&scores, scores.len()).into_iter().filter(|&at| !drafts[at].parts.is_empty()) {
        match merged.iter_mut().find(|(best, _)| drafts[*best].means(&drafts[position].parts)) {
            Some((_, probability)) => *probability += scores[position].exp(),
            None => merged.push((position, scores[position].exp())),
        }
    }
    merged.sort_by(|a, b| b.1.total_cmp(&a.1));
    merged
}

/// Mixes past choices in. They count for less the more often the corpus has the same words.
fn sway(interpretations: &mut [Interpretation], recalled: &[Recollection]) {
    /// What one choice after the same words weighs against the model's whole opinion, and what all alike words may.
    const VERBATIM: f32 = 1.5;
    const ALIKE: f32 = 0.6;
    let names = |meaning: &'_ Meaning| meaning.parts().iter().map(|part: &Part| part.name.clone()).collect::<Vec<_>>();
    let alike: f32 = recalled.iter().filter(|past| !past.verbatim).map(|past| past.weight).sum();
    let mut gains = vec![0.0; interpretations.len()];
    for past in recalled {
        let bears_on = |it: &Interpretation| {
            if past.verbatim { it.meaning == *past.meaning } else { names(&it.meaning) == names(past.meaning) }
        };
        if let Some(position) = interpretations.iter().position(bears_on) {
            let it = &mut interpretations[position];
            let weight = if past.verbatim { VERBATIM } else { ALIKE * it.probability.powf(0.25) / alike.max(0.5) };
            gains[position] += weight * past.weight / it.explanation.evidence[Cue::Familiar].exp();
            it.explanation.remembered = true;
        }
    }
    let total = 1.0 + gains.iter().sum::<f32>();
    interpretations.iter_mut().zip(gains).for_each(|(it, gain)| it.probability = (it.probability + gain) / total);
    interpretations.sort_by(|a, b| b.probability.total_cmp(&a.probability));
}
