//! A task model played by commands, with no game around it.

use super::discourse::{Discourse, History, Item, Occurrence, Performance, Turn, Venue, as_sentence};
use super::error::{Place, TaskError};
use super::library::{Act, TaskLibrary, Topic, class_of};
use super::script::Code;
use super::value::{Actor, DECLARED, EXTERNAL, SUCCESS, Task, Value};
use crate::world::World;
use std::sync::Arc;

/// A task as a command names it.
#[derive(Clone, Copy, Debug, Default)]
pub struct TaskCall<'a> {
    /// Its id. Without one it is the task in focus.
    pub id: Option<&'a str>,
    /// The `about` of its model, if several have that id.
    pub model: Option<&'a str>,
    /// JavaScript for its inputs, its outputs, `external` and `success`, in that order; blank for one that is left out.
    /// `$new` stands for the last [`Console::instance`], and `$Goal` for a top-level goal.
    pub values: &'a [&'a str],
}

/// Why a command did nothing.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConsoleError {
    /// No model has it.
    #[error("there is no task `{0}`")]
    UnknownTask(String),
    /// The command named no task.
    #[error("no task is in focus")]
    NoFocus,
    /// An action was reported without them.
    #[error("every input of `{0}` needs a value")]
    MissingInputs(String),
    /// The number is not on the last menu.
    #[error("there is no option {0}")]
    NoSuchOption(usize),
}

/// Plays the user's side of a library by the conventions of Disco's own console, for testing models.
///
/// The agent moves only in [`Self::respond`].
#[derive(Debug)]
pub struct Console {
    discourse: Discourse,
    menu: Vec<(Item, String)>,
    instance: Value,
}

impl Console {
    /// A conversation with no moves yet.
    pub fn new(library: Arc<TaskLibrary>, world: World) -> Self {
        let mut discourse = Discourse::new(Arc::clone(&library), Venue::Console, world, 0);
        discourse.scripts.initialise(&library.setup);
        discourse.refresh();
        Self { discourse, menu: Vec::new(), instance: Value::Undefined }
    }

    /// Goes on with a library that was read from the same files and then from some more.
    pub fn extend(&mut self, library: Arc<TaskLibrary>) {
        let known = self.discourse.library.setup.len();
        self.discourse.scripts.initialise(library.setup.get(known..).unwrap_or_default());
        self.discourse.library = library;
        self.discourse.refresh();
    }

    /// The user proposes a task.
    pub fn propose(&mut self, call: TaskCall) -> Result<Occurrence, ConsoleError> {
        let wanted = self.task(call)?;
        Ok(self.play(self.discourse.request(Actor::User, wanted.into()), Performance::Reported))
    }

    /// An action has been done or a line said, by the user unless the call says otherwise. A goal is declared done.
    pub fn report(&mut self, call: TaskCall) -> Result<Occurrence, ConsoleError> {
        self.occur(call, Performance::Reported)
    }

    /// The same, but the action's script is run.
    pub fn execute(&mut self, call: TaskCall) -> Result<Occurrence, ConsoleError> {
        self.occur(call, Performance::Run)
    }

    /// Makes a task for a later call to speak of as `$new`.
    pub fn instance(&mut self, call: TaskCall) -> Result<(), ConsoleError> {
        self.instance = self.task(call)?.into();
        Ok(())
    }

    /// What the user can say. An authored line moves on to its next alternative each time that it is shown.
    pub fn menu(&mut self) -> Vec<String> {
        self.discourse.begin_move();
        let items = self.discourse.menu().into_iter().map(|item| {
            let (wording, is_bare) = self.discourse.menu_wording(&item);
            self.discourse.rotate(&wording.seen);
            (item, if is_bare { wording.text } else { as_sentence(&wording.text) })
        });
        self.menu = items.collect();
        self.menu.iter().map(|(_, text)| text.clone()).collect()
    }

