//! What `mind.toml` says, once it is read.

use super::solver::{Step, Task};
use crate::moves::Name;
use crate::world::{Citation, Effect, Guarded};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::sync::Arc;

/// Rules by the name of the construal that they are about.
pub(super) type ByConstrual<T> = FxHashMap<Name, Vec<T>>;

/// What the NPC cares about, and how she goes about things.
#[derive(Debug, Default)]
pub struct Character {
    pub(super) concerns: Vec<Concern>,
    pub(super) tasks: FxHashMap<Name, Task>,
    pub(super) floor: Floor,
    pub(super) citations: Vec<Citation>,
}

/// Something that she cares about. What it remembers is the branch of her working memory that has its name.
#[derive(Debug)]
pub(super) struct Concern {
    pub name: Name,
    pub notices: ByConstrual<Effect>,
    /// The first of a list that comes to a move is proposed.
    pub answers: ByConstrual<Arc<Step>>,
    /// Likewise, with the list's priority.
    pub proposes: Vec<(u8, Vec<Arc<Step>>)>,
    /// Each a number, or a variable that holds one.
    pub scores: ByConstrual<Guarded<Name>>,
    /// The lines whose wordings stand in for a line's own.
    pub words: ByConstrual<Guarded<Name>>,
}

/// How long she talks before the player has a turn, and how she takes up the rest.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, bound(deserialize = "N: Deserialize<'de>"))]
pub(super) struct Floor<N = Name> {
    /// After so many clauses in one turn she stops.
    pub clauses: usize,
    /// Her line on stopping.
    pub pause: Option<N>,
    /// Her line on going on after an interruption.
    pub resume: Option<N>,
    /// The player's line that asks for the rest.
    pub go_on: Option<N>,
    /// The player's moves that make the rest pointless.
    pub until: Vec<N>,
}

impl<N> Default for Floor<N> {
    fn default() -> Self {
        Self { clauses: 3, pause: None, resume: None, go_on: None, until: Vec::new() }
    }
}

impl Character {
    /// Each description that the file names, for `check` to look up.
    pub fn citations(&self) -> &[Citation] {
        &self.citations
    }

    /// Whether a concern has an answer to a line of this name.
    pub fn answers(&self, name: &str) -> bool {
        self.concerns.iter().any(|concern| concern.answers.contains_key(name))
    }

    /// The names of the tasks that she has strategies for.
    pub fn tasks(&self) -> impl Iterator<Item = &Name> {
        self.tasks.keys()
    }
}
