//! A generated meaning as a log has it. Its slots hold ids, which no sentence says, so a corpus could not word it.

use super::meanings::GENERATED;
use crate::moves::{Meaning, Part};

/// How each such name begins.
pub const LOGGED_PREFIX: &str = "task_";
/// The slots of which every generated meaning that has any has one.
const MARKS: [&str; 3] = ["task", "input", "line"];

/// `propose(task=Cross; by=raft)` as the one name `task_propose_raft_Cross`; any other meaning as it is.
pub fn as_logged(meaning: &Meaning) -> Meaning {
    let [part] = meaning.parts() else { return meaning.clone() };
    if !MARKS.iter().any(|slot| part.value(slot).is_some()) || !GENERATED.split(' ').any(|name| name == part.name) {
        return meaning.clone();
    }
    let values = part.slots().iter().map(|(_, value)| value.replace([' ', '+'], "_"));
    Part::new(values.fold(format!("{LOGGED_PREFIX}{}", part.name), |name, value| format!("{name}_{value}")), []).into()
}

/// Whether a part is such a name.
pub fn is_logged(part: &Part) -> bool {
    part.name.starts_with(LOGGED_PREFIX)
}
