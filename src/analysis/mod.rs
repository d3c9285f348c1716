//! What do the recorded games show? Tidy tables for an analyst's own tools, and the paper's results.

mod export;
mod report;
mod selection;
mod story_choices;

pub use export::{ExportError, Exported, export};
pub use report::{
    Anchor, Cell, Comparison, ConditionResults, Estimate, Figure, Ink, Input, Mark, Measure, Outcomes, Paths, Report,
    Table,
};
pub use selection::{Filter, Selection, SelectionError};
pub use story_choices::{ChoicesError, story_choices};
