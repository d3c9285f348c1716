//! A story in a small scenario, played through the protocol.

use crate::support::desk::Desk;
use crate::support::protocol::{Caller, request, started};
use serde_json::{Value, json};
use std::{fs, sync::Arc};
use tableside::drama::{Method, Player, Training};
use tableside::record::DataFile;
use tableside::serve::Server;
use tableside::{Compiled, Session, Sources, compile::check, speech::Engine};

const FILES: [(&str, &str); 3] = [
    ("scenario.toml", "format = 1\nname = 'Gate'\nplayer = 'rider'\nnpc = 'guard'"),
    ("world.toml", "ends = 'gone'\n[verbs.knock]\nthen = ['knocked']\n[verbs.leave]\nthen = ['gone']"),
    (
        "logs/one.csv",
        "actor,say,meaning,event\nrider,Good evening.,greet,GREET\nguard,Evening.,greet_back,GREET\n\
         rider,Who rules here?,ask_ruler,ASK\nguard,The duke.,name_ruler,ASK\n",
    ),
];

/// The best story passes the bell by, and the manager can only deny it.
const STORY: &str = r#"
patience = 2
facts = "bell_rope"
epilogue = [["story.unmask", "The duke is found."], ["not story.unmask", "The duke stays lost."]]
evaluation = { location_flow = 1 }

[plot]
arrive = { on = "event GREET", location = "gate" }
hear_echo = { needs = "arrive", when = "knocked", reply = "room: It echoes.", location = "gate" }
ring_bell = { needs = "arrive", say = "May I ring the bell?", reply = "guard: Dong.", location = "tower" }
hear_rumour = { needs = "hear_echo", answers = "ask_ruler", reply = "guard: Nobody knows.", location = "gate" }
unmask = { needs = "hear_rumour", ending = true, say = ["You are the duke!", "I know who you are."], reply = "guard: Hush.", then = "unmasked", location = "gate" }

[actions]
rope_snaps = { deny = "ring_bell", needs = "arrive", lines = "room: The rope snaps.", rebuff = "guard: No rope.", then = "not bell_rope" }
door_looms = { hint = "hear_echo", needs = "arrive", lines = ["guard: Try knocking.", "room: He yawns."] }
"#;

fn sources(story: &str, trained_on: Option<&str>) -> Sources {
    let policy = trained_on.map(super::story).map(|story| {
        Training { method: Method::Td, games: 2000, seed: 1 }
            .run(&story, &Player::explorer(&story), |_| ())
            .to_toml(&story)
    });
    let own = [("story.toml", story)].into_iter().chain(policy.as_deref().map(|text| ("story.policy.toml", text)));
    Sources::from_texts(FILES.into_iter().chain(own))
}

fn gate() -> Arc<Compiled> {
    Compiled::new(&sources(STORY, Some(STORY))).unwrap()
}

fn words(moves: &Value) -> Vec<&str> {
    moves.as_array().unwrap().iter().map(|played| played["say"].as_str().unwrap()).collect()
}

fn has_fact(game: &mut Server, fact: &str) -> bool {
    game.call("state", json!({}))["facts"].as_array().unwrap().contains(&json!(fact))
}

#[test]
fn events_facts_and_lines_move_the_plot_and_the_manager_acts_in_the_world() {
    let mut game = started(gate(), json!({"story": true}));
    assert!(has_fact(&mut game, "bell_rope"));
    assert_eq!(words(&game.say("Good evening.")), ["Evening.", "The rope snaps."]);
    assert!(!has_fact(&mut game, "bell_rope"));
    assert_eq!(words(&game.say("may I ring the bell")), ["No rope."]);
    assert_eq!(words(&game.call("wait", json!({}))["moves"]), ["Try knocking.", "He yawns."], "a lull brings a hint");
    assert_eq!(words(&game.call("act", json!({"do": "knock"}))["moves"]), ["It echoes."]);
    assert_eq!(words(&game.say("Who rules here?")), ["Nobody knows."]);
    assert_eq!(words(&game.say("i know who you are")), ["Hush."]);
    assert!(has_fact(&mut game, "unmasked"));
    assert_eq!(words(&game.say("Who rules here?")), ["The duke."]);

    game.call("act", json!({"do": "leave"}));
    let state = game.call("state", json!({}));
    assert_eq!(state["ending"], "The duke is found.");
    assert_eq!(state["story"]["plot"], json!(["arrive", "hear_echo", "hear_rumour", "unmask"]));
    let denial = &state["story"]["decisions"][1];
    assert_eq!(
        [&denial["after"], &denial["chosen"], &denial["done"]],
        [&json!("arrive"), &json!("rope_snaps"), &json!(true)]
    );
    let values: Vec<_> =
        denial["alternatives"].as_array().unwrap().iter().map(|it| it["value"].as_f64().unwrap()).collect();
    assert!(values.len() == 3 && values[0] > 0.95 && values[2] < 0.9, "{denial}");
}

#[test]
fn the_story_is_off_unless_asked_for() {
    let mut game = started(gate(), json!({}));
    assert_eq!(words(&game.say("Good evening.")), ["Evening."]);
    assert!(!game.call("hear", json!({"alternatives": ["May I ring the bell?"]})).to_string().contains("ring_bell"));
    assert!(game.call("state", json!({}))["story"].is_null() && !has_fact(&mut game, "bell_rope"));
}

