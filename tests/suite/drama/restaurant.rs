//! The restaurant's story and its policy.

use crate::audit::audit;
use crate::support::protocol::in_project;
use crate::support::restaurant;
use rayon::prelude::*;
use std::collections::BTreeSet;
use tableside::context::Context;
use tableside::drama::{Baseline, DramaManager, Player, StoryFile};
use tableside::simulate::{self, Simulator};
use tableside::{Heard, Move, Session, Settings};

/// How often a diner lets time pass rather than leave in the middle of a story.
const MOST_WAITS: usize = 12;

fn evening(seed: u64) -> Session {
    Session::new(restaurant(), Settings { seed, story: true, ..Settings::default() })
}

#[test]
fn the_policy_is_for_this_story_and_beats_unmanaged_play() {
    let file = StoryFile::open(&in_project("corpus/restaurant")).unwrap();
    let (story, policy) = (&file.story, file.policy().expect("run `tableside drama train corpus/restaurant`"));
    let player = Player::explorer(story);
    let play = |seed| story.quality(&DramaManager::Learned(&policy).play(story, &player, story.variety, seed));
    assert!(Baseline::new(story, &player).percentile((0..1000).map(play).sum::<f32>() / 1000.0) > 91.0);
    assert!(story.size().plot_points >= 16);
}

#[test]
fn the_story_spoils_no_dinner() {
    for player in [simulate::Player::Planner, simulate::Player::Random] {
        let simulator = Simulator::new(restaurant(), player).with_story(true);
        (0..100).into_par_iter().for_each(|seed| {
            let game = simulator.play(seed).unwrap();
            assert_eq!(game.trouble, None, "{player:?}, seed {seed}");
            assert_eq!(audit(game.log.rows.iter().map(|row| &row.played)), Ok(()), "{player:?}, seed {seed}");
        });
    }
}

/// Dines as the planner would, and types the words for a plot point only once it has been hinted at.
fn dine_and_follow_hints(seed: u64) -> Session {
    let mut session = evening(seed);
    let mut lingering = 0..MOST_WAITS;
    while session.drain().is_ok_and(|_| !session.is_over()) {
        let is_told = session.inspect().story.unwrap().over;
        let leaves = |played: &Move| played.action.as_ref().is_some_and(|action| action.verb == "leave");
        let lines = session.evening().unwrap().live_lines(session.world());
        if let Some(line) = lines.into_iter().find(|line| line.awaited) {
            let page = session.hear(Heard::typed(line.wordings[0].to_lowercase())).unwrap();
            let option = page.options.iter().find(|option| option.meaning == line.meaning);
            session.choose(option.unwrap_or_else(|| panic!("{line:?} is not in {page:?}")).rank).unwrap();
        } else if let Some(played) =
            session.player_move().filter(|it| is_told || !leaves(it) || lingering.next().is_none())
        {
            session.observe(played).unwrap();
        } else {
            session.wait().unwrap();
        }
    }
    session
}

#[test]
fn a_diner_who_follows_hints_reaches_an_ending_and_not_always_the_same() {
    // Compiling it needs the thread pool, so that must not happen within the pool.
    restaurant();
    let dinners: Vec<_> = (0..40).into_par_iter().map(dine_and_follow_hints).collect();
    let stories = dinners.iter().map(|dinner| dinner.inspect().story.unwrap());
    let endings: Vec<_> = stories.filter(|story| story.over).map(|story| story.plot.last().unwrap().clone()).collect();
    assert!(endings.len() == dinners.len() && BTreeSet::from_iter(&endings).len() == 4, "{endings:?}");
    assert!(dinners.iter().all(|dinner| dinner.ending().unwrap().len() > dinner.world().ending().unwrap().len()));
}
