//! The protocol, as a game engine sees it.

use crate::support::protocol::{Caller, ferry, request, started};
use crate::support::restaurant;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tableside::serve::{MAX_REQUEST_BYTES, Server, serve_lines};
use tableside::{Meaning, speech::Engine};

fn seated(settings: Value) -> Server {
    let mut server = started(restaurant(), settings);
    server.call("act", json!({"do": "enter"}));
    server.call("observe", json!({"actor": "customer", "meaning": "ask_table"}));
    server.call("act", json!({"do": "sit_on chair"}));
    server
}

fn has_fact(server: &mut Server, fact: &str) -> bool {
    server.call("state", json!({}))["facts"].as_array().unwrap().contains(&fact.into())
}

#[test]
fn each_bad_request_has_its_code_and_changes_nothing() {
    assert_eq!(Server::new(restaurant(), Engine::default()).refusal("wait", json!({})), -32001);
    let mut server = seated(json!({}));
    let before = server.call("save", json!({}));
    for (message, code) in [
        ("{", -32700),
        (&"[".repeat(100_000), -32700),
        ("7", -32600),
        ("[]", -32600),
        (&format!("[{}1]", "1,".repeat(100)), -32600),
        (r#"{"id":1,"method":"wait"}"#, -32600),
        (r#"{"jsonrpc":"2.0","id":{},"method":"wait"}"#, -32600),
        (r#"{"jsonrpc":"2.0","id":1,"method":7}"#, -32600),
    ] {
        assert_eq!(server.send(message)["error"]["code"], code, "{message:.60}");
    }
    for (method, params, code) in [
        ("dance", json!({}), -32601),
        ("start", json!({"condition": "telepathy"}), -32602),
        ("start", json!({"sede": 1}), -32602),
        ("choose", json!([1]), -32602),
        ("choose", json!({"rank": 1.5}), -32602),
        ("act", json!({"do": "far too many words"}), -32602),
        ("observe", json!({"actor": "customer"}), -32602),
        ("observe", json!({"actor": "customer", "meaning": "order(item"}), -32602),
        ("observe", json!({"actor": "customer", "say": "a".repeat(20_001)}), -32602),
        ("hear", json!({}), -32602),
        ("hear", json!({"alternatives": ["a".repeat(2001)]}), -32602),
        ("hear", json!({"alternatives": vec!["a"; 101]}), -32602),
        ("hear", json!({"samples": "not Base64"}), -32602),
        ("hear", json!({"samples": "AAAA"}), -32602),
        ("choose", json!({"rank": 1}), -32002),
        ("more", json!({}), -32002),
        ("flag", json!({"ranks": []}), -32002),
        ("act", json!({"do": "enter"}), -32006),
        ("hear", json!({"audio": "no such file.wav"}), -32008),
        ("hear", json!({"samples": "AAA=", "rate": 1}), -32008),
        ("hear", json!({"samples": "AAAAAAAA".repeat(400_000)}), -32008),
        ("load", json!({"game": {"format": 1}}), -32011),
    ] {
        assert_eq!(server.refusal(method, params), code, "{method}");
    }
    assert_eq!(server.call("save", json!({})), before);
}

#[test]
fn lines_are_answered_in_order_whatever_comes_between() {
    let notification = r#"{"jsonrpc":"2.0","method":"wait"}"#;
    let (start, state) = (request("start", json!({"seed": 2.0})), request("state", json!({})));
    let huge = "x".repeat(MAX_REQUEST_BYTES + 10);
    let text = format!("\u{feff}{start}\r\n\n{notification}\n{huge}\n[{state},{notification}]\n");
    let (input, mut output) = ([text.as_bytes(), b"\xff\xfe\n", state.as_bytes()].concat(), Vec::new());
    serve_lines(&mut Server::new(ferry(), Engine::default()), &input[..], &mut output).unwrap();
    let replies: Vec<Value> = serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap).collect();
    let [started, too_large, batch, not_text, last] = &replies[..] else { panic!("{replies:?}") };
    assert_eq!(started["result"]["moves"][0]["meaning"], "ask_where");
    assert_eq!([&too_large["error"]["code"], &not_text["error"]["code"]], [-32600, -32700]);
    assert_eq!(batch, &json!([last]));
}

#[test]
fn an_open_menu_survives_actions_and_is_checked_again() {
    let mut server = started(restaurant(), json!({}));
    server.call("act", json!({"do": "enter"}));
    let before = server.call("save", json!({}));
    let page = server.call("hear", json!({"alternatives": ["can I get a menu"]}));
    assert_eq!(page["options"][0]["meaning"], "ask_menu");
    assert_eq!(server.call("save", json!({})), before, "nobody learns what was heard");
    server.call("act", json!({"do": "sit_on chair"}));
    assert_eq!(server.refusal("choose", json!({"rank": 6})), -32004);
    assert_eq!(server.refusal("flag", json!({"ranks": [1, 6]})), -32004);
    server.call("flag", json!({"ranks": [1]}));
    assert_ne!(server.call("choose", json!({"rank": 1.0}))["moves"], json!([]));
    assert_eq!(server.refusal("choose", json!({"rank": 1})), -32002);
}

#[test]
fn an_option_that_no_longer_fits_is_refused_until_it_does() {
    let files = [
        ("scenario.toml", "format = 1\nname = 'Gate'\nplayer = 'rider'\nnpc = 'guard'"),
        ("logs/a.csv", "actor,say,meaning\nrider,Open up.,ask_entry\nguard,No.,refuse\nrider,Fine.,yield"),
        (
            "world.toml",
            "facts = ['shut']\nverbs.push.then = ['not shut']\nverbs.pull.then = ['shut']\nrules.rider.ask_entry.when = 'shut'",
        ),
    ];
    let mut server = started(tableside::Compiled::new(&tableside::Sources::from_texts(files)).unwrap(), json!({}));
    assert_eq!(server.call("hear", json!({"alternatives": ["open up"]}))["options"][0]["meaning"], "ask_entry");
    server.call("act", json!({"do": "push"}));
    assert_eq!(server.refusal("choose", json!({"rank": 1})), -32005);
    server.call("act", json!({"do": "pull"}));
    assert_eq!(server.call("choose", json!({"rank": 1}))["moves"][0]["meaning"], "refuse");
}

#[test]
fn a_failed_action_is_taken_back_and_not_tried_again_at_once() {
    let mut server = seated(json!({}));
    for item in ["soup", "salad"] {
        server.call("observe", json!({"actor": "customer", "meaning": format!("order(item={item})")}));
        let (serving, served) = (format!("put_down {item} table"), format!("on.{item}!table"));
        let serves = |reply: Value| reply["moves"].as_array().unwrap().iter().any(|played| played["do"] == serving);
        assert!((0..10).any(|_| serves(server.call("wait", json!({})))) && has_fact(&mut server, &served));
        assert!(!serves(server.call("failed", json!({"do": serving}))));
        assert!(!has_fact(&mut server, &served));

        let mut copy = Server::new(restaurant(), Engine::default());
        copy.call("load", server.call("save", json!({})));
        assert_eq!(copy.call("state", json!({})), server.call("state", json!({})));
    }
}

#[test]
fn without_the_npc_the_caller_reports_her_moves() {
    let mut server = Server::new(ferry(), Engine::default());
    assert_eq!(server.call("start", json!({"npc": false})), json!({"moves": []}));
    assert_eq!(server.say("a ticket to the lighthouse"), json!([]));
    server.call("observe", json!({"actor": "a gull", "do": "steal chips"}));
    server.call("observe", json!({"actor": "Ferryman", "meaning": "sell_ticket(place=lighthouse)"}));
    assert!(has_fact(&mut server, "ticket!lighthouse"));
    assert_eq!(server.call("observe", json!({"actor": "ferryman", "say": "Mind the step."}))["over"], true);
    assert_eq!(server.refusal("hear", json!({"alternatives": ["wait"]})), -32007);
}

#[test]
fn emoji_and_search_syntax_are_only_words() {
    for ranker in ["learned", "paper"] {
        let mut server = seated(json!({"ranker": ranker}));
        for line in
            ["menu 🙏👩‍💻", "\"menu", "+menu* AND (", "text:menu^2 ~", "[menu TO", "menu\0\\", "<b>menu</b>", "ＭＥＮＵ"]
        {
            let page = server.call("hear", json!({"alternatives": [line]}));
            assert_eq!(page["heard"], line);
            let names_it = |option: &Value| option["text"].as_str().unwrap().to_lowercase().contains("menu");
            assert!(page["options"].as_array().unwrap().iter().any(names_it), "{ranker}: {page}");
        }
    }
}

fn words() -> impl Strategy<Value = String> {
    let known = ["the", "bill", "two", "steak", "no", "red wine", "please", "and", "menu", "thanks", "table", "bye"];
    let word = prop_oneof![4 => prop::sample::select(known.to_vec()).prop_map(String::from), 1 => ".{0,8}"];
    prop::collection::vec(word, 0..7).prop_map(|words| words.join(" "))
}

fn settings() -> impl Strategy<Value = Value> {
    let condition = prop::sample::select(vec!["text+context", "text-only", "context-only"]);
    (condition, prop::sample::select(vec!["learned", "paper"]), 0..100u8)
        .prop_map(|(condition, ranker, seed)| json!({"condition": condition, "ranker": ranker, "seed": seed}))
}

fn any_request() -> impl Strategy<Value = String> {
    let pick = |all: &[&'static str]| prop::sample::select(all.to_vec());
    let action =
        || pick(&["enter", "stand", "sit_on chair", "pick_up menu", "put_down menu table", "eat steak", "fly"]);
    let meaning = pick(&["order(item=steak; count=99999)", "ask_bill", "yes + no", "unknown(a=b)", "ask_repeat"]);
    let actor = || pick(&["customer", "waitress", "chef", "cat"]);
    prop_oneof![
        4 => words().prop_map(|line| request("hear", json!({"alternatives": [line]}))),
        4 => (0..8).prop_map(|rank| request("choose", json!({"rank": rank / 2}))),
        3 => (pick(&["act", "failed"]), action()).prop_map(|(method, action)| request(method, json!({"do": action}))),
        3 => pick(&["more", "cancel", "wait", "state", "actions", "flag"]).prop_map(|it| request(it, json!({"ranks": [1]}))),
        1 => (actor(), meaning).prop_map(|(actor, it)| request("observe", json!({"actor": actor, "meaning": it}))),
        1 => (actor(), action()).prop_map(|(actor, it)| request("observe", json!({"actor": actor, "do": it}))),
        1 => ".{1,20}".prop_map(|junk| junk + "}"),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 48, max_shrink_iters: 50, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn paging_loses_and_repeats_nothing(settings in settings(), line in words()) {
        let mut game = tableside::Session::new(restaurant(), serde_json::from_value(settings.clone()).unwrap());
        let mut pages = vec![game.hear(tableside::Heard::typed(line)).unwrap()];
        while pages.last().unwrap().more {
            prop_assert_eq!(pages.last().unwrap().options.len(), 5);
            pages.push(game.more().unwrap());
        }
        prop_assert!(game.more().is_err());
        let options: Vec<_> = pages.iter().flat_map(|page| &page.options).collect();
        prop_assert!(options.iter().map(|option| option.rank).eq(1..=options.len()));
        prop_assert!(options.iter().map(|option| &option.meaning).eq(game.menu().unwrap().meanings()));
        let distinct: std::collections::HashSet<&Meaning> = options.iter().map(|option| &option.meaning).collect();
        let lists_utterances = settings["condition"] == "text-only" && settings["ranker"] == "paper";
        prop_assert!(lists_utterances || distinct.len() == options.len());
        for page in pages.iter().rev().skip(1) {
            prop_assert_eq!(&game.back().unwrap(), page);
        }
    }

    #[test]
    fn any_requests_leave_a_game_that_goes_on_and_repeats(
        settings in settings(),
        requests in prop::collection::vec(any_request(), 0..40),
    ) {
        let (mut first, mut second) = (started(restaurant(), settings.clone()), seated(json!({})));
        second.call("start", settings);
        for request in &requests {
            prop_assert_eq!(first.send(request), second.send(request), "{}", request);
        }
        second.call("load", first.call("save", json!({})));
        prop_assert_eq!(first.call("state", json!({})), second.call("state", json!({})));
        prop_assert_eq!(first.say("what do you recommend"), second.say("what do you recommend"));
        prop_assert_eq!(first.call("wait", json!({})), second.call("wait", json!({})));
    }
}
