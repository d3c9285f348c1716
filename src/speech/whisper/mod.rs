//! Whisper, decoded with the corpus as its language model. `docs/whisper.md` explains the method.

mod checkpoint;
mod fault;
mod language_model;
mod network;
mod prompt;
mod search;
mod spectrogram;
mod verdict;
mod vocabulary;
mod windows;
mod wording;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::checkpoint::Checkpoint;
use self::fault::Fault;
use self::language_model::LanguageModel;
use self::network::{Decoder, Decoding, Encoder};
use self::search::{Findings, Search};
use self::vocabulary::Vocabulary;
use super::{SAMPLE_RATE, Sentence, SpeechError, Transcriber};
use crate::moves::Heard;

/// More tokens than anyone speaks in a second.
const TOKENS_A_SECOND: usize = 8;
/// How many different prompts unclear speech is heard with. Whisper falls back on its prompt's lines when it cannot
/// make the words out, and only what was really said is likely after both.
const PROMPTS: usize = 2;
const CLEAR: f32 = -1.2;

/// A Whisper model and the sentences it expects. It computes on rayon's thread pool.
pub struct Whisper {
    name: String,
    folder: PathBuf,
    language: LanguageModel,
    vocabulary: Vocabulary,
    encoder: Encoder,
    decoder: Decoder,
    /// The decoder having read each prompt and heard nothing.
    silences: Vec<Decoding>,
    utterance: Vec<f32>,
}

impl Whisper {
    /// Loads `config.json`, `tokenizer.json` and `model.safetensors` of a multilingual Whisper model from a folder.
    pub fn load(model_folder: &Path, sentences: &[Sentence]) -> Result<Self, SpeechError> {
        Self::read(model_folder, sentences).map_err(|fault| bad_model(model_folder, &fault))
    }

    fn read(folder: &Path, sentences: &[Sentence]) -> Result<Self, Fault> {
        let checkpoint = Checkpoint::open(folder)?;
        let text_side = || {
            let language = LanguageModel::new(sentences);
            let prompts = prompt::choose(&language, PROMPTS);
            let vocabulary = Vocabulary::load(folder, checkpoint.config.vocab_size, language.words(), &prompts)?;
            Ok::<_, Fault>((Decoder::load(&checkpoint, &vocabulary)?, language, vocabulary))
        };
        let (text_side, encoder) = rayon::join(text_side, || Encoder::load(&checkpoint));
        let (decoder, language, vocabulary) = text_side?;
        let encoder = encoder?;
        let silence = encoder.encode(&[])?;
        let silences = vocabulary.prompts.par_iter().map(|prompt| decoder.begin(&silence, prompt));
        let silences = silences.collect::<Result<_, _>>()?;
        let name = folder.file_name().map_or("whisper".into(), |name| name.to_string_lossy().into());
        Ok(Self {
            name,
            folder: folder.into(),
            language,
            vocabulary,
            encoder, silences,
            decoder,
            utterance: Vec::new(),
        })
    }

    fn recognise(&mut self, samples: &[f32]) -> Result<Heard, Fault> {
        let mut heard = Heard::default();
        for window in windows::split(samples) {
            if window.iter().any(|sample| sample.abs() > 1e-4) {
                heard = windows::join(heard, verdict::judge(&self.search(window)?));
            }
        }
        Ok(heard)
    }

    fn search(&mut self, window: &[f32]) -> Result<Findings, Fault> {
        let most_tokens = TOKENS_A_SECOND * (1 + window.len().div_ceil(SAMPLE_RATE as usize));
        let search = Search { decoder: &self.decoder, vocabulary: &self.vocabulary, language: &self.language };
        let audio = self.encoder.encode(window)?;
        let (mut findings, mut decodings) = (Findings::default(), Vec::new());
        for prompt in &self.vocabulary.prompts {
            let mut decoding = self.decoder.begin(&audio, prompt)?;
            findings.add(search.run(&mut decoding, most_tokens)?);
            decodings.push(decoding);
            if findings.hypotheses.first().is_some_and(|best| best.sound > CLEAR) {
                break;
            }
        }
        let sequences: Vec<_> = findings.hypotheses.iter().map(|hypothesis| hypothesis.tokens.clone()).collect();
        let mean = |decodings: &mut [Decoding]| {
            let (mut means, count) = (vec![0.0; sequences.len()], decodings.len() as f32);
            for decoding in decodings {
                let scores = self.decoder.score(decoding, &sequences)?;
                means.iter_mut().zip(scores).for_each(|(mean, score)| *mean += score / count);
            }
            Ok::<_, Fault>(means)
        };
        let expectations = mean(&mut self.silences[..decodings.len()])?;
        findings.hypotheses.iter_mut().zip(expectations).for_each(|(each, score)| each.expectation = score);
        if decodings.len() > 1 {
            findings.hypotheses.iter_mut().zip(mean(&mut decodings)?).for_each(|(each, score)| each.sound = score);
        }
        Ok(findings)
    }
}

impl Transcriber for Whisper {
    fn name(&self) -> &str {
        &self.name
    }

    fn feed(&mut self, samples: &[f32]) -> Result<Option<String>, SpeechError> {
        self.utterance.extend(samples.iter().map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }));
        Ok(None)
    }

    fn finish(&mut self) -> Result<Heard, SpeechError> {
        let samples = std::mem::take(&mut self.utterance);
        // Entering the pool once saves handing each small product to another thread.
        rayon::scope(|_| self.recognise(&samples)).map_err(|fault| bad_model(&self.folder, &fault))
    }
}

fn bad_model(folder: &Path, fault: &Fault) -> SpeechError {
    SpeechError::BadModel { path: folder.into(), reason: fault.to_string() }
}
