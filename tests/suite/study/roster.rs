//! Enrolment, frozen settings, interruptions, audio and withdrawal.

use std::{fs, thread, time::Duration};

use tableside::drama::{Method, Player, StoryFile, Training};
use tableside::moves::Heard;
use tableside::record::{Speech, Status};
use tableside::speech::{Engine, models::Store};
use tableside::study::{Cohort, Next, Recogniser, Roster, Study, pilot};

use super::{Lab, compile_once, play, refusal};

fn speak(study: &Study, id: &str, samples: &[f32]) -> String {
    let mut session = study.game(&study.roster().participant(id).unwrap()).unwrap();
    let speech = Speech { engine: "test".into(), duration: Duration::from_secs(1), latency: Duration::ZERO };
    session.hear_speech(Heard::typed("good evening"), Some(speech), Some(samples)).unwrap();
    session.choose(1).unwrap();
    study.roster().data().sessions().unwrap().pop().unwrap().id
}

#[test]
fn assignment_goes_on_across_restarts_and_a_reused_id_is_caught() {
    let lab = Lab::new();
    for place in 0..7 {
        let study = lab.open();
        let enrolment = study.enrol(&study.roster().next_id().unwrap(), false).unwrap().enrolment;
        assert_eq!(
            (enrolment.id, enrolment.conditions),
            (format!("P0{}", place + 1), study.procedure().assignment(place))
        );
    }
    let study = lab.open();
    assert!(refusal(study.enrol("p03", false)).contains("P03 has been used already"));
    for bad in ["", "=1+1", "-1", "a b", "Zoë", &"a".repeat(41)] {
        assert!(refusal(study.enrol(bad, false)).contains("an id has up to 40"), "{bad}");
    }
    study.enrol("lab2-009", false).unwrap();
    assert_eq!(study.roster().next_id().unwrap(), "lab2-010");
}

#[test]
fn two_programs_on_one_file_never_share_a_place() {
    let lab = Lab::new();
    thread::scope(|scope| {
        for (name, study) in [("a", lab.open()), ("b", lab.open())] {
            scope
                .spawn(move || (0..6).for_each(|number| drop(study.enrol(&format!("{name}{number}"), false).unwrap())));
        }
    });
    let places: Vec<_> = lab.open().roster().participants().unwrap().iter().map(|it| it.enrolment.place).collect();
    assert_eq!(places, Vec::from_iter(0..12));
}

#[test]
fn the_first_real_participant_freezes_the_settings_and_the_corpus() {
    let lab = Lab::new();
    let opened_earlier = lab.open();
    pilot::run(&opened_earlier, 1).unwrap();
    lab.set("seed = 7", "seed = 8").open().enrol("P01", false).unwrap();
    assert!(refusal(opened_earlier.enrol("P02", false)).contains("`seed` was 8, and is now 7"));

    lab.set("\"paper\"", "\"learned\"").set("Anything else?", "More?").edit("gatehouse/logs/one.csv", "king", "queen");
    fs::write(lab.path("gatehouse/phrases.csv"), "actor,meaning,say\n").unwrap();
    let message = refusal(lab.try_open());
    let changes = [
        "`ranker` was \"paper\"",
        "`questions` has been edited",
        "logs/one.csv has been edited",
        "phrases.csv has been added",
    ];
    assert!(changes.iter().all(|change| message.contains(change)), "{message}");
    assert!(lab.set("Gate talk", "Gate talk 2").open().roster().participants().unwrap().is_empty());
}

#[test]
fn a_missing_engine_or_another_model_is_refused_by_name() {
    let lab = Lab::new();
    let (file, nothing) = (lab.set("keyboard", "auto").file(), Store::at(lab.path("models")));
    assert!(refusal(Recogniser::find(&file, &nothing)).contains("no speech model is installed"));

    let open = |model: &str| {
        let recogniser = Recogniser { engine: Engine::Whisper, model: model.into() };
        Study::open_with(&file, Cohort::People, Some(recogniser), compile_once)
    };
    open("whisper-base").unwrap().enrol("P01", false).unwrap();
    assert!(refusal(open("whisper-tiny")).contains("was whisper-base (whisper), and is now whisper-tiny"));
    assert!(refusal(Recogniser::find(&file, &nothing)).contains("needs the speech engine `whisper`"));
}

#[test]
fn an_interrupted_participant_goes_on_from_wherever_they_were() {
    let lab = Lab::new();
    let conditions = lab.set("between", "within").open().enrol("P01", false).unwrap().enrolment.conditions;
    let next = || lab.open().roster().participant("p01").unwrap();
    play(&lab.open(), "P01", "good evening", false);
    assert!(matches!(next().next, Next::Game { position: 1, begun: Some(_), .. }));
    assert_eq!(lab.open().game(&next()).unwrap().history()[1].say.as_deref(), Some("Who goes there?"));

    for asked in [1, 1, 2] {
        play(&lab.open(), "P01", "a friend", true);
        assert!(matches!(next().next, Next::Questions { questions, .. } if questions.len() == asked));
        lab.open().answer(&next(), &["Mostly".into()]).unwrap();
    }
    assert_eq!((next().next, next().games_complete), (Next::Finished, 3));
    let data = lab.open().roster().data().clone();
    let games = data.sessions().unwrap();
    assert_eq!(games.iter().map(|game| game.setup.condition).collect::<Vec<_>>(), conditions);
    assert_eq!(data.turns(&games[0].id).unwrap().len(), 2);
    assert_eq!(data.answers(&games[2].id).unwrap()[1], ("Anything else?".into(), String::new()));
    assert!(data.choices(None, 10).unwrap().is_empty(), "a study's choices teach the ranker nothing");
}

