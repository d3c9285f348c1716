use super::Facts;
use crate::moves::Name;
use std::cmp::Ordering;
use std::sync::Arc;

/// The most steps that one query may take; past it, an author's runaway join is cut short.
const MAX_STEPS: u32 = 200_000;
/// The highest number that `upto` counts to.
const MAX_UPTO: f64 = 100.0;

/// Variables with their values, as a stack so that a failed branch is undone by truncation.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    pairs: Vec<(Name, Name)>,
    /// How many steps the last search took.
    pub(super) steps: u32,
}

impl Bindings {
    /// A variable's value. Its name has no `$`.
    pub fn get(&self, variable: &str) -> Option<&Name> {
        self.pairs.iter().rev().find(|(name, _)| name == variable).map(|(_, value)| value)
    }

    /// Gives a variable a value, over any that it had.
    pub fn set(&mut self, variable: impl Into<Name>, value: impl Into<Name>) {
        self.pairs.push((variable.into(), value.into()));
    }

    /// Each variable that was bound, with its value, in the order of binding.
    pub fn pairs(&self) -> &[(Name, Name)] {
        &self.pairs
    }

    fn with(&mut self, variable: &Name, value: Name, then: Continuation) -> bool {
        let depth = self.pairs.len();
        self.set(variable.clone(), value);
        let stop = then(self);
        self.pairs.truncate(depth);
        stop
    }
}

/// Called with each solution; returns true to stop the search.
type Continuation<'a> = &'a mut dyn FnMut(&mut Bindings) -> bool;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Constant(Name),
    Variable(Name),
    Anything,
}

impl Term {
    pub fn value<'a>(&'a self, bindings: &'a Bindings) -> Option<&'a Name> {
        match self {
            Self::Constant(name) => Some(name),
            Self::Variable(name) => bindings.get(name),
            Self::Anything => None,
        }
    }

    fn number(&self, bindings: &Bindings) -> Option<f64> {
        self.value(bindings)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn unify(&self, value: Name, bindings: &mut Bindings, then: Continuation) -> bool {
        match (self.value(bindings), self) {
            (Some(known), _) => compare(known, &value) == Some(Ordering::Equal) && then(bindings),
            (None, Self::Variable(name)) => bindings.with(name, value, then),
            (None, _) => then(bindings),
        }
    }
}

/// Steps down the tree, each with whether a `!` comes before it.
pub(super) type Path = Vec<(Term, bool)>;

/// A question to the facts. Its solutions bind its variables.
#[derive(Clone, Debug)]
#[expect(missing_docs, private_interfaces, reason = "only the parser makes conditions")]
pub enum Condition {
    Fact(Path),
    Bound(Name),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Named(Arc<Condition>),
    Equal(Term, Term),
    /// Holds if the order of the two is one of these; `None` is the order of names that differ.
    Ordered(Term, Term, &'static [Option<Ordering>]),
    /// `result = left + sign * right`
    Add {
        result: Term,
        left: Term,
        sign: f64,
        right: Term,
    },
    /// The sum of `each` over the solutions of `over`.
    Sum {
        result: Term,
        each: Term,
        over: Box<Condition>,
    },
    Upto(Term, Term),
}

fn compare(left: &str, right: &str) -> Option<Ordering> {
    let number = |text: &str| text.starts_with(|c: char| !c.is_alphabetic()).then(|| text.parse::<f64>().ok())?;
    if left == right { Some(Ordering::Equal) } else { number(left)?.partial_cmp(&number(right)?) }
}

/// Whole numbers stay whole; others get two decimals, as prices do.
pub fn number_name(number: f64) -> Name {
    let number = (number * 100.0).round() / 100.0 + 0.0;
    if number.fract() == 0.0 { smol_str::format_smolstr!("{number}") } else { smol_str::format_smolstr!("{number:.2}") }
}

impl Condition {
    /// The name, if the condition is a single one, such as `lit`.
    pub fn bare_name(&self) -> Option<&Name> {
        let Self::Fact(path) = self else { return None };
        if let [(Term::Constant(name), _)] = path.as_slice() { Some(name) } else { None }
    }

