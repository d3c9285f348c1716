//! A game as a log, from which a corpus can start.

use super::Session;
use crate::moves::{Move, Name};
use crate::scenario::{Log, Row};
use smol_str::ToSmolStr;

impl Session {
    /// Every move so far. One that served a task has that goal as its event, and the goal above as its parent.
    pub fn log(&self, name: impl Into<Name>) -> Log {
        let row = |(position, played): (usize, &Move)| {
            let served = self.tasks().and_then(|tasks| tasks.served(position));
            Row {
                played: played.clone(),
                event: served.map(|it| it.event.to_smolstr()),
                within: served.and_then(|it| Some(it.within.as_ref()?.to_smolstr())),
                imitate: true,
                ..Row::default()
            }
        };
        Log { name: name.into(), file: Name::default(), rows: self.history().iter().enumerate().map(row).collect() }
    }
}
