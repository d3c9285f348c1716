use super::condition::{Condition, Path, Term};
use super::effect::Effect;
use crate::moves::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Ordering::{Equal, Greater, Less};
use std::sync::Arc;

/// The deepest nesting of brackets, `not` and `if`.
const MAX_DEPTH: usize = 24;
/// The most names and signs in a condition, with its terms written out.
const MAX_SIZE: usize = 1500;

/// Text that is not a condition or an effect.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum SyntaxError {
    #[error("expected {expected}, but found {found}")]
    Unexpected { expected: &'static str, found: String },
    #[error("the term `@{0}` is not defined above, under [terms]")]
    UnknownTerm(Name),
    #[error("the rule is nested more than {MAX_DEPTH} deep, or is longer than {MAX_SIZE} names and signs")]
    TooLarge,
}

type Parsed<T> = Result<T, SyntaxError>;

/// What the rules read so far have defined and used.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// Each named condition, with its size.
    pub(super) terms: FxHashMap<Name, (Arc<Condition>, usize)>,
    /// The first names of the paths that effects can make true.
    pub(super) asserted: FxHashSet<Name>,
    /// The same for paths that something other than these effects makes true.
    pub(super) declared: FxHashSet<Name>,
    /// The first names of the paths that conditions ask for.
    pub(super) asked: Vec<Name>,
}

impl Vocabulary {
    /// Parses a condition.
    pub fn condition(&mut self, text: &str) -> Parsed<Condition> {
        Parser::new(text, self).whole(Parser::any).map(|(condition, _)| condition)
    }

    /// Parses effects joined by commas.
    pub fn effects(&mut self, text: &str) -> Parsed<Vec<Effect>> {
        Parser::new(text, self).whole(Parser::effects).map(|(effects, _)| effects)
    }

    /// A term that starts with `some` keeps its variables to itself; any other shares them with its users.
    pub fn define(&mut self, name: &Name, text: &str) -> Parsed<()> {
        let mut parser = Parser::new(text, self);
        parser.private = parser.peek() == "some";
        let (condition, size) = parser.whole(Parser::any)?;
        self.terms.insert(name.clone(), (Arc::new(condition), size));
        Ok(())
    }
}

