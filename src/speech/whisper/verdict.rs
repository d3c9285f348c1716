//! Decides what was heard: the corpus's reading, Whisper's own, or nothing.

use super::search::{Findings, Hypothesis};
use crate::moves::Heard;

/// The most hypotheses reported.
const ALTERNATIVES: usize = 5;
/// The corpus can count this much against a hypothesis and no more, since people also say other things.
const OFF_TOPIC: f32 = 20.0;
/// The best hypothesis is in doubt if another fits the sound better by this much log-probability.
const DOUBTFUL_GAP: f32 = 8.0;
const NO_SPEECH: f32 = 0.6;

/// What one window of audio said.
pub fn judge(findings: Findings) -> Heard {
    let Findings { mut hypotheses, no_speech, ran_on } = findings;
    let score = |hypothesis: &Hypothesis| hypothesis.fused().max(hypothesis.sound - OFF_TOPIC);
    hypotheses.sort_by(|a, b| score(b).total_cmp(&score(a)));
    let clearest = hypotheses.iter().max_by(|a, b| a.sound.total_cmp(&b.sound));
    let (Some(best), Some(clearest)) = (hypotheses.first(), clearest) else { return Heard::default() };
    if no_speech > NO_SPEECH || best.wording.letters().is_empty() {
        return Heard::default();
    }
    let mut alternatives = Vec::new();
    for text in hypotheses.iter().map(|hypothesis| hypothesis.wording.text()) {
        if alternatives.len() < ALTERNATIVES && !text.is_empty() && !alternatives.contains(&text) {
            alternatives.push(text);
        }
    }
    Heard { alternatives, doubtful: ran_on || clearest.sound - best.sound > DOUBTFUL_GAP }
}
