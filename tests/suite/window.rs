//! The window as a player meets it, with its controls found by their accessible labels.

use std::sync::{Arc, LazyLock, mpsc};

use eframe::egui::{Event, Key, Modifiers, Ui, accesskit::Role};
use egui_kittest::{Harness, kittest::Queryable};
use tableside::app::{Equipment, Exit, Game, GameOptions, Home, Launch, Look, Play, Preferences};
use tableside::compile::Compiled;
use tableside::record::DataFile;
use tableside::scenario::Sources;
use tableside::session::{Session, Settings};
use tableside::speech::{Engine, models::Store};
use tempfile::TempDir;

const LINE: &str = "What you want to say";

pub static RESTAURANT: LazyLock<Arc<Compiled>> = LazyLock::new(|| Compiled::open(None).unwrap());

fn gatehouse(world: Option<&str>) -> Arc<Compiled> {
    let header = "format = 1\nname = \"Gatehouse\"\nplayer = \"visitor\"\nnpc = \"guard\"\n";
    let log = "actor,say,meaning\nvisitor,open the gate,ask_open\nguard,It is open.,opened\n\
               visitor,farewell,goodbye\nguard,Safe travels.,parting\n";
    let files = [("scenario.toml", header), ("logs/one.csv", log)].into_iter();
    Compiled::new(&Sources::from_texts(files.chain(world.map(|world| ("world.toml", world))))).unwrap()
}

fn home(folder: &TempDir) -> Home {
    Home { settings: folder.path().join("settings.toml"), models: Store::at(folder.path().join("models")) }
}

/// The game screen on its own, as a study would use it.
struct Table {
    game: Game,
    equipment: Equipment,
    exit: Option<Exit>,
    _folder: TempDir,
}

impl eframe::App for Table {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.equipment.update(ui);
        self.exit = self.exit.or(self.game.show(ui, &mut self.equipment));
    }
}

type Window = Harness<'static, Table>;

fn table(compiled: &Arc<Compiled>, options: GameOptions) -> Window {
    let session = Session::new(compiled.clone(), Settings::default());
    Harness::builder().with_size([1280.0, 800.0]).with_step_dt(0.1).build_eframe(|creation| {
        let folder = tempfile::tempdir().unwrap();
        let equipment = Equipment::new(&creation.egui_ctx, home(&folder), Engine::Auto).unwrap();
        Table { game: Game::new(session, options, &equipment), equipment, exit: None, _folder: folder }
    })
}

fn session(window: &Window) -> &Session {
    window.state().game.session()
}

fn press<State>(window: &mut Harness<State>, key: Key) {
    window.key_press(key);
    window.run_steps(3);
}

fn click<State>(window: &mut Harness<State>, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(4);
}

fn type_line<State>(window: &mut Harness<State>, line: &str) {
    press(window, Key::Enter);
    window.event(Event::Text(line.into()));
    press(window, Key::Enter);
}

fn run_until(window: &mut Window, is_done: impl Fn(&Session) -> bool) {
    for _ in 0..600 {
        if is_done(session(window)) {
            return window.run_steps(4);
        }
        window.step();
    }
    panic!("it did not happen in a minute of play: {:#?}", session(window).history());
}

fn last_action(window: &Window) -> String {
    let own = session(window).history().iter().rfind(|played| played.actor == "customer");
    own.unwrap().action.as_ref().unwrap().to_string()
}

#[test]
fn a_typed_line_becomes_a_choice_and_gets_an_answer() {
    let mut window = table(&gatehouse(None), GameOptions::default());
    type_line(&mut window, "please open the gate");
    window.get_by_label("Heard “please open the gate”");
    assert!(session(&window).history().is_empty());
    press(&mut window, Key::Num1);
    run_until(&mut window, |session| session.history().len() == 2);
    window.get_by_label("It is open.");

    click(&mut window, "Finish");
    window.get_by_label("You said 1 line.");
    press(&mut window, Key::Enter);
    assert_eq!(window.state().exit, Some(Exit::Again));
}

