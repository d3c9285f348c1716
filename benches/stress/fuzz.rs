//! Feeds mutations of real input to the parsers, and to what then uses their result.

use super::Outcome;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};
use tableside::scenario::{Faults, Log};
use tableside::{Action, Compiled, Meaning, SavedGame, Session, Settings, Sources, World};
use tableside::{compile, serve::Server, speech::Engine, world::Rules};

const HEADER: &str = include_str!("../../corpus/ferry/scenario.toml");
const PHRASES: &str = include_str!("../../corpus/ferry/phrases.csv");
const LOG: &str = include_str!("../../corpus/ferry/logs/second.csv");
const ANNOTATED_LOG: &str = include_str!("../../corpus/restaurant/logs/001-twenty-minutes-to-curtain.csv");
const WORLD: &str = include_str!("../../corpus/restaurant/world.toml");
const SAVE: &str = include_str!("../../tests/suite/fixtures/saved-game-1.json");
const REQUESTS: &str = r#"[{"jsonrpc":"2.0","id":1,"method":"start","params":{"seed":1,"npc":true}},
{"jsonrpc":"2.0","method":"hear","params":{"alternatives":["two tickets to the old harbour and the seals, no thanks"]}},
{"jsonrpc":"2.0","method":"choose","params":{"rank":1}},{"jsonrpc":"2.0","method":"failed","params":{"do":"row boat"}},
{"jsonrpc":"2.0","method":"observe","params":{"actor":"traveller","say":"a","meaning":"buy_ticket(place=x; n=2)"}}]"#;
/// What the parsers give a meaning to, and what they might trip over.
const SPICE: &str = "( ) + ; = , \" ' # #1 #0 $ $x @ ! . * & | : { } {} [ ] \n \r \t \0 - 0 -1 1e999 NaN 1.5 \
    99999999999999999999 not some each if new count sum upto never é ß İ ’ 中 👩‍💻 \u{301} \u{a0} \u{feff}";
/// No one input should take this long.
const SLOW: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// For how long each parser is fed
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    /// The same seed gives the same inputs
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

type Target<'a> = (&'a str, &'a str, &'a dyn Fn(&str));

pub fn run(args: &Args) -> Outcome {
    let small = Compiled::open(Some(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/ferry").as_ref()))?;
    let built_in = Compiled::open(None)?;
    let recorded = Log::read("log", ANNOTATED_LOG, built_in.header(), &mut Faults::default());
    let scenario_with = |file, text: &str| {
        let files = [("scenario.toml", HEADER), ("phrases.csv", PHRASES), ("logs/a.csv", LOG), (file, text)];
        compile::check(&Sources::from_texts(files));
    };
    let world = |text: &str| {
        let sources = Sources::from_texts([("world.toml", text)]);
        let mut world = World::new(Rules::read(&sources, built_in.header(), &mut Faults::default()).into());
        recorded.iter().flat_map(|log| &log.rows).for_each(|row| drop(world.play(&row.played)));
        drop((world.actions(&built_in.header().player), world.summary(), world.hint(), world.facts().paths()));
    };
    let save = |text: &str| {
        let saved = SavedGame::from_json(text.as_bytes()).map(|saved| saved.accept_edits(&small));
        let _ = saved.and_then(|saved| Session::load(small.clone(), saved)).map(|mut game| game.drain());
    };
    let words = |text: &str| {
        let mut game = Session::new(built_in.clone(), Settings::default());
        let _ = game.hear(tableside::Heard::typed(text)).and_then(|_| game.choose(1)).and_then(|_| game.drain());
    };
    let targets: [Target; 9] = [
        ("meaning", "order(item=red wine; count=2) + greet", &round_trip::<Meaning>),
        ("action", "put_down red_wine#2 table#1", &round_trip::<Action>),
        ("log", ANNOTATED_LOG, &|text| scenario_with("logs/b.csv", text)),
        ("phrases", PHRASES, &|text| scenario_with("phrases.csv", text)),
        ("scenario.toml", HEADER, &|text| scenario_with("scenario.toml", text)),
        ("world.toml", WORLD, &world),
        ("saved game", SAVE, &save),
        ("requests", REQUESTS, &|text| drop(Server::new(small.clone(), Engine::default()).answer(text.as_bytes()))),
        ("typed words", "I'd like two red wines and twenty-one steaks, no, the salmon for $12.50", &words),
    ];
    let findings: usize = targets.into_iter().map(|target| feed(target, args)).sum();
    if findings == 0 { Ok(()) } else { Err(format!("{findings} findings").into()) }
}

/// What is written for a value must read back as that value, or a saved game would not load as it was.
fn round_trip<T: std::str::FromStr + ToString + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert!(value.to_string().parse::<T>().is_ok_and(|again| again == value), "it does not read back");
    }
}

/// Stops at the first finding, whose input it leaves in a file.
fn feed((name, sample, target): Target, args: &Args) -> usize {
    let (mut random, began, mut inputs) = (fastrand::Rng::with_seed(args.seed), Instant::now(), 0);
    while began.elapsed().as_secs() < args.seconds {
        let (text, input_began) = (mutate(sample, &mut random), Instant::now());
        inputs += 1;
        if catch_unwind(AssertUnwindSafe(|| target(&text))).is_err() || input_began.elapsed() > SLOW {
            let path = format!("{}/fuzz-{name}.txt", env!("CARGO_TARGET_TMPDIR"));
            let kept = std::fs::write(&path, text).map_or_else(|error| error.to_string(), |()| path);
            println!("{name}: input {inputs} panicked or was slow: {kept}");
            return 1;
        }
    }
    println!("{name}: {inputs} inputs, no findings");
    0
}

fn mutate(sample: &str, random: &mut fastrand::Rng) -> String {
    let (mut text, spice): (_, Vec<_>) = (sample.to_owned(), SPICE.split(' ').chain([" "]).collect());
    for _ in 0..random.usize(1..6) {
        let span = |text: &str, random: &mut fastrand::Rng| {
            let (start, longest) = (text.floor_char_boundary(random.usize(..=text.len())), 1 << random.u32(..6));
            start..text.floor_char_boundary(start + random.usize(..longest))
        };
        let (place, borrowed) = (span(&text, random), &sample[span(sample, random)]);
        let pinch = random.choice(&spice).copied().unwrap_or_default();
        let replacement = match random.u8(..10) {
            0..=1 => String::new(),
            2..=4 => borrowed.to_owned(),
            5 => text[place.clone()].repeat(random.usize(2..200)),
            6 => format!(" {pinch} "),
            _ => pinch.to_owned(),
        };
        text.replace_range(place, &replacement);
    }
    text
}
