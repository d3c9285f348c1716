//! Saving and loading.

use crate::support::protocol::{Caller, ferry, started};
use crate::support::restaurant;
use serde_json::{Value, json};
use tableside::record::DataFile;
use tableside::{SaveError, SavedGame, Session, session::MAX_SAVE_BYTES};

const FIRST_FORMAT: &str = include_str!("fixtures/saved-game-1.json");

fn first_format() -> SavedGame {
    SavedGame::from_json(FIRST_FORMAT.as_bytes()).unwrap().accept_edits(&ferry())
}

#[test]
fn the_first_format_loads_and_is_what_is_written() {
    let game = Session::load(ferry(), first_format()).unwrap();
    assert!(game.world().facts().contains(&["ticket", "old_harbour"]));
    assert_eq!(game.save().to_json().unwrap(), FIRST_FORMAT.trim().replace(&"0".repeat(64), ferry().hash()));
}

#[test]
fn a_file_is_replaced_whole_in_a_folder_of_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mes parties/été 🎲.json");
    Session::new(ferry(), Default::default()).save().write(&path).unwrap();
    first_format().write(&path).unwrap();
    assert_eq!(SavedGame::read(&path).unwrap(), first_format());
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
    assert!(matches!(first_format().write(&path.join("below a file")), Err(SaveError::Write(..))));
}

#[test]
fn what_cannot_be_loaded_is_refused_by_cause() {
    let refusal = |json: &str| {
        SavedGame::from_json(json.as_bytes()).and_then(|saved| Session::load(ferry(), saved)).unwrap_err().to_string()
    };
    let current = first_format().to_json().unwrap();
    for (json, cause) in [
        (FIRST_FORMAT.to_owned(), "has been edited"),
        (current[..100].to_owned(), "not a saved game"),
        (current.replace("ask_where", "ask(where"), "brackets"),
        (current.replace("Where to?", &"o".repeat(30_000)), "beat 1 "),
        (current.replace("Ferry", "Barge"), "`Barge`, not in `Ferry`"),
        (r#"{"format": 2, "anything": []}"#.to_owned(), "format 2"),
        (" ".repeat(MAX_SAVE_BYTES + 1), "at most 6 MB"),
    ] {
        assert!(refusal(&json).contains(cause), "{}", refusal(&json));
    }
    assert!(matches!(Session::load(restaurant(), first_format()), Err(SaveError::OtherScenario { .. })));
}

#[test]
fn the_protocol_loads_into_an_edited_scenario_only_when_told_to() {
    let (mut server, game) = (started(ferry(), json!({})), serde_json::from_str::<Value>(FIRST_FORMAT).unwrap());
    assert_eq!(server.refusal("load", json!({"game": game})), -32012);
    assert_eq!(server.say("when do we leave")[0]["meaning"], "ticket_first");
    server.call("load", json!({"game": game, "accept_edits": true}));
    assert_eq!(server.say("when do we leave")[0]["meaning"], "tell_time");
}

#[test]
fn a_loaded_game_is_recorded_from_its_first_move() {
    let folder = tempfile::tempdir().unwrap();
    let file = DataFile::open(&folder.path().join("games.db")).unwrap();
    let mut game = Session::load_recording(ferry(), first_format(), Some(&file)).unwrap();
    game.wait().unwrap();
    assert_eq!(file.beats(game.recording().unwrap().id()).unwrap(), game.beats());
}
