//! Turns games into traces, and runs RUN over both levels of the hierarchy.

use super::run::{Dictionary, Instance, Trace, Weighed, end_points, owners};
use super::{Game, Workbench};
use crate::corpus::{LabelId, Symbol, Token, UNKNOWN, words};
use crate::moves::{Move, Name, kind_of};
use crate::world::Rules;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// The symbols and labels of some annotated games.
#[derive(Clone, Debug)]
pub(super) struct Vocabulary {
    rules: Arc<Rules>,
    tokens: IndexSet<Token, FxBuildHasher>,
    /// The labels of events, then of their parents.
    pub labels: [IndexSet<Name>; 2],
}

impl Vocabulary {
    pub fn new(rules: &Arc<Rules>) -> Self {
        Self { rules: Arc::clone(rules), tokens: IndexSet::default(), labels: Default::default() }
    }

    /// A move is in one event, so it is one token: the first. A line with no meaning is known by its words.
    fn token(&self, played: &Move) -> Token {
        match (played.parts().first(), &played.action) {
            (Some(part), _) => Token::line(&played.actor, &part.name),
            (None, Some(action)) => Token::deed(&played.actor, action, &self.rules),
            (None, None) => {
                let said = words(played.say.as_deref().unwrap_or_default());
                Token::line(&played.actor, &said.iter().flat_map(|word| [" ", word.text.as_str()]).collect())
            }
        }
    }

    pub fn symbol(&self, played: &Move) -> Symbol {
        self.tokens.get_index_of(&self.token(played)).map_or(UNKNOWN, |index| index as Symbol)
    }

    /// What a person has annotated of a game: its moves with their events, and those events with their parents.
    pub fn add(&mut self, game: &Game) -> [Trace; 2] {
        let nodes: Vec<_> = game.reviewed().map(|node| (&game.log.rows[node], &game.marks[node])).collect();
        let symbols = nodes.iter().map(|(row, _)| self.tokens.insert_full(self.token(&row.played)).0 as Symbol);
        let symbols = symbols.collect();
        let instances = group(nodes.iter().map(|(row, _)| row.event.as_ref()), &mut self.labels[0]);
        let parent = |event: usize| {
            let members = instances[event].members.iter().map(|member| nodes[*member]);
            members.filter(|(_, mark)| !mark.machine_within).find_map(|(row, _)| row.within.as_ref())
        };
        let points = end_points(&instances);
        let parents = group(points.iter().map(|(_, event)| parent(*event)), &mut self.labels[1]);
        let high = Trace { symbols: points.into_iter().map(|(symbol, _)| symbol).collect(), instances: parents };
        [Trace { symbols, instances }, high]
    }
}

/// The instances that a sequence of names such as `ASK#2` makes.
fn group<'a>(names: impl Iterator<Item = Option<&'a Name>>, labels: &mut IndexSet<Name>) -> Vec<Instance> {
    let mut members: IndexMap<&Name, Vec<usize>> = IndexMap::new();
    for (position, name) in names.enumerate() {
        name.into_iter().for_each(|name| members.entry(name).or_default().push(position));
    }
    let mut label = |name: &Name| labels.insert_full(kind_of(name).into()).0 as LabelId;
    members.into_iter().map(|(name, members)| Instance { label: label(name), members }).collect()
}

/// What RUN found in one game.
#[derive(Clone, Debug)]
pub struct Found {
    /// The events. Their members are moves.
    pub events: Vec<Instance>,
    /// Their parents. Their members are moves too.
    pub parents: Vec<Instance>,
    /// For each move, the probability of the place that it was given.
    pub certainties: Vec<f32>,
}

/// RUN, trained on all that people have annotated in a corpus.
#[derive(Clone, Debug)]
pub struct Labeller {
    pub(super) vocabulary: Vocabulary,
    levels: [Weighed; 2],
}

impl Labeller {
    /// `None` if no game is annotated yet.
    pub fn train(workbench: &Workbench) -> Option<Self> {
        let mut vocabulary = Vocabulary::new(workbench.rules());
        let annotated = workbench.games().filter(|(_, game)| game.is_annotated());
        let traces: Vec<_> = annotated.map(|(_, game)| vocabulary.add(game)).collect();
        let levels = [0, 1].map(|level| {
            // A game with no bigger boxes has not been annotated at that level.
            let traces: Vec<_> = traces.iter().map(|it| &it[level]).filter(|it| !it.instances.is_empty()).collect();
            Weighed::train(&traces, Dictionary::new(&traces, &vocabulary.labels[level]))
        });
        (!traces.is_empty()).then_some(Self { vocabulary, levels })
    }

    /// The events and parents in a game's moves.
    pub fn find<'a>(&self, moves: impl IntoIterator<Item = &'a Move>) -> Found {
        let symbols: Vec<_> = moves.into_iter().map(|played| self.vocabulary.symbol(played)).collect();
        let (events, certainties) = self.levels[0].recognize(&symbols);
        let (points, events_at): (Vec<_>, Vec<_>) = end_points(&events).into_iter().unzip();
        let (mut parents, _) = self.levels[1].recognize(&points);
        let owners = owners(&parents, points.len());
        parents.iter_mut().for_each(|parent| parent.members.clear());
        // An event goes with its start point, whose symbol is even.
        for ((point, event), owner) in points.iter().zip(events_at).zip(owners) {
            if let Some(parent) = owner.filter(|_| point % 2 == 0) {
                parents[parent].members.extend(&events[event].members);
            }
        }
        parents.retain(|parent| !parent.members.is_empty());
        parents.iter_mut().for_each(|parent| parent.members.sort_unstable());
        Found { events, parents, certainties }
    }
}
