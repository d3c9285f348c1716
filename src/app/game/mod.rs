//! The screen on which a [`Session`] is played.

mod actions;
mod completions;
mod inspector;
mod intent;
mod layout;
mod logbook;
mod options;
mod pace;
mod paper;
mod talk_bar;
mod transcript;
mod tray;

use super::equipment::{Dialog, Equipment};
use super::sound::{Recogniser, Sound};
use super::{room::Room, talk_button, words::sentence};
use crate::compile::Compiled;
use crate::menu::{Menu, Page};
use crate::moves::{Action, Heard};
use crate::record::Speech;
use crate::session::{Session, SessionError};
use crate::speech::listener::{Activity, Utterance};
use eframe::egui::{self, Ui};
use intent::{Intent, Overlay};
use logbook::Logbook;
use pace::{Cue, Pace};
use std::{path::PathBuf, sync::Arc};
use talk_bar::TalkBar;

/// How long a sure option waits to be undone, in seconds.
const UNDO_DELAY: f64 = 1.6;
/// The verb that shows what a thing is like, or what is written on it.
const LOOK: &str = "inspect";

/// How the player leaves the game screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// For a new game.
    Again,
    /// For whatever screen follows.
    Done,
}

/// What a game screen allows.
#[derive(Clone, Debug)]
pub struct GameOptions {
    /// F12 opens the inspector.
    pub inspector: bool,
    /// The player is asked to tick every option that means what they meant.
    pub flagging: bool,
    /// The player's setting for auto-select applies.
    pub auto_select: bool,
    /// The text box offers ways to finish a line.
    pub completions: bool,
    /// The sound of each turn is recorded too. Only with the player's consent.
    pub keep_audio: bool,
    /// The buttons on the closing card, the main one first.
    pub exits: Vec<(Exit, String)>,
    /// Those buttons are also offered before the end.
    pub may_leave_early: bool,
}

impl Default for GameOptions {
    fn default() -> Self {
        let exits = vec![(Exit::Again, "New game".into()), (Exit::Done, "Start screen".into())];
        Self {
            inspector: true,
            flagging: false,
            auto_select: true,
            completions: true,
            keep_audio: false,
            exits,
            may_leave_early: true,
        }
    }
}

/// A session on screen. It paces the others' moves and passes the player's on.
pub struct Game {
    session: Session,
    compiled: Arc<Compiled>,
    options: GameOptions,
    room: Option<Room>,
    pace: Pace,
    talk_bar: TalkBar,
    overlay: Option<Overlay>,
    offers: Vec<actions::Offer>,
    /// How many moves of the history have been shown.
    shown: usize,
    /// The player has ended a conversation that has no ending of its own.
    finished: bool,
    auto_select_at: Option<f64>,
    /// Why the last request was refused.
    note: Option<String>,
    /// Where the player may save the game.
    save_file: Option<PathBuf>,
    logbook: Option<Logbook>,
    inspecting: bool,
    /// The past choices have been on screen, and some may be gone.
    choices_reviewed: bool,
}

impl Game {
    /// The screen for a session, which may be under way.
    pub fn new(session: Session, options: GameOptions, equipment: &Equipment) -> Self {
        let (compiled, world) = (session.compiled().clone(), session.world());
        Self {
            room: world.rules().has_room().then(|| Room::new(world, compiled.header(), &equipment.art)),
            offers: actions::offers(&session),
            shown: session.history().len(),
            session,
            compiled,
            options,
            pace: Pace::default(),
            talk_bar: TalkBar::default(),
            overlay: None,
            finished: false,
            auto_select_at: None,
            note: None,
            save_file: None,
            logbook: None,
            inspecting: false,
            choices_reviewed: false,
        }
    }

    /// Offers to save the game in this file.
    #[must_use]
    pub fn saving_to(self, file: PathBuf) -> Self {
        Self { save_file: Some(file), ..self }
    }

    /// Offers to add the game to the logs of the scenario in this folder, if there is one.
    #[must_use]
    pub fn logging_to(self, folder: Option<PathBuf>) -> Self {
        Self { logbook: folder.map(Logbook::new), ..self }
    }

    /// The game that is being played.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Whether the others have done all that they will until the player speaks, acts or lets time pass.
    pub fn awaits_player(&self) -> bool {
        self.session.menu().is_some() || self.pace.is_drained() && self.shown == self.session.history().len()
    }

