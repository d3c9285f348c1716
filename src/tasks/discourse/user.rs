//! What the user can say: the menu.

use super::agenda::{Agenda, Foresight, Item};
use super::{Discourse, Venue};
use crate::tasks::library::{Act, Recipe, Topic};
use crate::tasks::value::{Actor::Agent, Actor::User, DECLARED, PlanId, Task, Value};
use std::sync::Arc;

// The order of the menu.
const ACCEPT: u16 = 120;
const SAY: u16 = 100;
const GIVE_VARIABLE: u16 = 95;
const VOLUNTEER: u16 = 90;
const REQUEST: u16 = 70;
const ANSWER: u16 = 50;
const WITHHOLD: u16 = 45;
const REJECT: u16 = 30;
const CHOOSE_RECIPE: u16 = 30;
const ASK_FOR_INPUT: u16 = 26;
const FORESEEN: u16 = 25;
const TAKE_OR_LEAVE: u16 = 20;
const CALL_OFF: u16 = 5;
const NEW_GOAL: u16 = 0;

impl Item {
    /// Whether it carries the work on, as opposed to ending it or starting other work.
    pub fn is_awaited(&self) -> bool {
        self.priority > CALL_OFF
    }
}

impl Discourse {
    pub fn menu(&mut self) -> Vec<Item> {
        let mut agenda = Agenda::new(User, Foresight::FromFocus);
        self.offer_responses(&mut agenda);
        self.gather(&mut agenda);
        self.offer_to_call_off(&mut agenda);
        self.offer_new_goals(&mut agenda);
        let mut items = agenda.ranked();
        let is_refusal =
            |item: &Item| matches!(self.act(&item.task), Some(Act::Propose(Topic::ShouldNot | Topic::Stop)));
        let has_only_refusals = items.iter().all(is_refusal);
        let is_at_a_loss = has_only_refusals || self.venue == Venue::Game && !items.iter().any(Item::is_awaited);
        let has_work = self.tops.iter().any(|top| !self[*top].status.exhausted);
        if has_only_refusals && self.says_ok() || is_at_a_loss && has_work && self.suppose(Self::best_move).is_some() {
            items.insert(0, Item { task: self.utterance(Act::Ok, User, &[]), site: None, priority: ACCEPT });
        }
        items
    }

    /// Yes, no, and whatever would take a yes for granted. A question is answered instead, unless the model says so.
    fn offer_responses(&mut self, agenda: &mut Agenda) {
        let Some(pending) = self.open_proposal().cloned() else { return };
        let is_question = matches!(self.act(&pending.proposal), Some(Act::Ask(_)));
        for (act, priority) in [(Act::Accept, ACCEPT), (Act::Reject, REJECT)] {
            let response = self.utterance(act, User, &[pending.proposal.clone().into()]);
            // The original offers both answers to a request whatever the model says.
            let switch = self.switch(&response).filter(|_| is_question || self.venue == Venue::Game);
            if switch.unwrap_or(!is_question) {
                self.offer(agenda, priority, response, Some(pending.plan));
            }
        }
        if !is_question {
            self.foresee(agenda, Foresight::FromFocus, |this, found| {
                if !this.act(&pending.proposal).is_some_and(Act::is_request) {
                    this.respond(&pending.proposal, Some(pending.plan), true);
                    this.refresh();
                }
                this.visit(this.top_of(pending.plan), None, found);
            });
        }
    }

    pub(super) fn apply_user_rules(&mut self, id: PlanId, agenda: &mut Agenda) {
        let (plan, site) = (&self[id], Some(id));
        let is_ready = self.is_authorized(User, id) && self.has_inputs(&plan.task);
        match self.class(id).act() {
            Some(_) if is_ready && self.is_asked_for(id) => {
                self.offer(agenda, SAY, self.utterance(Act::Accept, User, &[plan.task.clone().into()]), site);
            }
            Some(act) if is_ready && (!plan.status.optional || act == Act::Say && self.venue == Venue::Game) => {
                self.offer(agenda, SAY, plan.task.clone().by(User), site);
            }
            None if is_ready && !plan.status.optional => {
                let offer = self.about(Act::Propose(Topic::Should), User, id);
                if self.may_generate(&offer) {
                    self.offer(agenda, VOLUNTEER, offer, site);
                }
            }
            _ => {}
        }
        if let Some(request) = self.request_of_other(User, id) {
            self.offer(agenda, REQUEST, request, site);
        }
        if let Some(Act::Propose(topic)) = self.class(id).act().filter(|_| self.can_do(User, id)) {
            self.offer_answers(id, topic, agenda);
        }
        self.offer_to_withhold(id, agenda);
        for proposal in self.proposals_of_recipes(User, id) {
            self.offer(agenda, CHOOSE_RECIPE, proposal, site);
        }
        // In a game the agent knows nothing that the player does not.
        let is_for_user = |_| self.venue == Venue::Console && !self.can_do(Agent, id);
        if let Some(question) = self.question_of_input(User, id, is_for_user) {
            self.offer(agenda, ASK_FOR_INPUT, question, site);
        }
        self.look_ahead(id, agenda);
        for topic in [Topic::Should, Topic::ShouldNot].into_iter().filter(|topic| self.is_open_to(*topic, id)) {
            let topic = if topic == Topic::Should && self[id].repetition() > 0 { Topic::Repeat } else { topic };
            self.offer(agenda, TAKE_OR_LEAVE, self.about(Act::Propose(topic), User, id), site);
        }
    }

