//! Lines that a task or a story gives the player, ranked by the words heard and set among the corpus's options.

use super::{Candidate, Condition, PAGE_SIZE, Ranker, Ranking, Why, Words};
use crate::context::{LiveLine, Situation};
use crate::corpus::DialogueLibrary;
use crate::moves::Move;
use crate::search::likenesses;
use crate::tasks::as_logged;

/// The likeness at which a line that is merely on offer has even odds, and how steeply the odds rise with it.
const EVEN: f32 = 0.66;
const STEEPNESS: f32 = 13.0;
/// How much likelier a line is when the conversation waits for it, and how much less when it may not even be live.
const AWAITED: f32 = 8.0;
const MAYBE_LIVE: f32 = 0.2;
/// The odds of an awaited line and of any other when nothing was heard.
const UNHEARD: (f32, f32) = (0.5, 0.012);
/// The least odds with which a line is offered. An awaited one always has them.
const OFFERED_FROM: f32 = 0.004;
/// From this likeness on, the words are the line's own.
const VERBATIM: f32 = 0.99;
/// The likeness that the player's own words count for, so that a fair match with a written line comes first.
const DICTATED: f32 = 0.6;
/// The likeness and the confidence from which a line may be played without asking.
const SURE: (f32, f32) = (0.8, 0.9);
/// The most lines that words bring onto a menu. With no words to go by, all are listed.
const MAX_MATCHED: usize = 4 * PAGE_SIZE;

/// One turn's ranking of such lines.
pub(super) struct LiveMenu<'a> {
    pub library: &'a DialogueLibrary,
    /// None in context-only.
    pub alternatives: &'a [String],
    pub condition: Condition,
    pub ranker: Ranker,
}

struct Weighed {
    line: LiveLine,
    likeness: f32,
    odds: f32,
}

/// A line that the corpus has from games of the task models is one option with the line itself.
fn adopt_logged_twin(ranking: &mut Ranking, line: &LiveLine) {
    let logged = Some(as_logged(&line.meaning)).filter(|logged| *logged != line.meaning);
    if let Some(twin) = ranking.candidates.iter_mut().find(|it| Some(&it.meaning) == logged.as_ref()) {
        (twin.meaning, twin.words) = (line.meaning.clone(), Words::Own(line.text.clone()));
    }
}

fn odds_of(likeness: f32) -> f32 {
    (STEEPNESS * (likeness - EVEN)).exp()
}

impl LiveMenu<'_> {
    /// Adds the situation's lines to a ranking. Those that match equally well keep their own order.
    pub fn admit(&self, ranking: &mut Ranking, situation: &dyn Situation) {
        let lines = if self.condition.uses_context() { situation.live_lines() } else { situation.repertoire() };
        lines.iter().for_each(|line| adopt_logged_twin(ranking, line));
        let mut weighed = self.weigh(lines, ranking.candidates.is_empty());
        let dictated =
            self.dictated(situation).filter(|new| weighed.iter().all(|it| it.line.meaning != new.line.meaning));
        weighed.extend(dictated);
        if weighed.is_empty() {
            return;
        }
        weighed.iter().filter(|it| it.line.awaited).for_each(|it| self.drop_twin(ranking, &it.line));
        let rival = self.rival_odds(ranking);
        // The very words of a corpus line mean what they do there, unless an awaited line has them too.
        if !ranking.candidates.is_empty() && self.is_corpus_wording() {
            let outranked = weighed.iter_mut().filter(|it| !it.line.awaited || it.likeness < VERBATIM);
            outranked.for_each(|it| it.odds = it.odds.min(rival * ranking.candidates[0].confidence / 2.0));
        }
        weighed.sort_by(|a, b| b.odds.total_cmp(&a.odds));
        weighed.truncate(if self.is_blank() { usize::MAX } else { MAX_MATCHED });

        let total = rival + weighed.iter().map(|it| it.odds).sum::<f32>();
        let sure = weighed.first().is_some_and(|it| it.likeness >= SURE.0 && it.odds / total >= SURE.1);
        let candidates = weighed.into_iter().map(|Weighed { line, likeness, odds }| Candidate {
            why: Why::Stated(self.why(&line, likeness)),
            meaning: line.meaning,
            confidence: odds / total,
            words: Words::Own(line.text),
        });
        ranking.admit(candidates.collect(), sure);
    }

    fn dictated(&self, situation: &dyn Situation) -> Option<Weighed> {
        let said = self.alternatives.first().filter(|_| self.condition.uses_context())?;
        Some(Weighed { line: situation.dictation(said)?, likeness: DICTATED, odds: AWAITED * odds_of(DICTATED) })
    }

    fn is_blank(&self) -> bool {
        self.alternatives.iter().all(|text| text.trim().is_empty())
    }

    fn is_corpus_wording(&self) -> bool {
        matches!(self.alternatives, [only] if self.library.settled_meaning(only).is_some())
    }

    /// With nothing from the corpus to compete with, every live line is as good as awaited.
    fn weigh(&self, lines: Vec<LiveLine>, stands_alone: bool) -> Vec<Weighed> {
        if lines.is_empty() {
            return Vec::new();
        }
        let wordings = lines.iter().map(|line| line.wordings.iter().chain([&line.text]).map(String::as_str).collect());
        let scores = likenesses(self.alternatives, wordings);
        let weighed = lines.into_iter().zip(scores).map(|(line, likeness)| {
            let (by_words, is_awaited) = (odds_of(likeness), line.awaited || stands_alone);
            let odds = match (self.condition.uses_context(), self.is_blank()) {
                (true, true) if is_awaited => UNHEARD.0,
                (true, true) => UNHEARD.1,
                (true, false) if is_awaited => AWAITED * (by_words + OFFERED_FROM),
                (true, false) => by_words,
                (false, _) if stands_alone => AWAITED * by_words,
                (false, _) => MAYBE_LIVE * by_words,
            };
            Weighed { line, likeness, odds }
        });
        weighed.filter(|it| it.odds >= OFFERED_FROM).collect()
    }

    /// Two options that read alike could not be told apart, so the corpus's gives way.
    fn drop_twin(&self, ranking: &mut Ranking, line: &LiveLine) {
        let said = Move::line(self.library.player().clone(), &line.text, None);
        let Some(twin) = self.library.meaning_of(&said).filter(|twin| *twin != line.meaning) else { return };
        ranking.sure &= ranking.candidates.first().is_none_or(|first| first.meaning != twin);
        ranking.candidates.retain(|candidate| candidate.meaning != twin);
    }

    fn rival_odds(&self, ranking: &Ranking) -> f32 {
        // Neither a count of shared words nor a guess from the situation says how likely the corpus is to be right.
        let is_unmeasured = !ranking.candidates.is_empty() && (self.ranker == Ranker::Paper || self.is_blank());
        if is_unmeasured { 1.0 } else { ranking.odds_of_first() }
    }

    fn why(&self, line: &LiveLine, likeness: f32) -> String {
        let place = match (self.condition.uses_context(), line.awaited) {
            (true, true) => "the conversation waits for it",
            (true, false) => "it is on offer now",
            (false, _) => "the author wrote it",
        };
        if self.is_blank() { place.to_owned() } else { format!("{place}; its words match {:.0}%", 100.0 * likeness) }
    }
}
