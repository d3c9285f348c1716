//! Which of the player's lines begin with these words? The library's wordings, sorted word by word.

use super::{DialogueLibrary, Utterance, UtteranceId};
use crate::corpus::{Typed, ValueKind, english, numbers, words};
use crate::moves::Name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

/// The most wordings of one signature set that are listed.
const MAX_WORDINGS: usize = 300;
/// The numbers that a half-typed word may turn out to be.
const SMALL_NUMBERS: Range<u32> = 2..13;
/// The most branches that one search follows.
const MAX_BRANCHES: usize = 400;

/// A word, by its place in the sorted vocabulary, or a blank for any value of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Piece {
    Word(u32),
    Blank(ValueKind),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Wording {
    pieces: Vec<Piece>,
    utterance: UtteranceId,
    set: usize,
    appeal: f32,
}

/// One way to say a slot's value.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Form {
    kind: ValueKind,
    text: String,
    words: Vec<Name>,
}

/// The player's wordings, for completing a line that is being typed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Openings {
    vocabulary: Vec<Name>,
    wordings: Vec<Wording>,
    forms: Vec<Form>,
}

/// A wording that begins as the typed text does.
#[derive(Clone, Debug)]
pub struct Opening {
    /// The wording.
    pub utterance: UtteranceId,
    /// How good a line it is, whatever the situation, on the scale of the logarithm of a count.
    pub appeal: f32,
    /// What was typed, or begun, for its first open blanks.
    pub given: Vec<String>,
}

impl Openings {
    /// Lists the wordings of each of the player's signature sets.
    pub fn new(library: &DialogueLibrary) -> Self {
        let mut listed = Vec::new();
        for (at, set) in library.sets(library.player()).enumerate().filter(|(_, set)| set.offered) {
            let logged: u32 = library.each(&set.wordings).filter(|line| !line.is_phrase).map(|line| line.count).sum();
            for (position, &id) in set.wordings.iter().take(MAX_WORDINGS).enumerate() {
                let Some(line) = library.utterance(id) else { continue };
                let pieces = cut(library, line);
                // A bare value is no sentence, and "a" does not suit every value.
                let is_bare = pieces.iter().all(Result::is_err);
                let counts =
                    pieces.windows(2).any(|pair| matches!(pair, [Ok(word), Err(_)] if word == "a" || word == "an"));
                let awkwardness = 3.0 * f32::from(is_bare) + f32::from(counts);
                let appeal = 0.6 * (1.0 + logged as f32).ln() - 0.5 * (1.0 + position as f32).ln() - awkwardness;
                listed.push((pieces, id, at, appeal));
            }
        }
        let all_words = listed.iter().flat_map(|(pieces, ..)| pieces).filter_map(|piece| piece.as_ref().ok());
        let vocabulary = Vec::from_iter(all_words.cloned().collect::<BTreeSet<_>>());
        let number = |piece: Result<Name, ValueKind>| {
            piece.map_or_else(Piece::Blank, |word| Piece::Word(vocabulary.partition_point(|it| *it < word) as u32))
        };
        let wordings = listed.into_iter().map(|(pieces, utterance, set, appeal)| Wording {
            pieces: pieces.into_iter().map(number).collect(),
            utterance,
            set,
            appeal,
        });
        let mut wordings: Vec<_> = wordings.collect();
        wordings.sort_by(|a, b| a.pieces.cmp(&b.pieces));
        Self { vocabulary, wordings, forms: forms(library) }
    }

    /// For each signature set and each way of filling the blanks typed so far, the best wording that begins so.
    pub fn find(&self, typed: &Typed) -> Vec<Opening> {
        let mut search = Search { openings: self, typed, given: Vec::new(), found: Vec::new(), branches: 0 };
        search.descend(&self.wordings, 0, 0);
        search.found
    }
}