    /// Whether a plan is a proposal that the agent has just asked for, which a plain yes makes.
    fn is_asked_for(&self, id: PlanId) -> bool {
        self.class(id).act().is_some_and(Act::is_proposal) && self.open_proposal().is_some_and(|it| it.plan == id)
    }

    /// Whether the user can take or leave an optional task. An optional goal speaks for its steps.
    fn is_open_to(&self, topic: Topic, id: PlanId) -> bool {
        self[id].status.optional
            && self.class(id).act().is_none()
            && !self.class(id).internal
            && self.may_generate(&self.about(Act::Propose(topic), User, id))
            && self[id].parent.is_none_or(|parent| !self.is_open_to(topic, parent))
    }

    /// Each way to make a proposal that is the user's to make, or a no if there is only one.
    fn offer_answers(&mut self, id: PlanId, topic: Topic, agenda: &mut Agenda) {
        let proposal = self[id].task.clone().by(User);
        if self.has_inputs(&proposal) {
            let refusal = self.utterance(Act::Reject, User, &[proposal.into()]);
            if self.focus() == Some(id) && self.switch(&refusal) != Some(false) {
                self.offer(agenda, REJECT, refusal, Some(id));
            }
            return;
        }
        let (priority, values) = match (topic, self.subject(&proposal).zip(self.slot_in_question(&proposal))) {
            (Topic::Who, _) => (ANSWER, [User, Agent].map(|actor| ("".into(), actor.into())).into()),
            (Topic::What, Some((subject, slot))) => (ANSWER, self.values_of_slot(subject.class, slot)),
            (Topic::Global, _) => {
                let [variable, kind] =
                    [0, 1].map(|position| proposal.argument(position).as_text().map(|it| it.as_str()));
                (GIVE_VARIABLE, self.values_of(variable.unwrap_or_default(), kind, &self.place_of(&proposal)))
            }
            _ => return,
        };
        for (_, value) in values {
            let mut answer = proposal.clone();
            answer.slots.last_mut().into_iter().for_each(|last| *last = value.clone());
            self.offer(agenda, priority, answer, Some(id));
        }
    }

    /// The user may decline an optional input that was asked for, and all that are left if none of them is needed.
    fn offer_to_withhold(&self, id: PlanId, agenda: &mut Agenda) {
        let task = &self[id].task;
        let is_asked = self.act(task) == Some(Act::Propose(Topic::What));
        let Some(goal) = (if is_asked { task.argument(0).as_plan() } else { Some(id) }) else { return };
        let class = self.class(goal);
        let refuse = |proposal: Task| self.utterance(Act::Reject, User, &[proposal.into()]);
        let asked = self.slot_in_question(task).filter(|_| is_asked && !task.argument(2).is_defined());
        if asked.is_some_and(|slot| class.slots[slot].optional) {
            self.offer(agenda, WITHHOLD, refuse(task.clone()), Some(id));
        }
        let empty = class.inputs().filter(|slot| !self[goal].task.slots[*slot].is_defined());
        if empty.take_while(|slot| class.slots[*slot].optional).count() > usize::from(is_asked) {
            self.offer(agenda, WITHHOLD, refuse(self.about(Act::Propose(Topic::What), User, goal)), Some(id));
        }
    }

    /// Offers the first moves of each way to go on, so that the user chooses a recipe by beginning it.
    pub(super) fn look_ahead(&mut self, id: PlanId, agenda: &mut Agenda) {
        let library = Arc::clone(&self.library);
        // A recipe with words of its own is better chosen by name.
        let is_nameless = |recipe: &Recipe| recipe.internal || library.properties.text(&recipe.id, "format").is_none();
        let class = &library[self[id].task.class];
        let is_start = agenda.foresight == Foresight::FromFocus;
        let is_wanted = match agenda.foresight {
            Foresight::FromFocus => self.working_focus() == Some(id),
            Foresight::Internal => class.internal && !self[id].is_decomposed(),
            Foresight::All => !self[id].is_decomposed(),
        };
        if !is_wanted || class.is_primitive() {
            return;
        }
        let visit_steps = |this: &mut Self, found: &mut Agenda| {
            this[id].children.clone().into_iter().for_each(|child| this.visit(child, None, found));
            found.items.retain(|item| this.act(&item.task) != Some(Act::Propose(Topic::How)));
        };
        if self[id].is_decomposed() {
            let sees_all = class.recipes.iter().any(|recipe| is_nameless(&library[*recipe]));
            return self.foresee(agenda, if sees_all { Foresight::All } else { Foresight::Internal }, visit_steps);
        }
        for (recipe, _) in self.options(id).into_iter().filter(|(it, _)| !is_start || is_nameless(&library[*it])) {
            self.foresee(agenda, Foresight::All, |this, found| {
                if this.choose(id, recipe) {
                    visit_steps(this, found);
                }
            });
        }
    }

