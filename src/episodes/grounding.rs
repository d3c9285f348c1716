//! Fits a logged move to this game: the instances that are here, and the values that are true now.

use super::thread::things_in;
use super::view::{Motive, Suggestion, View};
use crate::corpus::Token;
use crate::moves::{Action, Meaning, Move, Name};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Grounds suggestions for one role, remembering what it has asked the world.
pub(super) struct Grounder<'a> {
    view: &'a View<'a>,
    ways: FxHashMap<Name, Vec<(Token, Action)>>,
}

impl<'a> Grounder<'a> {
    pub fn new(view: &'a View<'a>) -> Self {
        Self { view, ways: FxHashMap::default() }
    }

    /// The distinct moves that a suggestion comes to here, with their weights.
    pub fn ground(&mut self, suggestion: &Suggestion) -> IndexMap<Move, f32, FxBuildHasher> {
        let view = self.view;
        let mut by_token: FxHashMap<Token, Option<Vec<Move>>> = FxHashMap::default();
        let mut grounded = IndexMap::default();
        for &(id, weight) in &suggestion.examples {
            let example = view.index.example(id);
            let fitted = self.token_to_fit(example).and_then(|token| {
                by_token.entry(token).or_insert_with_key(|token| self.fit(token, &suggestion.motive)).as_deref()
            });
            let moves = fitted.unwrap_or(std::slice::from_ref(example));
            let on_topic = |played: &&Move| match &suggestion.motive {
                Motive::Continue(things) if !things.is_empty() => {
                    things_in(played).iter().any(|it| things.contains(it))
                }
                _ => true,
            };
            for played in moves.iter().filter(on_topic) {
                let played = Move { meaning: played.meaning.clone().or(example.meaning.clone()), ..played.clone() };
                *grounded.entry(played).or_default() += weight / moves.len() as f32;
            }
        }
        grounded
    }

    /// The player's lines keep the values that the logs had, as do lines of several parts.
    fn token_to_fit(&self, example: &Move) -> Option<Token> {
        let rules = self.view.world.rules();
        match (&example.action, example.parts()) {
            (Some(action), _) => rules.is_physical().then(|| Token::deed(&example.actor, action, rules)),
            (None, [part]) if !self.view.is_player() => Some(Token::line(&example.actor, &part.name)),
            (None, _) => None,
        }
    }

    fn fit(&mut self, token: &Token, motive: &Motive) -> Option<Vec<Move>> {
        let View { world, index, thread, .. } = self.view;
        if token.classes.is_some() {
            let ways = self.ways.entry(token.name.clone()).or_insert_with(|| {
                let ways = world.ways(&token.actor, &token.name).into_iter();
                ways.map(|action| (Token::deed(&token.actor, &action, world.rules()), action)).collect()
            });
            let alike = ways.iter().filter(|(way, _)| way == token);
            return Some(alike.map(|(_, action)| Move::deed(token.actor.clone(), action.clone())).collect());
        }
        let answering = match motive {
            Motive::Answer(part) => Some(part),
            Motive::Habit => thread.player_part.as_ref(),
            _ => None,
        };
        let parts = world.fillings(&token.actor, &token.name, &index.lexicon.entry(token)?.shapes, answering)?;
        let line = |part| Move { actor: token.actor.clone(), meaning: Some(Meaning::from(part)), ..Move::default() };
        Some(parts.into_iter().map(line).collect())
    }
}
