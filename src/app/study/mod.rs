//! The screens of a study: setting one up, the experimenter's desk, and a participant's visit.

mod desk;
mod form;
mod microphone_check;
mod page;
mod questions;
mod shelf;
mod visit;

pub use shelf::Shelf;

use super::{Equipment, Game, Home, Preferences, Results, WindowError};
use crate::analysis::Filter;
use crate::study::{Cohort, Study};
use desk::{Desk, Request};
use eframe::egui::{self, Ui};
use visit::Visit;

/// An open study: the experimenter's desk, and in its place each participant's visit.
struct StudyScreen {
    study: Study,
    desk: Desk,
    /// With the preferences that they found, which the next participant must find too.
    visit: Option<(Visit, Preferences)>,
    results: Option<Results>,
}

impl StudyScreen {
    fn new(study: Study, can_leave: bool, equipment: &mut Equipment) -> Self {
        equipment.sound.prepare_for_study(study.compiled().clone(), study.recogniser().map(|it| it.engine));
        equipment.dress(study.compiled().header());
        Self { desk: Desk::new(&study, can_leave), study, visit: None, results: None }
    }

    /// True when the experimenter leaves the study.
    fn show(&mut self, ui: &mut Ui, equipment: &mut Equipment) -> bool {
        if let Some((visit, found)) = &mut self.visit {
            if visit.show(ui, &self.study, equipment) {
                let microphone = equipment.preferences.microphone.take();
                equipment.preferences = Preferences { microphone, ..found.clone() };
                self.visit = None;
                self.desk.refresh(&self.study);
            }
            return false;
        }
        if let Some(results) = &mut self.results {
            if results.show(ui) {
                self.results = None;
            }
            return false;
        }
        let visit = match self.desk.show(ui, &self.study) {
            Some(Request::Begin(id)) => Visit::begin(id),
            Some(Request::Resume(id)) => Visit::resume(id),
            Some(Request::Switch(cohort)) => {
                self.study = self.study.for_cohort(cohort);
                self.desk.refresh(&self.study);
                return false;
            }
            Some(Request::Results) => {
                let (roster, study) = (self.study.roster(), Some(self.study.name().into()));
                let filter = Filter { study, pilot: roster.cohort() == Cohort::Pilot, complete: false };
                self.results = Some(Results::new(ui.ctx(), roster.data().path().into(), filter));
                return false;
            }
            Some(Request::Leave) => return true,
            None => return false,
        };
        self.visit = Some((visit, equipment.preferences.clone()));
        false
    }
}

/// The window of `tableside study`.
pub struct StudyWindow {
    equipment: Equipment,
    screen: StudyScreen,
}

impl StudyWindow {
    /// The experimenter's desk for a study.
    pub fn new(ctx: &egui::Context, study: Study, home: Home) -> Result<Self, WindowError> {
        let mut equipment = Equipment::new(ctx, home, Default::default())?;
        Ok(Self { screen: StudyScreen::new(study, false, &mut equipment), equipment })
    }

    /// The game on screen, if a participant is playing one.
    pub fn game(&self) -> Option<&Game> {
        self.screen.visit.as_ref()?.0.game()
    }
}

impl eframe::App for StudyWindow {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.equipment.update(ui);
        self.screen.show(ui, &mut self.equipment);
    }
}
