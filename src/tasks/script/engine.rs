//! QuickJS, with no way to files or the network, and within limits.

use super::code::{Code, Purpose};
use super::host::Host;
use super::{Reply, Scope, Variable, lock};
use crate::moves::Name;
use crate::tasks::error::{Place, Problem, TaskError};
use crate::tasks::value::Value;
use rquickjs::context::EvalOptions;
use rquickjs::{Coerced, Context, Ctx, Exception, Function, IntoJs, Object, Runtime};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const MAX_MEMORY: usize = 32 << 20;
const MAX_STACK: usize = 256 << 10;
/// QuickJS asks whether to stop after every 10,000 calls and turns of loops. This is how often it may in one move.
const MAX_POLLS: u32 = 500;
/// A step can be slow in itself, such as sorting a long array, so the clock has the last word.
const MAX_TIME: Duration = Duration::from_secs(3);
/// The most characters kept of a text or a message that a script made.
const MAX_TEXT: usize = 4000;

type Js<'js> = rquickjs::Value<'js>;

struct Budget {
    polls: u32,
    began: Instant,
}

impl Budget {
    fn new() -> Self {
        Self { polls: 0, began: Instant::now() }
    }
}

pub(super) struct Engine {
    context: Context,
    budget: Arc<Mutex<Budget>>,
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Engine")
    }
}

impl Engine {
    /// An engine that can only tell whether code is well formed.
    pub fn bare() -> Result<Self, Problem> {
        let runtime = Runtime::new().map_err(|_| Problem::OutOfMemory)?;
        runtime.set_memory_limit(MAX_MEMORY);
        runtime.set_max_stack_size(MAX_STACK);
        let budget = Arc::new(Mutex::new(Budget::new()));
        let spent = Arc::clone(&budget);
        runtime.set_interrupt_handler(Some(Box::new(move || {
            let mut spent = lock(&spent);
            spent.polls = if spent.began.elapsed() > MAX_TIME { u32::MAX } else { spent.polls.saturating_add(1) };
            spent.polls > MAX_POLLS
        })));
        Ok(Self { context: Context::full(&runtime).map_err(|_| Problem::OutOfMemory)?, budget })
    }

    pub fn new(host: &Arc<Mutex<Host>>) -> Result<Self, Problem> {
        let (engine, host) = (Self::bare()?, Arc::clone(host));
        let ask = move |context: Ctx, operation: String, text: String, given: String| {
            let answer = lock(&host).answer(&operation, &text, &given);
            answer.map_err(|message| Exception::throw_message(&context, &message))
        };
        let furnished = engine.context.with(|context| {
            context.eval::<Function, _>(include_str!("prelude.js"))?.call::<_, ()>((Function::new(context, ask)?,))
        });
        furnished.map(|()| engine).map_err(|_| Problem::OutOfMemory)
    }

    /// Gives the scripts their full time again.
    pub fn refill(&self) {
        *lock(&self.budget) = Budget::new();
    }

    /// What is wrong with the code's syntax, if anything.
    pub fn syntax_error(&self, code: &Code) -> Option<TaskError> {
        self.context.with(|context| {
            // All is parsed before anything runs, and the first thing to run ends it.
            let error = evaluate(&context, format!("throw 0;{{{}\n}}", code.source), &code.place).err()?;
            let thrown = error.is_exception().then(|| context.catch());
            (thrown.as_ref().is_none_or(|thrown| !thrown.is_number())).then(|| describe(&context, thrown, code))
        })
    }

    pub fn run(&self, code: &Code, scope: &Scope) -> Result<Reply, TaskError> {
        lock(&self.budget).began = Instant::now();
        self.context.with(|context| {
            run_in(&context, code, scope).map_err(|error| {
                let thrown = error.is_exception().then(|| context.catch());
                if lock(&self.budget).polls <= MAX_POLLS {
                    return describe(&context, thrown, code);
                }
                self.refill();
                Problem::OutOfTime.at(&code.place)
            })
        })
    }
}

/// Code is named after its place, so that an error inside a function points at where the function is written.
fn evaluate<'js>(context: &Ctx<'js>, source: String, place: &Place) -> rquickjs::Result<Js<'js>> {
    let mut options = EvalOptions::default();
    (options.strict, options.filename) = (false, Some(format!("<<{}#{}>>", place.file, place.line)));
    context.eval_with_options(source, options)
}

