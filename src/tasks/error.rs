use crate::moves::Name;
use serde::Serialize;

/// A line of one of the scenario's files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: Name,
    pub line: usize,
}

/// Something in a task model that went wrong during play. The game goes on without it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {problem}")]
pub struct TaskError {
    /// The file, relative to the scenario's folder.
    pub file: Name,
    /// The line, from 1.
    pub line: usize,
    /// What happened.
    pub problem: Problem,
}

/// What can go wrong in a task model during play.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// A script threw this.
    #[error("the script failed: {0}")]
    Thrown(String),
    /// A script used this name of Java's.
    #[error("the script calls Java (`{0}`), which is not available here; write it in JavaScript")]
    Java(String),
    /// A script used up its time, and is not run again.
    #[error("the script ran too long, and is not run again")]
    OutOfTime,
    /// The scripts together hold too much.
    #[error("the scripts ran out of memory")]
    OutOfMemory,
    /// A slot was given a value of another type.
    #[error("{0}")]
    WrongType(String),
    /// A script named a task that no model has.
    #[error("there is no task `{0}`")]
    UnknownTask(Name),
    /// This goal's plan grew past the limits, and was given up.
    #[error("`{0}` breaks down into further goals without end, and was given up")]
    Endless(Name),
}

impl Serialize for TaskError {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { file, line, problem } = self;
        serde_json::json!({"file": file, "line": line, "kind": problem.kind(), "message": problem.to_string()})
            .serialize(serializer)
    }
}

impl Problem {
    /// A name that programs can rely on.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Thrown(_) => "thrown",
            Self::Java(_) => "java",
            Self::OutOfTime => "out_of_time",
            Self::OutOfMemory => "out_of_memory",
            Self::WrongType(_) => "wrong_type",
            Self::UnknownTask(_) => "unknown_task",
            Self::Endless(_) => "endless",
        }
    }

    pub(super) fn at(self, place: &Place) -> TaskError {
        TaskError { file: place.file.clone(), line: place.line, problem: self }
    }
}
