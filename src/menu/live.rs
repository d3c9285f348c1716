//! Lines that a task or a story gives the player, ranked by the words heard and set among the corpus's options.

use super::{Candidate, Ranker, Ranking, Why, Words};
use crate::context::LiveLine;
use crate::corpus::DialogueLibrary;
use crate::moves::Move;
use crate::search::likenesses;

/// The likeness at which a line that is merely on offer has even odds, and how steeply the odds rise with it.
const EVEN: f32 = 0.66;
const STEEPNESS: f32 = 13.0;
/// How much likelier a line is when the conversation waits for it.
const AWAITED: f32 = 8.0;
/// A line's odds when nothing was heard, and the least that an awaited line has when something else was.
const UNHEARD: f32 = 0.04;
const UNMATCHED: f32 = 0.004;
/// The bounds of the odds that none of the lines is meant, which follow the corpus's confidence.
const RIVAL_ODDS: (f32, f32) = (0.3, 12.0);
/// The likeness and the confidence from which a line may be played without asking.
const SURE: (f32, f32) = (0.8, 0.9);

/// Adds `lines` to a ranking. With no words to go by they keep their own order.
pub(super) fn admit(
    ranking: &mut Ranking,
    lines: Vec<LiveLine>,
    alternatives: &[String],
    ranker: Ranker,
    library: &DialogueLibrary,
) {
    if lines.is_empty() {
        return;
    }
    let is_blank = alternatives.iter().all(|text| text.trim().is_empty());
    let wordings = lines.iter().map(|line| line.wordings.iter().chain([&line.text]).map(String::as_str).collect());
    let scores = likenesses(alternatives, wordings);
    let stands_alone = ranking.candidates.is_empty();
    let weighed = lines.into_iter().zip(scores).map(|(line, likeness)| {
        let by_words = if is_blank { UNHEARD } else { (STEEPNESS * (likeness - EVEN)).exp() };
        let odds = if line.awaited || stands_alone { AWAITED * (by_words + UNMATCHED) } else { by_words };
        (line, likeness, odds)
    });
    let mut weighed: Vec<_> = weighed.filter(|(.., odds)| *odds >= UNMATCHED).collect();
    weighed.sort_by(|a, b| b.2.total_cmp(&a.2));
    give_way(ranking, weighed.iter().map(|(line, ..)| line), library);

    let total = rival_odds(ranking, ranker, is_blank) + weighed.iter().map(|(.., odds)| odds).sum::<f32>();
    let sure = weighed.first().is_some_and(|(_, likeness, odds)| *likeness >= SURE.0 && odds / total >= SURE.1);
    let candidates = weighed.into_iter().map(|(line, likeness, odds)| {
        let place = if line.awaited { "the conversation waits for it" } else { "it is on offer now" };
        let why =
            if is_blank { place.to_owned() } else { format!("{place}; its words match {:.0}%", 100.0 * likeness) };
        Candidate {
            meaning: line.meaning,
            confidence: odds / total,
            why: Why::Stated(why),
            words: Words::Own(line.text),
        }
    });
    ranking.admit(candidates.collect(), sure);
}

/// Two options that read alike could not be told apart, so the corpus's gives way to one that is awaited.
fn give_way<'a>(ranking: &mut Ranking, lines: impl Iterator<Item = &'a LiveLine>, library: &DialogueLibrary) {
    for line in lines.filter(|line| line.awaited) {
        let said = Move::line(library.player().clone(), &line.text, None);
        let Some(twin) = library.meaning_of(&said).filter(|twin| *twin != line.meaning) else { continue };
        ranking.sure &= ranking.candidates.first().is_none_or(|first| first.meaning != twin);
        ranking.candidates.retain(|candidate| candidate.meaning != twin);
    }
}

fn rival_odds(ranking: &Ranking, ranker: Ranker, is_blank: bool) -> f32 {
    match ranking.candidates.first() {
        None => RIVAL_ODDS.0,
        // Neither a count of shared words nor a guess from the situation alone says how likely the corpus is to be right.
        Some(_) if ranker == Ranker::Paper || is_blank => 1.0,
        Some(first) => (first.confidence / (1.0 - first.confidence)).clamp(RIVAL_ODDS.0, RIVAL_ODDS.1),
    }
}
