//! The protocol's methods, each a thin call on the session.

use super::PROTOCOL;
use super::error::RpcError;
use crate::compile::Compiled;
use crate::moves::{Action, Heard, Meaning, Move};
use crate::record::{DataFile, Origin, Speech};
use crate::session::{Session, SessionError, Settings};
use crate::speech::{self, Engine, Transcriber};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json, to_string};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// One caller's end of the protocol: a scenario, and the game being played in it.
pub struct Server {
    compiled: Arc<Compiled>,
    engine: Engine,
    /// Loaded by the first request with audio, so that typing needs no model.
    transcriber: Option<Box<dyn Transcriber>>,
    data: Option<DataFile>,
    session: Option<Session>,
}

#[derive(Deserialize)]
struct Hear {
    alternatives: Option<Vec<String>>,
    audio: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Choose {
    rank: usize,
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
}

impl Server {
    /// A server with no game started.
    pub fn new(compiled: Arc<Compiled>, engine: Engine) -> Self {
        Self { compiled, engine, transcriber: None, data: None, session: None }
    }

    /// Records every game to a data file, whose past choices then sway the menus.
    pub fn record_to(&mut self, file: DataFile) {
        self.data = Some(file);
    }

    /// Runs a method, and gives its result as JSON.
    pub(super) fn call(&mut self, method: &str, params: Value) -> Result<String, RpcError> {
        let moves = match method {
            "start" => self.start(parse(params)?)?,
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
        Ok(to_string(&Moves { moves: wire.collect(), over: session.is_over() })?)
    }

    fn start(&mut self, settings: Settings) -> Result<Vec<Move>, SessionError> {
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
                let (heard, speech) = self.heard(parse(params)?)?;
                to_string(&self.session()?.hear_speech(heard, speech, None)?)?
            }
            "more" => to_string(&self.session()?.more()?)?,
            "cancel" => self.session()?.cancel().map(|()| "{}".into())?,
            "flag" => self.session()?.flag(&parse::<Flag>(params)?.ranks).map(|()| "{}".into())?,
            "actions" => json!({"actions": self.session()?.actions()}).to_string(),
            "state" => self.state().to_string(),
            _ => return Err(RpcError::Method(method.chars().take(100).collect())),
        })
    }

    fn session(&mut self) -> Result<&mut Session, RpcError> {
        self.session.as_mut().ok_or(RpcError::NotStarted)
    }

    fn heard(&mut self, params: Hear) -> Result<(Heard, Option<Speech>), RpcError> {
        match (params.alternatives, params.audio) {
            (Some(alternatives), None) => Ok((alternatives.into(), None)),
            (None, Some(path)) => {
                let samples = speech::audio::read_wav(&path)?;
                let transcriber = match &mut self.transcriber {
                    Some(transcriber) => transcriber,
                    empty => empty.insert(speech::open(self.engine, &self.compiled.sentences())?),
                };
                let began = Instant::now();
                let heard = transcriber.transcribe(&samples)?;
                let duration = Duration::from_secs(samples.len() as u64) / speech::SAMPLE_RATE;
                Ok((heard, Some(Speech { engine: transcriber.name().into(), duration, latency: began.elapsed() })))
            }
            _ => Err(RpcError::Params("give either `alternatives` or `audio`".into())),
        }
    }

    fn state(&self) -> Value {
        let session = self.session.as_ref();
        let (inspection, world) = (session.map(Session::inspect), session.map(Session::world));
        json!({
            "version": PROTOCOL,
            "scenario": self.compiled.header().name,
            "events": inspection.as_ref().map_or(&[][..], |it| &it.events),
            "plan": inspection.as_ref().and_then(|it| it.plan.as_ref()),
            "facts": world.map(|world| world.facts().paths()).unwrap_or_default(),
            "hint": world.and_then(|world| world.hint()),
            "summary": world.and_then(|world| world.summary()),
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
