//! The managers, the player models and the policy's file.

use super::{HEIST, story};
use crate::support::protocol::in_project;
use std::collections::HashSet;
use tableside::drama::{
    Baseline, DramaManager, Method, Player, Policy, PolicyError, Solution, Story, StoryFile, Telling, Training,
};

fn train(story: &Story, method: Method, games: u64) -> Policy {
    Training { method, games, seed: 7 }.run(story, &Player::explorer(story), |_| ())
}

fn play(story: &Story, manager: DramaManager, player: &Player, variety: f32, games: u64) -> Vec<Telling> {
    (0..games).map(|seed| manager.play(story, player, variety, seed)).collect()
}

fn mean(story: &Story, games: &[Telling]) -> f32 {
    games.iter().map(|game| story.quality(game)).sum::<f32>() / games.len() as f32
}

fn anchorhead() -> Story {
    StoryFile::open(&in_project("examples/stories/anchorhead.toml")).unwrap().story
}

#[test]
fn a_learned_policy_comes_within_two_percent_of_the_optimum() {
    let story = story(HEIST);
    let player = Player::explorer(&story);
    let solution = Solution::new(&story, &player).unwrap();
    let share = |manager, games| mean(&story, &play(&story, manager, &player, 0.0, games)) / solution.optimum;
    assert!((share(DramaManager::Exact(&solution), 20_000) - 1.0).abs() < 0.004, "the solver agrees with play");
    assert!(share(DramaManager::None, 20_000) < 0.9, "doing nothing must be clearly worse");
    assert!(share(DramaManager::Search(&player, 1), 200) > 0.95);
    let learned = share(DramaManager::Learned(&train(&story, Method::Td, 10_000)), 20_000);
    assert!(learned > 0.98, "{learned}");
}

#[test]
fn every_method_learns_on_a_graph_that_was_not_made_for_it() {
    let story = anchorhead();
    let player = Player::explorer(&story);
    let baseline = Baseline::new(&story, &player);
    assert!(Solution::new(&story, &player).is_none());
    for method in [Method::Td, Method::SasceCooperative, Method::SasceAdversarial, Method::SasceMixed] {
        let games = play(&story, DramaManager::Learned(&train(&story, method, 2000)), &player, 0.0, 300);
        assert!(baseline.percentile(mean(&story, &games)) > 91.0, "{method}");
        assert!(
            games
                .iter()
                .all(|game| matches!(game.plot(&story).last().unwrap().as_str(), "see_evil_god" | "discover_book"))
        );
    }
}

#[test]
fn the_dial_trades_quality_for_distinct_stories() {
    let story = story(&format!("synthetic = true\n{HEIST}"));
    let (policy, player) = (train(&story, Method::Td, 2000), Player::explorer(&story));
    let [best, varied] = [0.0, 1.0].map(|variety| {
        let games = play(&story, DramaManager::Learned(&policy), &player, variety, 300);
        (mean(&story, &games), games.iter().map(|game| game.plot(&story)).collect::<HashSet<_>>().len())
    });
    assert!(best.0 > varied.0 + 0.02 && 2 * best.1 < varied.1, "{best:?} {varied:?}");
}

#[test]
fn a_player_in_a_hurry_ends_sooner() {
    let story = anchorhead();
    let [explorer, hurried] = [Player::explorer(&story), Player::hurried(&story)].map(|player| {
        play(&story, DramaManager::None, &player, 0.0, 200).iter().map(|game| game.plot(&story).len()).sum::<usize>()
    });
    assert!(hurried * 3 < explorer * 2, "{hurried} {explorer}");
}

#[test]
fn fitting_recovers_a_player() {
    let story = story(HEIST);
    let actual = Player { appeal: vec![1.0, 1.0, 1.0, 1.0, 5.0, 1.0], heed: 1.0, haste: 3.0 };
    let games = play(&story, DramaManager::None, &actual, 0.0, 1500);
    // Each game is said to begin with a hint, which the player made nothing of.
    let with_hint = |game: &Telling| story.choices_in(["key_glints".into()].iter().chain(&game.plot(&story)));
    let hinted = games.iter().step_by(2).flat_map(with_hint);
    let plain = games.iter().skip(1).step_by(2).flat_map(|game| story.choices_in(game.plot(&story).iter()));
    let fitted = Player::fitted(&story, &hinted.chain(plain).collect::<Vec<_>>());
    let liking = fitted.appeal[4] / fitted.appeal[0];
    assert!(
        fitted.heed.abs() < 0.15 && (2.4..3.7).contains(&fitted.haste) && (4.0..6.2).contains(&liking),
        "{fitted:?}"
    );
    assert_eq!(Player::fitted(&story, &[]), Player::explorer(&story));
}

#[test]
fn a_policy_knows_its_story() {
    let original = story(HEIST);
    let policy = train(&original, Method::SasceMixed, 100);
    assert_eq!(policy, train(&original, Method::SasceMixed, 100));
    let text = policy.to_toml(&original);
    let reworded =
        format!("name = 'Heist'\nvariety = 0.5\n{}", HEIST.replace("\"coin\"", "'purse', say = 'Take this.'"));
    assert_eq!(Policy::from_toml(&text.replace('\n', "\r\n"), &story(&reworded)), Ok(policy));
    for changed in [HEIST.replace("find_map & find_key", "find_map"), format!("{HEIST}[evaluation]\nmotivation = 1")] {
        assert_eq!(Policy::from_toml(&text, &story(&changed)), Err(PolicyError::Stale));
    }
    assert_eq!(Policy::from_toml(&text.replace("format = 1", "format = 2"), &original), Err(PolicyError::Format(2)));
    for damaged in [&text[..text.len() / 2], &text.replace("network = \"", "network = \"AAAA"), ""] {
        assert_eq!(Policy::from_toml(damaged, &original), Err(PolicyError::Damaged));
    }
}
