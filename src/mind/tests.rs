//! Concerns and the solver in a shop small enough to work out by hand.

use crate::compile::{Compiled, check};
use crate::moves::Move;
use crate::scenario::Sources;
use crate::session::{Session, Settings};
use std::collections::BTreeSet;

const HEADER: &str = "format = 1\nname = 'Shop'\nplayer = 'guest'\nnpc = 'host'\n\
    [slots]\nthing = { map = [], lamp = [], rope = [], tent = [], boat = [] }";

const WORLD: &str = r#"
kinds = { map.price = 1, lamp.price = 2, rope.price = 3, tent.price = 4, boat.price = 5 }
set_elsewhere = ["pride"]
[verbs.fetch]
takes = ["thing"]
needs = [["kind.$thing & not gone.$thing", "There is none."]]
[verbs.steal]
takes = ["thing"]
then = ["gone.$thing"]
[rules.guest]
jeer.also = ["rudeness"]
rudeness.also = ["offence"]
offence.also = ["rudeness", "jeer"]
"do steal".also = ["kind.$thing.price!$p & $p > 2: offence"]
[rules.host]
suggest = { when = "kind.$thing", also = ["kind.$thing.price!$p: sale(worth=$p)"] }
show.when = "not gone.$thing"
"#;

const LOG: &str = "actor,say,meaning,event
guest,Any ideas?,ask_advice,ADVISE#1
host,Try the map.,suggest(thing=map),ADVISE#1
guest,Fool.,jeer,QUARREL#1
host,Well!,huff,QUARREL#1
guest,What is there?,ask_stock,STOCK#1
host,Plenty.,be_vague,STOCK#1
";

const PHRASES: &str = "actor,meaning,say
guest,go_on,Go on.
host,show,Here is the {thing}.
host,snap,Take the {thing} and go.
host,pause,More?
host,resume,As I said.
";

const TOUR: &str = r#"
floor = { clauses = 2, pause = "pause", resume = "resume", go_on = "go_on", until = ["offence"] }
concerns.trade.answers.ask_stock = ["each kind.$thing: show(thing=$thing)"]
"#;

fn sources(mind: &str) -> Sources {
    let corpus = [("scenario.toml", HEADER), ("logs/all.csv", LOG), ("phrases.csv", PHRASES)];
    Sources::from_texts(corpus.into_iter().chain([("world.toml", WORLD), ("mind.toml", mind)]))
}

fn games(mind: &str) -> impl Iterator<Item = Session> {
    let compiled = Compiled::new(&sources(mind)).unwrap();
    (0..20).map(move |seed| Session::new(compiled.clone(), Settings { seed, ..Settings::default() }))
}

fn game(mind: &str) -> Session {
    games(mind).next().unwrap()
}

fn tell(game: &mut Session, text: &str) {
    match text.strip_prefix("do ") {
        _ if text == "wait" => game.wait().unwrap(),
        Some(action) => drop(game.act(&action.parse().unwrap()).unwrap()),
        None => game.observe(Move::line("guest", "", text.parse().ok())).unwrap(),
    }
}

fn gist(played: Move) -> String {
    played.meaning.map(|it| it.to_string()).or(played.action.map(|it| it.to_string())).unwrap()
}

/// Her whole reply, with `show(thing=map)` as `map`.
fn reply(game: &mut Session, text: &str) -> String {
    tell(game, text);
    let moves: Vec<_> = game.drain().unwrap().into_iter().map(gist).collect();
    moves.join(" ").replace("show(thing=", "").replace(')', "")
}

