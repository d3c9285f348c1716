//! The one search through the productions. It reads tokens while there are any, and then, if its task allows, says words.

use super::lexicon::{LexemeId, Lexicon, Symbol};
use super::productions::{Item, Production, Step};
use super::sense::{Clause, Filled};
use super::tokens::{Piece, Stands, Token};
use super::{Discourse, Grammar, LogicalForm, Mood, Slot};
use crate::moves::Name;

/// What a sloppy way of speaking costs a completion, so that it is followed only where the typed words need it.
const SLOPPY: u32 = 3;

/// What a derivation is for.
pub(super) enum Task<'a> {
    /// Every way to read the tokens, or the first of them.
    Parse,
    /// The first way to say this mood and these slots.
    Generate(Mood, &'a [Filled<'a>]),
    /// Every way to go on from the tokens, within the budget.
    Complete,
    /// One sentence, by chance.
    Sample(&'a mut fastrand::Rng),
}

/// How far a derivation has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    /// How many tokens are read.
    pub at: usize,
    pub cost: u32,
    /// A pronoun took its meaning from the conversation.
    pub refers: bool,
}

impl Point {
    pub fn after(self, tokens: usize) -> Self {
        Self { at: self.at + tokens, ..self }
    }

    pub fn costing(self, more: u32) -> Self {
        Self { cost: self.cost + more, ..self }
    }
}

/// A finished derivation.
pub(super) struct Found<'a> {
    pub form: LogicalForm,
    pub end: Point,
    pub said: Vec<Piece<'a>>,
    /// It opens with words that add nothing to the form.
    pub has_aside: bool,
}

/// What is still to be derived: the rest of a production, then the rest of those that led to it.
#[derive(Clone, Copy)]
pub(super) struct Pending<'a, 'p> {
    steps: &'a [Step],
    then: Option<&'p Pending<'a, 'p>>,
    /// The slots that all of it can fill.
    fills: u32,
}

/// A depth-first search, which undoes its changes as it backs up.
pub(super) struct Derivation<'a> {
    grammar: &'a Grammar,
    pub lexicon: &'a Lexicon,
    pub discourse: &'a Discourse,
    pub tokens: &'a [Token],
    pub task: Task<'a>,
    pub filled: Vec<Filled<'a>>,
    pub features: Vec<(&'a str, &'a str)>,
    pub said: Vec<Piece<'a>>,
    pub found: Vec<Found<'a>>,
    /// The most that a derivation may cost.
    pub budget: u32,
    /// Whether the budget has cut any short.
    pub is_cut_short: bool,
    pub steps_left: u32,
    /// The most tokens that any attempt has read.
    pub farthest: usize,
}

impl<'a> Derivation<'a> {
    pub fn new(
        grammar: &'a Grammar,
        discourse: &'a Discourse,
        tokens: &'a [Token],
        task: Task<'a>,
        steps: u32,
    ) -> Self {
        let host = if discourse.speaker == grammar.host { "yes" } else { "no" };
        Self {
            grammar,
            lexicon: &grammar.lexicon,
            discourse,
            tokens,
            task,
            filled: Vec::new(),
            features: vec![("host", host), ("by", &discourse.speaker)],
            said: Vec::new(),
            found: Vec::new(),
            budget: u32::MAX,
            is_cut_short: false,
            steps_left: steps,
            farthest: 0,
        }
    }

    /// Searches for sentences.
    pub fn run(&mut self) {
        self.expand(0, &Pending { steps: &[], then: None, fills: 0 }, Point::default());
    }

    pub fn is_over(&self) -> bool {
        self.steps_left == 0 || matches!(self.task, Task::Generate(..) | Task::Sample(_)) && !self.found.is_empty()
    }

    /// Whether words are being read, and not said.
    pub fn is_reading(&self, point: Point) -> bool {
        point.at < self.tokens.len() || matches!(self.task, Task::Parse)
    }

    pub fn affords(&mut self, point: Point) -> bool {
        self.is_cut_short |= point.cost > self.budget;
        point.cost <= self.budget
    }

    /// Makes some changes and, if they succeed, goes on; then undoes them.
    pub fn attempt(&mut self, next: &Pending<'a, '_>, point: Point, change: impl FnOnce(&mut Self) -> bool) {
        let lengths = (self.filled.len(), self.features.len(), self.said.len());
        if !self.is_over() && self.affords(point) && change(self) {
            self.resume(next, point);
        }
        self.filled.truncate(lengths.0);
        self.features.truncate(lengths.1);
        self.said.truncate(lengths.2);
    }

    fn resume(&mut self, pending: &Pending<'a, '_>, point: Point) {
        let Some((step, steps)) = pending.steps.split_first() else {
            return match pending.then {
                Some(then) => self.resume(then, point),
                None => self.finish(point),
            };
        };
        self.steps_left = self.steps_left.saturating_sub(1);
        self.farthest = self.farthest.max(point.at);
        let next =
            &Pending { steps, then: pending.then, fills: step.fills_after | pending.then.map_or(0, |it| it.fills) };
        match &step.item {
            Item::Rule(rule) => self.expand(*rule, next, point),
            Item::Word(ways) => self.word(ways, next, point),
            Item::Aside(_) if self.is_reading(point) => self.resume(next, point),
            Item::Aside(text) => self.attempt(next, point, |it| it.say(Piece::Word(text))),
            Item::Agreement(..) if matches!(self.task, Task::Parse) => self.resume(next, point),
            Item::Agreement(name, value) | Item::Feature(name, value) => {
                self.attempt(next, point, |it| it.unify(name, value));
            }
            Item::Fill(slot, value, lexeme) => self.attempt(next, point, |it| it.fill(*slot, value, *lexeme)),
            Item::Lexical(category, slot) => self.lexical(*category, *slot, next, point),
            Item::Open(open, slot) => self.open(*open, *slot, next, point),
        }
    }

