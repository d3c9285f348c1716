//! One condition's turns, added up by participant.

use super::statistics::{Groups, Ratio};
use super::turns::Turn;
use super::{Measure, Outcomes, Paths};
use crate::record::Outcome;
use std::collections::BTreeMap;

/// No menu has more options than this.
const DEEPEST_RANK: usize = 50;

#[derive(Default)]
struct Participant {
    /// In the order of [`Measure::ALL`].
    measures: [Ratio; Measure::ALL.len()],
    finished_turns: u32,
    ranks: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Tally<'a> {
    /// In order, so that resampling does not depend on the order of the files.
    participants: BTreeMap<&'a str, Participant>,
    pub games: usize,
    pub outcomes: Outcomes,
    pub paths: Paths,
}

impl<'a> Tally<'a> {
    /// Adds one game, with the first `inputs` of its turns as a path.
    pub fn add(&mut self, unit: &'a str, turns: &[Turn], inputs: u32) {
        self.games += 1;
        self.paths.add(turns.iter().take_while(|turn| turn.number <= inputs));
        let participant = self.participants.entry(unit).or_default();
        for turn in turns {
            *match turn.outcome {
                Outcome::Chosen => &mut self.outcomes.chosen,
                Outcome::Auto => &mut self.outcomes.auto,
                Outcome::Aborted => &mut self.outcomes.aborted,
                Outcome::Superseded => &mut self.outcomes.superseded,
                Outcome::Interrupted => &mut self.outcomes.interrupted,
            } += 1;
        }
        // An interrupted turn says nothing about its menu.
        for turn in turns.iter().filter(|turn| turn.outcome != Outcome::Interrupted) {
            participant.finished_turns += 1;
            participant.ranks.extend(turn.rank);
            for (measure, total) in Measure::ALL.iter().zip(&mut participant.measures) {
                *total = *total + measure.of(turn).unwrap_or_default();
            }
        }
    }

    pub fn participants(&self) -> usize {
        self.participants.len()
    }

    /// The worst rank played.
    pub fn deepest_rank(&self) -> usize {
        let ranks = self.participants.values().flat_map(|participant| &participant.ranks);
        ranks.max().map_or(0, |rank| (*rank as usize).min(DEEPEST_RANK))
    }

    /// Those who have a share in a measure.
    pub fn shares(&self, measure: Measure) -> impl Iterator<Item = (&'a str, Ratio)> {
        let shares =
            self.participants.iter().map(move |(unit, participant)| (*unit, participant.measures[measure as usize]));
        shares.filter(|(_, share)| share.count > 0.0)
    }

    /// Each participant's turns that ended at `rank` or better, of all that they finished.
    pub fn within_rank(&self, rank: usize) -> Vec<Ratio> {
        let share = |participant: &Participant| Ratio {
            sum: participant.ranks.iter().filter(|played| **played as usize <= rank).count() as f64,
            count: participant.finished_turns.into(),
        };
        self.participants.values().map(share).filter(|share| share.count > 0.0).collect()
    }

    /// Pairs up those who played both conditions.
    pub fn against(&self, other: &Self, measure: Measure) -> Groups {
        let (mut groups, mut others) = (Groups::default(), other.shares(measure).collect::<BTreeMap<_, _>>());
        for (unit, share) in self.shares(measure) {
            match others.remove(unit) {
                Some(second) => groups.both.push((share, second)),
                None => groups.only_first.push(share),
            }
        }
        Groups { only_second: others.into_values().collect(), ..groups }
    }
}
