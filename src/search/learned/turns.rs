//! What is there to learn from? The player's turns in the logs and phrases, dealt into folds.

use super::circumstances::Circumstances;
use super::keys::key;
use super::sentence::{Token, tokenize};
use crate::corpus::{DialogueLibrary, Spotter};
use crate::moves::{Move, Name, Part};
use crate::scenario::{Log, Phrase, Row, Scenario};
use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many parts the corpus is dealt into, so that each can be judged by a model that has not seen it.
pub(super) const FOLDS: usize = 5;

/// How many rows in a row go into one fold, when games must be split.
const STRETCH: usize = 6;

/// Logs past this many turns add little but time.
const MAX_TURNS: usize = 60_000;

/// Where a turn comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// What a recogniser or keyboard really gave.
    Recorded,
    /// The clean words of such a turn.
    Transcript,
    /// A phrase, or a log's line with nothing recorded beside it.
    Written,
    /// A written turn with other values, quantities or openings.
    Varied,
    /// Several written turns in one breath.
    Joined,
    /// A written turn that is mistyped, or spoilt until it means nothing.
    Spoilt,
}

impl Origin {
    /// Whether the first stage learns from it.
    pub fn teaches(self) -> bool {
        !matches!(self, Self::Joined | Self::Spoilt)
    }
}

/// Words, their circumstances and what they meant.
#[derive(Clone, Debug)]
pub(super) struct Turn {
    /// None if nothing was heard.
    pub hypotheses: Vec<Vec<Token>>,
    pub parts: Vec<Part>,
    pub circumstances: Option<Arc<Circumstances>>,
    /// The circumstances are not evidence of what players do in them, being another turn's or counted already.
    pub borrowed: bool,
    pub origin: Origin,
    pub fold: usize,
    /// Where each clause after the first starts, in a joined turn.
    pub joins: Vec<usize>,
}

impl Turn {
    /// Whether it has parts, all of one signature set.
    pub fn is_one_clause(&self) -> bool {
        self.parts.first().is_some_and(|first| self.parts.iter().all(|part| part.name == first.name))
    }

    fn written(tokens: Vec<Token>, parts: Vec<Part>, fold: usize) -> Self {
        Self {
            hypotheses: vec![tokens],
            parts,
            circumstances: None,
            borrowed: false,
            origin: Origin::Written,
            fold,
            joins: Vec::new(),
        }
    }
}

/// Each hypothesis as tokens; none if all are blank.
pub(super) fn hypotheses(spotter: &Spotter, alternatives: &[String]) -> Vec<Vec<Token>> {
    /// Hypotheses past this many add nothing.
    const MAX_HYPOTHESES: usize = 12;
    let all: Vec<_> = alternatives.iter().take(MAX_HYPOTHESES).map(|text| tokenize(spotter, text)).collect();
    if all.iter().all(Vec::is_empty) { Vec::new() } else { all }
}

pub(super) fn gather(
    scenario: &Scenario,
    signs: &[Vec<Vec<Name>>],
    library: &DialogueLibrary,
    random: &mut Rng,
) -> Vec<Turn> {
    let lines = scenario
        .logs
        .iter()
        .flat_map(|log| &log.rows)
        .filter(|row| row.played.actor == *library.player() && row.played.say.is_some());
    let stride = lines.count().div_ceil(MAX_TURNS).max(1);
    let logs = scenario.logs.par_iter().enumerate().filter(|(number, _)| number % stride == 0);
    // A game stays in one fold, unless there are too few games to fill them all.
    let stretch = if scenario.logs.len() < FOLDS { STRETCH } else { usize::MAX };
    let of_log = |(number, log)| {
        let fold = |row| (number / stride + row / stretch) % FOLDS;
        of_log(log, signs.get(number).map_or(&[], Vec::as_slice), fold, library)
    };
    let mut turns: Vec<Turn> = logs.flat_map_iter(of_log).collect();
    // A clean wording is worth learning a few times, however often it was chosen.
    let mut repeats = FxHashMap::<_, usize>::default();
    turns.retain(|turn| {
        let words = turn.hypotheses.iter().flatten().fold(key(&turn.parts), |so_far, token| key((so_far, token.own)));
        turn.origin != Origin::Transcript || *repeats.entry(words).and_modify(|count| *count += 1).or_default() < 5
    });

    let mut phrases = Vec::new();
    for phrase in scenario.phrases.iter().filter(|phrase| phrase.actor == *library.player()) {
        let fold = random.usize(..FOLDS);
        phrases.push(of_phrase(phrase, fold, library.spotter(), random));
    }
    lend_circumstances(&turns, &mut phrases, random);
    turns.extend(phrases);
    turns
}

