//! What the agent does: she gets on with what she may, and asks about the rest.

use super::agenda::{Agenda, Foresight, Item};
use super::status::Standing;
use super::{Discourse, Venue};
use crate::tasks::library::{Act, Binding, ClassId, Holder, Kind, RecipeId, Topic};
use crate::tasks::value::{Actor::Agent, Actor::User, PlanId, Task, Value};

/// How much the agent does in one turn before she lets the user speak, and how much under `interaction@continue`.
const MAX_MOVES: (usize, usize) = (5, 50);

// Her priorities. A choice that acting would pass by is raised before she acts; other questions can wait.
const ASK_ABOUT_NEW_GOAL: u16 = 300;
const ASK_BEFORE_PASSING: u16 = 275;
const ASK_FOR_UNUSED_INPUT: u16 = 250;
const ACT: u16 = 225;
const ASK_WHETHER: u16 = 80;
const REQUEST: u16 = 75;
const ASK_FOR_INPUT: u16 = 25;
const ASK_WHO: u16 = 20;
const PROPOSE_RECIPE: u16 = 20;
const ASK_HOW: u16 = 15;

/// Whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    User,
    Agent {
        /// How many moves she has made in it.
        moves: usize,
        expected: Expected,
    },
}

/// What the user expects to hear if she has nothing new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Nothing,
    /// "Ok", having just agreed to something or stopped it.
    Acknowledgement,
    /// Her last request again, having let time pass.
    Reminder,
    /// Her last request again, or else "Ok".
    Anything,
}

impl Turn {
    pub const PROMPTED: Self = Self::Agent { moves: 0, expected: Expected::Anything };
    pub const AFTER_SILENCE: Self = Self::Agent { moves: 0, expected: Expected::Reminder };
    pub const UNPROMPTED: Self = Self::Agent { moves: 0, expected: Expected::Nothing };
}

impl Discourse {
    /// Whether the agent ends every turn with words, and the user always has some.
    pub(super) fn says_ok(&self) -> bool {
        self.setting("ok").unwrap_or(!self.library.has_logs)
    }

    /// The agent's next move in her turn. Finding it may commit her to recipes.
    pub fn due_move(&mut self) -> Option<Item> {
        let Turn::Agent { moves, expected } = self.turn else { return None };
        let most = if self.setting("continue") == Some(true) { MAX_MOVES.1 } else { MAX_MOVES.0 };
        let is_new =
            |this: &Self, item: &Item| this.last_request.as_ref().is_none_or(|it| !this.are_alike(it, &item.task));
        let item = (moves < most)
            .then(|| self.best_move())
            .flatten()
            .filter(|item| matches!(expected, Expected::Reminder | Expected::Anything) || is_new(self, item));
        let says_ok = match expected {
            Expected::Acknowledgement => self.setting("ok") != Some(false),
            Expected::Anything => self.says_ok(),
            Expected::Nothing | Expected::Reminder => false,
        };
        item.or_else(|| says_ok.then(|| self.utterance(Act::Ok, Agent, &[]).into()))
    }

    /// A move of the user's gives the agent her turn, and her own words end it.
    pub(super) fn pass_turn(&mut self, task: &Task) {
        let act = self.act(task);
        self.turn = match self.turn {
            _ if task.actor() == Some(User) => {
                let decides = matches!(act, Some(Act::Accept | Act::Propose(Topic::Should | Topic::Stop)));
                let is_settled = decides && self.venue == Venue::Game;
                Turn::Agent {
                    moves: 0,
                    expected: if is_settled { Expected::Acknowledgement } else { Expected::Anything },
                }
            }
            Turn::Agent { moves, expected } if act.is_none() => Turn::Agent { moves: moves + 1, expected },
            Turn::Agent { moves, .. } if act == Some(Act::Say) && self.setting("continue") == Some(true) => {
                Turn::Agent { moves: moves + 1, expected: Expected::Nothing }
            }
            _ => Turn::User,
        };
        if task.actor() == Some(Agent) && act != Some(Act::Ok) {
            self.last_request = act.is_some_and(Act::is_proposal).then(|| task.clone());
        }
    }

    /// Begins a goal of her own accord.
    pub fn take_initiative(&mut self, class: ClassId) {
        let top = self.add_plan(self.library.instance(class), None);
        self.edit(top).should = Some(true);
        self.assess(top, Standing::TOP);
        self.push(top);
        self.turn = Turn::UNPROMPTED;
    }

