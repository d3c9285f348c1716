//! Reads `mind.toml` into a [`Character`].

use super::character::{ByConstrual, Character, Concern, Floor};
use super::metastrategies::Metastrategy;
use super::solver::{Quantity, Step, Strategy, Task};
use crate::context::priority;
use crate::moves::{Name, Part};
use crate::scenario::{Faults, Sources};
use crate::world::{Citation, Effect, Guarded, RuleReader, Rules};
use indexmap::IndexMap;
use serde::Deserialize;
use std::convert::Infallible;
use std::sync::Arc;
use toml::Spanned;

const FILE: &str = "mind.toml";

type Text = Spanned<String>;
type Map<T> = IndexMap<Spanned<Name>, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    terms: IndexMap<Name, Text>,
    floor: Floor<Spanned<Name>>,
    concerns: Map<WrittenConcern>,
    strategies: Map<IndexMap<Name, WrittenStrategy>>,
    metastrategies: Map<Vec<Text>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenConcern {
    notices: Map<Vec<Text>>,
    answers: Map<Vec<Text>>,
    proposes: IndexMap<Urgency, Vec<Text>>,
    scores: Map<Vec<Text>>,
    words: Map<Vec<Text>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
enum Urgency {
    Urgent = priority::URGENT,
    Business = priority::CAUSAL_CHAIN + 1,
    Idle = priority::INITIATIVE,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenStrategy {
    when: Option<Text>,
    steps: Vec<Text>,
}

impl Character {
    /// Reads a scenario's `mind.toml`, if it has one, and adds its faults to `faults`.
    pub fn read(sources: &Sources, rules: &Rules, faults: &mut Faults) -> Option<Self> {
        let file = sources.toml(FILE, faults)?;
        let written: Written = file.parse(faults)?;
        let text = RuleReader::new(&file, rules.vocabulary(), faults);
        let tasks = written.strategies.keys().map(Spanned::get_ref).collect();
        let mut reader = Reader { text, tasks, citations: Vec::new() };
        written.terms.iter().for_each(|(name, text)| reader.text.define(name, text));
        let floor = reader.floor(&written.floor);
        let concerns = written.concerns.iter().map(|(name, it)| reader.concern(name, it)).collect();
        let mut character = Self { floor, concerns, ..Self::default() };
        for (task, strategies) in &written.strategies {
            let strategies = strategies.iter().map(|(name, strategy)| reader.strategy(name, strategy)).collect();
            character.tasks.insert(task.get_ref().clone(), Task { strategies, ..Task::default() });
        }
        for (name, texts) in &written.metastrategies {
            reader.text.require("task", name.get_ref(), name.span().start, reader.tasks.iter().copied());
            if let Some(task) = character.tasks.get_mut(name.get_ref()) {
                task.metastrategies = texts.iter().filter_map(|text| reader.metastrategy(text, task)).collect();
            }
        }
        reader.text.finish();
        Some(Self { citations: reader.citations, ..character })
    }
}

struct Reader<'a> {
    text: RuleReader<'a>,
    tasks: Vec<&'a Name>,
    citations: Vec<Citation>,
}

impl Reader<'_> {
    fn floor(&mut self, written: &Floor<Spanned<Name>>) -> Floor {
        let mut name = |name: &Spanned<Name>, performed| self.cite(name.get_ref(), name.span().start, performed);
        Floor {
            clauses: written.clauses,
            pause: written.pause.as_ref().map(|it| name(it, true)),
            resume: written.resume.as_ref().map(|it| name(it, true)),
            go_on: written.go_on.as_ref().map(|it| name(it, false)),
            until: written.until.iter().map(|it| name(it, false)).collect(),
        }
    }

    fn concern(&mut self, name: &Spanned<Name>, written: &WrittenConcern) -> Concern {
        let (offset, name) = (name.span().start, name.get_ref());
        if self.text.is_made(name) {
            self.text.error(offset, format!("some of the world's facts begin with `{name}`"), "rename the concern");
        }
        Concern {
            name: name.clone(),
            notices: self.by_construal(&written.notices, |reader, text| reader.note(text, name)),
            answers: self.by_construal(&written.answers, Self::step),
            proposes: written.proposes.iter().map(|(urgency, texts)| (*urgency as u8, self.steps(texts))).collect(),
            scores: self.by_construal(&written.scores, Self::score),
            words: self.by_construal(&written.words, |reader, text| {
                let rule = reader.guarded_name(text, "line")?;
                reader.cite(&rule.then, text.span().start, true);
                Some(rule)
            }),
        }
    }

    fn by_construal<Read: IntoIterator>(
        &mut self,
        written: &Map<Vec<Text>>,
        mut read: impl FnMut(&mut Self, &Text) -> Read,
    ) -> ByConstrual<Read::Item> {
        let entry = |(name, texts): (&Spanned<Name>, &Vec<Text>)| {
            let name = self.cite(name.get_ref(), name.span().start, false);
            (name, texts.iter().flat_map(|text| read(self, text)).collect())
        };
        written.iter().map(entry).collect()
    }

    fn note(&mut self, text: &Text, concern: &Name) -> Vec<Effect> {
        let effects = self.text.effects(std::slice::from_ref(text));
        if !effects.iter().all(|effect| effect.stays_under(concern)) {
            let fix = format!("begin each fact that it changes with `{concern}`, or make this a rule in world.toml");
            self.text.error(text.span().start, "a concern can change only what it remembers itself", fix);
        }
        effects
    }

    fn score(&mut self, text: &Text) -> Option<Guarded<Name>> {
        self.text.guarded(text, "-2.5", |score| {
            let is_score = score.starts_with('$') || score.parse().is_ok_and(f32::is_finite);
            is_score.then(|| Name::new(score)).ok_or(format!("the score `{score}` is no number and no $variable"))
        })
    }

    fn strategy(&mut self, name: &Name, written: &WrittenStrategy) -> Strategy {
        let when = written.when.as_ref().map(|text| self.text.condition(text));
        Strategy { name: name.clone(), when, steps: self.steps(&written.steps) }
    }

    fn steps(&mut self, texts: &[Text]) -> Vec<Arc<Step>> {
        texts.iter().filter_map(|text| self.step(text)).collect()
    }

    fn step(&mut self, text: &Text) -> Option<Arc<Step>> {
        let (quantity, rest) = match text.get_ref().trim_start().split_once(' ') {
            Some(("if", rest)) => (Quantity::First, rest),
            Some(("each", rest)) => (Quantity::Each, rest),
            Some(("all", rest)) => (Quantity::All, rest),
            _ => (Quantity::First, text.get_ref().as_str()),
        };
        let (offset, rest) = (text.span().start, Spanned::new(text.span(), rest.to_owned()));
        let what = self.text.guarded(&rest, "name(slot=$variable)", str::parse::<Part>)?;
        let name = &what.then.name;
        if !self.tasks.contains(&name) {
            self.cite(name, offset, true);
        } else if quantity == Quantity::All {
            self.text.error(offset, format!("`all` makes one line, but `{name}` is a task"), "write `each`");
        }
        Some(Arc::new(Step { quantity, what }))
    }

    fn metastrategy(&mut self, text: &Text, task: &Task) -> Option<Metastrategy> {
        let written = text.get_ref().trim();
        let (names, metastrategy) = match (written, written.strip_prefix("prefer ")) {
            ("utility", _) => return Some(Metastrategy::Utility),
            ("random", _) => return Some(Metastrategy::Random),
            (_, Some(order)) => {
                let order: Vec<Name> = order.split(',').map(|name| name.trim().into()).collect();
                (order.clone(), Metastrategy::Preference(order))
            }
            _ => {
                let rule = self.guarded_name(text, "strategy")?;
                (vec![rule.then.clone()], Metastrategy::Custom(rule))
            }
        };
        for name in names {
            self.text.require("strategy", &name, text.span().start, task.strategies.iter().map(|it| &it.name));
        }
        Some(metastrategy)
    }

    fn guarded_name(&mut self, text: &Text, form: &str) -> Option<Guarded<Name>> {
        self.text.guarded(text, form, |name| Ok::<_, Infallible>(Name::new(name)))
    }

    fn cite(&mut self, name: &Name, offset: usize, performed: bool) -> Name {
        self.citations.push(self.text.cite(name, offset, performed));
        name.clone()
    }
}
