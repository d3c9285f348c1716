//! Why does a reading stand where it does?

use super::Sources;
use super::evidence::{Cue, Evidence};
use std::fmt;

/// The evidence for one reading. It is put into words only when displayed.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub(super) evidence: Evidence,
    pub(super) sources: Sources,
    pub(super) remembered: bool,
}

impl Explanation {
    /// Whether the player's past choices swayed it.
    pub fn is_remembered(&self) -> bool {
        self.remembered
    }

    /// Whether the corpus knows every word, and has all but one of them in lines of this meaning.
    pub(super) fn is_familiar(&self) -> bool {
        self.evidence[Cue::Unknown] == 0.0 && self.evidence[Cue::Strangers] < 2.0
    }

    /// Whether no value is a guess at a misheard word, stands in for one that was not understood, or was refused.
    pub(super) fn is_plain(&self) -> bool {
        let cue = |cue| self.evidence[cue];
        let stands_in = cue(Cue::Unheard) > 0.0 && cue(Cue::Unknown) + cue(Cue::Unused) > 0.5;
        cue(Cue::Repaired) == 0.0 && !stands_in && cue(Cue::Polarity) > -3.0
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cue = |cue| self.evidence[cue];
        let percent = |of| 100.0 * cue(of).exp();
        match self.sources {
            Sources::Both => write!(
                f,
                "{:.0}% by the words, {:.0}% by the situation",
                percent(Cue::Words),
                percent(Cue::Circumstances)
            ),
            Sources::Words => write!(f, "{:.0}% by the words", percent(Cue::Words)),
            Sources::Circumstances => write!(f, "{:.0}% by the situation", percent(Cue::Circumstances)),
        }?;
        let unheard = cue(Cue::Unheard) > 0.0 && self.sources != Sources::Circumstances;
        let resembles = unheard && cue(Cue::Resemblance) > 0.3;
        let remarks = [
            (cue(Cue::Verbatim) > 0.0, "the corpus has these very words"),
            (self.remembered, "chosen before after words like these"),
            (cue(Cue::Cuts) > 0.0, "read clause by clause"),
            (cue(Cue::Repaired) > 0.0 || resembles, "a value resembles what was heard"),
            (cue(Cue::Implied) > 0.0, "a value came up just now"),
            (unheard && !resembles && cue(Cue::Implied) == 0.0, "a value was not heard"),
            (cue(Cue::Disputed) > 0.5, "only some hypotheses have its values"),
            (cue(Cue::Unused) + cue(Cue::UnusedNumbers) > 0.5, "leaves out a value that was heard"),
            (cue(Cue::Polarity) < -3.0, "a negation speaks against it"),
        ];
        remarks.iter().filter(|(applies, _)| *applies).try_for_each(|(_, remark)| write!(f, "; {remark}"))
    }
}
