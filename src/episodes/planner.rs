//! The episodic planner: follows a log while it can, and otherwise asks the goals in order.

use super::critics;
use super::goals::{GOALS, priority};
use super::grounding::Grounder;
use super::recognizer::Placement;
use super::view::{Motive, Suggestion, View};
use crate::context::{Judged, Proposal, Verdict};
use crate::corpus::{BOUNDARY, MoveId};
use crate::moves::Move;

const FOLLOW_PLAN: &str = "follow plan";
/// How much the plan's next move is favoured among equally urgent ones.
const PLAN_BONUS: f32 = 8.0;
/// How far ahead in the plan a simulated player looks for a move of their own.
const LOOK_AHEAD: u32 = 4;

/// Proposals with their verdicts, most urgent first. Unless `exhaustive`, stops at the first priority that approves any.
pub(super) fn deliberate(view: &View, plan: Option<u32>, exhaustive: bool) -> Vec<Judged> {
    if let Some(echo) = echo(view) {
        return vec![echo];
    }
    let planned = plan.and_then(|position| next_in_plan(view, position));
    let planned_tokens = planned.map(|id| view.index.tokens_of(view.index.example(id), view.world.rules()));
    // The NPC follows her plan once nothing is pressing; a simulated player's digressions come from theirs.
    let plan_priority = if view.is_player() { priority::SEQUENCE + 1 } else { priority::STRUCTURE + 1 };
    let follow = planned.filter(|_| !exhaustive && !view.index.events.low.labels.is_empty() && view.has_the_floor());
    let follow = follow.map(|id| {
        (FOLLOW_PLAN, Suggestion { examples: vec![(id, 1.0)], priority: plan_priority, motive: Motive::Volunteer })
    });
    let from_goals =
        GOALS.iter().flat_map(|goal| (goal.suggest)(view).into_iter().map(|suggestion| (goal.name, suggestion)));
    let mut suggestions: Vec<_> = from_goals.chain(follow).filter(|(_, it)| !it.examples.is_empty()).collect();
    suggestions.sort_by_key(|(_, suggestion)| std::cmp::Reverse(suggestion.priority));

    let (mut grounder, mut judged) = (Grounder::new(view), Vec::<Judged>::new());
    let mut approved = rustc_hash::FxHashSet::default();
    for level in suggestions.chunk_by(|a, b| a.1.priority == b.1.priority) {
        for (goal, suggestion) in level {
            for (candidate, mut score) in grounder.ground(suggestion) {
                if approved.contains(&candidate) {
                    continue;
                }
                let verdict = judge(view, &candidate, &suggestion.motive);
                if verdict == Verdict::Fits {
                    if !exhaustive
                        && planned_tokens.as_ref() == Some(&view.index.tokens_of(&candidate, view.world.rules()))
                    {
                        score *= PLAN_BONUS;
                    }
                    approved.insert(candidate.clone());
                }
                judged.push(Judged {
                    proposal: Proposal { candidate, priority: suggestion.priority, score, goal },
                    verdict,
                });
            }
        }
        if !exhaustive && !approved.is_empty() {
            break;
        }
    }
    judged
}

/// Runs the critics, then the recognizer. What is owed is done even where the recognizer has no place for it.
pub(super) fn judge(view: &View, candidate: &Move, motive: &Motive) -> Verdict {
    if let Some(veto) = critics::veto(view, candidate, motive) {
        return veto;
    }
    if matches!(motive, Motive::Answer(_) | Motive::Duty | Motive::Habit) || view.index.events.low.labels.is_empty() {
        return Verdict::Fits;
    }
    let tokens = view.index.tokens_of(candidate, view.world.rules()).into_iter();
    let in_events = tokens.filter(|token| view.index.lexicon.get(*token).is_some_and(|(_, entry)| entry.in_events));
    match view.recognizer.borrow_mut().imagine(&view.index.events, in_events) {
        Placement::Recognised => Verdict::Fits,
        Placement::Forced | Placement::Discarded => Verdict::Unplaced,
    }
}

/// The role's next move in the log being followed.
pub(super) fn next_in_plan(view: &View, position: u32) -> Option<MoveId> {
    let reach = if view.is_player() { LOOK_AHEAD } else { 1 };
    let ahead = (position..position + reach).map_while(|position| view.index.step(position));
    let mut examples = ahead.take_while(|step| step.token != BOUNDARY).filter_map(|step| step.example);
    examples.find(|id| view.plays(view.index.example(*id)))
}

/// Asked to say that again, the NPC does, word for word.
fn echo(view: &View) -> Option<Judged> {
    let asked = view.thread.owed.front().filter(|_| !view.is_player())?;
    let line =
        view.thread.npc_line.as_ref().filter(|_| view.world.rules().asks_to_repeat(&view.roles.player, &asked.name))?;
    let proposal = Proposal { candidate: line.clone(), priority: priority::ANSWER, score: 1.0, goal: GOALS[0].name };
    Some(Judged { proposal, verdict: Verdict::Fits })
}
