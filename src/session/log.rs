//! A game as a log, from which a corpus can start.

use super::Session;
use crate::grammar::LogicalForm;
use crate::moves::{Meaning, Move, Name};
use crate::scenario::{Log, Row};
use crate::tasks;
use smol_str::ToSmolStr;

impl Session {
    /// Every move so far. One that served a task has that goal as its event, and the goal above as its parent.
    pub fn log(&self, name: impl Into<Name>) -> Log {
        let row = |(position, played): (usize, &Move)| {
            let served = self.tasks().and_then(|tasks| tasks.served(position));
            Row {
                played: Move {
                    meaning: played.meaning.as_ref().and_then(|it| self.for_a_corpus(it)),
                    ..played.clone()
                },
                event: served.map(|it| it.event.to_smolstr()),
                within: served.and_then(|it| Some(it.within.as_ref()?.to_smolstr())),
                imitate: true,
                ..Row::default()
            }
        };
        Log { name: name.into(), file: Name::default(), rows: self.history().iter().enumerate().map(row).collect() }
    }

    /// A corpus cannot word a logical form or a task's ids, so the first is left out and the second made a plain name.
    fn for_a_corpus(&self, meaning: &Meaning) -> Option<Meaning> {
        let script = &self.compiled.material().script;
        if script.grammar.is_some() && meaning.parts().iter().any(|part| LogicalForm::from_part(part).is_some()) {
            return None;
        }
        Some(if script.tasks.is_some() { tasks::as_logged(meaning) } else { meaning.clone() })
    }
}
