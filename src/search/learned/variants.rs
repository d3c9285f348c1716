//! How else might it have been said? Makes up the lists, run-on sentences, slips and nonsense that written lines lack.

use super::sentence::{Token, tokenize};
use super::turns::{FOLDS, Origin, Turn, draw, lend_circumstances};
use crate::corpus::{DialogueLibrary, ValueKind};
use crate::moves::{Name, Part};
use fastrand::Rng;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

const ARTICLES: [&str; 4] = ["a", "an", "the", "some"];
const OPENINGS: [&str; 12] =
    ["and", "um,", "uh", "oh,", "well,", "so", "also,", "oh and", "but", "actually,", "and then", "hmm,"];
const CLOSINGS: [&str; 5] = ["please", ", please", "too", "then", "as well"];
const RETRACTIONS: [&str; 4] = ["no,", "no wait,", "actually make that", "sorry, I mean"];
const JOINTS: [&str; 10] = [",", ",", ",", ".", ".", ".", "and", ", and", ", but", ". also"];

/// Made-up turns past this many add little but time.
const MAX_SOURCES: usize = 8_000;
const MAX_PAIRS: usize = 800;

struct Maker<'a> {
    library: &'a DialogueLibrary,
    random: &'a mut Rng,
}

/// Adds variants of the written turns. Recorded turns need none: they show how people really talk.
pub(super) fn add_variants(turns: &mut Vec<Turn>, library: &DialogueLibrary, random: &mut Rng) {
    let of = |origin| {
        turns
            .iter()
            .filter(move |turn| turn.origin == origin && turn.hypotheses.iter().any(|tokens| !tokens.is_empty()))
    };
    let mut sources: Vec<_> = of(Origin::Written).collect();
    if sources.len() * 10 < turns.len() {
        sources.clear();
    }
    random.shuffle(&mut sources);
    sources.truncate(MAX_SOURCES);
    let mut folds = vec![Vec::new(); FOLDS];
    sources.iter().for_each(|turn| folds[turn.fold].push(*turn));
    // People mostly join lines of the kind that logs have, and lines that name things.
    let is_usual = |turn: &&Turn| !turn.borrowed || turn.parts.iter().any(|part| !part.slots().is_empty());
    let usual: Vec<Vec<_>> = folds.iter().map(|fold| fold.iter().copied().filter(is_usual).collect()).collect();
    let (mut maker, mut made) = (Maker { library, random }, Vec::new());
    // A small corpus is gone through more often.
    let rounds = (1_500 / sources.len().max(1)).clamp(1, 8);
    for &source in sources.iter().cycle().take(rounds * sources.len()) {
        let (fold, usual) = (&folds[source.fold], &usual[source.fold]);
        if is_usual(&source) || maker.random.f32() < 0.3 {
            made.push(maker.varied(source));
        }
        let turn = match maker.random.u8(..20) {
            0..3 => maker.joined(source, fold),
            3..9 => maker.random.choice(usual).and_then(|first| maker.joined(first, usual)),
            9..13 => Some(maker.mistyped(source)),
            13..15 => maker.random.choice(usual).map(|source| maker.mistyped(source)),
            15..18 => Some(Turn { origin: Origin::Spoilt, ..maker.varied(source) }),
            _ => Some(maker.nonsense(source, fold)),
        };
        // Much of what people say is close to a line of the corpus, so half go to a model that has seen their source.
        made.extend(
            turn.map(|turn| Turn { fold: (turn.fold + usize::from(maker.random.f32() < 0.5)) % FOLDS, ..turn }),
        );
    }
    let (mut phrases, logged): (Vec<_>, Vec<_>) = made.into_iter().partition(|turn| turn.borrowed);
    lend_circumstances(turns, &mut phrases, random);
    turns.extend(phrases.into_iter().chain(logged.into_iter().map(|turn| Turn { borrowed: true, ..turn })));
}

