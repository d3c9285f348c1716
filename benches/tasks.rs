//! Times the start of a task model and each turn in it: `cargo bench --bench tasks -- [MODEL.xml]`.
//!
//! The model defaults to Disco's Knock, beside the project. A turn is the player's menu, the first line on it, and all
//! that the NPC does in reply. The Session's turn also ranks the menu against that line as if it had been typed.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tableside::context::{Context, Observation};
use tableside::scenario::{Faults, Scenario};
use tableside::tasks::{TaskLibrary, Tasks};
use tableside::world::Rules;
use tableside::{Compiled, Heard, Move, Session, Settings, Sources, World};

const TURNS: usize = 3000;
const HEADER: &str = "format = 1\nname = 'Timing'\nplayer = 'user'\nnpc = 'agent'";

fn main() -> Result<(), Box<dyn Error>> {
    let knock = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/disco/models/Knock.d4g.xml");
    let model = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).map_or(knock, PathBuf::from);
    directly(&model)?;
    through_a_session(&model)?;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!("peak memory: {}", status.lines().find_map(|it| it.strip_prefix("VmHWM:")).unwrap_or("unknown").trim());
    Ok(())
}

fn read(model: &Path) -> Result<Sources, Box<dyn Error>> {
    let xml = std::fs::read_to_string(model).map_err(|error| format!("cannot read {}: {error}", model.display()))?;
    let stem = model.with_extension("").with_extension("");
    let [words, translations] = ["properties", "translate.properties"]
        .map(|ending| std::fs::read_to_string(stem.with_extension(ending)).unwrap_or_default());
    Ok(Sources::from_texts([
        ("scenario.toml", HEADER),
        ("tasks/model.xml", &xml),
        ("tasks/model.properties", &words),
        ("tasks/model.translate.properties", &translations),
    ]))
}

fn directly(model: &Path) -> Result<(), Box<dyn Error>> {
    let began = Instant::now();
    let (sources, mut faults) = (read(model)?, Faults::default());
    let header = Scenario::load(&sources)?.header;
    let rules = Arc::new(Rules::read(&sources, &header, &mut faults));
    let library = Arc::new(TaskLibrary::read(&sources, &header, &rules, &mut faults));
    if faults.has_errors() {
        return Err(faults.into());
    }
    let mut world = World::new(rules);
    let mut tasks = Tasks::new(library, &mut world, 0);
    let (start, mut position) = (began.elapsed(), 0);
    report("directly", start, || {
        let line = tasks.live_lines(&world).into_iter().next().ok_or("the menu is empty")?;
        let mut next = Some(Move::line("user", line.text, Some(line.meaning)));
        while let Some(played) = next {
            let outcome = world.play(&played);
            tasks.observe(Observation { played: &played, outcome: &outcome, position }, &mut world);
            position += 1;
            next = tasks.deliberate("agent", &world, false).pop().map(|judged| judged.proposal.candidate);
        }
        Ok(())
    })
}

fn through_a_session(model: &Path) -> Result<(), Box<dyn Error>> {
    let began = Instant::now();
    let mut session = Session::new(Compiled::new(&read(model)?)?, Settings::default());
    session.drain()?;
    report("through a Session", began.elapsed(), || {
        let lines = session.tasks().map(|tasks| tasks.live_lines(session.world())).unwrap_or_default();
        session.hear(Heard::typed(&lines.first().ok_or("the menu is empty")?.text))?;
        session.choose(1)?;
        session.drain()?;
        Ok(())
    })
}

fn report(
    way: &str,
    start: Duration,
    mut turn: impl FnMut() -> Result<(), Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    let mut times = Vec::new();
    for _ in 0..TURNS {
        let began = Instant::now();
        turn()?;
        times.push(began.elapsed());
    }
    let mean = times.iter().sum::<Duration>() / TURNS as u32;
    times.sort();
    let [median, slow, slowest] = [TURNS / 2, TURNS * 99 / 100, TURNS - 1].map(|at| times[at]);
    println!(
        "{way}: start {start:.1?}; {TURNS} turns of one game: mean {mean:.1?}, median {median:.1?}, 99th percentile {slow:.1?}, slowest {slowest:.1?}"
    );
    Ok(())
}
