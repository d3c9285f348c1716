use super::run::{Instance, Trace};
use super::*;
use crate::record::{DataFile, Origin};
use crate::session::{Session, Settings};
use std::collections::BTreeSet;
use std::fs;
use tempfile::TempDir;

const HEADER: &str =
    "format = 1\nname = \"Shop\"\nplayer = \"buyer\"\nnpc = \"keeper\"\n[slots.ware]\nrope = []\naxe = []\n";
const SALE: &str = "actor,say,meaning,event,within
buyer,hello there,greet,GREET#1,VISIT#1
buyer,I want a rope,buy(ware=rope),BUY#1,VISIT#1
keeper,Good day to you,greet_back,GREET#1,VISIT#1
keeper,Here is your rope,hand_over(ware=rope),BUY#1,VISIT#1
";
const RAW: &str =
    "actor,say\nbuyer,hello there\nkeeper,Good day to you\nbuyer,I want an axe\nkeeper,Here is your axe\n";
const ODD: &str = "\u{feff}Notes on Tuesday\r\nActor;Say;mood\r\n\"buyer\";\"hi; you\";calm\r\n\r\nkeeper;\"two\nlines\"\r\nbuyer;bye;\"x\"";

fn shop(logs: &[&str]) -> (TempDir, Workbench) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("logs")).unwrap();
    fs::write(folder.path().join("scenario.toml"), HEADER).unwrap();
    (0..).zip(logs).for_each(|(at, log)| fs::write(folder.path().join(format!("logs/{at}.csv")), log).unwrap());
    let workbench = Workbench::open(folder.path()).unwrap();
    (folder, workbench)
}

fn on_disk(folder: &TempDir, log: usize) -> String {
    fs::read_to_string(folder.path().join(format!("logs/{log}.csv"))).unwrap()
}

fn last(workbench: &mut Workbench) -> Annotator<'_> {
    let (id, _) = workbench.games().last().unwrap();
    workbench.annotate(id).unwrap()
}

fn last_game(workbench: &Workbench) -> &Game {
    workbench.games().last().unwrap().1
}

fn nodes<const N: usize>(nodes: [usize; N]) -> BTreeSet<usize> {
    nodes.into()
}

#[test]
fn an_edit_keeps_unknown_columns_and_the_bytes_of_other_rows_and_undo_restores_all() {
    let (folder, mut workbench) = shop(&[ODD]);
    workbench.save().unwrap();
    assert_eq!(on_disk(&folder, 0), ODD);
    last(&mut workbench).enclose(&nodes([2]), Level::Event, "take leave").unwrap();
    workbench.save().unwrap();
    let edited = "\u{feff}Notes on Tuesday\r\nActor;Say;mood;event\r\n\"buyer\";\"hi; you\";calm;\r\n\r\n\
                  keeper;\"two\nlines\";;\r\nbuyer;bye;x;TAKE_LEAVE#1";
    assert_eq!(on_disk(&folder, 0), edited);
    workbench.undo().unwrap();
    workbench.save().unwrap();
    assert_eq!(on_disk(&folder, 0), ODD);
    workbench.redo().unwrap();
    assert_eq!((workbench.unsaved(), workbench.history()), (1, (true, false)));
}

#[test]
fn utf_16_stays_utf_16() {
    let (folder, _) = shop(&[]);
    let encoded = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let path = folder.path().join("logs/wide.csv");
    fs::write(&path, encoded("\u{feff}actor\tsay\nbuyer\tça va\n")).unwrap();
    let mut workbench = Workbench::open(folder.path()).unwrap();
    last(&mut workbench).set_meaning(0, "greet").unwrap();
    workbench.save().unwrap();
    assert_eq!(fs::read(path).unwrap(), encoded("\u{feff}actor\tsay\tmeaning\nbuyer\tça va\tgreet\n"));
}

