//! The words of a derivation that the productions leave open: the lexicon's, numbers, and what pronouns stand for.

use super::Slot;
use super::derivation::{Derivation, Pending, Point, Task};
use super::lexicon::{Entry, LexemeId};
use super::productions::Open;
use super::sense::is_role;
use super::set::Set;
use super::tokens::{Piece, Stands};

/// The amounts and counts that a completion makes up.
const AMOUNTS: [&str; 3] = ["10", "5", "20"];
const COUNTS: [&str; 2] = ["2", "3"];
/// What it costs a reading to take a word for a thing's other name, or for a thing that has none.
const OTHER_NAME: u32 = 1;
const UNKNOWN_NAME: u32 = 4;
/// The most things named together of which a singular pronoun can pick one.
const LONGEST_FOR_IT: usize = 2;
/// How many words can be sorted in the time of one step.
const WORDS_PER_STEP: u32 = 2;
/// How many words of one category go down the completions together.
const WORDS_PER_COST: u32 = 3;

impl<'a> Derivation<'a> {
    pub fn lexical(&mut self, category: usize, slot: Option<Slot>, next: &Pending<'a, '_>, point: Point) {
        let lexicon = self.lexicon;
        let entries =
            |ids: &'a [usize]| ids.iter().map(|id| &lexicon.entries[*id]).filter(|it| it.category == category);
        if self.is_reading(point) {
            let begun = self.tokens.get(point.at).map_or(&[][..], |token| &token.entries);
            for entry in entries(begun).chain(entries(&lexicon.categories[category].silent)) {
                self.read(entry, slot, next, point);
            }
        } else if let (Task::Generate(..), Some(slot)) = (&self.task, slot) {
            let wanted = self.unsaid().find(|it| it.slot == slot).and_then(|it| lexicon.get(it.lexeme));
            if let Some((lexeme, entry)) = wanted.and_then(|lexeme| Some((lexeme, entries(&lexeme.entries).next()?))) {
                let is_second_choice = !entry.is_preferred || self.discourse.is_party(&lexeme.name);
                self.utter(entry, Some(slot), next, point.costing(u32::from(is_second_choice)));
            }
        } else {
            self.choose(entries(&lexicon.categories[category].said).collect(), slot, next, point);
        }
    }

    /// Matches an entry against the tokens. A completion says whatever they lack of it.
    fn read(&mut self, entry: &'a Entry, slot: Option<Slot>, next: &Pending<'a, '_>, point: Point) {
        let (lexicon, heard) = (self.lexicon, self.tokens.get(point.at..).unwrap_or_default());
        let length = entry.symbols.len().min(heard.len());
        let is_cut_off = length < entry.symbols.len() && matches!(self.task, Task::Parse);
        if is_cut_off || !heard.iter().zip(&entry.symbols).all(|(token, symbol)| token.accepts(lexicon, *symbol)) {
            return;
        }
        let whole = heard.iter().take(length).filter(|token| token.stands != Stands::Begun).count();
        let cost = match self.task {
            Task::Complete if whole < entry.symbols.len() => {
                u32::from(!entry.is_preferred) + u32::from(self.recency(entry.lexeme).is_none())
            }
            Task::Parse if !entry.is_preferred && lexicon.is_thing(entry.lexeme) => OTHER_NAME,
            _ => 0,
        };
        self.attempt(next, point.after(length).costing(cost), |it| {
            match &entry.symbols[whole..] {
                [_, ..] if whole == 0 => it.said.push(Piece::Word(&entry.text)),
                rest => it.said.extend(rest.iter().map(|symbol| Piece::Word(&lexicon.symbols[*symbol]))),
            }
            it.mean(entry, slot)
        });
    }

    fn mean(&mut self, entry: &'a Entry, slot: Option<Slot>) -> bool {
        let meant = slot.zip(self.lexicon.get(entry.lexeme));
        meant.is_none_or(|(slot, lexeme)| self.fill(slot, &lexeme.name, entry.lexeme))
    }

    fn utter(&mut self, entry: &'a Entry, slot: Option<Slot>, next: &Pending<'a, '_>, point: Point) {
        let is_unit = self.lexicon.categories.get_index(entry.category).is_some_and(|(name, _)| name == "unit");
        let piece = if is_unit { Piece::Unit(&entry.text) } else { Piece::Word(&entry.text) };
        self.attempt(next, point, |it| (entry.symbols.is_empty() || it.say(piece)) && it.mean(entry, slot));
    }

    /// How many mentions back a thing of the usual sort was spoken of.
    fn recency(&self, lexeme: Option<LexemeId>) -> Option<usize> {
        let is_usual =
            |thing: &LexemeId| self.lexicon.get(self.lexicon.usual).is_none_or(|it| it.subjects.contains(*thing));
        let thing = lexeme.filter(is_usual)?;
        self.discourse.mentions.iter().position(|things| things.contains(&thing))
    }

