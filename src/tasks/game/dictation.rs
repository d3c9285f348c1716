//! Where a model takes any words: a step with no text, or an input whose values cannot be listed.

use super::meanings::as_value;
use crate::context::LiveLine;
use crate::corpus::words;
use crate::moves::{Move, Part};
use crate::tasks::discourse::{Discourse, as_sentence};
use crate::tasks::library::{Act, Topic};
use crate::tasks::value::Actor;

/// A meaning that lacks only the player's words.
#[derive(Clone, Debug)]
pub struct Blank {
    part: Part,
    slot: &'static str,
    is_number: bool,
}

impl Blank {
    /// The line that has `said` in the blank, if that can stand there.
    pub fn filled(&self, said: &str) -> Option<LiveLine> {
        let value = match words(said).as_slice() {
            [number] if self.is_number && number.is_number() => number.text.clone(),
            _ if self.is_number => return None,
            _ => as_value(said.trim().trim_end_matches(['.', '!', '?']))?,
        };
        let slots = self.part.slots().iter().cloned().chain([(self.slot.into(), value)]);
        let meaning = Part::new(self.part.name.clone(), slots).into();
        Some(LiveLine { meaning, text: as_sentence(said.trim()), wordings: Vec::new(), awaited: true })
    }

    /// Whether a move fills it.
    pub fn is_filled_by(&self, played: &Move) -> bool {
        let agrees = |part: &Part| self.part.slots().iter().all(|slot| part.slots().contains(slot));
        matches!(played.parts(), [part] if part.name == self.part.name && agrees(part))
    }
}

impl Discourse {
    /// The blank that the conversation waits at, if any.
    pub(super) fn blank(&mut self) -> Option<Blank> {
        let focus = self.working_focus()?;
        let task = self[focus].task.clone();
        if self.act(&task) != Some(Act::Propose(Topic::What)) {
            let is_open = self.library.takes_any_words
                && self.suppose(|this| this.explain_words(Actor::User, "", |_, _| false).is_some());
            return is_open.then(|| Blank { part: Part::new("say", []), slot: "line", is_number: false });
        }
        let (class, slot) = (self.subject(&task)?.class, self.slot_in_question(&task)?);
        let is_number = match self.library[class].slots[slot].type_name.as_deref() {
            Some("number") => true,
            Some("string") | None => false,
            Some(_) => return None,
        };
        let is_listed = self.library.header.slots.list(&self.library[class].slots[slot].name).is_some();
        let is_open = !is_listed && !task.argument(2).is_defined() && self.can_do(Actor::User, focus);
        let part = is_open.then(|| self.meaning(&task))?.parts().first()?.clone();
        Some(Blank { part, slot: "value", is_number })
    }
}
