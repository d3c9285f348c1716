//! The grammar's readings of what was heard, set among the corpus's options.

use super::{Candidate, Ranking, Veto, Why, Words};
use crate::context::{Situation, Verdict};
use crate::corpus::{DialogueLibrary, english::sentence, words};
use crate::grammar::{Discourse, Grammar, LogicalForm, Mood, Reading, Repair, Slot};
use crate::moves::{Meaning, Move, Part};
use rustc_hash::FxHashSet;

/// A reading's odds against a corpus option that has even odds. Those of an exact one beat any such option.
const EXACT: f32 = 60.0;
/// A statement that she would only check, which is as often a complaint or an offer that the corpus knows.
const CHECKED: f32 = 3.0;
/// A reading with a word for something that the scenario does not have.
const STRANGE: f32 = 15.0;
/// A reading that nothing would come of.
const IDLE: f32 = 0.03;
/// A question that the grammar cannot read. It comes first only where the corpus's best has under three chances in ten.
const UNREAD: f32 = 0.12;
/// The odds of a choice that the player has made before.
const REMEMBERED: f32 = 200.0;
/// What is left of the odds of each later hypothesis, and of each later reading of one.
const NEXT_HYPOTHESIS: f32 = 0.3;
const NEXT_READING: f32 = 0.2;
/// How many hypotheses are parsed, and how many readings are offered.
const MAX_HYPOTHESES: usize = 4;
const MAX_OFFERED: usize = 3;
/// The least confidence with which a reading is offered, and the least with which it may be played without asking.
const OFFERED_FROM: f32 = 0.01;
const SURE_FROM: f32 = 0.8;
/// The same for a reading that the corpus does not share. It falls short where the corpus is confident of another.
const SURE_ALONE_FROM: f32 = 0.93;

/// The words that open a question of fact, as opposed to a request.
const ASKING: [&str; 12] =
    ["what", "whats", "which", "who", "whos", "where", "when", "why", "how", "is", "does", "was"];

/// The grammar as an interpreter, for one turn.
pub(super) struct Parsed<'a> {
    grammar: &'a Grammar,
    library: &'a DialogueLibrary,
    /// None in text-only, where a pronoun refers to nothing.
    situation: Option<&'a dyn Situation>,
    discourse: Discourse,
}

/// A reading on its way to the menu.
struct Weighed<'t> {
    heard: &'t str,
    reading: Reading,
    meaning: Meaning,
    odds: f32,
}

impl<'a> Parsed<'a> {
    pub fn new(grammar: &'a Grammar, library: &'a DialogueLibrary, situation: Option<&'a dyn Situation>) -> Self {
        Self { grammar, library, situation, discourse: grammar.discourse(situation.map_or(&[], Situation::history)) }
    }

    /// Adds the readings of every hypothesis to a ranking.
    pub fn admit(&self, ranking: &mut Ranking, alternatives: &[String]) {
        let mut all: Vec<Weighed> = Vec::new();
        for (rank, text) in (0..).zip(alternatives.iter().take(MAX_HYPOTHESES)) {
            for mut weighed in self.weigh(text, self.grammar.parse(text, &self.discourse)) {
                weighed.odds *= NEXT_HYPOTHESIS.powi(rank);
                match all.iter_mut().find(|known| known.meaning == weighed.meaning) {
                    Some(known) => known.odds = known.odds.max(weighed.odds),
                    None => all.push(weighed),
                }
            }
        }
        all.retain(|weighed| self.is_allowed(&weighed.meaning, &mut ranking.vetoed));
        all.sort_by(|a, b| b.odds.total_cmp(&a.odds));
        all.truncate(MAX_OFFERED);

        let is_unread = all.iter().all(|weighed| weighed.odds < UNREAD);
        let total = rival_odds(ranking) + all.iter().map(|weighed| weighed.odds).sum::<f32>();
        let first = ranking.candidates.first().map(|first| first.meaning.clone());
        let sure = all.first().is_some_and(|Weighed { reading, meaning, odds, .. }| {
            // Asking does no harm. Anything else must be what the corpus thinks too.
            let is_harmless =
                reading.forms.iter().all(|form| form.mood == Mood::Ask) && meaning.parts().iter().all(is_own);
            let is_agreed = first.as_ref() == Some(meaning);
            *odds >= EXACT && (is_agreed && odds / total >= SURE_FROM || is_harmless && odds / total >= SURE_ALONE_FROM)
        });
        let offered = all.into_iter().filter(|weighed| weighed.odds / total >= OFFERED_FROM);
        let candidates = offered.map(|weighed| {
            let (confidence, why) = (weighed.odds / total, Why::Stated(why(&weighed.reading)));
            // The grammar passes over a greeting or an "excuse me" that the corpus has as a part.
            match first.as_ref().filter(|it| weighed.reading.has_aside && adds_only_bare_parts(it, &weighed.meaning)) {
                Some(first) => Candidate { meaning: first.clone(), confidence, why, words: Words::Typical },
                None => Candidate { words: self.words(&weighed), meaning: weighed.meaning, confidence, why },
            }
        });
        let candidates: Vec<_> = candidates.collect();
        if !candidates.is_empty() {
            ranking.admit(candidates, sure);
        }
        if is_unread {
            self.admit_unread_question(ranking, alternatives.first().map_or("", String::as_str));
        }
    }

