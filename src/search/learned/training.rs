//! Trains the first stage on everything, and the second on what the first makes of turns that it has not seen.

use super::model::Model;
use super::resemblance::Forms;
use super::turns::{FOLDS, Origin, Turn, gather};
use super::variants::add_variants;
use super::weigher::{Trial, Weigher};
use super::{LearnedRanker, Sources, Verdicts, merge};
use crate::corpus::DialogueLibrary;
use crate::moves::Name;
use crate::scenario::Scenario;
use fastrand::Rng;
use rayon::prelude::*;

/// Held-out turns past this many add little but time.
const ENOUGH_TRIALS: usize = 7_000;

/// The share of sure options that may be wrong on held-out turns.
const TOLERATED: f32 = 0.012;

/// No option is sure below this probability, or the higher one if the corpus never shows what is really heard.
const LEAST_SURE: f32 = 0.8;
const LEAST_SURE_UNRECORDED: f32 = 0.92;

impl LearnedRanker {
    /// Learns from a scenario. `signs` holds the situation's signs before each row, by log and row.
    pub fn train(scenario: &Scenario, signs: &[Vec<Vec<Name>>], library: &DialogueLibrary) -> Self {
        let mut random = Rng::with_seed(0);
        let mut turns = gather(scenario, signs, library, &mut random);
        let recorded = turns.iter().filter(|turn| turn.origin == Origin::Recorded).count() * 4 > turns.len();
        add_variants(&mut turns, library, &mut random);
        let forms = Forms::new(library.spotter().slots());

        let is_trial = |turn: &&Turn| turn.origin != Origin::Transcript;
        let folds = (ENOUGH_TRIALS * FOLDS).div_ceil(turns.iter().filter(is_trial).count().max(1)).min(FOLDS);
        let train = |held_out: Option<usize>| {
            let (unseen, seen): (Vec<_>, Vec<_>) = turns.iter().partition(|turn| Some(turn.fold) == held_out);
            let model = Model::train(&seen, &forms, library.spotter());
            let trials = trials(&model, &forms, unseen.into_iter().filter(is_trial));
            (held_out.is_none().then_some(model), trials)
        };
        let (models, trials): (Vec<_>, Vec<_>) =
            [None].into_par_iter().chain((0..folds).into_par_iter().map(Some)).map(train).unzip();
        let verdicts = Sources::ALL.into_par_iter().map(|sources| {
            let trials: Vec<_> =
                trials.iter().flatten().filter(|(its, _)| *its == sources).map(|(_, trial)| trial).collect();
            let weigher = Weigher::train(&trials);
            let least = if recorded { LEAST_SURE } else { LEAST_SURE_UNRECORDED };
            Verdicts { sure_from: sure_from(&weigher, &trials).max(least), weigher }
        });
        Self { verdicts: verdicts.collect(), model: models.into_iter().flatten().next().unwrap_or_default(), forms }
    }
}

/// Reads held-out turns from both sources, and some of them from each source alone.
fn trials<'a>(model: &Model, forms: &Forms, turns: impl Iterator<Item = &'a Turn>) -> Vec<(Sources, Trial)> {
    let mut trials = Vec::new();
    for (number, turn) in turns.take(2 * ENOUGH_TRIALS).enumerate().filter(|_| !model.shapes.all().is_empty()) {
        let sentences = model.lexicon.read(turn.hypotheses.iter().cloned(), forms);
        let setting = turn.circumstances.as_deref().map(|circumstances| model.setting(circumstances));
        let (spoken, placed) = (!turn.hypotheses.is_empty(), setting.is_some());
        let wanted = [
            (Sources::Both, spoken && placed),
            (Sources::Words, spoken && (!placed || number % 3 == 0)),
            (Sources::Circumstances, placed && !turn.borrowed && number % 3 == 1),
        ];
        for (sources, _) in wanted.into_iter().filter(|(_, wanted)| *wanted) {
            let silence = Default::default();
            let sentences = if sources == Sources::Circumstances { &silence } else { &sentences };
            let drafts =
                model.drafts(sentences, setting.as_ref().filter(|_| sources != Sources::Words), forms, |_| Vec::new());
            trials.push((sources, Trial::new(drafts, &turn.parts)));
        }
    }
    trials
}

/// The lowest probability above which the first option is seldom enough wrong.
fn sure_from(weigher: &Weigher, trials: &[&Trial]) -> f32 {
    let first = |trial: &&Trial| {
        let (position, probability) = *merge(&trial.drafts, weigher).first()?;
        Some((probability, trial.right[position]))
    };
    let mut firsts: Vec<_> = trials.iter().filter_map(first).collect();
    firsts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut wrong, mut lowest) = (0.0, 1.0 - TOLERATED);
    for (count, (probability, right)) in (1..).zip(firsts) {
        wrong += f32::from(!right);
        if wrong + 1.0 <= TOLERATED * count as f32 {
            lowest = probability;
        }
    }
    lowest
}
