//! The form that makes a study file, for an experimenter who would rather not write one.

use super::page::{self, section};
use crate::app::{widgets, words::sentence};
use crate::menu::{Condition, Ranker};
use crate::study::{Design, Input, Procedure, Question, StudyError, StudyFile};
use eframe::egui::{self, Ui};
use std::path::Path;

/// The most letters in the consent text or the instructions.
const LONGEST_TEXT: usize = 50_000;
/// The most letters of a study's name that go into its file's name.
const LONGEST_STEM: usize = 50;
/// Parts the choices of a question.
const SEPARATOR: char = ';';

pub struct Form {
    name: String,
    scenario: String,
    procedure: Procedure,
    /// Each with its choices as they are typed.
    questions: Vec<(Question, String)>,
}

impl Form {
    /// Filled in as the paper's study, with a seed of its own.
    pub fn new() -> Result<Self, StudyError> {
        let example = include_bytes!("../../../examples/paper-study.toml");
        let StudyFile { name, mut procedure, .. } = StudyFile::parse("paper-study.toml".as_ref(), example)?;
        procedure.seed = fastrand::u16(..).into();
        let typed = |question: &Question| (question.clone(), question.choices.join(&format!("{SEPARATOR} ")));
        Ok(Self {
            name,
            scenario: String::new(),
            questions: procedure.questions.iter().map(typed).collect(),
            procedure,
        })
    }

    /// Writes the study file into `folder`, or says what stands in the way.
    pub fn save(&self, folder: &Path) -> Result<StudyFile, String> {
        let question = |(question, typed): &(Question, String)| {
            let choices = typed.split(SEPARATOR).map(str::trim).filter(|choice| !choice.is_empty());
            Question { choices: choices.map(String::from).collect(), ..question.clone() }
        };
        let procedure =
            Procedure { questions: self.questions.iter().map(question).collect(), ..self.procedure.clone() };
        let words = self.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(LONGEST_STEM).collect();
        let path = folder.join(if stem.is_empty() { "study" } else { &stem }).with_extension("toml");
        if path.exists() {
            return Err("There is a study of that name already. Give this one another.".into());
        }
        // The file is kept elsewhere, so a folder named from here would not be found from there.
        let scenario = Some(self.scenario.trim()).filter(|typed| !typed.is_empty()).map(std::path::absolute);
        let scenario = scenario.transpose().map_err(|error| sentence(&error))?;
        StudyFile::create(&path, &self.name, scenario.as_deref(), &procedure).map_err(|error| match error {
            // A form has no lines to point at.
            StudyError::Faults(faults) => faults
                .errors()
                .map(|it| sentence(&format!("{}: {}", it.problem, it.fix)))
                .collect::<Vec<_>>()
                .join("\n"),
            other => sentence(&other),
        })
    }

    pub fn show(&mut self, ui: &mut Ui) {
        widgets::aside(ui, "It is filled in as the paper's study. Change what you need.");
        section(ui, "Name, which participants see");
        ui.add(widgets::text_box(&mut self.name, "")).accessible_name("Study name");
        section(ui, "Scenario folder");
        ui.add(widgets::text_box(&mut self.scenario, "Empty for the built-in scenario"))
            .accessible_name("Scenario folder");
        self.design(ui);
        section(ui, "Consent text");
        page::text_area(ui, &mut self.procedure.consent, "Consent text", 4, LONGEST_TEXT);
        section(ui, "Instructions");
        page::text_area(ui, &mut self.procedure.instructions, "Instructions", 4, LONGEST_TEXT);
        self.closing_questions(ui);
    }

    fn design(&mut self, ui: &mut Ui) {
        let Procedure { conditions, design, ranker, engine, seed, flagging, keep_audio, story, .. } =
            &mut self.procedure;
        section(ui, "Conditions");
        ui.horizontal_wrapped(|ui| {
            let was = std::mem::take(conditions);
            conditions.extend(Condition::ALL.into_iter().filter(|condition| {
                let mut ticked = was.contains(condition);
                ui.checkbox(&mut ticked, condition.to_string());
                ticked
            }));
        });
        let designs =
            [(Design::Between, "One condition (between subjects)"), (Design::Within, "All (within subjects)")];
        pick(ui, "Each participant plays", design, designs);
        pick(ui, "Ranker", ranker, [(Ranker::Paper, "The paper's"), (Ranker::Learned, "Learned")]);
        let engines = [
            (Input::Auto, "Whichever is installed"),
            (Input::Vosk, "Vosk"),
            (Input::Whisper, "Whisper"),
            (Input::Keyboard, "Keyboard only"),
        ];
        pick(ui, "Speech engine", engine, engines);
        ui.checkbox(story, "Games are story evenings, steered by the drama manager");
        section(ui, "Recording");
        ui.checkbox(flagging, "Participants tick every option that means what they meant");
        *keep_audio &= *engine != Input::Keyboard;
        ui.add_enabled(
            *engine != Input::Keyboard,
            egui::Checkbox::new(keep_audio, "Ask to keep their voice recordings"),
        );
        section(ui, "Seed of the assignment and the games");
        ui.add(egui::DragValue::new(seed).range(0..=u32::MAX)).accessible_name("Seed");
    }

    fn closing_questions(&mut self, ui: &mut Ui) {
        let (is_within, mut number) = (self.procedure.design == Design::Within, 0);
        self.questions.retain_mut(|(question, choices)| {
            number += 1;
            let name = format!("Closing question {number}");
            section(ui, &name);
            ui.add(widgets::text_box(&mut question.ask, "What to ask")).accessible_name(format!("{name}: words"));
            let hint = "Choices with ; between them, or empty for a typed answer";
            ui.add(widgets::text_box(choices, hint)).accessible_name(format!("{name}: choices"));
            let keep = ui.horizontal(|ui| {
                let removed = ui.button("Remove").accessible_name(format!("Remove question {number}")).clicked();
                if is_within {
                    ui.checkbox(&mut question.each_game, "Ask after every game");
                }
                !removed
            });
            keep.inner
        });
        ui.add_space(10.0);
        if ui.button("Add a closing question").clicked() {
            self.questions.push(Default::default());
        }
    }
}

fn pick<T: PartialEq, const COUNT: usize>(ui: &mut Ui, caption: &str, chosen: &mut T, options: [(T, &str); COUNT]) {
    section(ui, caption);
    ui.horizontal_wrapped(|ui| {
        options.into_iter().for_each(|(value, label)| drop(ui.radio_value(chosen, value, label)))
    });
}
