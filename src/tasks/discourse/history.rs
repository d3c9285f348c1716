//! The interaction history: what was said and done, under the goals that it served, and what is still to come.

use super::wording::{as_sentence, capitalised, with_stop};
use super::{Discourse, Venue};
use crate::tasks::library::{Act, RecipeId};
use crate::tasks::value::{Actor, PlanId, Task};
use serde::Serialize;
use std::fmt;

/// A move as the history shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// Who moved.
    pub actor: String,
    /// The words said, or the action in words.
    pub text: String,
    /// Whether it was said.
    pub is_line: bool,
}

impl fmt::Display for Occurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { actor, text, is_line } = self;
        if *is_line { write!(f, "{actor} says \"{text}\"") } else { write!(f, "{actor} {text}") }
    }
}

/// Something to know about a goal or a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// It is a step that can be left out.
    Optional,
    /// It was agreed on.
    Accepted,
    /// It was declined or stopped.
    Rejected,
    /// It can be worked on now.
    Live,
    /// Its steps are done.
    Done,
    /// It is known to have worked.
    Succeeded,
    /// It is known not to have.
    Failed,
    /// It came up in the middle of something else.
    Interruption,
    /// It is what the conversation is about.
    Focus,
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if *self == Self::Focus { "<-" } else { "-" }, format!("{self:?}").to_lowercase())
    }
}

/// A goal with all that belongs to it, or a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HistoryLine {
    /// Its words. An internal goal has none.
    pub text: String,
    /// Whether it is a goal or an expected step, and not a move that was made.
    pub is_goal: bool,
    /// How it stands.
    pub flags: Vec<Flag>,
    /// What happened under it, and then what is expected to.
    pub children: Vec<HistoryLine>,
}

/// The past, present and expected future of an interaction. It displays as indented text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct History {
    /// The top-level goals, and the moves that were made outside any.
    pub lines: Vec<HistoryLine>,
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn write(f: &mut fmt::Formatter<'_>, line: &HistoryLine, depth: usize) -> fmt::Result {
            let (open, close) = if line.is_goal { ("[", "]") } else { ("", "") };
            write!(
                f,
                "{:indent$}{open}{}{close}",
                "",
                if line.text.is_empty() { " " } else { &line.text },
                indent = 3 * depth
            )?;
            line.flags.iter().try_for_each(|flag| write!(f, " {flag}"))?;
            writeln!(f)?;
            line.children.iter().try_for_each(|child| write(f, child, depth + 1))
        }
        self.lines.iter().try_for_each(|line| write(f, line, 0))
    }
}

/// One line of the log, at the depth that the focus stack had.
#[derive(Clone, Debug)]
pub struct Entry {
    depth: usize,
    event: Event,
}

#[derive(Clone, Debug)]
enum Event {
    Focused { plan: PlanId, is_interruption: bool },
    Moved { text: String, success: Option<bool> },
}

impl Entry {
    pub fn goal(depth: usize, plan: PlanId, is_interruption: bool) -> Self {
        Self { depth, event: Event::Focused { plan, is_interruption } }
    }

    /// Makes it show another plan.
    pub fn show(&mut self, other: PlanId) {
        if let Event::Focused { plan, .. } = &mut self.event {
            *plan = other;
        }
    }
}

fn outcome(success: Option<bool>) -> Option<Flag> {
    success.map(|success| if success { Flag::Succeeded } else { Flag::Failed })
}

impl Discourse {
    /// Logs a move under the focus.
    pub(super) fn note(&mut self, task: &Task, words: Option<String>) -> Occurrence {
        let words = words.unwrap_or_else(|| {
            let wording = self.wording(task);
            self.rotate(wording.seen.iter().chain(&wording.said));
            wording.text
        });
        let is_line = self.act(task).is_some();
        let text = if is_line { as_sentence(&words) } else { with_stop(&words) };
        let occurrence = Occurrence { actor: self.shown_name(task.actor().unwrap_or(Actor::User)), text, is_line };
        let event = Event::Moved { text: occurrence.to_string(), success: task.success().filter(|_| !is_line) };
        self.log.push(Entry { depth: self.stack.len(), event });
        occurrence
    }

    fn shown_name(&self, actor: Actor) -> String {
        let role = if actor == Actor::User { "user" } else { "agent" };
        let named = self.library.properties.text(role, "name").filter(|_| self.venue == Venue::Console);
        capitalised(named.unwrap_or(self.name_of(actor)))
    }

