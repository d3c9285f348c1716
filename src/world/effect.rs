use super::Facts;
use super::condition::{Bindings, Condition, Path, Term};
use crate::moves::Name;

/// The most solutions that `each` acts on.
const MAX_EACH: usize = 1000;
/// The most work that one list of effects may do, in steps of a search; past it, runaway nesting is cut short.
const MAX_WORK: u32 = 1_000_000;
/// How many steps one effect counts for.
const EFFECT_WORK: u32 = 100;

/// A change to the facts.
#[derive(Clone, Debug)]
#[expect(missing_docs, private_interfaces, reason = "only the parser makes effects")]
pub enum Effect {
    Assert(Path),
    Retract(Path),
    /// Binds the variable to an unused instance of the kind.
    New {
        variable: Name,
        kind: Term,
    },
    /// Applies the effects for the first solution, or for each.
    For {
        condition: Condition,
        each: bool,
        effects: Vec<Effect>,
    },
}

impl Effect {
    /// Whether it changes only facts that begin with `root`.
    pub fn stays_under(&self, root: &Name) -> bool {
        match self {
            Self::Assert(path) | Self::Retract(path) => {
                matches!(path.first(), Some((Term::Constant(first), _)) if first == root)
            }
            Self::New { .. } => false,
            Self::For { effects, .. } => effects.iter().all(|effect| effect.stays_under(root)),
        }
    }
}

/// Applies effects in order. One that names an unbound variable does nothing.
pub fn apply_all(effects: &[Effect], facts: &mut Facts, bindings: &mut Bindings) {
    let mut work_left = MAX_WORK;
    apply_within(effects, facts, bindings, &mut work_left);
}

fn apply_within(effects: &[Effect], facts: &mut Facts, bindings: &mut Bindings, work_left: &mut u32) {
    for effect in effects {
        let Some(left) = work_left.checked_sub(EFFECT_WORK) else { return };
        *work_left = left;
        match effect {
            Effect::Assert(path) => {
                let steps = path.iter().map(|(term, exclusive)| Some((term.value(bindings)?.clone(), *exclusive)));
                facts.insert(steps.collect::<Option<Vec<_>>>().unwrap_or_default());
            }
            Effect::Retract(path) => {
                let steps = path.iter().map(|(term, _)| match term {
                    Term::Anything => Some("*"),
                    _ => term.value(bindings).map(Name::as_str),
                });
                facts.remove(&steps.collect::<Option<Vec<_>>>().unwrap_or_default());
            }
            Effect::New { variable, kind } => {
                if let Some(kind) = kind.value(bindings).cloned() {
                    bindings.set(variable.clone(), create(kind, facts));
                }
            }
            Effect::For { condition, each, effects } => {
                let solutions = condition.solutions(facts, bindings, if *each { MAX_EACH } else { 1 });
                *work_left = work_left.saturating_sub(bindings.steps);
                for mut solution in solutions {
                    apply_within(effects, facts, &mut solution, work_left);
                }
            }
        }
    }
}

fn create(kind: Name, facts: &mut Facts) -> Name {
    let existing = facts.children(&["is"]).filter(|name| crate::moves::kind_of(name) == kind);
    let number_of = |name: &Name| name.split_once('#').map_or(Some(1), |(_, number)| number.parse::<u64>().ok());
    let instance = match existing.filter_map(number_of).max() {
        Some(highest) => smol_str::format_smolstr!("{kind}#{}", highest.saturating_add(1)),
        None => kind.clone(),
    };
    facts.insert([("is".into(), false), (instance.clone(), false), (kind, true)]);
    instance
}