fn run_in<'js>(context: &Ctx<'js>, code: &Code, scope: &Scope) -> rquickjs::Result<Reply> {
    let globals = context.globals();
    let helpers: Object = globals.get("$$")?;
    let mut this = None;
    for (name, variable) in scope {
        let value = match variable {
            Variable::Value(value) => to_js(&helpers, value)?,
            Variable::Plan(repeats) => helpers.get::<_, Function>("plan")?.call((repeats.clone(),))?,
            Variable::Record(fields) => {
                let record = Object::new(context.clone())?;
                for (field, value) in fields.iter().filter(|(_, value)| value.is_defined()) {
                    record.set(field.as_str(), to_js(&helpers, value)?)?;
                }
                this = if name == "this" { Some(record.clone()) } else { this };
                record.into_value()
            }
        };
        globals.set(format!("${name}"), value)?;
    }
    let result = evaluate(context, code.source.clone(), &code.place)?;
    if code.purpose == Purpose::Query {
        return Ok(Reply { value: from_js(&helpers, result)?, this: Vec::new() });
    }
    let fields = this.iter().flat_map(Object::props::<String, Js>);
    let this = fields.map(|field| field.and_then(|(name, value)| Ok((name.into(), from_js(&helpers, value)?))));
    Ok(Reply { this: this.collect::<rquickjs::Result<_>>()?, value: from_js(&helpers, result)? })
}

fn to_js<'js>(helpers: &Object<'js>, value: &Value) -> rquickjs::Result<Js<'js>> {
    let context = helpers.ctx();
    match value {
        Value::Null => Ok(Js::new_null(context.clone())),
        Value::Bool(truth) => truth.into_js(context),
        Value::Number(number) => number.into_js(context),
        Value::Text(text) => text.as_str().into_js(context),
        Value::Object(number) => helpers.get::<_, Function>("kept")?.call((*number,)),
        _ => Ok(Js::new_undefined(context.clone())),
    }
}

fn from_js<'js>(helpers: &Object<'js>, value: Js<'js>) -> rquickjs::Result<Value> {
    Ok(match (value.as_bool(), value.as_number(), value.as_string()) {
        (Some(truth), ..) => Value::Bool(truth),
        (_, Some(number), _) => Value::Number(number),
        (.., Some(text)) => Value::Text(shorten(&text.to_string()?).into()),
        _ if value.is_undefined() => Value::Undefined,
        _ if value.is_null() => Value::Null,
        _ => Value::Object(helpers.get::<_, Function>("keep")?.call((value,))?),
    })
}

fn shorten(text: &str) -> String {
    text.chars().take(MAX_TEXT).collect()
}

fn describe<'js>(context: &Ctx<'js>, thrown: Option<Js<'js>>, code: &Code) -> TaskError {
    let Some(thrown) = thrown else {
        return Problem::Thrown("it holds or makes text that is not valid".into()).at(&code.place);
    };
    let words = thrown.get::<Coerced<String>>().map_or_else(|_| "an error".into(), |words| shorten(&words.0));
    let stack = thrown.as_object().and_then(|error| error.get::<_, String>("stack").ok());
    // Putting the error into words may have thrown another.
    context.catch();
    let problem = match words.strip_prefix("Java: ") {
        Some(name) => Problem::Java(name.to_owned()),
        None if thrown.is_null() || words.ends_with("out of memory") => Problem::OutOfMemory,
        None => Problem::Thrown(words),
    };
    let mut place = stack.as_deref().and_then(innermost_place).unwrap_or_else(|| code.place.clone());
    if place.file == code.place.file && place.line == code.place.line + code.source.matches('\n').count() {
        // The closing bracket that was put around the code has a line of its own, which the file does not.
        place.line = (place.line - 1).max(code.place.line);
    }
    problem.at(&place)
}

/// Reads `<<FILE#FIRST_LINE>>:LINE` from a stack trace.
fn innermost_place(stack: &str) -> Option<Place> {
    let (name, rest) = stack.split_once("<<")?.1.split_once(">>:")?;
    let (file, first) = name.rsplit_once('#')?;
    let within: usize = rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()?;
    Some(Place { file: Name::new(file), line: first.parse::<usize>().ok()?.checked_add(within.checked_sub(1)?)? })
}
