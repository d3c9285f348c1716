//! Thousands of simulated dinners, judged from their transcripts.

use crate::audit::audit;
use crate::support::restaurant;
use rayon::prelude::*;
use tableside::compile::check;
use tableside::scenario::Sources;
use tableside::simulate::{Player, Simulator};

const GAMES: u64 = 1000;

fn assert_all_go_well(player: Player) {
    let simulator = Simulator::new(restaurant(), player);
    let fault = |seed| {
        let game = simulator.play(seed).unwrap();
        let trouble = game.trouble.map(|trouble| format!("{trouble:?}"));
        Some(format!("seed {seed}: {}", trouble.or(audit(game.log.rows.iter().map(|row| &row.played)).err())?))
    };
    let faults: Vec<_> = (0..GAMES).into_par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{} games went wrong:\n{}", faults.len(), faults[..faults.len().min(20)].join("\n"));
}

#[test]
fn planned_dinners_end_with_the_right_dishes_and_bill() {
    assert_all_go_well(Player::Planner);
}

#[test]
fn a_customer_who_does_anything_at_random_is_served_and_billed_rightly() {
    assert_all_go_well(Player::Random);
}

#[test]
fn the_restaurant_has_no_faults_and_the_size_of_the_papers_study() {
    let report = serde_json::to_value(check(&Sources::built_in())).unwrap();
    assert_eq!(report["faults"], serde_json::json!([]));
    let least = [
        ("logs", 100),
        ("moves", 6000),
        ("low_level_events", 31),
        ("high_level_events", 5),
        ("kinds_of_object", 47),
        ("signature_sets", 250),
        ("utterances_in_logs", 1500),
        ("utterances", 4000),
    ];
    for (what, least) in least {
        assert!(report["size"][what].as_u64().unwrap() >= least, "{what}");
    }
}
