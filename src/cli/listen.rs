//! `tableside serve --listen`.

use super::Outcome;
use crate::serve::{Admission, Server, serve_websocket};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};

#[derive(clap::Args)]
#[group(id = "network")]
pub struct Args {
    /// Serve over WebSocket instead, a game for each connection. A port alone is on this machine only
    #[arg(long, value_name = "[HOST:]PORT")]
    listen: Option<String>,
    /// Let web pages from this origin connect, as in https://example.org; may be repeated
    #[arg(long, value_name = "ORIGIN", requires = "listen")]
    allow_origin: Vec<String>,
    /// The most connections at once
    #[arg(long, value_name = "N", requires = "listen", default_value_t = Admission::default().max_connections)]
    max_connections: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on `{0}`: {1}")]
struct ListenError(String, io::Error);

/// Serves for ever if an address was given, and otherwise returns.
pub fn run_if_asked(args: Args, model: &Server) -> Outcome {
    let Some(address) = args.listen else { return Ok(()) };
    let bound = match address.trim_start_matches(':').parse::<u16>() {
        Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
        Err(_) => TcpListener::bind(&address),
    };
    let listener = bound.map_err(|cause| ListenError(address, cause))?;
    let address = listener.local_addr()?;
    writeln!(io::stderr(), "listening on ws://{address}")?;
    if !address.ip().is_loopback() {
        writeln!(io::stderr(), "other machines can connect, with no password and no encryption")?;
    }
    serve_websocket(model, &listener, Admission { origins: args.allow_origin, max_connections: args.max_connections })
}
