//! The paper's two figures, laid out as plain marks that the page and the window both draw.

use super::{ConditionResults, Report};
use crate::menu::Condition;
use crate::moves::Name;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const WIDTH: f32 = 760.0;
/// How many signature sets get a row of their own.
const MOST_SETS: usize = 16;
const LONGEST_NAME: usize = 26;

/// A drawing. Positions are from its top left corner, in units that suit 13-unit text.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// Its heading.
    pub title: String,
    /// How to read it.
    pub caption: String,
    /// Its width and height.
    pub size: [f32; 2],
    /// Back to front.
    pub marks: Vec<Mark>,
}

/// What colour a mark has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Grid lines.
    Grid,
    /// The axes' words.
    Text,
    /// A condition's own.
    Series(Condition),
    /// The same, paler.
    Wash(Condition),
}

/// Which part of a label is at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The left end.
    Start,
    /// The middle.
    Middle,
    /// The right end.
    End,
}

/// One thing to draw.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// A line between two points, of some width.
    Line([[f32; 2]; 2], f32, Ink),
    /// A disc of some radius, with what to tell of it under the pointer.
    Dot([f32; 2], f32, Ink, String),
    /// Text, centred on its position from top to bottom.
    Label([f32; 2], Anchor, Ink, String),
}

impl Report {
    /// The rank curve, then each condition's signature sets.
    pub fn figures(&self) -> Vec<Figure> {
        let curve = self.conditions.first().map(|any| rank_curve(&self.conditions, any.rank_curve.len()));
        curve.into_iter().chain(self.conditions.iter().map(signature_sets)).collect()
    }
}

fn rank_curve(conditions: &[ConditionResults], depth: usize) -> Figure {
    let (left, right, top, bottom) = (48.0, WIDTH - 8.0, 46.0, 326.0);
    let step = (right - left) / depth as f32;
    let x = |rank: usize| left + step * (rank as f32 - 0.5);
    let y = |share: f64| bottom - (bottom - top) * share as f32;
    let mut marks =
        vec![Mark::Label([(left + right) / 2.0, bottom + 42.0], Anchor::Middle, Ink::Text, "Rank N".into())];
    for percent in (0..=100).step_by(20) {
        let height = y(f64::from(percent) / 100.0);
        marks.push(Mark::Line([[left, height], [right, height]], 1.0, Ink::Grid));
        marks.push(Mark::Label([left - 8.0, height], Anchor::End, Ink::Text, format!("{percent}%")));
    }
    for rank in (1..=depth).filter(|rank| depth <= 20 || rank % 5 == 0 || *rank == 1) {
        marks.push(Mark::Label([x(rank), bottom + 18.0], Anchor::Middle, Ink::Text, rank.to_string()));
    }
    for (place, ConditionResults { condition, rank_curve, .. }) in conditions.iter().enumerate() {
        let (ink, key) = (Ink::Series(*condition), left + 6.0 + 140.0 * place as f32);
        marks.push(Mark::Dot([key, 14.0], 5.0, ink, condition.to_string()));
        marks.push(Mark::Label([key + 12.0, 14.0], Anchor::Start, ink, condition.to_string()));
        // Side by side, so that no interval hides another.
        let shift = (place as f32 - (conditions.len() - 1) as f32 / 2.0) * (step / 5.0).min(7.0);
        let mut before = None;
        for (rank, estimate) in (1..).zip(rank_curve) {
            let Some(share) = estimate.value else { continue };
            let point = [x(rank) + shift, y(share)];
            marks.extend(
                estimate
                    .interval
                    .map(|ends| Mark::Line(ends.map(|end| [point[0], y(end)]), 2.5, Ink::Wash(*condition))),
            );
            marks.extend(before.replace(point).map(|before| Mark::Line([before, point], 2.2, ink)));
            let tip = format!("{condition}: {:.1}% at rank {rank} or better", share * 100.0);
            marks.push(Mark::Dot(point, (step / 5.0).min(4.0), ink, tip));
        }
    }
    Figure {
        title: "Chance of rank N or better".into(),
        caption: "The paper's Figure 5, with 95% intervals. The room above a curve's end is the chance of an abort."
            .into(),
        size: [WIDTH, bottom + 54.0],
        marks,
    }
}

