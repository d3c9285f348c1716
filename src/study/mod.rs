//! How are participants run and counted?

mod assignment;
mod drift;
mod error;
mod file;
mod overview;
pub mod pilot;
mod procedure;
mod recogniser;
pub mod replay;
mod roster;
mod running;

pub use error::StudyError;
pub use file::StudyFile;
pub use overview::{Overview, head_count};
pub use procedure::{Design, Input, Procedure, Question};
pub use recogniser::Recogniser;
pub use roster::{Cohort, Next, Participant, Roster};
pub use running::Study;
