//! The corpus's distinct lines, with slot values collapsed, and the signature sets that they are sorted into.

use super::error::checked_name;
use super::sheet::{Author, Edit, visit};
use super::{StudioError, Workbench};
use crate::corpus::{Spotter, ValueKind};
use crate::moves::{Meaning, Name, Part};
use indexmap::{IndexMap, IndexSet};
use std::cmp::Reverse;

/// The rows of the logs in which an actor says the same words, slot values aside, with the same sets.
#[derive(Clone, Debug)]
pub struct Line {
    /// Who says it.
    pub actor: Name,
    /// The words as first seen, with a marker such as `[tool]` for each value.
    pub collapsed: String,
    /// The words as first seen.
    pub example: String,
    /// The names of its meaning's parts, joined by ` + `; empty if it has no meaning.
    pub set: Name,
    /// Whether a machine chose that, in any row.
    pub is_machines: bool,
    /// Each row's sheet, offset, words and meaning.
    rows: Vec<(usize, usize, String, Option<Meaning>)>,
}

impl Line {
    /// How often it is said.
    pub fn count(&self) -> usize {
        self.rows.len()
    }
}

/// A signature set.
#[derive(Clone, Debug, Default)]
pub struct Cluster {
    /// Its lines, as positions in [`Clusters::lines`].
    pub lines: Vec<usize>,
    /// The slots that it is said with.
    slots: IndexSet<Name>,
}

/// A view of the corpus, which holds until it next changes.
#[derive(Clone, Debug)]
pub struct Clusters {
    /// Every distinct line, the most frequent first.
    pub lines: Vec<Line>,
    /// Each actor's sets by name, in order. Lines with no meaning are under the empty name.
    pub sets: IndexMap<(Name, Name), Cluster>,
    spotter: Spotter,
}

impl Clusters {
    /// Gathers the lines of every log.
    pub fn of(workbench: &Workbench) -> Self {
        let spotter = Spotter::new(&workbench.header().slots);
        let mut lines: IndexMap<_, Line> = IndexMap::new();
        for (id, (row, mark)) in workbench.games().flat_map(|(id, game)| game.nodes().map(move |node| (id, node))) {
            let (played, Some(say)) = (&row.played, &row.played.say) else { continue };
            let set: Name = played.parts().iter().map(|part| part.name.as_str()).collect::<Vec<_>>().join(" + ").into();
            let key = (played.actor.clone(), spotter.collapse(&spotter.read(say)), set.clone());
            let line = lines.entry(key).or_insert_with(|| {
                let (actor, collapsed, example) = (played.actor.clone(), with_markers(say, &spotter), say.clone());
                Line { actor, collapsed, example, set, is_machines: false, rows: Vec::new() }
            });
            line.is_machines |= mark.machine_meaning;
            line.rows.push((id.sheet, row.offset, say.clone(), played.meaning.clone()));
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        lines.sort_by_key(|line| Reverse(line.count()));
        let mut sets: IndexMap<_, Cluster> = IndexMap::new();
        for (index, line) in lines.iter().enumerate() {
            for name in line.set.split(" + ").collect::<IndexSet<_>>() {
                sets.entry((line.actor.clone(), name.into())).or_default().lines.push(index);
            }
        }
        for played in workbench.lines() {
            for part in played.parts() {
                let set = sets.entry((played.actor.clone(), part.name.clone())).or_default();
                set.slots.extend(part.slots().iter().map(|(slot, _)| slot.clone()));
            }
        }
        sets.sort_keys();
        Self { lines, sets, spotter }
    }

    /// Moves lines into a set, in every log, as one step. A new name makes a new set, and so splits an old one.
    pub fn assign(&self, workbench: &mut Workbench, lines: &[usize], set: &str) -> Result<(), StudioError> {
        let set = Name::from(checked_name(set)?);
        let mut edits = Vec::new();
        for line in lines.iter().filter_map(|index| self.lines.get(*index)) {
            for (sheet, offset, say, meaning) in &line.rows {
                let value = match meaning.as_ref().map(|meaning| (meaning, meaning.parts())) {
                    Some((same, parts)) if parts.iter().any(|part| part.name == set) => same.to_string(),
                    Some((_, [only])) if !line.is_machines && !only.slots().is_empty() => {
                        Part::new(set.clone(), only.slots().iter().cloned()).to_string()
                    }
                    _ => self.meaning_for(&line.actor, say, &set).to_string(),
                };
                edits.push((*sheet, Edit { offset: *offset, column: "meaning", value, author: Author::Person }));
            }
        }
        workbench.edit(edits)
    }

    /// A set's meaning, with the values in `say` in its slots. A new set has a slot for each list that is mentioned.
    pub fn meaning_for(&self, actor: &Name, say: &str, set: &Name) -> Meaning {
        let lists = || self.spotter.slots().lists().iter().map(|list| &list.name).collect::<Vec<_>>();
        let mut free = self.sets.get(&(actor.clone(), set.clone())).map_or_else(lists, |it| it.slots.iter().collect());
        let reading = self.spotter.read(say);
        let slots = reading.places().filter_map(|mentions| {
            let fits = |kind: ValueKind| free.iter().position(|slot| self.spotter.kind(slot) == kind);
            let (at, mention) = mentions.iter().find_map(|mention| Some((fits(mention.kind)?, mention)))?;
            Some((free.remove(at).clone(), mention.value.clone()))
        });
        Part::new(set.clone(), slots).into()
    }

    /// Renames an actor's set in every log and phrase, as one step. The name of another set merges the two.
    pub fn rename(workbench: &mut Workbench, actor: &str, from: &str, to: &str) -> Result<(), StudioError> {
        let (to, mut edits) = (checked_name(to)?, Vec::new());
        let renamed =
            |part: &Part| Part::new(if part.name == from { to.as_str() } else { &part.name }, part.slots().to_vec());
        for (index, sheet) in workbench.sheets.iter().enumerate().filter(|(_, sheet)| sheet.text.contains(from)) {
            visit(&sheet.text, ["actor", "meaning"], |offset, [speaker, meaning]| {
                let meaning = meaning.and_then(|text| text.parse::<Meaning>().ok());
                let parts = meaning.as_ref().map_or(&[][..], Meaning::parts);
                let is_theirs = speaker.is_some_and(|speaker| workbench.header().actor(speaker) == actor);
                if is_theirs && parts.iter().any(|part| part.name == from) {
                    let value = Meaning::new(parts.iter().map(renamed).collect()).map(|it| it.to_string());
                    let edit = |value| Edit { offset, column: "meaning", value, author: Author::Unchanged };
                    edits.extend(value.map(|value| (index, edit(value))));
                }
            });
        }
        workbench.edit(edits)
    }
}

fn with_markers(say: &str, spotter: &Spotter) -> String {
    let (reading, mut text) = (spotter.read(say), say.to_owned());
    let mentions: Vec<_> = reading.places().filter_map(<[_]>::first).collect();
    mentions.into_iter().rev().for_each(|it| text.replace_range(reading.span(it), &spotter.marker(it.kind)));
    text
}
