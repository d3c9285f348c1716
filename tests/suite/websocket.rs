//! `serve --listen`, on loopback.

use crate::support::protocol::{Caller, in_project, program, request};
use crate::support::{run, screen::Running, speech, wait_for};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use tableside::serve::MAX_REQUEST_BYTES;
use tableside::speech::models::{Store, ensure};
use tungstenite::{ClientRequestBuilder, Error, HandshakeError, Message, WebSocket};

struct Listening {
    _process: Running,
    address: String,
    _folder: tempfile::TempDir,
}

impl Listening {
    fn start(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = program(folder.path());
        command.env("TABLESIDE_MODELS", Store::user().folder());
        command.arg("serve").arg(in_project("corpus/ferry")).args(["--listen", "0"]).args(arguments);
        let (mut process, mut line) = (command.stderr(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("listening on ws://").expect(&line).to_owned();
        Self { _process: Running(process), address, _folder: folder }
    }

    /// A connection, or the status with which it was refused.
    fn connect(&self, origin: Option<&str>) -> Result<WebSocket<TcpStream>, u16> {
        let bare = ClientRequestBuilder::new(format!("ws://{}", self.address).parse().unwrap());
        let request = origin.into_iter().fold(bare, |request, origin| request.with_header("Origin", origin));
        match tungstenite::client(request, TcpStream::connect(&self.address).unwrap()) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
            Err(other) => panic!("{other}"),
        }
    }

    fn game(&self) -> WebSocket<TcpStream> {
        let mut socket = self.connect(None).unwrap();
        socket.call("start", json!({}));
        socket
    }
}

impl Caller for WebSocket<TcpStream> {
    fn send(&mut self, message: &str) -> Value {
        WebSocket::send(self, message.into()).unwrap();
        serde_json::from_str(self.read().unwrap().to_text().unwrap()).unwrap()
    }
}

#[test]
fn each_connection_has_its_own_game_on_loopback() {
    let server = Listening::start(&["--data", "games.db"]);
    assert!(server.address.starts_with("127.0.0.1:"));
    let (mut first, mut second) = (server.game(), server.game());
    TcpStream::connect(&server.address).unwrap().write_all(b"not a handshake\r\n\r\n").unwrap();
    first.say("a ticket to the lighthouse");
    assert_eq!(second.say("when do we leave")[0]["meaning"], "ticket_first");
    assert_eq!(first.say("when do we leave")[0]["meaning"], "tell_time");
}

#[test]
fn only_the_pages_that_were_named_may_connect() {
    assert_eq!(Listening::start(&[]).connect(Some("http://localhost")).err(), Some(403));
    let server = Listening::start(&["--allow-origin", "https://Game.example/"]);
    assert!(server.connect(Some("https://game.example")).is_ok());
    for origin in ["http://game.example", "https://game.example:8443", "https://game.example.test", "null"] {
        assert_eq!(server.connect(Some(origin)).err(), Some(403), "{origin}");
    }
}

#[test]
fn a_full_server_says_so_until_somebody_leaves() {
    let server = Listening::start(&["--max-connections", "2"]);
    let (mut first, second) = (server.game(), server.game());
    assert_eq!(server.connect(None).err(), Some(503));
    first.call("wait", json!({}));
    drop(second);
    wait_for("a free place", || server.connect(None).ok());
}

#[test]
fn an_oversized_message_ends_only_its_own_connection() {
    let server = Listening::start(&[]);
    let (mut greedy, mut other) = (server.game(), server.game());
    let reply = Caller::send(&mut greedy, &request("hear", json!({"samples": "A".repeat(MAX_REQUEST_BYTES)})));
    assert_eq!(reply["error"]["code"], -32600);
    assert!(matches!(greedy.read(), Ok(Message::Close(Some(frame))) if u16::from(frame.code) == 1009));
    other.call("wait", json!({}));
}

#[test]
fn sound_comes_as_samples_and_never_from_a_path() {
    ensure("whisper-base").unwrap();
    let (server, file) = (Listening::start(&["--engine", "whisper"]), tempfile::NamedTempFile::new().unwrap());
    let (mut game, sound) = (server.game(), speech::english("When do we leave?"));
    tableside::speech::audio::write_wav(file.path(), &sound).unwrap();
    assert_eq!(game.refusal("hear", json!({"audio": file.path()})), -32602);

    // Each sample six times over is the same sound at 48 kHz in stereo.
    let bytes: Vec<_> = sound.iter().flat_map(|sample| ((sample * 32_767.0) as i16).to_le_bytes().repeat(6)).collect();
    let page = game.call("hear", json!({"samples": BASE64_STANDARD.encode(bytes), "rate": 48_000, "channels": 2}));
    assert_eq!(page["options"][0]["meaning"], "ask_time", "{page}");
}

#[test]
fn the_godot_example_plays_a_game() {
    let (server, home) = (Listening::start(&[]), tempfile::tempdir().unwrap());
    let mut godot = Command::new("timeout");
    godot.args(["60", "godot3-server", "--path"]).arg(in_project("examples/godot")).env("HOME", home.path());
    godot.arg(format!("--server=ws://{}", server.address)).args(["--say=a ticket to the abbey", "--say=goodbye"]);
    let transcript = run(&mut godot);
    assert!(transcript.lines().any(|line| line.starts_with("ferryman:") && line.contains("monastery")), "{transcript}");
    assert!(transcript.contains("The end."), "{transcript}");
}