fn replies(mind: &str, text: &str) -> Vec<String> {
    games(mind).map(|mut game| reply(&mut game, text)).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn construals_are_transitive_conditional_and_safe_in_circles() {
    let game = game("");
    let construals = |played: Move| -> Vec<_> {
        game.world().events(&played)[0].construals.iter().map(ToString::to_string).collect()
    };
    let steal = |thing: &str| construals(Move::deed("guest", format!("steal {thing}").parse().unwrap()));
    assert_eq!(construals(Move::line("guest", "", "jeer".parse().ok())), ["jeer", "rudeness", "offence"]);
    assert_eq!(steal("boat"), ["do steal(thing=boat)", "offence", "rudeness", "jeer"]);
    assert_eq!(steal("map"), ["do steal(thing=map)"]);
}

#[test]
fn the_best_sum_over_concerns_and_construals_wins() {
    assert!(replies("", "ask_advice").len() > 3);
    let mind = "concerns.trade.scores.sale = ['$worth > 3: 50']\nconcerns.care.scores.suggest = ['$thing = boat: -25']";
    assert_eq!(replies(mind, "ask_advice"), ["suggest(thing=tent"]);

    let mut game = game(mind);
    reply(&mut game, "ask_advice");
    let runner_up = &game.inspect().decision.sums[1];
    let terms: Vec<_> =
        runner_up.terms.iter().map(|it| format!("{} {} {}", it.concern, it.construal, it.score)).collect();
    assert_eq!(terms, ["trade sale(worth=5) 50", "care suggest(thing=boat) -25"]);
    assert_eq!(runner_up.total(), runner_up.habit + 25.0);
}

#[test]
fn no_score_outweighs_a_priority_or_a_veto() {
    let mind =
        "[concerns.trade]\nanswers.ask_stock = ['show(thing=map)']\nscores = { be_vague = ['99'], show = ['-99'] }";
    let mut game = game(mind);
    assert_eq!(reply(&mut game, "ask_stock"), "map");
    reply(&mut game, "do steal map");
    assert_eq!(reply(&mut game, "ask_stock"), "be_vague");
}

#[test]
fn a_concern_remembers_apart_from_the_world_and_that_changes_her_moves_and_words() {
    let mut game = game(
        "[concerns.pride]\nnotices.offence = ['pride!hurt']\nnotices.huff = ['pride!cool']\n\
        proposes.urgent = ['pride!hurt: huff']\nwords.suggest = ['pride: snap']",
    );
    assert_eq!(reply(&mut game, "do steal map"), "");
    assert_eq!(reply(&mut game, "do steal boat"), "huff");
    assert_eq!(game.inspect().beliefs, ["pride!cool"]);
    assert!(!game.world().facts().contains(&["pride"]));
    assert!(reply(&mut game, "ask_advice").starts_with("suggest"));
    assert!(game.history().last().unwrap().say.as_ref().unwrap().ends_with("and go."));
}

#[test]
fn a_long_answer_yields_the_floor_and_goes_on_when_asked_or_let() {
    for cue in ["go_on", "wait"] {
        let mut game = game(TOUR);
        assert_eq!(reply(&mut game, "ask_stock"), "map lamp pause");
        assert_eq!(reply(&mut game, cue), "rope tent boat");
        assert!(game.inspect().beliefs.is_empty());
    }
}

#[test]
fn an_interrupted_answer_is_resumed_by_the_facts_of_that_moment_or_dropped() {
    let interrupted = |moves: &[&str]| {
        let mut game = game(TOUR);
        tell(&mut game, "ask_stock");
        assert_eq!(game.step().unwrap().map(gist).unwrap(), "show(thing=map)");
        moves.iter().for_each(|text| assert!(!reply(&mut game, text).contains("pause")));
        reply(&mut game, "wait")
    };
    assert_eq!(interrupted(&["ask_advice", "do steal lamp"]), "resume rope tent boat");
    assert!(!interrupted(&["jeer"]).contains("resume"));
    assert!(!interrupted(&["ask_advice"; 4]).contains("resume"));
}

#[test]
fn metastrategies_settle_conflicts_in_order() {
    let solved = |metastrategies: &str| {
        let mind = format!(
            "concerns.trade = {{ answers.ask_stock = ['serve'], scores.show = ['$thing = rope: 1'] }}
            strategies.serve.any = {{ when = 'kind.$t.price!$p', steps = ['show(thing=$t)'] }}
            strategies.serve.none.steps = ['huff']
            metastrategies.serve = [{metastrategies}]"
        );
        replies(&mind, "ask_stock")
    };
    assert_eq!(solved(""), ["rope"]);
    assert_eq!(solved("'prefer none, any'"), ["huff"]);
    assert_eq!(solved("'gone: none', '$p > 3: any', 'random'"), ["boat", "tent"]);
    assert_eq!(solved("'$p > 2: any', 'utility'"), ["rope"]);
}

#[test]
fn plans_hold_actions_and_end_when_one_fails() {
    let mind = "concerns.trade.answers.ask_stock = ['serve']\n\
        strategies.serve.well.steps = ['be_vague', 'do fetch(thing=map)', 'show(thing=lamp)']";
    let mut game = game(mind);
    assert_eq!(reply(&mut game, "ask_stock"), "be_vague fetch map lamp");
    game.failed(&"fetch map".parse().unwrap()).unwrap();
    assert_eq!(game.drain().unwrap(), []);
}

#[test]
fn runaway_strategies_and_proposals_are_cut_short() {
    let answer = |steps: &str| {
        let mind = format!("concerns.trade.answers.ask_stock = ['serve']\nstrategies.serve.again.steps = [{steps}]");
        reply(&mut game(&mind), "ask_stock")
    };
    assert_eq!(answer("'serve', 'serve'"), "be_vague");
    assert!(answer("'show(thing=map)', 'show(thing=lamp)', 'serve'").len() < 20);
    assert_eq!(reply(&mut game("concerns.pride.proposes.urgent = ['huff']"), "wait"), "huff");
}

#[test]
fn faults_have_their_line_and_a_fix() {
    let fault = |mind: &str| {
        let report = check(&sources(&format!("\n{mind}")));
        let fault = report.faults.all().iter().find(|fault| fault.file == "mind.toml").unwrap();
        assert_eq!(fault.line, 2, "{fault}");
        fault.to_string()
    };
    assert!(fault("concerns.pride.notices.ofence = ['pride']").contains("did you mean `offence`?"));
    assert!(fault("concerns.pride.notices.offence = ['gone.map']").contains("only what it remembers"));
    assert!(fault("concerns.kind.notices.offence = ['kind.map']").contains("the world's facts"));
    assert!(fault("concerns.pride.answers.jeer = ['resumee']").contains("did you mean `resume`?"));
    assert!(fault("concerns.pride.scores.sale = ['gone: lots']").contains("no number"));
    assert!(fault("concerns.pride.proposes.soon = ['huff']").contains("`urgent`"));
    assert!(fault("concerns.pride.proposes.idle = ['prid: huff']").contains("did you mean `pride`?"));
    assert!(fault("metastrategies.a = ['prefer slowy']\nstrategies.a.slowly.steps = []").contains("`slowly`?"));
}
