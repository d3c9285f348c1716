//! The scripts of one game.

mod code;
mod engine;
mod host;

pub(super) use code::{Code, literal, split_name};

use super::error::{Place, Problem, TaskError};
use super::value::Value;
use crate::moves::Name;
use crate::world::World;
use code::Purpose;
use engine::Engine;
use host::{Answer, Host};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The most errors that one game keeps.
const MAX_ERRORS: usize = 100;

/// What a script finds under a name that begins with `$`.
#[derive(Clone, Debug)]
pub(super) enum Variable {
    Value(Value),
    /// A task's slots.
    Record(Vec<(Name, Value)>),
    /// Which repetition a plan is, and each of its ancestors.
    Plan(Vec<usize>),
}

/// Variables by their names, without the `$`.
pub(super) type Scope = Vec<(Name, Variable)>;

/// What came of a script.
pub(super) struct Reply {
    pub value: Value,
    /// What `$this` holds afterwards, unless the script was a mere query.
    pub this: Vec<(Name, Value)>,
}

/// A run that left its mark on the engine, with all that is needed to repeat it.
#[derive(Debug)]
struct Run {
    code: Arc<Code>,
    scope: Scope,
    answers: Vec<Answer>,
}

/// Runs scripts. An engine cannot be copied, so a clone makes its own when it needs one, and repeats the journal.
#[derive(Debug)]
pub(super) struct Scripts {
    engine: Option<Engine>,
    host: Arc<Mutex<Host>>,
    journal: Vec<Arc<Run>>,
    /// Initialisation scripts that have not been needed yet.
    waiting: Vec<Arc<Code>>,
    /// How many objects the engine has handed out.
    objects: usize,
    /// Scripts that ran out of time or memory.
    banned: Vec<Arc<Code>>,
    errors: Vec<TaskError>,
}

impl Clone for Scripts {
    fn clone(&self) -> Self {
        Self {
            engine: None,
            host: Arc::new(Mutex::new(self.host().clone())),
            journal: self.journal.clone(),
            waiting: self.waiting.clone(),
            objects: self.objects,
            banned: self.banned.clone(),
            errors: self.errors.clone(),
        }
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The syntax errors in some scripts, none of which is run.
pub(super) fn syntax_errors(codes: &[Arc<Code>]) -> Vec<TaskError> {
    let Some(first) = codes.first() else { return Vec::new() };
    match Engine::bare() {
        Ok(engine) => codes.iter().filter_map(|code| engine.syntax_error(code)).collect(),
        Err(problem) => vec![problem.at(&first.place)],
    }
}

impl Scripts {
    pub fn new(world: World, seed: u64) -> Self {
        Self {
            engine: None,
            host: Arc::new(Mutex::new(Host::new(world, seed))),
            journal: Vec::new(),
            waiting: Vec::new(),
            objects: 0,
            banned: Vec::new(),
            errors: Vec::new(),
        }
    }

    pub fn host(&self) -> MutexGuard<'_, Host> {
        lock(&self.host)
    }

    /// Queues initialisation scripts. They wait for the first other script, unless one may add a goal.
    pub fn initialise(&mut self, codes: &[Arc<Code>]) {
        self.waiting.extend_from_slice(codes);
        if codes.iter().any(|code| code.adds_goals()) {
            self.catch_up();
        }
    }

    /// A new move begins, and with it the scripts' time.
    pub fn begin_move(&self) {
        self.engine.iter().for_each(Engine::refill);
    }

    /// Runs a script; `None` if it failed, which is noted among the errors.
    pub fn run(&mut self, code: &Arc<Code>, scope: Scope) -> Option<Reply> {
        self.catch_up();
        if self.banned.iter().any(|banned| banned.place == code.place && banned.source == code.source) {
            return None;
        }
        self.host().may_change_facts = code.purpose == Purpose::Effect;
        let mut result = self.engine().map_err(|problem| problem.at(&code.place)).and_then(|it| it.run(code, &scope));
        if self.host().is_overworked() {
            result = Err(Problem::OutOfTime.at(&code.place));
        }
        let answers = std::mem::take(&mut self.host().answers);
        let values = result.iter().flat_map(|reply| reply.this.iter().map(|(_, value)| value).chain([&reply.value]));
        let known = self.objects;
        for value in values {
            if let Value::Object(number) = value {
                self.objects = self.objects.max(number + 1);
            }
        }
        if code.purpose != Purpose::Query || self.objects > known {
            self.journal.push(Arc::new(Run { code: Arc::clone(code), scope, answers }));
        }
        if result.as_ref().is_err_and(|error| matches!(error.problem, Problem::OutOfTime | Problem::OutOfMemory)) {
            self.banned.push(Arc::clone(code));
        }
        result.map_err(|error| self.report(error)).ok()
    }

    /// Runs an expression of the engine's own over `$first` and `$second`, on behalf of the code at `place`.
    pub fn apply(&mut self, source: &str, values: &[&Value], place: &Place) -> Value {
        let scope = ["first", "second"].into_iter().zip(values);
        let scope = scope.map(|(name, value)| (name.into(), Variable::Value((*value).clone()))).collect();
        self.run(&Code::expression(source, place), scope).map(|reply| reply.value).unwrap_or_default()
    }

    pub fn report(&mut self, error: TaskError) {
        if self.errors.len() < MAX_ERRORS && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    pub fn errors(&self) -> &[TaskError] {
        &self.errors
    }

    /// Runs the initialisation scripts that are waiting.
    pub fn catch_up(&mut self) {
        for code in std::mem::take(&mut self.waiting) {
            self.run(&code, Scope::new());
        }
    }

    fn engine(&mut self) -> Result<&Engine, Problem> {
        let engine = match self.engine.take() {
            Some(engine) => engine,
            None => self.rebuild()?,
        };
        Ok(self.engine.insert(engine))
    }

    fn rebuild(&self) -> Result<Engine, Problem> {
        let engine = Engine::new(&self.host)?;
        for run in &self.journal {
            self.host().recorded = Some(run.answers.iter().cloned().collect());
            // If it fails, it failed the first time too, and was reported then.
            let _ = engine.run(&run.code, &run.scope);
            engine.refill();
        }
        self.host().recorded = None;
        Ok(engine)
    }
}