fn of_log(log: &Log, signs: &[Vec<Name>], fold: impl Fn(usize) -> usize, library: &DialogueLibrary) -> Vec<Turn> {
    let (player, spotter) = (library.player(), library.spotter());
    let history: Vec<Move> = log.rows.iter().map(|row| row.played.clone()).collect();
    let mut turns = Vec::new();
    // Where a game's menus were recorded, a line with neither words heard nor a label went past the menu.
    let had_menus = log.rows.iter().any(|row| !row.heard.is_empty());
    let is_turn =
        |row: &Row| row.played.actor == *player && !(had_menus && row.heard.is_empty() && row.played.meaning.is_none());
    for (at, row) in log.rows.iter().enumerate().filter(|(_, row)| is_turn(row)) {
        let Some(meaning) = library.meaning_of(&row.played).filter(|meaning| library.is_offered(meaning)) else {
            continue;
        };
        let circumstances = Circumstances::new(&history[..at], signs.get(at).map_or(&[], Vec::as_slice), library);
        let said = hypotheses(spotter, row.played.say.as_slice());
        let turn = Turn {
            hypotheses: said,
            circumstances: Some(Arc::new(circumstances)),
            ..Turn::written(Vec::new(), meaning.parts().to_vec(), fold(at))
        };
        if row.heard.is_empty() {
            turns.push(turn);
        } else {
            turns.push(Turn { hypotheses: hypotheses(spotter, &row.heard), origin: Origin::Recorded, ..turn.clone() });
            turns.extend((!turn.hypotheses.is_empty()).then_some(Turn {
                origin: Origin::Transcript,
                borrowed: true,
                ..turn
            }));
        }
    }
    turns
}

/// A phrase with a different value, drawn at random, in each blank.
fn of_phrase(phrase: &Phrase, fold: usize, spotter: &Spotter, random: &mut Rng) -> Turn {
    let (mut say, mut drawn) = (phrase.say.clone(), Vec::<(&Name, Name)>::new());
    for (slot, blank) in phrase.meaning.parts().iter().flat_map(Part::slots).filter(|(_, value)| value.starts_with('{'))
    {
        let draws = std::iter::repeat_with(|| draw(slot, spotter, random));
        let value = draws
            .take(8)
            .find(|value| drawn.iter().all(|(_, other)| other != value))
            .unwrap_or_else(|| draw(slot, spotter, random));
        say = say.replace(blank.as_str(), &value);
        drawn.push((blank, value));
    }
    let filled = |(slot, value): &(Name, Name)| {
        (slot.clone(), drawn.iter().find(|(blank, _)| *blank == value).map_or(value, |(_, drawn)| drawn).clone())
    };
    let parts = phrase.meaning.parts().iter().map(|part| Part::new(part.name.clone(), part.slots().iter().map(filled)));
    Turn::written(tokenize(spotter, &say), parts.collect(), fold)
}

/// Any value of a slot; for a number, one that needs saying.
pub(super) fn draw(slot: &str, spotter: &Spotter, random: &mut Rng) -> Name {
    let listed = spotter.slots().list(slot).and_then(|list| random.choice(list.values.keys()));
    listed.cloned().unwrap_or_else(|| random.u8(2..10).to_string().into())
}

/// Gives phrases the circumstances of logged turns: now of one that meant the same, now of any. Otherwise the model
/// would learn that what only phrases have is never said in a real game.
pub(super) fn lend_circumstances(logged: &[Turn], phrases: &mut [Turn], random: &mut Rng) {
    let name = |turn: &Turn| turn.parts.first().map(|part| part.name.clone());
    let mut lenders = FxHashMap::<_, Vec<&Turn>>::default();
    for turn in logged.iter().filter(|turn| !turn.borrowed && turn.circumstances.is_some()) {
        for like in [name(turn), None] {
            lenders.entry((turn.fold, like)).or_default().push(turn);
        }
    }
    for phrase in phrases {
        let alike = lenders
            .get(&(phrase.fold, name(phrase)))
            .filter(|alike| random.f32() < 0.8 * alike.len() as f32 / (alike.len() + 1) as f32);
        let lender = alike.or(lenders.get(&(phrase.fold, None))).and_then(|lenders| random.choice(lenders));
        (phrase.circumstances, phrase.borrowed) = (lender.and_then(|turn| turn.circumstances.clone()), true);
    }
}