#[test]
fn a_file_changed_elsewhere_is_not_overwritten_and_neither_version_is_lost() {
    let (folder, mut workbench) = shop(&[RAW]);
    last(&mut workbench).enclose(&nodes([0]), Level::Event, "other").unwrap();
    fs::write(folder.path().join("logs/0.csv"), SALE).unwrap();
    assert!(matches!(workbench.save(), Err(StudioError::ChangedElsewhere(_))));
    let copies = workbench.reload().unwrap();
    assert_eq!(on_disk(&folder, 0), SALE);
    assert!(fs::read_to_string(&copies[0]).unwrap().contains("hello there,OTHER"));
    assert_eq!((workbench.games().count(), last_game(&workbench).progress()), (1, 1.0));
}

#[test]
fn boxes_arrows_and_bands() {
    let (_folder, mut workbench) = shop(&[RAW]);
    assert!(matches!(last(&mut workbench).enclose(&nodes([0]), Level::Parent, "A"), Err(StudioError::NoEvents)));
    assert!(matches!(last(&mut workbench).enclose(&nodes([0]), Level::Event, "A#1"), Err(StudioError::BadName(_))));
    assert!(last(&mut workbench).set_meaning(0, "buy(").is_err());
    last(&mut workbench).enclose(&nodes([0, 2]), Level::Event, "A").unwrap();
    last(&mut workbench).enclose(&nodes([1, 3]), Level::Event, "A").unwrap();
    last(&mut workbench).enclose(&nodes([0]), Level::Parent, "TOP").unwrap();
    last(&mut workbench).toggle_link([3, 1], Link::Cause).unwrap();
    let bands = Bands::of(last_game(&workbench));
    assert_eq!((&bands.nodes[..], &*bands.events[1].name), (&[0, 1, 0, 1][..], "A#2"));
    assert_eq!(bands.parents[0].nodes, [0, 2]);
    assert_eq!(last_game(&workbench).log.rows[3].caused_by, [1]);
    last(&mut workbench).toggle_link([1, 3], Link::Cause).unwrap();
    assert!(last_game(&workbench).log.rows[3].caused_by.is_empty());
}

#[test]
fn machine_labels_are_marked_until_accepted_and_never_replace_a_persons() {
    let (folder, mut workbench) = shop(&[SALE, SALE, RAW]);
    last(&mut workbench).set_meaning(0, "wave").unwrap();
    last(&mut workbench).enclose(&nodes([0]), Level::Event, "WAVE").unwrap();
    let labelled = workbench.enter(workbench.propose(None, None).unwrap()).unwrap();
    assert_eq!(labelled, Labelled { logs: 1, meanings: 3, in_events: 3, other: 0 });
    workbench.save().unwrap();
    assert_eq!(on_disk(&folder, 0), SALE);
    let saved = on_disk(&folder, 2);
    assert!(
        saved.contains("hello there,wave,WAVE#1,,,") && saved.contains("axe,hand_over(ware=axe),BUY#1,VISIT#1"),
        "{saved}"
    );
    assert_eq!(workbench.agenda().first(), workbench.games().last().map(|(id, _)| id).as_ref());

    // A label corrected in a spreadsheet no longer matches the machine's copy.
    fs::write(folder.path().join("logs/2.csv"), saved.replace(",buy(ware=axe),", ",beg,")).unwrap();
    workbench.reload().unwrap();
    workbench.enter(workbench.propose(None, None).unwrap()).unwrap();
    assert_eq!(last_game(&workbench).log.rows[2].played.parts()[0].name, "beg");
    assert_eq!(last_game(&workbench).progress(), 0.25);
    last(&mut workbench).accept(&nodes([0, 1, 2, 3])).unwrap();
    assert_eq!((last_game(&workbench).progress(), last_game(&workbench).certainty()), (1.0, None));
}

#[test]
fn scores_count_moves_and_match_events_one_to_one() {
    let instance = |label, members: &[usize]| Instance { label, members: members.to_vec() };
    let trace =
        Trace { symbols: vec![0; 6], instances: vec![instance(0, &[0]), instance(0, &[1]), instance(1, &[2, 3])] };
    let score = Score::of(&[(&trace, vec![instance(0, &[0, 1, 4]), instance(1, &[2, 3])])]);
    assert_eq!(
        score,
        Score { precision: 5.0 / 6.0, recall: 2.0 / 3.0, other_recall: Some(0.5), exact_recall: 1.0 / 3.0 }
    );
}