    /// Says each of the entries that make sense, those for what was just mentioned first.
    fn choose(&mut self, mut entries: Vec<&'a Entry>, slot: Option<Slot>, next: &Pending<'a, '_>, point: Point) {
        let (lexicon, discourse) = (self.lexicon, self.discourse);
        let range = slot.filter(|slot| is_role(*slot)).map_or(Set::ALL, |slot| self.clause().range(slot));
        entries.retain(|entry| match entry.lexeme.filter(|_| lexicon.is_thing(entry.lexeme)) {
            Some(id) => entry.is_preferred && range.contains(id) && !discourse.is_party(&lexicon.lexemes[id].name),
            None => true,
        });
        // Of an open sort, those that are nothing else are the likelier to be asked about.
        let is_borrowed = |id: LexemeId| lexicon.listed.contains(id) && lexicon.open.includes(&range);
        entries.sort_by_cached_key(|it| {
            (it.lexeme.is_some_and(is_borrowed), self.recency(it.lexeme).unwrap_or(usize::MAX))
        });
        if let Task::Sample(random) = &mut self.task {
            random.shuffle(&mut entries);
        }
        self.steps_left = self.steps_left.saturating_sub(entries.len() as u32 / WORDS_PER_STEP);
        let mut place = 0;
        for entry in entries {
            self.steps_left = self.steps_left.saturating_sub(1);
            let is_off_topic = lexicon.is_thing(entry.lexeme) && self.recency(entry.lexeme).is_none();
            let cost = u32::div_ceil(place, WORDS_PER_COST) + u32::from(is_off_topic);
            if self.is_over() || !self.affords(point.costing(cost)) {
                break;
            }
            let steps_before = self.steps_left;
            self.utter(entry, slot, next, point.costing(cost + u32::from(!entry.is_preferred)));
            place += u32::from(self.steps_left < steps_before);
        }
    }

    pub fn open(&mut self, open: Open, slot: Slot, next: &Pending<'a, '_>, point: Point) {
        match open {
            Open::Number | Open::Count => self.number(open == Open::Count, slot, next, point),
            Open::Unknown => self.unknown(slot, next, point),
            Open::Speaker | Open::Listener => {
                let name = if open == Open::Speaker { &self.discourse.speaker } else { &self.discourse.listener };
                let lexeme = self.lexicon.id_in(slot, name);
                self.attempt(next, point, |it| lexeme.is_some() && it.fill(slot, name, lexeme));
            }
            Open::Referent(pronoun) => self.refer(pronoun, slot, next, point),
        }
    }

    fn number(&mut self, is_count: bool, slot: Slot, next: &Pending<'a, '_>, point: Point) {
        let is_fit = |text: &str| {
            if is_count { text.parse::<u16>().is_ok_and(|it| it > 1) } else { text.parse::<f32>().is_ok() }
        };
        if self.is_reading(point) {
            if let Some(token) = self.tokens.get(point.at).filter(|it| it.is_number() && is_fit(&it.text)) {
                self.attempt(next, point.after(1), |it| it.fill(slot, &token.text, None));
            }
            return;
        }
        let numbers = match self.task {
            Task::Generate(..) => {
                self.unsaid().filter(|it| it.slot == slot && is_fit(it.value)).map(|it| it.value).collect()
            }
            _ if is_count => COUNTS.to_vec(),
            _ => AMOUNTS.to_vec(),
        };
        for (cost, number) in (0..).step_by(2).zip(numbers) {
            let piece = if is_count { Piece::Count(number) } else { Piece::Word(number) };
            self.attempt(next, point.costing(cost), |it| it.say(piece) && it.fill(slot, number, None));
        }
    }

    fn unknown(&mut self, slot: Slot, next: &Pending<'a, '_>, point: Point) {
        if let Some((text, length)) = self.tokens.get(point.at).and_then(|token| token.unknown.as_ref()) {
            self.attempt(next, point.after(*length).costing(UNKNOWN_NAME), |it| it.fill(slot, text, None));
        }
        let wanted = self.unsaid().find(|it| it.slot == slot).map(|it| it.value);
        if let Some(text) = wanted.filter(|text| self.lexicon.is_unknown(slot, text)) {
            self.attempt(next, point, |it| it.say(Piece::Word(text)) && it.fill(slot, text, None));
        }
    }

    /// Takes a pronoun for the last thing, or things, with which the clause makes sense.
    fn refer(&mut self, pronoun: &str, slot: Slot, next: &Pending<'a, '_>, point: Point) {
        let (lexicon, is_reading) = (self.lexicon, self.is_reading(point));
        if !is_reading && !matches!(self.task, Task::Generate(..)) {
            return;
        }
        let suits = |thing: &LexemeId| {
            let own = lexicon.lexemes[*thing].pronoun;
            // People say "that" of a plural too.
            own == pronoun || is_reading && (own, pronoun) == ("they", "it")
        };
        let found_before = self.found.len();
        for line in &self.discourse.mentions {
            let group = (matches!(pronoun, "they" | "several") && line.len() > 1).then_some(line.as_slice());
            let longest = if is_reading { LONGEST_FOR_IT } else { 1 };
            let singles = line.iter().rev().filter(|thing| suits(thing) && line.len() <= longest);
            for things in group.into_iter().chain(singles.map(std::slice::from_ref)) {
                self.attempt(next, Point { refers: true, ..point }, |it| {
                    things.iter().all(|thing| it.fill(slot, &lexicon.lexemes[*thing].name, Some(*thing)))
                });
                let is_read = self.found[found_before..].iter().any(|it| it.end.at == self.tokens.len());
                if is_read {
                    return;
                }
            }
        }
    }
}
