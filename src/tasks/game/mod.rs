//! Task models as one of a game's contexts. After each move it works out what both sides could do next.

mod dictation;
mod following;
mod logged;
mod meanings;
mod purposes;
mod repertoire;

pub use logged::{LOGGED_PREFIX, as_logged, is_logged};
pub use purposes::{GoalInstance, Served};

use super::discourse::{Deed, Discourse, History, Item, Mark, Performance, Turn, Venue, Wording};
use super::error::TaskError;
use super::library::{Act, ClassId, TaskLibrary};
use super::value::{Actor, SUCCESS, Value};
use crate::context::{Context, Judged, LiveLine, Observation, Proposal, Verdict, priority};
use crate::moves::{Action, Move};
use crate::world::World;
use dictation::Blank;
use meanings::Line;
use purposes::Purposes;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The NPC's next move. The recipes that she chose for it stand only if she makes it.
#[derive(Clone, Debug)]
struct Planned {
    played: Move,
    item: Item,
    wording: Wording,
    mark: Mark,
}

/// Follows one game by the scenario's task models.
#[derive(Clone, Debug)]
pub struct Tasks {
    discourse: Discourse,
    lines: Vec<Line>,
    blank: Option<Blank>,
    deeds: Vec<Deed>,
    planned: Option<Planned>,
    /// The world before the next move. An action is explained by what was so when it was taken.
    before: Option<World>,
    /// The goals that the NPC has begun, and will not begin again until their precondition has lapsed.
    initiated: FxHashSet<ClassId>,
    purposes: Purposes,
}

impl Tasks {
    /// A game with no moves yet. The seed decides `Math.random`, and which of several lines the NPC says.
    pub fn new(library: Arc<TaskLibrary>, world: &mut World, seed: u64) -> Self {
        let mut tasks = Self {
            discourse: Discourse::new(Arc::clone(&library), Venue::Game, world.clone(), seed),
            lines: Vec::new(),
            blank: None,
            deeds: Vec::new(),
            planned: None,
            before: None,
            initiated: FxHashSet::default(),
            purposes: Purposes::default(),
        };
        tasks.advance(world, |this| {
            this.discourse.scripts.initialise(&library.setup);
            this.discourse.turn = Turn::UNPROMPTED;
            this.discourse.refresh();
        });
        // Disco leaves it to the game's own code to begin a goal that nobody can name.
        if let Some(&first) = library.tops.first().filter(|_| !library.has_logs && tasks.is_stuck()) {
            tasks.advance(world, |this| this.discourse.take_initiative(first));
        }
        tasks
    }

    fn is_stuck(&self) -> bool {
        let says_nothing = self.lines.iter().all(|line| self.discourse.act(&line.item.task) == Some(Act::Ok));
        says_nothing && self.deeds.is_empty() && self.planned.is_none() && self.discourse.working_focus().is_none()
    }

    /// The interaction history.
    pub fn history(&self) -> History {
        self.discourse.history()
    }

    /// What the move at a position of the game's history was for, if it served any goal.
    pub fn served(&self, position: usize) -> Option<&Served> {
        self.purposes.served.get(&position)
    }

    /// Whether some top-level goal has been achieved, and none is under way.
    pub fn is_finished(&self) -> bool {
        self.discourse.is_finished()
    }

    /// What has gone wrong in the models so far, oldest first, each once.
    pub fn errors(&self) -> &[TaskError] {
        self.discourse.scripts.errors()
    }

