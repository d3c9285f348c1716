//! What the logs only ever mark `imitate=no` is recognised, but never done or offered.

use crate::corpus::Token;
use crate::episodes::view::{Motive, View};
use crate::moves::Move;

pub fn object(view: &View, candidate: &Move, _: &Motive) -> Option<String> {
    let is_forbidden =
        |token: &Token| view.index.lexicon.entry(token).is_some_and(|entry| entry.count > 0 && !entry.imitable);
    let forbidden = Token::all_of(candidate, view.world.rules()).into_iter().find(is_forbidden)?;
    Some(format!("the logs show `{forbidden}` only as something not to imitate"))
}
