//! Task models as one of a game's contexts. After each move it works out what both sides could do next.

mod meanings;
mod sentences;

use super::discourse::{Deed, Discourse, History, Item, Mark, Performance, Turn, Venue, Wording};
use super::error::TaskError;
use super::library::{Act, ClassId, Kind, TaskLibrary};
use super::value::{Actor, PlanId, SUCCESS, Task, Value};
use crate::context::{Context, Judged, LiveLine, Observation, Proposal, Verdict, priority};
use crate::moves::{Action, Move, Name};
use crate::search::likenesses;
use crate::world::{Refusal, World};
use meanings::{Line, bare_words};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::sync::Arc;

/// How closely words with no meaning must match a line to be taken for it.
const MIN_LIKENESS: f32 = 0.8;

/// One pursuit of a goal. It displays as an event of a log does: `CrossRiver#2`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GoalInstance {
    /// The goal's id.
    pub goal: Name,
    /// Which pursuit of it in this game, from 1.
    pub number: usize,
}

impl std::fmt::Display for GoalInstance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}#{}", self.goal, self.number)
    }
}

/// What a move was for. Internal goals are passed over, unless there are no others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Served {
    /// The goal that it served.
    pub event: GoalInstance,
    /// The goal that this one serves in turn.
    pub within: Option<GoalInstance>,
}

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
    deeds: Vec<Deed>,
    planned: Option<Planned>,
    /// The world before the next move. An action is explained by what was so when it was taken.
    before: Option<World>,
    /// The goals that the NPC has begun, and will not begin again until their precondition has lapsed.
    initiated: FxHashSet<ClassId>,
    served: FxHashMap<usize, Served>,
    instances: FxHashMap<PlanId, GoalInstance>,
    counts: FxHashMap<ClassId, usize>,
}

impl Tasks {
    /// A game with no moves yet. The seed decides `Math.random`, and which of several lines the NPC says.
    pub fn new(library: Arc<TaskLibrary>, world: &mut World, seed: u64) -> Self {
        let mut tasks = Self {
            discourse: Discourse::new(Arc::clone(&library), Venue::Game, world.clone(), seed),
            lines: Vec::new(),
            deeds: Vec::new(),
            planned: None,
            before: None,
            initiated: FxHashSet::default(),
            served: FxHashMap::default(),
            instances: FxHashMap::default(),
            counts: FxHashMap::default(),
        };
        tasks.advance(world, |this| {
            this.discourse.scripts.initialise(&library.setup);
            this.discourse.turn = Turn::UNPROMPTED;
            this.discourse.refresh();
        });
        tasks
    }

    /// The interaction history.
    pub fn history(&self) -> History {
        self.discourse.history()
    }

    /// What the move at a position of the game's history was for, if it served any goal.
    pub fn served(&self, position: usize) -> Option<&Served> {
        self.served.get(&position)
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
        (self.lines, self.deeds) = (discourse.lines(), discourse.deeds());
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

    /// The line on the menu that a move is. Words count where the meaning is missing, or is the corpus's own for them.
    fn line_for(&self, played: &Move) -> Option<&Line> {
        let by_meaning = self.lines.iter().find(|line| played.meaning.as_ref() == Some(&line.shown.meaning));
        by_meaning.or_else(|| {
            let said = played.say.as_ref()?;
            let mut open = self.lines.iter().filter(|line| line.shown.awaited || played.meaning.is_none());
            let exact = open.clone().find(|line| has_same_words(said, &line.shown.text));
            exact.or_else(|| open.find(|line| line.shown.wordings.iter().any(|it| has_same_words(said, it)))).or_else(
                || {
                    let wordings = self
                        .lines
                        .iter()
                        .map(|it| it.shown.wordings.iter().chain([&it.shown.text]).map(String::as_str).collect());
                    let scores = played.meaning.is_none().then(|| likenesses(std::slice::from_ref(said), wordings))?;
                    let close = self.lines.iter().zip(scores).filter(|(_, likeness)| *likeness >= MIN_LIKENESS);
                    close.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(line, _)| line)
                },
            )
        })
    }

    fn deed_for(&self, action: &Action) -> Option<&Deed> {
        self.deeds.iter().find(|deed| deed.action == *action)
    }

    /// Returns whether the move was anything to the task models.
    fn follow(&mut self, played: &Move, is_done: bool, position: usize) -> bool {
        let is_planned = |planned: &Planned| is_done && planned.is(played);
        if let Some((item, wording)) = self.resolve_plan(is_planned) {
            self.discourse.rotate(wording.seen.iter().chain(&wording.said));
            return self.play(item.task, item.site, played.say.clone().filter(|_| played.action.is_none()), position);
        }
        let Some(actor) = self.actor(&played.actor) else { return false };
        let has_said = (played.say.is_some() || played.meaning.is_some()) && self.follow_line(played, actor, position);
        let has_done =
            played.action.as_ref().is_some_and(|action| is_done && self.follow_deed(action, actor, position));
        has_said || has_done
    }

