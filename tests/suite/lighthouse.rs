//! The puzzle that ships with the program: a task model with no corpus behind it.

use crate::support::protocol::{Caller, in_project, started};
use serde_json::json;
use std::sync::{Arc, LazyLock};
use tableside::simulate::{Player, Simulator};
use tableside::{Compiled, Condition, Heard, Session, Settings, Sources, compile::check, studio::save_as_log};

const BY_KEY: &str = "can we unlock it; * pick_up boathook; * fish; * unlock";
const BY_WINDOW: &str = "use the ladder; * pick_up ladder; * lean";
const BY_HINGES: &str = "take the door off; * pick_up mallet; * unpin";
const THE_LAMP: &str = "* pick_up oil_can; * fill; use a match; * pick_up matchbox; * strike; two; three; * flash";

static LIGHTHOUSE: LazyLock<Arc<Compiled>> =
    LazyLock::new(|| Compiled::new(&Sources::from_folder(&in_project("corpus/lighthouse")).unwrap()).unwrap());

fn start(scenario: &Arc<Compiled>, condition: Condition) -> Session {
    let mut game = Session::new(scenario.clone(), Settings { condition, ..Settings::default() });
    game.drain().unwrap();
    game
}

/// Types each line and takes its first option, or acts where it starts with `*`. Gives the keeper's last words.
fn play(game: &mut Session, turns: &str) -> String {
    for turn in turns.split("; ") {
        match turn.strip_prefix("* ") {
            Some(action) => game.act(&action.parse().unwrap()),
            None => game.hear(Heard::typed(turn)).and_then(|_| game.choose(1)),
        }
        .unwrap_or_else(|error| panic!("{turn}: {error}\n{}", game.tasks().unwrap().history()));
        game.drain().unwrap();
    }
    game.history().iter().rev().find_map(|played| played.say.clone()).unwrap()
}

#[test]
fn the_door_can_be_passed_in_three_ways_with_or_without_context() {
    for condition in [Condition::TextAndContext, Condition::TextOnly] {
        let endings = [BY_KEY, BY_WINDOW, BY_HINGES].map(|way| {
            let mut game = start(&LIGHTHOUSE, condition);
            play(&mut game, &format!("{way}; {THE_LAMP}"));
            assert!(game.is_over(), "{condition}: {way}");
            game.world().ending().unwrap().to_owned()
        });
        assert!(endings[0] != endings[1] && endings[1] != endings[2] && endings[0] != endings[2]);
    }
}

#[test]
fn a_way_that_fails_is_not_offered_again_and_an_action_chooses_another() {
    let mut game = start(&LIGHTHOUSE, Condition::ContextOnly);
    let ways = |game: &mut Session| {
        let options = game.hear(Heard::default()).unwrap().options;
        Vec::from_iter(options.iter().filter_map(|it| Some(it.meaning.parts()[0].value("by")?.to_string())))
    };
    assert_eq!(ways(&mut game), ["key", "window", "hinges", "force"]);
    play(&mut game, "* shove");
    assert_eq!(ways(&mut game), ["key", "window", "hinges"]);
    assert!(play(&mut game, "* pick_up mallet").contains("Knock the pins out"));
}

#[test]
fn small_talk_interrupts_and_the_keeper_returns_to_his_question() {
    let mut game = start(&LIGHTHOUSE, Condition::TextAndContext);
    assert!(play(&mut game, "who is on the boat").contains("my sister"));
    assert!(play(&mut game, "we'd better hurry").contains("how do we get in"));
    assert_eq!(play(&mut game, "a spare key; all right"), "Aye.");
}

#[test]
fn it_is_played_by_voice() {
    let mut recogniser =
        crate::support::models::whisper(&Vec::from_iter(LIGHTHOUSE.sentences().iter().map(|it| it.text.as_str())));
    let mut game = start(&LIGHTHOUSE, Condition::TextAndContext);
    let heard = recogniser.transcribe(&crate::support::speech::english("Let's take the door off its hinges.")).unwrap();
    assert_eq!(game.hear(heard).unwrap().options[0].meaning.to_string(), "propose(by=hinges; task=GetIn)");
}

#[test]
fn no_course_of_play_leaves_the_boat_unsaved() {
    for player in [Player::Planner, Player::Random] {
        let simulator = Simulator::new(LIGHTHOUSE.clone(), player);
        (0..100).for_each(|seed| assert_eq!(simulator.play(seed).unwrap().trouble, None, "{player:?} {seed}"));
    }
}

#[test]
fn saved_games_have_their_events_and_start_a_corpus_that_still_plays() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("lighthouse");
    crate::support::run(std::process::Command::new("cp").arg("-r").arg(in_project("corpus/lighthouse")).arg(&copy));
    for way in [BY_KEY, BY_WINDOW] {
        let mut game = start(&LIGHTHOUSE, Condition::TextAndContext);
        play(&mut game, &format!("{way}; {THE_LAMP}"));
        let log = std::fs::read_to_string(save_as_log(&copy, &game).unwrap()).unwrap();
        assert!(log.contains(",fill,,ReadyLamp#1,SaveTheBoat#1"), "{log}");
    }
    let sources = Sources::from_folder(&copy).unwrap();
    let report = serde_json::to_value(check(&sources)).unwrap();
    assert_eq!((&report["faults"], &report["size"]["logs"]), (&json!([]), &json!(2)));

    let grown = Compiled::new(&sources).unwrap();
    let mut game = start(&grown, Condition::TextAndContext);
    let options = game.hear(Heard::typed("is there a spare key, or matches")).unwrap().options;
    assert_eq!(
        (options[0].text.as_str(), options[0].meaning.parts()[0].name.as_str()),
        ("Isn't there a spare key?", "propose")
    );
    assert!(options.iter().all(|it| !it.text.contains("match")), "{options:?}");
    play(&mut game, &format!("{BY_HINGES}; {THE_LAMP}"));
    assert!(game.is_over());
    let simulator = Simulator::new(grown, Player::Planner);
    (0..20).for_each(|seed| assert_eq!(simulator.play(seed).unwrap().trouble, None, "{seed}"));
}

#[test]
fn the_protocol_gives_the_history_and_the_log() {
    let mut server = started(LIGHTHOUSE.clone(), json!({}));
    server.say("let's use the ladder");
    let history = server.call("state", json!({}))["tasks"].take();
    assert!(history["text"].as_str().unwrap().contains("[Get into the tower through the window] -live"), "{history}");
    assert_eq!(history["history"][0]["text"], "Save the mail boat");
    let log = server.call("log", json!({}))["csv"].take();
    assert!(log.as_str().unwrap().contains("task_propose_window_GetIn,GetIn#1,SaveTheBoat#1"), "{log}");
}
