//! What did the author write? Reads a scenario's folder and reports its faults.

mod fault;
mod header;
mod log;
mod phrases;
mod slots;
mod sources;
mod table;
mod writing;

pub use fault::{Fault, Faults, Severity, nearest};
pub use header::{ART_FILE, FORMAT, Header};
pub use log::{Log, OTHER, Row};
pub use phrases::Phrase;
pub use slots::{Slots, ValueList};
pub use sources::{SourceError, Sources, TomlFile};
pub use table::{Record, Table};
pub use writing::as_text;

/// A scenario's roles, slots, recorded play and extra wordings.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// From `scenario.toml`.
    pub header: Header,
    /// From `logs/*.csv`, by file name.
    pub logs: Vec<Log>,
    /// From `phrases.csv`.
    pub phrases: Vec<Phrase>,
}

impl Scenario {
    /// Reads all that can be read and adds every fault to `faults`; `None` if `scenario.toml` is unusable.
    pub fn read(sources: &Sources, faults: &mut Faults) -> Option<Self> {
        let header = Header::read(sources, faults)?;
        let logs = log::read_all(sources, &header, faults);
        let phrases = phrases::read(sources, &header, faults);
        Some(Self { header, logs, phrases })
    }

    /// Reads a scenario that has no errors.
    pub fn load(sources: &Sources) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        Self::read(sources, &mut faults).filter(|_| !faults.has_errors()).ok_or(faults)
    }
}
