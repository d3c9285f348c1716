//! Reads `world.toml` into [`Rules`].

use super::condition::{Bindings, Condition, number_name};
use super::effect::apply_all;
use super::rules::{Business, Kind, Place, RoleRules, Rule, Rules, SheetRule, Verb};
use super::syntax::Vocabulary;
use super::template::{DEED, Guarded};
use super::{Facts, RuleReader, atom};
use crate::moves::{Meaning, Name, Part, kind_of};
use crate::scenario::{Faults, Header, Sources};
use indexmap::IndexMap;
use serde::Deserialize;
use toml::{Spanned, Value};

const FILE: &str = "world.toml";

type Text = Spanned<String>;
type Map<T> = IndexMap<Spanned<Name>, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    size: [f32; 2],
    ends: Option<Text>,
    summary: Option<Spanned<Name>>,
    facts: Vec<Text>,
    set_elsewhere: Vec<Name>,
    endings: Vec<(Text, String)>,
    actors: Map<Name>,
    places: IndexMap<Name, Place>,
    kinds: Map<IndexMap<Name, Value>>,
    terms: IndexMap<Name, Text>,
    verbs: IndexMap<Name, WrittenVerb>,
    staff: Map<Vec<Name>>,
    after: WrittenAfter,
    sheets: IndexMap<Name, WrittenSheet>,
    business: Map<Map<WrittenBusiness>>,
    rules: Map<Map<WrittenRule>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenVerb {
    takes: Vec<Name>,
    label: Option<String>,
    needs: Vec<(Text, String)>,
    busy: Vec<(Text, String)>,
    then: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenAfter {
    then: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenSheet {
    title: String,
    rows: Text,
    #[serde(default)]
    unit: String,
    #[serde(default)]
    total: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "business is a condition, or a table with `open` and `hint`")]
enum WrittenBusiness {
    Plain(String),
    Hinted { open: String, hint: String },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenRule {
    when: Option<Text>,
    only: Option<Text>,
    then: Vec<Text>,
    means: Vec<Text>,
    also: Vec<Text>,
    aside: bool,
    verbatim: bool,
    repeats: bool,
}

impl Rules {
    /// Reads a scenario's `world.toml`, if it has one, and adds its faults to `faults`.
    pub fn read(sources: &Sources, header: &Header, faults: &mut Faults) -> Self {
        let talk_only = || Self { slots: header.slots.clone(), ..Self::default() };
        let Some(file) = sources.toml(FILE, faults) else { return talk_only() };
        let Some(written) = file.parse(faults) else { return talk_only() };
        let mut reader = Reader { header, text: RuleReader::new(&file, Vocabulary::default(), faults) };
        let rules = reader.rules(written);
        Self { vocabulary: reader.text.finish(), ..rules }
    }
}

struct Reader<'a> {
    header: &'a Header,
    text: RuleReader<'a>,
}

impl Reader<'_> {
    fn rules(&mut self, written: Written) -> Rules {
        written.set_elsewhere.iter().for_each(|root| self.text.declare(root));
        for (name, text) in &written.terms {
            self.text.define(name, text);
        }
        let mut rules = Rules {
            size: written.size,
            player: self.header.player.clone(),
            npc: self.header.npc.clone(),
            slots: self.header.slots.clone(),
            initial: self.initial_facts(&written),
            actors: written.actors.keys().map(|actor| self.header.actor(actor.get_ref())).collect(),
            after: self.text.effects(&written.after.then),
            ends: written.ends.as_ref().map(|text| self.text.condition(text)),
            endings: self.explained(written.endings),
            ..Rules::default()
        };
        for (name, attributes) in &written.kinds {
            let text = |key| attributes.get(key).and_then(Value::as_str);
            let kind = Kind { class: text("class").map(Name::new), about: text("about").map(str::to_owned) };
            rules.kinds.insert(atom(name.get_ref()), kind);
        }
        for (actor, verbs) in &written.staff {
            for verb in verbs {
                self.text.require("verb", verb, actor.span().start, written.verbs.keys());
                rules.staff.push((self.header.actor(actor.get_ref()), verb.clone()));
            }
        }
        for (name, verb) in written.verbs {
            let (needs, busy, then) =
                (self.explained(verb.needs), self.explained(verb.busy), self.text.effects(&verb.then));
            rules.verbs.insert(name, Verb { takes: verb.takes, label: verb.label, needs, busy, then });
        }
        for (name, WrittenSheet { title, rows, unit, total }) in written.sheets {
            rules.sheets.insert(name, SheetRule { title, rows: self.text.condition(&rows), unit, total });
        }
        if let Some(summary) = written.summary {
            self.text.require("sheet", summary.get_ref(), summary.span().start, rules.sheets.keys());
            rules.summary = Some(summary.into_inner());
        }
        for (role, all) in written.business {
            let role = self.role(&role, &rules.actors);
            rules.business.extend(all.into_iter().map(|(name, business)| self.business(&role, name, business)));
        }
        for (role, all) in written.rules {
            let role_rules = self.role_rules(all, &rules);
            rules.roles.insert(self.role(&role, &rules.actors), role_rules);
        }
        Rules { places: written.places, ..rules }
    }

    fn initial_facts(&mut self, written: &Written) -> Facts {
        let mut facts = Facts::default();
        facts.insert([("is".into(), false)]);
        let mut things: Vec<Name> = written.places.keys().cloned().collect();
        things.iter().for_each(|place| facts.insert([("place".into(), false), (place.clone(), false)]));
        for (actor, place) in &written.actors {
            self.text.require("place", place, actor.span().start, written.places.keys());
            let actor = self.header.actor(actor.get_ref());
            facts.insert([("at".into(), false), (actor.clone(), false), (place.clone(), true)]);
            things.push(actor);
        }
        for (kind, attributes) in &written.kinds {
            for (key, value) in attributes.iter().filter(|(key, _)| *key != "about") {
                let stem = [("kind".into(), false), (atom(kind.get_ref()), false), (key.clone(), false)];
                let (values, exclusive) =
                    value.as_array().map_or((std::slice::from_ref(value), true), |all| (all, false));
                for value in values {
                    let leaf = match value {
                        Value::Boolean(true) => None,
                        Value::Boolean(false) => continue,
                        Value::String(text) => Some(atom(text)),
                        Value::Integer(number) => Some(number.to_string().into()),
                        Value::Float(number) => Some(number_name(*number)),
                        _ => {
                            let problem = format!("`{key}` cannot be a fact");
                            self.text.error(
                                kind.span().start,
                                problem,
                                "use a name, a number, true, or a list of those",
                            );
                            continue;
                        }
                    };
                    facts.insert(stem.iter().cloned().chain(leaf.map(|leaf| (leaf, exclusive))));
                }
            }
        }
        apply_all(&self.text.effects(&written.facts), &mut facts, &mut Bindings::default());
        things.extend(facts.children(&["on"]).cloned());
        for thing in things {
            facts.insert([("is".into(), false), (thing.clone(), false), (kind_of(&thing).into(), true)]);
        }
        facts
    }

    fn business(&mut self, role: &Name, name: Spanned<Name>, written: WrittenBusiness) -> Business {
        let (open, hint) = match written {
            WrittenBusiness::Plain(open) => (open, None),
            WrittenBusiness::Hinted { open, hint } => (open, Some(hint)),
        };
        let open = self.text.condition(&Spanned::new(name.span(), open));
        Business { role: role.clone(), name: name.into_inner(), open, hint }
    }

    fn role_rules(&mut self, written: Map<WrittenRule>, rules: &Rules) -> RoleRules {
        let mut role = RoleRules::default();
        for (key, rule) in written {
            let rule = Rule {
                line: self.text.line(key.span().start),
                when: rule.when.map(|text| self.text.condition(&text)),
                only: rule.only.map(|text| self.text.condition(&text)),
                then: self.text.effects(&rule.then),
                means: self.construals(&rule.means),
                also: self.construals(&rule.also),
                aside: rule.aside,
                verbatim: rule.verbatim,
                repeats: rule.repeats,
            };
            match key.get_ref().strip_prefix(DEED) {
                Some(verb) => {
                    self.text.require("verb", verb, key.span().start, rules.verbs.keys().chain([&Name::new("*")]));
                    role.deeds.insert(verb.into(), rule)
                }
                None => role.lines.insert(key.into_inner(), rule),
            };
        }
        role
    }

    fn construals(&mut self, texts: &[Text]) -> Vec<Guarded<Vec<Part>>> {
        let parts = |text: &str| text.parse().map(|meaning: Meaning| meaning.parts().to_vec());
        texts.iter().filter_map(|text| self.text.guarded(text, "name(slot=$variable)", parts)).collect()
    }

    fn role(&mut self, written: &Spanned<Name>, actors: &[Name]) -> Name {
        let (role, header) = (self.header.actor(written.get_ref()), self.header);
        self.text.require("actor", &role, written.span().start, actors.iter().chain([&header.player, &header.npc]));
        role
    }

    fn explained(&mut self, written: Vec<(Text, String)>) -> Vec<(Condition, String)> {
        written.into_iter().map(|(text, explanation)| (self.text.condition(&text), explanation)).collect()
    }
}