#[test]
fn tab_accepts_a_completion_and_typing_goes_on_after_it() {
    let mut window = table(&gatehouse(None), GameOptions::default());
    press(&mut window, Key::Enter);
    window.event(Event::Text("open t".into()));
    window.run_steps(3);
    window.get_by_label("open the gate.");
    press(&mut window, Key::Tab);
    window.event(Event::Text(" Now.".into()));
    press(&mut window, Key::Enter);
    window.get_by_label("Heard “open the gate. Now.”");
}

#[test]
fn keys_page_through_the_menu_unless_the_text_box_has_them() {
    let mut window = table(&RESTAURANT, GameOptions::default());
    let first_rank = |window: &Window| session(window).menu().map(|menu| menu.page().options[0].rank);
    type_line(&mut window, "hello");
    press(&mut window, Key::M);
    assert_eq!(first_rank(&window), Some(6));
    press(&mut window, Key::B);
    assert_eq!(first_rank(&window), Some(1));

    press(&mut window, Key::Enter);
    assert!(window.get_by_label(LINE).is_focused());
    for (key, text) in [(Key::Num1, "1"), (Key::M, "m"), (Key::A, "a")] {
        window.event(Event::Text(text.into()));
        press(&mut window, key);
    }
    assert_eq!(window.get_by_label(LINE).value().unwrap(), "1ma");
    press(&mut window, Key::Escape);
    assert_eq!(first_rank(&window), Some(1), "the first Esc only leaves the box");

    window.event(Event::Text("x".into()));
    press(&mut window, Key::Escape);
    assert_eq!((first_rank(&window), window.get_by_label(LINE).value().unwrap()), (None, "1ma".into()));
    assert!(session(&window).history().is_empty());
}

#[test]
fn she_starts_nothing_while_a_menu_is_open_and_the_player_can_still_act() {
    let mut window = table(&RESTAURANT, GameOptions::default());
    type_line(&mut window, "hello");
    click(&mut window, "Street");
    click(&mut window, "Go in");
    window.run_steps(300);
    assert_eq!(session(&window).history().len(), 1);
    click(&mut window, "Cancel");
    run_until(&mut window, |session| session.history().len() > 1);
}

#[test]
fn the_keyboard_alone_goes_in_reads_and_leaves() {
    let mut window = table(&RESTAURANT, GameOptions::default());
    let act = |window: &mut Window, words: &str| {
        press(window, Key::A);
        window.event(Event::Text(words.into()));
        window.step();
        press(window, Key::Enter);
    };
    act(&mut window, "go in");
    act(&mut window, "look menu");
    assert_eq!(last_action(&window), "inspect menu");
    window.get_by_label("Lobster");
    window.get_by_label("$32");
    press(&mut window, Key::Escape);
    assert!(window.query_by_label("Lobster").is_none());

    act(&mut window, "leave");
    run_until(&mut window, Session::is_over);
    window.get_by_label(session(&window).world().ending().unwrap());
}

#[test]
fn a_click_offers_the_verbs_of_that_thing() {
    let mut window = table(&RESTAURANT, GameOptions::default());
    click(&mut window, "You");
    click(&mut window, "Go in");
    window.run_steps(20);
    click(&mut window, "Chair 2");
    assert!(window.query_by_label("Leave").is_none());
    click(&mut window, "Sit on the chair");
    assert_eq!(last_action(&window), "sit_on chair#2");
    click(&mut window, "Door");
    click(&mut window, "Leave");
    assert_eq!(last_action(&window), "leave");
}