#[test]
fn marking_incomplete_keeps_the_turns_and_the_place() {
    let lab = Lab::new();
    let (study, roster) = (lab.open(), lab.open().roster().clone());
    study.enrol("P01", false).unwrap();
    play(&study, "P01", "good evening", false);
    roster.mark_incomplete("P01").unwrap();
    let game = roster.data().sessions().unwrap().pop().unwrap();
    assert!(game.status == Status::Incomplete && game.ended_at.is_some());
    assert_eq!(roster.data().turns(&game.id).unwrap().len(), 1);
    assert!(refusal(study.game(&roster.participant("P01").unwrap())).contains("marked incomplete"));
    assert_eq!(study.enrol("P02", false).unwrap().enrolment.place, 1);
}

#[test]
fn audio_is_kept_only_if_the_study_asks_and_the_participant_agrees() {
    for (asks, agrees) in [(false, false), (false, true), (true, false), (true, true)] {
        let lab = Lab::new();
        let study = lab.set("\"keyboard\"", &format!("\"auto\"\nkeep_audio = {asks}")).open();
        assert_eq!(study.enrol("P01", agrees).unwrap().enrolment.keeps_audio, asks && agrees);
    }
}

#[test]
fn nothing_of_a_withdrawn_participant_remains_and_their_place_is_filled() {
    let lab = Lab::new();
    let study = lab.set("\"keyboard\"", "\"auto\"\nkeep_audio = true").open();
    let [_, leaver, _] = ["P01", "quillon", "P03"].map(|id| study.enrol(id, true).unwrap().enrolment);
    let game = speak(&study, "quillon", &[f32::from(0x5a51_i16) / 32_768.0; 20_000]);
    play(&study, "quillon", "a friend called Xanthippe", true);
    study.answer(&study.roster().participant("quillon").unwrap(), &["Hardly".into(), "zymurgy".into()]).unwrap();
    play(&study, "P03", "good evening to Bartholomew", false);
    let traces = ["quillon", "Xanthippe", "zymurgy", "QZQZQZQZ", &game];
    assert!(traces.iter().all(|trace| lab.data_holds(trace.as_bytes())));

    fs::rename(lab.path("gatehouse"), lab.path("moved")).unwrap();
    Roster::open(&lab.file(), Cohort::People).unwrap().unwrap().withdraw("Quillon").unwrap();
    traces.iter().for_each(|trace| assert!(!lab.data_holds(trace.as_bytes()), "{trace}"));
    assert!(lab.data_holds(b"Bartholomew"));
    assert_eq!(fs::read_dir(lab.path("")).unwrap().count(), 3, "no journal is left beside the file");
    assert_eq!(study.enrol("P04", false).unwrap().enrolment.conditions, leaver.conditions);
}

#[test]
fn a_pilot_replaces_the_last_and_leaves_people_alone() {
    let lab = Lab::new();
    let study = lab.open();
    study.enrol("pilot01", false).unwrap();
    play(&study, "pilot01", "good evening", false);
    let heard = |size| {
        assert!(pilot::run(&study, size).unwrap().iter().all(|participant| participant.next == Next::Finished));
        let (data, mut games) = (study.roster().data(), study.roster().data().sessions().unwrap());
        assert!(!games.remove(0).setup.origin.pilot && games.iter().all(|game| game.setup.origin.pilot));
        games.iter().map(|game| data.turns(&game.id).unwrap().into_iter().map(|turn| turn.heard).collect()).collect()
    };
    let (first, second): (Vec<Vec<_>>, Vec<Vec<_>>) = (heard(6), heard(3));
    assert_eq!((first.len(), &first[..3]), (6, &second[..]));
    assert_eq!(study.enrol("P02", false).unwrap().enrolment.place, 1);
}

#[test]
fn games_are_story_evenings_only_if_the_study_asks() {
    let is_story = |lab: &Lab| {
        let study = lab.open();
        study.game(&study.enrol("P01", false).unwrap()).unwrap().evening().is_some()
    };
    let [silent, asking] = [Lab::new(), Lab::new()];
    asking.set("seed = 7", "seed = 7\nstory = true");
    assert!(asking.try_open().unwrap_err().to_string().contains("no story.toml"));
    for lab in [&silent, &asking] {
        fs::write(lab.path("gatehouse/story.toml"), "plot.greet = {}").unwrap();
        let file = StoryFile::open(&lab.path("gatehouse")).unwrap();
        let training = Training { method: Method::Td, games: 1, seed: 0 };
        file.save(&training.run(&file.story, &Player::explorer(&file.story), |_| ())).unwrap();
    }
    assert!(!is_story(&silent) && is_story(&asking));
}
