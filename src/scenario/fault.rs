use serde::Serialize;
use std::fmt;

/// How many faults an error message lists; `check` lists them all.
const SHOWN: usize = 10;

/// Whether a fault stops the scenario from being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It cannot be played.
    Error,
    /// It plays, but probably not as its author meant.
    Warning,
}

/// Something wrong at a place in a file, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// Error or warning.
    pub severity: Severity,
    /// The file, relative to the scenario's folder.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// What is wrong.
    pub problem: String,
    /// What to do.
    pub fix: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{}:{}: {severity}: {}\n  fix: {}", self.file, self.line, self.problem, self.fix)
    }
}

/// The faults found so far. As an error, it lists the first few that stop play.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Faults(Vec<Fault>);

impl Faults {
    /// Notes a fault that stops play.
    pub fn error(&mut self, file: &str, line: usize, problem: impl ToString, fix: impl ToString) {
        let (problem, fix) = (problem.to_string(), fix.to_string());
        self.0.push(Fault { severity: Severity::Error, file: file.to_owned(), line, problem, fix });
    }

    /// Notes a fault that does not stop play.
    pub fn warning(&mut self, file: &str, line: usize, problem: impl ToString, fix: impl ToString) {
        let (problem, fix) = (problem.to_string(), fix.to_string());
        self.0.push(Fault { severity: Severity::Warning, file: file.to_owned(), line, problem, fix });
    }

    /// Takes over another list's faults.
    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Every fault, in the order found.
    pub fn all(&self) -> &[Fault] {
        &self.0
    }

    /// The faults that stop play.
    pub fn errors(&self) -> impl Iterator<Item = &Fault> {
        self.0.iter().filter(|fault| fault.severity == Severity::Error)
    }

    /// Whether any fault stops play.
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the scenario cannot be played")?;
        self.errors().take(SHOWN).try_for_each(|fault| write!(f, "\n{fault}"))?;
        match self.errors().count().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more; `tableside check` lists them all"),
        }
    }
}

impl std::error::Error for Faults {}

/// The known name that `wrong` is probably a slip for.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong.to_lowercase();
    let comparable = known.into_iter().filter(|name| name.len().abs_diff(wrong.len()) <= 8 && name.len() <= 100);
    let scored = comparable.map(|name| (strsim::normalized_damerau_levenshtein(&wrong, &name.to_lowercase()), name));
    scored.filter(|(likeness, _)| *likeness >= 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
