//! Task models played through a session, with a world and beside a corpus.

use super::transcripts::{disco_folder, model_files};
use crate::support::protocol::{Caller, started};
use serde_json::json;
use std::sync::Arc;
use tableside::context::{Context, Situation};
use tableside::stage::Stage;
use tableside::{Compiled, Condition, Heard, Move, SavedGame, Session, Settings, Sources};

const HEADER: &str =
    "format = 1\nname = 'Camp'\nplayer = 'scout'\nnpc = 'guide'\n[slots.song]\nshanty = ['sea song']\nround = []";

pub const CAMP: &str = r#"<model about="urn:camp">
  <task id="Camp"><subtasks id="evening"><step name="fire" task="Fire"/><step name="sing" task="Sing"/></subtasks></task>
  <task id="Fire">
    <postcondition sufficient="true">world.holds("lit")</postcondition>
    <subtasks id="flint">
      <step name="take" task="PickUp"/><step name="spark" task="Spark"/>
      <applicable>world.get("on.flint") == "ground"</applicable>
      <binding slot="$take.thing" value="'flint'"/><binding slot="$take.external" value="true"/>
    </subtasks>
    <subtasks id="lens"><step name="aim" task="Aim"/></subtasks>
  </task>
  <task id="PickUp"><input name="thing" type="string"/></task>
  <task id="Spark"><binding slot="$this.external" value="false"/><script>sparks++; world.apply("lit")</script></task>
  <task id="Aim"><binding slot="$this.external" value="false"/><script>world.apply("lit")</script></task>
  <task id="Sing"><input name="song" type="string"/><binding slot="$this.external" value="false"/></task>
  <user id="ask_luck" text="Will it rain?|Is rain coming?">
    <agent text="{sparks} sparks, {Math.floor(1e6 * Math.random())} drops."/>
  </user>
  <script init="true">var sparks = 0;</script>
</model>"#;

const WORDS: &str = "Camp@format = make camp\nFire@format = light a fire\nflint@format = with the flint
    lens@format = with the lens\nPickUp@format = pick up the %s\nAsk.What(Sing,song)@format = what shall I sing?
    interaction@ok = false";

const WORLD: &str = r#"facts = ["on.flint!ground", "on.torch!ground"]
[verbs.pick_up]
takes = ["thing"]
needs = [["on.$thing!ground", "It is not lying there."]]
then = ["on.$thing!$actor"]
[verbs.drop_torch]
needs = [["on.torch!$actor", "You have no torch."]]
then = ["lit"]"#;

fn compile(files: &[(&str, &str)]) -> Arc<Compiled> {
    let sources = Sources::from_texts([("scenario.toml", HEADER)].into_iter().chain(files.iter().copied()));
    Compiled::new(&sources).unwrap_or_else(|error| panic!("{error}"))
}

fn camp() -> Arc<Compiled> {
    compile(&[("tasks/camp.xml", CAMP), ("tasks/camp.properties", WORDS), ("world.toml", WORLD)])
}

fn start(scenario: Arc<Compiled>) -> Session {
    Session::new(scenario, Settings::default())
}

/// What the others do next: words, or actions in brackets.
fn replies(game: &mut Session) -> Vec<String> {
    let shown = |played: Move| played.say.unwrap_or_else(|| format!("[{}]", played.action.unwrap()));
    game.drain().unwrap().into_iter().map(shown).collect()
}

fn say(game: &mut Session, words: &str) -> Vec<String> {
    game.hear(Heard::typed(words)).unwrap();
    game.choose(1).unwrap();
    replies(game)
}

fn act(game: &mut Session, action: &str) -> Vec<String> {
    game.act(&action.parse().unwrap()).unwrap();
    replies(game)
}

fn menu(game: &Session) -> Vec<String> {
    let lines = game.tasks().unwrap().live_lines(game.world());
    lines.iter().map(|line| format!("{} <{}>", line.text, line.meaning)).collect()
}

