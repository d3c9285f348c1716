//! What a move does to the plans and to the focus.

use super::focus::Pending;
use super::{Discourse, Occurrence};
use crate::tasks::library::{Act, Kind, Topic};
use crate::tasks::script::Code;
use crate::tasks::value::{Actor, DECLARED, EXTERNAL, PlanId, SUCCESS, Task, Value};

/// Whether a move is carried out here, with its script, or only reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Performance {
    Run,
    Reported,
}

impl Discourse {
    /// Lets a move happen in the service of `site`. Unless it comes with its words, it is worded afterwards.
    pub fn occur(&mut self, task: Task, site: Option<PlanId>, words: Option<String>, how: Performance) -> Occurrence {
        if site.is_none() {
            self.leave_finished_interruption();
        }
        let mut task = self.completed(task, site);
        let act = self.act(&task);
        // Whether the move is the plan's own task, and not something said about it.
        let matched = site.filter(|site| act.is_none() || self.are_kin(task.class, self[*site].task.class));
        if act.is_none() {
            self.perform(&mut task, site, how);
        }
        self.interpret(&task, site, matched);
        if act == Some(Act::Say) && site.is_some() {
            self.run_eval(&task, site);
        }
        self.refresh();
        let bears_on_outcome = matched.is_some() || matches!(act, Some(Act::Accept | Act::Propose(Topic::Failed)));
        if let Some(site) = site.filter(|_| bears_on_outcome) {
            self.judge_outcomes(site);
        }
        let occurrence = self.note(&task, words);
        if let Some(site) = site {
            self.retry(site);
        }
        self.pass_turn(&task);
        self.tidy();
        occurrence
    }

    /// Keeps the state small, and ready to be shown.
    pub fn tidy(&mut self) {
        self.fold_tail_calls();
        self.retire_tops();
        self.label_focus();
    }

    /// The move, with all that its plan already knows about it.
    fn completed(&self, task: Task, site: Option<PlanId>) -> Task {
        let Some(site) = site.filter(|site| self.are_kin(task.class, self[*site].task.class)) else { return task };
        let mut known = self[site].task.clone();
        known.absorb(&task);
        known
    }

    fn perform(&mut self, action: &mut Task, site: Option<PlanId>, how: Performance) {
        let before = self.hand_over_modified_inputs(action);
        if how == Performance::Run {
            self.ground(action, site);
        }
        before.into_iter().for_each(|(input, copy)| action.slots[input] = copy);
        if let Some(success) = self.verdict(action, site) {
            action.slots[SUCCESS] = Value::Bool(success);
        }
    }

    fn run_eval(&mut self, line: &Task, site: Option<PlanId>) {
        let written = self.library.step_of(line).and_then(|step| step.line.as_ref()?.eval.clone());
        let bound = || Some(Code::effect(line.argument(1).as_text()?, &self.place_of(line)));
        if let Some(code) = written.or_else(bound) {
            self.evaluate(&code, Some(line), site);
        }
    }

    /// Changes the plans and the focus, and runs no script of the move's own.
    pub(super) fn interpret(&mut self, task: &Task, site: Option<PlanId>, matched: Option<PlanId>) {
        if let Some(plan) = matched {
            self.mark_occurred(plan, task);
        }
        site.into_iter().for_each(|site| self.attend(site));
        let about = matched.map_or(site, |plan| self[plan].parent);
        match self.act(task) {
            Some(Act::Accept | Act::Reject) => {
                if let Some(proposal) = self.subject(task).cloned() {
                    self.respond(&proposal, about, self.act(task) == Some(Act::Accept));
                }
            }
            Some(act) if act.is_proposal() => {
                let about = if act.is_request() { self.take_up(task, about) } else { about };
                match task.actor() {
                    // The agent goes along with whatever the user proposes.
                    Some(Actor::User) => self.respond(task, about, true),
                    _ => self.pending = about.map(|plan| Pending { proposal: task.clone(), plan }),
                }
            }
            _ => {}
        }
    }

    fn mark_occurred(&mut self, id: PlanId, task: &Task) {
        if self.class(id).kind == Kind::Any {
            self.absorb(id, &Task { slots: task.slots[..DECLARED].to_vec(), ..task.clone() });
        } else {
            self.absorb(id, task);
        }
        self.edit(id).occurred = true;
        // Talk about a goal does not start it.
        let is_work = self[id].occurrence.is_some() || self.class(id).act().is_none();
        let starting = self.lineage(id).take(if is_work { usize::MAX } else { 1 });
        for plan in starting.filter(|plan| !self[*plan].started).collect::<Vec<_>>() {
            self.edit(plan).started = true;
        }
    }

