//! What is measured. Each measure is a total over turns divided by another.

use super::statistics::Ratio;
use super::turns::Turn;
use crate::record::Outcome;
use serde::Serialize;

/// One row of the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Options flagged, of those shown, in games with flagging.
    RelevantOptions,
    /// The rank of the option played.
    MeanRank,
    /// Turns cancelled or superseded, of all.
    AbortsWithSuperseded,
    /// Turns cancelled, of those not superseded.
    AbortsWithoutSuperseded,
    /// Turns with no words, of all.
    RecognitionFailures,
    /// Options played that did not fit, of all played.
    PlanRecognitionFailures,
    /// One over the rank, or zero with nothing played.
    MeanReciprocalRank,
    /// Seconds, in turns where the player chose.
    TimeToChoose,
    /// Seconds, in games with flagging.
    TimeToFlag,
    /// Pages of the menu that were open.
    PagesViewed,
}

impl Measure {
    /// The paper's first, in its order.
    pub const ALL: [Self; 10] = [
        Self::RelevantOptions,
        Self::MeanRank,
        Self::AbortsWithSuperseded,
        Self::AbortsWithoutSuperseded,
        Self::RecognitionFailures,
        Self::PlanRecognitionFailures,
        Self::MeanReciprocalRank,
        Self::TimeToChoose,
        Self::TimeToFlag,
        Self::PagesViewed,
    ];

    /// Its name for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::RelevantOptions => "Relevant options",
            Self::MeanRank => "Mean rank",
            Self::AbortsWithSuperseded => "Aborts, with superseded",
            Self::AbortsWithoutSuperseded => "Aborts, without superseded",
            Self::RecognitionFailures => "Recognition failures",
            Self::PlanRecognitionFailures => "Plan-recognition failures",
            Self::MeanReciprocalRank => "Mean reciprocal rank",
            Self::TimeToChoose => "Time to choose",
            Self::TimeToFlag => "Time to flag",
            Self::PagesViewed => "Pages viewed",
        }
    }

    /// What to multiply a value by for showing it, its decimals, and its unit.
    pub(super) fn scale(self) -> (f64, usize, &'static str) {
        match self {
            Self::MeanRank | Self::PagesViewed => (1.0, 2, ""),
            Self::MeanReciprocalRank => (1.0, 3, ""),
            Self::TimeToChoose | Self::TimeToFlag => (1.0, 1, " s"),
            _ => (100.0, 1, "%"),
        }
    }

    /// What a finished turn adds to it, if anything.
    pub(super) fn of(self, turn: &Turn) -> Option<Ratio> {
        let rank = turn.rank.map(f64::from);
        let value = match self {
            Self::RelevantOptions => {
                return turn.is_flaggable().then(|| Ratio { sum: turn.flagged.into(), count: turn.shown.into() });
            }
            Self::MeanRank => rank?,
            Self::AbortsWithSuperseded => rank.is_none().into(),
            Self::AbortsWithoutSuperseded => (turn.outcome != Outcome::Superseded).then_some(rank.is_none())?.into(),
            Self::RecognitionFailures => turn.recognition_failure.into(),
            Self::PlanRecognitionFailures => turn.plan_failure?.into(),
            Self::MeanReciprocalRank => rank.map_or(0.0, f64::recip),
            Self::TimeToChoose => (turn.outcome == Outcome::Chosen).then_some(turn.choose_ms / 1000.0)?,
            Self::TimeToFlag => turn.is_flaggable().then_some(turn.flag_ms / 1000.0)?,
            Self::PagesViewed => turn.pages.into(),
        };
        Some(Ratio { sum: value, count: 1.0 })
    }
}
