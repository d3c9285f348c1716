use super::*;
use crate::corpus::fixture::scenario_of;
use std::fmt::Write;
use std::sync::LazyLock;

const WARES: [&str; 6] = ["rope", "axe", "torch", "oil", "oil lamp", "pliers"];

const WORDINGS: [(&str, &str); 9] = [
    ("greet", "hello|hi|hi there|good morning|good day to you|hello keeper|hey|morning"),
    ("leave", "goodbye|bye|farewell|see you later|bye for now|i must be off|goodbye then"),
    ("thank", "thanks|thank you|thanks a lot|many thanks|thank you kindly|much obliged"),
    (
        "buy",
        "i'll take a {ware}|give me a {ware}|a {ware} please|i want the {ware}|sell me a {ware}|a {ware}|the {ware}",
    ),
    ("buy", "i'll take {count} {ware}|give me {count} {ware}|{count} {ware} please|i want a {colour} {ware}"),
    ("decline", "no {ware} for me|i don't want the {ware}|not the {ware}|no {ware} thanks|i don't need a {ware}"),
    ("ask_price", "how much is the {ware}|what does the {ware} cost|price of the {ware}|how much for a {ware}"),
    (
        "swap",
        "{to} instead of the {from}|a {to} instead of my {from}|change the {from} to a {to}|swap my {from} for a {to}",
    ),
    ("ask_way", "where is the inn|which way is the inn|where can i sleep|how do i get to the inn"),
];

struct Shop {
    library: DialogueLibrary,
    ranker: LearnedRanker,
}

/// In the logs "sure" answers two questions differently, and "how much is it" asks about what was just shown.
fn logs() -> String {
    let mut logs = String::from("log,actor,say,meaning\n");
    for log in 0..24 {
        let (ware, (question, answer)) =
            (WARES[log % 6], [("offer_bag", "take_bag"), ("offer_map", "take_map")][log / 6 % 2]);
        let rows = [
            "buyer,hello,greet".to_owned(),
            format!("keeper,Look at this {ware}.,show(ware={ware})"),
            format!("buyer,how much is it,ask_price(ware={ware})"),
            "keeper,A fair price.,haggle".to_owned(),
            format!("buyer,i'll take the {ware},buy(ware={ware})"),
            format!("keeper,Want one of these?,{question}"),
            format!("buyer,sure,{answer}"),
            "buyer,bye,leave".to_owned(),
        ];
        rows.iter().for_each(|row| writeln!(logs, "{log},{row}").unwrap());
    }
    logs
}

fn train(logs: &str) -> Shop {
    let lines = WORDINGS.iter().flat_map(|(name, all)| all.split('|').map(move |say| format!("buyer,{name},{say}\n")));
    let scenario = scenario_of(logs, &format!("actor,meaning,say\n{}", lines.collect::<String>()));
    let library = DialogueLibrary::new(&scenario);
    Shop { ranker: LearnedRanker::train(&scenario, &[], &library, || None), library }
}

static SHOP: LazyLock<Shop> = LazyLock::new(|| train(&logs()));

impl Shop {
    fn ask(&self, heard: &[&str], after: Option<&str>, memory: Option<&Memory>) -> Vec<Interpretation> {
        let alternatives: Vec<_> = heard.iter().map(ToString::to_string).collect();
        let history = after.map(|meaning| [Move::line("keeper", "", meaning.parse().ok())]);
        let situation = history.as_ref().map(|history| (&history[..], &[][..]));
        self.ranker.interpret(&self.library, Query { alternatives: &alternatives, situation, memory }, Vec::new)
    }
}

fn first(heard: &str, after: Option<&str>) -> Interpretation {
    SHOP.ask(&[heard], after, None).remove(0)
}

#[track_caller]
fn assert_means(heard: &str, meaning: &str) {
    assert_eq!(first(heard, None).meaning, meaning.parse().unwrap(), "{heard}");
}

#[test]
fn composes_what_the_corpus_never_has_together() {
    assert_means("give me two ropes and an axe", "buy(count=2; ware=rope) + buy(ware=axe)");
    assert_means("i'll take a rope and three green torches", "buy(ware=rope) + buy(colour=green; count=3; ware=torch)");
    assert_means("hello, where is the inn", "greet + ask_way");
    assert_means("give me one axe", "buy(ware=axe)");
}

#[test]
fn a_value_that_is_taken_back_is_not_asked_for() {
    assert_means("i'll take the rope, no, the axe", "buy(ware=axe)");
    assert_means("give me two, no three torches", "buy(count=3; ware=torch)");
    assert_means("give me two torches, no, four", "buy(count=4; ware=torch)");
}

#[test]
fn a_refused_value_is_never_bought() {
    assert_means("no rope for me", "decline(ware=rope)");
    let buys = |part: &Part| part.name == "buy" && part.value("ware").is_some_and(|ware| ware == "axe");
    assert!(
        !SHOP.ask(&["i really don't want an axe"], None, None).iter().any(|it| it.meaning.parts().iter().any(buys))
    );
}

