//! What has happened so far? One game's world, history and contexts, kept in step.

use crate::context::{Context, Judged, LiveLine, Observation, Proposal, Situation, Verdict, priority};
use crate::corpus::{DialogueLibrary, EventLogIndex};
use crate::episodes::Episodes;
use crate::moves::{Action, Move, Name};
use crate::scenario::Header;
use crate::world::{Outcome, Rules, World};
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
    authored: Authored,
}

/// The contexts that an author writes by hand, in the order in which they observe a move.
#[derive(Clone, Debug)]
struct Authored {}

impl Authored {
    fn each(&self) -> impl Iterator<Item = &dyn Context> {
        let all: [Option<&dyn Context>; _] = [];
        all.into_iter().flatten()
    }

    fn each_mut(&mut self) -> impl Iterator<Item = &mut dyn Context> {
        let all: [Option<&mut dyn Context>; _] = [];
        all.into_iter().flatten()
    }
}

impl Stage {
    /// A game with no moves yet.
    pub fn new(material: &Material, seed: u64) -> Self {
        Self {
            library: Arc::clone(&material.library),
            world: World::new(Arc::clone(&material.rules)),
            history: Vec::new(),
            episodes: Episodes::new(Arc::clone(&material.index), Arc::clone(&material.header), seed),
            authored: Authored {},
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
        let is_claimed = self.authored.each().any(|context| context.claims(&labelled));
        let outcome = self.world.play(&labelled);
        let observation = Observation { played: &labelled, outcome: &outcome, position: self.history.len() };
        self.authored.each_mut().for_each(|context| context.observe(observation, &mut self.world));
        let settled = is_claimed.then(|| Outcome { meant: Vec::new(), ..outcome.clone() });
        self.episodes
            .observe(Observation { outcome: settled.as_ref().unwrap_or(&outcome), ..observation }, &mut self.world);
        self.history.push(played);
    }

    /// The player lets time pass.
    pub fn wait(&mut self) {
        self.world.wait();
        self.authored.each_mut().for_each(|context| context.wait(&mut self.world));
        self.episodes.wait(&mut self.world);
    }

    /// An action of the NPC's could not be carried out.
    pub fn fail(&mut self, action: &Action) {
        self.authored.each_mut().for_each(|context| context.fail(action, &mut self.world));
        self.episodes.fail(action, &mut self.world);
    }

    /// What `role` might do next, down to the highest priority that has a move that fits.
    pub fn deliberate(&self, role: &str) -> Vec<Judged> {
        self.gather(role, false)
    }

    /// Every context's proposals. The critics judge them all, whoever made them.
    fn gather(&self, role: &str, exhaustive: bool) -> Vec<Judged> {
        let mut judged = self.episodes.deliberate(role, &self.world, exhaustive);
        if self.authored.each().any(Context::holds_the_floor) {
            judged.retain(|it| it.proposal.priority > priority::TASK);
        }
        let authored = self.authored.each().flat_map(|context| context.deliberate(role, &self.world, exhaustive));
        judged.extend(authored.map(|Judged { proposal, verdict }| Judged {
            verdict: self.episodes.veto(&proposal, &self.world).unwrap_or(verdict),
            proposal,
        }));
        judged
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
        self.episodes.signs().into_iter().chain(self.authored.each().flat_map(Context::signs)).chain(open).collect()
    }

    fn propose(&self, role: &str) -> Vec<Proposal> {
        let judged = self.gather(role, true).into_iter();
        let mut proposals: Vec<_> = judged.filter(|it| it.verdict == Verdict::Fits).map(|it| it.proposal).collect();
        proposals.sort_by(|a, b| b.priority.cmp(&a.priority).then(b.score.total_cmp(&a.score)));
        proposals
    }

    fn judge(&self, candidate: &Move) -> Verdict {
        let verdicts = self.authored.each().map(|context| context.judge(candidate, &self.world));
        verdicts.fold(self.episodes.judge(candidate, &self.world), Verdict::and)
    }

    fn live_lines(&self) -> Vec<LiveLine> {
        self.authored.each().flat_map(|context| context.live_lines(&self.world)).collect()
    }
}