    fn expand(&mut self, rule: usize, next: &Pending<'a, '_>, point: Point) {
        let productions = self.grammar.productions.get(rule).map_or(&[][..], Vec::as_slice);
        let (is_reading, unsaid) = (self.is_reading(point), self.unsaid().fold(0, |all, it| all | it.slot.bit()));
        let first = self.first_tried(productions);
        for production in productions[first..].iter().chain(&productions[..first]) {
            let Production { steps, is_heard_only, cost, reach } = production;
            let can_begin = match self.tokens.get(point.at) {
                Some(token) => reach.can_be_empty || reach.begins.meets(&token.begins),
                None if is_reading => reach.can_be_empty,
                None => !is_heard_only && unsaid & !(reach.fills | next.fills) == 0,
            };
            if can_begin {
                let cost = match self.task {
                    Task::Complete if *is_heard_only => SLOPPY + cost.saturating_sub(1),
                    Task::Complete | Task::Sample(_) => *cost,
                    Task::Parse if *is_heard_only => cost.saturating_sub(1),
                    Task::Parse | Task::Generate(..) => 0,
                };
                let pending = Pending { steps, then: Some(next), fills: 0 };
                self.attempt(&pending, point.costing(cost), |_| true);
            }
        }
    }

    /// A sample begins with a production drawn by its cost; any other search with the first.
    fn first_tried(&mut self, productions: &[Production]) -> usize {
        let Task::Sample(random) = &mut self.task else { return 0 };
        let said = productions.iter().enumerate().filter(|(_, production)| !production.is_heard_only);
        let drawn = said.map(|(at, production)| (at, -random.f32().ln() * 1.7f32.powi(production.cost as i32)));
        drawn.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at)
    }

    fn word(&mut self, ways: &'a [(Symbol, Name)], next: &Pending<'a, '_>, point: Point) {
        match self.tokens.get(point.at) {
            Some(token) => {
                let Some((_, text)) = ways.iter().find(|(symbol, _)| token.accepts(self.lexicon, *symbol)) else {
                    return;
                };
                self.attempt(next, point.after(1), |it| token.stands != Stands::Begun || it.say(Piece::Word(text)));
            }
            None if self.is_reading(point) => {}
            None => self.attempt(next, point, |it| ways.first().is_some_and(|(_, text)| it.say(Piece::Word(text)))),
        }
    }

    pub fn say(&mut self, piece: Piece<'a>) -> bool {
        self.said.push(piece);
        true
    }

    fn feature(&self, name: &str) -> Option<&'a str> {
        self.features.iter().find(|(it, _)| *it == name).map(|(_, value)| *value)
    }

    fn unify(&mut self, name: &'a str, value: &'a str) -> bool {
        if let (Task::Generate(mood, _), "mood") = (&self.task, name)
            && mood.word() != value
        {
            return false;
        }
        self.feature(name).map_or_else(
            || {
                self.features.push((name, value));
                true
            },
            |known| known == value,
        )
    }

    /// The slots of the form being generated that no word has said yet.
    pub fn unsaid(&self) -> impl Iterator<Item = &'a Filled<'a>> {
        let goal = if let Task::Generate(_, goal) = self.task { goal } else { &[] };
        goal.iter().filter(|wanted| !self.filled.iter().any(|it| it.slot == wanted.slot && it.value == wanted.value))
    }

    /// Puts a value in a slot, if the clause still makes sense with it.
    pub fn fill(&mut self, slot: Slot, value: &'a str, lexeme: Option<LexemeId>) -> bool {
        if self.filled.iter().any(|it| it.slot == slot && (!slot.is_list() || it.value == value)) {
            return slot == Slot::Either;
        }
        let is_generating = matches!(self.task, Task::Generate(..));
        if is_generating && !self.unsaid().any(|it| it.slot == slot && it.value == value) {
            return false;
        }
        self.filled.push(Filled { slot, value, lexeme });
        let traits = self.lexicon.get(lexeme).map_or(&[][..], |lexeme| &lexeme.traits);
        traits.iter().all(|(name, value)| self.unify(name, value)) && (is_generating || self.clause().is_sensible())
    }

    pub fn clause(&self) -> Clause<'_> {
        Clause { lexicon: self.lexicon, filled: &self.filled }
    }

    fn finish(&mut self, end: Point) {
        self.farthest = self.farthest.max(end.at);
        let Some(mood) = self.feature("mood").and_then(Mood::named) else { return };
        let is_done = match self.task {
            Task::Generate(..) => self.unsaid().next().is_none(),
            Task::Complete if end.at < self.tokens.len() => false,
            _ => !matches!(mood, Mood::Ask | Mood::State) || self.clause().is_whole(),
        };
        if is_done {
            let form = LogicalForm::new(mood, self.filled.iter().map(|it| (it.slot, it.value.into())));
            self.found.push(Found { form, end, said: self.said.clone(), has_aside: self.feature("aside").is_some() });
        }
    }
}
