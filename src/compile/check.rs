//! Finds a scenario's faults and measures its size.

use super::citations::is_parsed;
use crate::corpus::{LibraryCounts, Token};
use crate::drama::StorySize;
use crate::moves::{Name, Part};
use crate::scenario::{Faults, Scenario, Sources, nearest};
use crate::stage::{Material, Script};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::fmt;

/// What `check` found.
#[derive(Debug, Serialize)]
pub struct CheckReport {
    /// Whether the scenario can be played.
    pub ok: bool,
    /// Every error and warning.
    pub faults: Faults,
    /// Its size, unless errors prevent measuring it.
    pub size: Option<Size>,
}

/// How much a scenario holds.
#[derive(Debug, Serialize)]
pub struct Size {
    name: String,
    logs: usize,
    moves: usize,
    phrases: usize,
    #[serde(flatten)]
    library: LibraryCounts,
    low_level_events: usize,
    high_level_events: usize,
    event_patterns: usize,
    causal_links: usize,
    references: usize,
    kinds_of_object: usize,
    tasks: usize,
    #[serde(flatten)]
    story: Option<StorySize>,
    action_lexicon: Vec<ActionEntry>,
}

#[derive(Debug, Serialize)]
struct ActionEntry {
    action: String,
    count: u32,
    pre: Vec<String>,
    post: Vec<String>,
}

/// Reads a scenario, replays its logs in its world, and reports every fault.
pub fn check(sources: &Sources) -> CheckReport {
    let mut faults = Faults::default();
    let size = super::read_all(sources, &mut faults).map(|(scenario, rules, script)| {
        let material = Material { script, ..super::index(&scenario, rules, &mut faults) };
        super::citations::warn_of_unknown_names(&material, &mut faults);
        warn_of_idle_rules(&material, &mut faults);
        warn_of_idle_equivalents(&material, &mut faults);
        warn_of_unanswered_lines(&scenario, &material, &mut faults);
        if let Some(story) = &material.script.story {
            let is_of_tasks = |name: &str| material.script.is_of_tasks(name);
            story.warn(&material.library, &material.index, &material.rules, is_of_tasks, &mut faults);
        }
        super::rehearsal::rehearse(&material, &mut faults);
        warn_of_unlisted_slots(&scenario, &material.script, &mut faults);
        warn_of_stray_actors(&scenario, &mut faults);
        warn_of_stray_capitals(&scenario, &mut faults);
        Size::of(&scenario, &material)
    });
    CheckReport { ok: !faults.has_errors(), faults, size }
}

fn warn_of_idle_rules(Material { rules, library, script, .. }: &Material, faults: &mut Faults) {
    let construed: FxHashSet<_> = rules.construed_names().collect();
    let is_idle = |actor, name| {
        library.set(actor, name).is_none()
            && !construed.iter().any(|it| *it == name)
            && !is_parsed(name, script)
            && !script.is_of_tasks(name)
    };
    let mut idle: Vec<_> = rules.ruled_lines().filter(|(actor, name, _)| is_idle(actor, name)).collect();
    idle.sort_by_key(|(.., line)| *line);
    for (actor, name, line) in idle {
        let meant = nearest(name, library.sets(actor).map(|set| set.name.as_str()));
        let fix = meant.map_or("add a line that means it".into(), |meant| format!("did you mean `{meant}`?"));
        faults.warning("world.toml", line, format!("no line of {actor}'s means `{name}`"), fix);
    }
}

fn warn_of_idle_equivalents(Material { header, library, script, .. }: &Material, faults: &mut Faults) {
    let named = script.grammar.iter().flat_map(|grammar| grammar.corpus_meanings());
    for (name, line) in named.filter(|(name, _)| library.set(&header.player, name).is_none()) {
        let meant = nearest(name, library.sets(&header.player).map(|set| set.name.as_str()));
        let fix = meant.map_or("add a line that means it".into(), |meant| format!("did you mean `{meant}`?"));
        faults.warning(crate::grammar::FILE, line, format!("no line of {}'s means `{name}`", header.player), fix);
    }
}

/// A wording in `phrases.csv` gives the player something to say, but only a log shows the NPC how to answer.
fn warn_of_unanswered_lines(
    scenario: &Scenario,
    Material { header, index, rules, script, .. }: &Material,
    faults: &mut Faults,
) {
    let mut seen = FxHashSet::default();
    for phrase in scenario.phrases.iter().filter(|phrase| phrase.actor == header.player && !scenario.logs.is_empty()) {
        for name in phrase.meaning.parts().iter().map(|part| &part.name).filter(|name| seen.insert(*name)) {
            let in_logs = index.lexicon.entry(&Token::line(&phrase.actor, name)).is_some_and(|entry| entry.count > 0);
            let is_cared_for = script.character.as_ref().is_some_and(|character| character.answers(name));
            if !in_logs && !is_cared_for && !rules.is_always_construed(&phrase.actor, name) {
                let problem = format!("no log has `{name}`, so {} has no answer to it", header.npc);
                faults.warning("phrases.csv", phrase.line, problem, "use it in a log, followed by the answer");
            }
        }
    }
}

