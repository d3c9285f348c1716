//! What do the recorded games show? Tidy tables for an analyst's own tools, and the paper's results.

mod export;
mod selection;

pub use export::{ExportError, Exported, export};
pub use selection::{Filter, Selection, SelectionError};
