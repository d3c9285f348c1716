//! Cross-validates RUN and its variants on the annotated games.

use super::labeller::Vocabulary;
use super::run::{Dictionary, Instance, Refinements, Run, Trace, Weighed, owners};
use super::{Game, StudioError, Suggester, Workbench};
use crate::corpus::{LabelId, Symbol};
use crate::moves::Name;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;

/// The tenths of each fold's training logs at which the learning curve is measured.
const CURVE: [usize; 6] = [1, 2, 4, 6, 8, 10];
const PAPER: Refinements = Refinements { open_only: false, frequencies: false, merged_fragments: false };
const VARIANTS: [(&str, Method); 7] = [
    ("baseline", Method::Baseline),
    ("open_only", Method::Lists(Refinements { open_only: true, ..PAPER })),
    ("paper", Method::Lists(PAPER)),
    ("frequencies", Method::Lists(Refinements { frequencies: true, ..PAPER })),
    ("merged_fragments", Method::Lists(Refinements { merged_fragments: true, ..PAPER })),
    ("frequencies_and_merged", Method::Lists(Refinements { frequencies: true, merged_fragments: true, ..PAPER })),
    ("weighed", Method::Weighed),
];
const COMPARED: [(&str, Method); 2] = [("paper", Method::Lists(PAPER)), ("weighed", Method::Weighed)];

#[derive(Clone, Copy)]
enum Method {
    /// Each symbol is an event with the commonest label.
    Baseline,
    Lists(Refinements),
    Weighed,
}

/// How one variant did over all folds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    /// The share of moves that RUN and the annotator gave the same label, OTHER included.
    pub precision: f64,
    /// The share of the annotator's events that share a move with an event of RUN's with the same label, one to one.
    pub recall: f64,
    /// The share of the annotator's OTHER moves that RUN left out of every event, if there are any.
    pub other_recall: Option<f64>,
    /// The share of the annotator's events that RUN found with exactly the same moves.
    pub exact_recall: f64,
}

/// The result of cross-validation.
#[derive(Clone, Debug, Serialize)]
pub struct Validation {
    /// Into how many folds the logs were dealt.
    pub folds: usize,
    /// How many are annotated.
    pub logs: usize,
    /// The score of the variant that `label` uses.
    #[serde(flatten)]
    pub score: Score,
    /// Every variant's.
    pub variants: IndexMap<String, Score>,
    /// Scores on parents, given the annotator's events as start and end points.
    pub hierarchy: IndexMap<String, Score>,
    /// Scores by how many logs a fold learned from.
    pub learning_curve: Vec<CurvePoint>,
}

/// The scores with so many training logs.
#[derive(Clone, Debug, Serialize)]
pub struct CurvePoint {
    logs: usize,
    paper: Score,
    weighed: Score,
}

/// One level's traces, dealt into folds by their positions.
struct Deal<'a> {
    traces: Vec<&'a Trace>,
    labels: &'a IndexSet<Name>,
    folds: usize,
}

impl Validation {
    /// With `classify`, also scores lines whose meanings are guessed, which trains a ranker for each fold.
    pub fn of(workbench: &Workbench, folds: usize, classify: bool) -> Result<Self, StudioError> {
        let games: Vec<_> = workbench.games().map(|(_, game)| game).filter(|game| game.is_annotated()).collect();
        let folds = Some(folds.min(games.len())).filter(|folds| *folds >= 2).ok_or(StudioError::TooFewLogs(2))?;
        let mut vocabulary = Vocabulary::new(workbench.rules());
        let traces: Vec<_> = games.iter().map(|game| vocabulary.add(game)).collect();
        let [low, mut high] = [0, 1].map(|at| Deal {
            traces: traces.iter().map(|it| &it[at]).collect(),
            labels: &vocabulary.labels[at],
            folds,
        });
        high.traces.retain(|trace| !trace.instances.is_empty());

        let scores = |deal: &Deal, methods: &[(&str, Method)]| -> IndexMap<_, _> {
            methods.iter().map(|(name, method)| (name.to_string(), deal.score(*method, usize::MAX, None))).collect()
        };
        let mut variants = scores(&low, &VARIANTS);
        if classify {
            let guessed = classified(workbench, &games, &vocabulary, folds)?;
            let score = |(name, method)| (format!("{name}_classified"), low.score(method, usize::MAX, Some(&guessed)));
            variants.extend(COMPARED.map(score));
        }
        let most = games.len() - games.len().div_ceil(folds);
        let sizes: IndexSet<_> = CURVE.into_iter().map(|tenths| (most * tenths).div_ceil(10)).collect();
        let point = |logs| {
            let [paper, weighed] = COMPARED.map(|(_, method)| low.score(method, logs, None));
            CurvePoint { logs, paper, weighed }
        };
        Ok(Self {
            folds,
            logs: games.len(),
            score: variants.get("weighed").copied().unwrap_or_default(),
            variants,
            hierarchy: scores(&high, if high.traces.len() < 2 { &[] } else { &COMPARED }),
            learning_curve: sizes.into_iter().map(point).collect(),
        })
    }
}

