//! Trains the first stage on everything, and the second on what the first makes of turns that it has not seen.

use super::model::{Aids, Model, wording};
use super::resemblance::Forms;
use super::sense::{Sense, SentenceEncoder, best_blend, text};
use super::turns::{FOLDS, Origin, Turn, gather};
use super::variants::{add_pairs, add_variants};
use super::weigher::{Trial, Weigher};
use super::{LearnedRanker, Sources, Verdicts, merge};
use crate::corpus::DialogueLibrary;
use crate::moves::Name;
use crate::scenario::Scenario;
use fastrand::Rng;
use rayon::prelude::*;
use std::sync::Arc;

/// Held-out turns past this many add little but time.
const ENOUGH_TRIALS: usize = 4_000;

/// The share of sure options that may be wrong on held-out turns, from the hardest corpus to the easiest. Hard turns
/// differ more from one speaker to the next, so they need the wider margin.
const TOLERATED: [f32; 2] = [0.0115, 0.022];
const HARD: f32 = 0.12;

/// No option is sure below this probability.
const LEAST_SURE: f32 = 0.8;

/// The probability that is sure when the corpus never shows what is really heard, so that none can be measured.
const SURE_UNRECORDED: f32 = 0.92;

impl LearnedRanker {
    /// Learns from a scenario. `signs` holds the situation's signs before each row, by log and row.
    ///
    /// `encoder` is asked for only if the corpus is mostly written lines: recorded turns have too little to gain.
    pub fn train(
        scenario: &Scenario,
        signs: &[Vec<Vec<Name>>],
        library: &DialogueLibrary,
        encoder: impl FnOnce() -> Option<Arc<dyn SentenceEncoder>>,
    ) -> Self {
        let mut random = Rng::with_seed(0);
        let mut turns = gather(scenario, signs, library, &mut random);
        let recorded = turns.iter().filter(|turn| turn.origin == Origin::Recorded).count() * 4 > turns.len();
        let reads_lists = turns.iter().filter(|turn| turn.hypotheses.len() > 1).count() * 10 > turns.len();
        let encoder = (!recorded).then(encoder).flatten();
        add_variants(&mut turns, library, &mut random);
        add_pairs(&mut turns, &mut random);
        let forms = Forms::new(library.spotter().slots());

        let is_trial = |turn: &&Turn| turn.origin != Origin::Transcript;
        let folds = (ENOUGH_TRIALS * FOLDS).div_ceil(turns.iter().filter(is_trial).count().max(1)).min(FOLDS);
        let train = |held_out: Option<usize>| {
            let (unseen, seen): (Vec<_>, Vec<_>) = turns.iter().partition(|turn| Some(turn.fold) == held_out);
            let model = Model::train(&seen, &forms, library.spotter());
            let trials = trials(&model, &forms, unseen.into_iter().filter(is_trial));
            (model, trials)
        };
        let (models, trials): (Vec<_>, Vec<_>) =
            [None].into_par_iter().chain((0..folds).into_par_iter().map(Some)).map(train).unzip();
        let verdicts = Sources::ALL.into_par_iter().map(|sources| {
            let trials: Vec<_> =
                trials.iter().flatten().filter(|(its, _)| *its == sources).map(|(_, trial)| trial).collect();
            let weigher = Weigher::train(&trials);
            Verdicts {
                sure_from: if recorded { sure_from(&weigher, &trials).max(LEAST_SURE) } else { SURE_UNRECORDED },
                weigher,
                recorded,
            }
        });
        let verdicts = verdicts.collect();
        let sense = encoder
            .as_deref()
            .zip(models.get(1))
            .and_then(|(encoder, model)| learn_sense(encoder, &turns, model, &forms));
        let encoder = encoder.filter(|_| sense.is_some());
        Self { verdicts, model: models.into_iter().next().unwrap_or_default(), forms, sense, reads_lists, encoder }
    }
}