    /// Whether it has any solution. The bindings are left as they were.
    pub fn holds(&self, facts: &Facts, bindings: &mut Bindings) -> bool {
        self.search(facts, bindings, &mut |_| true)
    }

    /// How many solutions it has.
    pub fn count(&self, facts: &Facts, bindings: &mut Bindings) -> usize {
        let mut count = 0;
        self.search(facts, bindings, &mut |_| {
            count += 1;
            false
        });
        count
    }

    /// The first `limit` solutions.
    pub fn solutions(&self, facts: &Facts, bindings: &mut Bindings, limit: usize) -> Vec<Bindings> {
        let mut found = Vec::new();
        self.search(facts, bindings, &mut |solution| {
            found.push(solution.clone());
            found.len() >= limit
        });
        found
    }

    fn search(&self, facts: &Facts, bindings: &mut Bindings, then: Continuation) -> bool {
        bindings.steps = 0;
        self.solve(facts, bindings, then)
    }

    fn solve(&self, facts: &Facts, bindings: &mut Bindings, then: Continuation) -> bool {
        bindings.steps += 1;
        if bindings.steps > MAX_STEPS {
            return false;
        }
        match self {
            Self::Fact(path) => descend(path, facts, bindings, then),
            Self::Bound(variable) => bindings.get(variable).is_some() && then(bindings),
            Self::All(conditions) => solve_all(conditions, facts, bindings, then),
            Self::Any(conditions) => conditions.iter().any(|condition| condition.solve(facts, bindings, then)),
            Self::Not(condition) => !condition.solve(facts, bindings, &mut |_| true) && then(bindings),
            Self::Named(condition) => condition.solve(facts, bindings, then),
            Self::Equal(left, right) => match (left.value(bindings), right.value(bindings)) {
                (_, Some(value)) => left.unify(value.clone(), bindings, then),
                (Some(value), None) => right.unify(value.clone(), bindings, then),
                (None, None) => false,
            },
            Self::Ordered(left, right, accepted) => {
                let values = left.value(bindings).zip(right.value(bindings));
                values.is_some_and(|(left, right)| accepted.contains(&compare(left, right))) && then(bindings)
            }
            Self::Add { result, left, sign, right } => match left.number(bindings).zip(right.number(bindings)) {
                Some((left, right)) => result.unify(number_name(left + sign * right), bindings, then),
                None => false,
            },
            Self::Sum { result, each, over } => {
                let mut total = 0.0;
                over.solve(facts, bindings, &mut |solution| {
                    total += each.number(solution).unwrap_or(0.0);
                    false
                });
                result.unify(number_name(total), bindings, then)
            }
            Self::Upto(counter, last) => {
                let last = last.number(bindings).unwrap_or(0.0).min(MAX_UPTO) as u32;
                (1..=last).any(|number| counter.unify(number_name(number.into()), bindings, then))
            }
        }
    }
}

fn solve_all(conditions: &[Condition], facts: &Facts, bindings: &mut Bindings, then: Continuation) -> bool {
    match conditions.split_first() {
        Some((first, rest)) => first.solve(facts, bindings, &mut |bindings| solve_all(rest, facts, bindings, then)),
        None => then(bindings),
    }
}

fn descend(path: &[(Term, bool)], node: &Facts, bindings: &mut Bindings, then: Continuation) -> bool {
    let Some(((term, _), rest)) = path.split_first() else { return then(bindings) };
    match term.value(bindings) {
        Some(name) => node.branch(name).is_some_and(|branch| descend(rest, branch, bindings, then)),
        None => node.branches.iter().any(|(name, branch)| {
            term.unify(name.clone(), bindings, &mut |bindings| descend(rest, branch, bindings, then))
        }),
    }
}