    /// Offers a question just as it was put, for her to say that she does not know, rather than answer another.
    fn admit_unread_question(&self, ranking: &mut Ranking, text: &str) {
        let said = words(text);
        let asks = said.first().is_some_and(|first| ASKING.contains(&first.text.as_str())) && said.len() > 2;
        let confidence = UNREAD / (UNREAD + rival_odds(ranking));
        if asks && !ranking.sure && self.library.settled_meaning(text).is_none() {
            let words = Words::Own(sentence(&format!("{}?", text.trim().trim_end_matches(['.', '!', '?']))));
            let why = Why::Stated("it is a question that neither the grammar nor the corpus is sure of".into());
            let meaning = LogicalForm::new(Mood::Ask, []).to_part().into();
            ranking.admit(vec![Candidate { meaning, confidence, why, words }], false);
        }
    }

    /// What will head the menu for a typed line that would otherwise mean `usual`; `None` if that cannot be told.
    pub fn head(&self, text: &str, usual: Meaning) -> Option<Meaning> {
        let readings = self.grammar.parse_exactly(text, &self.discourse);
        match self.weigh(text, readings).into_iter().next().filter(|weighed| weighed.odds >= EXACT) {
            Some(it) if it.reading.has_aside && !it.meaning.parts().iter().any(is_own) => {
                adds_only_bare_parts(&usual, &it.meaning).then_some(usual)
            }
            Some(weighed) => Some(weighed.meaning),
            None => Some(usual),
        }
    }

    /// The grammar's completions that would head the menu, each with its meaning and cost.
    pub fn complete(&self, typed: &str, limit: usize) -> impl Iterator<Item = (String, Meaning, u32)> {
        let completions = self.grammar.complete(typed, &self.discourse, limit).into_iter();
        let leading = completions.filter(|completion| self.odds(&completion.form) >= EXACT);
        leading.filter_map(|it| Some((it.text, self.grammar.meaning(&[it.form])?, it.cost)))
    }

