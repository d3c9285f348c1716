//! Which task or utterance is a game's move?

use super::meanings::{Line, bare_words};
use super::{Planned, Tasks, as_logged};
use crate::moves::{Action, Meaning, Move};
use crate::search::likenesses;
use crate::tasks::discourse::{Deed, Discourse, Performance};
use crate::tasks::library::Act;
use crate::tasks::value::{Actor, PlanId, Task};

/// How closely words with no meaning must match a line to be taken for it.
const MIN_LIKENESS: f32 = 0.8;

impl Tasks {
    /// The line on the menu that a move is. Words count where the meaning is missing, or is the corpus's own for them.
    pub(super) fn line_for(&self, played: &Move) -> Option<&Line> {
        let is_meant =
            |own: &Meaning| played.meaning.as_ref().is_some_and(|meant| meant == own || *meant == as_logged(own));
        let by_meaning = self.lines.iter().find(|line| is_meant(&line.shown.meaning));
        let Some(said) = played.say.as_ref().filter(|_| by_meaning.is_none()) else { return by_meaning };
        let open = || self.lines.iter().filter(|line| line.shown.awaited || played.meaning.is_none());
        let exact = open().find(|line| has_same_words(said, &line.shown.text));
        let exact = exact.or_else(|| open().find(|line| line.wordings().any(|it| has_same_words(said, it))));
        if exact.is_some() || played.meaning.is_some() {
            return exact;
        }
        let scores = likenesses(std::slice::from_ref(said), self.lines.iter().map(|line| line.wordings().collect()));
        let close = self.lines.iter().zip(scores).filter(|(_, likeness)| *likeness >= MIN_LIKENESS);
        close.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(line, _)| line)
    }

    pub(super) fn deed_for(&self, action: &Action) -> Option<&Deed> {
        self.deeds.iter().find(|deed| deed.action == *action)
    }

    /// Returns whether the move was anything to the task models.
    pub(super) fn follow(&mut self, played: &Move, is_done: bool, position: usize) -> bool {
        let is_planned = |planned: &Planned| is_done && planned.is(played);
        if let Some((item, wording)) = self.resolve_plan(is_planned) {
            self.discourse.rotate(wording.seen.iter().chain(&wording.said));
            self.play(item.task, item.site, played.say.clone().filter(|_| played.action.is_none()), position);
            return true;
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
            self.play(item.task, site, Some(played.say.clone().unwrap_or(shown.text)), position);
            return true;
        }
        let discourse = &mut self.discourse;
        if let Some(task) = played.meaning.as_ref().and_then(|meaning| discourse.utterance_meaning(meaning, actor)) {
            let site = discourse.explain(&task);
            let goal = discourse.subject(&task).filter(|_| discourse.act(&task).is_some_and(Act::is_request)).cloned();
            let is_followed = site.is_some() || goal.is_some_and(|it| discourse.precondition(&it, None) != Some(false));
            if is_followed {
                self.play(task, site, played.say.clone(), position);
            }
            return is_followed;
        }
        // A line that the corpus knows is the corpus's to answer, even where a step would take any words.
        let is_dictated = self.blank.as_ref().is_some_and(|blank| blank.is_filled_by(played));
        let is_free = is_dictated || played.meaning.is_none() || !discourse.library.has_logs;
        let Some(said) = played.say.as_ref().filter(|_| is_free) else {
            return false;
        };
        let Some((task, site)) = discourse.explain_words(actor, said, has_same_words) else { return false };
        self.play(task, Some(site), Some(said.clone()), position);
        true
    }

    fn follow_deed(&mut self, action: &Action, actor: Actor, position: usize) -> bool {
        // What the corpus has the NPC do begins no task.
        let is_routine =
            actor == Actor::Agent && self.discourse.library.has_logs && self.discourse.working_focus().is_none();
        let Some(class) = self.discourse.class_of_verb(&action.verb).filter(|_| !is_routine) else { return false };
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
        // An action that serves nothing still has its effects, which may achieve a goal by chance.
        if happens {
            self.play(task, site, None, position);
        }
        site.is_some()
    }

    fn play(&mut self, task: Task, site: Option<PlanId>, words: Option<String>, position: usize) {
        let is_request = self.discourse.act(&task).is_some_and(Act::is_request);
        let is_acknowledgement = self.discourse.act(&task) == Some(Act::Ok);
        let near = site.or_else(|| self.discourse.working_focus().filter(|_| is_acknowledgement));
        self.discourse.occur(task, site, words, Performance::Run);
        if let Some(plan) = near.or_else(|| self.discourse.focus().filter(|_| is_request)) {
            self.purposes.note(position, plan, &self.discourse);
        }
    }
}

fn has_same_words(one: &str, other: &str) -> bool {
    bare_words(one).eq(bare_words(other))
}

impl Planned {
    pub(super) fn is(&self, played: &Move) -> bool {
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
