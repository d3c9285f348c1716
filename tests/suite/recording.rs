//! What a recorded game leaves in its data file.

use std::time::Duration;

use tableside::menu::Condition;
use tableside::moves::{Beat, Heard, Move};
use tableside::record::{Origin, Outcome, RecordError, Speech, Status, TurnRecord};
use tableside::session::{Session, SessionError, Settings};

use crate::support::desk::{Desk, compiled};
use crate::support::restaurant;

fn text_only() -> Settings {
    Settings { condition: Condition::TextOnly, seed: u64::MAX, ..Settings::default() }
}

fn id(session: &Session) -> String {
    session.recording().unwrap().id().into()
}

fn turns(session: &Session) -> Vec<TurnRecord> {
    session.recording().unwrap().file().turns(&id(session)).unwrap()
}

#[test]
fn every_way_that_a_turn_ends_is_recorded() {
    let desk = Desk::new();
    let mut game = desk.game(text_only(), Origin::default());
    let heard = Heard::from(vec!["good morning".into(), "could mourning".into()]);
    let speech =
        Speech { engine: "ear".into(), duration: Duration::from_millis(900), latency: Duration::from_millis(70) };
    game.hear_speech(heard.clone(), Some(speech.clone()), None).unwrap();
    game.more().unwrap();
    game.flag(&[6, 1]).unwrap();
    let shown: Vec<_> = game.menu().unwrap().shown().iter().map(|option| option.text.clone()).collect();
    let played = game.choose(6).unwrap();
    game.hear(Heard::default()).unwrap();
    game.hear(Heard::typed("never mind")).unwrap();
    game.cancel().unwrap();
    game.hear(Heard::typed("thank you")).unwrap();
    game.choose_automatically().unwrap();
    game.hear(Heard::typed("goodbye")).unwrap();

    let turns = turns(&game);
    let ends: Vec<_> = turns.iter().map(|turn| (turn.outcome, turn.rank, turn.beats_before)).collect();
    use Outcome::{Aborted, Auto, Chosen, Interrupted, Superseded};
    assert_eq!(
        ends,
        [(Chosen, Some(6), 0), (Superseded, None, 1), (Aborted, None, 1), (Auto, Some(1), 1), (Interrupted, None, 2)]
    );
    let first = &turns[0];
    assert_eq!((&first.heard, &first.speech, first.pages_viewed), (&heard, &Some(speech), 2));
    assert_eq!((first.flagged.as_slice(), first.meaning()), (&[1, 6][..], played.meaning.as_ref()));
    assert!(first.options.iter().map(|option| &option.text).eq(&shown));
    let record = desk.file().session(&id(&game)).unwrap();
    assert_eq!((record.status, Settings::from(&record.setup)), (Status::Incomplete, text_only()));
    assert!(record.setup.origin.flagging && record.setup.origin.speech_model.as_deref() == Some("ear"));
    assert_eq!(desk.file().audio(&id(&game), 1).unwrap(), None);

    game.finish().unwrap();
    desk.file().mark_incomplete(&id(&game)).unwrap();
    assert_eq!(desk.file().session(&id(&game)).unwrap().status, Status::Complete);
}

#[test]
fn flagging_is_timed_apart_from_choosing() {
    let (desk, pause) = (Desk::new(), Duration::from_millis(20));
    let mut game = desk.game(text_only(), Origin::default());
    for flags in [true, false] {
        game.hear(Heard::typed("hello")).unwrap();
        std::thread::sleep(pause);
        if flags {
            game.flag(&[1]).unwrap();
        }
        game.choose(1).unwrap();
    }
    let turns = turns(&game);
    assert!(turns[0].flag_time >= pause && turns[1].flag_time.is_zero() && turns[1].choose_time >= pause);
}