/// Runs recorded turns together, so that parts which keep company are recognised in any company.
pub(super) fn add_pairs(turns: &mut Vec<Turn>, random: &mut Rng) {
    let recorded = || turns.iter().filter(|turn| turn.origin == Origin::Recorded && !turn.hypotheses.is_empty());
    let sociable: FxHashSet<_> =
        recorded().filter(|turn| !turn.is_one_clause()).flat_map(|turn| &turn.parts).map(|part| &part.name).collect();
    // Drawing the set first gives rare ones as many pairs as common ones.
    let mut folds = vec![IndexMap::<_, Vec<_>>::new(); FOLDS];
    let singles: Vec<_> =
        recorded().filter(|turn| turn.parts.len() == 1 && sociable.contains(&turn.parts[0].name)).collect();
    singles.iter().for_each(|turn| folds[turn.fold].entry(&turn.parts[0].name).or_default().push(*turn));
    let pair = |_| {
        let main = *random.choice(&singles)?;
        let sets = &folds[main.fold];
        let (_, others) =
            sets.get_index(random.usize(..sets.len())).filter(|(name, _)| ***name != main.parts[0].name)?;
        let other = random.choice(others).filter(|other| other.parts[0].slots().is_empty())?;
        let hypotheses =
            other.hypotheses.iter().cycle().zip(&main.hypotheses).map(|(first, second)| [&first[..], second].concat());
        let parts = [&other.parts[..], &main.parts].concat();
        Some(Turn {
            hypotheses: hypotheses.collect(),
            parts,
            origin: Origin::Transcript,
            borrowed: true,
            ..main.clone()
        })
    };
    let pairs: Vec<_> = (0..singles.len().min(MAX_PAIRS)).filter_map(pair).collect();
    turns.extend(pairs);
}

fn spell(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| format!("{}{}", if token.after_pause { ", " } else { "" }, token.text)).collect()
}

