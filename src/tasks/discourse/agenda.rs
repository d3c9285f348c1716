//! The walk that asks, of each live plan near the focus, what one side could do or say about it.

use super::Discourse;
use crate::tasks::library::{Act, Topic};
use crate::tasks::value::{Actor, PlanId, Task, Value};

/// A move that one side could make.
#[derive(Clone, Debug)]
pub struct Item {
    pub task: Task,
    /// The plan that it would serve; `None` if that is for recognition to find.
    pub site: Option<PlanId>,
    pub(super) priority: u16,
}

impl From<Task> for Item {
    /// A move that serves no plan yet.
    fn from(task: Task) -> Self {
        Self { task, site: None, priority: 0 }
    }
}

/// The items found so far for one side.
pub struct Agenda {
    pub actor: Actor,
    pub items: Vec<Item>,
    pub foresight: Foresight,
}

/// Which undecided goals the walk looks into, for the first moves of each of their recipes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Foresight {
    /// None, until it comes to the goal in focus.
    FromFocus,
    Internal,
    All,
}

impl Agenda {
    pub fn new(actor: Actor, foresight: Foresight) -> Self {
        Self { actor, items: Vec::new(), foresight }
    }

    /// The items, by priority and then in the order found.
    pub fn ranked(mut self) -> Vec<Item> {
        self.items.sort_by_key(|item| std::cmp::Reverse(item.priority));
        self.items
    }
}

impl Discourse {
    /// Adds a move. If it is there already it keeps its place, with the higher of the two priorities.
    pub(super) fn offer(&self, agenda: &mut Agenda, priority: u16, task: Task, site: Option<PlanId>) {
        match agenda.items.iter_mut().find(|item| self.are_alike(&item.task, &task)) {
            Some(known) => known.priority = known.priority.max(priority),
            None => agenda.items.push(Item { task, site, priority }),
        }
    }

    /// Looks at the focus, then at what it would give way to, then at the rest, and stops where it finds anything.
    pub(super) fn gather(&mut self, agenda: &mut Agenda) {
        let mut visited = None;
        for focus in self.stack.iter().rev().map(|focus| focus.plan).collect::<Vec<_>>() {
            for child in self[focus].children.clone() {
                self.visit(child, visited, agenda);
            }
            if self[focus].status.live {
                self.apply_rules(focus, agenda);
            } else if agenda.actor == Actor::User && self[focus].status.has_live_below {
                self.look_ahead(focus, agenda);
            }
            if !agenda.items.is_empty() {
                return;
            }
            if !self[focus].status.exhausted {
                return self.visit(self.top_of(focus), Some(focus), agenda);
            }
            visited = Some(focus);
        }
        for top in self.tops.clone() {
            if self[top].status.live {
                self.visit(top, None, agenda);
            }
        }
    }

    /// Steps come before their goal, unless the goal is optional and should be settled first.
    pub(super) fn visit(&mut self, id: PlanId, skip: Option<PlanId>, agenda: &mut Agenda) {
        let status = self[id].status;
        if Some(id) == skip || !status.live && !status.has_live_below {
            return;
        }
        if status.optional {
            self.apply_rules(id, agenda);
        }
        for child in self[id].children.clone() {
            self.visit(child, skip, agenda);
        }
        if !status.optional {
            self.apply_rules(id, agenda);
        }
    }

    fn apply_rules(&mut self, id: PlanId, agenda: &mut Agenda) {
        match agenda.actor {
            Actor::Agent => self.apply_agent_rules(id, agenda),
            Actor::User => self.apply_user_rules(id, agenda),
        }
    }

    pub fn can_do(&self, actor: Actor, id: PlanId) -> bool {
        self.class(id).is_primitive() && self[id].task.actor() != Some(actor.other())
    }

    /// Whether an actor may do a plan's task without asking.
    pub(super) fn is_authorized(&self, actor: Actor, id: PlanId) -> bool {
        let (plan, class) = (&self[id], self.class(id));
        let is_free = || self.library.properties.flag(&class.id, "authorized") != Some(false);
        let is_users_line = class.act().is_some() && plan.task.actor() == Some(Actor::User);
        self.can_do(actor, id) && plan.should.unwrap_or_else(is_free) && (!plan.status.optional || is_users_line)
    }

    /// The request that the other side do a task that is theirs.
    pub(super) fn request_of_other(&self, speaker: Actor, id: PlanId) -> Option<Task> {
        let (plan, act) = (&self[id], self.class(id).act());
        let is_theirs = self.class(id).is_primitive() && plan.task.actor() == Some(speaker.other());
        // The user can be asked to do something and left to fill it in. The agent cannot.
        let is_clear = speaker == Actor::Agent || self.has_inputs(&plan.task);
        let is_fit = is_theirs && is_clear && !plan.is_optional_step && act.is_none_or(Act::is_proposal);
        let request = is_fit.then(|| self.request(speaker, Value::Plan(id)))?;
        (act.is_some() || self.may_generate(&request)).then_some(request)
    }

    /// The question after the first empty input that `is_wanted`.
    pub(super) fn question_of_input(
        &self,
        speaker: Actor,
        id: PlanId,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<Task> {
        let class = self.class(id);
        let empty = class.inputs().filter(|slot| class.act().is_none() && !self[id].task.slots[*slot].is_defined());
        let names = empty.filter(|slot| is_wanted(*slot)).map(|slot| Value::Text(class.slots[slot].name.clone()));
        let mut questions = names.map(|name| self.utterance(Act::Ask(Topic::What), speaker, &[Value::Plan(id), name]));
        questions.find(|question| self.may_generate(question))
    }

    /// A proposal of each recipe for an undecided goal, or for the goal that a plan asks about.
    pub(super) fn proposals_of_recipes(&mut self, speaker: Actor, id: PlanId) -> Vec<Task> {
        let task = &self[id].task;
        let is_open_question = self.act(task) == Some(Act::Propose(Topic::How)) && !task.argument(1).is_defined();
        let goal = task.argument(0).as_plan().filter(|_| is_open_question).unwrap_or(id);
        if !self.is_undecided(goal) || self.class(goal).internal {
            return Vec::new();
        }
        let options = self.options(goal).into_iter().filter_map(|(recipe, _)| {
            let proposal =
                self.utterance(Act::Propose(Topic::How), speaker, &[Value::Plan(goal), Value::Recipe(recipe)]);
            self.switch(&proposal)
                .unwrap_or(speaker == Actor::User && !self.library[recipe].internal)
                .then_some(proposal)
        });
        options.collect()
    }
}
