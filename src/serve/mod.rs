//! How does a game engine reach it? JSON-RPC 2.0, one object a line or a WebSocket message.

mod error;
mod hearing;
mod methods;
mod rpc;
#[cfg(feature = "websocket")]
mod websocket;

pub use methods::Server;
#[cfg(feature = "websocket")]
pub use websocket::{Admission, serve_websocket};

use std::io::{self, BufRead, Read, Write};

/// The version of the protocol.
pub const PROTOCOL: u32 = 1;
/// The most bytes in one request: room for a minute of sound at 48 kHz, or for any saved game.
pub const MAX_REQUEST_BYTES: usize = 8 << 20;

/// Answers each line of `input` on `output` until the input ends.
pub fn serve_lines(server: &mut Server, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    while input.by_ref().take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line)? > 0 {
        let reply = if line.len() > MAX_REQUEST_BYTES {
            if !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            Some(rpc::refuse(&error::RpcError::TooLarge))
        } else if line.trim_ascii().is_empty() {
            None
        } else {
            server.answer(&line)
        };
        if let Some(mut reply) = reply {
            reply.push('\n');
            output.write_all(reply.as_bytes())?;
            output.flush()?;
        }
        line.clear();
    }
    Ok(())
}
