//! What has happened so far? One game's world, history and contexts, kept in step.

use crate::context::{Context, Judged, Observation, Proposal, Situation, Verdict};
use crate::corpus::{DialogueLibrary, EventLogIndex};
use crate::episodes::Episodes;
use crate::moves::{Action, Move, Name};
use crate::scenario::Header;
use crate::world::{Rules, World};
use std::borrow::Cow;
use std::sync::Arc;

/// The compiled parts of a scenario that following a game needs.
#[derive(Clone, Debug)]
pub struct Material {
    /// The roles and slots.
    pub header: Arc<Header>,
    /// The world's rules.
    pub rules: Arc<Rules>,
    /// The lines.
    pub library: Arc<DialogueLibrary>,
    /// The logs.
    pub index: Arc<EventLogIndex>,
}

/// One game as it stands.
#[derive(Clone, Debug)]
pub struct Stage {
    library: Arc<DialogueLibrary>,
    world: World,
    history: Vec<Move>,
    episodes: Episodes,
}

impl Stage {
    /// A game with no moves yet.
    pub fn new(material: &Material, seed: u64) -> Self {
        Self {
            library: Arc::clone(&material.library),
            world: World::new(Arc::clone(&material.rules)),
            history: Vec::new(),
            episodes: Episodes::new(Arc::clone(&material.index), Arc::clone(&material.header), seed),
        }
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The context that follows the game by the logs.
    pub fn episodes(&self) -> &Episodes {
        &self.episodes
    }

    /// Lets a move happen, whatever it is.
    pub fn play(&mut self, played: Move) {
        let labelled = match played.meaning.is_none().then(|| self.library.meaning_of(&played)).flatten() {
            Some(meaning) => Cow::Owned(Move { meaning: Some(meaning), ..played.clone() }),
            None => Cow::Borrowed(&played),
        };
        let outcome = self.world.play(&labelled);
        self.episodes
            .observe(Observation { played: &labelled, outcome: &outcome, position: self.history.len() }, &self.world);
        self.history.push(played);
    }

    /// The player lets time pass.
    pub fn wait(&mut self) {
        self.world.wait();
        self.episodes.wait();
    }

    /// An action of the NPC's could not be carried out.
    pub fn fail(&mut self, action: &Action) {
        self.episodes.fail(action);
    }

    /// What `role` might do next, down to the highest priority that has a move that fits.
    pub fn deliberate(&self, role: &str) -> Vec<Judged> {
        self.episodes.deliberate(role, &self.world, false)
    }
}

impl Situation for Stage {
    fn history(&self) -> &[Move] {
        &self.history
    }

    fn signs(&self) -> Vec<Name> {
        let open = self
            .world
            .open_business(self.library.player())
            .map(|(_, it)| smol_str::format_smolstr!("open:{}", it.name));
        self.episodes.signs().into_iter().chain(open).collect()
    }

    fn propose(&self, role: &str) -> Vec<Proposal> {
        let judged = self.episodes.deliberate(role, &self.world, true).into_iter();
        let mut proposals: Vec<_> = judged.filter(|it| it.verdict == Verdict::Fits).map(|it| it.proposal).collect();
        proposals.sort_by(|a, b| b.priority.cmp(&a.priority).then(b.score.total_cmp(&a.score)));
        proposals
    }

    fn judge(&self, candidate: &Move) -> Verdict {
        self.episodes.judge(candidate, &self.world)
    }
}
