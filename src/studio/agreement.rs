//! Cohen's kappa between two annotators' copies of a corpus.

use super::{Game, Level, StudioError, Workbench};
use crate::moves::{Name, kind_of};
use crate::scenario::{OTHER, Row};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::fmt;

/// A move that two annotators labelled differently.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Disagreement {
    /// The file, in the first copy.
    pub file: Name,
    /// The line there.
    pub line: usize,
    /// The move.
    #[serde(rename = "move")]
    pub played: String,
    /// `event` or `within`.
    pub column: &'static str,
    /// The first copy's label, and the second's.
    pub labels: [Name; 2],
}

/// How far two copies agree, over the games that are annotated in both.
#[derive(Clone, Debug, Serialize)]
pub struct Agreement {
    /// How many games were compared.
    pub logs: usize,
    /// How many moves they have.
    pub moves: usize,
    /// Kappa over the moves' event labels.
    pub kappa: f64,
    /// Kappa over their parents' labels.
    pub parent_kappa: f64,
    /// Every label that differs.
    pub disagreements: Vec<Disagreement>,
}

impl Agreement {
    /// Compares games of the same file, name and moves.
    pub fn between(first: &Workbench, second: &Workbench) -> Result<Self, StudioError> {
        let key = |game: &Game| (game.log.file.clone(), game.log.name.clone());
        let theirs: FxHashMap<_, _> = second.games().map(|(_, game)| (key(game), game)).collect();
        let pairs = first.games().filter_map(|(_, game)| Some([game, *theirs.get(&key(game))?]));
        let pairs: Vec<_> = pairs.filter(|pair| are_comparable(*pair)).collect();
        let (mut disagreements, mut moves) = (Vec::new(), 0);
        let [kappa, parent_kappa] = [Level::Event, Level::Parent].map(|level| {
            let mut labelled = Vec::new();
            for [ours, theirs] in &pairs {
                for (row, other) in ours.log.rows.iter().zip(&theirs.log.rows) {
                    let labels = [row, other].map(|row| Name::new(level.of(row).map_or(OTHER, |name| kind_of(name))));
                    if labels[0] != labels[1] {
                        let (file, played, labels) = (ours.log.file.clone(), row.played.to_string(), labels.clone());
                        disagreements.push(Disagreement {
                            file,
                            line: row.line,
                            played,
                            column: level.column(),
                            labels,
                        });
                    }
                    labelled.push(labels);
                }
            }
            moves = labelled.len();
            kappa(&labelled)
        });
        let agreement = Self { logs: pairs.len(), moves, kappa, parent_kappa, disagreements };
        if pairs.is_empty() { Err(StudioError::NothingInCommon) } else { Ok(agreement) }
    }
}

fn are_comparable([a, b]: [&Game; 2]) -> bool {
    let bare = |row: &Row| (row.played.actor.clone(), row.played.say.clone(), row.played.action.clone());
    a.is_annotated() && b.is_annotated() && a.log.rows.iter().map(bare).eq(b.log.rows.iter().map(bare))
}

/// The agreement beyond chance, as a share of what was left to gain. With nothing to disagree about, it is 1.
fn kappa(labelled: &[[Name; 2]]) -> f64 {
    let mut counts: FxHashMap<&Name, [f64; 2]> = FxHashMap::default();
    for (annotator, label) in labelled.iter().flat_map(|pair| pair.iter().enumerate()) {
        counts.entry(label).or_default()[annotator] += 1.0;
    }
    let total = labelled.len() as f64;
    let observed = labelled.iter().filter(|[a, b]| a == b).count() as f64 / total;
    let chance = counts.values().map(|[a, b]| a * b).sum::<f64>() / (total * total);
    if chance < 1.0 { (observed - chance) / (1.0 - chance) } else { 1.0 }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { logs, moves, kappa, parent_kappa, disagreements } = self;
        for Disagreement { file, line, played, column, labels: [ours, theirs] } in disagreements {
            writeln!(f, "{file}:{line}: {column} is {ours} or {theirs}: {played}")?;
        }
        writeln!(f, "Cohen's kappa over {moves} moves in {logs} log(s): events {kappa:.3}, parents {parent_kappa:.3}")
    }
}
