//! Many games at once, each timing every request from its sending to its reply.

use super::{Outcome, percentile, player, resident_megabytes};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{sync::Barrier, thread};
use tableside::{Compiled, speech::Sentence};

#[derive(clap::Args)]
pub struct Args {
    /// How many games at once
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=256))]
    games: u64,
    /// For how long
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: u64,
    /// The mean pause between a player's turns; a person takes five seconds or more
    #[arg(long, default_value_t = 2000)]
    pause_ms: u64,
}

struct Served(Child);

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn run(args: &Args) -> Outcome {
    let sentences = Compiled::open(None)?.sentences();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tableside"));
    let mut server = Served(command.args(["serve", "--listen", "0"]).stderr(Stdio::piped()).spawn()?);
    let mut line = String::new();
    BufReader::new(server.0.stderr.as_mut().ok_or("no standard error")?).read_line(&mut line)?;
    let address = line.trim().strip_prefix("listening on ws://").ok_or(line.as_str())?;

    let streams = (0..args.games).map(|_| {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(30)))?;
        Ok(tungstenite::client(format!("ws://{address}"), stream).map_err(|error| error.to_string())?.0)
    });
    let sockets = streams.collect::<Outcome<Vec<_>>>()?;
    let (everybody, sentences) = (&Barrier::new(sockets.len()), &sentences);
    let (games, memory) = thread::scope(|scope| {
        let start = |(seed, socket)| scope.spawn(move || play(socket, seed, everybody, sentences, args));
        let threads: Vec<_> = (0..).zip(sockets).map(start).collect();
        thread::sleep(Duration::from_secs(args.seconds).mul_f32(0.9));
        let memory = resident_megabytes(server.0.id());
        let games = threads.into_iter().map(|thread| thread.join().map_err(|_| "a player panicked")?);
        (games.collect::<Outcome<Vec<_>>>(), memory)
    });

    let mut games = games?;
    let worst = games.iter_mut().map(|times| percentile(times, 0.99)).fold(0.0, f64::max);
    let mut all = games.concat();
    println!("| games | pause | requests a second | median | 99th percentile | in the worst game | server memory |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let (rate, median, high) = (all.len() as u64 / args.seconds, percentile(&mut all, 0.5), percentile(&mut all, 0.99));
    let memory = memory.map_or("unknown".into(), |megabytes| format!("{megabytes:.0} MB"));
    let Args { games, pause_ms, .. } = args;
    println!("| {games} | {pause_ms} ms | {rate} | {median:.1} ms | {high:.1} ms | {worst:.1} ms | {memory} |");
    Ok(())
}

fn play(
    mut socket: tungstenite::WebSocket<TcpStream>,
    seed: u64,
    everybody: &Barrier,
    sentences: &[Sentence],
    args: &Args,
) -> Outcome<Vec<Duration>> {
    let (mut times, mut random, mut is_over) = (Vec::new(), fastrand::Rng::with_seed(seed), true);
    let mut ask = |request: &str| {
        let sent = Instant::now();
        socket.send(request.into())?;
        let reply = socket.read()?.into_text()?;
        times.push(sent.elapsed());
        Ok(reply.as_str().to_owned())
    };
    everybody.wait();
    let end = Instant::now() + Duration::from_secs(args.seconds);
    loop {
        thread::sleep(Duration::from_millis(random.u64(..=2 * args.pause_ms.min(10_000))));
        if Instant::now() >= end {
            return Ok(times);
        }
        if is_over {
            player::call(&mut ask, "start", json!({"seed": random.u32(..)}))?;
        }
        is_over = player::take_turn(&mut ask, sentences, None, &mut random)?;
    }
}
