//! How soon the window opens, what it costs while idle, and how smooth it stays while Whisper recognises.
//!
//! Run it with `cargo bench --bench window`. It needs Linux, with the packages that `scripts/test` installs.

#![allow(clippy::unwrap_used, clippy::expect_used)]

#[allow(dead_code)]
#[path = "../tests/suite/support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, sync::mpsc, thread};

use eframe::egui::{Key, Ui};
use support::screen::{Running, VirtualScreen};
use support::{microphone::VirtualMicrophone, speech};
use tableside::app::{self, Home, Launch, Play};
use tableside::{
    compile::Compiled, folders, record::DataFile, session::Settings, speech::Engine, speech::models::ensure,
};

/// Makes this program the timed window rather than the one that drives it.
const TIMED: &str = "--timed-window";
const IDLE: Duration = Duration::from_secs(30);
const TURNS: usize = 5;

fn main() {
    if env::args().any(|argument| argument == TIMED) {
        return timed_window();
    }
    let (home, screen) = (tempfile::tempdir().unwrap(), VirtualScreen::start());
    let mut microphone = VirtualMicrophone::unplugged();
    microphone.plug_in();
    let command = |program: &std::path::Path, models: &std::path::Path| {
        let mut command = Command::new(program);
        microphone.connect(&mut command).env("TABLESIDE_HOME", home.path()).env("TABLESIDE_MODELS", models);
        command
    };
    let (game, no_models) = (env!("CARGO_BIN_EXE_tableside").as_ref(), home.path().join("none"));
    fs::create_dir(home.path().join("config")).unwrap();
    fs::write(home.path().join("config/settings.toml"), "welcomed = true\nvoice = false").unwrap();

    for run in ["first run", "later run"] {
        let start = Instant::now();
        let window = screen.open(&mut command(game, &no_models));
        println!("{run}: first frame after {} ms", start.elapsed().as_millis());
        println!("{run}: idle without a speech model, {:.2}% of a core", idle_share(&screen, &window));
        println!("{run}: peak memory without a speech model, {} MB", peak_megabytes(&window));
    }

    ensure("whisper-base").unwrap();
    let window = screen.open(command(game, &folders::models()).args(["--engine", "whisper"]));
    println!("idle with Whisper and an open microphone, {:.2}% of a core", idle_share(&screen, &window));
    drop(window);

    let mut window =
        screen.open(command(&env::current_exe().unwrap(), &folders::models()).arg(TIMED).stdout(Stdio::piped()));
    let mut reports = BufReader::new(window.0.stdout.take().unwrap()).lines();
    begin_game(&screen, &window);
    let clip = [speech::english("Good evening, could I have a table for one, please?"), speech::silence(0.3)].concat();
    for _ in 0..TURNS {
        screen.hold_space(|| microphone.play(&clip));
        println!("{}", reports.next().unwrap().unwrap());
        screen.input(&["key", "Escape"]);
    }
}

/// Presses Play once the program has finished loading.
fn begin_game(screen: &VirtualScreen, window: &Running) {
    let has_children = || {
        fs::read_dir(format!("/proc/{}/task", window.0.id()))
            .unwrap()
            .flatten()
            .any(|task| fs::read(task.path().join("children")).is_ok_and(|children| !children.is_empty()))
    };
    while busy_share(window, Duration::from_secs(2)) > 5.0 || has_children() {}
    screen.input(&["key", "Return"]);
    thread::sleep(Duration::from_secs(3));
}

fn idle_share(screen: &VirtualScreen, window: &Running) -> f64 {
    begin_game(screen, window);
    busy_share(window, IDLE)
}

/// The percentage of a core that a process uses over a period.
fn busy_share(process: &Running, period: Duration) -> f64 {
    let hundredths = || {
        let status = fs::read_to_string(format!("/proc/{}/stat", process.0.id())).unwrap();
        let user_and_system = status.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
        user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>()
    };
    let before = hundredths();
    thread::sleep(period);
    (hundredths() - before) / period.as_secs_f64()
}

fn peak_megabytes(process: &Running) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.0.id())).unwrap();
    let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    kibibytes.parse::<u64>().unwrap() * 1024 / 1_000_000
}

/// The real window, repainting without a pause from the release of Space until the menu is up.
struct Timed {
    play: Play,
    /// When each frame began, and how long the game's own part of it took.
    frames: Option<Vec<(Instant, Duration)>>,
}

impl eframe::App for Timed {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        if ui.input(|input| input.key_released(Key::Space) && !input.key_down(Key::Space)) {
            self.frames = Some(Vec::new());
        }
        let start = Instant::now();
        self.play.ui(ui, frame);
        let Some(frames) = &mut self.frames else { return };
        frames.push((start, start.elapsed()));
        ui.ctx().request_repaint();
        if self.play.game().is_some_and(|game| game.session().menu().is_some()) {
            let longest = frames.array_windows().map(|[one, next]| next.0 - one.0).max().unwrap_or_default();
            let own = frames.iter().map(|(_, own)| *own).max().unwrap_or_default();
            println!("recognising: {} frames, the longest {longest:.0?}; without painting, {own:.1?}", frames.len());
            self.frames = None;
        }
    }
}

fn timed_window() {
    let (sender, scenario) = mpsc::channel();
    sender.send(Compiled::open(None).unwrap()).unwrap();
    let data = DataFile::open(&DataFile::default_path()).unwrap();
    let launch = Launch {
        scenario,
        folder: None,
        settings: Settings::default(),
        engine: Engine::Whisper,
        data,
        home: Home::user(),
    };
    app::open("Tableside", |ctx| Ok(Timed { play: Play::new(ctx, launch)?, frames: None })).unwrap();
}
