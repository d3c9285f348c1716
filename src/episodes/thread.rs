//! The thread of the conversation: who owes an answer, what is unresolved, what has been tried.

use crate::corpus::{EventLogIndex, Token, TokenId};
use crate::moves::{Action, Move, Name, Part, kind_of};
use crate::scenario::Header;
use crate::world::{Outcome, Rules, atom};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// The most lines that wait for an answer, and the most causes that wait for an effect.
const MAX_OPEN: usize = 64;
/// For how many of the player's turns an action that failed is not tried again.
const TURNS_BEFORE_RETRY: usize = 5;

/// A move that usually sets off another, which has not come yet.
#[derive(Clone, Debug)]
pub(super) struct Cause {
    pub token: TokenId,
    /// What it was about; its effect is about the same.
    pub things: Vec<Name>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Thread {
    /// The parts of the player's lines that the NPC has yet to answer, oldest first.
    pub owed: VecDeque<Part>,
    /// The NPC's question, until the player says something.
    pub question: Option<Part>,
    /// The NPC has asked, and the player has neither moved nor let time pass.
    pub awaiting: bool,
    /// The player's last turn was to wait.
    pub silence: bool,
    /// The player's last turn was to speak.
    pub player_spoke: bool,
    /// Somebody else has moved, or spoken, since the player's last turn.
    pub others_moved: bool,
    pub others_spoke: bool,
    /// The last line of each role.
    pub npc_line: Option<Move>,
    pub player_part: Option<Part>,
    pub causes: VecDeque<Cause>,
    /// Every token so far, and every move without its words.
    pub tokens: FxHashSet<TokenId>,
    pub moves: FxHashSet<Move>,
    /// Who has acted on which kind of thing.
    pub handled: FxHashSet<(Name, Name)>,
    /// The others' moves since the player's last turn, with the facts' fingerprint just before and just after each.
    pub this_turn: FxHashSet<(Move, u64)>,
    turn: usize,
    failed: FxHashMap<Action, usize>,
}

/// The kinds and values that a move names.
pub(super) fn things_in(played: &Move) -> Vec<Name> {
    let values = played.parts().iter().flat_map(Part::slots).map(|(_, value)| atom(value));
    let named = values.filter(|value| value.parse::<f64>().is_err());
    named.chain(played.action.iter().filter_map(|action| Some(kind_of(action.object.as_ref()?).into()))).collect()
}

impl Thread {
    /// Takes note of a move.
    pub fn observe(
        &mut self,
        played: &Move,
        tokens: &[TokenId],
        outcome: &Outcome,
        index: &EventLogIndex,
        roles: &Header,
        rules: &Rules,
    ) {
        if played.actor == roles.player {
            self.begin_turn(false);
            self.observe_player(&outcome.meant);
        } else {
            self.others_moved = true;
            if played.actor == roles.npc {
                self.observe_npc(played, index, rules);
            }
        }
        if !outcome.is_echo {
            self.follow_causes(played, tokens, index);
        }
        self.tokens.extend(tokens);
        if let Some(object) = played.action.as_ref().and_then(|action| action.object.as_ref()) {
            self.handled.insert((played.actor.clone(), kind_of(object).into()));
        }
    }

    pub fn begin_turn(&mut self, silence: bool) {
        (self.silence, self.awaiting, self.player_spoke) = (silence, false, false);
        (self.others_moved, self.others_spoke) = (false, false);
        self.turn += 1;
        self.this_turn.clear();
    }

    pub fn fail(&mut self, action: Action) {
        self.failed.insert(action, self.turn);
    }

    pub fn has_failed(&self, action: &Action) -> bool {
        self.failed.get(action).is_some_and(|turn| self.turn <= turn + TURNS_BEFORE_RETRY)
    }

    fn observe_player(&mut self, meant: &[Part]) {
        if let Some(last) = meant.last() {
            (self.player_spoke, self.question, self.player_part) = (true, None, Some(last.clone()));
            self.owed.extend(meant.iter().cloned());
            self.owed.drain(..self.owed.len().saturating_sub(MAX_OPEN));
        }
    }

    fn observe_npc(&mut self, played: &Move, index: &EventLogIndex, rules: &Rules) {
        let is_question = |part: &&Part| {
            let entry = index.lexicon.entry(&Token::line(&played.actor, &part.name));
            entry.map_or(played.say.as_ref().is_some_and(|say| say.ends_with('?')), |entry| entry.is_question())
        };
        let question = played.parts().last().filter(is_question);
        self.awaiting = question.is_some();
        if played.meaning.is_some() {
            // An answer that names nothing serves for a whole run of like parts: "no tea, no milk and no sugar".
            let alike =
                self.owed.iter().take_while(|part| Some(&part.name) == self.owed.front().map(|first| &first.name));
            let names_nothing = played.parts().iter().all(|part| part.slots().is_empty());
            let is_general = |part: &Part| {
                let is_known = index.lexicon.entry(&Token::line(&played.actor, &part.name)).is_some();
                is_known && !rules.is_conditional(&played.actor, &part.name)
            };
            let is_list = played.parts().windows(2).all(|pair| pair[0].name == pair[1].name);
            let answered = if names_nothing && played.parts().iter().all(is_general) {
                alike.count()
            } else if is_list {
                // However long, a list answers nothing beyond the parts that asked for it.
                alike.count().min(played.parts().len())
            } else {
                played.parts().len()
            };
            self.owed.drain(..answered.min(self.owed.len()));
            (self.others_spoke, self.question) = (true, question.cloned());
        }
    }

    fn follow_causes(&mut self, played: &Move, tokens: &[TokenId], index: &EventLogIndex) {
        let is_cause = |token: &&TokenId| index.lexicon.get(**token).is_some_and(|(_, entry)| entry.is_cause());
        if self.causes.is_empty() && !tokens.iter().any(|token| is_cause(&token)) {
            return;
        }
        let things = things_in(played);
        let same_move = |example: &Move| {
            let name = |played: &Move| {
                played.action.as_ref().map(|it| &it.verb).or(played.parts().first().map(|it| &it.name)).cloned()
            };
            example.actor == played.actor && name(example) == name(played)
        };
        self.causes.retain(|cause| {
            let mut effects = index.lexicon.get(cause.token).into_iter().flat_map(|(_, entry)| entry.effects.iter());
            !(cause.concerns(&things) && effects.any(|(effect, _)| same_move(index.example(effect))))
        });
        self.causes.extend(tokens.iter().filter(is_cause).map(|&token| Cause { token, things: things.clone() }));
        self.causes.drain(..self.causes.len().saturating_sub(MAX_OPEN / 8));
    }
}

impl Cause {
    pub fn concerns(&self, things: &[Name]) -> bool {
        self.things.is_empty() || things.iter().any(|thing| self.things.contains(thing))
    }
}
