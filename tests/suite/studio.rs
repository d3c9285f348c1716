//! The studio as an author meets it, by mouse and keys.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use std::{fs, path::Path, thread, time::Duration};
use tableside::app::Studio;
use tableside::compile::Compiled;
use tableside::moves::Heard;
use tableside::record::{DataFile, Origin};
use tableside::scenario::Sources;
use tableside::session::{Session, Settings};
use tableside::studio::{Validation, Workbench};
use tempfile::TempDir;

type Window = Harness<'static, Studio>;

const VISIT: &str =
    "actor,say,meaning,event\ncustomer,hello there,greet,GREET#1\nwaitress,Good evening.,welcome,GREET#1\n";

fn cafe(logs: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let header = "format = 1\nname = \"Cafe\"\nplayer = \"customer\"\nnpc = \"waitress\"\n";
    fs::write(folder.path().join("scenario.toml"), header).unwrap();
    fs::create_dir(folder.path().join("logs")).unwrap();
    (0..).zip(logs).for_each(|(at, log)| fs::write(folder.path().join(format!("logs/{at}.csv")), log).unwrap());
    folder
}

fn open(folder: &TempDir, data: Option<DataFile>) -> Window {
    let workbench = Workbench::open(folder.path()).unwrap();
    let builder = Harness::builder().with_size([1280.0, 800.0]).with_step_dt(0.1);
    let mut window = builder.build_eframe(|creation| Studio::new(&creation.egui_ctx, workbench, data));
    settle(&mut window);
    window
}

fn settle(window: &mut Window) {
    while window.state().is_busy() {
        thread::sleep(Duration::from_millis(5));
        window.step();
    }
    window.run_steps(3);
}

fn press(window: &mut Window, modifiers: Modifiers, key: Key) {
    window.key_press_modifiers(modifiers, key);
    window.run_steps(3);
}

fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(3);
}

fn enter(window: &mut Window, text: &str) {
    window.event(Event::Text(text.into()));
    window.run_steps(2);
    press(window, Modifiers::NONE, Key::Enter);
}

fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let moves = [from.lerp(to, 0.5), to].map(Event::PointerMoved);
    for event in [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves).chain([button(to, false)]) {
        window.event(event);
        window.run_steps(2);
    }
}

fn session(folder: &TempDir) -> Session {
    Session::new(Compiled::new(&Sources::from_folder(folder.path()).unwrap()).unwrap(), Settings::default())
}

fn read(folder: &TempDir, file: &str) -> String {
    fs::read_to_string(folder.path().join(file)).unwrap()
}

#[test]
fn a_game_is_recorded_annotated_and_saved_and_the_waitress_uses_its_line() {
    let folder = cafe(&[VISIT]);
    let mut window = open(&folder, None);
    click(&mut window, "Record");
    for (role, line) in [("The player says", "is the piano in tune"), ("The NPC says", "Only the black keys.")] {
        click(&mut window, role);
        enter(&mut window, line);
    }
    click(&mut window, "A name for this game");
    enter(&mut window, "The piano");
    click(&mut window, "Save as a log");

    let nodes = ["Customer: “is the piano in tune”", "Waitress: “Only the black keys.”"];
    let [asked, answered] = nodes.map(|node| window.get_by_label(node).rect());
    drag(&mut window, answered.right_bottom() + vec2(30.0, 30.0), asked.left_top());
    press(&mut window, Modifiers::NONE, Key::L);
    enter(&mut window, "small talk");
    window.get_by_label("There is no label SMALL_TALK. Tick Expert to add one.");
    click(&mut window, "Expert");
    click(&mut window, "Add SMALL_TALK");
    press(&mut window, Modifiers::NONE, Key::P);
    press(&mut window, Modifiers::NONE, Key::L);
    enter(&mut window, "visit");
    drag(&mut window, asked.center() + vec2(0.0, 20.0), answered.center() + vec2(0.0, 20.0));
    for (key, meaning) in [(Key::Home, "ask_piano"), (Key::ArrowRight, "tell_piano")] {
        press(&mut window, Modifiers::NONE, key);
        press(&mut window, Modifiers::NONE, Key::M);
        enter(&mut window, meaning);
    }
    press(&mut window, Modifiers::NONE, Key::O);
    window.get_by_label("2 of 2 moves done");
    press(&mut window, Modifiers::COMMAND, Key::Z);
    press(&mut window, Modifiers::COMMAND, Key::S);

    assert_eq!(read(&folder, "logs/0.csv"), VISIT);
    let saved = read(&folder, "logs/the-piano.csv");
    assert!(saved.contains("ask_piano,SMALL_TALK#1,VISIT#1,m1,\n"), "{saved}");
    assert!(saved.contains("tell_piano,SMALL_TALK#1,VISIT#1,,m1\n"), "{saved}");
    let mut game = session(&folder);
    game.hear(Heard::typed("is that piano in tune")).unwrap();
    game.choose(1).unwrap();
    assert_eq!(game.drain().unwrap()[0].say.as_deref(), Some("Only the black keys."));
}

