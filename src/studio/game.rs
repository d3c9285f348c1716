//! A log with what the loader ignores: who labelled each move, and how surely.

use crate::moves::Name;
use crate::scenario::{Log, Row};

/// So many unlabelled moves at the end of a log are work not yet done, and not moves left out of every event.
const UNFINISHED: usize = 4;

/// What the studio keeps about a move, beside its [`Row`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mark {
    /// The name by which arrows point at it.
    pub id: Option<Name>,
    /// It is labelled OTHER.
    pub other: bool,
    /// Its meaning is a machine's.
    pub machine_meaning: bool,
    /// Its event, or OTHER, is a machine's.
    pub machine_event: bool,
    /// Its event's parent is a machine's.
    pub machine_within: bool,
    /// The machine's probability for its labels.
    pub certainty: Option<f32>,
}

impl Mark {
    /// Whether any of its labels waits to be accepted.
    pub fn is_machines(&self) -> bool {
        self.machine_meaning || self.machine_event || self.machine_within
    }
}

/// One game of the corpus.
#[derive(Clone, Debug)]
pub struct Game {
    /// Its moves and labels.
    pub log: Log,
    /// One for each row.
    pub marks: Vec<Mark>,
}

impl Game {
    /// Each move with its mark.
    pub fn nodes(&self) -> impl Iterator<Item = (&Row, &Mark)> {
        self.log.rows.iter().zip(&self.marks)
    }

    /// Whether a person has put a move in an event, or in OTHER.
    pub fn is_settled(&self, node: usize) -> bool {
        let both = self.log.rows.get(node).zip(self.marks.get(node));
        both.is_some_and(|(row, mark)| (row.event.is_some() || mark.other) && !mark.machine_event)
    }

    /// The share of its moves that are settled.
    pub fn progress(&self) -> f32 {
        (0..self.marks.len()).filter(|node| self.is_settled(*node)).count() as f32 / self.marks.len().max(1) as f32
    }

    /// Whether a person has settled most of it, so that RUN learns from it and leaves it alone.
    pub fn is_annotated(&self) -> bool {
        self.progress() >= 0.5
    }

    /// The machine's mean probability over the labels that nobody has accepted, if there are any.
    pub fn certainty(&self) -> Option<f32> {
        let guesses = self.marks.iter().filter(|mark| mark.is_machines()).map(|mark| mark.certainty.unwrap_or(0.0));
        let (sum, count) = guesses.fold((0.0, 0.0), |(sum, count), certainty| (sum + certainty, count + 1.0));
        (count > 0.0).then(|| sum / count)
    }

    /// The moves that a person has been through. One that they left in no event is OTHER.
    pub(super) fn reviewed(&self) -> impl Iterator<Item = usize> {
        let length = self.marks.len();
        let reached = (0..length).rfind(|node| self.is_settled(*node)).map_or(0, |last| last + 1);
        let end = if length - reached >= UNFINISHED { reached } else { length };
        (0..end).filter(|node| !self.marks[*node].machine_event)
    }
}
