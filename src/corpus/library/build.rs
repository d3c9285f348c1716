//! Compiles logs and phrases into the library.

use super::appeal::best_first;
use super::label::fingerprint;
use super::{DialogueLibrary, LibraryCounts, SetSlot, SignatureSet, Utterance, UtteranceId};
use crate::corpus::{Reading, Spotter, ValueKind};
use crate::moves::{Meaning, Name};
use crate::scenario::Scenario;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The paper's key words are those seen in 25 of its 10,027 games.
const KEY_WORD_SHARE: (usize, usize) = (25, 10_027);

/// A distinct row of the logs.
#[derive(PartialEq, Eq, Hash)]
struct Line<'a> {
    actor: &'a Name,
    say: &'a str,
    meaning: Option<&'a Meaning>,
    imitate: bool,
}

/// What makes two lines the same utterance.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    actor: Name,
    /// The fingerprint of the words, with open blanks left out.
    words: u64,
    meaning: Meaning,
    imitate: bool,
    is_phrase: bool,
}

struct Builder {
    library: DialogueLibrary,
    ids: FxHashMap<Identity, UtteranceId>,
    distinct: FxHashSet<u64>,
    /// For each value, how much more often it follows a number in the singular than in the plural.
    left_singular: FxHashMap<Name, i64>,
}

impl DialogueLibrary {
    /// The library of a scenario's logs and phrases.
    pub fn new(scenario: &Scenario) -> Self {
        let spotter = Spotter::new(&scenario.header.slots);
        let mut lines: IndexMap<Line, u32, FxBuildHasher> = IndexMap::default();
        let mut games = Vec::new();
        for log in &scenario.logs {
            let rows = log.rows.iter().filter_map(|row| {
                let (actor, say, meaning) =
                    (&row.played.actor, row.played.say.as_deref()?, row.played.meaning.as_ref());
                let entry = lines.entry(Line { actor, say, meaning, imitate: row.imitate });
                let at = entry.index();
                *entry.or_default() += 1;
                Some(at)
            });
            games.push(rows.collect::<Vec<_>>());
        }
        let lines: Vec<_> = lines.into_iter().collect();
        let readings: Vec<_> = lines.par_iter().map(|(line, _)| spotter.read(line.say)).collect();
        let phrases: Vec<_> = scenario.phrases.iter().map(|phrase| Utterance::from_phrase(phrase, &spotter)).collect();

        let threshold = (games.len() * KEY_WORD_SHARE.0).div_ceil(KEY_WORD_SHARE.1).max(1);
        let mut key_words = frequent_words(&games, &readings, threshold);
        // An author writes a phrase once, however common its words are in play.
        key_words.extend(phrases.iter().flat_map(|(_, reading)| &reading.words).map(|word| word.text.clone()));
        let counts = LibraryCounts { key_words: key_words.len(), key_word_threshold: threshold, ..Default::default() };
        let (utterances, actors, uninflected, ids, distinct, left_singular) = Default::default();
        let player = scenario.header.player.clone();
        let library = Self { player, spotter, key_words, utterances, actors, uninflected, counts };
        let mut builder = Builder { library, ids, distinct, left_singular };

        for ((line, reading), phrase) in phrases.into_iter().zip(&scenario.phrases) {
            builder.add(Utterance { count: 1, imitate: phrase.imitate, ..line }, &reading, true);
        }
        // Labelled lines go first, so that they can lend their meanings to the same words unlabelled.
        let rows = || lines.iter().zip(&readings);
        for ((line, count), reading) in rows() {
            builder.add_line(line, *count, line.meaning.cloned(), reading, true);
        }
        builder.sort_known();
        for ((line, count), reading) in rows().filter(|((line, _), _)| line.meaning.is_none()) {
            let known = builder.library.known_meaning(line.actor, reading);
            let labelled = known.is_some();
            let meaning = known.or_else(|| builder.library.signature_meaning(reading));
            builder.add_line(line, *count, meaning, reading, labelled);
        }
        let in_logs: FxHashSet<_> = rows()
            .filter(|(_, reading)| !reading.words.is_empty())
            .map(|((line, _), reading)| wording_fingerprint(line.actor, reading))
            .collect();
        builder.library.counts.utterances_in_logs = in_logs.len();
        builder.finish()
    }
}

fn wording_fingerprint(actor: &Name, reading: &Reading) -> u64 {
    fingerprint(reading.words.iter().map(|word| &word.text).chain([actor]))
}

/// The words that occur in at least `threshold` games.
fn frequent_words(games: &[Vec<usize>], readings: &[Reading], threshold: usize) -> FxHashSet<Name> {
    let mut seen: FxHashMap<&Name, (usize, usize)> = FxHashMap::default();
    for (game, lines) in games.iter().enumerate() {
        for word in lines.iter().flat_map(|&line| &readings[line].words) {
            let (last, count) = seen.entry(&word.text).or_insert((game, 1));
            *count += usize::from(std::mem::replace(last, game) != game);
        }
    }
    seen.into_iter().filter(|(_, (_, count))| *count >= threshold).map(|(word, _)| word.clone()).collect()
}

