//! Cuts a stream of sound into utterances. It keeps time by counting frames, so tests need no clock.

use std::collections::VecDeque;

use earshot::Detector;

use super::Mode;
use crate::speech::{SAMPLE_RATE, audio};

/// The voice detector's frame, 16 ms.
const FRAME: usize = 256;

const fn frames(milliseconds: usize) -> usize {
    milliseconds * SAMPLE_RATE as usize / 1000 / FRAME
}

/// The detector's score that starts an utterance, which clatter seldom reaches, and the one that keeps it going.
const SURE_VOICE: f32 = 0.7;
const LIKELY_VOICE: f32 = 0.5;
/// People start to speak as they press, and the detector needs a syllable to be sure.
const PRE_ROLL: usize = frames(480);
/// The last sound is still on its way when the button comes up.
const POST_ROLL: usize = frames(160);
/// A shorter press is a slip.
const SHORTEST_PRESS: usize = frames(130);
/// This much voice without a break starts an utterance.
const ONSET: usize = frames(100);
/// After this much quiet the utterance is probably over, and decoding starts.
const PAUSE: usize = frames(260);
/// After this much it is over.
const CLOSING_PAUSE: usize = frames(800);
/// The room and the sound system still carry the NPC's voice after she stops.
const ECHO: usize = frames(250);
const LONG_SILENCE: usize = frames(4000);
const LONGEST: usize = frames(audio::MAX_SECONDS as usize * 1000);

