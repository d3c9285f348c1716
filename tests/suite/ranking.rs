//! The learned ranker on the restaurant.
//!
//! `diner-lines.csv` is model-written and model-labelled. It was written from the list of meanings, without sight of
//! the corpus's wordings. Each line has the waitress's line that it follows, and every meaning that would do.

use crate::support::restaurant;
use std::sync::Arc;
use tableside::context::{Proposal, Situation, Verdict};
use tableside::corpus::DialogueLibrary;
use tableside::menu::{Condition, Menu, Ranker, Understanding};
use tableside::moves::{Heard, Meaning, Move, Name};
use tableside::scenario::{Scenario, Sources};
use tableside::search::{MiniLm, SentenceEncoder};
use tableside::speech::models::ensure;

/// Just after one line, with no critics, so that any meaning may be ranked.
struct After([Move; 1]);

impl Situation for After {
    fn history(&self) -> &[Move] {
        &self.0
    }

    fn signs(&self) -> Vec<Name> {
        Vec::new()
    }

    fn propose(&self, _: &str) -> Vec<Proposal> {
        Vec::new()
    }

    fn judge(&self, _: &Move) -> Verdict {
        Verdict::Fits
    }
}

fn menu(understanding: &Understanding, heard: &Heard, after: &str) -> Menu {
    let situation = After([Move::line("waitress", "", after.parse().ok())]);
    understanding.menu(heard, Condition::TextAndContext, Ranker::Learned, &situation)
}

#[test]
fn a_value_in_a_lower_hypothesis_does_not_join_what_the_best_one_says() {
    let mut game = tableside::Session::new(crate::support::restaurant(), Default::default());
    let mut meanings = |alternatives: &[&str]| {
        let page = game.hear(Vec::from_iter(alternatives.iter().map(ToString::to_string)).into()).unwrap();
        Vec::from_iter(page.options.iter().map(|option| option.meaning.to_string()))
    };
    assert_eq!(meanings(&["can i have the menu", "can i have the beer", "can i have the beef"])[0], "ask_menu");
    let misheard = meanings(&["i'd like the salmon", "i'd like the salad", "i like the salad"]);
    assert_eq!(misheard[..2], ["order(item=salmon)", "order(item=salad)"]);
    assert_eq!(meanings(&["eye wood lie cur bier", "i would like a beer"])[0], "order(item=beer)");
}

#[test]
fn understands_lines_that_were_written_apart_from_the_corpus() {
    let mut lines = csv::Reader::from_reader(&include_bytes!("../data/diner-lines.csv")[..]);
    let lines: Vec<[String; 4]> = lines.deserialize().collect::<Result<_, _>>().unwrap();
    for kind in lines.chunk_by(|a, b| a[0] == b[0]) {
        let (mut not_first, mut aborted, mut sure_and_wrong) = (Vec::new(), Vec::new(), Vec::new());
        for [_, after, heard, meanings] in kind {
            let right: Vec<Meaning> = meanings.split(" | ").map(|meaning| meaning.parse().unwrap()).collect();
            let menu = menu(restaurant().understanding(), &Heard::typed(heard), after);
            let rank = menu.meanings().take(10).position(|meaning| right.contains(meaning));
            not_first.extend((rank != Some(0)).then_some(heard));
            aborted.extend(rank.is_none().then_some(heard));
            sure_and_wrong.extend((rank != Some(0) && menu.is_sure()).then_some(heard));
        }
        assert!(not_first.len() * 100 <= kind.len() * 15, "not first: {not_first:?}");
        assert!(aborted.len() * 100 <= kind.len() * 3, "not on two pages: {aborted:?}");
        assert!(sure_and_wrong.len() * 100 <= kind.len() * 2, "sure and wrong: {sure_and_wrong:?}");
    }
}

#[test]
fn is_sure_only_of_plain_words_that_were_heard_well() {
    let is_sure = |heard: Heard| menu(restaurant().understanding(), &heard, "anything_else").is_sure();
    assert!(is_sure(Heard::typed("Where is the restroom?")));
    assert!(!is_sure(Heard { doubtful: true, ..Heard::typed("Where is the restroom?") }));
    for heard in ["I'll have the salami", "I'll have the samon", "how much is a gallon of diesel", "qwfp zxcv", ""] {
        assert!(!is_sure(Heard::typed(heard)), "{heard}");
    }
}

#[test]
fn a_refused_dish_is_not_on_offer() {
    for heard in ["no coffee for me", "I don't want any coffee", "a tea, and no coffee"] {
        let menu = menu(restaurant().understanding(), &Heard::typed(heard), "anything_else");
        let mut orders = menu.meanings().flat_map(Meaning::parts).filter(|part| part.name == "order");
        assert!(orders.all(|part| part.value("item").is_none_or(|item| item != "coffee")), "{heard}");
    }
}

#[test]
fn a_sentence_encoder_finds_meanings_by_words_that_the_corpus_lacks() {
    let wordings = [
        (
            "weather",
            "it is raining|what a storm|so much snow|the wind is cold|nice sunshine|thick fog|hail again|thunder",
        ),
        ("animals", "it is a dog|what a cat|so many horses|the cow is big|nice sheep|fat pig|rabbits again|a goat"),
        (
            "music",
            "it is a piano|what a song|so many drums|the violin is loud|nice guitar|old flute|jazz again|a choir",
        ),
    ];
    let lines = wordings.iter().flat_map(|(name, all)| all.split('|').map(move |say| format!("guest,{name},{say}\n")));
    let phrases = format!("actor,meaning,say\n{}", lines.collect::<String>());
    let header = "format = 1\nname = 'Chat'\nplayer = 'guest'\nnpc = 'host'\n";
    let files = [
        ("scenario.toml", header),
        ("logs/1.csv", "actor,say,meaning\nguest,rain,weather\n"),
        ("phrases.csv", &phrases),
    ];
    let scenario = Scenario::load(&Sources::from_texts(files)).unwrap();
    let encoder: Arc<dyn SentenceEncoder> = Arc::new(MiniLm::load(&ensure("minilm").unwrap()).unwrap());
    let library = Arc::new(DialogueLibrary::new(&scenario));
    let trained = Understanding::train_with(library, &scenario, &[], || Some(Arc::clone(&encoder))).unwrap();
    let mut stored: Understanding = postcard::from_bytes(&postcard::to_stdvec(&trained).unwrap()).unwrap();
    stored.restore_encoder(|| Some(encoder));
    for (heard, meaning) in [("tornado", "weather"), ("donkey", "animals"), ("saxophone", "music")] {
        assert_eq!(menu(&stored, &Heard::typed(heard), "greet").shown()[0].meaning.to_string(), meaning);
    }
}
