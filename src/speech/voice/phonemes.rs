//! English text as the phonemes that the voice was trained on.
//!
//! Although she sounds American, her recordings were labelled with espeak's British pronunciations.

use misaki_rs::{G2P, Language, MToken};

/// misaki's spellings of sounds, and espeak's.
const RESPELLINGS: &[(&str, &str)] = &[
    ("ɛː", "eə"),
    ("ɪə", "iə"),
    ("A", "eɪ"),
    ("I", "aɪ"),
    ("Q", "əʊ"),
    ("W", "aʊ"),
    ("Y", "ɔɪ"),
    ("ʤ", "dʒ"),
    ("ʧ", "tʃ"),
    ("ᵊ", "ə"),
    ("—", ","),
    ("…", ","),
];

/// Rough sounds of spellings, longest first, for names and other words that the dictionary lacks.
const SOUNDS: &[(&str, &str)] = &[
    ("tch", "ʧ"),
    ("ch", "ʧ"),
    ("sh", "ʃ"),
    ("th", "θ"),
    ("ph", "f"),
    ("ck", "k"),
    ("ng", "ŋ"),
    ("qu", "kw"),
    ("ce", "sɛ"),
    ("ci", "si"),
    ("ee", "iː"),
    ("ea", "iː"),
    ("oo", "uː"),
    ("ou", "uː"),
    ("ai", "A"),
    ("ay", "A"),
    ("ar", "ɑː"),
    ("e", "ɛ"),
    ("o", "Q"),
    ("u", "uː"),
    ("y", "i"),
    ("c", "k"),
    ("g", "ɡ"),
    ("j", "ʤ"),
    ("q", "k"),
    ("r", "ɹ"),
    ("x", "ks"),
];

/// A pronouncing dictionary, with rules for numbers, money and words that it lacks.
pub(super) struct Pronouncer(G2P);

impl Pronouncer {
    pub fn new() -> Self {
        Self(G2P::with_fallback(Language::EnglishGB, Some(Box::new(BySpelling))))
    }

    pub fn phonemes(&self, text: &str) -> Result<String, String> {
        // Square brackets would be read as misaki's own markup, and it passes over a time of day.
        let text = text.replace(['[', ']'], " ").replace(":00", "").replace(": ", ", ").replace(':', " ");
        let (_, tokens) = self.0.g2p(&text).map_err(|error| error.to_string())?;
        Ok(tokens.iter().map(|token| respell(token) + &token.whitespace).collect())
    }
}

fn respell(token: &MToken) -> String {
    let phonemes = token.phonemes.clone().unwrap_or_default();
    let mut phonemes = RESPELLINGS.iter().fold(phonemes, |phonemes, (from, to)| phonemes.replace(from, to));
    // espeak has the short vowel in "ask" and "glass"; with the long one she would say an r.
    if !token.text.to_lowercase().contains("ar") {
        for next in ["s", "f", "θ", "ns", "nt", "nd", "mp"] {
            phonemes = phonemes.replace(&format!("ɑː{next}"), &format!("a{next}"));
        }
    }
    phonemes.strip_prefix('ə').filter(|rest| !rest.starts_with('ʊ')).map_or(phonemes.clone(), |rest| format!("ɐ{rest}"))
}

struct BySpelling;

impl misaki_rs::Fallback for BySpelling {
    fn phonemize(&self, word: &str) -> Result<String, misaki_rs::fallback::FallbackError> {
        let mut letters: Vec<_> = word.to_ascii_lowercase().chars().filter(char::is_ascii_lowercase).collect();
        letters.dedup_by(|a, b| a == b && !"eo".contains(*a));
        let letters = String::from_iter(letters);
        let (mut rest, mut sounds) = (letters.as_str(), String::new());
        while let Some(letter) = rest.get(..1) {
            let (spelling, sound) =
                SOUNDS.iter().copied().find(|pair| rest.starts_with(pair.0)).unwrap_or((letter, letter));
            sounds.push_str(sound);
            rest = &rest[spelling.len()..];
        }
        if let Some(vowel) = sounds.find(|sound| "aɑɛiQuA".contains(sound)) {
            sounds.insert(vowel, 'ˈ');
        }
        Ok(sounds)
    }
}
