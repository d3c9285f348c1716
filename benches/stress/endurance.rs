//! One game that never ends, through the protocol.

use super::{Outcome, percentile, player, resident_megabytes};
use serde_json::json;
use std::{path::PathBuf, time::Instant};
use tableside::{Compiled, serve::Server, speech::Engine};

const STRETCHES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario's folder [default: the built-in one]
    scenario: Option<PathBuf>,
    /// How many turns the player takes
    #[arg(long, default_value_t = 10_000)]
    turns: usize,
    /// The verb that would end the game
    #[arg(long, default_value = "leave")]
    avoid: String,
    /// The same seed gives the same game
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> Outcome {
    let compiled = Compiled::open(args.scenario.as_deref())?;
    let (sentences, mut random) = (compiled.sentences(), fastrand::Rng::with_seed(args.seed));
    let mut server = Server::new(compiled, Engine::default());
    let mut ask = |request: &str| Ok(server.answer(request.as_bytes()).ok_or("no reply")?);
    player::call(&mut ask, "start", json!({"seed": args.seed}))?;
    println!("| turns | median turn | 99th percentile | facts | memory |\n| --- | --- | --- | --- | --- |");
    for stretch in 1..=STRETCHES {
        let mut times = Vec::new();
        for _ in 0..args.turns / STRETCHES {
            let began = Instant::now();
            if player::take_turn(&mut ask, &sentences, Some(&args.avoid), &mut random)? {
                return Err("the game ended; see --avoid".into());
            }
            times.push(began.elapsed());
        }
        let memory = resident_megabytes(std::process::id()).map_or("unknown".into(), |it| format!("{it:.1} MB"));
        let facts = player::call(&mut ask, "state", json!({}))?["facts"].as_array().map_or(0, Vec::len);
        let (turns, median, high) = (stretch * times.len(), percentile(&mut times, 0.5), percentile(&mut times, 0.99));
        println!("| {turns} | {median:.2} ms | {high:.2} ms | {facts} | {memory} |");
    }
    Ok(())
}