impl Builder {
    fn add_line(&mut self, line: &Line, count: u32, meaning: Option<Meaning>, reading: &Reading, labelled: bool) {
        let Some(meaning) = meaning else { return };
        for pair in reading.mentions.windows(2) {
            if pair[0].kind == ValueKind::Number && pair[0].value != "1" && pair[0].words.end == pair[1].words.start {
                *self.left_singular.entry(pair[1].value.clone()).or_default() += if pair[1].plural { -1 } else { 1 };
            }
        }
        let utterance = Utterance::from_line(line.actor, line.say, meaning, reading, &self.library.spotter);
        self.add(Utterance { count, imitate: line.imitate, ..utterance }, reading, labelled);
    }

    fn add(&mut self, mut line: Utterance, reading: &Reading, labelled: bool) {
        self.distinct.insert(wording_fingerprint(&line.actor, reading));
        self.count_in_sets(&line, labelled);
        let open = |at: usize| line.blanks.iter().find(|blank| blank.open && blank.span.contains(&at));
        let mut words: Vec<_> =
            reading.words.iter().map(|word| open(word.span.start).map_or(&word.text, |blank| &blank.slot)).collect();
        words.dedup();
        let identity = Identity {
            actor: line.actor.clone(),
            words: fingerprint(words),
            meaning: line.with_values(|blank| blank.open.then(Name::default)),
            imitate: line.imitate,
            is_phrase: line.is_phrase,
        };
        let next = self.library.utterances.len() as UtteranceId;
        let id = *self.ids.entry(identity).or_insert(next);
        if let Some(earlier) = self.library.utterances.get_mut(id as usize) {
            earlier.count += line.count;
            return;
        }
        line.signature = self.library.signature(reading).join(" ");
        let repertoire = self.library.actors.entry(line.actor.clone()).or_default();
        if labelled {
            repertoire.known.entry(fingerprint(&self.library.spotter.collapse(reading))).or_default().push(id);
        }
        for part in line.meaning.parts().iter().filter(|_| line.imitate) {
            let set = repertoire.sets.entry(part.name.clone()).or_default();
            let list = if line.meaning.parts().len() == 1 { &mut set.wordings } else { &mut set.compounds };
            list.extend((list.last() != Some(&id)).then_some(id));
        }
        self.library.utterances.push(line);
    }

    fn count_in_sets(&mut self, line: &Utterance, labelled: bool) {
        let sets = &mut self.library.actors.entry(line.actor.clone()).or_default().sets;
        for (at, part) in line.meaning.parts().iter().enumerate() {
            let set = sets
                .entry(part.name.clone())
                .or_insert_with(|| SignatureSet { name: part.name.clone(), ..Default::default() });
            set.count += line.count;
            set.labelled |= labelled;
            set.imitable |= line.imitate;
            set.may_be_bare |= part.slots().is_empty();
            for (name, value) in part.slots() {
                let takes_one = value == "1";
                match set.slots.iter_mut().find(|slot| slot.name == *name) {
                    Some(slot) => (slot.count, slot.takes_one) = (slot.count + line.count, slot.takes_one || takes_one),
                    None => {
                        let kind = self.library.spotter.kind(name);
                        set.slots.push(SetSlot { name: name.clone(), kind, count: line.count, takes_one });
                    }
                }
            }
            let for_any_value = line.is_phrase && line.blanks.iter().any(|blank| blank.open && blank.part == at);
            if line.imitate && line.meaning.parts().len() == 1 && !part.slots().is_empty() && !for_any_value {
                set.verbatim.entry(part.clone()).or_default().push(line.text.clone());
            }
        }
    }

    fn sort_known(&mut self) {
        let utterances = &self.library.utterances;
        for ids in self.library.actors.values_mut().flat_map(|repertoire| repertoire.known.values_mut()) {
            ids.sort_by_key(|&id| std::cmp::Reverse(utterances[id as usize].count));
        }
    }

    fn finish(self) -> DialogueLibrary {
        let mut library = self.library;
        let common = 2 * library.counts.key_word_threshold;
        for repertoire in library.actors.values_mut() {
            let rows = |labelled| {
                repertoire.sets.values().filter(|set| set.labelled == labelled).map(|set| set.count).sum::<u32>()
            };
            let mostly_labelled = rows(true) > rows(false);
            for set in repertoire.sets.values_mut() {
                set.offered = set.labelled || !mostly_labelled || set.count as usize >= common;
                best_first(&mut set.wordings, &library.utterances);
                best_first(&mut set.compounds, &library.utterances);
                set.slots.sort_by_key(|slot| std::cmp::Reverse(slot.count));
                *if set.labelled { &mut library.counts.signature_sets } else { &mut library.counts.unlabelled_sets } +=
                    1;
            }
        }
        library.uninflected =
            self.left_singular.into_iter().filter(|(_, lead)| *lead > 0).map(|(value, _)| value).collect();
        library.counts.utterances = self.distinct.len();
        library
    }
}
