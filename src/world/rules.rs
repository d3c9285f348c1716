use super::Facts;
use super::condition::{Bindings, Condition};
use super::effect::Effect;
use super::syntax::Vocabulary;
use super::template::{DEED, Guarded};
use crate::moves::{Name, Part, kind_of};
use crate::scenario::Slots;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// All that `world.toml` says. A scenario without that file has no places or verbs, and is talk only.
#[derive(Debug, Default)]
pub struct Rules {
    /// The room's width and depth.
    pub size: [f32; 2],
    /// The fixed things, by instance.
    pub places: IndexMap<Name, Place>,
    /// Everybody in the room.
    pub actors: Vec<Name>,
    /// What each kind of thing is like.
    pub kinds: IndexMap<Name, Kind>,
    /// What counts as unfinished, most urgent first.
    pub business: Vec<Business>,
    pub(super) player: Name,
    pub(super) npc: Name,
    pub(super) slots: Slots,
    pub(super) initial: Facts,
    pub(super) verbs: IndexMap<Name, Verb>,
    pub(super) staff: Vec<(Name, Name)>,
    pub(super) after: Vec<Effect>,
    pub(super) ends: Option<Condition>,
    pub(super) endings: Vec<(Condition, String)>,
    pub(super) sheets: FxHashMap<Name, SheetRule>,
    pub(super) summary: Option<Name>,
    pub(super) roles: FxHashMap<Name, RoleRules>,
    pub(super) vocabulary: Vocabulary,
}

/// Where a fixed thing stands, in the room's units from the top left.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// Its centre.
    pub at: [f32; 2],
    /// Its width and depth.
    pub size: [f32; 2],
    /// Where somebody stands to use it.
    pub stand: [f32; 2],
}

/// A kind of thing. Its other attributes are facts under `kind.NAME`.
#[derive(Clone, Debug, Default)]
pub struct Kind {
    /// Moves on kinds of one class count as the same move.
    pub class: Option<Name>,
    /// What a look at it shows.
    pub about: Option<String>,
}

/// A state of affairs that a role should not leave as it is.
#[derive(Debug)]
pub struct Business {
    /// Whose it is.
    pub role: Name,
    /// What the author calls it.
    pub name: Name,
    pub(super) open: Condition,
    pub(super) hint: Option<String>,
}

#[derive(Debug)]
pub(super) struct Verb {
    pub takes: Vec<Name>,
    pub label: Option<String>,
    /// Conditions in order, each with what to say when it is the first to fail.
    pub needs: Vec<(Condition, String)>,
    /// Like `needs`, for what is only in use for now.
    pub busy: Vec<(Condition, String)>,
    pub then: Vec<Effect>,
}

#[derive(Debug)]
pub(super) struct SheetRule {
    pub title: String,
    pub rows: Condition,
    pub unit: String,
    pub total: bool,
}

/// One role's domain rules, by meaning and by verb; `*` applies to all.
#[derive(Debug, Default)]
pub(super) struct RoleRules {
    pub lines: FxHashMap<Name, Rule>,
    pub deeds: FxHashMap<Name, Rule>,
}

#[derive(Debug, Default)]
pub(super) struct Rule {
    pub line: usize,
    pub when: Option<Condition>,
    pub only: Option<Condition>,
    pub then: Vec<Effect>,
    pub means: Vec<Guarded<Vec<Part>>>,
    pub also: Vec<Guarded<Vec<Part>>>,
    pub aside: bool,
    pub verbatim: bool,
    pub repeats: bool,
}

impl Rule {
    pub fn passes(&self, facts: &Facts, bindings: &mut Bindings, unasked: bool) -> bool {
        let conditions = [self.when.as_ref(), self.only.as_ref().filter(|_| unasked)];
        conditions.into_iter().flatten().all(|condition| condition.holds(facts, bindings))
    }
}

impl Rules {
    /// Whether there is a world at all.
    pub fn is_physical(&self) -> bool {
        !self.initial.branches.is_empty()
    }

    /// The terms that `world.toml` defines, for reading conditions and effects that are written elsewhere.
    pub fn vocabulary(&self) -> Vocabulary {
        self.vocabulary.clone()
    }

