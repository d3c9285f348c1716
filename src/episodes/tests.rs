//! The recognizer, goals and critics on a corpus small enough to work out by hand.

use super::view::Motive;
use super::*;
use crate::compile::Compiled;
use crate::scenario::Sources;
use crate::session::{Session, Settings};
use crate::stage::Stage;

const HEADER: &str = "format = 1\nname = 'Shop'\nplayer = 'guest'\nnpc = 'host'\n[slots.thing]\nmap = []\nlamp = []";

const WORLD: &str = r#"
facts = ["on.map!shelf", "on.lamp!shelf"]
actors = { guest = "shelf", host = "shelf" }
places.shelf = { at = [1, 1], size = [1, 1], stand = [1, 2] }
kinds = { map.class = "ware", lamp.class = "ware" }
business.host.owed = "wanted.$thing"
[verbs.take]
takes = ["thing"]
needs = [["on.$thing!shelf", "It is not on the shelf."]]
busy = [["not on.*!$actor", "That hand is full."]]
then = ["on.$thing!$actor"]
[verbs.give]
takes = ["thing"]
needs = [["on.$thing!$actor", "Not in hand."]]
then = ["on.$thing!guest", "not wanted.$thing"]
[rules.host]
agree = { when = "$thing", then = ["wanted.$thing"] }
"do take" = { only = "wanted.$thing" }
"#;

const LOG: &str = "log,actor,say,do,meaning,event,within,id,caused_by,refers_to,imitate
a,host,Hello.,,hello,GREET,BEGIN,,,,
a,host,Can I help?,,offer,HELP,BEGIN,,,,
a,guest,Just looking,,browse,HELP,BEGIN,,,,
a,host,Of course.,,allow,HELP,BEGIN,,,,
a,guest,The map please,,want(thing=map),BUY,TRADE,,,,
a,host,The map it is.,,agree(thing=map),BUY,TRADE,c,,,
a,host,,take map,,FETCH,TRADE,,c,,
a,host,,give map,,FETCH,TRADE,r,,,
a,host,Is the map good?,,check(thing=map),CHECK,TRADE,,,r,
b,host,Hello.,,hello,GREET,BEGIN,,,,
b,host,Can I help?,,offer,HELP,BEGIN,,,,
b,guest,Just looking,,browse,HELP,BEGIN,,,,
b,host,Get out.,,snap,HELP,BEGIN,,,,no
c,host,Can I help?,,offer,GET_MENU,ORDER_MEAL,,,,
c,guest,Can I get a menu?,,ask_menu,GET_MENU,ORDER_MEAL,,,,
c,host,Here it is.,,show_menu,GET_MENU,ORDER_MEAL,,,,
";

fn compiled(log: &str, world: Option<&str>) -> Arc<Compiled> {
    let files =
        [("scenario.toml", HEADER), ("logs/all.csv", log)].into_iter().chain(world.map(|text| ("world.toml", text)));
    Compiled::new(&Sources::from_texts(files)).unwrap()
}

/// `guest want(thing=map)` is a line and `host > take map` an action.
fn played(text: &str) -> Move {
    let (actor, rest) = text.split_once(' ').unwrap();
    match rest.strip_prefix("> ") {
        Some(action) => Move::deed(actor, action.parse().unwrap()),
        None => Move { actor: actor.into(), meaning: Some(rest.parse().unwrap()), ..Move::default() },
    }
}

fn after(moves: &[&str]) -> Stage {
    let mut stage = Stage::new(compiled(LOG, Some(WORLD)).material(), 0);
    moves.iter().for_each(|text| stage.play(played(text)));
    stage
}

fn critic(stage: &Stage, text: &str, motive: Motive) -> Option<&'static str> {
    let candidate = played(text);
    match planner::judge(&stage.episodes().view(stage.world(), &candidate.actor), &candidate, &motive) {
        Verdict::Vetoed { critic, .. } => Some(critic),
        _ => None,
    }
}

fn hierarchy(stage: &Stage) -> String {
    let label = |event: &EventOutline| event.labels.join("|");
    let tree =
        |top: &EventOutline| format!("{}[{}]", label(top), top.events.iter().map(label).collect::<Vec<_>>().join(" "));
    stage.episodes().events().iter().map(tree).collect::<Vec<_>>().join(" ")
}

/// The goals that would have the host make a move now.
fn goals_for(stage: &Stage, text: &str) -> Vec<&'static str> {
    let view = stage.episodes().view(stage.world(), "host");
    let suggests = |goal: &&goals::Goal| {
        (goal.suggest)(&view).iter().any(|it| grounding::Grounder::new(&view).ground(it).contains_key(&played(text)))
    };
    goals::GOALS.iter().filter(suggests).map(|goal| goal.name).collect()
}

#[test]
fn a_request_for_the_menu_revises_the_hierarchy() {
    let mut stage = after(&["host hello", "host offer"]);
    assert_eq!(hierarchy(&stage), "BEGIN[GREET HELP|GET_MENU]");
    stage.play(played("guest ask_menu"));
    assert_eq!(hierarchy(&stage), "BEGIN[GREET] ORDER_MEAL[GET_MENU]");
}

