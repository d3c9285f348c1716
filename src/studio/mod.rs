//! How does raw play become an annotated corpus? Editing, RUN, clustering and collecting, with no window.

mod agreement;
mod annotate;
mod bands;
mod clusters;
mod collect;
mod error;
mod file;
mod game;
mod labeller;
mod labelling;
pub mod run;
mod sheet;
mod suggester;
#[cfg(test)]
mod tests;
mod validation;
mod workbench;

pub use agreement::{Agreement, Disagreement};
pub use annotate::{Annotator, Level, Link};
pub use bands::{Bands, Span};
pub use clusters::{Cluster, Clusters, Line};
pub use collect::{Rehearsal, Unheard, inbox, log_of_recording, save_as_log};
pub use error::StudioError;
pub use game::{Game, Mark};
pub use labeller::{Found, Labeller};
pub use labelling::{Labelled, Proposals};
pub use suggester::Suggester;
pub use validation::{Score, Validation};
pub use workbench::{GameId, Workbench};