/// Each game's symbols when its lines are classified by a ranker that has not seen its fold.
fn classified(
    workbench: &Workbench,
    games: &[&Game],
    vocabulary: &Vocabulary,
    folds: usize,
) -> Result<Vec<Vec<Symbol>>, StudioError> {
    let mut symbols = vec![Vec::new(); games.len()];
    for fold in 0..folds {
        let rest = games.iter().enumerate().filter(|(at, _)| at % folds != fold).map(|(_, game)| *game);
        let suggester = Suggester::from_games(workbench, rest)?;
        for (game, symbols) in games.iter().zip(&mut symbols).skip(fold).step_by(folds) {
            let mut moves: Vec<_> = game.log.rows.iter().map(|row| row.played.clone()).collect();
            suggester.classify(&mut moves, |node| game.log.rows[node].played.say.is_some());
            *symbols = game.reviewed().map(|node| vocabulary.symbol(&moves[node])).collect();
        }
    }
    Ok(symbols)
}

impl Deal<'_> {
    /// Trains each fold on at most `limit` traces. `inputs` stands in for the symbols of those held out.
    fn score(&self, method: Method, limit: usize, inputs: Option<&[Vec<Symbol>]>) -> Score {
        let fold = |fold: usize| {
            let rest = self.traces.iter().enumerate().filter(|(at, _)| at % self.folds != fold);
            let recognize = method.train(&rest.map(|(_, trace)| *trace).take(limit).collect::<Vec<_>>(), self.labels);
            let held_out = self.traces.iter().enumerate().skip(fold).step_by(self.folds);
            let found = held_out.map(|(at, trace)| (*trace, recognize(inputs.map_or(&trace.symbols, |all| &all[at]))));
            found.collect::<Vec<_>>()
        };
        Score::of(&(0..self.folds).into_par_iter().flat_map(fold).collect::<Vec<_>>())
    }
}

type Recognize = Box<dyn Fn(&[Symbol]) -> Vec<Instance>>;

impl Method {
    fn train(self, traces: &[&Trace], labels: &IndexSet<Name>) -> Recognize {
        let dictionary = Dictionary::new(traces, labels);
        match self {
            Self::Baseline => {
                let mut moves = vec![0; labels.len()];
                traces.iter().flat_map(|it| &it.instances).for_each(|it| moves[it.label as usize] += it.members.len());
                let label = (0..labels.len()).max_by_key(|label| moves[*label]).unwrap_or(0) as LabelId;
                Box::new(move |symbols| (0..symbols.len()).map(|at| Instance { label, members: vec![at] }).collect())
            }
            Self::Lists(refinements) => Box::new(move |symbols| {
                let mut run = Run::new(&dictionary, refinements);
                symbols.iter().for_each(|symbol| run.observe(*symbol));
                run.instances()
            }),
            Self::Weighed => {
                let model = Weighed::train(traces, dictionary);
                Box::new(move |symbols| model.recognize(symbols).0)
            }
        }
    }
}

impl Score {
    /// Compares each trace's own events with those found in it.
    pub(super) fn of(results: &[(&Trace, Vec<Instance>)]) -> Self {
        let [mut agreed, mut left_out, mut recovered, mut exact] = [(); 4].map(|()| Vec::<bool>::new());
        for (trace, found) in results {
            let [meant, given] = [&trace.instances, found].map(|instances| owners(instances, trace.symbols.len()));
            for (meant, given) in meant.iter().zip(&given) {
                agreed.push(meant.map(|at| trace.instances[at].label) == given.map(|at| found[at].label));
                left_out.extend(meant.is_none().then_some(given.is_none()));
            }
            let mut used = vec![false; found.len()];
            for instance in &trace.instances {
                let mut overlapping = instance.members.iter().filter_map(|member| given[*member]);
                exact.push(overlapping.clone().any(|at| found[at] == *instance));
                let partner = overlapping.find(|at| !used[*at] && found[*at].label == instance.label);
                recovered.push(partner.map(|at| used[at] = true).is_some());
            }
        }
        let share =
            |all: &[bool]| (!all.is_empty()).then(|| all.iter().filter(|it| **it).count() as f64 / all.len() as f64);
        let [precision, recall, exact_recall] = [agreed, recovered, exact].map(|all| share(&all).unwrap_or(0.0));
        Self { precision, recall, other_recall: share(&left_out), exact_recall }
    }
}

impl fmt::Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} annotated logs in {} folds; `label` uses the weighed variant", self.logs, self.folds)?;
        for (level, scores) in [("events", &self.variants), ("parents", &self.hierarchy)] {
            if !scores.is_empty() {
                writeln!(f, "\n{level:<24}precision  recall   OTHER   exact")?;
            }
            for (name, Score { precision, recall, other_recall, exact_recall }) in scores {
                let other = other_recall.map_or("-".into(), |share| format!("{share:.3}"));
                writeln!(
                    f,
                    "{:<24}{precision:>9.3}{recall:>8.3}{other:>8}{exact_recall:>8.3}",
                    name.replace('_', " ")
                )?;
            }
        }
        writeln!(f, "\ntraining logs  paper: precision  recall  weighed: precision  recall")?;
        self.learning_curve.iter().try_for_each(|CurvePoint { logs, paper, weighed }| {
            let (a, b) = (paper, weighed);
            writeln!(f, "{logs:>13}{:>18.3}{:>8.3}{:>20.3}{:>8.3}", a.precision, a.recall, b.precision, b.recall)
        })
    }
}
