//! Synthesised speech, as utterances. A text always gives the same samples.

use std::{process::Command, sync::LazyLock};

use tableside::speech::{SAMPLE_RATE, audio::read_wav, models::ensure, voice::Synthesiser};

/// English, in the NPC's own voice.
pub fn english(text: &str) -> Vec<f32> {
    static SYNTHESISER: LazyLock<Synthesiser> =
        LazyLock::new(|| Synthesiser::load(&ensure("voice").unwrap()).unwrap().steady());
    SYNTHESISER.speak(text, SAMPLE_RATE).unwrap()
}

/// Korean, by espeak-ng, slowly and with quiet on both sides.
pub fn korean(text: &str) -> Vec<f32> {
    let file = tempfile::NamedTempFile::new().unwrap();
    super::run(Command::new("espeak-ng").args(["-v", "ko", "-s", "130", "-w"]).arg(file.path()).args(["--", text]));
    [silence(0.3), read_wav(file.path()).unwrap(), silence(0.3)].concat()
}

/// So many seconds of nothing.
pub fn silence(seconds: f32) -> Vec<f32> {
    vec![0.0; (seconds * SAMPLE_RATE as f32) as usize]
}

/// Lower-case words without punctuation, for comparing what was said with what was heard.
pub fn plain(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
}
