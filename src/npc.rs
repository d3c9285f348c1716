//! What does the NPC do? Of the proposals that no critic vetoes, the best sum of the highest priority, freshly worded.

use crate::context::{Judged, Proposal, Situation, Verdict};
use crate::corpus::DialogueLibrary;
use crate::mind::Term;
use crate::moves::{Meaning, Move};
use crate::stage::Stage;
use serde::Serialize;

/// How many moves back a wording still counts as just used.
const FRESH_AFTER: usize = 200;

/// A move, and all that was weighed in choosing it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Decision {
    /// The winning proposal, with its words; `None` if there is nothing to do.
    pub chosen: Option<Proposal>,
    /// Every proposal that was judged.
    pub considered: Vec<Judged>,
    /// The scores of those that fit: by priority, and the best first within it.
    pub sums: Vec<Sum>,
}

/// The score of one proposal, term by term.
#[derive(Clone, Debug, Serialize)]
pub struct Sum {
    /// Where the proposal is among those considered.
    pub position: usize,
    /// The logarithm of how often the logs made the move, with seeded noise for variety.
    pub habit: f32,
    /// What each concern makes of each construal of it.
    pub terms: Vec<Term>,
}

impl Sum {
    /// All terms together.
    pub fn total(&self) -> f32 {
        self.habit + self.terms.iter().map(|term| term.score).sum::<f32>()
    }
}

/// Decides a role's next move.
pub fn decide(stage: &Stage, library: &DialogueLibrary, role: &str, random: &mut fastrand::Rng) -> Decision {
    let considered = stage.deliberate(role);
    let approved = considered.iter().enumerate().filter(|(_, judged)| judged.verdict == Verdict::Fits);
    let weigh = |(position, Judged { proposal, .. }): (usize, &Judged)| {
        // With this draw, and no other terms, each proposal wins in proportion to its score.
        let habit = (proposal.score / (1.0 - random.f32()).ln().abs()).ln();
        let terms = stage.mind().map_or(Vec::new(), |mind| mind.weigh(&proposal.candidate, stage.world()));
        (proposal.priority, Sum { position, habit, terms })
    };
    let mut ranked: Vec<_> = approved.map(weigh).collect();
    ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total().total_cmp(&a.1.total())));
    let sums: Vec<_> = ranked.into_iter().map(|(_, sum)| sum).collect();
    let chosen = sums.iter().find_map(|sum| {
        let proposal = &considered.get(sum.position)?.proposal;
        let candidate = &proposal.candidate;
        let say = match (&candidate.say, &candidate.meaning) {
            (None, Some(meaning)) => Some(word(stage, library, &candidate.actor, meaning, random)?),
            (given, _) => given.clone(),
        };
        Some(Proposal { candidate: Move { say, ..candidate.clone() }, ..*proposal })
    });
    Decision { chosen, considered, sums }
}

/// A wording that the actor has not used lately, if there is one, in the manner that her concerns call for.
fn word(
    stage: &Stage,
    library: &DialogueLibrary,
    actor: &str,
    meaning: &Meaning,
    random: &mut fastrand::Rng,
) -> Option<String> {
    let [part] = meaning.parts() else { return library.text(actor, meaning) };
    let manner = stage.mind().and_then(|mind| mind.manner(actor, part, stage.world()));
    let part = manner.as_ref().filter(|manner| !library.wordings(actor, manner, false).is_empty()).unwrap_or(part);
    let wordings = library.wordings(actor, part, stage.world().rules().is_verbatim(actor, &part.name));
    if wordings.is_empty() {
        return library.text(actor, meaning);
    }
    let first = random.usize(..wordings.len());
    let mut in_turn = (0..wordings.len()).filter_map(|step| wordings.get((first + step) % wordings.len()));
    let is_fresh = |text: &String| {
        stage.history().iter().rev().take(FRESH_AFTER).all(|earlier| earlier.say.as_ref() != Some(text))
    };
    in_turn.find(is_fresh).or_else(|| wordings.get(first))
}