/// Reads held-out turns from both sources, and some of them from each source alone.
fn trials<'a>(model: &Model, forms: &Forms, turns: impl Iterator<Item = &'a Turn>) -> Vec<(Sources, Trial)> {
    let mut trials = Vec::new();
    for (number, turn) in turns.take(3 * ENOUGH_TRIALS).enumerate().filter(|_| !model.shapes.all().is_empty()) {
        let sentences = model.lexicon.read(turn.hypotheses.iter().cloned(), forms);
        let setting = turn.circumstances.as_deref().map(|circumstances| model.setting(circumstances));
        let (spoken, placed) = (!turn.hypotheses.is_empty(), setting.is_some());
        // Lines from real games say more about real games than phrases and made-up turns do.
        let weight = if turn.origin == Origin::Written && !turn.borrowed { 4 } else { 1 };
        let wanted = [
            (Sources::Both, spoken && placed),
            (Sources::Words, spoken && (!placed || number % 3 == 0)),
            (Sources::Circumstances, placed && !turn.borrowed && (turn.origin != Origin::Recorded || number % 3 == 1)),
        ];
        for (sources, _) in wanted.into_iter().filter(|(_, wanted)| *wanted) {
            let silence = Default::default();
            let sentences = if sources == Sources::Circumstances { &silence } else { &sentences };
            let drafts = model.drafts(
                sentences,
                setting.as_ref().filter(|_| sources != Sources::Words),
                Aids { forms, sense: None },
                |_| Vec::new(),
            );
            trials.push((sources, Trial::new(drafts, &turn.parts, weight)));
        }
    }
    trials
}

/// Learns what sentence embeddings add to `model`, which has not seen the first fold; `None` if they add nothing.
fn learn_sense(encoder: &dyn SentenceEncoder, turns: &[Turn], model: &Model, forms: &Forms) -> Option<Sense> {
    /// Sentences past this many add little but time.
    const MAX_SENTENCES: usize = 10_000;
    let written: Vec<_> =
        turns.iter().filter(|turn| turn.origin == Origin::Written && !turn.hypotheses.is_empty()).collect();
    let written: Vec<_> = written.iter().copied().step_by(written.len().div_ceil(MAX_SENTENCES).max(1)).collect();
    let vectors = encoder.encode(&written.iter().map(|turn| text(&turn.hypotheses[0])).collect::<Vec<_>>())?;
    let encoded = || written.iter().zip(&vectors);
    let train = |held_out| {
        let seen = encoded().filter(|(turn, _)| Some(turn.fold) != held_out && turn.is_one_clause());
        Sense::train(&seen.map(|(turn, vector)| (vector.as_slice(), &turn.parts[0].name)).collect::<Vec<_>>())
    };
    let (unseen, whole) = rayon::join(|| train(Some(0)), || train(None));
    let held_out = encoded().filter(|(turn, _)| turn.fold == 0).filter_map(|(turn, vector)| {
        let right = model.shapes.shape_of(&turn.parts)?;
        let words =
            model.network.embed(&wording(&model.lexicon.read(turn.hypotheses.iter().cloned(), forms)).features());
        Some((
            model.network.opinion(&model.shapes, Some(&words), None).shapes,
            unseen.scores(vector, &model.shapes),
            right,
        ))
    });
    let blend = best_blend(&held_out.collect::<Vec<_>>());
    (blend[1] > 0.0).then(|| whole.blending(blend))
}

/// The lowest probability above which the first option is seldom enough wrong.
fn sure_from(weigher: &Weigher, trials: &[&Trial]) -> f32 {
    let first = |trial: &&Trial| {
        let (position, probability) = *merge(&trial.drafts, weigher).first()?;
        Some((probability, trial.right[position]))
    };
    let mut firsts: Vec<_> = trials.iter().filter_map(first).collect();
    firsts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let errors = firsts.iter().filter(|(_, right)| !right).count() as f32 / firsts.len().max(1) as f32;
    let tolerated = TOLERATED[1] + (TOLERATED[0] - TOLERATED[1]) * (errors / HARD).min(1.0);
    let seen = firsts.len() as f32 / (firsts.len() + 500) as f32;
    let (mut wrong, mut lowest) = (0.0, 1.0 - tolerated);
    for (count, (probability, right)) in (1..).zip(firsts) {
        // The expected errors steady the few that are seen.
        wrong += seen * f32::from(!right) + (1.0 - seen) * (1.0 - probability);
        if wrong <= tolerated * count as f32 {
            lowest = probability;
        }
    }
    lowest
}
