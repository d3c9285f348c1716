//! Which signature sets were played at each of a game's first inputs: the paper's Figure 4.

use super::turns::Turn;
use crate::moves::{Meaning, Name};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Games' ways through their first inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Paths {
    /// From the first input on.
    pub inputs: Vec<Input>,
}

/// What games did at one input.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Input {
    /// How many games played each signature set. A line of several parts is named by all, as in `ask + thank`.
    pub sets: BTreeMap<Name, usize>,
    /// How many played nothing.
    pub unplayed: usize,
    /// How many games came to each set here from each at the input before.
    #[serde(skip)]
    pub(super) steps: BTreeMap<(Option<Name>, Option<Name>), usize>,
}

impl Paths {
    pub(super) fn add<'a>(&mut self, turns: impl Iterator<Item = &'a Turn>) {
        let mut before = None;
        for (place, turn) in turns.enumerate() {
            if place == self.inputs.len() {
                self.inputs.push(Input::default());
            }
            let (input, set) = (&mut self.inputs[place], turn.meaning.as_ref().map(name));
            *set.clone().map_or(&mut input.unplayed, |set| input.sets.entry(set).or_default()) += 1;
            if let Some(before) = before.replace(set.clone()) {
                *input.steps.entry((before, set)).or_default() += 1;
            }
        }
    }

    /// Every set played, with how often and its mean place among the inputs.
    pub(super) fn sets(&self) -> Vec<(&Name, usize, f32)> {
        let mut totals: BTreeMap<&Name, (usize, usize)> = BTreeMap::new();
        for (place, input) in self.inputs.iter().enumerate() {
            for (set, games) in &input.sets {
                let (count, places) = totals.entry(set).or_default();
                (*count, *places) = (*count + games, *places + games * place);
            }
        }
        totals.into_iter().map(|(set, (count, places))| (set, count, places as f32 / count as f32)).collect()
    }
}

fn name(meaning: &Meaning) -> Name {
    let parts: BTreeSet<_> = meaning.parts().iter().map(|part| part.name.as_str()).collect();
    Vec::from_iter(parts).join(" + ").into()
}
