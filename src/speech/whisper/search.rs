//! Beam search in which most hypotheses heed the corpus and one heeds only the sound.

use super::fault::Fault;
use super::language_model::LanguageModel;
use super::network::{Decoder, Decoding, Trail, greatest};
use super::vocabulary::{Token, Vocabulary};
use super::wording::Wording;

/// The weight of the corpus's score beside Whisper's log-probability. It is less than in the verdict, which also
/// offsets the corpus's liking for short sentences.
const SEARCH_WEIGHT: f32 = 0.6;
/// How many hypotheses the corpus guides.
const GUIDED: usize = 6;
/// Hypotheses this far below the best, in log-probability, are dropped.
const MARGIN: f32 = 10.0;
/// Tokens this far below Whisper's favourite are not considered.
const TOKEN_MARGIN: f32 = 14.0;
/// Nor is ending the sentence, if it is this far below: the corpus may not cut short what it does not know.
const END_MARGIN: f32 = 3.5;
/// The search ends when nothing unfinished is within this of the best finished hypothesis.
const STOP: f32 = 5.0;
/// The most tokens considered for one hypothesis.
const BRANCHES: usize = 200;
/// How many finished hypotheses are scored in full.
const SHORTLIST: usize = 10;

/// Some words that may have been said.
#[derive(Clone, Default)]
pub struct Hypothesis {
    pub wording: Wording,
    /// Whisper's log-probability of the words.
    pub sound: f32,
    /// The same when Whisper hears only silence; known once the hypothesis is on the shortlist.
    pub expectation: f32,
    /// The prompt's last token, the words' tokens and, once it is finished, the end token.
    pub tokens: Vec<Token>,
}

impl Hypothesis {
    fn followed_by(&self, token: Token, likelihood: f32, wording: Wording) -> Self {
        Self {
            wording,
            sound: self.sound + likelihood,
            expectation: 0.0,
            tokens: [&self.tokens[..], &[token]].concat(),
        }
    }

    /// The log-probability by Whisper and the corpus together.
    pub fn fused(&self) -> f32 {
        self.sound + SEARCH_WEIGHT * self.wording.score()
    }
}

/// What a search found.
#[derive(Default)]
pub struct Findings {
    /// Finished hypotheses.
    pub hypotheses: Vec<Hypothesis>,
    /// Whisper's probability that nobody spoke.
    pub no_speech: f32,
    /// Whether Whisper left to itself was still talking when it had used all the tokens allowed.
    pub ran_on: bool,
}

impl Findings {
    /// Pools what another search of the same audio found.
    pub fn add(&mut self, mut other: Self) {
        let known = |new: &Hypothesis| self.hypotheses.iter().any(|old| old.wording.letters() == new.wording.letters());
        other.hypotheses.retain(|hypothesis| !known(hypothesis));
        self.hypotheses.extend(other.hypotheses);
        self.no_speech = other.no_speech;
        self.ran_on |= other.ran_on;
    }

    /// Keeps the best distinct hypotheses, and the one that fits the sound best.
    fn shortlist(&mut self) {
        let clearest = self.hypotheses.iter().map(|hypothesis| hypothesis.sound).fold(f32::MIN, f32::max);
        self.hypotheses.sort_by(|a, b| b.fused().total_cmp(&a.fused()));
        for hypothesis in std::mem::take(&mut self.hypotheses) {
            let repeated = self.hypotheses.iter().any(|kept| kept.wording.letters() == hypothesis.wording.letters());
            if !repeated && (self.hypotheses.len() < SHORTLIST || hypothesis.sound == clearest) {
                self.hypotheses.push(hypothesis);
            }
        }
    }
}

/// An unfinished hypothesis.
struct Beam {
    hypothesis: Hypothesis,
    /// All its tokens but the last have been fed to the decoder.
    trail: Trail,
    /// Whether every token was Whisper's own favourite.
    unguided: bool,
}

