//! The experimenter's screen. A participant may catch sight of it, so it names no condition.

use super::page::{self, Page, Pressed, Task};
use crate::app::{theme::bold, widgets, words::sentence};
use crate::study::{Cohort, Participant, Study, StudyError, head_count, pilot};
use eframe::egui::{Key, Label, RichText, Ui};

/// What the experimenter asks for that takes the desk off the screen, or changes its cohort.
pub enum Request {
    Begin(String),
    Resume(String),
    Switch(Cohort),
    Results,
    Leave,
}

/// What cannot be undone, and so is asked about first.
#[derive(Clone, Copy)]
enum Removal {
    Incomplete,
    Withdrawal,
}

#[derive(Default)]
pub struct Desk {
    can_leave: bool,
    id: String,
    participants: Vec<Participant>,
    asking: Option<(Removal, String)>,
    piloting: Option<Task<Result<Vec<Participant>, StudyError>>>,
    trouble: Option<String>,
}

impl Desk {
    pub fn new(study: &Study, can_leave: bool) -> Self {
        let mut desk = Self { can_leave, ..Self::default() };
        desk.refresh(study);
        desk
    }

    /// Reads the roster again, and suggests the next id.
    pub fn refresh(&mut self, study: &Study) {
        let read = study.roster().participants().and_then(|all| Ok((all, study.roster().next_id()?)));
        self.trouble = read.as_ref().err().map(sentence);
        (self.participants, self.id) = read.unwrap_or_default();
    }

    pub fn show(&mut self, ui: &Ui, study: &Study) -> Option<Request> {
        if let Some(outcome) = Task::finished(&mut self.piloting) {
            self.report(outcome.map(drop), study);
        }
        if self.piloting.is_some() {
            let page = Page { context: study.name(), title: "Running the pilot", ..Page::default() };
            page.show(ui, |ui| drop(ui.label("Simulated participants are going through the study.")));
            return None;
        }
        if let Some((removal, id)) = self.asking.clone() {
            self.confirm(ui, study, removal, &id);
            return None;
        }
        let (trouble, mut request) = (self.trouble.clone(), None);
        let back = self.can_leave.then_some("Close the study");
        let page = Page {
            context: "For the experimenter",
            title: study.name(),
            trouble: trouble.as_deref(),
            forward: Some(("Results", !self.participants.is_empty())),
            back,
        };
        let pressed = page.show(ui, |ui| {
            let (switch, begin) = (cohort_switch(ui, study), self.newcomer(ui, study));
            request = switch.or(begin).or(self.roster(ui, study));
        });
        request
            .inspect(|_| ui.ctx().request_repaint())
            .or(pressed.map(|pressed| if pressed == Pressed::Back { Request::Leave } else { Request::Results }))
    }

    fn newcomer(&mut self, ui: &mut Ui, study: &Study) -> Option<Request> {
        page::section(ui, "Next participant's id");
        let (mut clicked, mut entered) = (false, false);
        let field = |ui: &mut Ui| {
            let field = ui.add(widgets::text_box(&mut self.id, "An id, not a name")).accessible_name("Participant id");
            entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        };
        widgets::split(ui, 42.0, |ui| clicked = widgets::main_button(ui, "Begin").clicked(), field);
        widgets::aside(ui, "Press Begin, then hand the computer over.");
        let checked = (clicked || entered).then(|| study.roster().check_id(self.id.trim()))?;
        self.trouble = checked.as_ref().err().map(sentence);
        checked.ok().map(|()| Request::Begin(self.id.trim().into()))
    }

    fn roster(&mut self, ui: &mut Ui, study: &Study) -> Option<Request> {
        let mut request = None;
        page::section(ui, &head_count(&self.participants));
        for participant in self.participants.iter().rev() {
            let id = &participant.enrolment.id;
            let pressed = |ui: &mut Ui, verb: &str| ui.button(verb).accessible_name(format!("{verb} {id}")).clicked();
            let buttons = |ui: &mut Ui| {
                if pressed(ui, "Withdraw") {
                    self.asking = Some((Removal::Withdrawal, id.clone()));
                }
                if participant.can_resume() && pressed(ui, "Mark incomplete") {
                    self.asking = Some((Removal::Incomplete, id.clone()));
                }
                if participant.can_resume() && pressed(ui, "Resume") {
                    request = Some(Request::Resume(id.clone()));
                }
            };
            widgets::split(ui, 32.0, buttons, |ui| {
                widgets::clipped(ui, id, bold(15.0));
                ui.add(Label::new(RichText::new(participant.state()).weak()).truncate());
            });
        }
        ui.add_space(6.0);
        if study.roster().cohort() == Cohort::Pilot {
            let replacing = if self.participants.is_empty() { "" } else { " in place of these" };
            if page::button(ui, &format!("Simulate {} participants{replacing}", pilot::USUAL_SIZE)) {
                let study = study.clone();
                self.piloting = Some(Task::start(ui.ctx(), move || pilot::run(&study, pilot::USUAL_SIZE)));
            }
        }
        widgets::aside(ui, format!("Recorded in {}", study.roster().data().path().display()));
        request
    }

    fn confirm(&mut self, ui: &Ui, study: &Study, removal: Removal, id: &str) {
        let (title, consequence, verb) = match removal {
            Removal::Incomplete => (
                format!("Mark {id} incomplete?"),
                "What they did is kept, but they can no longer be resumed.",
                "Mark incomplete",
            ),
            Removal::Withdrawal => (
                format!("Withdraw {id}?"),
                "All of their turns, answers and recordings are deleted for good, and the next participant takes their \
                 place. Delete any earlier copy or export of the data file yourself.",
                "Delete for good",
            ),
        };
        let page = Page {
            context: study.name(),
            title: &title,
            trouble: None,
            forward: Some((verb, true)),
            back: Some("Cancel"),
        };
        let Some(pressed) = page.show(ui, |ui| drop(ui.label(consequence))) else { return };
        self.asking = None;
        match (pressed, removal) {
            (Pressed::Back, _) => {}
            (_, Removal::Incomplete) => self.report(study.roster().mark_incomplete(id), study),
            (_, Removal::Withdrawal) => self.report(study.roster().withdraw(id), study),
        }
    }

    fn report(&mut self, outcome: Result<(), StudyError>, study: &Study) {
        self.refresh(study);
        self.trouble = outcome.err().as_ref().map(sentence).or(self.trouble.take());
    }
}

fn cohort_switch(ui: &mut Ui, study: &Study) -> Option<Request> {
    let (before, mut cohort) = (study.roster().cohort(), study.roster().cohort());
    ui.horizontal_wrapped(|ui| {
        ui.radio_value(&mut cohort, Cohort::People, "Real participants");
        ui.radio_value(&mut cohort, Cohort::Pilot, "Pilot");
    });
    widgets::aside(
        ui,
        match before {
            Cohort::People => "The study's settings are frozen once the first of them begins to play.",
            Cohort::Pilot => {
                "Go through the study yourself, or simulate it. None of this is counted with real participants."
            }
        },
    );
    (cohort != before).then_some(Request::Switch(cohort))
}
