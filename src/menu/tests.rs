use super::*;
use crate::context::{Proposal, Situation, Verdict};
use crate::corpus::fixture;
use crate::moves::{Heard, Move, Name};

/// A situation with fixed opinions about signature sets.
#[derive(Default)]
struct Fixed {
    history: Vec<Move>,
    proposed: Vec<&'static str>,
    vetoed: Vec<&'static str>,
    unplaced: Vec<&'static str>,
}

impl Situation for Fixed {
    fn history(&self) -> &[Move] {
        &self.history
    }

    fn signs(&self) -> Vec<Name> {
        Vec::new()
    }

    fn propose(&self, role: &str) -> Vec<Proposal> {
        let line = |meaning: &&str| Move { actor: role.into(), meaning: meaning.parse().ok(), ..Move::default() };
        self.proposed
            .iter()
            .map(|it| Proposal { candidate: line(it), priority: 1, score: 1.0, goal: "fixed" })
            .collect()
    }

    fn judge(&self, candidate: &Move) -> Verdict {
        let among = |names: &[&str]| candidate.parts().iter().any(|part| names.contains(&part.name.as_str()));
        if among(&self.vetoed) {
            Verdict::Vetoed { critic: "fixed", reason: "not now".into() }
        } else if among(&self.unplaced) {
            Verdict::Unplaced
        } else {
            Verdict::Fits
        }
    }
}

fn menu(heard: &str, condition: Condition, situation: &Fixed) -> Menu {
    let bytes = postcard::to_stdvec(&Understanding::train(&fixture::scenario(), &[]).unwrap()).unwrap();
    let understanding: Understanding = postcard::from_bytes(&bytes).unwrap();
    understanding.menu(&Heard::typed(heard), condition, Ranker::Paper, situation)
}

fn meanings(menu: &Menu) -> Vec<String> {
    menu.meanings().map(ToString::to_string).collect()
}

#[test]
fn shared_words_sort_and_slots_come_from_what_was_heard() {
    let menu = menu("give me three lanterns and a hatchet", Condition::TextAndContext, &Fixed::default());
    let first = menu.option(1).unwrap();
    assert_eq!(first.meaning.to_string(), "buy(count=3; ware=oil lamp) + buy(ware=axe)");
    assert_eq!(first.text, "I'll take three oil lamps and an axe.");
    assert!(menu.why(1).unwrap().contains("give, me"));
}

#[test]
fn the_situation_sifts_and_goals_fill_a_short_menu() {
    let situation = Fixed {
        proposed: vec!["leave", "greet", "pay(amount=4)"],
        vetoed: vec!["greet"],
        unplaced: vec!["leave"],
        ..Fixed::default()
    };
    let menu = menu("helo thank", Condition::TextAndContext, &situation);
    assert_eq!(meanings(&menu), ["thank", "pay(amount=4)"]);
    assert_eq!(menu.vetoed().iter().map(|veto| veto.critic).collect::<Vec<_>>(), ["fixed", "plan recognizer"]);
}

#[test]
fn goals_are_not_asked_once_five_sets_match() {
    let menu = menu(
        "hello, i want the rope",
        Condition::TextAndContext,
        &Fixed { proposed: vec!["leave"], ..Fixed::default() },
    );
    assert!(menu.meanings().count() >= PAGE_SIZE && !meanings(&menu).contains(&"leave".to_owned()));
}

#[test]
fn each_condition_ignores_what_it_must() {
    let strict = Fixed { proposed: vec!["leave"], vetoed: vec!["buy"], ..Fixed::default() };
    let text_only = |situation: &Fixed| menu("i want an axe", Condition::TextOnly, situation).page();
    assert_eq!(text_only(&strict), text_only(&Fixed::default()));
    assert_eq!(text_only(&strict).options[0].text, "I want an axe.");
    for heard in ["i want an axe", "thank you", ""] {
        assert_eq!(meanings(&menu(heard, Condition::ContextOnly, &strict)), ["leave"]);
    }
}

#[test]
fn only_text_only_comes_up_empty() {
    let page = menu("zzz", Condition::TextOnly, &Fixed::default()).page();
    assert!(page.options.is_empty() && page.message.is_some() && !page.more && !page.sure);
    assert_eq!(menu("zzz", Condition::TextAndContext, &Fixed::default()).page().options.len(), PAGE_SIZE);
}