    /// Words a plan for the history now, since that may take scripts, and reading the history runs none.
    pub(super) fn label(&mut self, id: PlanId) {
        let (plan, class) = (&self[id], self.class(id));
        if plan.label.1 || class.internal || class.act() == Some(Act::Say) {
            return;
        }
        let doer = plan.task.actor().filter(|_| class.is_primitive()).map(|actor| self.shown_name(actor));
        let says = class.act().map(|_| "says".to_owned());
        let has_a_name = |recipe: &RecipeId| {
            class.recipes.len() > 1 || self.library.properties.text(&self.library[*recipe].id, "format").is_some()
        };
        let how = plan
            .recipe
            .filter(|recipe| has_a_name(recipe) && !self.library[*recipe].internal)
            .map(|recipe| self.recipe_phrase(recipe));
        let what = self.untranslated(&self[id].task.clone(), 3).text;
        let words = [doer, says, Some(what), how].into_iter().flatten().collect::<Vec<_>>().join(" ");
        self.edit(id).label = (Some(capitalised(&words).into()), true);
    }

    pub(super) fn label_focus(&mut self) {
        let in_focus = self.stack.iter().flat_map(|focus| self[focus.plan].children.iter().chain([&focus.plan]));
        let stale: Vec<_> = in_focus.chain(&self.tops).filter(|plan| !self[**plan].label.1).copied().collect();
        stale.into_iter().for_each(|plan| self.label(plan));
    }

    pub fn history(&self) -> History {
        // The lines that are still taking children, each with its plan if that is in focus.
        let mut open: Vec<(HistoryLine, Option<PlanId>)> = Vec::new();
        let mut history = History::default();
        let mut close_to = |open: &mut Vec<(HistoryLine, Option<PlanId>)>, depth: usize| {
            while let Some((mut line, plan)) = (open.len() > depth).then(|| open.pop()).flatten() {
                line.children.extend(plan.into_iter().flat_map(|plan| self.expected(plan)));
                open.last_mut().map_or(&mut history.lines, |(above, _)| &mut above.children).push(line);
            }
        };
        for (position, Entry { depth, event }) in self.log.iter().enumerate() {
            close_to(&mut open, *depth);
            open.push(match event {
                Event::Moved { text, success } => {
                    let flags = outcome(*success).into_iter().collect();
                    (HistoryLine { text: text.clone(), is_goal: false, flags, children: Vec::new() }, None)
                }
                Event::Focused { plan, is_interruption } => {
                    let mut line = self.line_of(*plan);
                    line.flags.extend(is_interruption.then_some(Flag::Interruption));
                    line.flags.extend(self.stack.last().is_some_and(|it| it.entry == position).then_some(Flag::Focus));
                    (line, self.stack.iter().any(|focus| focus.entry == position).then_some(*plan))
                }
            });
        }
        close_to(&mut open, 0);
        let untouched =
            self.tops.iter().filter(|top| !self[**top].started && !self.is_in_focus(**top) && self[**top].status.live);
        history.lines.extend(untouched.map(|top| self.line_of(*top)));
        history
    }

    /// The steps of a plan that are still to come.
    fn expected(&self, id: PlanId) -> impl Iterator<Item = HistoryLine> {
        let is_expected = move |child: &&PlanId| {
            let plan = &self[**child];
            let is_over = plan.status.done || plan.task.success().is_some() || plan.should == Some(false);
            let is_step = plan.occurrence.is_some() || self.class(**child).act().is_none();
            self[id].status.open && is_step && !is_over && !plan.status.standing.passed && !self.is_in_focus(**child)
        };
        self[id].children.iter().filter(is_expected).map(|child| self.line_of(*child))
    }

    fn line_of(&self, id: PlanId) -> HistoryLine {
        let plan = &self[id];
        let authored = plan.task.argument(0).as_text().filter(|_| self.class(id).act() == Some(Act::Say));
        let text = match authored.zip(plan.task.actor()) {
            Some((text, actor)) => format!("{} says \"{text}\"", self.shown_name(actor)),
            None => plan.label.0.as_deref().or(authored.map(|text| text.as_str())).unwrap_or_default().to_owned(),
        };
        let flags = [
            plan.is_optional_step.then_some(Flag::Optional),
            plan.should.map(|should| if should { Flag::Accepted } else { Flag::Rejected }),
            (plan.status.live.then_some(Flag::Live))
                .or(outcome(plan.task.success()))
                .or(plan.status.done.then_some(Flag::Done)),
        ];
        HistoryLine { text, is_goal: true, flags: flags.into_iter().flatten().collect(), children: Vec::new() }
    }
}
