//! The protocol over WebSocket: a thread and a game for each connection.

use super::error::RpcError;
use super::{MAX_REQUEST_BYTES, Server, rpc};
use std::io::{self, ErrorKind, Read};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{thread, time::Duration};
use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tungstenite::http::{StatusCode, header::ORIGIN};
use tungstenite::protocol::{CloseFrame, WebSocketConfig, frame::coding::CloseCode};
use tungstenite::{Error, Message, WebSocket};

/// How long a caller may keep the server waiting in the handshake, or leave a reply unread.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a connection may be quiet before it is pinged.
const PING_AFTER: Duration = Duration::from_secs(60);
/// After this many pings in a row go unanswered, the caller is taken to be gone.
const MAX_PINGS: u32 = 30;
/// How many callers past the limit may be waiting to be told so. Further ones are dropped.
const MAX_TURNED_AWAY: usize = 16;
/// Only sound and long saved games come to more bytes than this.
const LARGE_REQUEST: usize = 64 << 10;

/// Who may connect.
#[derive(Clone, Debug)]
pub struct Admission {
    /// The web pages that may, as in `https://example.org`. A caller that names no origin is not a page, and may.
    pub origins: Vec<String>,
    /// The most connections at once.
    pub max_connections: usize,
}

impl Default for Admission {
    fn default() -> Self {
        Self { origins: Vec::new(), max_connections: 256 }
    }
}

/// Serves every caller with a server like `model`, for as long as the process lives.
pub fn serve_websocket(model: &Server, listener: &TcpListener, admission: Admission) -> ! {
    let admission = Arc::new(admission);
    let (playing, turned_away) = (Arc::default(), Arc::default());
    loop {
        let Ok((stream, _)) = listener.accept() else {
            // Most likely the process is out of file handles, until somebody leaves.
            thread::sleep(Duration::from_millis(50));
            continue;
        };
        let (seat, is_full) = match Seat::take(&playing, admission.max_connections) {
            None => (Seat::take(&turned_away, MAX_TURNED_AWAY), true),
            seat => (seat, false),
        };
        let Some(seat) = seat else { continue };
        let (server, gate) = (model.for_connection(), Gate { admission: Arc::clone(&admission), is_full });
        // A thread that cannot be had, like a connection that fails, concerns only its caller.
        let _ = thread::Builder::new().spawn(move || {
            let _seat = seat;
            let _ = converse(server, stream, gate);
        });
    }
}

/// One of a limited number of places, given back when dropped.
struct Seat(Arc<AtomicUsize>);

impl Seat {
    /// Only the accepting thread takes seats, so the count cannot rise between the look and the step.
    fn take(taken: &Arc<AtomicUsize>, most: usize) -> Option<Self> {
        (taken.load(Ordering::Relaxed) < most).then(|| {
            taken.fetch_add(1, Ordering::Relaxed);
            Self(Arc::clone(taken))
        })
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

struct Gate {
    admission: Arc<Admission>,
    is_full: bool,
}

impl Callback for Gate {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let is_given = |origin: &[u8]| {
            self.admission.origins.iter().any(|it| it.trim_end_matches('/').as_bytes().eq_ignore_ascii_case(origin))
        };
        let (status, why) = if !request.headers().get_all(ORIGIN).iter().all(|origin| is_given(origin.as_bytes())) {
            (StatusCode::FORBIDDEN, "This origin may not connect; name it with --allow-origin.\n")
        } else if self.is_full {
            (StatusCode::SERVICE_UNAVAILABLE, "The server is full; see --max-connections.\n")
        } else {
            return Ok(response);
        };
        let mut refusal = ErrorResponse::new(Some(why.into()));
        *refusal.status_mut() = status;
        Err(refusal)
    }
}

fn converse(mut server: Server, stream: TcpStream, gate: Gate) -> Result<(), Error> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let limit = Some(MAX_REQUEST_BYTES);
    let config = WebSocketConfig::default().read_buffer_size(16 << 10).max_message_size(limit).max_frame_size(limit);
    let Ok(mut socket) = tungstenite::accept_hdr_with_config(stream, gate, Some(config)) else { return Ok(()) };
    socket.get_ref().set_read_timeout(Some(PING_AFTER))?;
    let mut pings = 0;
    while pings <= MAX_PINGS {
        match socket.read() {
            Ok(message) => {
                pings = 0;
                let is_request = message.is_text() || message.is_binary();
                if let Some(reply) = is_request.then(|| answer(&mut server, &message.into_data())).flatten() {
                    socket.send(Message::text(reply))?;
                }
            }
            Err(Error::Io(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                pings += 1;
                socket.send(Message::Ping(Vec::new().into()))?;
            }
            Err(Error::Capacity(_)) => return refuse_oversized(socket),
            Err(error) => return Err(error),
        }
    }
    socket.close(Some(CloseFrame { code: CloseCode::Away, reason: "no answer to pings".into() }))
}

/// Parsed JSON can take a hundred times its size in memory, so large requests take turns.
fn answer(server: &mut Server, request: &[u8]) -> Option<String> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = (request.len() > LARGE_REQUEST).then(|| TURN.lock());
    server.answer(request)
}

/// The rest of the message cannot be told from what follows it, so the connection ends.
fn refuse_oversized(mut socket: WebSocket<TcpStream>) -> Result<(), Error> {
    socket.send(Message::text(rpc::refuse(&RpcError::TooLarge)))?;
    socket.close(Some(CloseFrame { code: CloseCode::Size, reason: RpcError::TooLarge.to_string().into() }))?;
    let stream = socket.get_ref();
    stream.shutdown(Shutdown::Write)?;
    // Closing with input unread would reset the connection, and the caller would never see why.
    stream.set_read_timeout(Some(PATIENCE))?;
    io::copy(&mut stream.take(8 * MAX_REQUEST_BYTES as u64), &mut io::sink())?;
    Ok(())
}
