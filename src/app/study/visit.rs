//! One participant's way through a study, from consent to thanks.

use super::microphone_check::MicrophoneCheck;
use super::page::{Page, Pressed};
use super::questions;
use crate::app::{Equipment, Exit, Game, GameOptions, words::sentence};
use crate::study::{Cohort, Next, Participant, Question, Study, StudyError};
use eframe::egui::Ui;

enum Screen {
    Consent {
        agreed: bool,
    },
    Instructions,
    MicrophoneCheck(MicrophoneCheck),
    Game(Box<Game>),
    /// They have left a game before its end.
    Paused,
    /// Between two games, with words on how far they are.
    Interval(String),
    Questions(Participant, Vec<(Question, String)>),
    Thanks,
}

/// A participant at the computer. Nothing of theirs is kept until their first game begins.
pub struct Visit {
    id: String,
    is_enrolled: bool,
    agrees_to_audio: bool,
    screen: Screen,
    trouble: Option<String>,
}

impl Visit {
    /// For a newcomer.
    pub fn begin(id: String) -> Self {
        Self {
            id,
            is_enrolled: false,
            agrees_to_audio: false,
            screen: Screen::Consent { agreed: false },
            trouble: None,
        }
    }

    /// For somebody who was interrupted, and has consented already.
    pub fn resume(id: String) -> Self {
        Self { is_enrolled: true, screen: Screen::Instructions, ..Self::begin(id) }
    }

    pub fn game(&self) -> Option<&Game> {
        if let Screen::Game(game) = &self.screen { Some(game) } else { None }
    }

    /// Shows one frame; true once the computer goes back to the experimenter.
    pub fn show(&mut self, ui: &mut Ui, study: &Study, equipment: &mut Equipment) -> bool {
        let moved_on = match self.show_screen(ui, study, equipment) {
            None => return false,
            Some(Pressed::Back) => return true,
            Some(Pressed::Forward) => self.following(study, equipment),
        };
        // After a failure the screen stays, with all that was entered, to be tried again.
        self.trouble = moved_on.map(|screen| self.screen = screen).err().as_ref().map(sentence);
        if self.trouble.is_some() && self.game().is_some() {
            self.screen = Screen::Paused;
        }
        ui.memory_mut(eframe::egui::Memory::stop_text_input);
        false
    }

    fn show_screen(&mut self, ui: &mut Ui, study: &Study, equipment: &mut Equipment) -> Option<Pressed> {
        let procedure = study.procedure();
        let page = |title, forward, back| Page {
            context: study.name(),
            title,
            trouble: self.trouble.as_deref(),
            forward,
            back,
        };
        let say = |text: &'static str| move |ui: &mut Ui| drop(ui.label(text));
        match &mut self.screen {
            Screen::Consent { agreed } => {
                page("Taking part", Some(("Continue", *agreed)), Some("I do not want to take part")).show(ui, |ui| {
                    ui.label(&procedure.consent);
                    ui.add_space(10.0);
                    ui.checkbox(agreed, "I have read this, and agree to take part");
                    if procedure.keep_audio {
                        ui.checkbox(&mut self.agrees_to_audio, "Recordings of my voice may be kept (optional)");
                    }
                })
            }
            Screen::Instructions => page("What to do", Some(("Continue", true)), Some("Stop"))
                .show(ui, |ui| drop(ui.label(&procedure.instructions))),
            Screen::MicrophoneCheck(check) => {
                // A rehearsal may be on a computer with no microphone.
                let may_go_on = check.has_passed() || study.roster().cohort() == Cohort::Pilot;
                let page = page("Check the microphone", Some(("Continue", may_go_on)), Some("Stop"));
                check.show(ui, &page, equipment)
            }
            Screen::Game(game) => game.show(ui, equipment).map(|_| Pressed::Forward),
            Screen::Paused => page("Paused", Some(("Go on", true)), Some("Stop"))
                .show(ui, say("You can go on where you left off. If you want to stop, please tell the experimenter.")),
            Screen::Interval(progress) => {
                page("A short break", Some(("Continue", true)), Some("Stop")).show(ui, |ui| drop(ui.label(&*progress)))
            }
            Screen::Questions(_, answers) => page("A few questions", Some(("Send answers", true)), Some("Stop"))
                .show(ui, |ui| questions::show(ui, answers)),
            Screen::Thanks => page("Thank you", None, Some("For the experimenter"))
                .show(ui, say("That is all. Please tell the experimenter that you have finished.")),
        }
    }

    /// Keeps what the screen has gathered, and gives the one after it.
    fn following(&mut self, study: &Study, equipment: &Equipment) -> Result<Screen, StudyError> {
        match &self.screen {
            Screen::Consent { .. } => return Ok(Screen::Instructions),
            Screen::Instructions if study.recogniser().is_some() => {
                return Ok(Screen::MicrophoneCheck(MicrophoneCheck::default()));
            }
            Screen::Questions(participant, answers) => {
                study.answer(participant, &answers.iter().map(|(_, answer)| answer.clone()).collect::<Vec<_>>())?;
            }
            _ if !self.is_enrolled => {
                study.enrol(&self.id, self.agrees_to_audio)?;
                self.is_enrolled = true;
            }
            _ => {}
        }
        let participant = study.roster().participant(&self.id)?;
        let games = participant.enrolment.conditions.len();
        Ok(match (&self.screen, &participant.next) {
            (Screen::Game(_), Next::Game { begun: Some(_), .. }) => Screen::Paused,
            (Screen::Game(_) | Screen::Questions(..), Next::Game { position, .. }) => {
                Screen::Interval(format!("Game {position} of {games} is next. Continue when you are ready."))
            }
            (_, Next::Game { .. }) => {
                let options = GameOptions {
                    // They would put words in the mouths of those whose words are being studied.
                    completions: false,
                    inspector: false,
                    flagging: study.procedure().flagging,
                    auto_select: false,
                    keep_audio: participant.enrolment.keeps_audio,
                    exits: vec![(Exit::Done, "Leave the game".into())],
                    may_leave_early: true,
                };
                Screen::Game(Box::new(Game::new(study.game(&participant)?, options, equipment)))
            }
            (_, Next::Questions { questions, .. }) => {
                let unanswered = questions.iter().map(|question| (question.clone(), String::new())).collect();
                Screen::Questions(participant, unanswered)
            }
            (_, Next::Finished | Next::Incomplete) => Screen::Thanks,
        })
    }
}
