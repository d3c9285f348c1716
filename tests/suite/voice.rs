//! The NPC's voice, judged by whether Whisper can tell her lines from ones that sound much alike.

use std::sync::mpsc;

use tableside::speech::{
    SAMPLE_RATE,
    audio::Flaw,
    models::{Store, ensure},
    voice::{Synthesiser, Voice},
};

use crate::support::{
    microphone::VirtualMicrophone,
    models::whisper,
    speech::{english, plain},
    wait_for,
};

fn voice(wake: impl Fn() + Send + 'static) -> Voice {
    ensure("voice").unwrap();
    Voice::start(&Store::user(), wake).unwrap()
}

#[test]
fn she_is_understood() {
    let lines = [
        "Would you like a seat by the window?",
        "Would you like to see by the window?",
        "Please put the cash down.",
        "Please put the coach down.",
        "I'll ask about the glass.",
        "I'll ask about the grass.",
    ];
    let mut whisper = whisper(&lines);
    for line in lines {
        assert_eq!(plain(whisper.transcribe(&english(line)).unwrap().best()), plain(line));
    }
    assert_eq!(english("That is $12."), english("That is twelve dollars."));
    assert_eq!(english("Come at 10:30."), english("Come at ten thirty."));
}

#[test]
fn odd_text_is_said_or_passed_over() {
    let synthesiser = Synthesiser::load(&ensure("voice").unwrap()).unwrap();
    for text in ["", " ... ", "🙂", "\0", &"x".repeat(5000)] {
        assert!(synthesiser.speak(text, SAMPLE_RATE).unwrap().is_empty(), "{text:?}");
    }
    for text in ["Zorblatt", "[hi](/x/) ^_$", "a naïve café", "99999999999999999999999 or 1.2.3"] {
        assert_eq!(Flaw::of(&synthesiser.speak(text, SAMPLE_RATE).unwrap()), None, "{text:?}");
    }
}

#[test]
fn lines_reach_the_loudspeaker_in_order_unless_she_is_stopped() {
    VirtualMicrophone::in_this_test(|devices| {
        let (wake, woken) = mpsc::channel();
        let voice = voice(move || _ = wake.send(()));
        let sound = devices.record(|| {
            voice.say("Elephants never forget.");
            assert!(voice.is_speaking());
            voice.stop();
            assert!(!voice.is_speaking());
            voice.say("Good morning.");
            voice.say("Please follow me to the window.");
            wait_for("the end of her lines", || woken.try_recv().ok().filter(|()| !voice.is_speaking()));
        });
        let start = sound.iter().position(|sample| sample.abs() > 0.01).unwrap();
        let mut whisper = whisper(&["Elephants never forget.", "Good morning. Please follow me to the window."]);
        let heard = whisper.transcribe(&sound[start.saturating_sub(3000)..]).unwrap();
        assert_eq!(plain(heard.best()), "good morning please follow me to the window");
    });
}

#[test]
fn without_a_loudspeaker_she_says_why_and_does_not_hold_up_the_game() {
    VirtualMicrophone::in_this_test(|devices| {
        devices.unplug();
        let voice = voice(|| {});
        voice.say("Hello.");
        assert!(wait_for("a failure", || voice.failure()).to_string().contains("cannot be played"));
        assert!(!voice.is_speaking());

        devices.plug_in();
        let sound = devices.record(|| {
            voice.say("Hello again.");
            wait_for("the end of her line", || (!voice.is_speaking()).then_some(()));
        });
        assert_eq!(Flaw::of(&sound), None);
    });
}

#[test]
fn a_missing_voice_says_how_to_get_it() {
    let error = Voice::start(&Store::at(tempfile::tempdir().unwrap().path()), || {}).err().unwrap();
    assert!(error.to_string().ends_with("run `tableside models get voice`"));
}
