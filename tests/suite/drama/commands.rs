//! `drama train`, `drama compare` and `check`, on a story that has no scenario.

use super::HEIST;
use crate::support::{desk::Desk, run};
use std::fs;

const COMPARE: &str = "drama compare heist.toml --seeds 2 --games 20 --training-games 500";

fn desk() -> Desk {
    let desk = Desk::new();
    fs::write(desk.path("heist.toml"), HEIST).unwrap();
    desk
}

#[test]
fn training_shows_progress_and_writes_the_same_policy_on_any_number_of_threads() {
    let (desk, mut policies) = (desk(), Vec::new());
    for threads in ["1", "3"] {
        let output =
            desk.tableside("drama train heist.toml --games 500").env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(
            output.status.success() && String::from_utf8(output.stderr).unwrap().contains("100% training: 500 of 500")
        );
        policies.push(fs::read(desk.path("heist.policy.toml")).unwrap());
    }
    assert!(policies[0] == policies[1]);
    assert_eq!(desk.json("check heist.toml")["faults"], serde_json::json!([]));

    fs::write(desk.path("heist.toml"), format!("{HEIST}more = {{ hint = 'read_letter' }}")).unwrap();
    assert_eq!(desk.json("check heist.toml")["faults"][0]["fix"], "run `tableside drama train heist.toml`");
}

#[test]
fn comparing_scores_every_manager_for_every_player() {
    let desk = desk();
    desk.json("drama train heist.toml --games 2000");
    fs::write(desk.path("desk/logs/two.csv"), "actor,do\nthief,find_map\nroom,key_glints\nthief,find_key\n").unwrap();
    let report = desk.json(&format!("{COMPARE} --recorded desk/logs"));
    let managers = ["none", "sas+", "td", "sasce-cooperative", "sasce-adversarial", "sasce-mixed", "saved", "optimal"];
    assert_eq!(report.as_object().unwrap().len(), managers.len());
    for manager in managers.map(|name| &report[name]) {
        for scores in ["hurried", "heedless", "fitted"]
            .map(|player| &manager["other_players"][player])
            .into_iter()
            .chain([manager])
        {
            assert!(
                scores["mean_percentile"].is_f64()
                    && scores["median_percentile"].is_f64()
                    && scores["mean_interval"].is_array()
            );
            assert_eq!(scores["histogram"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap()).sum::<u64>(), 40);
        }
    }
    assert!(report["optimal"]["mean_percentile"].as_f64() > report["none"]["mean_percentile"].as_f64());
    assert_eq!(report["td"]["dial"].as_array().unwrap().len(), 5);
    let first =
        |one: &str, other: &str| report[one]["first_disagreement"][other]["after_plot_points"].as_f64().unwrap();
    assert_eq!(first("td", "sas+"), first("sas+", "td"));

    let text = run(&mut desk.tableside(COMPARE));
    assert!(["Player: heedless", "█", "first disagree", "variety dial"].iter().all(|it| text.contains(it)), "{text}");
}

#[test]
fn what_cannot_be_used_is_refused_by_cause() {
    let desk = desk();
    fs::write(desk.path("circle.toml"), "[plot]\na = { needs = 'a' }").unwrap();
    fs::write(desk.path("huge.toml"), "#".repeat(3 << 20)).unwrap();
    for (command, cause) in [
        ("check circle.toml", "circle.toml:2: cycle"),
        ("drama train circle.toml", "circle.toml:2: error: cycle"),
        ("drama train absent.toml", "cannot read absent.toml"),
        ("drama compare huge.toml", "limit of 2 MB"),
        ("drama compare heist.toml --variety 2", "from 0 to 1"),
        ("drama compare heist.toml --recorded desk/logs", "no game in which a plot point happens"),
        ("drama train heist.toml --player fitted", "--recorded"),
        ("simulate desk --story", "no story.toml"),
    ] {
        let refusal = desk.refusal(command);
        assert!(refusal.contains(cause), "{command}: {refusal}");
    }
    assert!(!desk.path("circle.policy.toml").exists());
}