    /// Finds or makes the plan for what is requested, and puts it in focus.
    fn take_up(&mut self, request: &Task, site: Option<PlanId>) -> Option<PlanId> {
        let wanted = self.content(request)?;
        let site = request.argument(0).as_plan().filter(|_| site.is_some() && self.act(&wanted).is_none()).or(site);
        let plan = match site {
            Some(site) if self[site].task.class == wanted.class => {
                self.absorb(site, &wanted);
                site
            }
            Some(site) => self.add_plan(wanted, Some(site)),
            None => {
                // A goal that has no recipes is worked out by showing, so what is proposed during it belongs to it.
                let is_shown = |it: &PlanId| !self.class(*it).is_primitive() && self.class(*it).recipes.is_empty();
                self.add_plan(wanted, self.working_focus().filter(is_shown))
            }
        };
        self.attend(plan);
        Some(plan)
    }

    /// Accepts or rejects a proposal.
    pub(super) fn respond(&mut self, proposal: &Task, about: Option<PlanId>, yes: bool) {
        let topic = match self.act(proposal) {
            Some(Act::Propose(Topic::Global)) => return self.set_global(proposal, yes),
            Some(Act::Propose(topic)) => topic,
            Some(Act::Ask(_)) => Topic::Should,
            _ => return,
        };
        let Some(content) = self.content(proposal) else { return };
        let named = proposal.argument(0).as_plan().filter(|plan| self[*plan].task.class == content.class);
        let Some(plan) = named.or(about.filter(|plan| self[*plan].task.class == content.class)) else { return };
        match topic {
            Topic::Should | Topic::Repeat => self.edit(plan).should = Some(yes),
            Topic::ShouldNot | Topic::Stop => self.edit(plan).should = Some(!yes),
            Topic::What => self.settle_input(proposal, plan, yes),
            Topic::Who => {
                if let Some(actor) = proposal.argument(1).as_actor() {
                    self.set_slot(plan, EXTERNAL, if yes { actor } else { actor.other() }.into());
                    self.edit(plan).should = yes.then_some(true).or(self[plan].should);
                }
            }
            Topic::How => self.settle_recipe(proposal, plan, yes),
            Topic::Done if yes => {
                self.absorb(plan, &content);
                self.edit(plan).declared_done = true;
            }
            Topic::Succeeded | Topic::Failed => {
                let success = yes == (topic == Topic::Succeeded);
                self.absorb(plan, &content);
                self.set_slot(plan, SUCCESS, Value::Bool(success));
                self.edit(plan).should = (!success).then_some(false).or(self[plan].should);
            }
            Topic::Done | Topic::Global => {}
        }
    }

    /// To decline to give an optional input, or any more of them, makes it null.
    fn settle_input(&mut self, proposal: &Task, plan: PlanId, yes: bool) {
        match (self.slot_in_question(proposal), proposal.argument(2)) {
            (named, Value::Undefined) if !yes => {
                let class = self.class(plan);
                let optional =
                    class.inputs().filter(|it| class.slots[*it].optional && named.is_none_or(|slot| slot == *it));
                for slot in optional.filter(|slot| !self[plan].task.slots[*slot].is_defined()).collect::<Vec<_>>() {
                    self.set_slot(plan, slot, Value::Null);
                }
            }
            (Some(slot), value) if yes && value.is_defined() => self.set_slot(plan, slot, value.clone()),
            _ => {}
        }
    }

    fn settle_recipe(&mut self, proposal: &Task, plan: PlanId, yes: bool) {
        let recipe = self.recipe_in_question(proposal).filter(|recipe| self.class(plan).recipes.contains(recipe));
        let Some(recipe) = recipe.filter(|_| !self[plan].started) else { return };
        let is_chosen = self[plan].recipe == Some(recipe);
        if !yes {
            self.edit(plan).ruled_out.push(recipe);
        }
        if yes && !is_chosen {
            self.expand(plan, recipe);
        } else if !yes && is_chosen {
            self.retract(plan);
        }
    }

    /// A variable is not part of the plans and could not be taken back, so it is left alone in a supposition.
    fn set_global(&mut self, proposal: &Task, yes: bool) {
        if yes && proposal.argument(2).is_defined() && self.floor.is_none() {
            let code = Code::setup("void (globalThis[$this.variable] = $this.value)", &self.place_of(proposal));
            self.evaluate(&code, Some(proposal), None);
        }
    }
}
