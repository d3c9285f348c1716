//! Takes one window of audio through the encoder, the search and the scoring.

use std::path::Path;

use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::fault::Fault;
use super::language_model::LanguageModel;
use super::network::{Decoder, Decoding, Encoder};
use super::prompt;
use super::search::{Findings, Search};
use super::vocabulary::{Token, Vocabulary};
use crate::speech::{SAMPLE_RATE, Sentence};

/// More tokens than anyone speaks in a second.
const TOKENS_A_SECOND: usize = 8;
/// How many different prompts unclear speech is heard with. Whisper falls back on its prompt's lines when it cannot
/// make the words out, and only what was really said is likely after both.
const PROMPTS: usize = 2;
/// One prompt is enough if the best hypothesis's log-probability is above this.
const CLEAR: f32 = -1.2;

/// A model, prepared for a corpus. It keeps nothing of what it hears.
pub struct Recogniser {
    language: LanguageModel,
    vocabulary: Vocabulary,
    encoder: Encoder,
    decoder: Decoder,
    /// The decoder having read each prompt and heard nothing.
    silences: Vec<Decoding>,
}

impl Recogniser {
    /// Loads the model in `folder`.
    pub fn load(folder: &Path, sentences: &[Sentence]) -> Result<Self, Fault> {
        let checkpoint = Checkpoint::open(folder)?;
        let text_side = || {
            let language = LanguageModel::new(sentences);
            let prompts = prompt::choose(&language, PROMPTS);
            let vocabulary = Vocabulary::load(folder, checkpoint.config.vocab_size, language.words(), &prompts)?;
            Ok::<_, Fault>((Decoder::load(&checkpoint, &vocabulary)?, language, vocabulary))
        };
        let (text_side, encoder) = rayon::join(text_side, || Encoder::load(&checkpoint));
        let ((decoder, language, vocabulary), encoder) = (text_side?, encoder?);
        let silence = encoder.encode(&[])?;
        let silences = vocabulary.prompts.par_iter().map(|prompt| decoder.begin(&silence, prompt));
        Ok(Self { silences: silences.collect::<Result<_, _>>()?, language, vocabulary, encoder, decoder })
    }

    /// The scored hypotheses for a window.
    pub fn hear(&mut self, window: &[f32]) -> Result<Findings, Fault> {
        let most_tokens = TOKENS_A_SECOND * (1 + window.len().div_ceil(SAMPLE_RATE as usize));
        let search = Search { decoder: &self.decoder, vocabulary: &self.vocabulary, language: &self.language };
        let audio = self.encoder.encode(window)?;
        let (mut findings, mut decodings) = (Findings::default(), Vec::new());
        // Every hypothesis must fit after every prompt.
        let most_tokens = self.silences.iter().map(|silence| silence.room() - 1).fold(most_tokens, usize::min);
        for prompt in &self.vocabulary.prompts {
            let mut decoding = self.decoder.begin(&audio, prompt)?;
            findings.add(search.run(&mut decoding, most_tokens)?);
            decodings.push(decoding);
            if findings.hypotheses.first().is_some_and(|best| best.sound > CLEAR) {
                break;
            }
        }
        let sequences: Vec<_> = findings.hypotheses.iter().map(|hypothesis| hypothesis.tokens.clone()).collect();
        let expectations = mean_scores(&self.decoder, &mut self.silences[..decodings.len()], &sequences)?;
        findings.hypotheses.iter_mut().zip(expectations).for_each(|(each, score)| each.expectation = score);
        if decodings.len() > 1 {
            let sounds = mean_scores(&self.decoder, &mut decodings, &sequences)?;
            findings.hypotheses.iter_mut().zip(sounds).for_each(|(each, score)| each.sound = score);
        }
        Ok(findings)
    }
}

/// Each sequence's log-probability, averaged over `decodings`.
fn mean_scores(decoder: &Decoder, decodings: &mut [Decoding], sequences: &[Vec<Token>]) -> Result<Vec<f32>, Fault> {
    let (mut means, count) = (vec![0.0; sequences.len()], decodings.len() as f32);
    for decoding in decodings {
        means.iter_mut().zip(decoder.score(decoding, sequences)?).for_each(|(mean, score)| *mean += score / count);
    }
    Ok(means)
}
