//! The window's results page.

use eframe::egui::{Key, Ui};
use egui_kittest::{Harness, kittest::Queryable};
use tableside::analysis::Filter;
use tableside::app::{Equipment, Home, Results};
use tableside::moves::Heard;
use tableside::record::Origin;
use tableside::session::Settings;
use tableside::speech::{Engine, models::Store};

use crate::support::{desk::Desk, wait_for};

struct Page {
    results: Results,
    left: bool,
    _equipment: Equipment,
}

impl eframe::App for Page {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.left |= self.results.show(ui);
    }
}

fn open(desk: &Desk) -> Harness<'static, Page> {
    let home = Home { settings: desk.path("settings.toml"), models: Store::at(desk.path("models")) };
    let page = |ctx: &eframe::egui::Context| Page {
        results: Results::new(ctx, desk.path("data"), Filter::default()),
        left: false,
        _equipment: Equipment::new(ctx, home, Engine::Auto).unwrap(),
    };
    Harness::builder().with_size([1280.0, 800.0]).build_eframe(|creation| page(&creation.egui_ctx))
}

fn see(window: &mut Harness<Page>, text: &str) {
    wait_for(text, || {
        window.step();
        window.query_all_by_label_contains(text).next().map(drop)
    });
}

#[test]
fn results_are_shown_narrowed_and_saved() {
    let desk = Desk::new();
    let mut game = desk.game(Settings::default(), Origin::default());
    for turn in 0..12 {
        game.hear(Heard::typed("good morning")).unwrap();
        if turn < 3 { game.choose(1).map(drop) } else { game.cancel() }.unwrap();
    }
    let mut window = open(&desk);
    for text in ["1 game, 12 turns", "75.0%", "Too little data", "Chance of rank N or better"] {
        see(&mut window, text);
    }
    window.get_by_role_and_label(eframe::egui::accesskit::Role::CheckBox, "First turns only").click();
    see(&mut window, "70.0%");
    window.get_by_label("Save to a folder").click();
    see(&mut window, "Saved");
    assert!(std::fs::read_to_string(desk.path("data-results/report.html")).unwrap().contains("70.0%"));
    assert!(desk.path("data-results/turns.csv").exists() && !window.state().left);
    window.key_press(Key::Escape);
    window.run_steps(2);
    assert!(window.state().left);
}

#[test]
fn a_missing_file_is_explained() {
    see(&mut open(&Desk::new()), "no data file");
}
