//! Guesses what lines mean: the player's by the learned ranker, and anybody else's by the nearest known wording.

use super::{Game, StudioError, Workbench};
use crate::compile::Compiled;
use crate::menu::{Condition, Ranker};
use crate::moves::{Heard, Meaning, Move, Name};
use crate::scenario::Log;
use crate::stage::Stage;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A line whose best guess is less likely than this is left without a meaning.
const LEAST_CERTAINTY: f32 = 0.2;
const SUGGESTIONS: usize = 5;

/// A ranker that has learned only from people's labels.
#[derive(Debug)]
pub struct Suggester {
    compiled: Arc<Compiled>,
    /// For each word, the utterances of others than the player that have it.
    holders: FxHashMap<Name, Vec<usize>>,
    /// For each utterance, the sum of its words' rarities.
    weights: Vec<f32>,
}

impl Suggester {
    /// Compiles the corpus, which may take some seconds.
    pub fn train(workbench: &Workbench) -> Result<Self, StudioError> {
        Self::from_games(workbench, workbench.games().map(|(_, game)| game))
    }

    pub(super) fn from_games<'a>(
        workbench: &Workbench,
        games: impl Iterator<Item = &'a Game>,
    ) -> Result<Self, StudioError> {
        let has_meanings = |log: &Log| log.rows.iter().any(|row| row.played.meaning.is_some());
        let scenario = workbench.scenario(games.map(peoples_labels).filter(has_meanings).collect());
        let compiled =
            Compiled::from_parts(&scenario, Arc::clone(workbench.rules()), Default::default(), String::new())?;
        let library = Arc::clone(&compiled.material().library);
        let mut suggester = Self { compiled, holders: FxHashMap::default(), weights: Vec::new() };
        for (id, line) in library.utterances().iter().enumerate().filter(|(_, line)| line.actor != *library.player()) {
            suggester
                .words(&line.text)
                .into_iter()
                .for_each(|word| suggester.holders.entry(word).or_default().push(id));
        }
        let mut weights = vec![0.0; library.utterances().len()];
        for (word, holders) in &suggester.holders {
            holders.iter().for_each(|id| weights[*id] += suggester.rarity(word));
        }
        Ok(Self { weights, ..suggester })
    }

    /// The scenario that it learned from.
    pub fn compiled(&self) -> &Arc<Compiled> {
        &self.compiled
    }

    /// What an actor may mean by some words, best first, each with how sure that is.
    pub fn suggest(&self, actor: &Name, text: &str) -> Vec<(Meaning, f32)> {
        self.suggest_on(&Stage::new(self.compiled.material(), 0), Condition::TextOnly, actor, text)
    }

    /// Replaces the meaning of each line that is `wanted` by the best guess in its context, if that is good enough.
    /// Returns those lines' positions, with how sure each guess is.
    pub(super) fn classify(&self, moves: &mut [Move], wanted: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        let (mut stage, mut guesses) = (Stage::new(self.compiled.material(), 0), Vec::new());
        let Some(last) = (0..moves.len()).rfind(|node| wanted(*node)) else { return guesses };
        for (node, played) in moves.iter_mut().enumerate().take(last + 1) {
            if wanted(node) {
                let best = self.guess(&stage, played);
                guesses.push((node, best.as_ref().map_or(0.0, |(_, certainty)| *certainty)));
                played.meaning = best.map(|(meaning, _)| meaning);
            }
            stage.play(played.clone());
        }
        guesses
    }

    /// The best meaning for a line, if any is good enough.
    pub(super) fn guess(&self, stage: &Stage, line: &Move) -> Option<(Meaning, f32)> {
        let guesses = self.suggest_on(stage, Condition::TextAndContext, &line.actor, line.say.as_deref()?);
        guesses.into_iter().next().filter(|(_, certainty)| *certainty >= LEAST_CERTAINTY)
    }

    fn suggest_on(&self, stage: &Stage, condition: Condition, actor: &Name, text: &str) -> Vec<(Meaning, f32)> {
        let library = &self.compiled.material().library;
        let is_named = |meaning: &Meaning| {
            meaning.parts().iter().all(|part| library.set(actor, &part.name).is_some_and(|set| set.labelled))
        };
        let guesses = if actor == library.player() {
            let menu = self.compiled.understanding().menu(&Heard::typed(text), condition, Ranker::Learned, stage);
            menu.page().options.into_iter().map(|option| (option.meaning, option.confidence)).collect()
        } else {
            self.nearest(actor, text)
        };
        let mut seen = FxHashSet::default();
        let named = guesses.into_iter().filter(|(meaning, _)| is_named(meaning) && seen.insert(meaning.clone()));
        named.take(SUGGESTIONS).collect()
    }

    /// The meanings of the wordings that share most with a text, rare words counting most.
    fn nearest(&self, actor: &Name, text: &str) -> Vec<(Meaning, f32)> {
        let (library, words) = (&self.compiled.material().library, self.words(text));
        let own: f32 = words.iter().map(|word| self.rarity(word)).sum();
        let mut shared: FxHashMap<usize, f32> = FxHashMap::default();
        for word in &words {
            let rarity = self.rarity(word);
            self.holders.get(word).into_iter().flatten().for_each(|id| *shared.entry(*id).or_default() += rarity);
        }
        let lines = library.utterances();
        let likeness = |(id, shared): (usize, f32)| (id, (2.0 * shared / (own + self.weights[id])).min(1.0));
        let mut ranked: Vec<_> =
            shared.into_iter().filter(|(id, _)| lines[*id].actor == *actor).map(likeness).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let reading = library.read(text);
        ranked
            .into_iter()
            .take(4 * SUGGESTIONS)
            .map(|(id, score)| (library.fill(&lines[id], &reading), score))
            .collect()
    }

    fn words(&self, text: &str) -> FxHashSet<Name> {
        let library = &self.compiled.material().library;
        library.spotter().collapse(&library.read(text)).into_iter().collect()
    }

    fn rarity(&self, word: &Name) -> f32 {
        let all = self.compiled.material().library.utterances().len() as f32;
        (1.0 + all / self.holders.get(word).map_or(1, Vec::len) as f32).ln()
    }
}

/// A game's log without the labels that nobody has accepted.
fn peoples_labels(game: &Game) -> Log {
    let mut log = game.log.clone();
    for (row, mark) in log.rows.iter_mut().zip(&game.marks) {
        row.played.meaning.take_if(|_| mark.machine_meaning);
        row.event.take_if(|_| mark.machine_event);
        row.within.take_if(|_| mark.machine_within);
    }
    log
}