/// A search's fixed material.
pub struct Search<'a> {
    pub decoder: &'a Decoder,
    pub vocabulary: &'a Vocabulary,
    pub language: &'a LanguageModel,
}

impl Search<'_> {
    /// Finds hypotheses of at most `most_tokens` tokens, fewer than `decoding` has room for.
    pub fn run(&self, decoding: &mut Decoding, most_tokens: usize) -> Result<Findings, Fault> {
        let size = self.vocabulary.size();
        // Whether anyone spoke is asked without the prompt, which would suggest that someone did.
        let no_speech =
            self.decoder.predict_unprompted(decoding, self.vocabulary.start)?[self.vocabulary.no_speech].exp();

        let mut findings = Findings { hypotheses: Vec::new(), no_speech, ran_on: false };
        let hypothesis = Hypothesis { tokens: vec![self.vocabulary.first], ..Hypothesis::default() };
        let mut beams = vec![Beam { hypothesis, trail: Trail::new(), unguided: true }];
        for step in 0.. {
            let trails = beams.iter_mut().map(|beam| (beam.hypothesis.tokens[step], &mut beam.trail));
            let predictions = self.decoder.extend(decoding, trails)?;
            let mut next = Vec::new();
            for (beam, predictions) in beams.iter().zip(predictions.chunks_exact(size)) {
                self.branch(beam, predictions, step == most_tokens, &mut next, &mut findings);
            }
            // Until Whisper left to itself has finished, what has finished may only be a fragment.
            if !next.iter().any(|beam| beam.unguided) {
                let best_finished = findings.hypotheses.iter().map(Hypothesis::fused).fold(f32::MIN, f32::max);
                next.retain(|beam| beam.hypothesis.fused() > best_finished - STOP);
            }
            if next.is_empty() {
                break;
            }
            beams = next;
        }
        findings.shortlist();
        Ok(findings)
    }

    /// Offers a beam's continuations to `next`, and its ending to `findings`.
    fn branch(&self, beam: &Beam, predictions: &[f32], last: bool, next: &mut Vec<Beam>, findings: &mut Findings) {
        let wording = &beam.hypothesis.wording;
        let pieces = self.vocabulary.pieces();
        let tokens = likeliest(&predictions[..pieces.len()]);
        let (ending, going_on) = (predictions[self.vocabulary.end], tokens.first().map_or(f32::MIN, |token| token.1));
        if last || ending > going_on - END_MARGIN {
            findings.hypotheses.push(beam.hypothesis.followed_by(
                self.vocabulary.end,
                ending,
                wording.ended(self.language),
            ));
        }
        if last {
            findings.ran_on |= beam.unguided && going_on > ending;
            return;
        }
        for (rank, (token, likelihood)) in tokens.into_iter().enumerate() {
            let unguided = beam.unguided && rank == 0 && likelihood > ending;
            let needed = score_to_beat(next);
            if !unguided && beam.hypothesis.fused() + likelihood < needed {
                break;
            }
            let hypothesis =
                beam.hypothesis.followed_by(token, likelihood, wording.extended(&pieces[token], self.language));
            if unguided || hypothesis.fused() > needed {
                admit(Beam { hypothesis, trail: beam.trail.clone(), unguided }, next);
            }
        }
    }
}

/// The tokens worth considering with their log-probabilities, best first.
fn likeliest(predictions: &[f32]) -> Vec<(Token, f32)> {
    const GROUP: usize = 128;
    let bests: Vec<f32> = predictions.chunks(GROUP).map(|group| greatest(group, |likelihood| likelihood)).collect();
    let least = greatest(&bests, |best| best) - TOKEN_MARGIN;
    let mut tokens = Vec::new();
    // Most groups of tokens hold none that is likely.
    for (index, group) in predictions.chunks(GROUP).enumerate().filter(|&(index, _)| bests[index] > least) {
        tokens.extend((index * GROUP..).zip(group.iter().copied()).filter(|&(_, likelihood)| likelihood > least));
    }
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
