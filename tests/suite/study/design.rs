//! The study file, and the assignment that follows from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tableside::menu::{Condition, Ranker};
use tableside::study::{Design, Procedure, StudyError, StudyFile};

use super::{Lab, SETTINGS, refusal};

fn parse(text: &str) -> Result<StudyFile, StudyError> {
    StudyFile::parse(Path::new("lab/study.toml"), text.as_bytes())
}

fn procedure(design: Design, seed: u64) -> Procedure {
    Procedure { design, seed, ..parse(SETTINGS).unwrap().procedure }
}

#[test]
fn the_example_is_the_papers_study() {
    let study = parse(include_str!("../../../examples/paper-study.toml")).unwrap();
    let Procedure { conditions, design, ranker, flagging, keep_audio, .. } = study.procedure;
    assert_eq!((&conditions[..], design, ranker), (&Condition::ALL[..], Design::Between, Ranker::Paper));
    assert_eq!((flagging, keep_audio, study.scenario), (true, false, None));
    assert_eq!(study.data, Path::new("lab/study.sqlite"));
}

#[test]
fn faults_name_their_line_and_cause() {
    let cases = [
        ("ranker =", "rankre =", "5: error: unknown field `rankre`"),
        ("\"text-only\"", "\"text only\"", "3: error: unknown variant `text only`"),
        ("\"context-only\"", "\n\"text-only\"", "4: error: `text-only` is listed twice"),
        ("[\"text+context\", \"text-only\", \"context-only\"]", "[]", "3: error: there are no conditions"),
        ("seed = 7", "seed = -7", "7: error: invalid value"),
        ("seed = 7", "", "1: error: missing field `seed`"),
        ("seed = 7", "seed = 7\nkeep_audio = true", "8: error: a study on the keyboard has no audio"),
        ("seed = 7", "format = 2\nsomething_new = 1", "7: error: the study is in format 2"),
        ("We keep what you type.", " ", "8: error: the consent text is empty"),
        ("\"Gate talk\"", "“Gate talk”", "curly quotes"),
        ("\"Hardly\"", "\"Mostly\"", "11: error: question 1 needs two or more choices"),
        ("Anything else?", "Were you understood?", "16: error: question 2 is asked twice"),
        ("else?\"", "else?\"\nflagging = false", "18: error: unknown field `flagging`"),
    ];
    for (old, new, expected) in cases {
        let message = refusal(parse(&SETTINGS.replace(old, new)));
        assert!(message.contains("study.toml:") && message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn saving_on_windows_does_not_change_a_study() {
    let text = SETTINGS.replace("\"Get through the gate.\"", "\"\"\"\nKnock.\n\nThen wait.\n\"\"\"");
    let on_windows = format!("\u{feff}{}", text.replace("Knock.", "Knock.  ").replace('\n', "\r\n"));
    assert_eq!(parse(&on_windows).unwrap(), parse(&text).unwrap());
    assert_eq!(parse(&text).unwrap().procedure.instructions, "Knock.\n\nThen wait.");
}

#[test]
fn a_written_study_reads_back_and_never_replaces_another() {
    let lab = Lab::new();
    let procedure = Procedure { consent: "\"Quotes\", a \\ and\n'''more'''".into(), ..lab.file().procedure };
    let created = StudyFile::create(&lab.path("new.toml"), "New", Some(&lab.path("gatehouse")), &procedure).unwrap();
    assert_eq!((&created, &created.procedure), (&StudyFile::read(&lab.path("new.toml")).unwrap(), &procedure));
    assert!(refusal(StudyFile::create(&lab.path("study.toml"), "New", None, &procedure)).contains("cannot write"));
    assert_eq!(lab.file().name, "Gate talk");
}

#[test]
fn every_block_holds_each_condition_once_in_an_order_that_the_seed_settles() {
    let sequence =
        |seed| (0..60).flat_map(|place| procedure(Design::Between, seed).assignment(place)).collect::<Vec<_>>();
    let (first, second) = (sequence(1), sequence(2));
    assert_eq!((first.len(), &first), (60, &sequence(1)));
    assert_ne!(first, second);
    assert!(first.chunks(3).all(|block| BTreeSet::from_iter(block).len() == 3));
    assert!(BTreeSet::from_iter(first.chunks(3)).len() > 3, "the blocks are shuffled");
}

#[test]
fn within_subjects_blocks_are_latin_squares_that_balance_what_follows_what() {
    for count in 1..=3 {
        let procedure = Procedure { conditions: Condition::ALL[..count].to_vec(), ..procedure(Design::Within, 5) };
        let rows: Vec<_> = (0..4 * count).map(|place| procedure.assignment(place)).collect();
        assert!(rows.iter().all(|row| row.len() == count && BTreeSet::from_iter(row).len() == count));
        for (square, column) in rows.chunks(count).flat_map(|square| (0..count).map(move |column| (square, column))) {
            assert_eq!(BTreeSet::from_iter(square.iter().map(|row| row[column])).len(), count);
        }
        let mut follows = BTreeMap::new();
        rows[..2 * count].iter().flat_map(|row| row.windows(2)).for_each(|pair| *follows.entry(pair).or_insert(0) += 1);
        assert_eq!(follows.into_values().collect::<Vec<_>>(), vec![2; count * (count - 1)]);
    }
}
