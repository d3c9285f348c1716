//! The real whisper-base, listening to synthesised speech.

use std::{
    fs,
    os::unix::fs::symlink,
    process::Command,
    sync::{LazyLock, Mutex, PoisonError},
};

use tableside::{
    moves::Heard,
    speech::{SAMPLE_RATE, SpeechError, Transcriber, audio::read_wav, models::ensure, whisper::Whisper},
};

use crate::support::{models::whisper, run, speech::silence};

const CORPUS: &[&str] = &[
    "Yes.",
    "No.",
    "Thanks!",
    "Could I see the menu, please?",
    "I would like the salmon.",
    "I would like the steak.",
    "I would like the quiche.",
    "A glass of red wine, please.",
    "A glass of white wine, please.",
    "A table for twelve, please.",
    "The soup is cold.",
    "Can I have the bill?",
];

/// Runs `test` on a recogniser that the tests take turns with, as a game's utterances do.
fn with_recogniser<T>(test: impl FnOnce(&mut dyn Transcriber) -> T) -> T {
    static SHARED: LazyLock<Mutex<Box<dyn Transcriber>>> = LazyLock::new(|| Mutex::new(whisper(CORPUS)));
    test(SHARED.lock().unwrap_or_else(PoisonError::into_inner).as_mut())
}

fn hear(samples: &[f32]) -> Heard {
    with_recogniser(|recogniser| recogniser.transcribe(samples).unwrap())
}

fn say(text: &str) -> Vec<f32> {
    let file = tempfile::NamedTempFile::new().unwrap();
    run(Command::new("espeak-ng").args(["-v", "en-us", "-s", "150", "-w"]).arg(file.path()).args(["--", text]));
    [silence(0.2), read_wav(file.path()).unwrap(), silence(0.2)].concat()
}

/// Noise that stays within `level`; the nearer `smoothing` is to one, the more it rumbles.
fn noise(level: f32, smoothing: f32) -> impl Iterator<Item = f32> {
    let (mut random, mut value) = (fastrand::Rng::with_seed(7), 0.0);
    std::iter::repeat_with(move || {
        value = smoothing * value + (1.0 - smoothing) * level * (2.0 * random.f32() - 1.0);
        value
    })
}

#[test]
fn a_clear_corpus_line_comes_first_with_no_distant_rivals() {
    let heard = hear(&say("A glass of white wine, please."));
    assert_eq!((heard.best(), heard.doubtful), ("a glass of white wine please", false));
    let distinct: std::collections::BTreeSet<_> = heard.alternatives.iter().collect();
    assert_eq!(distinct.len(), heard.alternatives.len(), "{heard:?}");
    assert!(distinct.iter().all(|text| strsim::normalized_levenshtein(text, heard.best()) > 0.7), "{heard:?}");
}

#[test]
fn the_corpus_supplies_spellings_that_whisper_alone_misses() {
    let order = say("I would like the keesh.");
    assert_eq!(hear(&order).best(), "i would like the quiche");
    let unaided = whisper(&[]).transcribe(&order).unwrap();
    assert!(unaided.best().contains("like the") && !unaided.best().contains("quiche"), "{unaided:?}");
    assert_eq!(hear(&say("A table for 12, please.")).best(), "a table for twelve please");
}

#[test]
fn speech_is_heard_through_noise() {
    let speech = say("A glass of red wine, please.");
    let noisy: Vec<_> = speech.iter().zip(noise(0.1, 0.5)).map(|(speech, noise)| 0.7 * speech + noise).collect();
    assert_eq!(hear(&noisy).best(), "a glass of red wine please");
}

#[test]
fn one_word_is_heard_once() {
    for word in ["yes", "no", "thanks", "hello"] {
        assert_eq!(hear(&say(word)).best(), word);
    }
}

#[test]
fn a_word_outside_the_corpus_is_not_replaced_by_one_inside() {
    assert_eq!(hear(&say("I would like the chicken.")).best(), "i would like the chicken");
}

#[test]
fn unrelated_speech_comes_out_as_it_was_said() {
    for line in ["what time does the next train leave", "my computer will not start this morning"] {
        assert_eq!(hear(&say(line)).best(), line);
    }
}

#[test]
fn silence_and_noise_have_no_words() {
    let second = SAMPLE_RATE as usize;
    let hum = (0..2 * second).map(|index| 0.2 * (index as f32 * 0.04).sin()).collect();
    let (hiss, rumble) = (noise(0.3, 0.0).take(3 * second).collect(), noise(1.0, 0.98).take(second).collect());
    for samples in [Vec::new(), vec![0.5], vec![f32::NAN; 999], silence(2.0), hum, hiss, rumble] {
        assert_eq!(hear(&samples), Heard::default(), "from {} samples", samples.len());
    }
}

#[test]
fn nothing_carries_over_from_one_utterance_to_the_next() {
    let (complaint, request) = (say("The soup is cold."), say("Can I have the bill?"));
    with_recogniser(|recogniser| {
        let before = recogniser.transcribe(&request).unwrap();
        assert_eq!(recogniser.transcribe(&complaint).unwrap().best(), "the soup is cold");
        assert_eq!(recogniser.finish().unwrap(), Heard::default());
        for piece in request.chunks(333) {
            recogniser.feed(piece).unwrap();
        }
        assert_eq!(recogniser.finish().unwrap(), before);
    });
}

#[test]
fn a_minute_is_heard_to_its_end_and_more_is_refused() {
    let long = [say("The soup is cold."), silence(54.0), say("Can I have the bill?")].concat();
    assert_eq!(hear(&long).best(), "the soup is cold can i have the bill");
    with_recogniser(|recogniser| {
        recogniser.feed(&long).unwrap();
        let refusal = recogniser.feed(&long).unwrap_err().to_string();
        assert!(refusal.contains("longer than 60 seconds"), "{refusal}");
        assert_eq!(recogniser.finish().unwrap(), Heard::default());
    });
}

#[test]
fn a_damaged_file_is_named() {
    let model = ensure("whisper-base").unwrap();
    let config = fs::read_to_string(model.join("config.json")).unwrap();
    let mut cut_off = Vec::new();
    let weights = fs::File::open(model.join("model.safetensors")).unwrap();
    std::io::copy(&mut std::io::Read::take(weights, 1 << 20), &mut cut_off).unwrap();
    let with_width = |width: &str| Some(config.replace("\"d_model\": 512", &format!("\"d_model\": {width}")).into());
    let cases: [(&str, Option<Vec<u8>>, &str); 7] = [
        ("config.json", None, "config.json"),
        ("config.json", with_width("0"), "not the sizes of a Whisper model"),
        ("config.json", with_width("384"), "not F32 [51865, 384]"),
        ("tokenizer.json", Some(b"{}".into()), "tokenizer.json"),
        ("model.safetensors", Some(Vec::new()), "model.safetensors"),
        ("model.safetensors", Some(vec![0xff; 64]), "model.safetensors"),
        ("model.safetensors", Some(cut_off), "not as long as its header says"),
    ];
    for (damaged, content, expected) in cases {
        let folder = tempfile::tempdir().unwrap();
        for file in ["config.json", "tokenizer.json", "model.safetensors"].into_iter().filter(|file| *file != damaged) {
            symlink(model.join(file), folder.path().join(file)).unwrap();
        }
        if let Some(content) = content {
            fs::write(folder.path().join(damaged), content).unwrap();
        }
        match Whisper::load(folder.path(), &[]).err() {
            Some(SpeechError::BadModel { reason, .. }) => assert!(reason.contains(expected), "{reason}"),
            other => panic!("{damaged} gave {other:?}"),
        }
    }
}