    /// Offers what a supposition finds. Plans that it made up are left for recognition to make again.
    fn foresee(&mut self, agenda: &mut Agenda, foresight: Foresight, suppose: impl FnOnce(&mut Self, &mut Agenda)) {
        let items: Vec<_> = self.suppose(|this| {
            let mut found = Agenda::new(User, foresight);
            suppose(this, &mut found);
            let detach = |item: Item| (this.detached(item.task, 3), item.site.filter(|site| !this.is_imagined(*site)));
            found.items.into_iter().map(detach).collect()
        });
        items.into_iter().for_each(|(task, site)| self.offer(agenda, FORESEEN, task, site));
    }

    /// A task with copies in place of the imagined plans that it speaks of, to some depth.
    pub(super) fn detached(&self, mut task: Task, depth: usize) -> Task {
        for slot in &mut task.slots[DECLARED..] {
            if let Some(inner) = self.task_in(slot).filter(|_| slot.as_plan().is_none_or(|plan| self.is_imagined(plan)))
            {
                *slot =
                    depth.checked_sub(1).map_or(Value::Undefined, |depth| self.detached(inner.clone(), depth).into());
            }
        }
        task
    }

    /// Offers to drop each goal in focus, except the one that a plain no would drop.
    fn offer_to_call_off(&self, agenda: &mut Agenda) {
        let Some(focus) = self.focus() else { return };
        let in_question = self.open_proposal().map_or(&self[focus].task, |pending| &pending.proposal);
        let is_whether = matches!(
            self.act(in_question),
            Some(Act::Propose(Topic::Should | Topic::Repeat) | Act::Ask(Topic::Should | Topic::Repeat))
        );
        let in_question = in_question.argument(0).as_plan().filter(|_| is_whether);
        let is_deciding =
            self.class(focus).act().is_some_and(|act| act.is_request() || act == Act::Propose(Topic::How));
        for id in self.stack.iter().rev().map(|focus| focus.plan) {
            if self[id].status.exhausted || Some(id) == in_question || self.class(id).act().is_some() {
                continue;
            }
            let [refusal, stop] = [Topic::ShouldNot, Topic::Stop].map(|it| self.about(Act::Propose(it), User, id));
            // Stopping is offered where the course of things is in question anyway. In a game that has more to it
            // than tasks, there is always a way out.
            let is_way_out = self.library.has_logs && self[id].parent.is_none();
            let can_stop = || match self.generation(&stop).or_else(|| self.generation(&refusal)) {
                Some("heuristic") => is_deciding,
                Some(value) => value.eq_ignore_ascii_case("true"),
                None => is_way_out || is_deciding && !self.class(id).internal,
            };
            let is_offered = if self[id].started { can_stop() } else { self.may_generate(&refusal) };
            if is_offered {
                self.offer(agenda, CALL_OFF, if self[id].started { stop } else { refusal }, Some(id));
            }
            if self[id].parent.is_none() && (is_offered || self.venue == Venue::Game) {
                return;
            }
        }
    }

    fn offer_new_goals(&mut self, agenda: &mut Agenda) {
        let library = Arc::clone(&self.library);
        let current = self.working_focus().map(|focus| self[self.top_of(focus)].task.class);
        for &class in library.tops.iter().filter(|class| Some(**class) != current) {
            let flag = |property| library.properties.flag(&library[class].id, property);
            let mut begun = self.stack.iter().map(|focus| focus.plan).filter(|it| !self[*it].status.exhausted);
            let begun = begun.find(|plan| self[*plan].task.class == class);
            let wanted = begun.map_or_else(|| library.instance(class).into(), Value::Plan);
            let proposal = self.request(User, wanted);
            let may_be_named =
                !library[class].internal && flag("interrupt") != Some(false) && self.switch(&proposal) != Some(false);
            let fresh = library.instance(class);
            if flag("initiative") == Some(true)
                || begun.is_none()
                    && (self.precondition(&fresh, None) == Some(false) || self.is_already_achieved(&fresh, None))
            {
                continue;
            }
            let openers = if self.venue == Venue::Game && self.can_be_taken_up(class) {
                self.opening_lines(class)
            } else {
                Vec::new()
            };
            if may_be_named && (openers.is_empty() || library.properties.format(&library[class].id).is_some()) {
                self.offer(agenda, NEW_GOAL, proposal, begun);
            }
            openers.into_iter().for_each(|line| self.offer(agenda, NEW_GOAL, line, None));
        }
    }
}