/// A slot with no list holds numbers, except in the meanings that the grammar makes.
fn warn_of_unlisted_slots(scenario: &Scenario, script: &Script, faults: &mut Faults) {
    let slots = &scenario.header.slots;
    for (file, line, part) in parts(scenario).filter(|(.., part)| !is_parsed(&part.name, script)) {
        let is_word = |value: &Name| !value.starts_with('{') && value.parse::<f64>().is_err();
        for (slot, value) in part.slots().iter().filter(|(slot, value)| slots.list(slot).is_none() && is_word(value)) {
            let fix = match nearest(slot, slots.listed().map(Name::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("list its values under [slots.{slot}] in scenario.toml"),
            };
            let problem = format!("the slot `{slot}` has no list of values, and `{value}` is not a number");
            faults.warning(file, line, problem, fix);
        }
    }
}

/// Each part of each meaning in the logs and phrases, with its file and line.
fn parts(scenario: &Scenario) -> impl Iterator<Item = (&str, usize, &Part)> {
    let rows = scenario
        .logs
        .iter()
        .flat_map(|log| log.rows.iter().map(|row| (log.file.as_str(), row.line, row.played.parts())));
    let phrases = scenario.phrases.iter().map(|phrase| ("phrases.csv", phrase.line, phrase.meaning.parts()));
    rows.chain(phrases).flat_map(|(file, line, parts)| parts.iter().map(move |part| (file, line, part)))
}

fn warn_of_stray_actors(scenario: &Scenario, faults: &mut Faults) {
    let roles = [scenario.header.player.as_str(), scenario.header.npc.as_str()];
    let rows = scenario
        .logs
        .iter()
        .flat_map(|log| log.rows.iter().map(|row| (log.file.as_str(), row.line, &row.played.actor)));
    let phrases = scenario.phrases.iter().map(|phrase| ("phrases.csv", phrase.line, &phrase.actor));
    let mut seen = FxHashSet::default();
    for (file, line, actor) in
        rows.chain(phrases).filter(|(.., actor)| !roles.contains(&actor.as_str()) && seen.insert(*actor))
    {
        if let Some(meant) = nearest(actor, roles) {
            faults.warning(
                file,
                line,
                format!("`{actor}` is taken for a bystander"),
                format!("did you mean `{meant}`?"),
            );
        }
    }
}

/// Spreadsheets and phones capitalise the first letter of a cell, which makes another meaning or verb of it.
fn warn_of_stray_capitals(scenario: &Scenario, faults: &mut Faults) {
    let verbs = scenario.logs.iter().flat_map(|log| {
        log.rows.iter().filter_map(|row| Some((log.file.as_str(), row.line, &row.played.action.as_ref()?.verb)))
    });
    let meanings = parts(scenario).map(|(file, line, part)| (file, line, &part.name));
    let (mut seen, mut first_spellings) = (FxHashSet::default(), FxHashMap::default());
    for (file, line, name) in meanings.chain(verbs).filter(|(.., name)| seen.insert(*name)) {
        let first = *first_spellings.entry(name.to_lowercase()).or_insert(name);
        if first != name {
            let problem = format!("`{name}` and `{first}` are taken for different names");
            faults.warning(file, line, problem, "write both in the same letter case");
        }
    }
}

impl Size {
    fn of(scenario: &Scenario, Material { index, library, rules, script, .. }: &Material) -> Self {
        let rows = || scenario.logs.iter().flat_map(|log| &log.rows);
        let actions = index.lexicon.iter().filter(|(token, _)| token.classes.is_some()).map(|(token, entry)| {
            let (pre, post) = entry.conditions.clone().unwrap_or_default();
            ActionEntry { action: token.to_string(), count: entry.count, pre, post }
        });
        Self {
            name: scenario.header.name.clone(),
            logs: scenario.logs.len(),
            moves: rows().count(),
            phrases: scenario.phrases.len(),
            library: library.counts(),
            low_level_events: index.events.low.labels.len(),
            high_level_events: index.events.high.labels.len(),
            event_patterns: index.events.low.count() + index.events.high.count(),
            causal_links: rows().map(|row| row.caused_by.len()).sum(),
            references: rows().map(|row| row.refers_to.len()).sum(),
            kinds_of_object: rules.kinds.len(),
            tasks: script.tasks.as_ref().map_or(0, |tasks| tasks.task_count()),
            story: script.story.as_ref().map(|script| script.story.size()),
            action_lexicon: actions.collect(),
        }
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.faults.all().iter().try_for_each(|fault| writeln!(f, "{fault}"))?;
        if let Some(size) = &self.size {
            writeln!(f, "{}", size.name)?;
            let rows = [
                ("logs", size.logs),
                ("moves", size.moves),
                ("phrases", size.phrases),
                ("signature sets", size.library.signature_sets + size.library.unlabelled_sets),
                ("distinct utterances in logs", size.library.utterances_in_logs),
                ("distinct utterances in all", size.library.utterances),
                ("key words", size.library.key_words),
                ("low-level events", size.low_level_events),
                ("high-level events", size.high_level_events),
                ("event patterns", size.event_patterns),
                ("causal links", size.causal_links),
                ("references", size.references),
                ("kinds of object", size.kinds_of_object),
                ("actions", size.action_lexicon.len()),
                ("tasks", size.tasks),
            ];
            let mut rows = rows.into_iter().chain(size.story.iter().flat_map(StorySize::rows));
            rows.try_for_each(|(what, count)| writeln!(f, "{count:>8}  {what}"))?;
        }
        write!(f, "errors: {}, warnings: {}", self.faults.error_count(), self.faults.warning_count())
    }
}
