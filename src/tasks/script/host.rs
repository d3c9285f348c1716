//! All that a script can ask of the game.

use crate::moves::Name;
use crate::world::{Bindings, Condition, Effect, SyntaxError, Vocabulary, World, atom};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// The most solutions that `world.all` gives.
const MAX_SOLUTIONS: usize = 1000;
/// The most questions in one run of a script. One can cost as much as thousands of the script's own steps.
const MAX_QUESTIONS: usize = 10_000;
/// The most parsed conditions that are remembered.
const MAX_REMEMBERED: usize = 1000;

/// JSON, or the message of an error to throw.
pub(super) type Answer = Result<String, String>;

/// The game's side of the engine.
#[derive(Clone, Debug)]
pub struct Host {
    /// The game's world while it is lent, and a stand-in otherwise.
    pub world: World,
    pub random: fastrand::Rng,
    /// The goals that scripts have handed to the agent.
    pub goals: Vec<Name>,
    /// The steps that a script has added to `$plan`.
    pub steps: Vec<Name>,
    pub(super) may_change_facts: bool,
    /// What the running script has been told.
    pub(super) answers: Vec<Answer>,
    /// What to tell a script that is being run again, in place of asking the world.
    pub(super) recorded: Option<VecDeque<Answer>>,
    vocabulary: Option<Vocabulary>,
    conditions: FxHashMap<String, Arc<Condition>>,
}

impl Host {
    pub(super) fn new(world: World, seed: u64) -> Self {
        Self {
            world,
            random: fastrand::Rng::with_seed(seed),
            goals: Vec::new(),
            steps: Vec::new(),
            may_change_facts: false,
            answers: Vec::new(),
            recorded: None,
            vocabulary: None,
            conditions: FxHashMap::default(),
        }
    }

    pub(super) fn is_overworked(&self) -> bool {
        self.answers.len() >= MAX_QUESTIONS
    }

    pub(super) fn answer(&mut self, operation: &str, text: &str, given: &str) -> Answer {
        if let Some(recorded) = &mut self.recorded {
            return recorded.pop_front().unwrap_or_else(|| Err("the script did not repeat itself".into()));
        }
        if self.is_overworked() {
            return Err(format!("a script may ask the game at most {MAX_QUESTIONS} things"));
        }
        let answer = self.work_out(operation, text, given).map(|json| json.to_string());
        self.answers.push(answer.clone());
        answer
    }

    fn work_out(&mut self, operation: &str, text: &str, given: &str) -> Result<Json, String> {
        let mut bindings = Bindings::default();
        for (variable, value) in serde_json::from_str::<BTreeMap<Name, Name>>(given).map_err(|it| it.to_string())? {
            bindings.set(variable, atom(&value));
        }
        let unreadable = |error: SyntaxError| format!("in `{text}`, {error}");
        match operation {
            "random" => return Ok(self.random.f64().into()),
            "holds" => {
                let condition = self.condition(text).map_err(unreadable)?;
                return Ok(condition.holds(self.world.facts(), &mut bindings).into());
            }
            "all" => {
                let condition = self.condition(text).map_err(unreadable)?;
                let solutions = condition.solutions(self.world.facts(), &mut bindings, MAX_SOLUTIONS);
                return Ok(solutions.iter().map(as_object).collect());
            }
            "goal" => self.goals.push(text.into()),
            "step" => self.steps.push(text.into()),
            _ if self.may_change_facts => {
                let effects: Vec<Effect> = self.vocabulary().effects(text).map_err(unreadable)?;
                self.world.apply(&effects, &mut bindings);
            }
            _ => return Err("only grounding scripts and `eval` may change the world's facts".into()),
        }
        Ok(Json::Null)
    }

    fn condition(&mut self, text: &str) -> Result<Arc<Condition>, SyntaxError> {
        if let Some(known) = self.conditions.get(text) {
            return Ok(Arc::clone(known));
        }
        if self.conditions.len() >= MAX_REMEMBERED {
            (self.conditions, self.vocabulary) = Default::default();
        }
        let condition = Arc::new(self.vocabulary().condition(text)?);
        self.conditions.insert(text.to_owned(), Arc::clone(&condition));
        Ok(condition)
    }

    fn vocabulary(&mut self) -> &mut Vocabulary {
        self.vocabulary.get_or_insert_with(|| self.world.rules().vocabulary())
    }
}

fn as_object(solution: &Bindings) -> Json {
    let typed = |name: &Name| match name.parse::<f64>() {
        Ok(number) if number.is_finite() => json!(number),
        _ => json!(name),
    };
    Json::Object(solution.pairs().iter().map(|(variable, value)| (variable.to_string(), typed(value))).collect())
}
