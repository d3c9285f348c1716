//! What an annotator does to one game: boxes, bigger boxes, arrows and meanings. Each is one step to undo.

use super::error::checked_name;
use super::sheet::{Author, Edit};
use super::{Game, GameId, StudioError, Workbench};
use crate::moves::{Meaning, Name, kind_of};
use crate::scenario::{OTHER, Row};
use std::collections::BTreeSet;

/// A level of the event hierarchy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// A box around moves.
    Event,
    /// A bigger box around events.
    Parent,
}

impl Level {
    /// The instance that a move is in at this level.
    pub fn of(self, row: &Row) -> Option<&Name> {
        if self == Self::Event { &row.event } else { &row.within }.as_ref()
    }

    pub(super) fn column(self) -> &'static str {
        if self == Self::Event { "event" } else { "within" }
    }
}

/// A kind of arrow between two moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// The earlier one caused the later.
    Cause,
    /// The later one speaks of the earlier.
    Reference,
}

impl Link {
    /// The earlier moves that a move is linked to in this way.
    pub fn of(self, row: &Row) -> &[usize] {
        if self == Self::Cause { &row.caused_by } else { &row.refers_to }
    }
}

/// Edits one game. Moves are given by their positions, and one that the game lacks is ignored.
pub struct Annotator<'a> {
    workbench: &'a mut Workbench,
    id: GameId,
    game: Game,
    edits: Vec<Edit>,
}

impl Workbench {
    /// Begins one edit of a game.
    pub fn annotate(&mut self, id: GameId) -> Option<Annotator<'_>> {
        Some(Annotator { game: self.game(id)?.clone(), workbench: self, id, edits: Vec::new() })
    }

    /// The labels in use at a level, in alphabetical order.
    pub fn labels(&self, level: Level) -> Vec<Name> {
        let rows = self.games().flat_map(|(_, game)| &game.log.rows);
        let labels: BTreeSet<_> = rows.filter_map(|row| level.of(row)).map(|instance| kind_of(instance)).collect();
        labels.into_iter().map(Name::new).collect()
    }
}

/// `LABEL#N`, with the lowest number that is not taken.
pub(super) fn new_instance(label: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (1..).map(|number| format!("{label}#{number}")).find(|name| !is_taken(name)).unwrap_or_default()
}

impl Annotator<'_> {
    /// Puts a box around moves, taking them out of any other. At the parent level it holds their whole events.
    pub fn enclose(mut self, nodes: &BTreeSet<usize>, level: Level, label: &str) -> Result<(), StudioError> {
        let label = checked_name(label)?.to_uppercase();
        if label == OTHER {
            self.set_all(nodes, "within", "");
            self.set_all(nodes, "event", OTHER);
            return self.finish();
        }
        let nodes = if level == Level::Event { nodes.clone() } else { self.whole_events(nodes) };
        if nodes.is_empty() && level == Level::Parent {
            return Err(StudioError::NoEvents);
        }
        let outside = self.game.log.rows.iter().enumerate().filter(|(node, _)| !nodes.contains(node));
        let taken: BTreeSet<_> = outside.filter_map(|(_, row)| level.of(row)).map(Name::as_str).collect();
        let instance = new_instance(&label, |name| taken.contains(name));
        self.set_all(&nodes, level.column(), &instance);
        if level == Level::Event {
            // An event has one parent.
            let parent = self.rows(&nodes).find_map(|row| row.within.clone()).unwrap_or_default();
            self.set_all(&nodes, "within", &parent);
        }
        self.finish()
    }

    /// Takes moves out of their events, or their events out of their parents.
    pub fn release(mut self, nodes: &BTreeSet<usize>, level: Level) -> Result<(), StudioError> {
        let nodes = if level == Level::Event { nodes.clone() } else { self.whole_events(nodes) };
        self.set_all(&nodes, level.column(), "");
        self.set_all(&nodes, "within", "");
        self.finish()
    }

    /// Draws an arrow between two moves, given in either order, or takes it away if it is there.
    pub fn toggle_link(mut self, ends: [usize; 2], link: Link) -> Result<(), StudioError> {
        let (earlier, later) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        let Some(row) = self.game.log.rows.get(later).filter(|_| earlier != later) else { return Ok(()) };
        let mut linked: Vec<_> = link.of(row).iter().copied().filter(|node| *node != earlier).collect();
        if linked.len() == link.of(row).len() {
            linked.push(earlier);
        }
        let ids: Vec<_> = linked.into_iter().map(|node| self.id_of(node)).collect();
        self.set(later, if link == Link::Cause { "caused_by" } else { "refers_to" }, &ids.join(";"));
        self.finish()
    }

    /// Gives a line a meaning, or none if the text is blank.
    pub fn set_meaning(mut self, node: usize, text: &str) -> Result<(), StudioError> {
        let meaning = if text.trim().is_empty() { String::new() } else { text.parse::<Meaning>()?.to_string() };
        self.set(node, "meaning", &meaning);
        self.finish()
    }

    /// Makes the machine's labels on these moves a person's.
    pub fn accept(mut self, nodes: &BTreeSet<usize>) -> Result<(), StudioError> {
        for node in nodes {
            let Some((row, mark)) = self.game.log.rows.get(*node).zip(self.game.marks.get(*node)) else { continue };
            let labels = [
                ("meaning", mark.machine_meaning, row.played.meaning.as_ref().map(Meaning::to_string)),
                ("event", mark.machine_event, Some(row.event.as_deref().unwrap_or(OTHER).to_owned())),
                ("within", mark.machine_within, row.within.as_ref().map(Name::to_string)),
            ];
            for (column, _, value) in labels.into_iter().filter(|(_, is_machines, _)| *is_machines) {
                self.set(*node, column, &value.unwrap_or_default());
            }
        }
        self.finish()
    }

    fn rows<'a>(&'a self, nodes: &'a BTreeSet<usize>) -> impl Iterator<Item = &'a Row> {
        nodes.iter().filter_map(|node| self.game.log.rows.get(*node))
    }

    fn whole_events(&self, nodes: &BTreeSet<usize>) -> BTreeSet<usize> {
        let events: BTreeSet<_> = self.rows(nodes).filter_map(|row| row.event.as_ref()).collect();
        let is_member = |row: &Row| row.event.as_ref().is_some_and(|event| events.contains(event));
        self.game.log.rows.iter().enumerate().filter(|(_, row)| is_member(row)).map(|(node, _)| node).collect()
    }

    /// A move's id, which it is given now if it has none.
    fn id_of(&mut self, node: usize) -> String {
        if let Some(id) = &self.game.marks[node].id {
            return id.to_string();
        }
        let is_free = |id: &String| self.game.marks.iter().all(|mark| mark.id.as_deref() != Some(id));
        let id = (node + 1..).map(|number| format!("m{number}")).find(is_free).unwrap_or_default();
        self.set(node, "id", &id);
        id
    }

    fn set_all(&mut self, nodes: &BTreeSet<usize>, column: &'static str, value: &str) {
        nodes.iter().for_each(|node| self.set(*node, column, value));
    }

    fn set(&mut self, node: usize, column: &'static str, value: &str) {
        let edit = |row: &Row| Edit { offset: row.offset, column, value: value.to_owned(), author: Author::Person };
        self.edits.extend(self.game.log.rows.get(node).map(edit));
    }

    fn finish(self) -> Result<(), StudioError> {
        self.workbench.edit(self.edits.into_iter().map(|edit| (self.id.sheet, edit)))
    }
}