    /// The name of every verb.
    pub fn verb_names(&self) -> impl Iterator<Item = &Name> {
        self.verbs.keys()
    }

    /// What is true as a game begins.
    pub fn initial(&self) -> &Facts {
        &self.initial
    }

    /// Whether there is anywhere to be. A world may have only facts and rules.
    pub fn has_room(&self) -> bool {
        !self.places.is_empty()
    }

    /// Whether the scenario says when a game ends.
    pub fn has_ending(&self) -> bool {
        self.ends.is_some()
    }

    /// Whether an actor is the one whom a person plays.
    pub fn is_player(&self, actor: &str) -> bool {
        self.player == actor
    }

    /// The class of an instance, or else its kind.
    pub fn class_of<'a>(&'a self, instance: &'a str) -> &'a str {
        let kind = kind_of(instance);
        self.kinds.get(kind).and_then(|kind| kind.class.as_deref()).unwrap_or(kind)
    }

    /// Whether a line's wordings are true only of the values that they were written for.
    pub fn is_verbatim(&self, actor: &str, name: &str) -> bool {
        self.line_rule(actor, name).is_some_and(|rule| rule.verbatim)
    }

    /// Whether a line asks to hear the last one again.
    pub fn asks_to_repeat(&self, actor: &str, name: &str) -> bool {
        self.line_rule(actor, name).is_some_and(|rule| rule.repeats)
    }

    /// Whether a line is true only in some situations.
    pub fn is_conditional(&self, actor: &str, name: &str) -> bool {
        self.line_rule(actor, name).is_some_and(|rule| rule.when.is_some())
    }

    /// Whether the author says when a line may be volunteered.
    pub fn has_cue(&self, actor: &str, name: &str) -> bool {
        self.line_rule(actor, name).is_some_and(|rule| rule.only.is_some())
    }

    /// Whether a line is always read as some other.
    pub fn is_always_construed(&self, actor: &str, name: &str) -> bool {
        self.line_rule(actor, name).is_some_and(|rule| rule.means.iter().any(|reading| reading.when.is_none()))
    }

    /// The actor, meaning and line in `world.toml` of each rule about a line.
    pub fn ruled_lines(&self) -> impl Iterator<Item = (&Name, &Name, usize)> {
        let all = self
            .roles
            .iter()
            .flat_map(|(actor, rules)| rules.lines.iter().map(move |(name, rule)| (actor, name, rule.line)));
        all.filter(|(_, name, _)| *name != "*")
    }

    /// The name of all that some move can be construed as.
    pub fn construed_names(&self) -> impl Iterator<Item = &Name> {
        let rules = self.roles.values().flat_map(|rules| rules.lines.values().chain(rules.deeds.values()));
        let readings = rules.flat_map(|rule| rule.means.iter().chain(&rule.also));
        readings.flat_map(|reading| &reading.then).map(|part| &part.name)
    }

    /// The rule for a description: a line's name, `do VERB`, or what either is construed as.
    pub(super) fn rule_about(&self, actor: &str, name: &str) -> Option<&Rule> {
        let rules = self.roles.get(actor)?;
        name.strip_prefix(DEED).map_or_else(|| rules.lines.get(name), |verb| rules.deeds.get(verb))
    }

    pub(super) fn line_rule(&self, actor: &str, name: &str) -> Option<&Rule> {
        self.roles.get(actor)?.lines.get(name)
    }

    /// The rule for all of an actor's lines, then the rule for this one.
    pub(super) fn line_rules(&self, actor: &str, name: &str) -> impl Iterator<Item = &Rule> + use<'_> {
        ["*", name].map(|key| self.line_rule(actor, key)).into_iter().flatten()
    }

    /// The rule for all of an actor's actions, then the rule for this verb.
    pub(super) fn deed_rules(&self, actor: &str, verb: &str) -> impl Iterator<Item = &Rule> + use<'_> {
        ["*", verb].map(|key| self.roles.get(actor)?.deeds.get(key)).into_iter().flatten()
    }
}
