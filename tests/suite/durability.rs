//! The data file under kills, a full disk, two programs, and files that are not ours.

use std::collections::HashMap;
use std::{fs, thread, time::Duration};

use serde_json::json;
use tableside::record::{FORMAT, Outcome};

use crate::support::desk::{Client, Desk};

const SERVE: &str = "serve desk --data data";

/// Plays up to `turns` turns, and notes each one's outcome as far as it was acknowledged.
fn play(
    client: &mut Client,
    name: &str,
    turns: usize,
    acknowledged: &mut Vec<(String, Option<Outcome>)>,
) -> Option<()> {
    client.ask("start", json!({"condition": "text-only"}))?;
    for turn in 0..turns {
        let heard = format!("good morning {name}x{turn}");
        client.ask("hear", json!({"alternatives": [heard]}))?;
        acknowledged.push((heard, None));
        let (method, outcome) = if turn % 3 == 2 { ("cancel", Outcome::Aborted) } else { ("choose", Outcome::Chosen) };
        client.ask(method, if method == "choose" { json!({"rank": 1}) } else { json!({}) })?;
        acknowledged.last_mut()?.1 = Some(outcome);
    }
    Some(())
}

/// Checks that the file is sound and has all that was acknowledged, and gives its number of turns.
fn check(desk: &Desk, acknowledged: &[(String, Option<Outcome>)]) -> usize {
    let (file, mut kept) = (desk.file(), HashMap::new());
    for session in file.sessions().unwrap() {
        let (turns, beats) = (file.turns(&session.id).unwrap(), file.beats(&session.id).unwrap());
        let lines =
            beats.iter().filter(|beat| matches!(beat, tableside::moves::Beat::Move(it) if it.actor == "traveller"));
        assert_eq!(lines.count(), turns.iter().filter(|turn| turn.outcome == Outcome::Chosen).count());
        assert!(turns.iter().all(|turn| !turn.options.is_empty()));
        kept.extend(turns.iter().map(|turn| (turn.heard.best().to_owned(), turn.outcome)));
    }
    for (heard, outcome) in acknowledged {
        assert!(kept.get(heard).is_some_and(|kept| outcome.is_none_or(|it| it == *kept)), "lost {heard}");
    }
    let outside = rusqlite::Connection::open(desk.path("data")).unwrap();
    assert_eq!(outside.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    kept.len()
}

#[test]
fn a_hundred_kills_lose_no_acknowledged_turn() {
    let (desk, mut rng, mut acknowledged) = (Desk::new(), fastrand::Rng::with_seed(5), Vec::new());
    for round in 0..100 {
        let (mut child, mut client) = Client::start(&mut desk.tableside(SERVE));
        // The first few are killed while starting, perhaps while making the file; the rest in mid-game.
        if round >= 10 {
            play(&mut client, &format!("a{round}"), 1, &mut acknowledged).unwrap();
        }
        thread::scope(|scope| {
            scope.spawn(|| play(&mut client, &format!("b{round}"), usize::MAX, &mut acknowledged));
            thread::sleep(Duration::from_micros(rng.u64(..40_000)));
            child.kill().unwrap();
        });
        child.wait().unwrap();
    }
    let kept = check(&desk, &acknowledged);
    assert_eq!(desk.json("export data --out out")["rows"]["turns"], kept);
}

#[test]
fn two_programs_on_one_new_file_lose_nothing() {
    let (desk, mut acknowledged) = (Desk::new(), [Vec::new(), Vec::new()]);
    thread::scope(|scope| {
        for (name, acknowledged) in ["a", "b"].into_iter().zip(&mut acknowledged) {
            let (mut child, mut client) = Client::start(&mut desk.tableside(SERVE));
            scope.spawn(move || {
                play(&mut client, name, 40, acknowledged).unwrap();
                drop(client);
                assert!(child.wait().unwrap().success());
            });
        }
    });
    assert_eq!(check(&desk, &acknowledged.concat()), 80);
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_grow_gives_errors_and_loses_nothing() {
    let (desk, mut acknowledged) = (Desk::new(), Vec::new());
    let script = format!("trap '' XFSZ; ulimit -f 300; exec \"$0\" {SERVE}");
    let (mut child, mut client) =
        Client::start(desk.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_tableside")]));
    play(&mut client, "a", 3, &mut acknowledged).unwrap();
    let refusal = (0..1000).find_map(|turn| {
        let heard = format!("{turn} {}", "hello ".repeat(300));
        let error = client.call("hear", json!({"alternatives": [heard]})).unwrap().get("error").cloned();
        acknowledged.extend(error.is_none().then_some((heard, None)));
        error
    });
    let refusal = refusal.unwrap();
    assert!(refusal["code"] == -32010 && refusal["message"].as_str().unwrap().contains("data"), "{refusal}");
    client.ask("state", json!({})).unwrap();
    drop(client);
    assert!(child.wait().unwrap().success());
    assert_eq!(check(&desk, &acknowledged), acknowledged.len());
}

#[test]
fn newer_and_foreign_files_are_refused_untouched() {
    let desk = Desk::new();
    let sql = |name, sql: &str| rusqlite::Connection::open(desk.path(name)).unwrap().execute_batch(sql).unwrap();
    desk.file();
    sql("data", &format!("PRAGMA user_version = {}", FORMAT + 1));
    sql("other", "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)");
    fs::write(desk.path("text"), "session,turn\n".repeat(100)).unwrap();
    fs::write(desk.path("byte"), "\n").unwrap();
    let foreign = "not a Tableside data file";
    for (name, reason) in [("data", "newer"), ("other", foreign), ("text", foreign), ("byte", foreign)] {
        let before = fs::read(desk.path(name)).unwrap();
        for command in ["serve desk --data", "export --out out", "report", "choices --clear --data"] {
            let refusal = desk.refusal(&format!("{command} {name}"));
            assert!(refusal.contains(reason) && refusal.contains(name), "{refusal}");
        }
        assert!(fs::read(desk.path(name)).unwrap() == before, "{name} was changed");
    }
    assert!(desk.refusal("report absent").contains("no data file"));
    assert!(!desk.path("absent").exists() && !desk.path("out").exists());
}

#[test]
fn a_file_of_the_first_format_is_upgraded_read_and_added_to() {
    let (desk, original) = (Desk::new(), include_bytes!("support/format-1.sqlite"));
    fs::write(desk.path("data"), original).unwrap();
    let outcomes = json!({"chosen": 2, "auto": 0, "aborted": 1, "superseded": 1, "interrupted": 1});
    assert_eq!(desk.json("report data")["conditions"][0]["outcomes"], outcomes);
    let upgraded = fs::read(desk.path("data")).unwrap();
    assert_eq!(desk.json("export data --out out")["rows"]["turns"], 5);
    assert!(fs::read(desk.path("data")).unwrap() == upgraded, "reading changed it again");

    let ((mut child, mut client), mut acknowledged) = (Client::start(&mut desk.tableside(SERVE)), Vec::new());
    play(&mut client, "a", 2, &mut acknowledged).unwrap();
    drop(client);
    child.wait().unwrap();
    assert_eq!(desk.json("export data --out out")["rows"]["turns"], 7);
}