#[test]
fn a_line_is_not_offered_before_its_prerequisites() {
    let mut game = started(gate(), json!({"story": true}));
    assert!(!game.call("hear", json!({"alternatives": ["You are the duke!"]})).to_string().contains("unmask"));
    game.call("observe", json!({"actor": "rider", "meaning": "unmask"}));
    assert_eq!(game.call("state", json!({}))["story"]["plot"], json!([]));
}

#[test]
fn a_story_evening_is_saved_and_resumed() {
    let (compiled, folder) = (gate(), tempfile::tempdir().unwrap());
    let data = DataFile::open(&folder.path().join("data")).unwrap();
    let mut game = Server::new(compiled.clone(), Engine::default());
    game.record_to(data.clone());
    game.call("start", json!({"story": true, "seed": 4}));
    game.say("Good evening.");
    game.call("act", json!({"do": "knock"}));
    let (state, saved) = (game.call("state", json!({})), game.call("save", json!({})));

    let resumed = Session::resume(compiled.clone(), &data, &data.sessions().unwrap()[0].id).unwrap();
    // Both go through text, which can change a number's last digit.
    let outline: Value = json!(resumed.inspect().story).to_string().parse().unwrap();
    assert_eq!(outline, state["story"]);
    let mut other = started(compiled, json!({}));
    other.call("load", saved);
    assert_eq!(other.call("state", json!({})), state);
}

#[test]
fn without_a_fitting_policy_only_the_story_is_refused() {
    let edited = STORY.replace("\"tower\"", "\"gate\"");
    for (sources, cause) in
        [(sources(STORY, None), "no trained policy"), (sources(&edited, Some(STORY)), "another story")]
    {
        let mut game = started(Compiled::new(&sources).unwrap(), json!({}));
        let reply = game.send(&request("start", json!({"story": true}))).to_string();
        assert!(reply.contains(cause) && reply.contains("tableside drama train"), "{reply}");
        assert!(check(&sources).faults.all().iter().any(|fault| fault.problem.contains(cause)));
    }
}

#[test]
fn check_knows_the_scenarios_names() {
    assert_eq!(check(&sources(STORY, Some(STORY))).faults.all(), []);
    for (from, to, expected) in [
        (
            "event GREET",
            "event GREAT",
            "story.toml:8: warning: the scenario has no event `GREAT`\n  fix: did you mean `GREET`?",
        ),
        ("\"ask_ruler\"", "'ask_rulr'", "story.toml:11: warning: the scenario has no meaning `ask_rulr`"),
        ("on = \"event GREET\"", "on = 'do knok'", "story.toml:8: warning: the scenario has no verb `knok`"),
        ("on = \"event GREET\",", "", "story.toml:8: warning: nothing in the game makes `arrive` happen"),
        ("\"knocked\"", "'knokced'", "story.toml:9: warning: nothing ever makes `knokced` true"),
        ("\"story.unmask", "\"story.unmusk", "story.toml:4: error: there is no plot point `unmusk`"),
        ("guard: Dong.", "Dong.", "story.toml:10: error: a line needs words, and a speaker"),
    ] {
        let report = check(&sources(&STORY.replace(from, to), Some(STORY))).to_string();
        assert!(report.starts_with(expected), "{report}");
    }
}

#[test]
fn a_player_is_fitted_to_simulated_logs_and_to_a_data_file() {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("gate/logs")).unwrap();
    for (name, text) in FILES.into_iter().chain([("story.toml", STORY)]) {
        fs::write(desk.path("gate").join(name), text).unwrap();
    }
    desk.json("drama train gate --games 2000");
    desk.json("simulate gate --story --games 3 --player random --out logs");
    let mut game = Server::new(gate(), Engine::default());
    game.record_to(desk.file());
    for story in [true, false] {
        game.call("start", json!({"story": story}));
        game.say("Good evening.");
        game.call("act", json!({"do": "knock"}));
    }
    for (recorded, expected) in [("logs", "fitted to "), ("data", "fitted to 2 choices")] {
        let command = format!("drama train gate/story.toml --games 10 --player fitted --recorded {recorded}");
        let output = desk.tableside(&command).output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && notes.contains(expected), "{notes}");
    }
}

#[test]
fn a_cause_without_lines_waits_for_the_players_next_turn() {
    let story = "evaluation = { location_flow = 1 }\npatience = 9\n[actions]\ngate_opens = { cause = 'enter' }\n[plot]\n\
                 arrive = { on = 'greet', location = 'gate' }\nwander = { needs = 'arrive', say = 'I will look around.' }\n\
                 enter = { needs = 'arrive', ending = true, location = 'gate', reply = 'room: The gate opens.' }";
    let mut game = started(Compiled::new(&sources(story, Some(story))).unwrap(), json!({"story": true}));
    assert_eq!(words(&game.say("Good evening.")), ["Evening."]);
    assert_eq!(words(&game.call("wait", json!({}))["moves"]), ["The gate opens."]);
}
