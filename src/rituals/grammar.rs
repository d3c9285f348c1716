//! An event logic grammar, and the parser that says which events may come next.

use crate::moves::{Name, Part};
use crate::world::{Bindings, Citation, Condition, Event, Facts, Rules};
use indexmap::IndexMap;

/// The most ways of reading the history that are kept, and the most events that are expected at once.
const MAX_PARSES: usize = 32;
/// The most symbols that are looked at in finding what may come next.
const MAX_WORK: usize = 1000;
/// The most rules that may be under way inside one another. A call that ends its rule does not count.
const MAX_DEPTH: usize = 32;

/// All that `rituals.toml` says.
#[derive(Debug)]
pub struct RitualGrammar {
    /// The rules that each game starts, side by side.
    pub(super) start: Vec<Name>,
    /// The positions in `bodies` of each rule's alternatives.
    pub(super) rules: IndexMap<Name, std::ops::Range<usize>>,
    pub(super) bodies: Vec<Vec<Symbol>>,
    pub(super) citations: Vec<Citation>,
}

#[derive(Debug)]
pub(super) enum Symbol {
    Event(Terminal),
    Guard(Condition),
    /// A rule, with values for its variables.
    Call(Part),
}

/// `[ACTOR DESCRIPTION]`; the actor and any slot's value may be variables.
#[derive(Debug)]
pub(super) struct Terminal {
    pub actor: Name,
    pub description: Part,
}

/// A place in one alternative of a rule.
#[derive(Clone, Debug)]
struct Frame {
    body: usize,
    next: usize,
    bindings: Bindings,
}

/// One way of reading the history: the rules under way, innermost last. It holds no more of the past than that.
#[derive(Clone, Debug, Default)]
pub(super) struct Parse(Vec<Frame>);

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        (self.body, self.next, self.bindings.pairs()) == (other.body, other.next, other.bindings.pairs())
    }
}

impl RitualGrammar {
    /// Each description that the file names, for `check` to look up.
    pub fn citations(&self) -> &[Citation] {
        &self.citations
    }

    /// The parses of an empty history.
    pub(super) fn begin(&self, rule: &Name) -> Vec<Parse> {
        self.enter(Parse::default(), rule, &Bindings::default()).collect()
    }

    /// Takes each parse through guards and calls, in every way, up to its next event.
    pub(super) fn expect(&self, parses: &[Parse], facts: &Facts, rules: &Rules) -> Vec<Parse> {
        let mut open: Vec<_> = parses.iter().rev().cloned().collect();
        let mut expecting: Vec<Parse> = Vec::new();
        for _ in 0..MAX_WORK {
            let Some(mut parse) = open.pop() else { break };
            let Some(mut frame) = parse.0.pop() else { continue };
            let body = self.bodies.get(frame.body).map_or(&[][..], Vec::as_slice);
            match body.get(frame.next) {
                None => open.push(parse),
                Some(Symbol::Event(_)) => {
                    parse.0.push(frame);
                    if expecting.len() < MAX_PARSES && expecting.iter().all(|other| other.0 != parse.0) {
                        expecting.push(parse);
                    }
                }
                Some(Symbol::Guard(guard)) => {
                    let solutions = guard.solutions(facts, &mut frame.bindings, MAX_PARSES);
                    open.extend(solutions.into_iter().rev().map(|bindings| parse.clone().past(&frame, bindings)));
                }
                Some(Symbol::Call(call)) => {
                    let given = Bindings::default().with_slots(&rules.fill(call, &frame.bindings));
                    if frame.next + 1 < body.len() {
                        parse = parse.past(&frame, frame.bindings.clone());
                    }
                    if parse.0.len() < MAX_DEPTH {
                        open.extend(self.enter(parse, &call.name, &given).rev());
                    }
                }
            }
        }
        expecting
    }

    /// The event that a parse from [`Self::expect`] waits for, with the values that its variables have so far.
    pub(super) fn awaited<'a>(&'a self, parse: &'a Parse) -> Option<(&'a Terminal, &'a Bindings)> {
        let frame = parse.0.last()?;
        match self.bodies.get(frame.body)?.get(frame.next)? {
            Symbol::Event(terminal) => Some((terminal, &frame.bindings)),
            _ => None,
        }
    }

    /// The parse after an event, if that is the one that it waits for.
    pub(super) fn accept(&self, parse: &Parse, event: &Event) -> Option<Parse> {
        let (terminal, bindings) = self.awaited(parse)?;
        let bindings = terminal.describes(event, bindings)?;
        let (frame, outer) = parse.0.split_last()?;
        Some(Parse(outer.to_vec()).past(frame, bindings))
    }

    pub(super) fn terminals(&self) -> impl Iterator<Item = &Terminal> {
        self.bodies.iter().flatten().filter_map(|symbol| match symbol {
            Symbol::Event(terminal) => Some(terminal),
            _ => None,
        })
    }

    fn enter(&self, outer: Parse, rule: &Name, given: &Bindings) -> impl DoubleEndedIterator<Item = Parse> {
        self.rules.get(rule).cloned().unwrap_or_default().map(move |body| {
            let mut parse = outer.clone();
            parse.0.push(Frame { body, next: 0, bindings: given.clone() });
            parse
        })
    }
}

impl Parse {
    fn past(mut self, frame: &Frame, bindings: Bindings) -> Self {
        self.0.push(Frame { body: frame.body, next: frame.next + 1, bindings });
        self
    }
}

impl Terminal {
    /// The bindings under which it describes any of an event's construals.
    pub fn describes(&self, event: &Event, bindings: &Bindings) -> Option<Bindings> {
        let matched = event.construals.iter().find_map(|construal| bindings.matching(&self.description, construal));
        matched?.unify(&self.actor, &event.actor)
    }
}