impl Maker<'_> {
    fn pick<'a>(&mut self, words: &[&'a str]) -> &'a str {
        self.random.choice(words).copied().unwrap_or_default()
    }

    /// A turn of these words. Some recognisers write no punctuation.
    fn turn(&mut self, source: &Turn, origin: Origin, words: &[String], parts: Vec<Part>) -> Turn {
        let mut tokens = tokenize(self.library.spotter(), &words.join(" "));
        if self.random.f32() < 0.3 {
            let named_next = |at: usize| !tokens[at].values.is_empty() && tokens[at - 1].is_negation;
            let unsaid: Vec<_> = (1..tokens.len()).filter(|&at| !named_next(at)).collect();
            unsaid.into_iter().for_each(|at| tokens[at].after_pause = false);
        }
        Turn {
            hypotheses: vec![tokens],
            parts,
            origin,
            circumstances: source.circumstances.clone(),
            joins: Vec::new(),
            ..*source
        }
    }

    fn varied(&mut self, source: &Turn) -> Turn {
        let (mut words, mut parts) = (spell(&source.hypotheses[0]), source.parts.clone());
        if let Some((at, listed, text)) = self.list(source) {
            let article = at.checked_sub(1).filter(|&before| ARTICLES.contains(&words[before].as_str()));
            words.splice(article.unwrap_or(at)..=at, [text]);
            parts = listed;
        } else if let Some((at, fuller, value)) = self.fuller(source) {
            words.insert(at, value.into());
            parts = vec![fuller];
        }
        if self.random.f32() < 0.4 {
            words.insert(0, self.pick(&OPENINGS).into());
        }
        if self.random.f32() < 0.15 {
            words.push(self.pick(&CLOSINGS).into());
        }
        self.turn(source, Origin::Varied, &words, parts)
    }

    /// For a turn about one thing: where it is named, and the parts and words of one to three other things.
    fn list(&mut self, source: &Turn) -> Option<(usize, Vec<Part>, String)> {
        let ([part], spotter) = (source.parts.as_slice(), self.library.spotter()) else { return None };
        let [(slot, value)] = part.slots() else { return None };
        let at = source.hypotheses[0]
            .iter()
            .position(|token| !token.is_number() && token.value(spotter.kind(slot)) == Some(value))?;
        let set = self.library.set(self.library.player(), &part.name)?;
        let quantity = set.slots.iter().find(|slot| slot.kind == ValueKind::Number && set.can_omit(&slot.name));
        let before = at.checked_sub(1).map(|before| source.hypotheses[0][before].text.as_str());
        let article = before.filter(|word| ARTICLES.contains(word));
        let (mut parts, mut text, length) = (Vec::new(), String::new(), [1, 1, 1, 2, 2, 3][self.random.usize(..6)]);
        for position in 0..length {
            let value = draw(slot, spotter, self.random);
            let count = quantity.filter(|_| (article.is_some() || at == 0) && self.random.f32() < 0.25);
            let count: Option<(Name, Name)> =
                count.map(|slot| (slot.name.clone(), draw(&slot.name, spotter, self.random)));
            let joint = [" and", ","][usize::from(position + 1 < length)];
            let determiner = count.as_ref().map(|(_, count)| count.as_str()).or(article).unwrap_or_default();
            text += &format!("{} {determiner} {value}", if position == 0 { "" } else { joint });
            parts.push(Part::new(part.name.clone(), count.into_iter().chain([(slot.clone(), value)])));
        }
        if self.random.f32() < 0.1 {
            text = format!(
                "{} {}, {} {text}",
                article.unwrap_or_default(),
                draw(slot, spotter, self.random),
                self.pick(&RETRACTIONS)
            );
        }
        Some((at, parts, text))
    }

    /// For a turn of one part with several listed values: a place for one more, the part with it, and the value.
    fn fuller(&mut self, source: &Turn) -> Option<(usize, Part, Name)> {
        let ([part], spotter) = (source.parts.as_slice(), self.library.spotter()) else { return None };
        let is_free =
            |kind| kind != ValueKind::Number && part.slots().iter().all(|(slot, _)| spotter.kind(slot) != kind);
        let free: Vec<_> = self
            .library
            .set(self.library.player(), &part.name)?
            .slots
            .iter()
            .filter(|slot| is_free(slot.kind))
            .collect();
        let named = |&at: &usize| !source.hypotheses[0][at].values.is_empty() && !source.hypotheses[0][at].is_number();
        let places: Vec<_> = (0..source.hypotheses[0].len()).filter(named).collect();
        let (slot, at) = (self.random.choice(free).filter(|_| places.len() > 1)?, *self.random.choice(&places)?);
        let value = draw(&slot.name, spotter, self.random);
        Some((
            at,
            Part::new(part.name.clone(), part.slots().iter().cloned().chain([(slot.name.clone(), value.clone())])),
            value,
        ))
    }

    fn joined(&mut self, first: &Turn, fold: &[&Turn]) -> Option<Turn> {
        let (mut words, mut parts, mut joins) = (spell(&first.hypotheses[0]), first.parts.clone(), Vec::new());
        for _ in 0..1 + usize::from(self.random.f32() < 0.15) {
            let next = self.random.choice(fold)?;
            let aside = (self.random.f32() < 0.25).then(|| self.nonsense(next, fold));
            let mut next = aside.as_ref().unwrap_or(next);
            if aside.is_some() && joins.is_empty() && self.random.bool() {
                (words, parts, next) = (spell(&next.hypotheses[0]), Vec::new(), first);
            }
            joins.push(tokenize(self.library.spotter(), &words.join(" ")).len());
            words.push(self.pick(&JOINTS).into());
            words.extend(spell(&next.hypotheses[0]));
            parts.extend(next.parts.iter().cloned());
        }
        Some(Turn { joins, ..self.turn(first, Origin::Joined, &words, parts) })
    }

    fn mistyped(&mut self, source: &Turn) -> Turn {
        let mut words = spell(&source.hypotheses[0]);
        for _ in 0..self.random.usize(1..3) {
            let value =
                source.hypotheses[0].iter().position(|token| !token.values.is_empty()).filter(|_| self.random.bool());
            let word = value.unwrap_or_else(|| self.random.usize(..words.len()));
            let mut letters: Vec<char> = words[word].chars().collect();
            if letters.len() > 2 && !source.hypotheses[0][word].is_number() {
                let at = self.random.usize(1..letters.len());
                match self.random.u8(..4) {
                    0 => letters.swap(at - 1, at),
                    1 => letters.insert(at, self.random.lowercase()),
                    2 => letters[at] = self.random.lowercase(),
                    _ => drop(letters.remove(at)),
                }
                words[word] = letters.into_iter().collect();
            }
        }
        self.turn(source, Origin::Spoilt, &words, source.parts.clone())
    }

    /// A familiar frame about something else: the longest words give way to unknown ones, or to any at all.
    fn nonsense(&mut self, source: &Turn, fold: &[&Turn]) -> Turn {
        let tokens = &source.hypotheses[0];
        let (mut words, mut order) = (spell(tokens), Vec::from_iter(0..tokens.len()));
        order.sort_by_key(|&at| (tokens[at].values.is_empty(), std::cmp::Reverse(tokens[at].text.len())));
        order.truncate(tokens.len().div_ceil(3));
        let added = self.random.usize(..4);
        words.resize(words.len() + added, String::new());
        for at in order.into_iter().chain(tokens.len()..words.len()) {
            let known = self.random.choice(fold).and_then(|turn| self.random.choice(&turn.hypotheses[0]));
            words[at] = match known.filter(|token| token.values.is_empty() && self.random.bool()) {
                Some(token) => token.text.to_string(),
                None => (0..6).map(|_| self.random.lowercase()).collect(),
            };
        }
        self.turn(source, Origin::Spoilt, &words, Vec::new())
    }
}
