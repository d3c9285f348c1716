//! Replays a log of Disco's console, and compares the menus and the moves of both sides.

use std::sync::Arc;
use tableside::scenario::{Faults, Scenario, Sources};
use tableside::tasks::{Console, ConsoleError, Occurrence, TaskCall, TaskLibrary};
use tableside::world::{Rules, World};

pub const HEADER: &str = "format = 1\nname = 'Tasks'\nplayer = 'user'\nnpc = 'agent'\n";

/// A model's files, each as its name and its text.
pub type Files = Vec<(String, String)>;

/// A library of some files in `tasks/`, and the world that it starts in.
pub fn library(files: &Files) -> Result<(Arc<TaskLibrary>, World), Faults> {
    let named: Vec<_> = files.iter().map(|(name, text)| (format!("tasks/{name}"), text)).collect();
    let texts = named.iter().map(|(name, text)| (name.as_str(), text.as_str()));
    let (sources, mut faults) = (Sources::from_texts(texts.chain([("scenario.toml", HEADER)])), Faults::default());
    let header = Scenario::load(&sources)?.header;
    let rules = Arc::new(Rules::read(&sources, &header, &mut faults));
    let library = TaskLibrary::read(&sources, &header, &rules, &mut faults);
    if faults.has_errors() { Err(faults) } else { Ok((Arc::new(library), World::new(rules))) }
}

/// One command of a log, with the choice made at its menu and all that it printed.
struct Exchange<'a> {
    line: usize,
    command: &'a str,
    arguments: &'a str,
    choice: Option<&'a str>,
    printed: Vec<&'a str>,
}

fn exchanges(log: &str) -> Vec<Exchange<'_>> {
    let mut exchanges: Vec<Exchange> = Vec::new();
    for (index, line) in log.lines().map(str::trim).enumerate() {
        match (line.strip_prefix(">>"), line.strip_prefix('>'), exchanges.last_mut()) {
            (Some(choice), _, Some(last)) => last.choice = Some(choice.trim()),
            (None, Some(typed), _) => {
                let (command, arguments) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed.trim(), ""));
                let (line, arguments) = (index + 1, arguments.trim());
                exchanges.push(Exchange { line, command, arguments, choice: None, printed: Vec::new() });
            }
            (None, None, Some(last)) => last.printed.push(line),
            _ => {}
        }
    }
    exchanges
}

struct Replay<'a> {
    open: &'a dyn Fn(&str) -> Files,
    files: Files,
    console: Console,
    /// The agent answers each move without waiting for `next`.
    is_automatic: bool,
    /// The names under which the two sides' moves are printed.
    actors: Vec<String>,
}

/// Plays a log's commands, with `open` giving the files of what it loads. The error is the first difference.
pub fn replay(log: &str, open: &dyn Fn(&str) -> Files) -> Result<Console, String> {
    let actors = vec!["User".into(), "Agent".into()];
    let mut replay = Replay { open, files: Files::new(), console: empty_console(), is_automatic: true, actors };
    let mut is_debugging = false;
    for exchange in exchanges(log) {
        let Exchange { line, command, arguments, .. } = exchange;
        let failure = |what| format!("line {line}, `{command} {arguments}`: {what}");
        let found = replay.run(&exchange).map_err(failure)?;
        is_debugging = if command == "debug" { arguments != "false" } else { is_debugging };
        let shows_moves = !["history", "status", "print", "help", "eval"].contains(&command);
        let mut expected: Vec<_> =
            exchange.printed.iter().filter(|_| shows_moves).filter_map(|it| replay.comparable(it)).collect();
        let mut found: Vec<_> = found.iter().map(String::as_str).collect();
        if is_debugging {
            // Moves are then printed as Java objects, so all that can be compared is how long a menu is.
            [expected, found] = [expected, found]
                .map(|lines| lines.into_iter().filter_map(|it| it.get(..1).filter(|it| *it == "[")).collect());
        }
        if found != expected {
            return Err(failure(format!("expected {expected:#?}\nbut found {found:#?}\n{}", replay.console.history())));
        }
    }
    Ok(replay.console)
}

