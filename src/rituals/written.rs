//! Reads `rituals.toml` into a [`RitualGrammar`].

use super::grammar::{RitualGrammar, Symbol, Terminal};
use crate::moves::{MeaningError, Name, Part};
use crate::scenario::{Faults, Header, Sources};
use crate::world::{Citation, RuleReader, Rules};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use toml::Spanned;

const FILE: &str = "rituals.toml";
/// The most alternatives of all rules together.
const MAX_BODIES: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    start: Vec<Spanned<Name>>,
    rules: IndexMap<Spanned<Name>, Vec<Spanned<String>>>,
}

#[derive(Debug, thiserror::Error)]
enum SymbolError {
    #[error("`{0}` is not closed, or a comma is missing after it")]
    Unclosed(String),
    #[error("the event `[{0}]` does not say both who and what")]
    NoActor(String),
    #[error(transparent)]
    Part(#[from] MeaningError),
}

impl RitualGrammar {
    /// Reads a scenario's `rituals.toml`, if it has one, and adds its faults to `faults`.
    pub fn read(sources: &Sources, header: &Header, rules: &Rules, faults: &mut Faults) -> Option<Self> {
        let file = sources.toml(FILE, faults)?;
        let written: Written = file.parse(faults)?;
        if written.rules.values().map(Vec::len).sum::<usize>() > MAX_BODIES {
            faults.error(FILE, 1, format!("the rules have more than {MAX_BODIES} alternatives"), "write fewer");
            return None;
        }
        let mut reader = Reader {
            text: RuleReader::new(&file, rules.vocabulary(), faults),
            header,
            actors: rules.actors.iter().chain([&header.player, &header.npc]).collect(),
            names: written.rules.keys().map(Spanned::get_ref).collect(),
            citations: Vec::new(),
        };
        let mut grammar = Self { start: Vec::new(), rules: IndexMap::new(), bodies: Vec::new(), citations: Vec::new() };
        for name in &written.start {
            reader.require_rule(name.get_ref(), name.span().start);
            grammar.start.push(name.get_ref().clone());
        }
        for (name, alternatives) in &written.rules {
            let first = grammar.bodies.len();
            grammar.bodies.extend(alternatives.iter().map(|text| reader.body(text)));
            grammar.rules.insert(name.get_ref().clone(), first..grammar.bodies.len());
        }
        let may_be_empty = grammar.rules_that_may_be_empty();
        for name in written.rules.keys().filter(|name| grammar.is_left_recursive(name.get_ref(), &may_be_empty)) {
            let problem = format!("the rule `{}` can call itself before any event has happened", name.get_ref());
            reader.text.error(name.span().start, problem, "put an [event] before the call");
        }
        reader.text.finish();
        Some(Self { citations: reader.citations, ..grammar })
    }

    fn alternatives(&self, rule: &Name) -> &[Vec<Symbol>] {
        self.rules.get(rule).and_then(|bodies| self.bodies.get(bodies.clone())).unwrap_or_default()
    }

    fn rules_that_may_be_empty(&self) -> FxHashSet<&Name> {
        let mut found = FxHashSet::default();
        loop {
            let is_empty = |body: &Vec<Symbol>| body.iter().all(|symbol| symbol.may_be_empty(&found));
            let mut rules = self.rules.keys().filter(|rule| !found.contains(rule));
            match rules.find(|rule| self.alternatives(rule).iter().any(is_empty)) {
                Some(rule) => found.insert(rule),
                None => return found,
            };
        }
    }

    fn is_left_recursive(&self, rule: &Name, may_be_empty: &FxHashSet<&Name>) -> bool {
        let (mut reached, mut open) = (FxHashSet::default(), vec![rule]);
        while let Some(caller) = open.pop() {
            for body in self.alternatives(caller) {
                let leading = body.iter().take_while(|symbol| symbol.may_be_empty(may_be_empty)).count();
                for symbol in body.iter().take(leading + 1) {
                    if let Symbol::Call(call) = symbol
                        && reached.insert(&call.name)
                    {
                        open.push(&call.name);
                    }
                }
            }
        }
        reached.contains(rule)
    }
}

impl Symbol {
    fn may_be_empty(&self, rules_that_may: &FxHashSet<&Name>) -> bool {
        match self {
            Self::Event(_) => false,
            Self::Guard(_) => true,
            Self::Call(call) => rules_that_may.contains(&call.name),
        }
    }
}

struct Reader<'a> {
    text: RuleReader<'a>,
    header: &'a Header,
    actors: Vec<&'a Name>,
    names: Vec<&'a Name>,
    citations: Vec<Citation>,
}

impl Reader<'_> {
    fn body(&mut self, text: &Spanned<String>) -> Vec<Symbol> {
        let written = text.get_ref().split(',').map(str::trim).filter(|symbol| !symbol.is_empty());
        let symbols = written.map(|symbol| self.symbol(symbol, text)).collect::<Result<_, _>>();
        symbols.unwrap_or_else(|error| {
            self.text.error(text.span().start, error, "write `[ACTOR line], {CONDITION}, rule`, with commas between");
            Vec::new()
        })
    }

    fn symbol(&mut self, written: &str, within: &Spanned<String>) -> Result<Symbol, SymbolError> {
        let offset = within.span().start;
        let has_bracket = |text: &str| text.contains(['[', ']', '{', '}']);
        let between = |open, close| written.strip_prefix(open)?.strip_suffix(close).filter(|it| !has_bracket(it));
        if let Some(event) = between('[', ']') {
            let (actor, description) = event.trim().split_once(' ').ok_or(SymbolError::NoActor(event.into()))?;
            let actor = self.header.actor(actor);
            if !actor.starts_with('$') {
                self.text.require("actor", &actor, offset, self.actors.iter().copied());
            }
            let description: Part = description.parse()?;
            self.citations.push(self.text.cite(&description.name, offset, actor == self.header.npc));
            Ok(Symbol::Event(Terminal { actor, description }))
        } else if let Some(guard) = between('{', '}') {
            Ok(Symbol::Guard(self.text.condition(&Spanned::new(within.span(), guard.to_owned()))))
        } else if has_bracket(written) {
            Err(SymbolError::Unclosed(written.into()))
        } else {
            let call: Part = written.parse()?;
            self.require_rule(&call.name, offset);
            Ok(Symbol::Call(call))
        }
    }

    fn require_rule(&mut self, name: &str, offset: usize) {
        self.text.require("rule", name, offset, self.names.iter().copied());
    }
}
