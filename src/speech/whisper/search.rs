//! Beam search in which most hypotheses heed the corpus and one heeds only the sound.

use super::fault::Fault;
use super::language_model::LanguageModel;
use super::network::{Decoding, Trail};
use super::vocabulary::{Token, Vocabulary};
use super::wording::Wording;

/// How many hypotheses the corpus guides.
const GUIDED: usize = 5;
/// Hypotheses this far below the best, in log-probability, are dropped.
const MARGIN: f32 = 10.0;
/// Tokens this far below Whisper's favourite are not considered.
const TOKEN_MARGIN: f32 = 14.0;
/// Nor is ending the sentence, if it is this far below: the corpus may not cut short what it does not know.
const END_MARGIN: f32 = 5.0;
const STOP: f32 = 4.0;
/// The most tokens considered for one hypothesis.
const BRANCHES: usize = 200;

/// Some words that may have been said.
#[derive(Clone, Default)]
pub struct Hypothesis {
    pub wording: Wording,
    /// Whisper's log-probability of the words.
    pub sound: f32,
}

impl Hypothesis {
    /// The log-probability by Whisper and the corpus together.
    pub fn fused(&self) -> f32 {
        self.sound + self.wording.score()
    }
}

/// What a search found.
pub struct Findings {
    /// Finished hypotheses, in no order; the same words may come more than once.
    pub hypotheses: Vec<Hypothesis>,
    /// Whisper's probability that nobody spoke.
    pub no_speech: f32,
    /// Whether Whisper left to itself was still talking when it had used all the tokens allowed.
    pub ran_on: bool,
}

/// An unfinished hypothesis.
#[derive(Default)]
struct Beam {
    hypothesis: Hypothesis,
    /// The last token, which is yet to be fed to the decoder.
    token: Token,
    trail: Trail,
    /// Whether every token was Whisper's own favourite.
    unguided: bool,
}

/// A search's fixed material.
pub struct Search<'a> {
    pub vocabulary: &'a Vocabulary,
    pub language: &'a LanguageModel,
}

impl Search<'_> {
    /// Finds hypotheses of at most `most_tokens` tokens.
    pub fn run(&self, mut decoding: Decoding, most_tokens: usize) -> Result<Findings, Fault> {
        let size = self.vocabulary.size();
        let (trail, mut predictions) = decoding.begin(&self.vocabulary.opening, Vocabulary::TASK_TOKENS)?;
        let no_speech = predictions[self.vocabulary.no_speech].exp();
        predictions.drain(..predictions.len() - size);

        let mut findings = Findings { hypotheses: Vec::new(), no_speech, ran_on: false };
        let mut beams = vec![Beam { trail, unguided: true, ..Beam::default() }];
        for step in 0.. {
            let mut next = Vec::new();
            for (beam, predictions) in beams.iter().zip(predictions.chunks_exact(size)) {
                let last = step == most_tokens || beam.trail.is_full();
                self.branch(beam, predictions, last, &mut next, &mut findings);
            }
            let best_finished = findings.hypotheses.iter().map(Hypothesis::fused).fold(f32::MIN, f32::max);
            next.retain(|beam| beam.unguided || beam.hypothesis.fused() > best_finished - STOP);
            if next.is_empty() {
                break;
            }
            beams = next;
            predictions = decoding.extend(beams.iter_mut().map(|beam| (beam.token, &mut beam.trail)))?;
        }
        Ok(findings)
    }

    /// Offers a beam's continuations to `next`, and its ending to `findings`.
    fn branch(&self, beam: &Beam, predictions: &[f32], last: bool, next: &mut Vec<Beam>, findings: &mut Findings) {
        let Hypothesis { wording, sound } = &beam.hypothesis;
        let pieces = self.vocabulary.pieces();
        let tokens = likeliest(&predictions[..pieces.len()]);
        let (ending, going_on) = (predictions[self.vocabulary.end], tokens.first().map_or(f32::MIN, |token| token.1));
        if last || ending > going_on - END_MARGIN {
            findings.hypotheses.push(Hypothesis { wording: wording.ended(self.language), sound: sound + ending });
        }
        if last {
            findings.ran_on |= beam.unguided && going_on > ending;
            return;
        }
        for (rank, (token, likelihood)) in tokens.into_iter().enumerate() {
            let unguided = beam.unguided && rank == 0 && likelihood > ending;
            let (sound, needed) = (sound + likelihood, score_to_beat(next));
            if !unguided && sound + wording.ceiling() < needed {
                break;
            }
            let hypothesis = Hypothesis { wording: wording.extended(&pieces[token], self.language), sound };
            if unguided || hypothesis.fused() > needed {
                admit(Beam { hypothesis, token, trail: beam.trail.clone(), unguided }, next);
            }
        }
    }
}

/// The tokens worth considering with their log-probabilities, best first.
fn likeliest(predictions: &[f32]) -> Vec<(Token, f32)> {
    use rten_simd::SimdOp;
    let least = rten_vecmath::MinMax::new(predictions).dispatch().1 - TOKEN_MARGIN;
    let mut tokens: Vec<_> = predictions.iter().copied().enumerate().filter(|token| token.1 > least).collect();
    let best_first = |a: &(Token, f32), b: &(Token, f32)| b.1.total_cmp(&a.1);
    if tokens.len() > BRANCHES {
        tokens.select_nth_unstable_by(BRANCHES, best_first);
        tokens.truncate(BRANCHES);
    }
    tokens.sort_unstable_by(best_first);
    tokens
}

/// The fused score that a guided hypothesis needs to join `beams`, which are sorted.
fn score_to_beat(beams: &[Beam]) -> f32 {
    let score = |index: usize| beams.get(index).map_or(f32::MIN, |beam| beam.hypothesis.fused());
    (score(0) - MARGIN).max(score(GUIDED - 1))
}

/// Adds a beam, keeping `beams` sorted, distinct in their letters and few.
fn admit(beam: Beam, beams: &mut Vec<Beam>) {
    beams.push(beam);
    beams.sort_by(|a, b| b.hypothesis.fused().total_cmp(&a.hypothesis.fused()));
    let least = score_to_beat(&beams[..1]);
    for beam in std::mem::take(beams) {
        let letters = beam.hypothesis.wording.letters();
        let repeated = beams.iter().any(|better| better.hypothesis.wording.letters() == letters);
        if beam.unguided || !repeated && beams.len() < GUIDED && beam.hypothesis.fused() >= least {
            beams.push(beam);
        }
    }
}
