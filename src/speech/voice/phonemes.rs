//! English text as the phonemes that Piper's voices were trained on.

use misaki_rs::{G2P, Language};

/// misaki writes a diphthong or affricate as one letter; Piper expects espeak's spelling. Applied in order.
const RESPELLINGS: &[(&str, &str)] = &[
    ("ɜɹ", "ɜ"),
    ("ɜ", "ɜː"),
    ("əɹ", "ɚ"),
    ("ɑ", "ɑː"),
    ("ɔ", "ɔː"),
    ("u", "uː"),
    ("ˈi", "ˈiː"),
    ("ˌi", "ˌiː"),
    ("A", "eɪ"),
    ("I", "aɪ"),
    ("O", "oʊ"),
    ("W", "aʊ"),
    ("Y", "ɔɪ"),
    ("T", "ɾ"),
    ("ʤ", "dʒ"),
    ("ʧ", "tʃ"),
    ("ᵊ", "ə"),
    ("ʔn", "ʔn\u{329}"),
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
    ("ee", "i"),
    ("ea", "i"),
    ("oo", "u"),
    ("ou", "u"),
    ("ai", "A"),
    ("ay", "A"),
    ("er", "əɹ"),
    ("a", "ɑ"),
    ("e", "ɛ"),
    ("o", "O"),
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
        Self(G2P::with_fallback(Language::EnglishUS, Some(Box::new(BySpelling))))
    }

    pub fn phonemes(&self, text: &str) -> Result<String, String> {
        // Square brackets would be read as misaki's own markup.
        let (phonemes, _) = self.0.g2p(&text.replace(['[', ']'], " ")).map_err(|error| error.to_string())?;
        Ok(RESPELLINGS.iter().fold(phonemes, |phonemes, (from, to)| phonemes.replace(from, to)))
    }
}

struct BySpelling;

impl misaki_rs::Fallback for BySpelling {
    fn phonemize(&self, word: &str) -> Result<String, misaki_rs::fallback::FallbackError> {
        let mut letters: Vec<_> = word.to_ascii_lowercase().chars().filter(char::is_ascii_lowercase).collect();
        letters.dedup_by(|a, b| a == b && !"eo".contains(*a));
        let letters = String::from_iter(letters);
        let (mut rest, mut sounds) = (letters.as_str(), String::new());
        while let Some(letter) = rest.get(..1) {
            let &(spelling, sound) =
                &SOUNDS.iter().copied().find(|pair| rest.starts_with(pair.0)).unwrap_or((letter, letter));
            sounds.push_str(sound);
            rest = &rest[spelling.len()..];
        }
        if let Some(vowel) = sounds.find(|sound| "ɑɛiOuA".contains(sound)) {
            sounds.insert(vowel, 'ˈ');
        }
        Ok(sounds)
    }
}