#[test]
fn talk_and_action_interleave() {
    let mut game = start(camp());
    assert!(replies(&mut game).is_empty());
    assert_eq!(menu(&game), ["Let's make camp. <propose(task=Camp)>", "Will it rain? <ask_luck>"]);
    assert_eq!(say(&mut game, "make camp"), ["How shall we light a fire?"]);
    assert_eq!(menu(&game)[0], "Let's light a fire with the flint. <propose(by=flint; task=Fire)>");
    assert_eq!(say(&mut game, "with the flint"), ["Please pick up the flint."]);
    assert!(say(&mut game, "sure").is_empty(), "she does not ask again for what was just promised");
    assert_eq!(act(&mut game, "pick_up flint"), ["[Spark]", "What shall I sing?"]);
    assert!(game.world().facts().contains(&["lit"]) && !game.tasks().unwrap().is_finished());
    assert_eq!(menu(&game)[0], "Shanty. <tell(input=song; task=Sing; value=shanty)>");
    assert_eq!(say(&mut game, "a sea song"), ["[Sing shanty]"]);

    let tasks = game.tasks().unwrap();
    let served = (0..game.history().len()).map(|position| {
        let served = tasks.served(position).unwrap();
        format!("{} {}", served.event, served.within.as_ref().map(ToString::to_string).unwrap_or_default())
    });
    assert_eq!(served.collect::<Vec<_>>(), [vec!["Camp#1 "], vec!["Fire#1 Camp#1"; 6], vec!["Camp#1 "; 3]].concat());
    assert!(tasks.is_finished() && tasks.errors().is_empty());
}

#[test]
fn an_action_is_recognised_by_the_world_as_it_was_before_it() {
    let mut game = start(camp());
    assert!(act(&mut game, "pick_up torch").is_empty());
    assert_eq!(act(&mut game, "pick_up flint"), ["[Spark]", "What shall I sing?"]);
    assert!(game.tasks().unwrap().history().to_string().contains("[Light a fire with the flint] -succeeded"));
}

#[test]
fn a_goal_can_be_satisfied_by_chance() {
    let mut game = start(camp());
    say(&mut game, "make camp");
    assert!(act(&mut game, "pick_up torch").is_empty(), "a stray action does not get the question again");
    assert_eq!(act(&mut game, "drop_torch"), ["What shall I sing?"]);
}

#[test]
fn an_action_that_the_engine_reports_as_failed_is_taken_back_with_its_script() {
    let mut game = start(camp());
    act(&mut game, "pick_up flint");
    game.failed(&"Spark".parse().unwrap()).unwrap();
    assert_eq!(replies(&mut game), ["[Aim]", "What shall I sing?"]);
    let answer = say(&mut game, "is rain coming");
    assert!(answer[0].starts_with("0 sparks"), "{answer:?}");
    game.wait().unwrap();
    assert_eq!(replies(&mut game), ["What shall I sing?"]);
}

#[test]
fn a_clone_and_a_saved_game_go_on_as_the_original_does() {
    let scenario = camp();
    let mut game = start(scenario.clone());
    act(&mut game, "pick_up flint");
    say(&mut game, "will it rain");
    let mut stage = Stage::new(scenario.material(), 0);
    game.history().iter().for_each(|played| stage.play(played.clone()));
    let saved = SavedGame::from_json(game.save().to_json().unwrap().as_bytes()).unwrap();
    let mut loaded = Session::load(scenario.clone(), saved).unwrap();

    let answer = say(&mut game, "will it rain");
    assert!(answer[0].starts_with("1 sparks") && Some(&answer[0]) != game.history()[4].say.as_ref());
    assert_eq!(say(&mut loaded, "will it rain"), answer);
    let mut clone = stage.clone();
    let moved = std::thread::spawn(move || {
        clone.play(Move::line("scout", "will it RAIN", None));
        clone.propose("guide").remove(0).candidate.say
    });
    assert_eq!(moved.join().unwrap().as_ref(), answer.first());
}

#[test]
fn a_caller_can_report_both_sides_by_words_or_by_meaning() {
    let model = "<model><agent id='Toll' text='Halt!'><user text='Why?'>
          <agent text='The toll.'><user text='Fine.'/></agent><agent text='Orders.'><user text='Whose?'/></agent></user>
          <do actor='user' task='disco:Say'><agent text='Speak up.'><user ref='Toll'/></agent></do></agent></model>";
    let mut game = Session::new(compile(&[("tasks/a.d4g.xml", model)]), Settings { npc: false, ..Settings::default() });
    game.observe(Move { actor: "scout".into(), meaning: "propose(task=Toll)".parse().ok(), ..Move::default() })
        .unwrap();
    for (actor, words) in
        [("guide", "Halt"), ("scout", "mumble"), ("guide", "Speak up."), ("scout", "why"), ("guide", "orders")]
    {
        game.observe(Move::line(actor, words, None)).unwrap();
    }
    assert_eq!(menu(&game), ["Whose? <say(line=whose)>"]);
}

#[test]
fn she_picks_among_her_own_lines_and_may_go_on_speaking() {
    let model =
        "<agent id='Greet' text='Hello.'><agent text='Fine day.'/><agent text='Wet day.' applicable='true'/></agent>";
    let properties = "Greet@initiative = true\ninteraction@continue = true";
    let mut game =
        start(compile(&[("tasks/a.xml", &format!("<model>{model}</model>")), ("tasks/a.properties", properties)]));
    assert_eq!(replies(&mut game), ["Hello.", "Wet day."]);

    let added = format!("<model>{model}<script init='true'>$disco.addTop('Greet')</script></model>");
    assert_eq!(replies(&mut start(compile(&[("tasks/a.xml", &added)]))), ["Should we achieve Greet?"]);
}