fn signature_sets(ConditionResults { condition, signature_sets: paths, .. }: &ConditionResults) -> Figure {
    let mut sets = paths.sets();
    let distinct = sets.len();
    sets.sort_by_key(|(_, count, _)| Reverse(*count));
    sets.truncate(MOST_SETS);
    sets.sort_by(|a, b| a.2.total_cmp(&b.2));
    let mut names: Vec<_> = sets.iter().map(|(name, ..)| shortened(name)).collect();
    names.extend((distinct > sets.len()).then(|| format!("({} more)", distinct - sets.len())));
    let unplayed_row = names.len();
    names.extend(paths.inputs.iter().any(|input| input.unplayed > 0).then(|| "(nothing played)".into()));
    let row = |set: Option<&Name>| {
        set.map_or(unplayed_row, |set| sets.iter().position(|(name, ..)| *name == set).unwrap_or(sets.len()))
    };

    let (left, right) = (200.0, WIDTH - 8.0);
    let step = (right - left) / paths.inputs.len().max(1) as f32;
    let at = |input: usize, row: usize| [left + step * (input as f32 + 0.5), 16.0 + 22.0 * row as f32];
    let (mut dots, mut lines) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for (place, input) in paths.inputs.iter().enumerate() {
        let played = input.sets.iter().map(|(set, games)| (Some(set), *games));
        for (set, games) in played.chain([(None, input.unplayed)]).filter(|(_, games)| *games > 0) {
            *dots.entry((place, row(set))).or_default() += games;
        }
        for ((from, to), games) in &input.steps {
            *lines.entry((place, row(from.as_ref()), row(to.as_ref()))).or_default() += games;
        }
    }
    // With few games, one game should not look like a crowd.
    let most = dots.values().copied().fold(5, usize::max) as f32;

    let mut marks = Vec::new();
    for (row, name) in names.iter().enumerate() {
        let [_, y] = at(0, row);
        marks.push(Mark::Line([[left, y], [right, y]], 1.0, Ink::Grid));
        marks.push(Mark::Label([left - 10.0, y], Anchor::End, Ink::Text, name.clone()));
    }
    let [_, axis] = at(0, names.len());
    marks.push(Mark::Label([(left + right) / 2.0, axis + 22.0], Anchor::Middle, Ink::Text, "Input".into()));
    marks.extend(
        (0..paths.inputs.len())
            .map(|input| Mark::Label(at(input, names.len()), Anchor::Middle, Ink::Text, (input + 1).to_string())),
    );
    marks.extend(lines.into_iter().map(|((input, from, to), games)| {
        Mark::Line([at(input - 1, from), at(input, to)], 7.0 * games as f32 / most, Ink::Wash(*condition))
    }));
    marks.extend(dots.into_iter().map(|((input, row), games)| {
        let tip = format!("{} at input {}; games: {games}", names[row], input + 1);
        Mark::Dot(at(input, row), 10.0 * (games as f32 / most).sqrt(), Ink::Series(*condition), tip)
    }));
    Figure {
        title: format!("Signature sets over the first inputs: {condition}"),
        caption: format!(
            "The paper's Figure 4. Dots and lines grow with the games that pass through. Distinct sets: {distinct}."
        ),
        size: [WIDTH, axis + 34.0],
        marks,
    }
}

fn shortened(name: &str) -> String {
    let is_long = name.chars().nth(LONGEST_NAME).is_some();
    if is_long { name.chars().take(LONGEST_NAME - 1).chain(['…']).collect() } else { name.into() }
}
