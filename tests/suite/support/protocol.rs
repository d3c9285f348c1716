//! Scenarios, and callers of the protocol.

use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use tableside::{Compiled, Sources, serve::Server, speech::Engine};

/// The scenario that the author's guide makes.
pub fn ferry() -> Arc<Compiled> {
    static COMPILED: LazyLock<Arc<Compiled>> =
        LazyLock::new(|| Compiled::new(&Sources::from_folder(&in_project("corpus/ferry")).unwrap()).unwrap());
    COMPILED.clone()
}

/// A path within the project.
pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The program, working in `folder` and keeping all its own files there.
pub fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tableside"));
    command.current_dir(folder).env("TABLESIDE_HOME", folder.join("home")).env_remove("TABLESIDE_MODELS");
    command
}

/// The text of a request.
pub fn request(method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}

/// Either end of the protocol's transports.
pub trait Caller {
    /// The reply to a message.
    fn send(&mut self, message: &str) -> Value;

    /// The result of a request that must succeed.
    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.send(&request(method, params));
        assert!(reply.get("error").is_none(), "{method}: {reply}");
        reply["result"].take()
    }

    /// The error code of a request that must fail.
    fn refusal(&mut self, method: &str, params: Value) -> i64 {
        let reply = self.send(&request(method, params));
        reply["error"]["code"].as_i64().unwrap_or_else(|| panic!("{method} was not refused: {reply}"))
    }

    /// Types a line and takes the first option; gives the moves in reply.
    fn say(&mut self, line: &str) -> Value {
        self.call("hear", json!({"alternatives": [line]}));
        self.call("choose", json!({"rank": 1}))["moves"].take()
    }
}

impl Caller for Server {
    fn send(&mut self, message: &str) -> Value {
        serde_json::from_str(&self.answer(message.as_bytes()).unwrap()).unwrap()
    }
}

/// A server with a game started.
pub fn started(compiled: Arc<Compiled>, settings: Value) -> Server {
    let mut server = Server::new(compiled, Engine::default());
    server.call("start", settings);
    server
}
