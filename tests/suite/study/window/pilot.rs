//! The paper's study, with fifteen simulated participants at the real window, and its report.

use std::sync::Arc;

use eframe::egui::{Key, Modifiers};
use tableside::menu::PAGE_SIZE;
use tableside::record::{Outcome, TurnRecord};
use tableside::study::pilot::{Gesture, Mishearing, SimulatedParticipant, USUAL_SIZE};
use tableside::study::replay::{Replay, ReplayOptions};
use tableside::study::{Cohort, Next, Study, StudyFile};

use super::{Lab, Window, click, click_through, consent, home, open, press, say, shows};
use crate::support::{restaurant, wait_for};

const DIGITS: [Key; PAGE_SIZE] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];

/// Plays the game on screen by keys and clicks alone; false if the participant gave up.
fn dine(window: &mut Window, participant: &mut SimulatedParticipant) -> bool {
    let digit = |rank: usize| DIGITS[(rank - 1) % PAGE_SIZE];
    loop {
        wait_for("the player's turn", || {
            (0..20).find(|_| {
                window.step();
                window.state().game().unwrap().awaits_player()
            })
        });
        let game = window.state().game().unwrap();
        match participant.gesture(game.session()) {
            // An empty line cannot be typed.
            Gesture::Say(heard) => say(window, if heard.is_blank() { "mm" } else { heard.best() }),
            Gesture::Flag(rank) => window.key_press_modifiers(Modifiers::SHIFT, digit(rank)),
            Gesture::More => window.key_press(Key::M),
            Gesture::Choose(rank) => window.key_press(digit(rank)),
            Gesture::Cancel => click(window, "Cancel"),
            Gesture::Act(action) => {
                let label = game.label_of(&action).unwrap();
                press(window, Key::A);
                click(window, &label);
                press(window, Key::Escape);
            }
            Gesture::Wait => window.run_steps(15),
            Gesture::Finish => return true,
            Gesture::GiveUp => return false,
        }
    }
}

#[test]
fn fifteen_participants_go_through_the_papers_study_and_are_reported() {
    let lab = Lab::new();
    let file =
        StudyFile::parse(&lab.path("paper.toml"), include_bytes!("../../../../examples/paper-study.toml")).unwrap();
    let study = Study::open_with(&file, Cohort::Pilot, None, |_| Ok(restaurant())).unwrap();
    let mishearing = Arc::new(Mishearing::new(&study.compiled().sentences()));
    let mut window = open(&study, home(&lab, None));
    for seed in 0..USUAL_SIZE as u64 {
        let mut participant = SimulatedParticipant::new(mishearing.clone(), seed, true);
        consent(&mut window);
        if dine(&mut window, &mut participant) {
            window.run_steps(2);
            click(&mut window, "Leave the game");
            let question = &file.procedure.questions[0];
            click(&mut window, &format!("{} {}", question.ask, participant.answer(question)));
            click_through(&mut window, &["Send answers", "For the experimenter"]);
        } else {
            click_through(&mut window, &["Game", "Leave the game", "Stop"]);
        }
    }
    assert!(shows(&window, "15 participants"));
    let participants = study.roster().participants().unwrap();
    let finished = participants.iter().filter(|participant| participant.next == Next::Finished).count();
    assert!(finished >= 12, "only {finished} finished their dinner");

    let data = study.roster().data();
    let turns: Vec<_> = data.sessions().unwrap().iter().flat_map(|game| data.turns(&game.id).unwrap()).collect();
    let happened = |what: fn(&TurnRecord) -> bool| turns.iter().any(what);
    assert!(happened(|turn| turn.outcome == Outcome::Aborted) && happened(|turn| turn.outcome == Outcome::Superseded));
    assert!(
        happened(|turn| turn.pages_viewed > 1 && turn.rank > Some(PAGE_SIZE))
            && happened(|turn| turn.flagged.len() > 1)
    );
    assert!(!happened(|turn| turn.outcome == Outcome::Auto));

    // Under its own settings, every menu comes back as it was shown.
    let replay = Replay::run(data, study.compiled(), &ReplayOptions { pilot: true, ..Default::default() }).unwrap();
    assert_eq!(replay.turns.len(), turns.len());
    for (replayed, recorded) in replay.turns.iter().zip(&turns) {
        let shown: Vec<_> = recorded.options.iter().take(PAGE_SIZE).map(|option| option.meaning.clone()).collect();
        assert_eq!((&replayed.first_page, replayed.replayed_rank), (&shown, replayed.recorded_rank));
    }

    let report = lab.json("report paper.sqlite --html report.html");
    assert_eq!((&report["pilot"], &report["participants"]), (&true.into(), &USUAL_SIZE.into()));
    let conditions = report["conditions"].as_array().unwrap();
    assert_eq!(conditions.iter().map(|condition| &condition["participants"]).collect::<Vec<_>>(), [5, 5, 5]);
    assert_eq!(conditions.iter().map(|it| it["turns"].as_u64().unwrap()).sum::<u64>(), turns.len() as u64);
    assert!(std::fs::read_to_string(lab.path("report.html")).unwrap().contains("<svg"));
    click(&mut window, "Results");
    wait_for("the results page", || {
        window.step();
        shows(&window, "context-only").then_some(())
    });
}
