//! Times training and each decision of the drama managers: `cargo bench --bench drama -- [STORY.toml...]`.

use std::time::{Duration, Instant};
use tableside::drama::{DramaManager, Method, Player, StoryFile, Training};

const STORIES: [&str; 3] =
    ["corpus/restaurant/story.toml", "examples/stories/anchorhead.toml", "examples/stories/anchorhead-synthetic.toml"];
const GAMES: u64 = 200;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let named: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    for path in if named.is_empty() { STORIES.map(String::from).to_vec() } else { named } {
        let story = StoryFile::open(path.as_ref())?.story;
        let (player, began) = (Player::explorer(&story), Instant::now());
        let training = Training { method: Method::default(), games: Training::usual_games(&story), seed: 0 };
        let policy = training.run(&story, &player, |_| ());
        println!("{path}: trained on {} games in {:.1?}", training.games, began.elapsed());
        for (name, manager) in [("learned", DramaManager::Learned(&policy)), ("SAS+", DramaManager::Search(&player, 1))]
        {
            let mut times = Vec::<Duration>::new();
            for seed in 0..GAMES {
                // Each lap is a decision and the simulated player's move before it.
                let mut lap = Instant::now();
                manager.play_while(&story, &player, story.variety, seed, |_, _| {
                    times.push(std::mem::replace(&mut lap, Instant::now()).elapsed());
                    true
                });
            }
            times.sort();
            let [median, high] =
                [50, 99].map(|percent| times.get(times.len() * percent / 100).copied().unwrap_or_default());
            println!("  {name}: {} decisions, median {median:.1?}, 99th percentile {high:.1?}", times.len());
        }
    }
    Ok(())
}