#[test]
fn slots_that_share_a_list_go_by_the_words_around_them() {
    assert_means("an axe instead of the rope", "swap(from=rope; to=axe)");
    assert_means("change the axe to a rope", "swap(from=axe; to=rope)");
}

#[test]
fn a_misheard_value_is_repaired_but_never_sure() {
    for (heard, meaning) in [("give me a lantren", "buy(ware=oil lamp)"), ("i want the plyers", "buy(ware=pliers)")] {
        assert_means(heard, meaning);
        assert!(first(heard, None).sure_from > 1.0);
    }
    assert!(first("give me a shovel", Some("show(ware=axe)")).sure_from > 1.0);
    assert!(
        SHOP.ask(&["give me twelve ropes"], None, None).iter().all(|it| !it.meaning.to_string().contains("count=2"))
    );
}

#[test]
fn the_situation_settles_what_the_words_leave_open() {
    assert_eq!(first("sure", Some("offer_bag")).meaning.to_string(), "take_bag");
    assert_eq!(first("sure", Some("offer_map")).meaning.to_string(), "take_map");
    let implied = first("how much is it", Some("show(ware=ten foot pole)"));
    assert_eq!(implied.meaning.to_string(), "ask_price(ware=ten foot pole)");
    assert!(implied.explanation.to_string().contains("came up just now"));
}

#[test]
fn blank_words_fall_to_the_situation() {
    let history: Vec<_> = scenario_of(&logs(), "").logs[6].rows[..6].iter().map(|row| row.played.clone()).collect();
    let query = Query { alternatives: &[" ".into()], situation: Some((&history, &[])), memory: None };
    let blank = SHOP.ranker.interpret(&SHOP.library, query, Vec::new).remove(0);
    assert_eq!((blank.meaning.to_string().as_str(), blank.sure_from), ("take_map", f32::INFINITY));
    assert!(SHOP.ask(&[], None, None).is_empty());
}

#[test]
fn later_hypotheses_count() {
    let found = SHOP.ask(&["give me a", "give me a torch", "give me the torch"], None, None);
    assert_eq!(found[0].meaning.to_string(), "buy(ware=torch)");
}

#[test]
fn recorded_turns_teach_how_values_are_misheard() {
    let mut logs = String::from("log,actor,say,meaning,heard\n");
    for (log, ware) in WARES.iter().cycle().take(120).enumerate() {
        let heard = if *ware == "pliers" { "flowers" } else { ware };
        writeln!(logs, "{log},buyer,a {ware} please,buy(ware={ware}),a {heard} please | uh {heard} please").unwrap();
    }
    assert_eq!(train(&logs).ask(&["i want the flowers"], None, None)[0].meaning.to_string(), "buy(ware=pliers)");
}

#[test]
fn past_choices_sway_new_wordings_but_not_well_known_ones() {
    let mut memory = Memory::default();
    memory.remember("Toodle pip!", &"leave".parse().unwrap());
    memory.remember("hello", &"thank".parse().unwrap());
    let found = SHOP.ask(&["toodle pip"], None, Some(&memory)).remove(0);
    assert!(found.meaning.to_string() == "leave" && found.explanation.to_string().contains("chosen before"));
    assert!(found.probability > first("toodle pip", None).probability);
    assert_eq!(SHOP.ask(&["hello"], None, Some(&memory))[0].meaning.to_string(), "greet");
}

#[test]
fn training_is_repeatable_and_survives_storage() {
    let again = train(&logs());
    let stored = Shop { ranker: postcard::from_bytes(&postcard::to_stdvec(&again.ranker).unwrap()).unwrap(), ..again };
    let ranking = |shop: &Shop| {
        let found = shop.ask(&["thanks, two ropse"], Some("haggle"), None);
        found.into_iter().map(|it| (it.meaning, it.probability)).collect::<Vec<_>>()
    };
    assert_eq!(ranking(&stored), ranking(&SHOP));
}

#[test]
fn one_line_is_enough_to_learn_from() {
    let scenario = scenario_of("actor,say,meaning\nbuyer,a rope please,buy(ware=rope)\n", "");
    let library = DialogueLibrary::new(&scenario);
    let shop = Shop { ranker: LearnedRanker::train(&scenario, &[], &library, || None), library };
    assert_eq!(shop.ask(&["an axe please"], None, None)[0].meaning.to_string(), "buy(ware=axe)");
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]
    #[test]
    fn any_words_get_distinct_meanings_and_probabilities(
        heard in proptest::collection::vec("(\\PC|no |, |rope |ropse |axe |two |and |green |wait |not ){0,90}", 0..3),
    ) {
        let found = SHOP.ask(&heard.iter().map(String::as_str).collect::<Vec<_>>(), Some("haggle"), None);
        assert!(found.is_sorted_by(|a, b| a.probability >= b.probability) && !found.is_empty());
        assert!((0.0..=1.001).contains(&found.iter().map(|it| it.probability).sum::<f32>()));
        assert_eq!(found.iter().map(|it| &it.meaning).collect::<rustc_hash::FxHashSet<_>>().len(), found.len());
    }
}