/// A line's words, with the kind of each open blank in place of its value.
fn cut(library: &DialogueLibrary, line: &Utterance) -> Vec<Result<Name, ValueKind>> {
    let mut pieces = Vec::new();
    for word in words(&line.text) {
        match line.blanks.iter().find(|blank| blank.open && blank.span.contains(&word.span.start)) {
            Some(blank) if blank.span.start == word.span.start => pieces.push(Err(library.spotter.kind(&blank.slot))),
            Some(_) => {}
            None => pieces.push(Ok(word.text)),
        }
    }
    pieces
}

fn forms(library: &DialogueLibrary) -> Vec<Form> {
    let mut all = Vec::new();
    for (at, list) in library.spotter.slots().lists().iter().enumerate() {
        let ways = list.values.iter().flat_map(|(value, others)| [value.to_string()].into_iter().chain(others.clone()));
        all.extend(ways.map(|text| {
            let words = words(&text).into_iter().map(|word| word.text).collect();
            Form { kind: ValueKind::List(at), text, words }
        }));
    }
    let small = SMALL_NUMBERS.map(|number| number.to_string());
    all.extend(small.map(|text| Form { kind: ValueKind::Number, words: vec![numbers::spell(&text).into()], text }));
    all
}

struct Search<'a> {
    openings: &'a Openings,
    typed: &'a Typed<'a>,
    given: Vec<String>,
    found: Vec<Opening>,
    branches: usize,
}

impl Search<'_> {
    /// `alike` share their first `depth` pieces, which match the first `read` words typed.
    fn descend(&mut self, alike: &[Wording], depth: usize, read: usize) {
        self.branches += 1;
        if alike.is_empty() || self.branches > MAX_BRANCHES {
            return;
        }
        let Some(word) = self.typed.words().get(read) else { return self.take_best(alike) };
        let Openings { vocabulary, forms, .. } = self.openings;
        let is_begun = self.typed.is_begun(read);
        let first = vocabulary.partition_point(|known| *known < word.text);
        let fits = |known: &Name| if is_begun { known.starts_with(word.text.as_str()) } else { *known == word.text };
        let last = first + vocabulary[first..].partition_point(fits);
        let from = |piece| alike.partition_point(|it| it.pieces.get(depth).is_none_or(|own| *own < piece));
        self.descend(&alike[from(Piece::Word(first as u32))..from(Piece::Word(last as u32))], depth + 1, read + 1);

        let mut rest = &alike[from(Piece::Word(u32::MAX))..];
        while let Some(&Piece::Blank(kind)) = rest.first().and_then(|it| it.pieces.get(depth)) {
            let same;
            (same, rest) = rest.split_at(rest.partition_point(|it| it.pieces.get(depth) == Some(&Piece::Blank(kind))));
            let listed = forms.iter().filter(|form| form.kind == kind && self.typed.goes_on_with(read, &form.words));
            let number = (kind == ValueKind::Number && word.is_number()).then(|| (word.text.to_string(), 1));
            for (text, length) in listed.map(|form| (form.text.clone(), form.words.len())).chain(number) {
                self.given.push(text);
                self.descend(same, depth + 1, read + length);
                self.given.pop();
            }
        }
    }

    fn take_best(&mut self, wordings: &[Wording]) {
        let mut best: Vec<Option<&Wording>> = Vec::new();
        for wording in wordings {
            best.resize(best.len().max(wording.set + 1), None);
            if best[wording.set].is_none_or(|best| wording.appeal > best.appeal) {
                best[wording.set] = Some(wording);
            }
        }
        let opening = |it: &Wording| Opening { utterance: it.utterance, appeal: it.appeal, given: self.given.clone() };
        self.found.extend(best.into_iter().flatten().map(opening));
    }
}

impl DialogueLibrary {
    /// An opening as a whole sentence. Each blank past those typed takes what `choose` gives for its kind, if anything.
    pub fn finish<'a>(
        &self,
        opening: &'a Opening,
        mut choose: impl FnMut(ValueKind) -> Option<&'a str>,
    ) -> Option<String> {
        let mut given = opening.given.iter().map(String::as_str);
        let rendering = self.render(self.utterance(opening.utterance)?, |blank| {
            blank.open.then(|| given.next().or_else(|| choose(self.spotter.kind(&blank.slot))))?
        });
        Some(english::sentence(&rendering.text))
    }
}