    /// How the list of actions words one that is open now.
    pub fn label_of(&self, action: &Action) -> Option<String> {
        self.offers.iter().find(|offer| offer.action == *action).map(|offer| offer.label(None))
    }

    /// Gives the session back.
    pub fn into_session(self) -> Session {
        self.session
    }

    /// Plays and shows one frame, after [`Equipment::update`].
    pub fn show(&mut self, ui: &mut Ui, equipment: &mut Equipment) -> Option<Exit> {
        let (ctx, covered) = (ui.ctx().clone(), equipment.dialog.is_some());
        self.choices_reviewed |= equipment.dialog == Some(Dialog::PastChoices);
        if !covered && std::mem::take(&mut self.choices_reviewed) {
            let recalled = self.session.recall_choices();
            self.report(recalled.map_err(SessionError::from));
        }
        if covered {
            self.auto_select_at = None;
        } else {
            self.listen(ui, equipment);
        }
        self.advance(&ctx, &equipment.sound, covered);
        let mut exit = None;
        for mut intent in self.lay_out(ui, equipment) {
            if let (Intent::Save, Some(file)) = (&intent, &self.save_file) {
                if let Err(error) = self.session.save().write(file) {
                    self.note = Some(sentence(&error));
                    continue;
                }
                intent = Intent::Exit(Exit::Done);
            }
            if let Intent::Exit(how) = intent {
                equipment.sound.hush();
                equipment.sound.hold(false);
                exit = Some(how);
            }
            self.request(&ctx, intent, equipment);
        }
        exit
    }

    /// Whether the player can still speak and act.
    fn is_running(&self) -> bool {
        !self.finished && !self.session.world().has_ended()
    }

    /// Takes the keys and the microphone.
    fn listen(&mut self, ui: &Ui, equipment: &mut Equipment) {
        let is_typing = self.talk_bar.has_focus
            || matches!(self.overlay, Some(Overlay::Actions(_)))
            || egui::Popup::is_any_open(ui.ctx());
        let can_hear = equipment.sound.recogniser != Recogniser::Absent && self.is_running();
        let space = can_hear && !is_typing && talk_button::take_space(ui);
        equipment.sound.hold(can_hear && (space || self.talk_bar.pressed));
        if let Some(utterance) = equipment.sound.take_heard().filter(|_| can_hear) {
            let Utterance { heard, engine, duration, latency, samples, .. } = utterance;
            let audio = self.options.keep_audio.then_some(samples.as_slice());
            let page = self.session.hear_speech(heard, Some(Speech { engine, duration, latency }), audio);
            let heard = page.map(|page| self.offer(&page, ui.ctx(), equipment));
            self.report(heard);
        }
        if let Some(intent) = intent::from_keys(ui, is_typing) {
            self.request(ui.ctx(), intent, equipment);
        }
        if equipment.sound.activity() != Activity::Idle {
            self.auto_select_at = None;
            // A row of verbs would keep the keyboard from the menu that is coming.
            self.overlay.take_if(|overlay| matches!(overlay, Overlay::Verbs(..)));
        }
        if self.auto_select_at.take_if(|due| *due <= ui.ctx().time()).is_some() {
            let chosen = self.session.choose_automatically().map(drop);
            self.report(chosen);
        } else if self.auto_select_at.is_some() {
            ui.ctx().request_repaint_after_secs(0.04);
        }
    }

