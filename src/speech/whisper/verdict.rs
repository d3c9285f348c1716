//! Decides what was heard: the corpus's reading, Whisper's own, or nothing.

use super::search::{Findings, Hypothesis};
use crate::moves::Heard;

/// The most hypotheses reported.
const ALTERNATIVES: usize = 5;
/// How far below the best score a hypothesis is still reported. A ranker sees their order but not their scores, and
/// would take slot values from a distant runner-up.
const RIVAL: f32 = 2.0;
/// The corpus can count this much against a hypothesis and no more, since people also say other things.
const OFF_TOPIC: f32 = 16.0;
/// How much of Whisper's expectation is taken back out, so that it gains less from common words and from its prompt.
const EXPECTATION_WEIGHT: f32 = 0.25;
/// The weight of the squared gap to the clearest hypothesis. Whisper rates even a wholly wrong sentence only some
/// ten below the right one, so a wide gap has to count for more than its width.
const GAP_WEIGHT: f32 = 0.15;
/// A hypothesis is in doubt if another fits the sound better by this much log-probability.
const DOUBTFUL_GAP: f32 = 3.0;
/// Or if its own log-probability is below this.
const DOUBTFUL_SOUND: f32 = -4.0;
/// Or if Whisper's probability that nobody spoke is above this.
const NO_SPEECH: f32 = 0.4;
/// In that case there are no words at all, unless the sound made them this much likelier than silence does.
const EVIDENCE: f32 = 4.5;
/// Or unless their log-probability is above this: Whisper expects "okay" even of silence.
const CLEAR_SOUND: f32 = -0.7;

/// What one window of audio said.
pub fn judge(findings: &Findings) -> Heard {
    let Some(clearest) = findings.hypotheses.iter().max_by(|a, b| a.sound.total_cmp(&b.sound)) else {
        return Heard::default();
    };
    let maybe_noise = findings.no_speech > NO_SPEECH;
    if maybe_noise && clearest.sound - clearest.expectation < EVIDENCE && clearest.sound < CLEAR_SOUND {
        return Heard::default();
    }
    let gap = |hypothesis: &Hypothesis| clearest.sound - hypothesis.sound;
    let score = |hypothesis: &Hypothesis| {
        let corpus = hypothesis.wording.score().max(-OFF_TOPIC);
        hypothesis.sound - GAP_WEIGHT * gap(hypothesis).powi(2) - EXPECTATION_WEIGHT * hypothesis.expectation + corpus
    };
    let mut ranked: Vec<_> = findings.hypotheses.iter().collect();
    ranked.sort_by(|a, b| score(b).total_cmp(&score(a)));
    let best = ranked[0];
    if best.wording.letters().is_empty() {
        return Heard::default();
    }
    let rivals = ranked.iter().filter(|hypothesis| score(hypothesis) >= score(best) - RIVAL);
    let texts = rivals.map(|hypothesis| hypothesis.wording.text()).filter(|text| !text.is_empty());
    Heard {
        alternatives: texts.take(ALTERNATIVES).collect(),
        doubtful: maybe_noise || findings.ran_on || gap(best) > DOUBTFUL_GAP || best.sound < DOUBTFUL_SOUND,
    }
}
