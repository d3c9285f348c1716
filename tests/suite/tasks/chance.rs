//! Models and games made at random, which must neither panic nor hang, and must replay.

use super::adapter;
use fastrand::Rng;
use std::sync::Arc;
use tableside::context::{Context, Observation};
use tableside::tasks::Tasks;
use tableside::{Move, World};

const TASKS: usize = 7;
const GOALS: usize = 4;

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn condition(random: &mut Rng) -> &'static str {
    pick(random, &["n > 2", "n % 2 == 0", "true", "false", "undefined", "$this.x", "Math.random() > 0.5", "missing"])
}

fn recipe(random: &mut Rng, id: &str) -> String {
    let mut parts = String::new();
    for step in 0..random.usize(1..4) {
        let occurs = pick(random, &["", "", "minOccurs='0'", "maxOccurs='unbounded'", "minOccurs='2' maxOccurs='3'"]);
        let requires = if step > 0 && random.bool() { "requires='s0'" } else { "" };
        let (task, slot, value) = match random.usize(..10) {
            0 => ("disco:Say".into(), "text", "\"'a|b'\""),
            1 => (
                pick(random, &["disco:Propose.Should", "disco:Ask.Should", "disco:Propose.Stop"]).into(),
                "goal",
                pick(random, &["'$s0'", "'$this'"]),
            ),
            2 => ("Talk".into(), "success", "'undefined'"),
            _ => (
                format!("T{}", random.usize(..TASKS)),
                "x",
                pick(random, &["'$this.x'", "'true'", "'n > 1'", "'undefined'"]),
            ),
        };
        let actor = pick(random, &["true", "false", "undefined"]);
        parts += &format!(
            "<step name='s{step}' task='{task}' {occurs} {requires}/><binding slot='$s{step}.{slot}' value={value}/>
             <binding slot='$s{step}.external' value='{actor}'/>"
        );
    }
    let applicable =
        if random.bool() { format!("<applicable>{}</applicable>", condition(random)) } else { String::new() };
    format!("<subtasks id='{id}' ordered='{}'>{parts}{applicable}</subtasks>", random.bool())
}

fn model(random: &mut Rng) -> adapter::Files {
    let mut body = "<script init='true'>var n = 0</script>
        <agent id='Talk' text='Well?'><user text='More' eval='n++'><user ref='Talk'/></user><user text='No'/></agent>"
        .to_owned();
    let mut properties = String::from("T0@top = true\nT1@top = true\n");
    for task in 0..TASKS {
        body += &format!("<task id='T{task}'><input name='x' type='boolean'/>");
        for (tag, attribute) in [("precondition", ""), ("postcondition", pick(random, &["", "sufficient='true'"]))] {
            body.extend((random.usize(..4) == 0).then(|| format!("<{tag} {attribute}>{}</{tag}>", condition(random))));
        }
        let recipes = if task < GOALS { random.usize(1..3) } else { 0 };
        body.extend((0..recipes).map(|number| recipe(random, &format!("r{task}_{number}"))));
        body += if recipes == 0 { "<script>n++</script></task>" } else { "</task>" };
        let switch = pick(random, &["@retry", "@authorized", "@internal", "@poppable", "@initiative", ".x@optional"]);
        properties += &format!("T{task}{switch} = {}\n", random.bool());
    }
    super::files(&body, &properties)
}

/// Makes one of the moves that are proposed, or lets time pass.
fn step(tasks: &mut Tasks, world: &mut World, random: &mut Rng) -> Option<Move> {
    let mut proposals = tasks.deliberate("agent", world, true);
    if proposals.is_empty() || random.usize(..8) == 0 {
        proposals = tasks.deliberate("user", world, true);
    }
    let Some(chosen) = proposals.get(random.usize(..=proposals.len())) else {
        tasks.wait(world);
        return None;
    };
    let played = chosen.proposal.candidate.clone();
    match played.action.as_ref().filter(|_| played.actor == "agent" && random.usize(..5) == 0) {
        Some(action) => tasks.fail(action, world),
        None => {
            assert!(tasks.claims(&played), "{played} was proposed, and is not recognised");
            let outcome = world.play(&played);
            tasks.observe(Observation { played: &played, outcome: &outcome, position: 0 }, world);
        }
    }
    Some(played)
}

#[test]
fn a_clone_of_any_game_goes_on_as_the_original_does() {
    let mut moves = 0;
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let Ok((library, mut world)) = adapter::library(&model(random)) else { continue };
        library.sentences(&world);
        let mut tasks = Tasks::new(Arc::clone(&library), &mut world, seed);
        moves += (0..30).filter_map(|_| step(&mut tasks, &mut world, random)).count();
        let [original, clone] = [tasks.clone(), tasks].map(|mut tasks| {
            let (mut world, mut random) = (world.clone(), random.clone());
            let rest: Vec<_> = (0..15).map(|_| step(&mut tasks, &mut world, &mut random)).collect();
            (rest, tasks.history().to_string())
        });
        assert_eq!(original, clone, "seed {seed}");
    }
    assert!(moves > 1000, "only {moves} moves were made");
}