struct Parser<'a> {
    /// The words still to read, last first.
    words: Vec<&'a str>,
    vocabulary: &'a mut Vocabulary,
    private: bool,
    depth: usize,
    size: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, vocabulary: &'a mut Vocabulary) -> Self {
        const SIGNS: [char; 6] = ['(', ')', '&', '|', ',', ':'];
        let pieces = text.split_whitespace().flat_map(|piece| piece.split_inclusive(SIGNS));
        let apart = pieces.flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.find(SIGNS).unwrap_or(0))));
        let words = apart.filter(|word| !word.is_empty()).rev().collect();
        Self { words, vocabulary, private: false, depth: 0, size: 0 }
    }

    fn whole<T>(mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<(T, usize)> {
        let parsed = parse(&mut self)?;
        if self.words.is_empty() { Ok((parsed, self.size)) } else { Err(self.unexpected("`&`, `|`, `,` or the end")) }
    }

    fn peek(&self) -> &'a str {
        self.words.last().copied().unwrap_or_default()
    }

    fn take(&mut self, word: &str) -> bool {
        self.words.pop_if(|next| *next == word).is_some()
    }

    fn unexpected(&self, expected: &'static str) -> SyntaxError {
        SyntaxError::Unexpected {
            expected,
            found: self.words.last().map_or("the end".into(), |word| format!("`{word}`")),
        }
    }

    fn grow(&mut self, by: usize) -> Parsed<()> {
        self.size += by;
        if self.size > MAX_SIZE || self.depth > MAX_DEPTH { Err(SyntaxError::TooLarge) } else { Ok(()) }
    }

    fn nested<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        let parsed = self.grow(1).and_then(|()| parse(self));
        self.depth -= 1;
        parsed
    }

    fn list(&mut self, sign: &str, parse: fn(&mut Self) -> Parsed<Condition>) -> Parsed<Vec<Condition>> {
        let mut conditions = vec![parse(self)?];
        while self.take(sign) {
            conditions.push(parse(self)?);
        }
        Ok(conditions)
    }

    fn any(&mut self) -> Parsed<Condition> {
        let conditions =
            self.list("|", |parser| parser.list("&", Self::one).map(|all| only_or(all, Condition::All)))?;
        Ok(only_or(conditions, Condition::Any))
    }

    fn one(&mut self) -> Parsed<Condition> {
        let not = |condition| Condition::Not(Box::new(condition));
        if self.take("not") {
            self.nested(Self::one).map(not)
        } else if self.take("some") {
            self.nested(Self::one).map(not).map(not)
        } else if self.take("never") {
            self.grow(1).map(|()| Condition::Any(Vec::new()))
        } else if self.take("(") {
            let inside = self.nested(Self::any)?;
            if self.take(")") { Ok(inside) } else { Err(self.unexpected("`)`")) }
        } else if let Some(name) = self.peek().strip_prefix('@') {
            self.words.pop();
            let (term, size) = self.vocabulary.terms.get(name).cloned().ok_or(SyntaxError::UnknownTerm(name.into()))?;
            self.grow(size + 1).map(|()| Condition::Named(term))
        } else {
            self.comparison_or_fact()
        }
    }

    fn comparison_or_fact(&mut self) -> Parsed<Condition> {
        let sign = self.words.iter().rev().nth(1).copied().unwrap_or_default();
        let accepted: &[_] = match sign {
            "=" | "upto" => &[],
            "==" => &[Some(Equal)],
            "!=" => &[None, Some(Less), Some(Greater)],
            "<" => &[Some(Less)],
            "<=" => &[Some(Less), Some(Equal)],
            ">" => &[Some(Greater)],
            ">=" => &[Some(Greater), Some(Equal)],
            _ => return self.fact(),
        };
        let left = self.term()?;
        self.words.pop();
        match sign {
            "=" => self.equation(left),
            "upto" => Ok(Condition::Upto(left, self.term()?)),
            _ => Ok(Condition::Ordered(left, self.term()?, accepted)),
        }
    }

    fn equation(&mut self, result: Term) -> Parsed<Condition> {
        if matches!(self.peek(), "count" | "sum") {
            let each = if self.words.pop() == Some("sum") { self.term()? } else { Term::Constant("1".into()) };
            return Ok(Condition::Sum { result, each, over: Box::new(self.nested(Self::one)?) });
        }
        let left = self.term()?;
        match [("+", 1.0), ("-", -1.0)].into_iter().find(|(word, _)| self.take(word)) {
            Some((_, sign)) => Ok(Condition::Add { result, left, sign, right: self.term()? }),
            None => Ok(Condition::Equal(result, left)),
        }
    }

    fn fact(&mut self) -> Parsed<Condition> {
        let path = self.path()?;
        match path.as_slice() {
            [(Term::Variable(name), _)] => return Ok(Condition::Bound(name.clone())),
            [(Term::Constant(root), _), ..] => self.vocabulary.asked.push(root.clone()),
            _ => {}
        }
        Ok(Condition::Fact(path))
    }

    fn term_of(&self, word: &str) -> Option<Term> {
        let name = word.strip_prefix('$').unwrap_or(word);
        let plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_#-'".contains(c));
        match word {
            "*" => Some(Term::Anything),
            _ if word.parse::<f64>().is_ok() => Some(Term::Constant(word.into())),
            _ if !plain => None,
            _ if name == word => Some(Term::Constant(word.into())),
            // No author can write this name, so it cannot clash with theirs.
            _ if self.private => Some(Term::Variable(format!("@{name}").into())),
            _ => Some(Term::Variable(name.into())),
        }
    }

    fn term(&mut self) -> Parsed<Term> {
        let term = self.term_of(self.peek()).ok_or_else(|| self.unexpected("a name, a number or a $variable"))?;
        self.words.pop();
        self.grow(1).map(|()| term)
    }

    fn path(&mut self) -> Parsed<Path> {
        let word = self.peek();
        let exclusive = std::iter::once(false).chain(word.matches(['.', '!']).map(|joint| joint == "!"));
        let steps =
            word.split(['.', '!']).zip(exclusive).map(|(step, exclusive)| Some((self.term_of(step)?, exclusive)));
        let path: Path =
            steps.collect::<Option<_>>().ok_or_else(|| self.unexpected("a fact such as `on.$thing!shelf`"))?;
        self.words.pop();
        self.grow(path.len()).map(|()| path)
    }

    fn effects(&mut self) -> Parsed<Vec<Effect>> {
        let mut effects = vec![self.effect()?];
        while self.take(",") {
            effects.push(self.effect()?);
        }
        Ok(effects)
    }

    fn effect(&mut self) -> Parsed<Effect> {
        if matches!(self.peek(), "if" | "each") {
            let each = self.words.pop() == Some("each");
            let condition = self.any()?;
            if !self.take(":") {
                return Err(self.unexpected("`:`"));
            }
            return Ok(Effect::For { condition, each, effects: self.nested(Self::effects)? });
        }
        if self.take("not") {
            return self.path().map(Effect::Retract);
        }
        let path = self.path()?;
        match path.as_slice() {
            [(Term::Variable(variable), _)] if self.take("=") => {
                let variable = variable.clone();
                if self.take("new") {
                    Ok(Effect::New { variable, kind: self.term()? })
                } else {
                    Err(self.unexpected("`new`"))
                }
            }
            steps => {
                if let Some((Term::Constant(root), _)) = steps.first() {
                    self.vocabulary.asserted.insert(root.clone());
                }
                Ok(Effect::Assert(path))
            }
        }
    }
}

