//! A tiny scenario of talk only, quick to compile, and a folder to record its games in.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};
use tableside::compile::Compiled;
use tableside::record::{DataFile, Origin};
use tableside::scenario::Sources;
use tableside::session::{Session, Settings};

const FILES: [(&str, &str); 2] = [
    ("scenario.toml", "format = 1\nname = \"Ticket desk\"\nplayer = \"traveller\"\nnpc = \"clerk\"\n"),
    (
        "logs/one.csv",
        "actor,say,meaning
traveller,Good morning.,greet
clerk,Morning.,greet
traveller,A ticket to the coast please.,buy_ticket
clerk,Here you are.,hand_over
traveller,How much does it cost?,ask_price
clerk,It is free today.,tell_price
traveller,When does the train leave?,ask_time
clerk,At noon.,tell_time
traveller,Which platform is it?,ask_platform
clerk,The far one.,tell_platform
traveller,Can I bring my bicycle?,ask_bicycle
clerk,Of course.,allow
traveller,Thank you very much.,thank
clerk,My pleasure.,welcome
traveller,Goodbye.,part
clerk,Safe journey.,part
",
    ),
];

/// The scenario, compiled.
pub fn compiled() -> Arc<Compiled> {
    static COMPILED: LazyLock<Arc<Compiled>> = LazyLock::new(|| Compiled::new(&Sources::from_texts(FILES)).unwrap());
    COMPILED.clone()
}

/// A temporary folder with the scenario in it, which is also the program's home.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir_all(desk.path("desk/logs")).unwrap();
        FILES.iter().for_each(|(name, text)| std::fs::write(desk.path("desk").join(name), text).unwrap());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The data file called `data`.
    pub fn file(&self) -> DataFile {
        DataFile::open(&self.path("data")).unwrap()
    }

    /// A game that is recorded to that file.
    pub fn game(&self, settings: Settings, origin: Origin) -> Session {
        let mut session = Session::new(compiled(), settings);
        session.record_to(&self.file(), origin).unwrap();
        session
    }

    /// Any program, run in the folder.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("TABLESIDE_HOME", self.path("home"));
        command
    }

    /// The program, with arguments that have no spaces in them.
    pub fn tableside(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_tableside"));
        command.args(arguments.split(' '));
        command
    }

    /// What a command reports as JSON.
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&super::run(self.tableside(arguments).arg("--json"))).unwrap()
    }

    /// What a command that must fail says.
    pub fn refusal(&self, arguments: &str) -> String {
        let output = self.tableside(arguments).output().unwrap();
        assert!(!output.status.success(), "{arguments} succeeded");
        String::from_utf8(output.stderr).unwrap()
    }
}

/// The caller's end of a running `serve`.
pub struct Client(ChildStdin, BufReader<ChildStdout>);

impl Client {
    pub fn start(command: &mut Command) -> (Child, Self) {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let client = Self(child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        (child, client)
    }

    /// The whole reply; `None` if the program died first.
    pub fn call(&mut self, method: &str, params: Value) -> Option<Value> {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.0.write_all(format!("{request}\n").as_bytes()).ok()?;
        let mut line = String::new();
        self.1.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }

    /// The result of a request that must not be refused; `None` if the program died first.
    pub fn ask(&mut self, method: &str, params: Value) -> Option<Value> {
        let reply = self.call(method, params)?;
        Some(reply.get("result").unwrap_or_else(|| panic!("{method} was refused: {reply}")).clone())
    }
}
