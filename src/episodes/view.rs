//! What goals and critics can see.

use super::recognizer::Recognizer;
use super::thread::Thread;
use crate::corpus::{Entry, EventLogIndex, Examples, MoveId, Token, TokenId};
use crate::moves::{Move, Name, Part};
use crate::scenario::Header;
use crate::world::World;
use std::cell::RefCell;
use std::collections::VecDeque;

/// The game as it stands, from the side of the role that is to move.
pub(super) struct View<'a> {
    pub index: &'a EventLogIndex,
    pub roles: &'a Header,
    pub world: &'a World,
    pub thread: &'a Thread,
    pub recognizer: &'a RefCell<Recognizer>,
    /// The latest tokens, latest first.
    pub recent: &'a VecDeque<TokenId>,
    pub role: &'a str,
}

/// Why a move is being considered.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Motive {
    /// A person means it.
    Chosen,
    /// It answers this part of the other role's line.
    Answer(Part),
    /// It settles unfinished business.
    Duty,
    /// It goes on with something under way; where known, about one of these things.
    Continue(Vec<Name>),
    /// Logs without events made it next.
    Habit,
    /// Nothing calls for it.
    Volunteer,
}

/// Moves from the logs that a goal points to, before their particulars are fitted to this game.
#[derive(Clone, Debug)]
pub(super) struct Suggestion {
    pub examples: Vec<(MoveId, f32)>,
    pub priority: u8,
    pub motive: Motive,
}

impl View<'_> {
    pub fn is_player(&self) -> bool {
        self.role == self.roles.player
    }

    /// Whether the role to move makes this move. With no world to drive them, the NPC voices all bystanders too.
    pub fn plays(&self, played: &Move) -> bool {
        let voices_all = !self.is_player() && !self.world.rules().is_physical();
        played.actor == self.role || voices_all && played.actor != self.roles.player
    }

    /// Whether the role may bring up something new. The NPC does so at most once a turn.
    pub fn has_the_floor(&self) -> bool {
        self.is_player() || !self.thread.others_spoke
    }

    pub fn entry(&self, actor: &Name, part: &Part) -> Option<&Entry> {
        self.index.lexicon.entry(&Token::line(actor, &part.name))
    }

    /// Suggests those of the examples that are the role's to make.
    pub fn suggest<'e>(
        &self,
        examples: impl IntoIterator<Item = &'e Examples>,
        priority: u8,
        motive: Motive,
    ) -> Suggestion {
        let own = examples.into_iter().flat_map(Examples::iter).filter(|(id, _)| self.plays(self.index.example(*id)));
        Suggestion { examples: own.map(|(id, count)| (id, count as f32)).collect(), priority, motive }
    }
}
