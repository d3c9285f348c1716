//! `export` and `report`, as an analyst runs them.

use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};
use tableside::menu::{Condition, MenuOption};
use tableside::moves::Heard;
use tableside::record::{Entry, Origin, Outcome, Recording, Setup, TurnRecord};
use tableside::session::Settings;

use crate::support::{desk::Desk, run};

fn csv(desk: &Desk, table: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(desk.path(&format!("out/{table}.csv"))).unwrap().deserialize().map(Result::unwrap).collect()
}

fn json_lines(desk: &Desk, table: &str) -> Vec<Value> {
    let text = fs::read_to_string(desk.path(&format!("out/{table}.jsonl"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Records a game from its turns' ends: a digit for the rank chosen, `a`borted, `s`uperseded or `i`nterrupted.
/// Aborts follow recognition failures, rank 3 does not fit, and the option chosen is the only one flagged.
fn record(desk: &Desk, participant: &str, condition: Condition, origin: Origin, ends: &str) {
    let setup = Setup { participant: Some(participant.into()), condition, origin, ..Setup::default() };
    let option =
        |rank| MenuOption { rank, text: "Hm.".into(), meaning: format!("set{rank}").parse().unwrap(), confidence: 0.2 };
    let turn = |(number, end): (usize, char)| {
        let rank = end.to_digit(10).map(|rank| rank as usize);
        let outcome = match end {
            'a' => Outcome::Aborted,
            's' => Outcome::Superseded,
            'i' => Outcome::Interrupted,
            _ => Outcome::Chosen,
        };
        Entry::Turn(TurnRecord {
            number,
            heard: Heard::typed(if end == 'a' { "" } else { "hm" }),
            options: (1..=5).map(option).collect(),
            pages_viewed: 1,
            flagged: Vec::from_iter(rank),
            outcome,
            rank,
            plan_failure: rank.map(|rank| rank == 3),
            choose_time: std::time::Duration::from_secs(number as u64),
            ..TurnRecord::default()
        })
    };
    let entries: Vec<_> = (1..).zip(ends.chars()).map(turn).collect();
    Recording::begin(&desk.file(), &setup).unwrap().write(&entries).unwrap();
}

#[test]
fn tables_hold_the_game_and_the_dictionary_explains_every_column() {
    let desk = Desk::new();
    let mut game = desk.game(Settings { participant: Some("P7".into()), ..Settings::default() }, Origin::default());
    game.hear_speech(vec!["good morning".into(), "mourning".into()].into(), None, Some(&[0.0, 0.5, -0.25])).unwrap();
    game.flag(&[1]).unwrap();
    let said = game.choose(1).unwrap().say.unwrap();
    game.hear(Heard::default()).unwrap();
    game.cancel().unwrap();
    desk.file().answer(game.recording().unwrap().id(), &[("Fun?".into(), "Yes".into())]).unwrap();
    run(&mut desk.tableside("export data --out out"));

    let turns = csv(&desk, "turns");
    let columns = ["participant", "condition", "turn", "heard", "hypotheses", "outcome", "rank", "recognition_failure"];
    let row = |place: usize| columns.map(|name| turns[place][name].as_str());
    assert_eq!(row(0), ["P7", "text+context", "1", "good morning", "good morning | mourning", "chosen", "1", "0"]);
    assert_eq!(row(1), ["P7", "text+context", "2", "", "", "aborted", "", "1"]);
    let (option, played) = (&json_lines(&desk, "options")[0], &json_lines(&desk, "moves")[0]);
    assert_eq!(json!([option["text"], option["flagged"], option["chosen"]]), json!([said, true, true]));
    assert_eq!(json!([played["say"], played["turn"], played["do"]]), json!([said, 1, null]));
    assert_eq!(csv(&desk, "answers")[0]["answer"], "Yes");
    let sound = hound::WavReader::open(desk.path("out").join(&turns[0]["audio"])).unwrap();
    assert_eq!((sound.len(), turns[1]["audio"].as_str()), (3, ""));

    let dictionary = csv(&desk, "dictionary");
    for table in ["sessions", "turns", "options", "moves", "answers"] {
        let (rows, lines) = (csv(&desk, table), json_lines(&desk, table));
        let explained: Vec<_> =
            dictionary.iter().filter(|row| row["table"] == table).map(|row| &row["column"]).collect();
        assert_eq!((rows.len(), rows[0].len()), (lines.len(), explained.len()));
        assert!(explained.iter().all(|name| rows[0].contains_key(*name) && lines[0].get(name).is_some()));
    }
}

#[test]
fn what_was_typed_stays_text() {
    let desk = Desk::new();
    let typed = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\tx", "a,\"b\"\nc; café", "nul\0"];
    let origin = Origin { study: Some("<script>x</script>".into()), ..Origin::default() };
    let mut game = desk.game(Settings { participant: Some("=A1".into()), ..Settings::default() }, origin);
    typed.iter().for_each(|text| drop(game.hear(Heard::typed(*text)).unwrap()));
    run(&mut desk.tableside("export data --out out"));
    let turns = csv(&desk, "turns");
    let inert = ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", "'\tx", "a,\"b\"\nc; café", "nul\u{fffd}"];
    assert_eq!(turns.iter().map(|turn| &turn["heard"]).collect::<Vec<_>>(), inert);
    assert_eq!([&turns[0]["participant"], &turns[0]["hypotheses"]], ["'=A1", "'=1+1"]);
    assert!(json_lines(&desk, "turns").iter().map(|turn| turn["heard"].as_str().unwrap()).eq(typed));

    run(&mut desk.tableside("report data --html page.html"));
    let page = fs::read_to_string(desk.path("page.html")).unwrap();
    assert!(
        page.contains("<svg") && page.contains("&#60;script") && !page.contains("<script") && !page.contains("://")
    );
    assert!(desk.refusal("report --html data").contains(".html"));
}

#[test]
fn merging_keeps_the_latest_copy_of_each_game() {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    let mut game = desk.game(Settings::default(), Origin::default());
    game.hear(Heard::typed("hello")).unwrap();
    fs::copy(desk.path("data"), desk.path("backup")).unwrap();
    game.cancel().unwrap();
    record(&elsewhere, "B", Condition::TextOnly, Origin::default(), "12");
    fs::copy(elsewhere.path("data"), desk.path("laptop")).unwrap();
    for files in ["backup data laptop", "laptop data backup data"] {
        run(&mut desk.tableside(&format!("export {files} --out out")));
        let outcomes: Vec<_> = csv(&desk, "turns").iter().map(|turn| turn["outcome"].clone()).collect();
        assert_eq!(outcomes, ["aborted", "chosen", "chosen"]);
    }
}

#[test]
fn a_pilot_is_never_mixed_with_people() {
    let desk = Desk::new();
    let origin = |pilot| Origin { pilot, study: Some("trial".into()), ..Origin::default() };
    let turns = |arguments| json!([desk.json(arguments)["pilot"], desk.json(arguments)["conditions"][0]["turns"]]);
    record(&desk, "A", Condition::TextOnly, origin(true), "111");
    assert_eq!(turns("report data"), json!([true, 3]));
    record(&desk, "A", Condition::TextOnly, origin(false), "2");
    record(&desk, "A", Condition::TextOnly, Origin::default(), "2");
    assert_eq!(turns("report data"), json!([false, 2]));
    assert_eq!(turns("report data --study trial"), json!([false, 1]));
    assert_eq!(turns("report data --pilot"), json!([true, 3]));
    assert_eq!(desk.json("export data --out out")["rows"]["turns"], 2);
    assert!(desk.refusal("report data --study trail").contains("\"trial\""));
}

#[test]
fn measures_are_as_worked_out_by_hand() {
    let desk = Desk::new();
    record(&desk, "A", Condition::TextOnly, Origin::default(), "1a3si");
    record(&desk, "B", Condition::TextOnly, Origin::default(), "12a1");
    let report = desk.json("report data");
    let results = &report["conditions"][0];
    let expected = [
        ("relevant_options", 5.0 / 40.0),
        ("mean_rank", 8.0 / 5.0),
        ("aborts_with_superseded", 3.0 / 8.0),
        ("aborts_without_superseded", 2.0 / 7.0),
        ("recognition_failures", 2.0 / 8.0),
        ("plan_recognition_failures", 1.0 / 5.0),
        ("mean_reciprocal_rank", (3.5 + 1.0 / 3.0) / 8.0),
        ("time_to_choose", 11.0 / 5.0),
    ];
    for (name, value) in expected {
        let estimate = &results["measures"][name];
        assert!((estimate["value"].as_f64().unwrap() - value).abs() < 1e-9 && estimate["interval"].is_null(), "{name}");
    }
    assert_eq!(
        [0, 1, 2, 9].map(|rank| results["rank_curve"][rank]["value"].as_f64().unwrap()),
        [0.375, 0.5, 0.625, 0.625]
    );
    assert_eq!(results["signature_sets"][1], json!({"sets": {"set2": 1}, "unplayed": 1}));
    assert!(run(&mut desk.tableside("report data")).contains("Too little data in text-only"));
    assert_eq!(
        desk.json("report data --first 2")["conditions"][0]["measures"]["aborts_with_superseded"]["value"],
        0.25
    );
}

#[test]
fn tests_count_participants_and_not_turns() {
    let p = |within: bool| {
        let desk = Desk::new();
        for person in 0..5 {
            record(&desk, &format!("A{person}"), Condition::TextAndContext, Origin::default(), &"1".repeat(30));
            let other = format!("{}{person}", if within { 'A' } else { 'B' });
            record(&desk, &other, Condition::TextOnly, Origin::default(), &"4".repeat(30));
        }
        let report = desk.json("report data");
        let comparison =
            report["comparisons"].as_array().unwrap().iter().find(|it| it["measure"] == "mean_rank").unwrap();
        assert_eq!(comparison["difference"], -3.0);
        comparison["p"].as_f64().unwrap()
    };
    assert!((p(false) - 2.0 / 252.0).abs() < 1e-9 && (p(true) - 2.0 / 32.0).abs() < 1e-9);
}

#[test]
fn with_no_file_named_the_default_one_is_read_even_if_empty() {
    let desk = Desk::new();
    assert!(desk.refusal("report").contains("no data file"));
    tableside::record::DataFile::open(&desk.path("home/data/tableside.sqlite")).unwrap();
    assert!(run(&mut desk.tableside("report --html page.html")).contains("no turns"));
    assert_eq!(desk.json("export --out out")["rows"]["turns"], 0);
    assert!(fs::read_to_string(desk.path("out/turns.csv")).unwrap().contains("outcome"));
}