#[test]
fn wording_that_must_not_be_imitated_is_never_shown() {
    for condition in Condition::ALL {
        let menu = menu("you old crook", condition, &Fixed { proposed: vec!["insult"], ..Fixed::default() });
        assert!(!meanings(&menu).contains(&"insult".to_owned()));
    }
}

#[test]
fn pages_turn_both_ways_and_only_shown_options_can_be_chosen() {
    let mut menu = menu("i want the rope", Condition::TextOnly, &Fixed::default());
    let first = menu.page();
    assert!(first.more && menu.back().is_none() && menu.option(0).is_none() && menu.chosen(6).is_none());
    assert_eq!(menu.more().unwrap().options[0].rank, 6);
    assert_eq!(menu.back(), Some(first));
    assert_eq!((menu.pages_viewed(), menu.chosen(6).unwrap().actor.as_str()), (2, "buyer"));
    while menu.more().is_some() {}
    assert_eq!(menu.shown().len(), menu.meanings().count());
}

#[test]
fn a_page_serialises_as_the_protocol_says() {
    let page = menu("goodbye", Condition::TextOnly, &Fixed::default()).page();
    let option = serde_json::json!({"rank": 1, "text": "Goodbye.", "meaning": "leave", "confidence": 1.0});
    let expected = serde_json::json!({"heard": "goodbye", "options": [option], "more": false, "sure": false});
    assert_eq!(serde_json::to_value(page).unwrap(), expected);
    for condition in Condition::ALL {
        assert_eq!(serde_json::to_value(condition).unwrap(), condition.to_string());
    }
}

fn learned(heard: Heard, condition: Condition, situation: &Fixed) -> Menu {
    static SHOP: std::sync::LazyLock<Understanding> =
        std::sync::LazyLock::new(|| Understanding::train(&fixture::scenario(), &[]).unwrap());
    SHOP.menu(&heard, condition, Ranker::Learned, situation)
}

#[test]
fn the_learned_ranker_drops_the_vetoed_and_demotes_the_unplaced() {
    let ask = |situation| learned(Heard::typed("Goodbye."), Condition::TextAndContext, &situation);
    let (free, unplaced) = (ask(Fixed::default()), ask(Fixed { unplaced: vec!["leave"], ..Fixed::default() }));
    assert_eq!((meanings(&free)[0].as_str(), meanings(&unplaced)[0].as_str()), ("leave", "leave"));
    assert!(
        unplaced.shown()[0].confidence < free.shown()[0].confidence && unplaced.why(1).unwrap().contains("demoted")
    );
    let vetoed = ask(Fixed { vetoed: vec!["leave"], ..Fixed::default() });
    assert!(!meanings(&vetoed).contains(&"leave".to_owned()) && !vetoed.is_sure() && !vetoed.shown().is_empty());
    assert_eq!(vetoed.vetoed()[0].meaning.to_string(), "leave");
}

#[test]
fn the_learned_ranker_ignores_what_each_condition_must() {
    let history = vec![Move::line("keeper", "Here is your rope.", "hand_over(ware=rope)".parse().ok())];
    let busy = Fixed { history, proposed: vec!["leave"], vetoed: vec!["buy"], unplaced: vec!["thank"] };
    let options = |heard, condition, situation| learned(Heard::typed(heard), condition, situation).page().options;
    let idle = Fixed::default();
    for heard in ["i want an axe", "how much is it", "zzz", ""] {
        assert_eq!(options(heard, Condition::TextOnly, &busy), options(heard, Condition::TextOnly, &idle));
        assert_eq!(options(heard, Condition::ContextOnly, &busy), options("thank you", Condition::ContextOnly, &busy));
        assert!(!options(heard, Condition::TextAndContext, &busy).is_empty());
    }
    assert_ne!(options("", Condition::ContextOnly, &busy), options("", Condition::ContextOnly, &idle));
}

#[test]
fn goals_add_meanings_that_the_learned_ranker_would_not_think_of() {
    let menu = learned(
        Heard::default(),
        Condition::TextAndContext,
        &Fixed {
            proposed: vec!["pay(amount=77)"],
            vetoed: vec!["buy", "swap", "decline", "ask_price"],
            ..Fixed::default()
        },
    );
    assert!(meanings(&menu).contains(&"pay(amount=77)".to_owned()));
}