#[test]
fn a_sure_option_is_said_after_a_delay_unless_it_is_undone() {
    let mut window = table(&RESTAURANT, GameOptions::default());
    type_line(&mut window, "what do you recommend");
    assert!(session(&window).menu().unwrap().is_sure());
    window.run_steps(40);
    assert!(session(&window).history().is_empty(), "auto-select is off by default");

    window.state_mut().equipment.preferences.auto_select = true;
    type_line(&mut window, "what do you recommend");
    window.get_by_label("Undo");
    press(&mut window, Key::Escape);
    window.run_steps(40);
    assert!(session(&window).history().is_empty() && session(&window).menu().is_some());

    type_line(&mut window, "what do you recommend");
    run_until(&mut window, |session| !session.history().is_empty());
}

#[test]
fn a_study_can_ask_for_flags_and_withhold_the_inspector() {
    let mut window = table(&RESTAURANT, GameOptions { flagging: true, inspector: false, ..GameOptions::default() });
    type_line(&mut window, "hello");
    window.get_all_by_role(Role::CheckBox).next().unwrap().click();
    for key in [Key::Num2, Key::Num3, Key::Num2] {
        window.key_press_modifiers(Modifiers::SHIFT, key);
        window.run_steps(2);
    }
    assert_eq!(session(&window).flagged(), [1, 3]);
    press(&mut window, Key::F12);
    assert!(window.query_by_label("Inspector").is_none());
}

#[test]
fn the_inspector_explains_each_option() {
    let mut window = table(&RESTAURANT, GameOptions::default());
    type_line(&mut window, "hello");
    press(&mut window, Key::F12);
    let why = session(&window).menu().unwrap().why(1).unwrap();
    assert!(window.query_all_by_label(&why).next().is_some());
}

#[test]
fn the_inspector_shows_her_sums_and_beliefs() {
    let mut window = table(&RESTAURANT, GameOptions::default());
    for line in ["the soup has nuts", "what do you recommend"] {
        type_line(&mut window, line);
        press(&mut window, Key::Num1);
        window.run_steps(300);
    }
    press(&mut window, Key::F12);
    assert!(window.query_all_by_label_contains("+0.7 selling: sale(").count() > 0);
    window.get_by_label("kind.soup.has.nuts");
}

#[test]
fn the_controls_stay_on_screen_at_any_size_and_text_scale() {
    for (size, scale) in [([480.0, 400.0], 1.0), ([480.0, 800.0], 2.0), ([640.0, 400.0], 2.0), ([2560.0, 700.0], 0.8)] {
        let mut window = table(&RESTAURANT, GameOptions::default());
        window.set_size(size.into());
        window.state_mut().equipment.preferences.text_scale = scale;
        window.run_steps(3);
        type_line(&mut window, "hello");
        let first = session(&window).menu().unwrap().page().options[0].text.clone();
        let screen = window.ctx.content_rect();
        for label in [LINE, "Cancel", "More", "Actions", "Waitress", &first] {
            assert!(screen.contains_rect(window.get_by_label(label).rect()), "{label} at {size:?} and {scale}");
        }
    }
}

#[test]
fn a_world_without_art_can_be_played() {
    let world = "size = [8, 6]\nfacts = [\"on.lantern!hatch\"]\n[actors]\nvisitor = \"hatch\"\nguard = \"hatch\"\n\
                 [places]\nhatch = { at = [4, 2], size = [2, 1], stand = [4, 4] }\n[kinds]\nhatch = {}\nlantern = {}\n\
                 [verbs.take]\ntakes = [\"thing\"]\nneeds = [[\"on.$thing!hatch\", \"No.\"]]\nthen = [\"on.$thing!$actor\"]\n";
    let mut window = table(&gatehouse(Some(world)), GameOptions::default());
    click(&mut window, "Lantern");
    click(&mut window, "Take lantern");
    window.get_by_label("Lantern, with you");
}

fn launch(folder: &TempDir) -> Harness<'static, Play> {
    launch_of(gatehouse(None), folder)
}