#[test]
fn a_resumed_game_goes_on_as_if_never_stopped() {
    let (desk, compiled) = (Desk::new(), restaurant());
    let play = |session: &mut Session| {
        session.drain().unwrap();
        session.player_move().map_or(Ok(()), |played| session.observe(played)).and_then(|()| session.wait()).unwrap();
    };
    let mut unbroken = Session::new(compiled.clone(), Settings::default());
    let mut game = Session::new(compiled.clone(), Settings::default());
    game.record_to(&desk.file(), Origin::default()).unwrap();
    for session in [&mut unbroken, &mut game] {
        (0..12).for_each(|_| play(session));
        session.failed(&"juggle".parse().unwrap()).unwrap();
        session.hear(Heard::typed("hello")).unwrap();
    }
    let mut resumed = Session::resume(compiled, &desk.file(), &id(&game)).unwrap();
    for session in [&mut unbroken, &mut resumed] {
        session.hear(Heard::typed("hello again")).unwrap();
        (0..5).for_each(|_| play(session));
    }
    assert_eq!(
        (resumed.beats(), resumed.world().facts().paths()),
        (unbroken.beats(), unbroken.world().facts().paths())
    );
    assert_eq!(desk.file().beats(&id(&game)).unwrap(), unbroken.beats());
    assert_eq!(turns(&resumed).iter().map(|turn| turn.number).collect::<Vec<_>>(), [1, 2]);
    assert!(matches!(game.wait(), Err(SessionError::Record(RecordError::Gone(_)))));
    assert!(matches!(Session::resume(self::compiled(), &desk.file(), &id(&game)), Err(SessionError::OtherCorpus(_))));

    resumed.observe(Move::deed("customer", "leave".parse().unwrap())).unwrap();
    assert_eq!(desk.file().session(&id(&game)).unwrap().status, Status::Complete);
}

#[test]
fn what_cannot_be_recorded_does_not_happen() {
    let desk = Desk::new();
    let mut game = desk.game(text_only(), Origin::default());
    game.wait().unwrap();
    let page = game.hear(Heard::typed("good morning")).unwrap();
    let outside = rusqlite::Connection::open(desk.path("data")).unwrap();
    outside
        .execute_batch("CREATE TRIGGER fault BEFORE UPDATE ON sessions BEGIN SELECT raise(FAIL, 'fault'); END")
        .unwrap();
    let attempts: [fn(&mut Session) -> Option<SessionError>; 7] = [
        |game| game.hear(Heard::typed("thanks")).err(),
        |game| game.more().err(),
        |game| game.flag(&[1]).err(),
        |game| game.choose(1).err(),
        |game| game.cancel().err(),
        |game| game.wait().err(),
        |game| game.finish().err(),
    ];
    for attempt in attempts {
        assert!(matches!(attempt(&mut game), Some(SessionError::Record(_))));
        assert_eq!((&game.menu().unwrap().page(), game.beats()), (&page, &[Beat::Wait][..]));
        assert!(game.history().is_empty() && game.flagged().is_empty());
    }
    outside.execute_batch("DROP TRIGGER fault").unwrap();
    game.choose(1).unwrap();
    assert_eq!(turns(&game).iter().map(|turn| (turn.number, turn.outcome)).collect::<Vec<_>>(), [(1, Outcome::Chosen)]);
    assert_eq!(desk.file().beats(&id(&game)).unwrap(), game.beats());
}

#[test]
fn a_game_is_recorded_from_its_start_or_not_at_all() {
    let mut game = Session::new(compiled(), Settings::default());
    game.wait().unwrap();
    assert!(matches!(game.record_to(&Desk::new().file(), Origin::default()), Err(SessionError::AlreadyBegun)));
}

#[test]
fn past_choices_sway_free_play_until_cleared_and_never_a_study() {
    let (desk, words) = (Desk::new(), Heard::typed("toodle pip"));
    let study = || Origin { study: Some("trial".into()), ..Origin::default() };
    let first_page = |origin| desk.game(text_only(), origin).hear(words.clone()).unwrap();
    let choose_fourth = |origin| {
        let mut game = desk.game(text_only(), origin);
        game.hear(words.clone()).unwrap();
        (game.choose(4).unwrap().meaning.unwrap(), game)
    };
    let untaught = first_page(Origin::default());
    assert_eq!(choose_fourth(study()).1.hear(words.clone()).unwrap(), untaught);
    assert_eq!(first_page(Origin::default()), untaught);

    let (meant, mut game) = choose_fourth(Origin::default());
    assert_eq!(game.hear(words.clone()).unwrap().options[0].meaning, meant);
    assert_eq!(first_page(Origin::default()).options[0].meaning, meant);
    assert_eq!(first_page(study()), untaught);
    assert!(desk.file().memory("Another scenario").unwrap().is_empty());

    assert_eq!(desk.json("choices --data data")["choices"][0]["heard"], "toodle pip");
    assert_eq!(desk.json("choices --data data --clear")["cleared"], 1);
    assert_eq!(first_page(Origin::default()), untaught);
    assert_eq!(turns(&game)[0].rank, Some(4));
}
