//! The window of `tableside play`: the start screen, then one game after another.

use super::equipment::{Dialog, Equipment, Home};
use super::game::{Exit, Game, GameOptions};
use super::start::{self, Destination, Readiness};
use super::{Results, Shelf, WindowError, room::Room, sound::Recogniser};
use crate::analysis::Filter;
use crate::compile::Compiled;

use super::{past_choices::PastChoices, words::sentence};
use crate::record::{DataFile, Origin};
use crate::session::{Session, Settings};
use crate::speech::Engine;
use crate::world::World;
use eframe::egui::{self, Ui};

use std::sync::{Arc, mpsc};

/// What to play, and how.
pub struct Launch {
    /// Brings the scenario once it is compiled. If nothing comes, the window closes.
    pub scenario: mpsc::Receiver<Arc<Compiled>>,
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
    Ready(Arc<Compiled>, World, Option<Box<Room>>),
}

/// The whole window.
pub struct Play {
    equipment: Equipment,
    scenario: Scenario,
    settings: Settings,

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
        let Launch { scenario, settings, engine, data, home } = launch;

        let mut equipment = Equipment::new(ctx, home, engine)?;
        if !equipment.preferences.welcomed && equipment.sound.recogniser == Recogniser::Absent {
            equipment.dialog = Some(Dialog::Setup);
        }
        Ok(Self {
            equipment,
            scenario: Scenario::Compiling(scenario),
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
                self.equipment.past_choices = Some(PastChoices::new(self.data.clone(), compiled.header().name.clone()));
                let world = World::new(compiled.material().rules.clone());
                let room =
                    world.rules().is_physical().then(|| Room::new(&world, compiled.header(), &self.equipment.art));
                Scenario::Ready(compiled, world, room.map(Box::new))
            }

            Err(mpsc::TryRecvError::Disconnected) => return ctx.send_viewport_cmd(egui::ViewportCommand::Close),
            Err(mpsc::TryRecvError::Empty) => {
                return ctx.request_repaint_after_secs(if ctx.time() < 2.0 { 0.05 } else { 0.5 });
            }
        };
    }

    fn begin(&mut self) {
        let Scenario::Ready(compiled, ..) = &self.scenario else { return };
        let mut session = Session::new(compiled.clone(), self.settings.clone());
        self.notice = session.record_to(&self.data, Origin::default()).err().as_ref().map(sentence);
        self.settings.seed = self.settings.seed.wrapping_add(1);
        self.game = self.notice.is_none().then(|| Game::new(session, GameOptions::default(), &self.equipment));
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
            }
            return;
        }
        let exit = match &mut self.game {
            Some(game) => game.show(ui, &mut self.equipment),
            None => {
                let readiness = match &mut self.scenario {
                    Scenario::Compiling(_) => Readiness::Loading,

                    Scenario::Ready(compiled, world, room) => {
                        Readiness::Ready { header: compiled.header(), world, room: room.as_deref_mut() }
                    }
                };
                start::show(ui, readiness, self.notice.as_deref(), &mut self.equipment).map(|destination| {
                    match destination {
                        Destination::Game => Exit::Again,
                        Destination::Results => {
                            self.results = Some(Results::new(ui.ctx(), self.data.path().into(), Filter::default()));
                            Exit::Done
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
                self.begin();
            }
            ui.memory_mut(egui::Memory::stop_text_input);
            ui.ctx().request_repaint();
        }
    }
}
