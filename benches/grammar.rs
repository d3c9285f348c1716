//! Times the grammar: `cargo bench --bench grammar -- [SCENARIO]`.
//!
//! It parses every line of the player's in the logs and phrases and some random sentences, and completes every
//! beginning of a sample of them. Each time is the least of a few tries, so that other programs do not count.

use std::hint::black_box;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tableside::grammar::{Grammar, Mood};
use tableside::knowledge::KnowledgeBase;
use tableside::scenario::Faults;
use tableside::{Sources, compile};

const TRIES: usize = 3;
const SENTENCES: usize = 2000;
/// One line in so many has each of its beginnings completed.
const COMPLETED_ONE_IN: usize = 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).map(PathBuf::from);
    let (sources, mut faults) = (Sources::open(folder.as_deref())?, Faults::default());
    let (scenario, rules, script) = compile::read_all(&sources, &mut faults).ok_or(faults)?;
    let (header, grammar) = (&scenario.header, script.grammar.ok_or("the scenario has no language.toml")?);
    report("read", [&sources], |sources| Grammar::read(sources, header, &rules, &mut Faults::default()));

    let first_game: Vec<_> =
        scenario.logs.iter().take(1).flat_map(|log| &log.rows).map(|row| row.played.clone()).collect();
    let discourse = grammar.discourse(&first_game[..first_game.len() / 2]);
    let logged = scenario.logs.iter().flat_map(|log| &log.rows).map(|row| &row.played);
    let logged = logged.filter(|played| played.actor == header.player).filter_map(|played| played.say.as_deref());
    let phrases = scenario.phrases.iter().filter(|it| it.actor == header.player && !it.say.contains('{'));
    let corpus: Vec<&str> = logged.chain(phrases.map(|it| it.say.as_str())).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let sampled: Vec<_> = (0..SENTENCES).filter_map(|_| grammar.sample(&discourse, 12, &mut random)).collect();
    let sentences = || sampled.iter().map(|(text, _)| text.as_str());
    let dropped = sentences().map(|text| {
        let mut words: Vec<_> = text.split(' ').collect();
        words.remove(random.usize(..words.len()));
        words.join(" ")
    });
    let rambling: Vec<_> = sentences().collect::<Vec<_>>().chunks(5).map(|several| several.join(" ")).collect();

    let parse = |text: &str| grammar.parse(text, &discourse);
    report("parse the corpus's lines", &corpus, |text| parse(text));
    report("parse random sentences", sentences(), |text| parse(text));
    report("parse them with a word dropped", dropped, |text| parse(text));
    report("parse five at once", &rambling, |text| parse(text));
    let lines = corpus.iter().copied().chain(sentences()).step_by(COMPLETED_ONE_IN);
    let beginnings = lines.flat_map(|line| line.char_indices().map(move |(at, _)| &line[..at]));
    report("complete", beginnings, |typed| grammar.complete(typed, &discourse, 5));
    report("generate", &sampled, |(_, form)| grammar.say(form));
    let knowledge = KnowledgeBase::new(Arc::clone(&grammar), &header.npc, &header.player);
    let questions = sampled.iter().map(|(_, form)| form).filter(|form| form.mood == Mood::Ask);
    report("answer", questions, |form| knowledge.answer(form, rules.initial()));
    Ok(())
}

fn report<I, O>(name: &str, inputs: impl IntoIterator<Item = I>, work: impl Fn(&I) -> O) {
    let time = |input: &I| {
        let began = Instant::now();
        black_box(work(input));
        began.elapsed()
    };
    let mut times: Vec<Duration> =
        inputs.into_iter().filter_map(|input| (0..TRIES).map(|_| time(&input)).min()).collect();
    times.sort();
    let at = |percent: usize| times.get(times.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default();
    println!(
        "{name}: {} times, median {:.1?}, 99th percentile {:.1?}, most {:.1?}",
        times.len(),
        at(50),
        at(99),
        at(100)
    );
}