    /// She takes the recipes that need no asking, and guesses at others only if she has nothing else to do.
    pub(super) fn best_move(&mut self) -> Option<Item> {
        loop {
            while self.decide(Self::evident_recipe) {}
            if let Some(item) = self.best_on_agenda() {
                return Some(item);
            }
            let may_guess = self.setting("guess") != Some(false);
            let guesses = |this: &mut Self, applies| this.decide(|this, goal| this.guessed_recipe(goal, applies));
            if !(may_guess && (guesses(self, Some(true)) || guesses(self, None))) {
                self.report_circles();
                return (self.venue == Venue::Game).then(|| self.pick_own_line()).flatten();
            }
        }
    }

    fn best_on_agenda(&mut self) -> Option<Item> {
        let mut agenda = Agenda::new(Agent, Foresight::FromFocus);
        self.gather(&mut agenda);
        for top in self.tops.iter().filter(|top| self.stack.is_empty() && self[**top].status.live) {
            let question = self.about(Act::Ask(Topic::Should), Agent, *top);
            if self.may_generate(&question) {
                self.offer(&mut agenda, ASK_ABOUT_NEW_GOAL, question, Some(*top));
            }
        }
        agenda.ranked().into_iter().next()
    }

    /// The undecided goals in focus, innermost first.
    fn undecided_goals(&self) -> Vec<PlanId> {
        fn collect(discourse: &Discourse, id: PlanId, found: &mut Vec<PlanId>) {
            if discourse[id].status.has_live_below {
                discourse[id].children.iter().for_each(|child| collect(discourse, *child, found));
            }
            found.extend(discourse.is_undecided(id).then_some(id));
        }
        let (focus, mut found) = (self.working_focus(), Vec::new());
        let roots = focus.iter().chain(self.tops.iter().filter(|top| focus.is_none() && self[**top].status.live));
        roots.for_each(|root| collect(self, *root, &mut found));
        found
    }

    /// Expands the first undecided goal for which `pick` has a recipe.
    fn decide(&mut self, mut pick: impl FnMut(&mut Self, PlanId) -> Option<RecipeId>) -> bool {
        let is_decided =
            self.undecided_goals().into_iter().any(|goal| pick(self, goal).is_some_and(|it| self.expand(goal, it)));
        if is_decided || self.tops.iter().any(|top| self[*top].should == Some(false) && self[*top].status.open) {
            self.refresh();
        }
        is_decided
    }

    fn evident_recipe(&mut self, goal: PlanId) -> Option<RecipeId> {
        let options = self.options(goal);
        let is_alone = options.len() == 1;
        options.into_iter().map(|(recipe, _)| recipe).find(|it| self.is_authorized_recipe(*it).unwrap_or(is_alone))
    }

    fn guessed_recipe(&mut self, goal: PlanId, applies: Option<bool>) -> Option<RecipeId> {
        let mut recipes = self.options(goal).into_iter().filter(|option| option.1 == applies).map(|option| option.0);
        recipes.find(|recipe| !self.library[*recipe].internal && self.is_authorized_recipe(*recipe) != Some(false))
    }

    /// Among several lines of hers in a dialogue tree: the first whose condition holds, or else any without one.
    fn pick_own_line(&mut self) -> Option<Item> {
        self.undecided_goals().into_iter().find_map(|goal| {
            let mut options = self.options(goal);
            options.retain(|(recipe, _)| {
                self.library[*recipe].internal && self.is_authorized_recipe(*recipe) != Some(false)
            });
            options.sort_by_key(|(_, applies)| applies.is_none());
            let certain = options.partition_point(|(_, applies)| applies.is_some());
            self.scripts.host().random.shuffle(&mut options[certain..]);
            options.into_iter().find_map(|(recipe, _)| {
                self.attempt(|this| {
                    this.choose(goal, recipe).then(|| this.refresh())?;
                    let is_hers = |item: &Item| item.priority == ACT;
                    this.best_on_agenda().or_else(|| this.pick_own_line()).filter(is_hers)
                })
            })
        })
    }