fn empty_console() -> Console {
    let (library, world) = library(&Files::new()).unwrap();
    Console::new(library, world)
}

impl Replay<'_> {
    /// A printed line, less its flags, if it is an option or a move.
    fn comparable<'l>(&self, line: &'l str) -> Option<&'l str> {
        let is_option =
            line.strip_prefix('[').and_then(|it| it.split_once(']')).is_some_and(|it| it.0.parse::<usize>().is_ok());
        let is_move =
            self.actors.iter().any(|actor| line.strip_prefix(actor).is_some_and(|rest| rest.starts_with(' ')));
        let bare = [" -unexplained", " -succeeded", " -failed"]
            .into_iter()
            .fold(line, |line, flag| line.trim_end_matches(flag));
        (is_option || is_move).then_some(bare)
    }

    fn run(&mut self, exchange: &Exchange) -> Result<Vec<String>, String> {
        let Exchange { command, arguments, choice, .. } = *exchange;
        let mut words = arguments.split('/');
        let mut names = words.next().unwrap_or_default().split_whitespace();
        let call = TaskCall { id: names.next(), model: names.next(), values: &words.collect::<Vec<_>>() };
        let mut printed = Vec::new();
        let played = match command.to_lowercase().as_str() {
            "task" => self.console.propose(call),
            "done" => self.console.report(call),
            "say" if arguments.is_empty() => {
                printed.extend(self.console.menu().iter().zip(1..).map(|(text, number)| format!("[{number}] {text}")));
                let Some(number) = choice.and_then(|choice| choice.parse().ok()) else { return Ok(printed) };
                self.console.choose(number)
            }
            "say" | "execute" => self.console.execute(call),
            "next" => {
                self.is_automatic = arguments.parse().unwrap_or(self.is_automatic);
                let moves = if arguments == "false" { Vec::new() } else { self.console.respond() };
                return Ok(self.print(moves));
            }
            other => return self.run_quiet(other, arguments, call).map(|()| printed),
        };
        let (mut moves, is_answered) = match played {
            Ok(played) => (vec![played], self.console.is_agents_turn()),
            // The original warns of these, and then lets the agent move.
            Err(ConsoleError::MissingInputs(_) | ConsoleError::NoFocus) => (Vec::new(), true),
            Err(error) => return Err(error.to_string()),
        };
        if is_answered && self.is_automatic {
            moves.extend(self.console.respond());
        }
        printed.extend(self.print(moves));
        Ok(printed)
    }

    /// The commands that make no move.
    fn run_quiet(&mut self, command: &str, arguments: &str, call: TaskCall) -> Result<(), String> {
        match command {
            "load" => {
                // Numbered, so that the library reads them in the order of loading.
                let number = self.files.len();
                let added = (self.open)(arguments).into_iter().map(|(name, text)| (format!("{number:03}{name}"), text));
                self.files.extend(added);
                self.console.extend(library(&self.files).map_err(|faults| faults.to_string())?.0);
            }
            "eval" => _ = self.console.eval(arguments),
            "instance" => self.console.instance(call).map_err(|error| error.to_string())?,
            "clear" => self.console.clear(),
            "reset" => (self.files, self.console) = (Files::new(), empty_console()),
            "history" | "status" => _ = self.console.history().to_string(),
            // A sourced file's commands follow in the log, and the others only change what is printed.
            "" | "cd" | "source" | "test" | "step" | "verbose" | "debug" | "trace" | "print" | "help" | "quit" => {}
            comment if comment.starts_with('#') => {}
            _ => return Err("there is no such command".into()),
        }
        Ok(())
    }

    fn print(&mut self, moves: Vec<Occurrence>) -> Vec<String> {
        self.actors.extend(moves.iter().map(|played| played.actor.clone()));
        moves.iter().map(Occurrence::to_string).collect()
    }
}