#[test]
fn a_task_interrupts_the_corpus_and_hands_back() {
    let log =
        "actor,say,meaning\nguide,Morning.,greet\nscout,How far is it?,ask_distance\nguide,Ten miles.,tell_distance
        scout,What bird is that?,ask_bird\nguide,A jay.,tell_bird";
    let model = r#"<model><user id="Blister" text="My foot hurts." precondition="!world.holds('bandaged')">
        <do task="Bandage"><agent text="Better?"><user text="Much better."/></agent></do></user>
        <task id="Bandage"><input name="tight" type="boolean"/><binding slot="$this.external" value="false"/>
          <script>world.apply("bandaged")</script></task></model>"#;
    let words =
        "Ask.What(Bandage,tight)@format = tight?\nboolean@menu = false\nPropose.Stop(Blister)@format = leave it";
    let mut game = start(compile(&[("logs/a.csv", log), ("tasks/a.xml", model), ("tasks/a.properties", words)]));
    assert_eq!(replies(&mut game), ["Morning."]);
    assert_eq!(say(&mut game, "my foot hurts"), ["Tight?"]);
    assert!(game.tasks().unwrap().holds_the_floor() && menu(&game).contains(&"Leave it. <stop(task=Blister)>".into()));
    assert_eq!(say(&mut game, "how far is it"), ["Ten miles.", "Tight?"]);
    assert_eq!(say(&mut game, "yes please"), ["[Bandage true]", "Better?"]);
    assert!(say(&mut game, "much better").is_empty());
    assert!(!game.tasks().unwrap().holds_the_floor() && menu(&game).is_empty());
    assert_eq!(say(&mut game, "what bird is that"), ["A jay."]);
}

#[test]
fn an_error_in_a_script_is_handed_out_once_and_the_game_goes_on() {
    let model =
        "<model>\n<user text='Hi' eval='new java.io.File()'>\n<agent text=\"Hi{world.apply('x')}\"/></user></model>";
    let mut game = start(compile(&[("tasks/a.xml", model)]));
    assert_eq!(say(&mut game, "hi"), ["Hi."]);
    let errors = serde_json::to_value(game.new_task_errors()).unwrap();
    assert_eq!((&errors[0]["kind"], &errors[0]["line"], &errors[1]["line"]), (&"java".into(), &2.into(), &3.into()));
    assert!(errors[1]["message"].as_str().unwrap().contains("only grounding scripts and `eval` may change"));
    assert_eq!(say(&mut game, "hi"), ["Hi."]);
    assert_eq!(game.new_task_errors(), []);
}

#[test]
fn the_error_reaches_the_protocols_caller() {
    let model = "<model>\n<user text='Hi' eval='for (;;) {}'><agent text='Hello'/></user></model>";
    let mut server = started(compile(&[("tasks/a.xml", model)]), json!({}));
    let reply = server.call("observe", json!({"actor": "scout", "say": "hi"}));
    let error = json!({
        "file": "tasks/a.xml", "line": 2, "kind": "out_of_time", "message": "the script ran too long, and is not run again"
    });
    assert_eq!((&reply["moves"][0]["say"], &reply["errors"]), (&json!("Hello."), &json!([error])));
    assert_eq!(server.call("wait", json!({})).get("errors"), None);
}

#[test]
fn the_guides_example_plays_as_it_says() {
    let guide = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tasks.md")).unwrap();
    let [model, words, translations] =
        [0, 1, 2].map(|at| guide.split("```").nth(2 * at + 1).unwrap().split_once('\n').unwrap().1);
    let files = [("tasks/a.xml", model), ("tasks/a.properties", words), ("tasks/a.translate.properties", translations)];
    let mut game = start(compile(&files));
    assert_eq!(say(&mut game, "cross the river"), ["Any idea how to cross the river?"]);
    assert_eq!(say(&mut game, "the stepping stones"), ["Mind the third one."]);
    assert_eq!(say(&mut game, "I will"), ["After you."]);
    assert_eq!(game.actions(), ["Hop".parse().unwrap()]);
    assert_eq!(act(&mut game, "hop"), ["Ok."]);
    assert!(game.tasks().unwrap().is_finished());
}