    /// The player's actions that are live, or that recognition would find a goal or a recipe for.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.deeds.iter().map(|deed| &deed.action)
    }

    /// Whether an action is a task that no verb of the world's stands for, so that the world has no say in it.
    pub fn is_own_action(&self, action: &Action) -> bool {
        self.discourse.class_of_verb(&action.verb).is_some_and(|class| self.discourse.library[class].verb.is_none())
    }

    /// Lends the world to the scripts for one beat, and then works out what can come next.
    fn advance(&mut self, world: &mut World, beat: impl FnOnce(&mut Self)) {
        self.swap_world(world);
        self.discourse.begin_move();
        beat(self);
        self.take_initiative();
        self.plan_ahead();
        self.swap_world(world);
        self.before = (!self.deeds.is_empty()).then(|| world.clone());
    }

    fn swap_world(&mut self, world: &mut World) {
        std::mem::swap(world, &mut self.discourse.scripts.host().world);
    }

    fn take_initiative(&mut self) {
        let library = Arc::clone(&self.discourse.library);
        let own =
            library.tops.iter().filter(|top| library.properties.flag(&library[**top].id, "initiative") == Some(true));
        for &class in own {
            if self.discourse.precondition(&library.instance(class), None) == Some(false) {
                self.initiated.remove(&class);
            } else if self.discourse.working_focus().is_none() && self.initiated.insert(class) {
                self.discourse.take_initiative(class);
            }
        }
    }

    fn plan_ahead(&mut self) {
        let discourse = &mut self.discourse;
        discourse.tidy();
        // Whatever the NPC decides without making a move must show in the player's menu, so it is kept.
        let mark = discourse.mark();
        let is_due = discourse.due_move().is_some();
        if is_due {
            discourse.undo(mark)
        } else {
            discourse.keep(mark)
        }
        (self.lines, self.blank, self.deeds) = (discourse.lines(), discourse.blank(), discourse.deeds());
        let mark = discourse.mark();
        let Some(item) = is_due.then(|| discourse.due_move()).flatten() else {
            discourse.turn = Turn::User;
            return discourse.keep(mark);
        };
        let npc = discourse.name_of(Actor::Agent).clone();
        let (played, wording) = if discourse.act(&item.task).is_some() {
            let wording = discourse.wording_in_advance(&item);
            let Line { shown, wording, .. } = discourse.line(item.clone(), wording);
            (Move::line(npc, shown.text, Some(shown.meaning)), wording)
        } else {
            let action = discourse.ways(&item.task, Actor::Agent).into_iter().next();
            (Move { actor: npc, action, ..Move::default() }, Wording::default())
        };
        self.planned = Some(Planned { played, item, wording, mark });
    }

    /// Takes up the NPC's planned move if `is_it`, and otherwise drops the choices that she made for it.
    fn resolve_plan(&mut self, is_it: impl FnOnce(&Planned) -> bool) -> Option<(Item, Wording)> {
        let planned = self.planned.take()?;
        if !is_it(&planned) {
            self.discourse.undo(planned.mark);
            return None;
        }
        self.discourse.keep(planned.mark);
        Some((planned.item, planned.wording))
    }

    fn actor(&self, name: &str) -> Option<Actor> {
        [Actor::User, Actor::Agent].into_iter().find(|actor| self.discourse.name_of(*actor) == name)
    }
}

impl Context for Tasks {
    fn observe(&mut self, Observation { played, outcome, position }: Observation, world: &mut World) {
        self.advance(world, |this| {
            if this.follow(played, outcome.refusal.is_none(), position) {
                return;
            }
            // The world may have changed all the same. Stray words get the last question again; stray actions do not.
            this.discourse.refresh();
            match this.actor(&played.actor) {
                Some(Actor::User) if played.action.is_none() => this.discourse.turn = Turn::PROMPTED,
                Some(Actor::User) => this.discourse.turn = Turn::UNPROMPTED,
                _ => {}
            }
        });
    }

    fn wait(&mut self, world: &mut World) {
        self.advance(world, |this| {
            this.resolve_plan(|_| false);
            this.discourse.refresh();
            this.discourse.turn = Turn::AFTER_SILENCE;
        });
    }

    fn fail(&mut self, action: &Action, world: &mut World) {
        self.advance(world, |this| {
            if let Some((Item { mut task, site, .. }, _)) =
                this.resolve_plan(|it| it.played.action.as_ref() == Some(action))
            {
                task.slots[SUCCESS] = Value::Bool(false);
                this.discourse.occur(task, site, None, Performance::Reported);
            }
        });
    }

    fn deliberate(&self, role: &str, _: &World, _: bool) -> Vec<Judged> {
        let propose = |candidate, is_awaited, score| {
            let priority = if is_awaited { priority::TASK } else { priority::INITIATIVE };
            Judged { proposal: Proposal { candidate, priority, score, goal: "task" }, verdict: Verdict::Fits }
        };
        match self.actor(role) {
            Some(Actor::Agent) => self.planned.iter().map(|it| propose(it.played.clone(), true, 1.0)).collect(),
            Some(Actor::User) => {
                let deeds =
                    self.deeds.iter().map(|it| propose(Move::deed(role, it.action.clone()), it.is_awaited, 4.0));
                let lines = self.lines.iter().map(|Line { shown, .. }| {
                    propose(Move::line(role, &shown.text, Some(shown.meaning.clone())), shown.awaited, 1.0)
                });
                deeds.chain(lines).collect()
            }
            None => Vec::new(),
        }
    }

    fn judge(&self, candidate: &Move, _: &World) -> Verdict {
        if self.claims(candidate) { Verdict::Fits } else { Verdict::Unplaced }
    }

    fn claims(&self, played: &Move) -> bool {
        match self.actor(&played.actor) {
            Some(Actor::User) => {
                self.line_for(played).is_some()
                    || self.blank.as_ref().is_some_and(|blank| blank.is_filled_by(played))
                    || played.action.as_ref().is_some_and(|it| self.deed_for(it).is_some())
            }
            _ => self.planned.as_ref().is_some_and(|planned| planned.is(played)),
        }
    }

    fn holds_the_floor(&self) -> bool {
        self.discourse.working_focus().is_some()
    }

    fn dictation(&self, said: &str) -> Option<LiveLine> {
        self.blank.as_ref()?.filled(said)
    }

    fn repertoire(&self, world: &World) -> Vec<LiveLine> {
        self.discourse.library.repertoire(world).to_vec()
    }

    fn live_lines(&self, _: &World) -> Vec<LiveLine> {
        self.lines.iter().map(|line| line.shown.clone()).collect()
    }
}
