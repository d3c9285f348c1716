//! What does the NPC do? Of the proposals that no critic vetoes, the best of the highest priority, freshly worded.

use crate::context::{Judged, Proposal, Situation, Verdict};
use crate::corpus::DialogueLibrary;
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
}

/// Decides a role's next move.
pub fn decide(stage: &Stage, library: &DialogueLibrary, role: &str, random: &mut fastrand::Rng) -> Decision {
    let considered = stage.deliberate(role);
    let approved = considered.iter().filter(|judged| judged.verdict == Verdict::Fits).map(|judged| &judged.proposal);
    // Dividing by an exponential draw lets each proposal win in proportion to its score.
    let mut ranked: Vec<_> =
        approved.map(|proposal| (proposal, proposal.score / (1.0 - random.f32()).ln().abs())).collect();
    ranked.sort_by(|a, b| b.0.priority.cmp(&a.0.priority).then(b.1.total_cmp(&a.1)));
    let chosen = ranked.into_iter().find_map(|(proposal, _)| {
        let candidate = &proposal.candidate;
        let say = match (&candidate.say, &candidate.meaning) {
            (None, Some(meaning)) => Some(word(stage, library, &candidate.actor, meaning, random)?),
            (given, _) => given.clone(),
        };
        Some(Proposal { candidate: Move { say, ..candidate.clone() }, ..*proposal })
    });
    Decision { chosen, considered }
}

/// A wording that the actor has not used lately, if there is one.
fn word(
    stage: &Stage,
    library: &DialogueLibrary,
    actor: &str,
    meaning: &Meaning,
    random: &mut fastrand::Rng,
) -> Option<String> {
    let [part] = meaning.parts() else { return library.text(actor, meaning) };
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