    /// She is stuck, which may be because the only way on leads straight back.
    fn report_circles(&mut self) {
        for goal in self.undecided_goals() {
            let options = self.options(goal);
            let is_alone =
                |this: &Self, id: PlanId| this[id].children.iter().filter(|it| this[**it].status.live).count() < 2;
            let is_all_there_is = self.lineage(goal).all(|above| is_alone(self, above));
            if is_all_there_is && !options.is_empty() && options.iter().all(|(it, _)| self.goes_in_a_circle(goal, *it))
            {
                self.give_up(goal);
                return self.refresh();
            }
        }
    }

    pub(super) fn apply_agent_rules(&mut self, id: PlanId, agenda: &mut Agenda) {
        let (whether, how) = (self.question_whether(id), self.question_how(id));
        let recipes = self.proposals_of_recipes(Agent, id).into_iter().next();
        let can_act = self.is_authorized(Agent, id) && self.has_inputs(&self[id].task) && self.is_feasible(id);
        let (plan, class) = (&self[id], self.class(id));
        let is_passable = |question: &Task| match self.act(question) {
            Some(Act::Ask(Topic::How)) => class.internal && question.argument(1).is_defined(),
            _ => plan.parent.is_none_or(|parent| !self.needs_consent(parent)),
        };
        let urgent = [&whether, &how].into_iter().flatten().find(|it| is_passable(it) && self.has_live_successor(id));
        let is_unused = |slot| {
            let mut reads = plan.recipe.iter().flat_map(|it| self.library[*it].all_bindings()).flat_map(Binding::reads);
            !class.is_primitive() && !reads.any(|read| read == (Holder::This, slot))
        };
        let is_anybodys = class.kind == Kind::Action && plan.task.actor().is_none();
        let candidates = [
            (ASK_BEFORE_PASSING, urgent.cloned()),
            (ASK_FOR_UNUSED_INPUT, self.question_of_input(Agent, id, is_unused)),
            (ACT, can_act.then(|| plan.task.clone().by(Agent))),
            (ASK_WHETHER, whether),
            (REQUEST, self.request_of_other(Agent, id)),
            (ASK_FOR_INPUT, self.question_of_input(Agent, id, |_| !self.can_do(User, id))),
            (
                ASK_WHO,
                is_anybodys.then(|| self.about(Act::Ask(Topic::Who), Agent, id)).filter(|it| self.may_generate(it)),
            ),
            (PROPOSE_RECIPE, recipes),
            (ASK_HOW, how),
        ];
        let best =
            candidates.into_iter().find_map(|(priority, task)| Some(Item { task: task?, site: Some(id), priority }));
        agenda.items.extend(best);
    }

    /// Whether a task is one to ask about before it is done: optional, a new goal, or hers and not authorized.
    fn needs_consent(&self, id: PlanId) -> bool {
        let plan = &self[id];
        let is_in_doubt =
            plan.status.optional || plan.parent.is_none() && !plan.started || plan.task.actor() == Some(Agent);
        is_in_doubt && self.class(id).act().is_none() && plan.should.is_none() && !self.is_authorized(Agent, id)
    }

    fn question_whether(&self, id: PlanId) -> Option<Task> {
        let question = self.needs_consent(id).then(|| self.about(Act::Ask(Topic::Should), Agent, id))?;
        let comes_first = self[id].parent.is_none_or(|parent| self.question_whether(parent).is_none());
        let topic = if self[id].repetition() > 0 { Topic::Repeat } else { Topic::Should };
        (comes_first && self.may_generate(&question)).then(|| self.about(Act::Ask(topic), Agent, id))
    }

    /// The question about one recipe if there is only one or `@generate` singles one out, and else the open one.
    fn question_how(&mut self, id: PlanId) -> Option<Task> {
        let open = self.is_undecided(id).then(|| self.about(Act::Ask(Topic::How), Agent, id))?;
        let options = (self.switch(&open) != Some(false)).then(|| self.options(id))?;
        let named = options.iter().map(|(recipe, _)| *recipe).filter(|recipe| !self.library[*recipe].internal);
        for (earlier, recipe) in named.enumerate() {
            let particular = self.utterance(Act::Ask(Topic::How), Agent, &[Value::Plan(id), Value::Recipe(recipe)]);
            match self.switch(&particular) {
                _ if options.len() == 1 && self.goes_in_a_circle(id, recipe) => return None,
                Some(false) if options.len() == 1 => return Some(open),
                Some(true) => return Some(particular),
                None if options.len() == 1 => return Some(particular),
                _ if earlier > 0 && !self.class(id).internal => return Some(open),
                _ => {}
            }
        }
        None
    }
}
