//! The `.properties` files: how things are worded, and what is generated.

use super::draft::suggest;
use super::link::error;
use super::model::Kind;
use super::{TaskLibrary, utterances};
use crate::moves::Name;
use crate::scenario::Faults;
use crate::tasks::error::Place;
use crate::tasks::script::Code;
use crate::tasks::template::{Signs, Template};
use crate::tasks::value::DECLARED;
use java_properties::{LineContent, PropertiesIter};
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const MAX_PATTERN_BYTES: usize = 1 << 20;
const FLAGS: [&str; 16] = [
    "top",
    "internal",
    "authorized",
    "primitive",
    "optional",
    "generate",
    "interrupt",
    "poppable",
    "strict",
    "retry",
    "menu",
    "ok",
    "guess",
    "continue",
    "initiative",
    "debug",
];
const TEXTS: [&str; 7] = ["format", "definite", "indefinite", "word", "name", "decomposition", "verbose"];

/// The words that generated sentences are made of, which `NAME@word` replaces. Any other stands for itself.
const WORDS: [(&str, &str); 8] = [
    ("lets", "let's"),
    ("im", "I'm"),
    ("i", "I"),
    ("goingto", "going to"),
    ("shallwe", "shall we"),
    ("someone", "one of us"),
    ("what", "what is"),
    ("avalue", "a value"),
];

#[derive(Debug)]
struct Entry {
    value: String,
    place: Place,
}

/// All the properties of all models. A later file overrides an earlier one.
#[derive(Debug, Default)]
pub struct Properties {
    /// By what follows the `@`, and then by what comes before it.
    entries: FxHashMap<Name, FxHashMap<Name, Entry>>,
    formats: FxHashMap<Name, Template>,
    pub translations: FxHashMap<Name, Template>,
    /// Translations of whatever matches a pattern.
    pub patterns: Vec<(Regex, String)>,
}

impl Properties {
    pub(super) fn read(&mut self, file: &str, text: &str, faults: &mut Faults) {
        for line in PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8) {
            let line = match line {
                Ok(line) => line,
                Err(fault) => {
                    let fix = "write a backslash as two, and a code point as \\u and four hexadecimal digits";
                    return faults.error(file, fault.line_number().unwrap_or(1), "an escape cannot be read", fix);
                }
            };
            let place = Place { file: file.into(), line: line.line_number() };
            let LineContent::KVPair(key, value) = line.consume_content() else { continue };
            if file.to_lowercase().ends_with(".translate.properties") {
                self.add_translation(&key, value.trim(), &place, faults);
            } else {
                self.add(&key, Entry { value: value.trim().into(), place }, faults);
            }
        }
    }

    fn add(&mut self, key: &str, entry: Entry, faults: &mut Faults) {
        let Entry { value, place } = &entry;
        let (subject, property) = key.rsplit_once('@').unwrap_or((key, ""));
        let is_flag = ["true", "false"].contains(&value.to_lowercase().as_str());
        if FLAGS.contains(&property) && !is_flag && (property, value.as_str()) != ("generate", "heuristic") {
            return error(faults, place, format!("`{key}` is `{value}`"), "write `true` or `false`");
        }
        if !FLAGS.contains(&property) && !TEXTS.contains(&property) {
            let fix = suggest(
                property,
                FLAGS.into_iter().chain(TEXTS),
                "write `TASK@format = ...`, with no spaces in the key",
            );
            return faults.warning(&place.file, place.line, format!("`{key}` is not a property and is ignored"), fix);
        }
        self.entries.entry(property.into()).or_default().insert(subject.into(), entry);
    }

    fn add_translation(&mut self, key: &str, value: &str, place: &Place, faults: &mut Faults) {
        if let Some(pattern) = key.strip_prefix('/').and_then(|key| key.strip_suffix('/')) {
            return match RegexBuilder::new(&format!("^(?:{pattern})$")).size_limit(MAX_PATTERN_BYTES).build() {
                Ok(pattern) => self.patterns.push((pattern, value.into())),
                Err(_) => error(faults, place, format!("`{key}` is not a regular expression"), "correct or shorten it"),
            };
        }
        match Template::parse(value, Signs::Braces, place) {
            Ok(template) => self.translations.extend((!value.is_empty()).then(|| (key.into(), template))),
            Err(fault) => error(faults, place, &fault, fault.fix()),
        }
    }

    pub fn text(&self, subject: &str, property: &str) -> Option<&str> {
        Some(&self.entries.get(property)?.get(subject)?.value)
    }

    pub fn flag(&self, subject: &str, property: &str) -> Option<bool> {
        self.text(subject, property).map(|value| value.eq_ignore_ascii_case("true"))
    }

    /// Whether anything has this property, so that its keys are worth making.
    pub fn uses(&self, property: &str) -> bool {
        self.entries.contains_key(property)
    }

    pub fn format(&self, subject: &str) -> Option<&Template> {
        self.formats.get(subject)
    }

    pub fn word<'a>(&'a self, name: &'a str) -> &'a str {
        let usual = || WORDS.iter().find(|(key, _)| *key == name).map_or(name, |(_, word)| word);
        self.text(name, "word").unwrap_or_else(usual)
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = &Arc<Code>> {
        self.formats.values().chain(self.translations.values()).flat_map(Template::scripts)
    }

    /// The entries of one property, in the order of their files and lines.
    fn all(&self, property: &str) -> Vec<(&Name, &Entry)> {
        let mut all: Vec<_> = self.entries.get(property).into_iter().flatten().collect();
        all.sort_by_key(|(_, entry)| (&entry.place.file, entry.place.line));
        all
    }
}

