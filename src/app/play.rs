//! The window of `tableside play`: the start screen, then one game after another.

use super::equipment::{Dialog, Equipment, Home};
use super::game::{Exit, Game, GameOptions};
use super::start::{self, Destination, Readiness};
use super::{Results, Shelf, WindowError, room::Room, save_slot::SaveSlot, sound::Recogniser};
use crate::analysis::Filter;
use crate::compile::Compiled;

use super::{past_choices::PastChoices, words::sentence};
use crate::record::{DataFile, Origin};
use crate::session::{Session, Settings};
use crate::speech::Engine;
use crate::world::World;
use eframe::egui::{self, Ui};

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

/// What to play, and how.
pub struct Launch {
    /// Brings the scenario once it is compiled. If nothing comes, the window closes.
    pub scenario: mpsc::Receiver<Arc<Compiled>>,
    /// The scenario's folder, to whose logs a game may be added; `None` for the built-in one.
    pub folder: Option<PathBuf>,
    /// The first game's settings. Each later game takes the next seed.
    pub settings: Settings,
    /// The recogniser.
    pub engine: Engine,

    /// Where games are recorded.
    pub data: DataFile,
    /// The player's settings and models.
    pub home: Home,
}

enum Scenario {
    Compiling(mpsc::Receiver<Arc<Compiled>>),
    /// With the room as a game begins, to show behind the start screen.
    Ready(Arc<Compiled>, World, Option<Box<Room>>, SaveSlot),
}

/// The whole window.
pub struct Play {
    equipment: Equipment,
    scenario: Scenario,
    folder: Option<PathBuf>,
    settings: Settings,
    /// Whether the next game is a story evening.
    story: bool,

    data: DataFile,
    game: Option<Game>,
    studies: Option<Shelf>,
    results: Option<Results>,
    /// Why a game could not be started.
    notice: Option<String>,
}

impl Play {
    /// The start screen, under the card that sets up speech if this is the first run.
    pub fn new(ctx: &egui::Context, launch: Launch) -> Result<Self, WindowError> {
        let Launch { scenario, folder, settings, engine, data, home } = launch;

        let mut equipment = Equipment::new(ctx, home, engine)?;
        if !equipment.preferences.welcomed && equipment.sound.recogniser == Recogniser::Absent {
            equipment.dialog = Some(Dialog::Setup);
        }
        Ok(Self {
            equipment,
            scenario: Scenario::Compiling(scenario),
            folder,
            story: settings.story,
            settings,
            data,
            game: None,
            studies: None,
            results: None,
            notice: None,
        })
    }

    /// The game on screen, if one has been started.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    fn receive_scenario(&mut self, ctx: &egui::Context) {
        let Scenario::Compiling(receiver) = &self.scenario else { return };
        self.scenario = match receiver.try_recv() {
            Ok(compiled) => {
                self.equipment.sound.prepare(compiled.clone());
                self.equipment.dress(compiled.header());
                self.equipment.past_choices = Some(PastChoices::new(self.data.clone(), compiled.header().name.clone()));
                let world = World::new(compiled.material().rules.clone());
                let room = world.rules().has_room().then(|| Room::new(&world, compiled.header(), &self.equipment.art));
                let slot = SaveSlot::new(&self.data, &compiled.header().name);
                Scenario::Ready(compiled, world, room.map(Box::new), slot)
            }

            Err(mpsc::TryRecvError::Disconnected) => return ctx.send_viewport_cmd(egui::ViewportCommand::Close),
            Err(mpsc::TryRecvError::Empty) => {
                return ctx.request_repaint_after_secs(if ctx.time() < 2.0 { 0.05 } else { 0.5 });
            }
        };
    }

    fn begin(&mut self, from_save: bool) {
        let Scenario::Ready(compiled, .., slot) = &mut self.scenario else { return };
        let session = if from_save {
            slot.load(compiled, &self.data)
        } else {
            let mut session = Session::new(compiled.clone(), Settings { story: self.story, ..self.settings.clone() });
            self.settings.seed = self.settings.seed.wrapping_add(1);
            let recorded =
                session.settings().check(compiled).and_then(|()| session.record_to(&self.data, Origin::default()));
            recorded.map(|()| session).map_err(|error| sentence(&error))
        };
        let show = |session| {
            Game::new(session, GameOptions::default(), &self.equipment)
                .saving_to(slot.path().into())
                .logging_to(self.folder.clone())
        };
        self.story = session.as_ref().is_ok_and(|session| session.settings().story);
        self.notice = session.as_ref().err().cloned();
        self.game = session.ok().map(show);
    }
}

impl eframe::App for Play {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.receive_scenario(ui.ctx());
        self.equipment.update(ui);
        if self.results.is_some() {
            self.results.take_if(|results| results.show(ui));
            return;
        }
        if let (Some(studies), Scenario::Ready(compiled, ..)) = (&mut self.studies, &self.scenario) {
            if studies.show(ui, &mut self.equipment) {
                self.studies = None;
                self.equipment.sound.prepare(compiled.clone());
                self.equipment.dress(compiled.header());
            }
            return;
        }
        let mut from_save = false;
        let exit = match &mut self.game {
            Some(game) => game.show(ui, &mut self.equipment),
            None => {
                let readiness = match &mut self.scenario {
                    Scenario::Compiling(_) => Readiness::Loading,

                    Scenario::Ready(compiled, world, room, slot) => {
                        let (story, has_save) = (compiled.material().script.story.as_deref(), slot.path().is_file());
                        Readiness::Ready {
                            header: compiled.header(),
                            world,
                            room: room.as_deref_mut(),
                            story,
                            has_save,
                        }
                    }
                };
                start::show(ui, readiness, self.notice.as_deref(), &mut self.equipment).map(|destination| {
                    match destination {
                        Destination::Game | Destination::StoryEvening => {
                            self.story = self.settings.story || matches!(destination, Destination::StoryEvening);
                            Exit::Again
                        }
                        Destination::Results => {
                            self.results = Some(Results::new(ui.ctx(), self.data.path().into(), Filter::default()));
                            Exit::Done
                        }
                        Destination::SavedGame => {
                            from_save = true;
                            Exit::Again
                        }
                        Destination::Studies => {
                            self.studies = Some(Shelf::new(crate::folders::data().join("studies")));
                            Exit::Done
                        }
                    }
                })
            }
        };
        if let Some(exit) = exit {
            self.game = None;
            if exit == Exit::Again {
                self.begin(from_save);
            }
            ui.memory_mut(egui::Memory::stop_text_input);
            ui.ctx().request_repaint();
        }
    }
}
