use super::Outcome;
use crate::compile::Compiled;
use crate::serve::{Server, serve_lines};
use crate::speech::Engine;
use std::io::{stdin, stdout};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The scenario's folder [default: the built-in one]
    scenario: Option<PathBuf>,
    /// The speech recogniser, for requests with audio
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
}

pub fn run(args: Args) -> Outcome {
    let mut server = Server::new(Compiled::open(args.scenario.as_deref())?, args.engine);
    Ok(serve_lines(&mut server, stdin().lock(), stdout().lock())?)
}