impl TaskLibrary {
    /// Gives the classes and recipes what the properties say of them.
    pub(super) fn apply_properties(&mut self, faults: &mut Faults) {
        let properties = &self.properties;
        let is_internal = |id: &str| properties.flag(id, "internal").unwrap_or(id.starts_with('_'));
        for class in self.classes.iter_mut().filter(|class| class.model != utterances::NAMESPACE) {
            class.internal = is_internal(&class.id);
            let planner = properties.entries.get("decomposition").and_then(|all| all.get(&class.id));
            class.planner = planner.map(|entry| Code::query(&entry.value, &entry.place));
            if class.planner.is_some() || properties.flag(&class.id, "primitive") == Some(false) {
                class.kind = Kind::Goal;
            } else if properties.flag(&class.id, "primitive") == Some(true) {
                (class.kind, class.recipes) = (Kind::Action, Vec::new());
            }
            for slot in &mut class.slots {
                slot.optional = properties.flag(&format!("{}.{}", class.id, slot.name), "optional") == Some(true);
            }
        }
        self.recipes.iter_mut().for_each(|recipe| recipe.internal = is_internal(&recipe.id));
        // Where a model could not be read, its tasks would all seem unknown.
        if !faults.has_errors() {
            self.warn_of_unknown_subjects(faults);
        }
        self.properties.formats = self.parse_formats(faults);
    }

    fn parse_formats(&self, faults: &mut Faults) -> FxHashMap<Name, Template> {
        let mut formats = FxHashMap::default();
        for (subject, Entry { value, place }) in self.properties.all("format") {
            let head = subject.split('(').next().unwrap_or_default();
            // A recipe's format is plain words.
            let Some(class) = self.find(head, None).filter(|_| !value.is_empty()) else { continue };
            let slots = self[class].slots.len() - DECLARED;
            match Template::parse(value, Signs::BracesAndSlots, place) {
                Ok(template) if template.slots_needed() > slots => {
                    let problem = format!("the format uses slot {}, but `{head}` has {slots}", template.slots_needed());
                    error(faults, place, problem, "count its inputs and then its outputs, from 1");
                }
                Ok(template) => formats.extend([(subject.clone(), template)]),
                Err(fault) => error(faults, place, &fault, fault.fix()),
            }
        }
        formats
    }

    fn warn_of_unknown_subjects(&self, faults: &mut Faults) {
        let recipes: rustc_hash::FxHashSet<_> = self.recipes.iter().map(|recipe| recipe.id.as_str()).collect();
        let is_slot = |name: &str| {
            name.rsplit_once('.')
                .is_some_and(|(id, slot)| self.find(id, None).is_some_and(|it| self[it].slot(slot).is_some()))
        };
        let is_known = |name: &str| self.find(name, None).is_some() || recipes.contains(name) || is_slot(name);
        let of_tasks = FLAGS.into_iter().chain(TEXTS).filter(|it| !["word", "name", "menu"].contains(it));
        for (subject, Entry { place, .. }) in of_tasks.flat_map(|property| self.properties.all(property)) {
            // After a comma comes a slot or a value, and a global variable is no task.
            let names = subject.split([',', ')']).next().unwrap_or_default().split('(');
            let mut names = names.take(if subject.contains(".Global(") { 1 } else { usize::MAX });
            if let Some(name) = names.find(|name| !is_known(name) && !["interaction", "engine"].contains(name)) {
                let known = self.classes.iter().map(|class| class.id.as_str()).chain(recipes.iter().copied());
                let fix =
                    suggest(name, known.take(if faults.warning_count() < 100 { usize::MAX } else { 0 }), "remove it");
                faults.warning(&place.file, place.line, format!("no task, subtasks or slot is called `{name}`"), fix);
            }
        }
    }
}
