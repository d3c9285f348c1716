//! Spreads a game's events over bands, so that no box encloses a move of another event.

use super::{Game, Level};
use crate::moves::Name;
use indexmap::IndexMap;

/// An event, or a parent, on the timeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Its instance, such as `ASK#2`.
    pub name: Name,
    /// The positions of its moves, in order. Never empty.
    pub nodes: Vec<usize>,
    /// Its band, from 0.
    pub band: usize,
}

impl Span {
    /// The positions of its first and last move.
    pub fn ends(&self) -> (usize, usize) {
        (self.nodes.first().copied().unwrap_or(0), self.nodes.last().copied().unwrap_or(0))
    }
}

/// Where everything in a game stands.
#[derive(Clone, Debug, Default)]
pub struct Bands {
    /// The band of each move.
    pub nodes: Vec<usize>,
    /// The boxes.
    pub events: Vec<Span>,
    /// The bigger boxes, whose bands are apart from the others'.
    pub parents: Vec<Span>,
}

impl Bands {
    /// Each event takes the first band that is free for its whole length, and so does each move that is in none.
    pub fn of(game: &Game) -> Self {
        let (events, nodes) = spread(game, Level::Event);
        Self { nodes, events, parents: spread(game, Level::Parent).0 }
    }
}

fn spread(game: &Game, level: Level) -> (Vec<Span>, Vec<usize>) {
    let mut groups: IndexMap<Result<&Name, usize>, Vec<usize>> = IndexMap::new();
    for (node, row) in game.log.rows.iter().enumerate() {
        groups.entry(level.of(row).ok_or(node)).or_default().push(node);
    }
    let (mut busy_until, mut bands, mut spans) = (Vec::new(), vec![0; game.log.rows.len()], Vec::new());
    for (name, nodes) in groups {
        let mut span = Span { name: name.cloned().unwrap_or_default(), nodes, band: 0 };
        let (first, last) = span.ends();
        span.band = busy_until.iter().position(|end| *end < first).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(span.band + 1), 0);
        busy_until[span.band] = last;
        span.nodes.iter().for_each(|node| bands[*node] = span.band);
        spans.extend(name.is_ok().then_some(span));
    }
    (spans, bands)
}