fn launch_of(compiled: Arc<Compiled>, folder: &TempDir) -> Harness<'static, Play> {
    let (sender, scenario) = mpsc::channel();
    sender.send(compiled).unwrap();
    let data = DataFile::open(&folder.path().join("games.sqlite")).unwrap();
    let launch = Launch {
        scenario,
        folder: None,
        settings: Settings::default(),
        engine: Engine::Auto,
        data,
        home: home(folder),
    };
    let mut window = Harness::builder()
        .with_size([1280.0, 800.0])
        .build_eframe(|creation| Play::new(&creation.egui_ctx, launch).unwrap());
    window.run_steps(3);
    window
}

#[test]
fn the_start_screen_leads_to_the_results_and_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = launch(&folder);
    for label in ["Skip, I will type", "See results", "Back"] {
        click(&mut window, label);
    }
    window.get_by_label("Play");
}

#[test]
fn a_story_evening_is_narrated_and_the_inspector_shows_its_decisions() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = launch(&folder);
    click(&mut window, "Skip, I will type");
    assert!(window.query_by_label("Story evening").is_none());

    let folder = tempfile::tempdir().unwrap();
    let mut window = launch_of(RESTAURANT.clone(), &folder);
    click(&mut window, "Skip, I will type");
    click(&mut window, "Story evening");
    type_line(&mut window, "a coffee please");
    press(&mut window, Key::Num1);
    window.run_steps(40);
    type_line(&mut window, "that is all");
    press(&mut window, Key::Num1);
    window.run_steps(40);
    window.get_by_label_contains("Rain starts against the window.");
    press(&mut window, Key::F12);
    assert!(window.query_all_by_label_contains("After settle_in").count() > 0);
}

#[test]
fn the_first_run_can_be_skipped_and_settings_persist() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = launch(&folder);
    window.get_by_label("Download Whisper");
    for label in ["Skip, I will type", "Settings", "Dark", "Hands-free", "Larger text"] {
        click(&mut window, label);
    }
    let saved = Preferences::load(&home(&folder).settings).unwrap();
    assert_eq!((saved.theme, saved.text_scale, saved.auto_select), (Look::Dark, 1.1, false));

    let mut window = launch(&folder);
    assert!(window.query_by_label("Download Whisper").is_none());
    assert!(window.ctx.global_style().visuals.dark_mode);
    press(&mut window, Key::Enter);
    assert!(window.state().game().is_some());
}

#[test]
fn unreadable_settings_are_reported_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(home(&folder).settings, "theme = \"plaid\"").unwrap();
    launch(&folder).get_by_label_contains("so the defaults apply");
    assert_eq!(std::fs::read_to_string(home(&folder).settings).unwrap(), "theme = \"plaid\"");
}

#[test]
fn past_choices_can_be_reviewed_and_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = launch(&folder);
    click(&mut window, "Skip, I will type");
    click(&mut window, "Play");
    type_line(&mut window, "let me through the gate");
    press(&mut window, Key::Num1);
    let file = window.state().game().unwrap().session().recording().unwrap().file().clone();
    assert_eq!(file.choices(None, 10).unwrap().len(), 1);
    for label in ["Game", "Settings", "Review past choices", "Forget let me through the gate"] {
        click(&mut window, label);
    }
    window.get_by_label("There are none.");
    assert_eq!(file.choices(None, 10).unwrap(), []);
}

#[test]
fn a_saved_game_is_continued_on_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let history = |window: &Harness<Play>| window.state().game().unwrap().session().history().to_vec();
    let mut window = launch(&folder);
    click(&mut window, "Skip, I will type");
    assert!(window.query_by_label("Continue").is_none());
    click(&mut window, "Play");
    type_line(&mut window, "open the gate");
    press(&mut window, Key::Num1);
    let said = history(&window).remove(0);
    click(&mut window, "Game");
    click(&mut window, "Save and leave");
    assert!(window.state().game().is_none());

    let mut window = launch(&folder);
    click(&mut window, "Continue");
    assert_eq!(history(&window)[0], said);
}
