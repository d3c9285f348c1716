use super::{Action, Move};
use serde::{Deserialize, Serialize};

/// One tick of a game's logical clock. A game is its settings and its beats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Beat {
    /// Somebody moved.
    Move(Move),
    /// The player let time pass.
    Wait,
    /// The NPC's action could not be carried out.
    Failed(Action),
}
