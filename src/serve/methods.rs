//! The protocol's methods, each a thin call on the session.

use super::PROTOCOL;
use super::error::RpcError;
use super::hearing::Hearing;
use crate::compile::Compiled;
use crate::moves::{Action, Meaning, Move};
use crate::record::{DataFile, Origin};
use crate::session::{SavedGame, Session, SessionError, Settings};
use crate::speech::Engine;
use crate::tasks::{TaskError, Tasks};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json, to_string};
use std::sync::Arc;

/// One caller's end of the protocol: a scenario, and the game being played in it.
pub struct Server {
    compiled: Arc<Compiled>,
    hearing: Hearing,
    data: Option<DataFile>,
    session: Option<Session>,
}

#[derive(Deserialize)]
struct Load {
    game: Value,
    #[serde(default)]
    accept_edits: bool,
}

#[derive(Deserialize)]
struct Choose {
    rank: usize,
}

#[derive(Deserialize)]
struct Complete {
    text: String,
}

#[derive(Deserialize)]
struct Flag {
    ranks: Vec<usize>,
}

#[derive(Deserialize)]
struct Deed {
    #[serde(rename = "do")]
    action: Action,
}

/// A move without its empty fields.
#[derive(Serialize)]
struct WireMove<'a> {
    actor: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    say: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    meaning: Option<&'a Meaning>,
    #[serde(rename = "do", skip_serializing_if = "Option::is_none")]
    action: Option<&'a Action>,
}

#[derive(Serialize)]
struct Moves<'a> {
    moves: Vec<WireMove<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    over: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<TaskError>,
}

impl Server {
    /// A server with no game started.
    pub fn new(compiled: Arc<Compiled>, engine: Engine) -> Self {
        Self { compiled, hearing: Hearing::new(engine), data: None, session: None }
    }

    /// A server like this one with no game started, which shares its recogniser and reads no file for its caller.
    #[cfg(feature = "websocket")]
    pub(super) fn for_connection(&self) -> Self {
        let (compiled, data) = (Arc::clone(&self.compiled), self.data.clone());
        Self { compiled, hearing: self.hearing.for_stranger(), data, session: None }
    }

    /// Records every game to a data file, whose past choices then sway the menus.
    pub fn record_to(&mut self, file: DataFile) {
        self.data = Some(file);
    }

    /// Runs a method, and gives its result as JSON.
    pub(super) fn call(&mut self, method: &str, params: Value) -> Result<String, RpcError> {
        let moves = match method {
            "start" => self.start(parse(params)?)?,
            "load" => self.load(parse(params)?)?,
            "observe" => self.play(|session| Ok(session.observe(observed(parse(params)?)?)?))?,
            "choose" => self.play(|session| Ok(session.choose(parse::<Choose>(params)?.rank)?))?,
            "act" => self.play(|session| Ok(session.act(&parse::<Deed>(params)?.action)?))?,
            "wait" => self.play(|session| Ok(session.wait()?))?,
            "failed" => self.play(|session| Ok(session.failed(&parse::<Deed>(params)?.action)?))?,
            _ => return self.call_without_moves(method, params),
        };
        let session = self.session()?;
        let wire = moves.iter().map(|it| WireMove {
            actor: &it.actor,
            say: it.say.as_deref(),
            meaning: it.meaning.as_ref(),
            action: it.action.as_ref(),
        });
        Ok(to_string(&Moves { moves: wire.collect(), over: session.is_over(), errors: session.new_task_errors() })?)
    }

    fn start(&mut self, settings: Settings) -> Result<Vec<Move>, SessionError> {
        settings.check(&self.compiled)?;
        let mut session = Session::new(Arc::clone(&self.compiled), settings);
        if let Some(file) = &self.data {
            session.record_to(file, Origin::default())?;
        }
        let moves = session.drain()?;
        self.session = Some(session);
        Ok(moves)
    }

    /// A request and the moves that answer it are recorded together, so an error means that none of it happened.
    fn play<T>(&mut self, request: impl FnOnce(&mut Session) -> Result<T, RpcError>) -> Result<Vec<Move>, RpcError> {
        self.session()?.atomically(|session| {
            request(session)?;
            Ok(session.drain()?)
        })
    }

    fn call_without_moves(&mut self, method: &str, params: Value) -> Result<String, RpcError> {
        Ok(match method {
            "hear" => {
                self.session()?;
                let (heard, speech) = self.hearing.heard(parse(params)?, &self.compiled)?;
                to_string(&self.session()?.hear_speech(heard, speech, None)?)?
            }
            "more" => to_string(&self.session()?.more()?)?,
            "cancel" => self.session()?.cancel().map(|()| "{}".into())?,
            "flag" => self.session()?.flag(&parse::<Flag>(params)?.ranks).map(|()| "{}".into())?,
            "complete" => {
                let completions = self.session()?.complete(&parse::<Complete>(params)?.text);
                json!({"completions": Vec::from_iter(completions.into_iter().map(|it| it.text))}).to_string()
            }
            "actions" => json!({"actions": self.session()?.actions()}).to_string(),
            "save" => format!(r#"{{"game":{}}}"#, self.session()?.save().to_json()?),
            "log" => {
                let mut csv = Vec::new();
                self.session()?.log("game").write(&mut csv).map_err(serde_json::Error::io)?;
                json!({"csv": String::from_utf8_lossy(&csv)}).to_string()
            }
            "state" => self.state().to_string(),
            _ => return Err(RpcError::Method(method.chars().take(100).collect())),
        })
    }

    fn session(&mut self) -> Result<&mut Session, RpcError> {
        self.session.as_mut().ok_or(RpcError::NotStarted)
    }

    fn load(&mut self, params: Load) -> Result<Vec<Move>, RpcError> {
        let saved = SavedGame::from_value(&params.game)?;
        let saved = if params.accept_edits { saved.accept_edits(&self.compiled) } else { saved };
        let mut session = Session::load_recording(Arc::clone(&self.compiled), saved, self.data.as_ref())?;
        let moves = session.drain()?;
        self.session = Some(session);
        Ok(moves)
    }

    fn state(&self) -> Value {
        let session = self.session.as_ref();
        let (inspection, world) = (session.map(Session::inspect), session.map(Session::world));
        json!({
            "version": PROTOCOL,
            "scenario": self.compiled.header().name,
            "events": inspection.as_ref().map_or(&[][..], |it| &it.events),
            "plan": inspection.as_ref().and_then(|it| it.plan.as_ref()),
            "tasks": session.and_then(Session::tasks).map(Tasks::history).map(|it| json!({"history": it, "text": it.to_string()})),
            "facts": world.map(|world| world.facts().paths()).unwrap_or_default(),
            "hint": world.and_then(|world| world.hint()),
            "summary": world.and_then(|world| world.summary()),
            "story": inspection.as_ref().and_then(|it| it.story.as_ref()),
            "ending": session.filter(|it| it.is_over()).and_then(Session::ending),
            "over": session.is_some_and(Session::is_over),
        })
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, RpcError> {
    serde_json::from_value(params).map_err(|error| RpcError::Params(error.to_string()))
}

fn observed(played: Move) -> Result<Move, RpcError> {
    if played.actor.trim().is_empty() || played.say.is_none() && played.action.is_none() && played.meaning.is_none() {
        return Err(RpcError::Params("a move needs an `actor` and one of `say`, `meaning` and `do`".into()));
    }
    Ok(played)
}
