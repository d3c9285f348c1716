//! The grammar and the knowledge base: their properties over the restaurant's words, and a small scenario of another kind.

use crate::support::restaurant;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::Arc;
use tableside::grammar::{Discourse, Grammar, LogicalForm, Mood, Repair, Slot};
use tableside::knowledge::{KnowledgeBase, Told};
use tableside::scenario::Faults;
use tableside::{Compiled, Condition, Heard, Move, Page, Part, Ranker, Session, Settings, Sources, compile};

const HEADER: &str = "format = 1\nname = 'Chandlery'\nplayer = 'sailor'\nnpc = 'clerk'
    [slots.ware]\nlamp = ['lantern']\nrope = []\naxe = []\npliers = []";
const LOG: &str = "actor,say,meaning\nsailor,Ahoy.,greet\nclerk,Ahoy yourself.,greet";
const WORLD: &str = "[kinds]
    lamp = { price = 12, of = ['brass', 'glass'] }
    rope = { price = 4.5, of = ['hemp'] }
    axe = { price = 9, of = ['iron'] }
    pliers = { price = 9, of = ['iron'] }";
const LANGUAGE: &str = r#"
    with = "contain"
    amounts = { verb = "cost", words = ["crown"] }
    [names]
    iron = { sort_of = "metal" }
    metal = {}
    mary = { proper = true, pronoun = "she" }
    [nouns]
    ware = {}
    material = { holds = "kind.*.of.$subject", members = ["metal"], open = true }
    [adjectives]
    cheap = { subject = ["ware"], low = "cost" }
    rusty = { subject = ["ware"] }
    [verbs]
    cost = { subject = ["ware"], amount = true, holds = "kind.$subject.price!$object" }
    carry = { subject = ["mary"], object = ["ware"] }
    [verbs.contain]
    words = ["be made of", "contain"]
    subject = ["ware"]
    object = ["material"]
    holds = "kind.$subject.of.$object"
    asserts = ["kind.$subject.of.$object"]
    [[quips]]
    by = "sailor"
    means = "ask(verb=cost)"
    say = ["what 's the toll on/for {subject}"]
    [[quips]]
    by = "clerk"
    means = "state(is=rusty)"
    say = ["{subject} {be} past saving!"]"#;

fn chandlery(language: &str) -> Sources {
    let files = [("scenario.toml", HEADER), ("logs/a.csv", LOG), ("world.toml", WORLD), ("language.toml", language)];
    Sources::from_texts(files)
}

fn grammar() -> Arc<Grammar> {
    restaurant().material().script.grammar.clone().unwrap()
}

/// The discourse after the waitress has spoken of the risotto, in a corpus line with no slots.
fn after_risotto(grammar: &Grammar) -> Discourse {
    grammar.discourse(&[Move::line("waitress", "The risotto is lovely tonight.", None)])
}

fn read(text: &str) -> Option<String> {
    let grammar = grammar();
    let reading = grammar.parse(text, &after_risotto(&grammar)).into_iter().next()?;
    Some(reading.forms.iter().map(LogicalForm::to_string).collect::<Vec<_>>().join(" + "))
}

fn menu(lines: &[&str], alternatives: &[&str], settings: Settings) -> Page {
    let mut game = Session::new(restaurant(), settings);
    for line in lines {
        game.hear(Heard::typed(*line)).unwrap();
        game.choose(1).unwrap();
        game.drain().unwrap();
    }
    game.hear(Heard::from(alternatives.iter().map(|it| it.to_string()).collect::<Vec<_>>())).unwrap()
}

fn first(text: &str) -> String {
    menu(&["Hello."], &[text], Settings::default()).options[0].meaning.to_string()
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn generated_sentences_parse_back_to_their_form(seed: u64, budget in 4..14u32) {
        let grammar = grammar();
        let discourse = after_risotto(&grammar);
        if let Some((sampled, form)) = grammar.sample(&discourse, budget, &mut fastrand::Rng::with_seed(seed)) {
            for text in [sampled, grammar.say(&form).unwrap()] {
                let readings = grammar.parse(&text, &discourse);
                prop_assert!(readings.iter().any(|it| it.forms == [form.clone()] && it.repair.is_none()), "{text} is {form}");
            }
            let part: Part = form.to_string().parse().unwrap();
            prop_assert_eq!(LogicalForm::from_part(&part), Some(form));
        }
    }

    #[test]
    fn every_completion_parses(seed: u64, cut: prop::sample::Index) {
        let grammar = grammar();
        let discourse = after_risotto(&grammar);
        if let Some((sentence, _)) = grammar.sample(&discourse, 9, &mut fastrand::Rng::with_seed(seed)) {
            let typed = &sentence[..cut.index(sentence.len())];
            for completion in grammar.complete(typed, &discourse, 5) {
                let readings = grammar.parse(&completion.text, &discourse);
                prop_assert!(completion.text.starts_with(typed));
                prop_assert!(readings.iter().any(|it| it.forms == [completion.form.clone()] && it.repair.is_none()), "{completion:?}");
            }
        }
    }

    #[test]
    fn her_answers_parse_back_and_she_agrees_with_them(seed: u64) {
        let (scenario, grammar) = (restaurant(), grammar());
        let (facts, hers) = (scenario.material().rules.initial(), Discourse::between("waitress", "customer"));
        let asked = grammar.sample(&grammar.discourse(&[]), 9, &mut fastrand::Rng::with_seed(seed));
        if let Some((question, form)) = asked.filter(|(_, form)| form.mood == Mood::Ask) {
            let knowledge = KnowledgeBase::new(Arc::clone(&grammar), "waitress", "customer");
            for clause in knowledge.answer(&form, facts) {
                let text = grammar.generate(&clause.form, "waitress", "customer").unwrap();
                prop_assert!(grammar.parse(&text, &hers).iter().any(|it| it.forms == [clause.form.clone()]), "{question} {text}");
                let mut told = knowledge.clone();
                prop_assert!(!matches!(told.tell(&clause.form, facts), Told::Refused(_)), "{question} {text}");
            }
        }
    }

    #[test]
    fn no_text_is_too_strange(text in "(\\PC{0,3}|how much |is |the |soup |and |not |it |[0-9]{1,40} |'s |\\$|, ){0,30}") {
        let grammar = grammar();
        let discourse = after_risotto(&grammar);
        grammar.parse(&text, &discourse);
        prop_assert!(grammar.complete(&text, &discourse, 5).iter().all(|it| it.text.starts_with(&text)));
    }
}

