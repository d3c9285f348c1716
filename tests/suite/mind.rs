//! The waitress acts on what she knows: in dinners whose world differs from the usual one.

use crate::audit::audit;
use crate::support::restaurant;
use std::sync::Arc;
use tableside::context::Situation;
use tableside::moves::{Move, Part};
use tableside::npc::decide;
use tableside::scenario::{Faults, Sources};
use tableside::stage::{Material, Stage};
use tableside::world::Rules;

const SEEDS: u64 = 30;
/// The lines with which she puts a dish forward.
const OFFERS: [&str; 7] =
    ["recommend", "offer_item", "offer_refill", "confirm_available", "praise_item", "pitch_special", "run_through"];
/// The questions that might tempt her to.
const PROMPTS: [&str; 9] = [
    "ask_recommendation",
    "ask_specials",
    "ask_popular",
    "ask_mains",
    "go_on",
    "ask_available(item=steak)",
    "ask_opinion(item=salmon)",
    "ask_pairing(item=red wine)",
    "ask_pairing(item=white wine)",
];

struct Dinner {
    material: Material,
    stage: Stage,
    random: fastrand::Rng,
}

/// Dinners with one passage of world.toml rewritten, and the guest seated.
fn dinners(passage: &str, rewritten: &str) -> impl Iterator<Item = Dinner> {
    let world = include_str!("../../corpus/restaurant/world.toml");
    assert!(world.contains(passage));
    let sources = Sources::from_texts([("world.toml", world.replacen(passage, rewritten, 1).as_str())]);
    let rules = Arc::new(Rules::read(&sources, restaurant().header(), &mut Faults::default()));
    let material = Material { rules, ..restaurant().material().clone() };
    (0..SEEDS).map(move |seed| {
        let (stage, random) = (Stage::new(&material, seed), fastrand::Rng::with_seed(seed));
        let mut dinner = Dinner { material: material.clone(), stage, random };
        dinner.say("ask_table");
        dinner.play(Move::deed("customer", "sit_on chair".parse().unwrap()));
        dinner
    })
}

fn without(dishes: &[&str]) -> impl Iterator<Item = Dinner> {
    let facts: String = dishes.iter().map(|dish| format!("'sold_out.{dish}', ")).collect();
    dinners("\nfacts = [", &format!("\nfacts = [{facts}")).collect::<Vec<_>>().into_iter()
}

impl Dinner {
    fn next(&mut self, role: &str) -> Option<Move> {
        decide(&self.stage, &self.material.library, role, &mut self.random).chosen.map(|it| it.candidate)
    }

    fn drain(&mut self) -> Vec<Part> {
        let mut said = Vec::new();
        while let Some(played) = self.stage.world().staff_move().or_else(|| self.next("waitress")) {
            said.extend(played.parts().iter().cloned());
            assert!(said.len() < 200);
            self.stage.play(played);
        }
        said
    }

    fn play(&mut self, played: Move) -> Vec<Part> {
        self.stage.play(played);
        self.drain()
    }

    fn say(&mut self, meaning: &str) -> Vec<Part> {
        self.play(Move::line("customer", "", Some(meaning.parse().unwrap())))
    }

    /// Every dish that she puts forward, however she is prompted.
    fn offers(&mut self) -> Vec<String> {
        let said = PROMPTS.iter().flat_map(|prompt| self.say(prompt));
        let offered = |part: &Part| part.value("item").filter(|_| OFFERS.contains(&part.name.as_str())).cloned();
        said.flat_map(|part| [offered(&part), part.value("to").cloned()]).flatten().map(String::from).collect()
    }
}

fn items(said: &[Part], name: &str) -> Vec<String> {
    said.iter().filter(|part| part.name == name).filter_map(|part| Some(part.value("item")?.to_string())).collect()
}

#[test]
fn what_is_sold_out_is_refused_with_a_substitute_and_the_rest_of_the_order_stands() {
    for mut dinner in without(&["salmon"]) {
        let said = dinner.say("order(item=salmon) + order(item=beer)");
        assert_eq!(
            (items(&said, "run_out"), items(&said, "confirm_order")),
            (vec!["salmon".into()], vec!["beer".into()])
        );
        assert_eq!(items(&dinner.say("yes"), "confirm_order"), items(&said, "recommend"));
        assert_eq!(items(&dinner.say("order_special"), "run_out"), ["salmon"]);
        assert_eq!(items(&dinner.say("swap(from=beer; to=salmon)"), "run_out"), ["salmon"]);
        assert!(!dinner.stage.world().facts().contains(&["order", "salmon"]));
    }
}

