//! Answers the other role's oldest unanswered line, as the logs did.

use super::priority::ANSWER;
use crate::episodes::view::{Motive, Suggestion, View};

pub fn suggest(view: &View) -> Vec<Suggestion> {
    let (asker, asked) = if view.is_player() {
        (&view.roles.npc, view.thread.question.as_ref())
    } else {
        (&view.roles.player, view.thread.owed.front())
    };
    let Some(asked) = asked else { return Vec::new() };
    let entry = view.entry(asker, asked);
    let answers = view.suggest(entry.map(|entry| &entry.replies), ANSWER, Motive::Answer(asked.clone()));
    if view.is_player() {
        return vec![answers];
    }
    // An answer that is true only now says more than one that always is.
    let (particular, general) = answers.examples.iter().partition(|(id, _)| {
        let example = view.index.example(*id);
        example.parts().iter().any(|part| view.world.rules().is_conditional(&example.actor, &part.name))
    });
    let only_without_events = entry.is_some_and(|entry| entry.count > 0 && !entry.in_events);
    let catch_all = view.index.catch_all.filter(|_| !only_without_events).map(|id| (id, 1.0)).into_iter().collect();
    let levels = [particular, general, catch_all].into_iter().zip([ANSWER, ANSWER - 1, ANSWER - 2]);
    levels.map(|(examples, priority)| Suggestion { examples, priority, motive: answers.motive.clone() }).collect()
}
