//! Vosk, with the corpus as its language model.
//!
//! Held to the corpus, Vosk hears corpus words in anything, and its confidence does not show it. So a second
//! recogniser listens with the model's own vocabulary, and where the two disagree the result is doubtful.

mod library;
mod phrases;

use std::path::Path;

use vosk::{DecodingState, LogLevel, Model, Recognizer};

use super::{SAMPLE_RATE, Sentence, SpeechError, Transcriber, audio, models::Kind};
use crate::moves::Heard;
use phrases::{UNKNOWN, phrases};

const ALTERNATIVES: u16 = 5;
/// The share of letters that the two recognisers must have in common for the result to be trusted.
const AGREEMENT: f64 = 0.6;

/// A loaded Vosk model. Its grammar is fixed, because changing one mid-utterance crashes libvosk.
pub struct Vosk {
    name: String,
    free: Recognizer,
    /// None if the model takes no grammar or knows none of the corpus's words.
    guided: Option<Recognizer>,
    /// The loudest sample of the utterance.
    peak: f32,
}

impl Vosk {
    /// Loads libvosk from the folder `library`, and the model in `folder`.
    pub fn load(library: &Path, folder: &Path, sentences: &[Sentence]) -> Result<Self, SpeechError> {
        let bad = |path: &Path, reason: &str| SpeechError::BadModel { path: path.to_owned(), reason: reason.into() };
        let file = Kind::VoskLibrary.main_file(library).ok_or_else(|| bad(library, "libvosk is not there"))?;
        library::load(&file).map_err(|error| {
            let cause = std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
            bad(library, &format!("libvosk does not load ({cause}); `tableside models get libvosk` repairs it"))
        })?;
        vosk::set_log_level(LogLevel::Error);

        let path = folder.to_str().ok_or_else(|| bad(folder, "Vosk needs a path that is valid Unicode"))?;
        let mut model = Model::new(path).ok_or_else(|| bad(folder, "Vosk cannot read its files"))?;
        // Large models come with one fixed graph instead of these two parts.
        let takes_grammar = ["graph/HCLr.fst", "HCLr.fst"].iter().any(|name| folder.join(name).is_file());
        let phrases = phrases(sentences, |word| takes_grammar && model.find_word(word).is_some());

        let prepare = |recognizer: Option<Recognizer>| {
            let mut recognizer = recognizer.ok_or_else(|| bad(folder, "Vosk cannot make a recogniser of it"))?;
            recognizer.set_max_alternatives(ALTERNATIVES);
            Ok::<_, SpeechError>(recognizer)
        };
        let rate = SAMPLE_RATE as f32;
        let guided = (!phrases.is_empty()).then(|| prepare(Recognizer::new_with_grammar(&model, rate, &phrases)));
        Ok(Self {
            name: format!("vosk ({})", folder.file_name().unwrap_or_default().to_string_lossy()),
            free: prepare(Recognizer::new(&model, rate))?,
            guided: guided.transpose()?,
            peak: 0.0,
        })
    }
}

impl Transcriber for Vosk {
    fn name(&self) -> &str {
        &self.name
    }

    fn feed(&mut self, samples: &[f32]) -> Result<Option<String>, SpeechError> {
        self.peak = self.peak.max(audio::peak(samples));
        let pcm: Vec<_> = samples.iter().copied().map(audio::to_pcm).collect();
        for recognizer in self.guided.iter_mut().chain([&mut self.free]) {
            // Vosk also reports pauses. Decoding on through them keeps one n-best list for the whole utterance.
            if matches!(recognizer.accept_waveform(&pcm), Err(_) | Ok(DecodingState::Failed)) {
                return Err(SpeechError::Failed("Vosk could not decode the audio".into()));
            }
        }
        let words = known_words(self.guided.as_mut().unwrap_or(&mut self.free).partial_result().partial);
        Ok(Some(words).filter(|words| !words.is_empty()))
    }

    fn finish(&mut self) -> Result<Heard, SpeechError> {
        let (free, guided) = (hypotheses(&mut self.free), self.guided.as_mut().map(hypotheses));
        let is_silent = std::mem::take(&mut self.peak) < audio::SILENT_PEAK;
        Ok(if is_silent { Heard::default() } else { combine(guided, free) })
    }
}

fn hypotheses(recognizer: &mut Recognizer) -> Vec<String> {
    let alternatives = recognizer.final_result().multiple().map(|result| result.alternatives).unwrap_or_default();
    alternatives.iter().map(|alternative| alternative.text.to_owned()).collect()
}

fn known_words(text: &str) -> String {
    text.split_whitespace().filter(|&word| word != UNKNOWN).collect::<Vec<_>>().join(" ")
}

/// The guided hypotheses and then the best free one; or the free ones alone, if the corpus explains nothing.
fn combine(guided: Option<Vec<String>>, free: Vec<String>) -> Heard {
    let best = |hypotheses: &[String]| hypotheses.first().map(|text| known_words(text)).unwrap_or_default();
    let (hypotheses, doubtful) = match guided {
        None => (free, false),
        Some(guided) if best(&guided).is_empty() => (free, true),
        Some(mut guided) => {
            let agrees =
                |text: &String| strsim::normalized_levenshtein(&best(&guided), &known_words(text)) >= AGREEMENT;
            let doubtful = guided.first().is_some_and(|text| text.contains(UNKNOWN)) || !free.iter().any(agrees);
            guided.push(best(&free));
            (guided, doubtful)
        }
    };
    if best(&hypotheses).is_empty() {
        return Heard::default();
    }
    let distinct: indexmap::IndexSet<_> = hypotheses.iter().map(|text| known_words(text)).collect();
    Heard { alternatives: distinct.into_iter().filter(|text| !text.is_empty()).collect(), doubtful }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(guided: &[&str], free: &[&str]) -> (Vec<String>, bool) {
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
        let heard = combine(Some(owned(guided)), owned(free));
        (heard.alternatives, heard.doubtful)
    }

    #[test]
    fn trusts_a_corpus_line_that_sounds_like_the_free_one() {
        let (alternatives, doubtful) = heard(&[" open the gate", "open the gate [unk]", ""], &["open the gait"]);
        assert_eq!(alternatives, ["open the gate", "open the gait"]);
        assert!(!doubtful);
    }

    #[test]
    fn doubts_a_corpus_line_forced_on_other_speech() {
        assert!(heard(&["open the gate"], &["nice weather today"]).1);
        assert!(heard(&["open the [unk]"], &["open the box"]).1);
    }

    #[test]
    fn gives_speech_outside_the_corpus_as_it_was_said_and_noise_as_nothing() {
        assert_eq!(heard(&["[unk]", "open"], &["nice weather"]), (vec!["nice weather".into()], true));
        assert_eq!(heard(&["", "open"], &["", "the"]), (vec![], false));
    }
}