#[test]
fn cross_validation_learns_nothing_from_the_held_out_log() {
    let strange = "actor,do,event\nbuyer,juggle,SHOW#1\n";
    let (_folder, workbench) = shop(&[SALE, SALE, SALE, strange]);
    let validation = Validation::of(&workbench, 10, false).unwrap();
    assert_eq!((validation.folds, validation.score.recall), (4, 6.0 / 7.0));
    assert_eq!(validation.variants["paper"].precision, 12.0 / 13.0);
    assert!(matches!(Validation::of(&shop(&[SALE, RAW]).1, 10, false), Err(StudioError::TooFewLogs(2))));
}

#[test]
fn kappa_allows_for_chance_and_lists_the_disagreements() {
    let (_ours, ours) = shop(&[SALE]);
    let (_theirs, theirs) = shop(&[&SALE.replace("greet_back,GREET", "greet_back,BUY")]);
    let agreement = Agreement::between(&ours, &theirs).unwrap();
    assert_eq!((agreement.kappa, agreement.parent_kappa), (0.5, 1.0));
    assert_eq!(agreement.disagreements.iter().map(|it| it.line).collect::<Vec<_>>(), [4]);
}

#[test]
fn lines_are_sorted_into_sets_with_their_slots_and_sets_are_renamed_everywhere() {
    let (folder, mut workbench) = shop(&[SALE, &RAW.replace("an axe", "a rope"), &RAW.replace("an axe", "a axe")]);
    let clusters = Clusters::of(&workbench);
    let line = clusters.lines.iter().position(|line| line.collapsed == "I want a [ware]" && line.set.is_empty());
    clusters.assign(&mut workbench, &[line.unwrap()], "buy").unwrap();
    workbench.add_wording("One {ware}", &"buy".parse().unwrap()).unwrap();
    assert!(workbench.add_wording("One {ware", &"buy".parse().unwrap()).is_err());
    Clusters::rename(&mut workbench, "buyer", "buy", "purchase").unwrap();
    workbench.save().unwrap();
    assert!(on_disk(&folder, 0).contains("purchase(ware=rope)") && on_disk(&folder, 2).contains("purchase(ware=axe)"));
    let phrases = fs::read_to_string(folder.path().join("phrases.csv")).unwrap();
    assert_eq!(phrases, "actor,meaning,say\nbuyer,purchase,One {ware}\n");
}

#[test]
fn a_recorded_game_gives_a_log_with_what_was_heard_and_an_inbox() {
    let (folder, mut workbench) = shop(&[SALE, SALE]);
    let (suggester, data) =
        (Suggester::train(&workbench).unwrap(), DataFile::open(&folder.path().join("data")).unwrap());
    let mut session = Session::new(suggester.compiled().clone(), Settings::default());
    session.record_to(&data, Origin::default()).unwrap();
    for words in ["any maps", "Nice hat!", "nice hat", "hello there"] {
        session.hear(crate::moves::Heard::typed(words)).unwrap();
        session.cancel().unwrap();
    }
    session.hear(vec!["hello their".to_owned(), "hello there".to_owned()].into()).unwrap();
    session.choose(1).unwrap();
    session.drain().unwrap();

    let log = log_of_recording(&data, &data.sessions().unwrap()[0].id, suggester.compiled()).unwrap();
    let (first, second) = (workbench.add_log(&log).unwrap(), workbench.add_log(&log).unwrap());
    assert_eq!(workbench.game(first).unwrap().log.rows[0].heard, ["hello their", "hello there"]);
    assert_ne!(workbench.game(first).unwrap().log.file, workbench.game(second).unwrap().log.file);
    let counts = |workbench: &Workbench| inbox(&data, workbench).unwrap().iter().map(|it| it.count).collect::<Vec<_>>();
    assert_eq!(counts(&workbench), [2, 1]);
    workbench.add_wording("Nice hat!", &"compliment".parse().unwrap()).unwrap();
    assert_eq!(counts(&workbench), [1]);
}