#[test]
fn clauses_have_their_forms() {
    let cases = [
        ("I'm thirsty", "state(is=thirsty; subject=customer)"),
        ("how much does the steak cost", "ask(subject=steak; verb=cost)"),
        ("could you tell me where the chef is", "ask(subject=chef; verb=where)"),
        ("don't bring the soup", "command(negated=yes; object=soup; subject=waitress; verb=bring)"),
        ("I haven't ordered the pie", "state(aspect=perfect; negated=yes; object=pie; subject=customer; verb=order)"),
        (
            "the chef was making the fries",
            "state(aspect=progressive; object=fries; subject=chef; tense=past; verb=prepare)",
        ),
        ("there are no nuts in it", "state(negated=yes; object=nuts; subject=risotto; verb=contain)"),
        ("the pie is vegan?", "ask(is=vegan; subject=pie)"),
        (
            "where's the chef and does he make it",
            "ask(subject=chef; verb=where) + ask(object=risotto; subject=chef; verb=prepare)",
        ),
    ];
    for (text, form) in cases {
        assert_eq!(read(text).unwrap(), form, "{text}");
    }
}

#[test]
fn nonsense_is_neither_read_nor_offered() {
    let grammar = grammar();
    assert_eq!(read("how much does the chef cost"), None);
    let offered = grammar.complete("how much does the che", &grammar.discourse(&[]), 20);
    assert!(offered.iter().any(|it| it.text == "how much does the cheesecake cost?"));
    assert!(offered.iter().all(|it| !it.text.contains("chef")), "{offered:?}");
    assert_eq!(grammar.complete("is ", &after_risotto(&grammar), 1)[0].text, "is the risotto vegetarian?");
}

#[test]
fn a_slip_is_repaired_but_negation_numbers_and_names_are_kept() {
    let grammar = grammar();
    let repaired =
        |text| grammar.parse(text, &grammar.discourse(&[])).first().map(|it| (it.forms[0].to_string(), it.repair));
    let meant = |repair| Some(("ask(object=eggs; subject=pie; verb=contain)".to_owned(), Some(repair)));
    assert_eq!(repaired("are there eggs the pie"), meant(Repair::LittleWord));
    assert_eq!(repaired("does the the pie have eggs"), meant(Repair::LittleWord));
    assert_eq!(repaired("does the pie contian eggs"), meant(Repair::Respelt));
    assert_eq!(repaired("does the pie truthfully have eggs"), meant(Repair::Skipped));
    for text in [
        "does the no pie have eggs",
        "does the pie 7 have eggs",
        "does the pie soup have eggs",
        "is the stake vegan",
        "is the pork pie vegan",
        "is the cottage pie vegan",
    ] {
        assert_eq!(repaired(text), None, "{text}");
    }
}

#[test]
fn long_and_ambiguous_lines_are_cut_off() {
    let grammar = grammar();
    let discourse = after_risotto(&grammar);
    for text in ["is the soup vegan and ".repeat(5000), format!("is {} vegan to", "fish cream beef red ".repeat(9))] {
        assert_eq!(grammar.parse(&text, &discourse), []);
        assert_eq!(grammar.complete(&text, &discourse, 5), []);
    }
}

#[test]
fn an_exact_question_beats_a_corpus_meaning_that_loses_part_of_it() {
    assert_eq!(first("which dessert is cheapest"), "ask(kind=dessert; most=cheap; subject=which)");
    assert_eq!(first("does the soup have shellfish"), "ask(object=shellfish; subject=soup; verb=contain)");
    assert_eq!(first("which dessert cheapest"), "ask(kind=dessert; most=cheap; subject=which)");
    assert!(first("there's a hair in my soup").starts_with("complain_foreign_object"));
    assert_eq!(first("I'm allergic to nuts and dairy"), "allergy_dairy + allergy_nuts");
}