#[test]
fn what_is_sold_out_is_never_offered_listed_or_on_the_menu() {
    let gone = ["salmon", "steak", "spaghetti"];
    for mut dinner in without(&gone) {
        let offers = dinner.offers();
        assert!(offers.len() > 3 && offers.iter().all(|dish| !gone.contains(&dish.as_str())), "{offers:?}");
        assert_eq!(items(&dinner.say("ask_mains"), "list_mains"), ["lobster", "chicken", "risotto"]);
        let cheapest = dinner.say("ask_cheapest");
        assert!(
            cheapest.iter().any(|part| part.value("subject").is_some_and(|dish| dish == "risotto")),
            "{cheapest:?}"
        );
        let menu = dinner.stage.world().sheet("menu").unwrap();
        assert!(menu.rows.len() == 19 && menu.rows.iter().all(|row| !gone.contains(&row.label.as_str())));
    }
    let said = without(&["cheesecake", "pie", "ice_cream"]).next().unwrap().say("ask_desserts");
    assert_eq!(said[0].name, "none_left");
}

#[test]
fn planned_dinners_end_well_though_dishes_are_sold_out() {
    for mut dinner in without(&["salmon", "soup", "red_wine", "pie", "coffee"]) {
        for _ in 0..300 {
            match dinner.next("customer") {
                _ if dinner.stage.world().has_ended() => break,
                Some(played) => dinner.stage.play(played),
                None => dinner.stage.wait(),
            }
            assert!(!items(&dinner.drain(), "confirm_order").contains(&"salmon".into()));
        }
        assert!(dinner.stage.world().has_ended());
        assert_eq!(audit(dinner.stage.history().iter()), Ok(()));
    }
}

#[test]
fn nobody_is_offered_what_they_cannot_eat() {
    let meat = ["steak", "salmon", "lobster", "chicken"];
    for (line, ruled_out) in [("ask_vegetarian", &meat[..]), ("allergy_dairy", &["lobster", "risotto"])] {
        for mut dinner in without(&[]) {
            dinner.say(line);
            let offers = dinner.offers();
            assert!(offers.len() > 3 && offers.iter().all(|dish| !ruled_out.contains(&dish.as_str())), "{offers:?}");
        }
    }
}

#[test]
fn long_answers_follow_the_facts() {
    let said = dinners("price = 19", "price = 21").next().unwrap().say("ask_specials");
    assert!(said.contains(&"tell_price(item=salmon; amount=21)".parse().unwrap()), "{said:?}");
    let said = dinners("special!salmon", "special!risotto").next().unwrap().say("ask_specials");
    assert_eq!(items(&said, "tell_specials"), ["risotto"]);
}

#[test]
fn selling_makes_the_dearer_mains_likelier_but_not_certain() {
    let ask = |mut dinner: Dinner| [(); 10].map(|()| items(&dinner.say("ask_recommendation"), "recommend").concat());
    let picks: Vec<_> = without(&[]).flat_map(ask).collect();
    let count = |dish: &str| picks.iter().filter(|pick| *pick == dish).count();
    assert!(count("spaghetti") > 0 && count("salmon") > 2 * count("spaghetti"));
}

#[test]
fn each_part_of_a_line_gets_its_whole_answer_in_turn() {
    let said = without(&[]).next().unwrap().say("ask(subject=the; kind=dessert; verb=cost) + order(item=tea)");
    let names: Vec<_> = said.iter().map(|part| part.name.as_str()).collect();
    assert_eq!(names[..4], ["state", "state", "state", "confirm_order"]);
}

#[test]
fn parsed_lines_are_construed_as_the_corpus_has_them() {
    for (line, reply) in [
        ("state(subject=customer; is=thirsty)", "ask_what_drink"),
        ("command(subject=waitress; verb=bring; object=fork)", "extra_coming(extra=fork)"),
        ("command(subject=waitress; verb=bring; object=tea; negated=yes)", "note_declined"),
        ("state(subject=customer; verb=want; object=the; kind=main; most=cheap)", "confirm_order(item=risotto)"),
        (
            "ask(subject=customer; verb=get; modal=can; object=the; kind=main; most=expensive)",
            "confirm_order(item=lobster)",
        ),
        ("command(subject=waitress; verb=cancel; object=all)", "not_ordered"),
        ("command(subject=waitress; verb=dance)", "cannot_do"),
    ] {
        assert_eq!(without(&["spaghetti"]).next().unwrap().say(line)[0].to_string(), reply);
    }
}

#[test]
fn with_no_concerns_she_still_believes_answers_and_declines() {
    let mut material = restaurant().material().clone();
    material.script.character = None;
    let mut dinner = Dinner { stage: Stage::new(&material, 0), material, random: fastrand::Rng::with_seed(0) };
    let mut reply = |line: &str| {
        let before = dinner.stage.history().len();
        dinner.say(line);
        dinner.stage.history()[before + 1].say.clone().unwrap()
    };
    assert_eq!(reply("state(subject=soup; verb=contain; object=nuts)"), "Yes, the soup has nuts.");
    assert_eq!(reply("ask_has_nuts(item=soup)"), "Yes, the soup has nuts.");
    assert!(reply("command(subject=waitress; verb=cancel; object=pizza)").starts_with("I "));
}
