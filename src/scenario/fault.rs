use serde::Serialize;
use std::fmt;

/// How many faults an error message lists; `check` lists all that are kept.
const SHOWN: usize = 10;
/// How many errors are kept, and how many warnings. Later ones are only counted.
const KEPT: usize = 1000;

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
#[serde(transparent)]
pub struct Faults {
    kept: Vec<Fault>,
    /// By severity.
    #[serde(skip)]
    counts: [usize; 2],
}

impl Faults {
    /// Notes a fault that stops play.
    pub fn error(&mut self, file: &str, line: usize, problem: impl ToString, fix: impl ToString) {
        let (problem, fix) = (problem.to_string(), fix.to_string());
        self.add(Fault { severity: Severity::Error, file: file.to_owned(), line, problem, fix });
    }

    /// Notes a fault that does not stop play.
    pub fn warning(&mut self, file: &str, line: usize, problem: impl ToString, fix: impl ToString) {
        let (problem, fix) = (problem.to_string(), fix.to_string());
        self.add(Fault { severity: Severity::Warning, file: file.to_owned(), line, problem, fix });
    }

    fn add(&mut self, fault: Fault) {
        let count = &mut self.counts[fault.severity as usize];
        *count += 1;
        self.kept.extend((*count <= KEPT).then_some(fault));
    }

    /// Takes over another list's faults.
    pub fn append(&mut self, other: Self) {
        let totals = [0, 1].map(|severity| self.counts[severity] + other.counts[severity]);
        other.kept.into_iter().for_each(|fault| self.add(fault));
        self.counts = totals;
    }

    /// How many faults stop play, kept or not.
    pub fn error_count(&self) -> usize {
        self.counts[Severity::Error as usize]
    }

    /// How many do not.
    pub fn warning_count(&self) -> usize {
        self.counts[Severity::Warning as usize]
    }

    /// The faults that are kept, in the order found.
    pub fn all(&self) -> &[Fault] {
        &self.kept
    }

    /// The faults that stop play.
    pub fn errors(&self) -> impl Iterator<Item = &Fault> {
        self.kept.iter().filter(|fault| fault.severity == Severity::Error)
    }

    /// Whether any fault stops play.
    pub fn has_errors(&self) -> bool {
        self.error_count() > 0
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the scenario cannot be played")?;
        self.errors().take(SHOWN).try_for_each(|fault| write!(f, "\n{fault}"))?;
        match self.error_count().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more; `tableside check` lists them"),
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
