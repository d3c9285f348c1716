//! Grammars small enough to work out by hand.

use super::*;
use crate::scenario::{Faults, Scenario, Sources};
use crate::world::Rules;

const HEADER: &str = "format = 1\nname = 'Gate'\nplayer = 'rider'\nnpc = 'guard'";
const WORLD: &str = r#"
facts = ["other.rider!guard", "other.guard!rider"]
verbs.ride_off.then = ["gone"]
rules.rider.wave.also = ["greet"]
rules.rider.bribe.then = ["bribed"]
"#;
/// The paper's example.
const CONVERSATION: &str = r#"
start = ["conversation"]
[rules]
conversation = ["opening, closing"]
opening = ["[$i greet], {other.$i!$r}, [$r greet]"]
closing = ["[rider do ride_off]", "[$x part], {other.$x!$y}, [$y part]"]
"#;

struct Game {
    rituals: Rituals,
    world: World,
}

fn read(text: &str) -> (Option<RitualGrammar>, Rules, Faults) {
    let sources = Sources::from_texts([("scenario.toml", HEADER), ("world.toml", WORLD), ("rituals.toml", text)]);
    let mut faults = Faults::default();
    let header = Scenario::read(&sources, &mut Faults::default()).unwrap().header;
    let rules = Rules::read(&sources, &header, &mut faults);
    (RitualGrammar::read(&sources, &header, &rules, &mut faults), rules, faults)
}

impl Game {
    fn new(text: &str) -> Self {
        let (grammar, rules, faults) = read(text);
        assert_eq!(faults.all(), []);
        let world = World::new(Arc::new(rules));
        Self { rituals: Rituals::new(Arc::new(grammar.unwrap()), "guard".into(), &world), world }
    }

    fn make(&self, text: &str) -> Move {
        let (actor, meaning) = text.split_once(' ').unwrap();
        self.world.rules().enact(&actor.into(), meaning.parse::<crate::moves::Meaning>().unwrap().parts().to_vec())
    }

    fn play(&mut self, text: &str) -> &mut Self {
        let played = self.make(text);
        let outcome = self.world.play(&played);
        self.rituals.observe(Observation { played: &played, outcome: &outcome, position: 0 }, &mut self.world);
        self
    }

    fn next(&self, role: &str) -> Vec<String> {
        let judged = self.rituals.deliberate(role, &self.world, true).into_iter();
        judged.map(|it| self.world.events(&it.proposal.candidate)[0].construals[0].to_string()).collect()
    }

    fn forbids(&self, text: &str) -> bool {
        let proposal = Proposal { candidate: self.make(text), priority: 1, score: 1.0, goal: "any" };
        let mut judged = Judged { proposal, verdict: Verdict::Fits };
        self.rituals.govern(&mut judged, None, &self.world);
        judged.verdict != Verdict::Fits
    }
}

#[test]
fn the_next_events_are_those_that_keep_the_history_a_prefix() {
    let mut game = Game::new(CONVERSATION);
    assert_eq!((game.next("rider"), game.next("guard")), (vec!["greet".into()], vec!["greet".into()]));
    assert_eq!(game.play("rider wave").next("guard"), ["greet"]);
    assert!(game.next("rider").is_empty());
    assert_eq!(game.play("guard greet").play("rider haggle").next("rider"), ["do ride_off", "part"]);
    assert_eq!(game.play("guard part").next("rider"), ["part"]);
    assert!(game.play("rider part").next("guard").is_empty());
}

#[test]
fn a_ritual_move_out_of_place_is_vetoed_for_the_npc_and_merely_unplaced_for_the_player() {
    let mut game = Game::new(CONVERSATION);
    assert_eq!(game.rituals.judge(&game.make("rider wave"), &game.world), Verdict::Fits);
    assert!(!game.play("rider greet").forbids("guard greet") && game.forbids("guard part"));
    assert!(game.play("guard greet").forbids("guard greet") && !game.forbids("guard haggle"));
    assert!(!game.forbids("rider greet"));
    assert_eq!(game.rituals.judge(&game.make("rider wave"), &game.world), Verdict::Unplaced);
}

#[test]
fn the_rest_of_a_line_waits_for_the_npcs_part() {
    let mut game = Game::new(CONVERSATION);
    assert_eq!(game.play("rider greet + part").next("guard"), ["greet"]);
    assert_eq!(game.play("guard greet").next("guard"), ["part"]);
}

#[test]
fn guards_follow_the_facts_and_calls_pass_values() {
    let rules = "start = ['a']\n[rules]\na = ['[rider name(town=$t)], b(place=$t)']\n\
        b = ['{bribed}, [guard admit(to=$place)]', '{not bribed}, [guard refuse]']";
    let mut game = Game::new(rules);
    assert_eq!(game.play("rider name(town=ely)").next("guard"), ["refuse"]);
    assert_eq!(game.play("rider bribe").next("guard"), ["admit(to=ely)"]);
}

#[test]
fn recursion_nests_and_what_is_kept_does_not_grow() {
    let mut game = Game::new("start = ['a']\nrules.a = ['', '[rider knock], a, [guard shout]']");
    assert_eq!(game.play("rider knock").play("rider knock").play("guard shout").next("guard"), ["shout"]);
    assert!(game.play("guard shout").next("guard").is_empty());

    for rule in ["'[rider knock], a'", "'[rider knock], a, a'", "'[rider knock], a, a', '[rider knock], a', ''"] {
        let mut game = Game::new(&format!("start = ['a']\nrules.a = [{rule}]"));
        let mut size_after = |knocks| {
            (0..knocks).for_each(|_| _ = game.play("rider knock"));
            format!("{:?}", game.rituals.rituals).len()
        };
        let early = size_after(100);
        assert!(size_after(300) <= early * 2, "{rule}");
    }
}

#[test]
fn faults_have_their_line_and_a_fix() {
    let fault = |rules: &str| read(&format!("start = ['a']\n[rules]\n{rules}")).2.all()[0].to_string();
    let left = fault("b = ['', '[rider knock]']\na = ['b, {gone}, c']\nc = ['a, [guard shout]']");
    assert!(left.starts_with("rituals.toml:4: error: the rule `a` can call itself before any event"), "{left}");
    assert!(fault("a = ['clossing']\nclosing = []").contains("did you mean `closing`?"));
    assert!(fault("a = ['[gaurd shout]']").contains("did you mean `guard`?"));
    assert!(fault("a = ['[shout]']").contains("both who and what"));
    assert!(fault("a = ['[guard shout] [rider knock]']").contains("a comma is missing"));
}
