//! The real program under a virtual display: from the microphone to the exported rank.

use std::{collections::HashMap, fs, os::unix::fs::symlink, process::Command, thread, time::Duration};

use tableside::moves::{Beat, Meaning};
use tableside::record::DataFile;
use tableside::{folders, speech::models::ensure};

use crate::support::speech::{english, plain, silence};
use crate::support::{microphone::VirtualMicrophone, run, screen::VirtualScreen, wait_for};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tableside");

#[test]
fn a_spoken_line_is_offered_chosen_answered_and_exported() {
    ensure("whisper-base").unwrap();
    let clip = [silence(0.5), english("Could I have a table for one, please?"), silence(0.5)].concat();
    let home = tempfile::tempdir().unwrap();
    // The scenario is compiled once for all tests of the window.
    std::sync::LazyLock::force(&crate::window::RESTAURANT);
    symlink(folders::cache(), home.path().join("cache")).unwrap();
    let file = DataFile::open(&home.path().join("dinner.sqlite")).unwrap();

    let (screen, mut microphone) = (VirtualScreen::start(), VirtualMicrophone::unplugged());
    microphone.plug_in();
    let mut command = Command::new(PROGRAM);
    command.args(["--engine", "whisper", "--participant", "p1", "--seed", "1", "--data"]).arg(file.path());
    command.env("TABLESIDE_HOME", home.path()).env("TABLESIDE_MODELS", folders::models());
    let window = screen.open(microphone.connect(&mut command));

    // Play takes no key until the scenario has loaded. A press too many enters the text box, which Esc leaves.
    let game = wait_for("the game to begin", || {
        screen.input(&["key", "Return"]);
        thread::sleep(Duration::from_secs(1));
        file.sessions().unwrap().pop()
    });
    screen.input(&["sleep", "1", "key", "Escape", "sleep", "1"]);
    screen.hold_space(|| microphone.play(&clip));
    wait_for("the menu", || file.turns(&game.id).unwrap().pop());
    screen.input(&["key", "1"]);

    let said = wait_for("the waitress to answer", || {
        let beats = file.beats(&game.id).unwrap();
        let mut lines =
            beats.into_iter().filter_map(|beat| if let Beat::Move(played) = beat { Some(played) } else { None });
        let own = lines.find(|played| played.actor == "customer" && played.say.is_some())?;
        lines.any(|played| played.actor == "waitress" && played.say.is_some()).then_some(own)
    });
    assert_eq!(said.meaning, "ask_table(count=1)".parse::<Meaning>().ok());
    // Killed, not closed: nothing may wait for a clean exit to be recorded.
    drop(window);

    let out = home.path().join("export");
    run(Command::new(PROGRAM).arg("export").arg(file.path()).arg("--out").arg(&out));
    let mut table = csv::Reader::from_path(out.join("turns.csv")).unwrap();
    let turns: Vec<HashMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    let [turn] = turns.as_slice() else { panic!("{turns:?}") };
    assert_eq!(["participant", "outcome", "rank"].map(|column| turn[column].as_str()), ["p1", "chosen", "1"]);
    assert!(plain(&turn["heard"]).contains("table for one"), "{turn:?}");
}

#[test]
fn a_missing_display_and_a_faulty_scenario_are_explained() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("scenario.toml"), "format = 1\nname = ").unwrap();
    let mut command = Command::new(PROGRAM);
    command.arg("play").arg(home.path()).env("TABLESIDE_HOME", home.path()).env_remove("TABLESIDE_MODELS");
    let failure = |command: &mut Command| {
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let screen = VirtualScreen::start();
    assert!(failure(screen.connect(&mut command)).contains("scenario.toml:2"));
    assert!(failure(command.env_remove("DISPLAY")).contains("there is no display"));
}
