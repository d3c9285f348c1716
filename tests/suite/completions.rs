//! Completions: they begin as typed, suit the situation, and are understood.

use crate::support::protocol::{Caller, ferry, started};
use crate::support::restaurant;
use serde_json::json;
use tableside::{Condition, Heard, Session, Settings};

fn after(lines: &[&str], condition: Condition) -> Session {
    let mut game = Session::new(restaurant(), Settings { condition, ..Settings::default() });
    for line in lines {
        game.hear(Heard::typed(*line)).unwrap();
        game.choose(1).unwrap();
        game.drain().unwrap();
    }
    game
}

#[test]
fn every_completion_begins_as_typed_and_heads_a_menu() {
    let mut game = after(&["Hello, a table for one please.", "I'll have the soup."], Condition::TextAndContext);
    let (sentences, mut random, mut offered) = (game.compiled().sentences(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let sentence = &random.choice(&sentences).unwrap().text;
        let typed: String = sentence.chars().take(random.usize(..sentence.len())).collect();
        for (completion, meaning) in game.complete(&typed).into_iter().map(|it| (it.text, it.meaning)) {
            assert!(completion.starts_with(&typed), "{typed:?} became {completion:?}");
            let page = game.hear(Heard::typed(&completion)).unwrap();
            // The menu may also make a greeting of words that the grammar passes over.
            assert!(page.options[0].meaning.parts().ends_with(meaning.parts()), "{completion:?}: {page:?}");
            offered += 1;
        }
    }
    assert!(offered > 800, "{offered}");
}

#[test]
fn the_situation_orders_them_and_fills_their_blanks() {
    let first = |game: &Session, typed| game.complete(typed).remove(0);
    let talked_of = after(&["Hello.", "Tell me about the risotto."], Condition::TextAndContext);
    assert_eq!(first(&talked_of, "how much is the ").text, "how much is the risotto?");
    assert_eq!(first(&talked_of, "How much is the red w").text, "How much is the red wine?");

    let at_the_door = after(&["Hello."], Condition::TextAndContext);
    assert_eq!(first(&at_the_door, "Can I").meaning.to_string(), "ask_table");
}

#[test]
fn conditions_keep_their_promises() {
    let lines = ["Hello.", "Tell me about the risotto."];
    assert_eq!(
        after(&lines, Condition::TextOnly).complete("how much"),
        after(&[], Condition::TextOnly).complete("how much")
    );
    assert!(after(&[], Condition::ContextOnly).complete("how much").is_empty());
}

#[test]
fn the_protocol_completes_any_text() {
    let mut server = started(ferry(), json!({}));
    let completions = server.call("complete", json!({"text": "a tick"}))["completions"].take();
    assert!(completions[0].as_str().unwrap().starts_with("a ticket"), "{completions}");
    for text in ["zzz", "\u{0}'’ 👍", &"a ".repeat(100_000)] {
        assert_eq!(server.call("complete", json!({"text": text})), json!({"completions": []}));
    }
    assert_eq!(server.refusal("complete", json!({})), -32602);
}
