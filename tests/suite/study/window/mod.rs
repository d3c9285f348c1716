//! A study's screens, with their controls found by their accessible labels.

mod pilot;

use eframe::egui::{Event, Key, Ui};
use egui_kittest::{Harness, kittest::Queryable};
use tableside::app::{Equipment, Home, Shelf, StudyWindow};
use tableside::menu::Condition;
use tableside::speech::models::{Store, ensure};
use tableside::study::{Cohort, Design, Input, Next, Recogniser, Study, StudyFile};

use super::{Lab, compile_once};
use crate::support::{microphone::VirtualMicrophone, speech, wait_for};

type Window = Harness<'static, StudyWindow>;

const SIZE: [f32; 2] = [1280.0, 800.0];
/// Seconds a frame. Long frames let the others' moves go by in few of them.
const FRAME: f32 = 1.0;

fn home(lab: &Lab, models: Option<Store>) -> Home {
    Home { settings: lab.path("settings.toml"), models: models.unwrap_or_else(|| Store::at(lab.path("models"))) }
}

fn open(study: &Study, home: Home) -> Window {
    let builder = Harness::builder().with_size(SIZE).with_step_dt(FRAME);
    let mut window =
        builder.build_eframe(|creation| StudyWindow::new(&creation.egui_ctx, study.clone(), home).unwrap());
    window.run_steps(2);
    window
}

fn click<State>(window: &mut Harness<State>, label: &str) {
    window.get_all_by_label(label).last().unwrap().click_accesskit();
    window.run_steps(3);
}

fn click_through(window: &mut Window, labels: &[&str]) {
    labels.iter().for_each(|label| click(window, label));
}

fn press<State>(window: &mut Harness<State>, key: Key) {
    window.key_press(key);
    window.run_steps(2);
}

/// Types over whatever a box holds.
fn fill<State>(window: &mut Harness<State>, label: &str, text: &str) {
    window.get_all_by_label(label).last().unwrap().focus();
    window.step();
    window.key_press_modifiers(eframe::egui::Modifiers::COMMAND, Key::A);
    window.event(Event::Text(text.into()));
    window.step();
}

fn shows<State>(window: &Harness<State>, words: &str) -> bool {
    window.query_all_by_label_contains(words).next().is_some()
}

fn say(window: &mut Window, line: &str) {
    fill(window, "What you want to say", line);
    press(window, Key::Enter);
}

/// From the experimenter's screen to whatever follows the instructions.
fn consent(window: &mut Window) {
    click_through(window, &["Begin", "I have read this, and agree to take part", "Continue", "Continue"]);
}

#[test]
fn nobody_plays_without_consent_and_declining_leaves_nothing() {
    let lab = Lab::new();
    let study = lab.open();
    let mut window = open(&study, home(&lab, None));
    fill(&mut window, "Participant id", "quillon");
    click(&mut window, "Begin");
    assert!(shows(&window, "We keep what you type.") && !shows(&window, "Recordings of my voice"));
    click(&mut window, "Continue");
    assert!(shows(&window, "Taking part"));
    click(&mut window, "I do not want to take part");
    assert!(shows(&window, "No participants yet") && !lab.data_holds(b"quillon"));
}

#[test]
fn a_participant_is_shown_no_condition_no_inspector_and_no_automatic_choice() {
    let lab = Lab::new();
    std::fs::write(lab.path("settings.toml"), "auto_select = true").unwrap();
    let study = lab.set("between", "within").set("paper", "learned").open();
    let mut window = open(&study, home(&lab, None));
    consent(&mut window);
    for game in 1..=3 {
        say(&mut window, "good evening");
        press(&mut window, Key::F12);
        window.run_steps(5);
        assert!(window.state().game().unwrap().session().menu().is_some() && shows(&window, "I meant: "));
        let everything = format!("{:?}", window.root());
        let hints = Condition::ALL.map(|condition| condition.to_string());
        let banned = hints.iter().map(String::as_str).chain(["Inspector", "Why these options", "Set up speech"]);
        banned.for_each(|hint| assert!(!everything.contains(hint), "{hint}"));
        click_through(&mut window, &["Finish", "Leave the game", "Were you understood? Hardly"]);
        if game == 3 {
            fill(&mut window, "Answer: Anything else?", "=1+1");
        }
        click(&mut window, "Send answers");
        if game < 3 {
            assert!(shows(&window, &format!("Game {} of 3", game + 1)));
            click(&mut window, "Continue");
        }
    }
    click(&mut window, "For the experimenter");
    assert!(shows(&window, "1 participant: 1 complete"));
    let data = study.roster().data();
    let answers = data.answers(&data.sessions().unwrap()[2].id).unwrap();
    assert_eq!(answers.iter().map(|(_, answer)| answer.as_str()).collect::<Vec<_>>(), ["Hardly", "=1+1"]);
}