    /// Makes way for a menu that has just opened.
    fn offer(&mut self, page: &Page, ctx: &egui::Context, equipment: &Equipment) {
        let automatic = page.sure && self.options.auto_select && equipment.preferences.auto_select;
        self.auto_select_at = automatic.then(|| ctx.time() + UNDO_DELAY);

        self.overlay.take_if(|overlay| !matches!(overlay, Overlay::Reading(_)));
        // The keys now belong to the menu, unless a line is half written.
        if !self.talk_bar.is_composing() {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
    }

    fn report(&mut self, outcome: Result<(), SessionError>) {
        self.note = outcome.err().as_ref().map(sentence);
    }

    fn request(&mut self, ctx: &egui::Context, intent: Intent, equipment: &Equipment) {
        let outcome = self.carry_out(ctx, intent, equipment);
        self.report(outcome);
        self.pace.hold(ctx.time());
        ctx.request_repaint();
    }

    fn carry_out(&mut self, ctx: &egui::Context, intent: Intent, equipment: &Equipment) -> Result<(), SessionError> {
        let page = self.session.menu().map(Menu::page);
        let rank_at = |position: usize| Some(page.as_ref()?.options.get(position)?.rank);
        // Whatever the player does in the meantime stops a sure option from being said.
        let was_counting_down = self.auto_select_at.take().is_some();
        match intent {
            Intent::Type(line) => {
                let page = self.session.hear(Heard::typed(line))?;
                self.offer(&page, ctx, equipment);
            }
            Intent::Flag(position) if self.options.flagging => {
                let Some(rank) = rank_at(position) else { return Ok(()) };
                let flagged = self.session.flagged();
                let others = flagged.iter().copied().filter(|other| *other != rank);
                let toggled: Vec<_> = others.chain((!flagged.contains(&rank)).then_some(rank)).collect();
                self.session.flag(&toggled)?;
            }
            Intent::Choose(position) | Intent::Flag(position) => {
                let Some(rank) = rank_at(position) else { return Ok(()) };
                self.session.choose(rank)?;
            }
            Intent::More if page.as_ref().is_some_and(|page| page.more) => drop(self.session.more()?),
            Intent::Back if rank_at(0).is_some_and(|rank| rank > 1) => drop(self.session.back()?),
            Intent::Escape if was_counting_down => {}
            Intent::Escape | Intent::Close if self.overlay.is_some() => self.overlay = None,
            Intent::Escape | Intent::Cancel if page.is_some() => self.session.cancel()?,
            Intent::Escape => equipment.sound.hush(),
            Intent::Act(action) => {
                self.overlay = None;
                self.session.act(&action)?;
                self.overlay = action.object.filter(|_| action.verb == LOOK).map(Overlay::Reading);
            }
            Intent::Open(overlay) if !self.offers.is_empty() => {
                ctx.memory_mut(egui::Memory::stop_text_input);
                self.overlay = Some(overlay);
            }
            Intent::Finish => {
                self.session.finish()?;
                self.finished = true;
            }
            Intent::StartTyping => self.talk_bar.wants_focus = true,
            Intent::ToggleInspector => self.inspecting = self.options.inspector && !self.inspecting,
            _ => {}
        }
        Ok(())
    }

    /// Lets the others move, unless the player or the picture is busy.
    fn advance(&mut self, ctx: &egui::Context, sound: &Sound, covered: bool) {
        self.present(ctx, sound);
        self.note = self.session.new_task_errors().first().map(ToString::to_string).or(self.note.take());
        let now = ctx.time();
        let choosing = self.session.menu().is_some() || self.overlay.is_some();
        let talking = sound.activity() != Activity::Idle || self.talk_bar.is_composing() || sound.is_speaking();
        if covered || self.finished || talking || choosing || self.room.as_ref().is_some_and(Room::is_moving) {
            return self.pace.hold(now);
        }

        match self.pace.cue(now) {
            Cue::Step => match self.session.step() {
                Ok(Some(_)) => {}
                Ok(None) => self.pace.drain(),
                Err(error) => {
                    self.pace.drain();
                    self.report(Err(error));
                }
            },
            Cue::Wait if self.is_running() => {
                let waited = self.session.wait();
                self.report(waited);
            }
            Cue::Later(seconds) => return ctx.request_repaint_after_secs(seconds as f32),
            Cue::Wait | Cue::Rest => return,
        }
        self.present(ctx, sound);
        ctx.request_repaint();
    }

    /// Shows, and reads aloud, the moves that are new since the last call.
    fn present(&mut self, ctx: &egui::Context, sound: &Sound) {
        let (header, now, history) = (self.compiled.header(), ctx.time(), self.session.history());
        let new = history.get(std::mem::replace(&mut self.shown, history.len())..).unwrap_or_default();
        for played in new {
            let by_player = played.actor == header.player;
            match &played.say {
                Some(_) if by_player => {
                    sound.hush();
                    self.overlay = None;
                }
                Some(line) if played.actor == header.npc => sound.say(line),
                _ => {}
            }
            self.pace.moved(played, by_player, sound.is_speaking(), now);
            self.room.iter_mut().for_each(|room| room.voice(played, by_player, now));
        }
        if !new.is_empty() {
            self.offers = actions::offers(&self.session);
        }
        self.room.iter_mut().for_each(|room| room.follow(ctx, self.session.world()));
    }
}