#[test]
fn a_player_can_give_a_name_a_large_number_or_any_words_in_their_own() {
    let model = r#"<model about="urn:register" xmlns:disco="urn:disco.wpi.edu:Disco">
      <task id="Enrol"><subtasks id="form"><step name="write" task="Write"/><step name="ask" task="_Password"/></subtasks></task>
      <task id="Write">
        <input name="name" type="string"/><input name="age" type="number"/>
        <binding slot="$this.external" value="false"/><script>entry = $this.name + ", " + $this.age</script>
      </task>
      <agent id="_Password" text="{entry}. Password?">
        <user text="Swordfish."><agent text="Enter."/></user>
        <do actor="user" task="disco:Say"><agent text="Wrong."/></do>
      </agent>
      <script init="true">var entry;</script>
    </model>"#;
    for (password, answer) in [("it's swordfish", "Enter."), ("open sesame", "Wrong.")] {
        let mut game = start(compile(&[("tasks/register.xml", model)]));
        say(&mut game, "let's enrol");
        say(&mut game, "Ada King");
        assert_eq!(say(&mut game, "thirty-six").last().unwrap(), "Ada King, 36. Password?");
        assert_eq!(say(&mut game, password), [answer]);
    }
}

#[test]
fn a_model_that_the_player_could_not_begin_is_begun_by_the_npc() {
    let model = r#"<model about="urn:hail"><agent id="_hail" text="Ahoy."><user text="Hello."/></agent></model>"#;
    let mut game = start(compile(&[("tasks/hail.xml", model)]));
    assert_eq!(replies(&mut game), ["Ahoy."]);
    game.wait().unwrap();
    assert!(replies(&mut game).is_empty());
}

#[test]
fn check_plays_the_models_to_find_scripts_that_fail() {
    let model = "<model about='urn:slip'><user id='hail' text='Ahoy.'>\n<agent text='{wether}'/></user></model>";
    let report =
        tableside::compile::check(&Sources::from_texts([("scenario.toml", HEADER), ("tasks/slip.xml", model)]));
    let [fault] = report.faults.all() else { panic!("{report}") };
    assert!(fault.line == 2 && fault.problem.contains("wether"), "{report}");
}

#[test]
fn a_story_follows_a_task_and_the_move_that_ends_the_game() {
    let story = "epilogue = [['story.warm', 'Warm.'], ['story.bye', 'Gone.']]
        [plot.warm]\non = 'guide: do Aim'\nreply = 'room: Smoke rises.'
        [plot.sung]\non = 'event Camp'\nneeds = 'warm'
        [plot.bye]\non = 'do pick_up torch'\nreply = 'guide: So long.'\nending = true";
    let world = format!("ends = 'on.torch!scout'\n{WORLD}");
    let files =
        [("tasks/camp.xml", CAMP), ("tasks/camp.properties", WORDS), ("world.toml", &world), ("story.toml", story)];
    let mut game = Session::new(compile(&files), Settings { story: true, ..Settings::default() });
    say(&mut game, "let's make camp");
    assert_eq!(say(&mut game, "with the lens")[1..], ["Smoke rises.", "What shall I sing?"]);
    assert_eq!(act(&mut game, "pick_up torch")[0], "So long.");
    assert_eq!(game.evening().unwrap().outline().plot, ["warm", "sung", "bye"]);
    assert!(game.ending().unwrap().contains("Gone."));
}

#[test]
fn the_recogniser_is_told_what_the_player_could_say() {
    let sentences: Vec<_> = camp().sentences().into_iter().map(|sentence| sentence.text).collect();
    for wanted in
        ["Is rain coming?", "Let's light a fire with the lens.", "I'm going to pick up the flint.", "Shanty.", "Yes."]
    {
        assert!(sentences.iter().any(|it| it == wanted), "{wanted} is not among {sentences:#?}");
    }
    assert!(!sentences.iter().any(|it| it.contains("drops")));
}

#[test]
fn the_originals_joke_is_played_from_the_context_only_menu() {
    let Some(folder) = disco_folder() else { return };
    let files =
        model_files(&folder, "Knock.xml", "d4g.xml").into_iter().map(|(name, text)| (format!("tasks/{name}"), text));
    let files: Vec<_> = files.collect();
    let scenario = compile(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    let mut game = Session::new(scenario, Settings { condition: Condition::ContextOnly, ..Settings::default() });
    let recorded = std::fs::read_to_string(folder.join("transcripts/Knock1.test")).unwrap();
    let of_the_agent = recorded.lines().filter_map(|line| line.strip_prefix("    Agent says \"")?.strip_suffix('"'));
    for expected in of_the_agent {
        assert_eq!(say(&mut game, ""), [expected]);
    }
    assert!(game.tasks().unwrap().is_finished());
}