/// A step in the making of an utterance.
#[derive(Debug, PartialEq)]
pub(super) enum Cut {
    Start,
    Sound(Vec<f32>),
    /// There may be no more sound, so it is worth decoding what there is.
    Pause,
    End(Ending),
    /// Nothing at all is arriving, although speech is expected.
    Silence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ending {
    /// False for a slip or a cancelled utterance.
    pub wanted: bool,
    /// The player pressed the button, so this is a turn even if it has no words.
    pub pressed: bool,
    /// Part of the speech is missing.
    pub broken: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle { voiced: usize },
    Held { frames: usize },
    Released { left: usize },
    Speaking { quiet: usize },
}

const IDLE: State = State::Idle { voiced: 0 };

pub(super) struct Segmenter {
    mode: Mode,
    state: State,
    detector: Box<Detector>,
    unframed: Vec<f32>,
    /// Sound that is not part of an utterance yet: the pre-roll, or a pause that may be the closing one.
    held_back: VecDeque<f32>,
    /// Frames in the current utterance.
    length: usize,
    broken: bool,
    /// Frames still to ignore; endless while muted.
    deaf: usize,
    /// Frames of dead silence since speech became expected; None once there was sound or that was reported.
    dead: Option<usize>,
    cuts: Vec<Cut>,
}

impl Segmenter {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            state: IDLE,
            detector: Detector::default_boxed(),
            unframed: Vec::new(),
            held_back: VecDeque::new(),
            length: 0,
            broken: false,
            deaf: 0,
            dead: Some(0),
            cuts: Vec::new(),
        }
    }

    pub fn take_cuts(&mut self) -> Vec<Cut> {
        std::mem::take(&mut self.cuts)
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
    }

    pub fn set_muted(&mut self, muted: bool) {
        self.deaf = if muted { usize::MAX } else { self.deaf.min(ECHO) };
    }

    pub fn press(&mut self) {
        let frames = match self.state {
            State::Held { .. } => return,
            State::Idle { .. } => {
                self.start();
                self.dead = Some(0);
                0
            }
            State::Released { .. } | State::Speaking { .. } => SHORTEST_PRESS,
        };
        self.state = State::Held { frames };
    }

    /// Without a working microphone there is no post-roll to wait for.
    pub fn release(&mut self, more_is_coming: bool) {
        match self.state {
            State::Held { frames } if frames < SHORTEST_PRESS => self.end(false),
            State::Held { .. } if more_is_coming => self.state = State::Released { left: POST_ROLL },
            State::Held { .. } => self.end(true),
            _ => {}
        }
    }

    pub fn cancel(&mut self) {
        if !matches!(self.state, State::Idle { .. }) {
            self.end(false);
        }
    }

    /// The stream broke. While the button is held the utterance stays open, in case the microphone comes back.
    pub fn interrupt(&mut self) {
        self.broken = true;
        if matches!(self.state, State::Released { .. } | State::Speaking { .. }) {
            self.end(true);
        }
        self.unframed.clear();
        self.held_back.clear();
        self.dead = Some(0);
    }

    pub fn push(&mut self, samples: &[f32]) {
        let mut unframed = std::mem::take(&mut self.unframed);
        unframed.extend(samples);
        let (frames, rest) = unframed.as_chunks::<FRAME>();
        for frame in frames {
            let listens = self.deaf == 0 && self.mode == Mode::HandsFree;
            let threshold = if matches!(self.state, State::Idle { .. }) { SURE_VOICE } else { LIKELY_VOICE };
            let is_voiced = listens && self.detector.predict_f32(frame) >= threshold;
            self.step(frame, is_voiced);
        }
        self.unframed = rest.to_vec();
    }

    fn step(&mut self, frame: &[f32; FRAME], is_voiced: bool) {
        self.watch_for_silence(frame);
        self.held_back.extend(frame);
        self.length += 1;
        match self.state {
            State::Idle { .. } if self.deaf > 0 => {
                self.held_back.clear();
                self.state = IDLE;
            }
            State::Idle { voiced } => {
                self.held_back.drain(..self.held_back.len().saturating_sub(PRE_ROLL * FRAME));
                self.state = State::Idle { voiced: if is_voiced { voiced + 1 } else { 0 } };
                if self.state == (State::Idle { voiced: ONSET }) {
                    self.start();
                    self.state = State::Speaking { quiet: 0 };
                }
            }
            State::Held { frames } => {
                self.pass_sound();
                self.state = State::Held { frames: frames + 1 };
            }
            State::Released { left } => {
                self.pass_sound();
                if left > 1 { self.state = State::Released { left: left - 1 } } else { self.end(true) }
            }
            State::Speaking { quiet } => self.step_speaking(if is_voiced { 0 } else { quiet + 1 }),
        }
        self.deaf = self.deaf.saturating_sub(1);
        if self.length >= LONGEST && !matches!(self.state, State::Idle { .. }) {
            self.broken = true;
            self.end(true);
        }
    }

    fn step_speaking(&mut self, quiet: usize) {
        self.state = State::Speaking { quiet };
        if quiet <= PAUSE {
            self.pass_sound();
        }
        match quiet {
            PAUSE => self.cuts.push(Cut::Pause),
            CLOSING_PAUSE => self.end(true),
            _ => {}
        }
    }

    /// Headsets with a noise gate are dead silent between sentences, so one sound ends the watch.
    fn watch_for_silence(&mut self, frame: &[f32]) {
        let is_expected = self.mode == Mode::HandsFree || matches!(self.state, State::Held { .. });
        let is_dead = audio::peak(frame) < audio::SILENT_PEAK / 10.0;
        self.dead = self.dead.filter(|_| is_dead).map(|dead| dead + usize::from(is_expected));
        if self.dead.take_if(|dead| *dead >= LONG_SILENCE).is_some() {
            self.cuts.push(Cut::Silence);
        }
    }

    fn start(&mut self) {
        (self.length, self.broken) = (self.held_back.len() / FRAME, false);
        self.cuts.push(Cut::Start);
        self.pass_sound();
    }

    fn pass_sound(&mut self) {
        match self.cuts.last_mut() {
            Some(Cut::Sound(sound)) => sound.extend(self.held_back.drain(..)),
            _ => self.cuts.push(Cut::Sound(self.held_back.drain(..).collect())),
        }
    }

    fn end(&mut self, wanted: bool) {
        let pressed = !matches!(self.state, State::Speaking { .. });
        self.cuts.push(Cut::End(Ending { wanted, pressed, broken: self.broken }));
        self.state = IDLE;
    }
}

#[cfg(test)]
mod tests;
