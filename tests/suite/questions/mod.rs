//! Questions typed through the protocol, with each answer's words checked against the facts of `world.toml`.
//!
//! A line of a question file is what the diner says, with ` / ` between turns, then `=>` and a check on the last answer:
//!
//! | check | the answer |
//! | --- | --- |
//! | `amount C` | gives each value of `$x` under the condition C as a sum of money, and no other sum |
//! | `count C` | gives the number of C's solutions |
//! | `whether C` | opens with "Yes" if C holds, and else with "No" |
//! | `names C` | has a clause that names every value of `$x`, and no other dish or drink |
//! | `mentions C` | names every value of `$x` |
//! | `says TEXT` | holds the text |
//! | `unknown` | says that she does not know, and is no yes or no |

use crate::support::protocol::{Caller, in_project, started};
use crate::support::restaurant;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;
use tableside::corpus::{spell, words};
use tableside::world::{Bindings, Facts};
use tableside::{Compiled, Sources};

/// Shorthand for the checks, written without regard to `language.toml`.
const TERMS: [(&str, &str); 8] = [
    ("price", "kind.$x.price!$p"),
    ("dish", "kind.$x.class!food"),
    ("drink", "kind.$x.class!drink"),
    ("starter", "kind.$x.course!starter"),
    ("main", "kind.$x.course!main"),
    ("dessert", "kind.$x.course!dessert"),
    ("vegetarian", "not (kind.$x.has.meat | kind.$x.has.fish | kind.$x.has.shellfish)"),
    ("vegan", "@vegetarian & not (kind.$x.has.dairy | kind.$x.has.eggs)"),
];

/// What she says to the last of some lines, and the facts then.
fn answer(scenario: &Arc<Compiled>, lines: &str) -> (String, Facts) {
    let mut server = started(Arc::clone(scenario), json!({"seed": 1}));
    server.say("A table for one, please.");
    server.call("act", json!({"do": "sit_on chair"}));
    let moves = lines.split(" / ").map(|line| server.say(line)).last().unwrap();
    let said: Vec<_> = moves.as_array().unwrap().iter().filter_map(|it| it["say"].as_str()).collect();
    let mut facts = Facts::default();
    for path in server.call("state", json!({}))["facts"].as_array().unwrap().iter().filter_map(Value::as_str) {
        facts.insert(path.split(['.', '!']).map(|step| (step.into(), false)));
    }
    (said.join("\n"), facts)
}

/// The values of `$x` under a condition, as they are said, and how many solutions it has.
fn solve(scenario: &Compiled, condition: &str, facts: &Facts) -> (BTreeSet<String>, usize) {
    let mut vocabulary = scenario.material().rules.vocabulary();
    TERMS.iter().for_each(|(name, text)| vocabulary.define(&(*name).into(), text).unwrap());
    let solutions = vocabulary.condition(condition).unwrap().solutions(facts, &mut Bindings::default(), 1000);
    (solutions.iter().filter_map(|it| it.get("x")).map(|it| it.replace('_', " ")).collect(), solutions.len())
}

fn is_true(scenario: &Compiled, check: &str, said: &str, facts: &Facts) -> bool {
    let (kind, argument) = check.split_once(' ').unwrap_or((check, ""));
    let plain = |text: &str| words(text).iter().fold(" ".to_owned(), |all, word| all + &word.text + " ");
    let (heard, solved) = (plain(said), || solve(scenario, argument, facts));
    let has = |text: &str| heard.contains(&plain(text)) || heard.contains(&plain(&format!("{text}s")));
    match kind {
        "amount" => {
            let sums = said.split('$').skip(1).map(|rest| rest.chars().take_while(char::is_ascii_digit).collect());
            sums.collect::<BTreeSet<String>>() == solved().0
        }
        "count" => has(&spell(&solved().1.to_string())),
        "whether" => heard.starts_with(if solved().1 > 0 { " yes " } else { " no " }),
        "names" => {
            let (all, wanted) = (solve(scenario, "@price", facts).0, solved().0);
            let named = |text: &str| all.iter().filter(|it| plain(text).contains(&plain(it))).cloned().collect();
            !wanted.is_empty() && said.lines().any(|clause| wanted == named(clause))
        }
        "mentions" => solved().1 > 0 && solved().0.iter().all(|it| has(it)),
        "says" => has(argument),
        "unknown" => heard.starts_with(" i dont know "),
        _ => panic!("there is no check `{kind}`"),
    }
}

fn assert_answered(scenario: &Arc<Compiled>, questions: &str) {
    let questions: Vec<_> = questions.lines().filter_map(|line| line.split_once(" => ")).collect();
    let wrong = questions.iter().filter_map(|(lines, check)| {
        let (said, facts) = answer(scenario, lines.trim());
        println!("{lines} -> {said:?}");
        (!is_true(scenario, check, &said, &facts)).then(|| format!("{lines} -> {said:?} (expected: {check})"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), questions.len(), wrong.join("\n"));
}

#[test]
fn the_first_hundred_are_answered_truly() {
    assert_answered(&restaurant(), include_str!("first.txt"));
}

#[test]
fn a_hundred_in_other_styles_are_answered_truly() {
    assert_answered(&restaurant(), include_str!("second.txt"));
}

#[test]
fn a_third_set_is_answered_truly() {
    assert_answered(&restaurant(), include_str!("third.txt"));
}

#[test]
fn a_change_to_the_world_changes_her_answers() {
    let folder = tempfile::tempdir().unwrap();
    for name in Sources::built_in().file_hashes().keys() {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::copy(in_project("corpus/restaurant").join(name), folder.path().join(name)).unwrap();
    }
    let edit = |name: &str, changes: &[(&str, &str)]| {
        let change = |text: String, (from, to): &(&str, &str)| {
            assert!(text.contains(from), "{from}");
            text.replacen(from, to, 1)
        };
        let text = std::fs::read_to_string(folder.path().join(name)).unwrap();
        std::fs::write(folder.path().join(name), changes.iter().fold(text, change)).unwrap();
    };
    let tart = "tart = { class = 'food', course = 'dessert', price = 2, bites = 2, has = ['rhubarb'] }\nwater = {";
    edit("scenario.toml", &[("lemonade = []", "lemonade = []\ntart = []")]);
    edit(
        "world.toml",
        &[
            ("price = 24", "price = 41"),
            ("price = 19", "price = 11"),
            ("\"drink\", price = 8", "\"drink\", price = 9"),
            ("\"rice\",", "\"rice\", \"chicken\", \"meat\","),
            ("water = {", tart),
        ],
    );
    let changed = Compiled::new(&Sources::from_folder(folder.path()).unwrap()).unwrap();
    assert_answered(&changed, include_str!("changed.txt"));
}