#[test]
fn a_reading_that_is_a_corpus_meaning_is_one_option_with_it() {
    let page = menu(&["Hello."], &["what would the risotto cost me"], Settings::default());
    assert_eq!(page.options[0].meaning.to_string(), "ask_price(item=risotto)");
    assert!(page.options.iter().all(|option| LogicalForm::from_part(&option.meaning.parts()[0]).is_none()), "{page:?}");
}

#[test]
fn every_hypothesis_is_read_and_rivals_leave_the_menu_unsure() {
    let page = menu(
        &["Hello."],
        &["does the pie have eggs", "does the pie have figs", "does the pie have fish"],
        Settings::default(),
    );
    assert_eq!(page.options[0].text, "Does the pie have eggs?");
    assert!(page.options.iter().any(|option| option.text == "Does the pie have fish?"));
    assert!(menu(&["Hello."], &["does the pie have eggs"], Settings::default()).sure);
    assert!(!menu(&["Hello."], &["does the pie have eggs", "does the pie have fish"], Settings::default()).sure);
}

#[test]
fn the_conditions_and_the_papers_ranker_get_no_more_than_they_may() {
    let has_a_form = |settings: Settings| {
        let page = menu(&["How much is the pie?"], &["does it have eggs"], settings);
        page.options
            .iter()
            .any(|option| LogicalForm::from_part(&option.meaning.parts()[0]).is_some_and(|it| it.has(Slot::Subject)))
    };
    assert!(has_a_form(Settings::default()));
    assert!(!has_a_form(Settings { condition: Condition::TextOnly, ..Settings::default() }));
    assert!(!has_a_form(Settings { condition: Condition::ContextOnly, ..Settings::default() }));
    assert!(!has_a_form(Settings { ranker: Ranker::Paper, ..Settings::default() }));
}

#[test]
fn another_scenario_brings_its_own_words_facts_and_quips() {
    let scenario = Compiled::new(&chandlery(LANGUAGE)).unwrap();
    let (grammar, facts) = (scenario.material().script.grammar.clone().unwrap(), scenario.material().rules.initial());
    let mut knowledge = KnowledgeBase::new(Arc::clone(&grammar), "clerk", "sailor");
    assert!(matches!(knowledge.view(facts), std::borrow::Cow::Borrowed(_)));
    let exchanges = [
        ("what's the toll on the lantern", "The lamp costs 12 crowns."),
        ("how much do the axe and the pliers cost", "The axe and the pliers cost 9 crowns each."),
        ("what's the cheapest ware", "The rope is the cheapest ware, at 4.50 crowns."),
        ("what is made of iron", "The axe and the pliers are made of iron."),
        ("are the pliers rusty", "I don't know whether the pliers are rusty."),
        ("the pliers are rusty", ""),
        ("what is rusty", "The pliers are past saving!"),
        ("Mary carries the rope", ""),
        ("does Mary carry the rope", "Yes, Mary carries the rope."),
        ("the rope contains iron", ""),
        ("does the rope contain metal", "Yes, the rope is made of metal."),
        ("the rope contains no metal", ""),
        ("is the rope made of iron", "No, the rope isn't made of iron."),
        ("the rope costs two crowns", "No, the rope costs 4.50 crowns."),
    ];
    for (said, expected) in exchanges {
        let form =
            grammar.parse(said, &grammar.discourse(&[])).pop().unwrap_or_else(|| panic!("{said}")).forms.remove(0);
        let clauses = match knowledge.tell(&form, facts) {
            Told::Believed => Vec::new(),
            Told::Agreed(clauses) | Told::Refused(clauses) => clauses,
            Told::Ignored => knowledge.answer(&form, facts),
        };
        assert_eq!(clauses.into_iter().map(|it| it.text).collect::<Vec<_>>().join(" "), expected, "{said}");
    }
}

#[test]
fn faults_are_reported_by_line() {
    let first_fault = |language: &str| {
        let mut faults = Faults::default();
        compile::read_all(&chandlery(language), &mut faults);
        faults.all().first().map(ToString::to_string).unwrap_or_default()
    };
    assert_eq!(first_fault(LANGUAGE), "");
    let cases = [
        (
            "[adjectives]\nwet = { subject = ['wares'] }",
            "language.toml:2: error: there is no noun `wares`\n  fix: did you mean `ware`?",
        ),
        ("[adjectives]\nwet = {}", "language.toml:2: error: a verb or adjective must say what"),
        ("\n[meanings]\ngreet = { same = ['Is the lamp wet?'] }", "language.toml:3: error: the grammar cannot read"),
        (
            "[[quips]]\nby = 'clerk'\nmeans = 'quip(name=wink)'\nsay = ['a [wink']",
            "language.toml:4: error: the brackets",
        ),
        ("[[quips]]\nby = 'clerk'\nmeans = 'wink'\nsay = []", "language.toml:3: error: this is not a logical form"),
    ];
    for (language, expected) in cases {
        assert!(first_fault(language).starts_with(expected), "{}", first_fault(language));
    }
}
