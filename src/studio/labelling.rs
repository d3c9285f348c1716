//! Gives unannotated games their meanings and events, marked as a machine's.

use super::annotate::new_instance;
use super::run::Instance;
use super::sheet::{Author, CERTAINTY, Edit};
use super::{Game, GameId, Labeller, Level, StudioError, Suggester, Workbench};
use crate::moves::{Name, kind_of};
use crate::scenario::OTHER;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::fmt;

/// How much the machine labelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Labelled {
    /// Games that it labelled anything in.
    pub logs: usize,
    /// Lines that it gave a meaning.
    pub meanings: usize,
    /// Moves that it put in an event.
    pub in_events: usize,
    /// Moves that it labelled OTHER.
    pub other: usize,
}

impl fmt::Display for Labelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { logs, meanings, in_events, other } = self;
        match logs {
            0 => write!(f, "Nothing was left to label."),
            _ => write!(f, "Labelled {logs} log(s): {meanings} meanings, {in_events} moves in events, {other} OTHER."),
        }
    }
}

/// Machine labels that are worked out but not yet entered. They hold only until the corpus next changes.
#[derive(Clone, Debug)]
pub struct Proposals {
    revision: u64,
    edits: Vec<(usize, Edit)>,
    labelled: Labelled,
}

impl Workbench {
    /// Labels for the games that are not annotated, or else for all that is left of `only`.
    /// If lines lack meanings and no ranker is `trained`, one is trained now, which takes a while.
    pub fn propose(&self, only: Option<GameId>, trained: Option<&Suggester>) -> Result<Proposals, StudioError> {
        let is_wanted = |id: GameId, game: &Game| only.map_or_else(|| !game.is_annotated(), |only| only == id);
        let games: Vec<_> = self.games().filter(|(id, game)| is_wanted(*id, game)).collect();
        let lacks_meaning = |game: &Game| (0..game.marks.len()).any(|node| needs_meaning(game, node));
        let has_meanings = self.lines().any(|line| line.meaning.is_some());
        let needs_ranker = trained.is_none() && has_meanings && games.iter().any(|(_, game)| lacks_meaning(game));
        let fresh = needs_ranker.then(|| Suggester::train(self)).transpose()?;
        let (suggester, labeller) = (trained.or(fresh.as_ref()), Labeller::train(self));
        if labeller.is_none() && !has_meanings {
            return Err(StudioError::TooFewLogs(1));
        }
        let label = |(id, game): &(GameId, &Game)| (id.sheet, edits_for(game, suggester, labeller.as_ref()));
        let mut proposals = Proposals { revision: self.revision(), edits: Vec::new(), labelled: Labelled::default() };
        for (sheet, edits) in games.par_iter().map(label).collect::<Vec<_>>() {
            let filled = |column| edits.iter().filter(move |edit| edit.column == column && !edit.value.is_empty());
            let (other, labelled) =
                (filled("event").filter(|edit| edit.value == OTHER).count(), &mut proposals.labelled);
            labelled.logs += usize::from(filled(CERTAINTY).next().is_some());
            labelled.meanings += filled("meaning").count();
            labelled.in_events += filled("event").count() - other;
            labelled.other += other;
            proposals.edits.extend(edits.into_iter().map(|edit| (sheet, edit)));
        }
        Ok(proposals)
    }

    /// Enters machine labels, as one step to undo.
    pub fn enter(&mut self, proposals: Proposals) -> Result<Labelled, StudioError> {
        if proposals.revision != self.revision() {
            return Err(StudioError::Invalid("the corpus was edited while it was being labelled".into()));
        }
        self.edit(proposals.edits).map(|()| proposals.labelled)
    }
}

fn needs_meaning(game: &Game, node: usize) -> bool {
    let (played, mark) = (&game.log.rows[node].played, &game.marks[node]);
    played.say.is_some() && (played.meaning.is_none() || mark.machine_meaning)
}

fn edits_for(game: &Game, suggester: Option<&Suggester>, labeller: Option<&Labeller>) -> Vec<Edit> {
    let mut moves: Vec<_> = game.log.rows.iter().map(|row| row.played.clone()).collect();
    let (mut edits, mut certainties) = (Vec::new(), vec![None; moves.len()]);
    let mut set = |node: usize, column, value: String| {
        edits.push(Edit { offset: game.log.rows[node].offset, column, value, author: Author::Machine });
    };
    if let Some(suggester) = suggester {
        for (node, certainty) in suggester.classify(&mut moves, |node| needs_meaning(game, node)) {
            let meaning = moves[node].meaning.as_ref();
            set(node, "meaning", meaning.map(ToString::to_string).unwrap_or_default());
            certainties[node] = meaning.map(|_| certainty);
        }
    }
    if let Some(labeller) = labeller {
        let (found, labels) = (labeller.find(&moves), &labeller.vocabulary.labels);
        let events = names(game, Level::Event, &found.events, |label| &labels[0][label]);
        let parents = names(game, Level::Parent, &found.parents, |label| &labels[1][label]);
        for node in (0..moves.len()).filter(|node| !game.is_settled(*node)) {
            set(node, "event", events[node].as_deref().unwrap_or(OTHER).to_owned());
            if persons(game, Level::Parent, node).is_none() {
                set(node, "within", parents[node].as_deref().unwrap_or_default().to_owned());
            }
            certainties[node] = Some(certainties[node].unwrap_or(1.0) * found.certainties[node]);
        }
    }
    for (node, certainty) in certainties.into_iter().enumerate() {
        certainty.into_iter().for_each(|certainty| set(node, CERTAINTY, format!("{certainty:.2}")));
    }
    edits
}

/// The instance that a person has put a move in.
fn persons(game: &Game, level: Level, node: usize) -> Option<&Name> {
    let mark = &game.marks[node];
    level
        .of(&game.log.rows[node])
        .filter(|_| !if level == Level::Event { mark.machine_event } else { mark.machine_within })
}

/// Each move's instance. One that a person has begun keeps their name for it, and no other takes a name of theirs.
fn names<'a>(game: &Game, level: Level, found: &[Instance], label: impl Fn(usize) -> &'a Name) -> Vec<Option<Name>> {
    let mut taken: FxHashSet<Name> = (0..game.marks.len()).filter_map(|at| persons(game, level, at)).cloned().collect();
    let mut names = vec![None; game.marks.len()];
    for instance in found {
        let label = label(instance.label as usize);
        let begun = instance.members.iter().filter_map(|at| persons(game, level, *at)).find(|it| kind_of(it) == label);
        let name = begun.cloned().unwrap_or_else(|| new_instance(label, |name| taken.contains(name)).into());
        instance.members.iter().for_each(|node| names[*node] = Some(name.clone()));
        taken.insert(name);
    }
    names
}