    /// The user says an option of the last menu, counted from 1.
    pub fn choose(&mut self, number: usize) -> Result<Occurrence, ConsoleError> {
        let chosen = self.menu.get(number.wrapping_sub(1)).cloned();
        let (Item { task, site, .. }, words) = chosen.ok_or(ConsoleError::NoSuchOption(number))?;
        self.begin();
        let site = site.or_else(|| self.discourse.explain(&task));
        Ok(self.discourse.occur(task, site, Some(words), Performance::Run))
    }

    /// The agent takes a turn.
    pub fn respond(&mut self) -> Vec<Occurrence> {
        self.discourse.turn = Turn::PROMPTED;
        let next = || {
            self.begin();
            let Item { task, site, .. } = self.discourse.due_move()?;
            Some(self.discourse.occur(task, site, None, Performance::Run))
        };
        std::iter::from_fn(next).collect()
    }

    /// Whether the last move was the user's, so that the agent would answer it.
    pub fn is_agents_turn(&self) -> bool {
        self.discourse.turn != Turn::User
    }

    /// Runs JavaScript, and gives its value in words; `None` if it failed.
    pub fn eval(&mut self, source: &str) -> Option<String> {
        self.begin();
        let value = self.discourse.evaluate(&Code::setup(source, &command_line()), None, None);
        self.discourse.refresh();
        value.map(|value| self.discourse.text_of(&value, class_of(Act::Ok)))
    }

    /// Forgets the conversation, but not the scripts' variables.
    pub fn clear(&mut self) {
        self.begin();
        self.discourse.clear();
    }

    /// The interaction history.
    pub fn history(&self) -> History {
        self.discourse.history()
    }

    /// What has gone wrong in scripts so far.
    pub fn errors(&self) -> &[TaskError] {
        self.discourse.scripts.errors()
    }

    fn begin(&mut self) {
        self.menu.clear();
        self.discourse.begin_move();
    }

    fn occur(&mut self, call: TaskCall, how: Performance) -> Result<Occurrence, ConsoleError> {
        let mut task = self.task(call)?;
        let discourse = &mut self.discourse;
        let in_focus = discourse.focus().map(|focus| discourse[focus].task.clone());
        if let Some(known) = in_focus.filter(|known| known.success().is_none() && discourse.unifies(known, &task)) {
            task.absorb(&known);
        }
        let class = &discourse.library[task.class];
        if !class.is_primitive() {
            let done = discourse.utterance(Act::Propose(Topic::Done), Actor::User, &[task.into()]);
            return Ok(self.play(done, how));
        }
        if !discourse.has_inputs(&task) {
            return Err(ConsoleError::MissingInputs(class.id.to_string()));
        }
        let actor = task.actor().filter(|_| how == Performance::Reported).unwrap_or(Actor::User);
        Ok(self.play(task.by(actor), if actor == Actor::Agent { Performance::Run } else { how }))
    }

    fn play(&mut self, task: Task, how: Performance) -> Occurrence {
        let site = self.discourse.explain(&task);
        self.discourse.occur(task, site, None, how)
    }

    fn task(&mut self, call: TaskCall) -> Result<Task, ConsoleError> {
        self.begin();
        let discourse = &mut self.discourse;
        let class = match call.id {
            Some(id) => discourse.library.find(id, call.model).ok_or_else(|| ConsoleError::UnknownTask(id.into()))?,
            None => discourse[discourse.focus().ok_or(ConsoleError::NoFocus)?].task.class,
        };
        let mut task = discourse.library.instance(class);
        let slots = (DECLARED..task.slots.len()).chain([EXTERNAL, SUCCESS]);
        for (slot, source) in slots.zip(call.values.iter().map(|it| it.trim())).filter(|(_, it)| !it.is_empty()) {
            let named = source.strip_prefix('$').and_then(|name| discourse.plan_named(name, None)).map(Value::Plan);
            let given = named.or_else(|| (source == "$new").then(|| self.instance.clone()));
            let value = given.or_else(|| discourse.evaluate(&Code::expression(source, &command_line()), None, None));
            task.slots[slot] = discourse.checked(value.unwrap_or_default(), class, slot, &command_line());
        }
        discourse.apply_defaults(&mut task);
        Ok(task)
    }
}

fn command_line() -> Place {
    Place { file: "console".into(), line: 1 }
}