#[test]
fn the_other_answer_settles_the_label_in_place() {
    assert_eq!(hierarchy(&after(&["host hello", "host offer", "guest browse"])), "BEGIN[GREET HELP]");
}

#[test]
fn reference_vetoes_talk_of_what_was_never_given() {
    let stage = after(&["host agree(thing=lamp)", "host > take lamp", "host > give lamp"]);
    assert_eq!(critic(&stage, "host check(thing=map)", Motive::Volunteer), Some("reference"));
    assert_eq!(critic(&stage, "host check(thing=lamp)", Motive::Volunteer), None);
}

#[test]
fn resource_conflict_vetoes_a_second_thing_in_one_hand() {
    let mut stage = after(&["host agree(thing=lamp)", "host agree(thing=map)", "host > take lamp"]);
    assert_eq!(critic(&stage, "host > take map", Motive::Duty), Some("resource conflict"));
    stage.play(played("host > give lamp"));
    assert_eq!(critic(&stage, "host > take map", Motive::Duty), None);
}

#[test]
fn invalid_action_vetoes_a_failed_action_for_a_while() {
    let mut stage = after(&["host agree(thing=map)"]);
    stage.fail(&"take map".parse().unwrap());
    assert_eq!(critic(&stage, "host > take map", Motive::Duty), Some("invalid action"));
    (0..6).for_each(|_| stage.wait());
    assert_eq!(critic(&stage, "host > take map", Motive::Duty), None);
}

#[test]
fn domain_vetoes_what_the_scenario_rules_out() {
    let stage = after(&["host agree(thing=map)"]);
    assert_eq!(critic(&stage, "host > take lamp", Motive::Duty), Some("domain"));
    assert_eq!(critic(&stage, "host > take map", Motive::Duty), None);
}

#[test]
fn precondition_vetoes_the_impossible() {
    assert_eq!(critic(&after(&[]), "host > give map", Motive::Duty), Some("precondition"));
}

#[test]
fn imitation_vetoes_what_is_only_to_be_recognised() {
    let stage = after(&["host hello", "host offer", "guest browse"]);
    assert_eq!(critic(&stage, "host snap", Motive::Answer(Part::new("browse", []))), Some("imitation"));
    assert_eq!(hierarchy(&after(&["host hello", "host offer", "guest browse", "host snap"])), "BEGIN[GREET HELP]");
}

#[test]
fn unasked_answer_vetoes_an_answer_out_of_the_blue() {
    assert_eq!(critic(&after(&[]), "host show_menu", Motive::Volunteer), Some("unasked answer"));
    assert_eq!(critic(&after(&["guest ask_menu"]), "host show_menu", Motive::Answer(Part::new("ask_menu", []))), None);
}

#[test]
fn patience_vetoes_going_on_until_the_player_has_had_a_turn() {
    let mut stage = after(&["host offer"]);
    assert_eq!(critic(&stage, "host hello", Motive::Volunteer), Some("patience"));
    stage.wait();
    assert_eq!(critic(&stage, "host hello", Motive::Volunteer), None);
}

#[test]
fn repetition_vetoes_saying_it_again_but_never_a_person() {
    let stage = after(&["guest browse", "host hello"]);
    assert_eq!(critic(&stage, "host hello", Motive::Volunteer), Some("repetition"));
    assert_eq!(critic(&stage, "host hello", Motive::Duty), Some("repetition"));
    assert_eq!(critic(&stage, "guest browse", Motive::Chosen), None);
}

#[test]
fn each_goal_finds_its_move() {
    assert!(goals_for(&after(&["guest want(thing=lamp)"]), "host agree(thing=lamp)").contains(&"answer question"));
    assert_eq!(goals_for(&after(&["host agree(thing=lamp)"]), "host > take lamp"), ["complete causal chain"]);
    let fetching = ["guest want(thing=lamp)", "host agree(thing=lamp)", "host > take lamp"];
    assert_eq!(goals_for(&after(&fetching), "host > give lamp"), ["respond to sequence", "settle business"]);
    let interrupted = after(&[&fetching[..], &["host hello"]].concat());
    assert_eq!(goals_for(&interrupted, "host > give lamp"), ["settle business", "resume interrupted"]);
    let mut greeted = after(&["host hello"]);
    greeted.wait();
    assert_eq!(goals_for(&greeted, "host offer"), ["extend structure", "take initiative"]);
}

#[test]
fn without_events_or_meanings_she_follows_the_longest_matching_history() {
    let log = "log,actor,say\na,host,Red or blue?\na,guest,red\na,host,Big or small?\na,guest,big\na,host,A big red one.\n\
               b,host,Red or blue?\nb,guest,blue\nb,host,Big or small?\nb,guest,big\nb,host,A big blue one.\n";
    let mut session = Session::new(compiled(log, None), Settings::default());
    let mut reply_to = |words: Option<&str>| {
        words.into_iter().for_each(|words| session.observe(Move::line("guest", words, None)).unwrap());
        session.drain().unwrap().into_iter().filter_map(|played| played.say).collect::<Vec<_>>()
    };
    assert_eq!(reply_to(None), ["Red or blue?"]);
    assert_eq!(reply_to(Some("blue")), ["Big or small?"]);
    assert_eq!(reply_to(Some("big")), ["A big blue one."]);
}