    /// The readings of one hypothesis, best first.
    fn weigh<'t>(&self, text: &'t str, mut readings: Vec<Reading>) -> Vec<Weighed<'t>> {
        let mut seen = FxHashSet::default();
        readings
            .retain(|reading| seen.insert(reading.forms.iter().map(|it| self.grammar.gist(it)).collect::<Vec<_>>()));
        // Only an exact reading may stand beside the very words of a corpus line.
        let least = if !readings.is_empty() && self.library.settled_meaning(text).is_some() { EXACT } else { 0.0 };
        let weighed = readings.into_iter().filter_map(|reading| {
            let meaning = self.as_the_corpus_has_it(self.grammar.meaning(&reading.forms)?, &reading);
            let odds = reading.forms.iter().map(|form| self.odds(form)).fold(EXACT, f32::min);
            // A repair can make a statement of nearly anything, and "the red one" is not "is the red one?"
            let is_strained = || odds <= CHECKED || words(text).last().is_some_and(|last| last.text == "1");
            let odds = if reading.repair.is_some() && is_strained() { IDLE } else { odds } * trust(reading.repair);
            (odds >= least).then_some(Weighed { heard: text, reading, meaning, odds })
        });
        let mut weighed: Vec<_> = weighed.collect();
        let is_new = |it: &Weighed| it.meaning.parts().iter().any(is_own);
        weighed.sort_by(|a, b| b.odds.total_cmp(&a.odds).then(is_new(a).cmp(&is_new(b))));
        weighed.iter_mut().zip(0..).for_each(|(weighed, rank)| weighed.odds *= NEXT_READING.powi(rank));
        weighed
    }

    fn odds(&self, form: &LogicalForm) -> f32 {
        let grammar = self.grammar;
        let is_new = || grammar.meaning(std::slice::from_ref(form)).is_some_and(|it| it.parts().iter().any(is_own));
        let strange: Vec<_> = grammar.unknown_words(form).collect();
        if !grammar.is_useful(form) {
            IDLE
        } else if !strange.is_empty() {
            // She can say that she does not know it of a thing, and can note it of the player. Anything else with such
            // a word, or a word that the corpus knows, is likelier one of the corpus's lines.
            let is_of_player = form.get(Slot::Subject) == Some(self.library.player());
            let is_of_use = if is_of_player { grammar.adds_a_fact(form) } else { form.mood == Mood::Ask };
            let is_familiar = strange.iter().flat_map(|it| it.split(' ')).any(|word| self.library.is_key_word(word));
            match (is_of_use, is_familiar) {
                (false, _) => IDLE,
                (true, true) => CHECKED,
                (true, false) => STRANGE,
            }
        } else if form.mood == Mood::State && !grammar.is_news(form) && is_new() {
            CHECKED
        } else {
            EXACT
        }
    }

    /// "How much is it?" is a corpus line with no slot, which the world fills. Where it would fill it just as the
    /// pronoun does, the two are one option.
    fn as_the_corpus_has_it(&self, meaning: Meaning, reading: &Reading) -> Meaning {
        let ([part], Some(situation)) = (meaning.parts(), self.situation.filter(|_| reading.refers)) else {
            return meaning;
        };
        let bare = Meaning::from(Part::new(part.name.clone(), []));
        let is_same =
            !is_own(part) && self.library.is_offered(&bare) && situation.construals(&self.line(&bare)).contains(part);
        if is_same { bare } else { meaning }
    }

    fn line(&self, meaning: &Meaning) -> Move {
        Move { actor: self.library.player().clone(), meaning: Some(meaning.clone()), ..Move::default() }
    }

    fn is_allowed(&self, meaning: &Meaning, vetoed: &mut Vec<Veto>) -> bool {
        let Some(Verdict::Vetoed { critic, reason }) = self.situation.map(|it| it.judge(&self.line(meaning))) else {
            return true;
        };
        if vetoed.iter().all(|veto| veto.meaning != *meaning) {
            vetoed.push(Veto { meaning: meaning.clone(), critic, reason });
        }
        false
    }

    /// The corpus's words for its own meanings, unless her answer hangs on how the question was put.
    fn words(&self, Weighed { heard, reading, meaning, .. }: &Weighed) -> Words {
        let is_put_exactly =
            |part: &Part| is_own(part) || !part.slots().is_empty() && !self.grammar.questions(part, None).is_empty();
        if !reading.refers
            && !meaning.parts().iter().any(is_put_exactly)
            && self.library.can_say(self.library.player(), meaning)
        {
            return Words::Typical;
        }
        let sentences = reading.forms.iter().map(|form| self.grammar.say(form));
        Words::Own(sentences.collect::<Option<Vec<_>>>().map_or_else(|| sentence(heard), |all| all.join(" ")))
    }
}

/// Whether a part is a logical form, and not a meaning of the corpus's.
fn is_own(part: &Part) -> bool {
    LogicalForm::from_part(part).is_some()
}

fn adds_only_bare_parts(wider: &Meaning, meaning: &Meaning) -> bool {
    wider.parts().len() > meaning.parts().len()
        && wider.parts().ends_with(meaning.parts())
        && wider.parts().iter().all(|part| part.slots().is_empty() || meaning.parts().contains(part))
}

/// What a repair leaves of a reading's odds.
fn trust(repair: Option<Repair>) -> f32 {
    match repair {
        None => 1.0,
        Some(Repair::Respelt) => 0.4,
        Some(Repair::LittleWord) => 0.3,
        Some(Repair::Skipped) => 0.05,
    }
}

fn rival_odds(ranking: &Ranking) -> f32 {
    match ranking.candidates.first() {
        Some(Candidate { why: Why::Learned { explanation, .. }, .. }) if explanation.is_remembered() => REMEMBERED,
        _ => ranking.odds_of_first(),
    }
}

fn why(reading: &Reading) -> String {
    let forms: Vec<_> = reading.forms.iter().map(LogicalForm::to_string).collect();
    let repair = match reading.repair {
        None => "",
        Some(Repair::Respelt) => ", with one word respelt",
        Some(Repair::LittleWord) => ", with one little word changed",
        Some(Repair::Skipped) => ", with one word left out",
    };
    format!("the grammar reads it as {}{repair}", forms.join(" + "))
}
