//! What fits now, by the corpus? The plan recognizer, and the episodic planner with its goals and critics.

mod critics;
mod goals;
mod grounding;
mod hierarchy;
mod outline;
mod planner;
mod recognizer;
#[cfg(test)]
mod tests;
mod thread;
mod view;

pub use outline::{EventOutline, PlanOutline};

use crate::context::{Context, Judged, Observation, Proposal, Verdict, priority};
use crate::corpus::{BOUNDARY, EventLogIndex, HISTORY_DEPTH, TokenId};
use crate::moves::{Action, Move, Name, Part};
use crate::scenario::Header;
use crate::world::World;
use recognizer::Recognizer;
use smol_str::format_smolstr;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;
use thread::Thread;
use view::{Motive, View};

/// How many steps of the plan an outline shows.
const PLAN_SHOWN: u32 = 6;

/// Follows one game by the logs of earlier ones.
#[derive(Clone, Debug)]
pub struct Episodes {
    index: Arc<EventLogIndex>,
    roles: Arc<Header>,
    /// Judging a move applies it to the hierarchy and undoes it again.
    recognizer: RefCell<Recognizer>,
    thread: Thread,
    recent: VecDeque<TokenId>,
    /// The next step of the log being followed.
    plan: Option<u32>,
    random: fastrand::Rng,
    fingerprint: u64,
}

impl Episodes {
    /// A game with no moves yet. The seed decides between logs that match equally well.
    pub fn new(index: Arc<EventLogIndex>, roles: Arc<Header>, seed: u64) -> Self {
        let (recognizer, thread, recent) = (RefCell::default(), Thread::default(), VecDeque::from([BOUNDARY]));
        let mut episodes = Self {
            index,
            roles,
            recognizer,
            thread,
            recent,
            plan: None,
            random: fastrand::Rng::with_seed(seed),
            fingerprint: 0,
        };
        episodes.replan();
        episodes
    }

    /// The event hierarchy.
    pub fn events(&self) -> Vec<EventOutline> {
        outline::outline(&self.recognizer.borrow(), &self.index.events)
    }

    /// The log being followed.
    pub fn plan(&self) -> Option<PlanOutline> {
        let position = self.plan?;
        let tokens =
            (position..position + PLAN_SHOWN).map_while(|at| self.index.lexicon.get(self.index.step(at)?.token));
        Some(PlanOutline {
            log: self.index.log_at(position - 1)?.clone(),
            next: tokens.map(|(token, _)| token.to_string()).collect(),
        })
    }

    /// The part of the player's line that the NPC's next line will answer.
    pub fn asked(&self) -> Option<&Part> {
        self.thread.owed.front()
    }

    /// Whether the NPC has asked something, and the player has neither moved nor let time pass.
    pub fn awaits_answer(&self) -> bool {
        self.thread.awaiting
    }

    /// Observes a line of the NPC's that only continues an answer: all that she owed before, she still owes.
    pub fn observe_continuation(&mut self, observation: Observation, world: &mut World) {
        let owed = std::mem::take(&mut self.thread.owed);
        self.observe(observation, world);
        self.thread.owed = owed;
    }

    /// Whether the player has let time pass, and nobody has spoken since.
    pub fn is_silent(&self) -> bool {
        self.thread.silence && !self.thread.others_spoke
    }

    /// What the critics have against a move that nobody asked for, but for which the scenario gives a cue.
    pub fn veto_cued(&self, candidate: &Move, world: &World) -> Option<Verdict> {
        critics::veto(&self.view(world, &candidate.actor), &candidate.wordless(), &Motive::Habit)
    }

    /// Whether most logs that went like this game end here.
    pub fn logs_end_here(&self, world: &World) -> bool {
        goals::logs_end_here(&self.view(world, &self.roles.npc))
    }

    /// What the critics have against a proposal that another context made, if anything.
    pub fn veto(&self, proposal: &Proposal, world: &World) -> Option<Verdict> {
        let Proposal { candidate, priority, .. } = proposal;
        let motive = if *priority >= priority::TASK { Motive::Chosen } else { Motive::Duty };
        critics::veto(&self.view(world, &candidate.actor), &candidate.wordless(), &motive)
    }

    fn view<'a>(&'a self, world: &'a World, role: &'a str) -> View<'a> {
        let Self { index, roles, recognizer, thread, recent, .. } = self;
        View { index, roles, world, thread, recognizer, recent, role }
    }

    /// Takes up one of the logs whose history matches this game's for longest.
    fn replan(&mut self) {
        let matching = self.index.continuations(self.recent.iter().copied());
        self.plan = matching.into_iter().skip(1).next_back().and_then(|steps| self.random.choice(steps).copied());
    }
}

impl Context for Episodes {
    fn observe(&mut self, Observation { played, outcome, position }: Observation, world: &mut World) {
        let tokens = self.index.tokens_of(played, world.rules());
        for &token in &tokens {
            if self.index.lexicon.get(token).is_some_and(|(_, entry)| entry.in_events) {
                self.recognizer.get_mut().observe(&self.index.events, token, position);
            }
            self.recent.push_front(token);
            self.recent.truncate(HISTORY_DEPTH);
            match self.plan.filter(|next| self.index.step(*next).is_some_and(|step| step.token == token)) {
                Some(next) => self.plan = Some(next + 1),
                None => self.replan(),
            }
        }
        let wordless = played.wordless();
        self.thread.observe(played, &tokens, outcome, &self.index, &self.roles, world.rules());
        let before = std::mem::replace(&mut self.fingerprint, world.facts().fingerprint());
        if played.actor != self.roles.player {
            self.thread.this_turn.extend([before, self.fingerprint].map(|facts| (wordless.clone(), facts)));
        }
        if played.actor == self.roles.npc && played.meaning.is_some() {
            self.thread.npc_line = Some(played.clone());
        }
        self.thread.moves.insert(wordless);
    }

    fn wait(&mut self, _: &mut World) {
        self.thread.begin_turn(true);
    }

    fn fail(&mut self, action: &Action, _: &mut World) {
        self.thread.fail(action.clone());
    }

    fn deliberate(&self, role: &str, world: &World, exhaustive: bool) -> Vec<Judged> {
        planner::deliberate(&self.view(world, role), self.plan, exhaustive)
    }

    fn judge(&self, candidate: &Move, world: &World) -> Verdict {
        planner::judge(&self.view(world, &candidate.actor), candidate, &Motive::Chosen)
    }

    fn signs(&self) -> Vec<Name> {
        let (recognizer, events) = (self.recognizer.borrow(), &self.index.events);
        let focus = recognizer.focus.map(|index| &recognizer.low.events[index]);
        let parent = focus.and_then(|event| event.parent).map(|index| &recognizer.high.events[index]);
        let sign = |level: &str, event: Option<&hierarchy::Event>, patterns: &crate::corpus::Patterns| {
            let label = patterns.labels.get_index(*event?.labels(patterns).first()? as usize)?;
            Some(format_smolstr!("{level}:{label}"))
        };
        let question = self
            .thread
            .question
            .as_ref()
            .filter(|_| focus.is_some())
            .map(|part| format_smolstr!("asked:{}", part.name));
        [sign("event", focus, &events.low), sign("within", parent, &events.high), question]
            .into_iter()
            .flatten()
            .collect()
    }
}