#[test]
fn the_experimenter_resumes_marks_and_withdraws_after_a_restart() {
    let lab = Lab::new();
    let mut window = open(&lab.open(), home(&lab, None));
    consent(&mut window);
    say(&mut window, "good evening");
    press(&mut window, Key::Num1);
    drop(window);

    let study = lab.open();
    let mut window = open(&study, home(&lab, None));
    fill(&mut window, "Participant id", "p01");
    click(&mut window, "Begin");
    assert!(shows(&window, "P01 has been used already"));
    click_through(&mut window, &["Resume P01", "Continue"]);
    window.run_steps(3);
    assert!(shows(&window, "Who goes there?"));
    click_through(&mut window, &["Game", "Leave the game", "Stop", "Mark incomplete P01", "Mark incomplete"]);
    assert_eq!(study.roster().participant("P01").unwrap().next, Next::Incomplete);
    click_through(&mut window, &["Withdraw P01", "Cancel"]);
    assert!(lab.data_holds(b"good evening"));
    click_through(&mut window, &["Withdraw P01", "Delete for good"]);
    assert!(shows(&window, "No participants yet") && !lab.data_holds(b"good evening"));
}

#[test]
fn the_microphone_is_checked_before_anybody_is_enrolled_and_audio_is_kept_only_by_agreement() {
    VirtualMicrophone::in_this_test(|microphone| {
        let lab = Lab::new();
        let models = Store::at(ensure("whisper-base").unwrap().parent().unwrap());
        let file = lab.set("\"keyboard\"", "\"whisper\"\nkeep_audio = true").file();
        let recogniser = Recogniser::find(&file, &models).unwrap();
        let study = Study::open_with(&file, Cohort::People, recogniser, compile_once).unwrap();
        let mut window = open(&study, home(&lab, Some(models)));
        let line = [speech::silence(0.5), speech::english("Open the gate."), speech::silence(0.3)].concat();
        let until = |window: &mut Window, words: &str| {
            wait_for(words, || {
                window.step();
                shows(window, words).then_some(())
            });
        };
        let speak = |window: &mut Window| {
            until(window, "Hold Space");
            window.key_down(Key::Space);
            window.step();
            microphone.play(&line);
            window.key_up(Key::Space);
            until(window, "Heard “");
        };
        for (enrolled, agrees) in [true, false].into_iter().enumerate() {
            click(&mut window, "Begin");
            if agrees {
                click(&mut window, "Recordings of my voice may be kept (optional)");
            }
            click_through(
                &mut window,
                &["I have read this, and agree to take part", "Continue", "Continue", "Continue"],
            );
            assert!(shows(&window, "Check the microphone") && study.roster().participants().unwrap().len() == enrolled);
            speak(&mut window);
            window.step();
            click(&mut window, "Continue");
            speak(&mut window);

            let data = study.roster().data();
            let game = data.sessions().unwrap().pop().unwrap();
            let turns = data.turns(&game.id).unwrap();
            assert_eq!(
                turns.iter().map(|turn| speech::plain(turn.heard.best())).collect::<Vec<_>>(),
                ["open the gate"]
            );
            assert!(game.setup.origin.speech_model.unwrap().contains("whisper"));
            assert_eq!(data.audio(&game.id, 1).unwrap().is_some(), agrees);
            click_through(&mut window, &["Game", "Leave the game", "Stop"]);
        }
    });
}

struct Browsing(Shelf, Equipment);

impl eframe::App for Browsing {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.1.update(ui);
        self.0.show(ui, &mut self.1);
    }
}

#[test]
fn a_study_is_set_up_on_a_form() {
    let lab = Lab::new();
    let mut window = Harness::builder().with_size(SIZE).build_eframe(|creation| {
        let equipment = Equipment::new(&creation.egui_ctx, home(&lab, None), Default::default()).unwrap();
        Browsing(Shelf::new(lab.path("studies")), equipment)
    });
    window.run_steps(2);
    click(&mut window, "Set up a new study");
    fill(&mut window, "Study name", "../Gate: 2");
    fill(&mut window, "Scenario folder", lab.path("gatehouse").to_str().unwrap());
    for label in ["All (within subjects)", "context-only", "Vosk", "Add a closing question", "Save and open"] {
        click(&mut window, label);
    }
    assert!(shows(&window, "Question 3 has no words") && !lab.path("studies").exists());

    fill(&mut window, "Closing question 3: words", "Again?");
    fill(&mut window, "Closing question 3: choices", "Yes; No");
    click(&mut window, "Save and open");
    wait_for("the refusal", || {
        window.step();
        shows(&window, "needs the speech engine `vosk`").then_some(())
    });
    let StudyFile { procedure, scenario, .. } = StudyFile::read(&lab.path("studies/gate-2.toml")).unwrap();
    assert_eq!(
        (procedure.design, procedure.engine, scenario),
        (Design::Within, Input::Vosk, Some(lab.path("gatehouse")))
    );
    assert_eq!(procedure.conditions, Condition::ALL[..2]);
    assert_eq!(procedure.questions[2].choices, ["Yes", "No"]);
}
