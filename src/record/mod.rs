//! What is kept? Games, turns and studies, in one SQLite file that is whole after every write.

mod choices;
mod columns;
mod error;
mod file;
mod recording;
mod sessions;
mod studies;
#[cfg(test)]
mod tests;
mod turns;

pub use choices::PastChoice;
pub use error::RecordError;
pub use file::{DataFile, FORMAT};
pub use recording::{Entry, Recording};
pub use sessions::{Origin, SessionRecord, Setup, Status};
pub use studies::{Applicant, Enrolment};
pub use turns::{Outcome, Speech, TurnRecord};