    fn follow_line(&mut self, played: &Move, actor: Actor, position: usize) -> bool {
        if let Some(Line { item, wording, shown }) = self.line_for(played).filter(|_| actor == Actor::User).cloned() {
            self.discourse.rotate(wording.seen.iter().chain(&wording.said));
            let site = item.site.or_else(|| self.discourse.explain(&item.task));
            return self.play(item.task, site, Some(played.say.clone().unwrap_or(shown.text)), position);
        }
        let discourse = &mut self.discourse;
        if let Some(task) = played.meaning.as_ref().and_then(|meaning| discourse.utterance_meaning(meaning, actor)) {
            let site = discourse.explain(&task);
            let is_new_goal = discourse.act(&task).is_some_and(Act::is_request)
                && discourse
                    .subject(&task)
                    .cloned()
                    .is_some_and(|goal| discourse.precondition(&goal, None) != Some(false));
            return (site.is_some() || is_new_goal) && self.play(task, site, played.say.clone(), position);
        }
        // A line that the corpus knows is the corpus's to answer, even where a step would take any words.
        let Some(said) = played.say.as_ref().filter(|_| played.meaning.is_none() || !discourse.library.has_logs) else {
            return false;
        };
        let Some((task, site)) = discourse.explain_words(actor, said, has_same_words) else { return false };
        self.play(task, Some(site), Some(said.clone()), position)
    }

    fn follow_deed(&mut self, action: &Action, actor: Actor, position: usize) -> bool {
        let Some(class) = self.discourse.class_of_verb(&action.verb) else { return false };
        let known = self.deed_for(action).filter(|_| actor == Actor::User).map(|deed| deed.task.clone());
        let task = known.unwrap_or_else(|| self.discourse.library.instance(class));
        let mut before = self.before.take();
        before.iter_mut().for_each(|before| self.swap_world(before));
        let is_theirs = task.actor() != Some(actor.other());
        let task = self.discourse.with_words(task.by(actor), action);
        let site = is_theirs.then(|| self.discourse.explain(&task)).flatten();
        let is_possible =
            |this: &mut Discourse| is_theirs && this.has_inputs(&task) && this.precondition(&task, None) != Some(false);
        let happens = site.is_some() || is_possible(&mut self.discourse);
        before.iter_mut().for_each(|now| self.swap_world(now));
        let turn = self.discourse.turn;
        if happens && self.play(task, site, None, position) && site.is_none() {
            self.discourse.turn = turn;
        }
        site.is_some()
    }

    fn play(&mut self, task: Task, site: Option<PlanId>, words: Option<String>, position: usize) -> bool {
        let is_request = self.discourse.act(&task).is_some_and(Act::is_request);
        let is_acknowledgement = self.discourse.act(&task) == Some(Act::Ok);
        let near = site.or_else(|| self.discourse.working_focus().filter(|_| is_acknowledgement));
        self.discourse.occur(task, site, words, Performance::Run);
        if let Some(plan) = near.or_else(|| self.discourse.focus().filter(|_| is_request)) {
            let lineage = self.discourse.lineage(plan);
            let is_named =
                |it: &PlanId| self.discourse.class(*it).kind == Kind::Goal && !self.discourse.class(*it).internal;
            let mut goals = lineage.clone().filter(is_named);
            let (event, within) = (goals.next().or(lineage.last()).unwrap_or(plan), goals.next());
            drop(goals);
            let served = Served { within: within.map(|within| self.instance(within)), event: self.instance(event) };
            self.served.insert(position, served);
        }
        true
    }

    fn instance(&mut self, plan: PlanId) -> GoalInstance {
        let instance = self.instances.entry(plan).or_insert_with(|| {
            let count = self.counts.entry(self.discourse[plan].task.class).or_default();
            *count += 1;
            GoalInstance { goal: self.discourse.class(plan).id.clone(), number: *count }
        });
        instance.clone()
    }
}

fn has_same_words(one: &str, other: &str) -> bool {
    bare_words(one).eq(bare_words(other))
}

impl Planned {
    fn is(&self, played: &Move) -> bool {
        let own = &self.played;
        let mut words = own.say.iter().chain(&self.wording.others);
        own.actor == played.actor
            && match (&own.action, &played.say) {
                (Some(_), _) => own.action == played.action,
                (None, said) => {
                    own.meaning == played.meaning
                        || said.as_ref().is_some_and(|said| words.any(|it| has_same_words(said, it)))
                }
            }
    }
}

impl Context for Tasks {
    fn observe(&mut self, Observation { played, outcome, position }: Observation, world: &mut World) {
        let is_foreign = matches!(outcome.refusal, Some(Refusal::UnknownVerb { .. }));
        let is_done =
            outcome.refusal.is_none() || is_foreign && played.action.as_ref().is_some_and(|it| self.is_own_action(it));
        self.advance(world, |this| {
            if this.follow(played, is_done, position) {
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
            this.discourse.turn = Turn::PROMPTED;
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
                self.line_for(played).is_some() || played.action.as_ref().is_some_and(|it| self.deed_for(it).is_some())
            }
            _ => self.planned.as_ref().is_some_and(|planned| planned.is(played)),
        }
    }

    fn holds_the_floor(&self) -> bool {
        self.discourse.working_focus().is_some()
    }

    fn live_lines(&self, _: &World) -> Vec<LiveLine> {
        self.lines.iter().map(|line| line.shown.clone()).collect()
    }
}
