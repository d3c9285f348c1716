//! When the others may make their next move.

use crate::moves::Move;

/// Seconds of quiet after which the others are told that the player lets time pass.
const PATIENCE: f64 = 14.0;
/// How many times in a row they are told so. After that the window rests.
const MOST_WAITS: u8 = 3;

/// What is due.
#[derive(Debug, PartialEq)]
pub enum Cue {
    /// Ask the session for a move.
    Step,
    /// Tell the session that time passes.
    Wait,
    /// Nothing, for this many seconds.
    Later(f64),
    /// Nothing, until the player does something.
    Rest,
}

/// Spaces moves out so that each can be seen or read.
#[derive(Debug, Default)]
pub struct Pace {
    /// The session had no move when last asked.
    drained: bool,
    next_move: f64,
    last_activity: f64,
    waits: u8,
}

impl Pace {
    /// A move has been made. A line that is read aloud takes as long as the voice does.
    pub fn moved(&mut self, played: &Move, by_player: bool, aloud: bool, now: f64) {
        let pause = match &played.say {
            _ if by_player => 0.5,
            Some(line) if !aloud => (0.6 + 0.035 * line.chars().count() as f64).min(4.0),
            _ => 0.5,
        };
        (self.drained, self.next_move, self.last_activity) = (false, now + pause, now);
        if by_player {
            self.waits = 0;
        }
    }

    /// Something is going on that the others should let finish.
    pub fn hold(&mut self, now: f64) {
        (self.next_move, self.last_activity) = (self.next_move.max(now + 0.2), now);
    }

    /// The session has no move to make.
    pub fn drain(&mut self) {
        self.drained = true;
    }

    /// Whether it had none when last asked.
    pub fn is_drained(&self) -> bool {
        self.drained
    }

    /// What to do now. A [`Cue::Wait`] is counted as done.
    pub fn cue(&mut self, now: f64) -> Cue {
        let due = if self.drained { self.last_activity + PATIENCE } else { self.next_move };
        match self.drained {
            true if self.waits >= MOST_WAITS => Cue::Rest,
            _ if now < due => Cue::Later(due - now),
            false => Cue::Step,
            true => {
                (self.drained, self.waits, self.last_activity) = (false, self.waits + 1, now);
                Cue::Wait
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_a_few_times_and_then_rests_until_the_player_moves() {
        let mut pace = Pace::default();
        let mut cue_at = |now| {
            pace.drain();
            pace.cue(now)
        };
        let cues = [1.0, 20.0, 40.0, 60.0, 80.0].map(&mut cue_at);
        assert_eq!(cues, [Cue::Later(PATIENCE - 1.0), Cue::Wait, Cue::Wait, Cue::Wait, Cue::Rest]);
        pace.moved(&Move::line("guest", "hello", None), true, false, 90.0);
        assert_eq!([pace.cue(90.0), pace.cue(91.0)], [Cue::Later(0.5), Cue::Step]);
    }
}
