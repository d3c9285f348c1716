use super::Outcome;
use crate::compile::Compiled;
use crate::record::DataFile;
use crate::serve::{Server, serve_lines};
use crate::speech::Engine;
use std::io::{stdin, stdout};
use std::path::PathBuf;

const EXAMPLES: &str = r#"Examples:
  echo '{"jsonrpc":"2.0","id":1,"method":"start"}' | tableside serve
  tableside serve ferry --listen 8765
  tableside serve --listen 8765 --allow-origin http://localhost:8000"#;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The scenario's folder [default: the built-in one]
    scenario: Option<PathBuf>,
    /// The speech recogniser, for requests with audio
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Record every game to this file, and let the choices in it sway later menus
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[cfg(feature = "websocket")]
    #[command(flatten)]
    listen: super::listen::Args,
}

pub fn run(args: Args) -> Outcome {
    let mut server = Server::new(Compiled::open(args.scenario.as_deref())?, args.engine);
    if let Some(path) = &args.data {
        server.record_to(DataFile::open(path)?);
    }
    #[cfg(feature = "websocket")]
    super::listen::run_if_asked(args.listen, &server)?;
    Ok(serve_lines(&mut server, stdin().lock(), stdout().lock())?)
}
