//! Studies from the start screen: pick one, open a file, or set one up.

use super::StudyScreen;
use super::form::Form;
use super::page::{self, Page, Pressed, Task};
use crate::app::{Equipment, widgets, words::sentence};
use crate::study::{Cohort, Recogniser, Study, StudyError, StudyFile};
use eframe::egui::{Key, Ui};
use std::path::{Path, PathBuf};

/// The studies in one folder, and whichever is being set up or run.
pub struct Shelf {
    folder: PathBuf,
    /// Each study's name and file.
    studies: Vec<(String, PathBuf)>,
    typed_path: String,
    form: Option<Form>,
    opening: Option<Task<Result<Study, StudyError>>>,
    open: Option<StudyScreen>,
    trouble: Option<String>,
}

impl Shelf {
    /// Lists the study files in `folder`, where new ones are saved too.
    pub fn new(folder: PathBuf) -> Self {
        let studies = studies_in(&folder);
        Self { folder, studies, typed_path: String::new(), form: None, opening: None, open: None, trouble: None }
    }

    /// Shows one frame, after [`Equipment::update`]; true when the experimenter goes back to the start screen.
    pub fn show(&mut self, ui: &mut Ui, equipment: &mut Equipment) -> bool {
        match Task::finished(&mut self.opening) {
            Some(Ok(study)) => self.open = Some(StudyScreen::new(study, true, equipment)),
            Some(Err(error @ StudyError::NoEngine(..))) => {
                self.trouble = Some(format!("{} Or use Set up speech on the start screen.", sentence(&error)));
            }
            Some(Err(error)) => self.trouble = Some(sentence(&error)),
            None => {}
        }
        if let Some(screen) = &mut self.open {
            if screen.show(ui, equipment) {
                self.open = None;
            }
        } else if self.opening.is_some() {
            let page = Page { context: "Studies", title: "Opening the study", ..Page::default() };
            page.show(ui, |ui| drop(ui.label("Getting the scenario ready. The first time takes a little longer.")));
        } else if self.form.is_some() {
            self.fill_in(ui, equipment);
        } else {
            return self.browse(ui, equipment);
        }
        false
    }

    fn browse(&mut self, ui: &Ui, equipment: &Equipment) -> bool {
        let mut picked = None;
        let (forward, back) = (Some(("Set up a new study", true)), Some("Start screen"));
        let page =
            Page { context: "For the experimenter", title: "Studies", trouble: self.trouble.as_deref(), forward, back };
        let pressed = page.show(ui, |ui| {
            ui.label("Run participants under different conditions, and compare how well the menu serves them.");
            if !self.studies.is_empty() {
                page::section(ui, "Set up on this computer");
            }
            for (name, path) in &self.studies {
                if widgets::row(ui, None, name, true).clicked() {
                    picked = Some(path.clone());
                }
            }
            page::section(ui, "Open a study file");
            let (mut clicked, mut entered) = (false, false);
            let field = |ui: &mut Ui| {
                let field = ui.add(widgets::text_box(&mut self.typed_path, "Its path")).accessible_name("Study file");
                entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            };
            widgets::split(ui, 42.0, |ui| clicked = page::button(ui, "Open"), field);
            // Windows puts quotes round a path that is copied.
            let typed = self.typed_path.trim().trim_matches('"');
            if (clicked || entered) && !typed.is_empty() {
                picked = Some(typed.into());
            }
            widgets::aside(ui, format!("New studies are saved in {}", self.folder.display()));
        });
        if pressed == Some(Pressed::Forward) {
            self.trouble = Form::new().map(|form| self.form = Some(form)).err().as_ref().map(sentence);
        } else if let Some(path) = picked {
            self.start_opening(ui, equipment, move || StudyFile::read(&path));
        }
        pressed == Some(Pressed::Back)
    }

    fn fill_in(&mut self, ui: &Ui, equipment: &Equipment) {
        let Some(form) = &mut self.form else { return };
        let (forward, back) = (Some(("Save and open", true)), Some("Cancel"));
        let page = Page { context: "Studies", title: "A new study", trouble: self.trouble.as_deref(), forward, back };
        match page
            .show(ui, |ui| form.show(ui))
            .map(|pressed| (pressed == Pressed::Forward).then(|| form.save(&self.folder)))
        {
            Some(Some(Ok(file))) => {
                (self.form, self.studies) = (None, studies_in(&self.folder));
                self.start_opening(ui, equipment, move || Ok(file));
            }
            Some(Some(Err(trouble))) => self.trouble = Some(trouble),
            Some(None) => (self.form, self.trouble) = (None, None),
            None => {}
        }
    }

    fn start_opening(
        &mut self,
        ui: &Ui,
        equipment: &Equipment,
        read: impl FnOnce() -> Result<StudyFile, StudyError> + Send + 'static,
    ) {
        let models = equipment.sound.store.clone();
        let open =
            move || read().and_then(|file| Study::open(&file, Cohort::People, Recogniser::find(&file, &models)?));
        (self.opening, self.trouble) = (Some(Task::start(ui.ctx(), open)), None);
    }
}

/// One with faults is listed under its file's name, and opening it tells what they are.
fn studies_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let named = |path: PathBuf| {
        let file_name = |_| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (StudyFile::read(&path).map_or_else(file_name, |file| file.name), path)
    };
    let mut studies: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "toml")).map(named).collect();
    studies.sort();
    studies
}