fn only_or(conditions: Vec<Condition>, combine: fn(Vec<Condition>) -> Condition) -> Condition {
    <[Condition; 1]>::try_from(conditions).map_or_else(combine, |[only]| only)
}

#[cfg(test)]
mod tests {
    use super::super::{Facts, condition::Bindings, effect::apply_all};
    use super::*;

    fn after(effects: &[&str]) -> Facts {
        let mut facts = Facts::default();
        for text in effects {
            apply_all(&Vocabulary::default().effects(text).unwrap(), &mut facts, &mut Bindings::default());
        }
        facts
    }

    fn holds(facts: &Facts, text: &str) -> bool {
        Vocabulary::default().condition(text).unwrap().holds(facts, &mut Bindings::default())
    }

    #[test]
    fn an_exclusive_branch_holds_one_child_and_bare_branches_go() {
        assert_eq!(
            after(&["on.cup!shelf, on.cup!floor, seen.a, seen.b"]).paths(),
            ["on.cup!floor", "seen.a", "seen.b"]
        );
        assert_eq!(after(&["on.cup!shelf, lit", "not on.*!shelf, not lit.brightly"]).paths(), ["lit"]);
    }

    #[test]
    fn conditions_join_negate_and_add_up() {
        let facts = after(&["each $i upto 3: $c = new cup, cost.$c!$i", "chipped.cup#2"]);
        assert!(holds(&facts, "$t = sum $p (cost.$c!$p & not chipped.$c) & $t = 4"));
        assert!(holds(&facts, "$n = count is.*!cup & $m = $n - 0.5 & $m > 2 & $m <= 2.5"));
        assert!(holds(&facts, "never | cost.$c!3 & $c = cup#3"));
        assert!(!holds(&facts, "some cost.$c & $c"));
    }

    #[test]
    fn a_term_that_starts_with_some_shares_no_variables() {
        let mut vocabulary = Vocabulary::default();
        vocabulary.define(&"damage".into(), "some chipped.$c").unwrap();
        vocabulary.define(&"damaged".into(), "chipped.$c").unwrap();
        let facts = after(&["chipped.cup"]);
        let mut holds = |text| vocabulary.condition(text).unwrap().holds(&facts, &mut Bindings::default());
        assert!(holds("$c = jug & @damage") && !holds("$c = jug & @damaged"));
    }

    #[test]
    fn bad_rules_are_refused_by_cause() {
        let error = |text: &str| Vocabulary::default().condition(text).unwrap_err().to_string();
        assert_eq!(error("(a & b"), "expected `)`, but found the end");
        assert!(error("a..b").contains("found `a..b`"));
        assert!(error("@missing").contains("`@missing`"));
        assert!(error(&"(".repeat(100_000)).contains("nested"));
    }
}
