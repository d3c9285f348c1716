//! Reads the conditions and effects in any of a scenario's TOML files, and reports their faults by line.

use super::condition::Condition;
use super::effect::Effect;
use super::syntax::{SyntaxError, Vocabulary};
use super::template::Guarded;
use crate::moves::Name;
use crate::scenario::{Faults, TomlFile, nearest};
use toml::Spanned;

/// The facts that the engine itself makes true.
const BUILT_IN_FACTS: [&str; 7] = ["at", "is", "kind", "more_to_say", "place", "said", "silence"];

/// A place where a file names a line, an action or a construal, which can be checked only against the whole scenario.
#[derive(Clone, Debug)]
pub struct Citation {
    /// The file.
    pub file: Name,
    /// The line in it.
    pub line: usize,
    /// The name, or `do VERB`.
    pub name: Name,
    /// The NPC has to be able to make this move, and not just to recognise it.
    pub performed: bool,
}

/// Parses the rules of one file.
pub struct RuleReader<'a> {
    file: &'a TomlFile<'a>,
    faults: &'a mut Faults,
    vocabulary: Vocabulary,
    /// The first name of each path that a condition asks for, and where in the file.
    asked: Vec<(Name, usize)>,
}

impl<'a> RuleReader<'a> {
    /// A reader that knows the terms of `vocabulary`, such as [`Rules::vocabulary`](super::Rules::vocabulary).
    pub fn new(file: &'a TomlFile<'a>, vocabulary: Vocabulary, faults: &'a mut Faults) -> Self {
        Self { file, faults, vocabulary, asked: Vec::new() }
    }

    /// Names a condition, for later ones to use as `@name`.
    pub fn define(&mut self, name: &Name, text: &Spanned<String>) {
        self.parse(text.span().start, |vocabulary| vocabulary.define(name, text.get_ref()));
    }

    /// Takes it that facts which begin with `root` can come true, though no effect in this file makes them.
    pub fn declare(&mut self, root: &Name) {
        self.vocabulary.declared.insert(root.clone());
    }

    /// Whether the engine, or an effect read so far, makes facts that begin with `root`.
    pub fn is_made(&self, root: &str) -> bool {
        self.vocabulary.asserted.contains(root) || BUILT_IN_FACTS.contains(&root)
    }

    /// `CONDITION: THING`, or the thing alone. `form` shows an author how the thing is written.
    pub fn guarded<T, E: ToString>(
        &mut self,
        text: &Spanned<String>,
        form: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<Guarded<T>> {
        let (when, then) = match text.get_ref().rsplit_once(':') {
            Some((when, then)) => (Some(self.condition(&Spanned::new(text.span(), when.to_owned()))), then),
            None => (None, text.get_ref().as_str()),
        };
        let report = |error| self.error(text.span().start, error, format!("write `CONDITION: {form}`"));
        Some(Guarded { when, then: parse(then.trim()).map_err(report).ok()? })
    }

    /// A condition; one that never holds, if it has a fault.
    pub fn condition(&mut self, text: &Spanned<String>) -> Condition {
        let parsed = self.parse(text.span().start, |vocabulary| vocabulary.condition(text.get_ref()));
        parsed.unwrap_or(Condition::Any(Vec::new()))
    }

    /// Those of the effects that have no fault.
    pub fn effects(&mut self, texts: &[Spanned<String>]) -> Vec<Effect> {
        let parsed =
            texts.iter().map(|text| self.parse(text.span().start, |vocabulary| vocabulary.effects(text.get_ref())));
        parsed.flatten().flatten().collect()
    }

    /// Reports a name, written at the byte `offset`, that is not among those `known` of its sort.
    pub fn require<'n>(&mut self, sort: &str, name: &str, offset: usize, known: impl Iterator<Item = &'n Name>) {
        let known: Vec<_> = known.map(Name::as_str).collect();
        if !known.contains(&name) {
            let fix =
                nearest(name, known).map_or(format!("define that {sort}"), |meant| format!("did you mean `{meant}`?"));
            self.error(offset, format!("there is no {sort} `{name}`"), fix);
        }
    }

    /// The place of a name that is written at the byte `offset`.
    pub fn cite(&self, name: &Name, offset: usize, performed: bool) -> Citation {
        Citation { file: self.file.name.into(), line: self.line(offset), name: name.clone(), performed }
    }

    /// Reports any other fault at the byte `offset`.
    pub fn error(&mut self, offset: usize, problem: impl ToString, fix: impl ToString) {
        self.faults.error(self.file.name, self.line(offset), problem, fix);
    }

    /// The line that holds the byte at `offset`.
    pub fn line(&self, offset: usize) -> usize {
        self.file.line(offset)
    }

    /// Warns of each fact that a condition asks for and no effect makes true, and gives back all that was defined.
    pub fn finish(self) -> Vocabulary {
        let Vocabulary { asserted, declared, .. } = &self.vocabulary;
        let made: Vec<_> = asserted.iter().chain(declared).map(Name::as_str).chain(BUILT_IN_FACTS).collect();
        for (root, offset) in self.asked.iter().filter(|(root, _)| !made.contains(&root.as_str())) {
            let meant = nearest(root, made.iter().copied());
            let fix =
                meant.map_or("add an effect that makes it true".into(), |meant| format!("did you mean `{meant}`?"));
            let problem = format!("nothing ever makes `{root}` true");
            self.faults.warning(self.file.name, self.file.line(*offset), problem, fix);
        }
        self.vocabulary
    }

    fn parse<T>(&mut self, offset: usize, parse: impl FnOnce(&mut Vocabulary) -> Result<T, SyntaxError>) -> Option<T> {
        let parsed = parse(&mut self.vocabulary);
        self.asked.extend(self.vocabulary.asked.drain(..).map(|root| (root, offset)));
        let report = |error: SyntaxError| {
            let meant = match &error {
                SyntaxError::UnknownTerm(name) => nearest(name, self.vocabulary.terms.keys().map(Name::as_str)),
                _ => None,
            };
            let fix = meant.map_or("correct the rule; signs such as = need spaces around them".into(), |meant| {
                format!("did you mean `@{meant}`?")
            });
            self.error(offset, error, fix);
        };
        parsed.map_err(report).ok()
    }
}