#[test]
fn a_scenario_with_no_logs_gets_its_first() {
    let folder = cafe(&[]);
    let mut window = open(&folder, None);
    for (role, text) in [("The player says", "=anybody here"), ("The NPC does", "wave"), ("The NPC says", "Oops.")] {
        click(&mut window, role);
        enter(&mut window, text);
    }
    click(&mut window, "Take back");
    click(&mut window, "Save as a log");
    window.get_by_label("0 of 2 moves done");
    assert!(read(&folder, "logs/game.csv").contains(",customer, =anybody here,"));
    click(&mut window, "Label the rest with RUN");
    settle(&mut window);
    window.get_by_label_contains("needs at least 1 annotated log");
}

#[test]
fn run_labels_a_new_log_which_is_then_accepted() {
    let folder = cafe(&[VISIT, VISIT, "actor,say\ncustomer,hello there\nwaitress,Good evening.\n"]);
    let mut window = open(&folder, None);
    click(&mut window, "Label new logs with RUN");
    settle(&mut window);
    window.get_by_label("GREET#1");
    window.get_by_label("0 of 2 moves done");
    click(&mut window, "Accept all");
    click(&mut window, "Save");
    assert!(read(&folder, "logs/2.csv").ends_with("waitress,Good evening.,welcome,GREET#1,,\n"));
}

#[test]
fn a_line_is_dragged_into_a_set_and_an_aborted_turn_becomes_a_meaning() {
    let folder = cafe(&[VISIT, "actor,say\ncustomer,howdy\n"]);
    let data = DataFile::open(&folder.path().join("games.sqlite")).unwrap();
    let mut game = session(&folder);
    game.record_to(&data, Origin::default()).unwrap();
    game.hear(Heard::typed("nice hat")).unwrap();
    game.cancel().unwrap();

    let mut window = open(&folder, Some(data));
    click(&mut window, "Sets");
    let [line, set] = ["howdy", "greet"].map(|label| window.get_by_label(label).rect().center());
    drag(&mut window, line, set);
    click(&mut window, "Inbox");
    click(&mut window, "New meaning");
    click(&mut window, "Save");
    assert_eq!(read(&folder, "logs/1.csv"), "actor,say,meaning\ncustomer,howdy,greet\n");
    assert_eq!(read(&folder, "phrases.csv"), "actor,meaning,say\ncustomer,nice_hat,nice hat\n");
}

#[test]
fn a_long_timeline_lays_out_only_what_is_in_view_and_can_be_searched() {
    let rows: String = (0..5000).map(|at| format!("customer,knock door#{},KNOCK#{}\n", at + 2, at / 3)).collect();
    let folder = cafe(&[&format!("actor,do,event\n{}", rows.replace("knock door#4000,", "ring bell,"))]);
    let mut window = open(&folder, None);
    assert!((5..20).contains(&window.query_all_by_label("Customer: knock door").count()));
    press(&mut window, Modifiers::COMMAND, Key::F);
    enter(&mut window, "bell");
    window.run_steps(5);
    window.get_by_label("Customer: ring bell");
}

#[test]
fn run_beats_the_papers_figures_on_the_restaurant() {
    let workbench = Workbench::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/restaurant")).unwrap();
    let Validation { score, variants, .. } = Validation::of(&workbench, 10, false).unwrap();
    assert!(score.precision > 0.744 && score.recall > 0.918, "{score:?}");
    assert!(score.recall > variants["paper"].recall && variants["paper"].recall > variants["baseline"].recall);
}
