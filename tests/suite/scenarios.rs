//! Scenario files as people write and save them, and what `check` makes of them.

use crate::support::protocol::{Caller, in_project, program, started};
use crate::support::run;
use serde_json::{Value, json};
use std::io::Write;
use std::{fs, path::Path};
use tableside::scenario::{Fault, Scenario, Severity, SourceError};
use tableside::{Action, Compiled, Session, Sources, compile::check};

const HEADER: &str = "format = 1\nname = 'Gate'\nplayer = 'rider'\nnpc = 'gardé'\n[slots.town]\n\"king's lynn\" = []\n";
const LOG: &str = "\
time,actor,say,meaning
1.5,rider,I'm bound for King's Lynn.,name_town(town=king's lynn)
3,gardé,Go on then.,admit
";

fn sources(file: &str, text: &str) -> Sources {
    Sources::from_texts([("scenario.toml", HEADER), ("logs/a.csv", LOG), (file, text)])
}

fn faults(file: &str, text: &str) -> Vec<Fault> {
    check(&sources(file, text)).faults.all().to_vec()
}

#[test]
fn a_log_reads_the_same_however_it_was_saved() {
    let rows = |bytes: &[u8]| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("logs")).unwrap();
        fs::write(folder.path().join("scenario.toml"), format!("\u{feff}{}", HEADER.replace('\n', "\r\n"))).unwrap();
        fs::write(folder.path().join("logs/Première partie.CSV"), bytes).unwrap();
        fs::write(folder.path().join("logs/~$lock.csv"), b"\xff").unwrap();
        let scenario = Scenario::load(&Sources::from_folder(folder.path()).unwrap()).unwrap();
        scenario.logs[0].rows.iter().map(|row| (row.time, row.played.clone())).collect::<Vec<_>>()
    };
    let clean = rows(LOG.as_bytes());
    for variant in [
        format!("\u{feff}{}", LOG.replace('\n', "\r\n")),
        LOG.replace('\n', "\r"),
        LOG.replace(',', ";").replace("1.5", "1,5"),
        LOG.replace(',', "\t"),
        LOG.replace(',', " , "),
        format!("My first game,,,\n\n{}", LOG.replace('\n', ",,\n,,,,,\n")),
        LOG.replace("actor,say", "Actor,SAY").replace("rider", "Rider").replace("gardé", "GARDÉ"),
        LOG.replace('\'', "’"),
        LOG.replace('é', "e\u{301}"),
        LOG.replace("rider", "ｒｉｄｅｒ"),
        LOG.replace("Go on then.", "\"Go\ton\nthen.\0\""),
        LOG.replace("1.5", "0:01.5"),
    ] {
        assert_eq!(rows(variant.as_bytes()), clean, "{variant}");
    }
    let utf16: Vec<_> = format!("\u{feff}{LOG}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(rows(&utf16), clean);
}

#[test]
fn faults_are_reported_by_file_line_and_cause() {
    use Severity::{Error, Warning};
    let log = |row: &str| ("logs/b.csv", format!("actor,say,meaning,do,caused_by,time\n\nrider,Hello.\n{row}\n"));
    let file = |name, text: &str| (name, text.to_owned());
    assert_eq!(faults("logs/a.csv", LOG), []);
    for ((name, text), severity, line, cause) in [
        (log(",Hello."), Error, 4, "no actor"),
        (log("rider"), Error, 4, "nothing in `say`"),
        (log("rider,Hi.,greet(town"), Error, 4, "brackets"),
        (log("rider,,,open the big gate"), Error, 4, "one to three words"),
        (log("rider,Hi.,,,m1"), Error, 4, "the id `m1`"),
        (log("rider,Well, hello, there, you, old, goat"), Error, 4, "quotation marks"),
        (log("rider,\"Hi.,,,,\nrider,Bye.,,,,"), Error, 4, "runs on"),
        (log("rider,Hi.,name_town(town=kings lynn)"), Warning, 4, "did you mean `king's lynn`"),
        (log("ridder,Hi."), Warning, 4, "did you mean `rider`"),
        (log("gardé,Pass.,Admit"), Warning, 4, "`Admit` and `admit`"),
        (log("rider,Hi.,,,,\"1,200\""), Warning, 4, "`1,200` is ignored"),
        (file("logs/b.csv", "who,say\nrider,Hi."), Error, 1, "`actor` column"),
        (file("logs/b.csv", "Title\nactor,words\nrider,Hi.\nrider,Bye."), Error, 2, "no `say` or `do`"),
        (file("logs/b.csv", "actor,say,meening\nrider,Hi.,greet"), Warning, 1, "did you mean `meaning`"),
        (file("phrases.csv", "actor,meaning,say\nrider,name_town,To {town"), Error, 2, "not closed"),
        (file("scenario.toml", &HEADER.replace("'Gate'", "“Gate”")), Error, 2, "curly quotes"),
        (file("scenario.toml", &HEADER.replace("npc =", "npc\u{a0}=")), Error, 4, "non-breaking"),
        (file("scenario.toml", &HEADER.replace("Gate", "")), Error, 2, "`name` is empty"),
        (file("scenario.toml", "format = 2\ntitle = 3"), Error, 1, "format 2"),
        (file("world.toml", "\nends = '(is & at'"), Error, 2, "expected `)`"),
        (file("world.toml", "facts = ['opened']\nends = 'opend'"), Warning, 2, "did you mean `opened`"),
        (file("world.toml", "[actors]\nrider = 'road'"), Error, 2, "no place `road`"),
    ] {
        let found = faults(name, &text);
        let [fault] = &found[..] else { panic!("{text}: {found:?}") };
        assert_eq!((fault.severity, fault.file.as_str(), fault.line), (severity, name, line), "{fault}");
        assert!(fault.to_string().contains(cause), "{fault}");
    }
}

#[test]
fn input_past_a_limit_is_refused_with_the_limit() {
    let doubling: String = (0..40).map(|n| format!("t{} = '@t{n} & @t{n}'\n", n + 1)).collect();
    for (file, text, cause) in [
        ("logs/b.csv", format!("actor,say\nrider,{}", "a".repeat(20_001)), "20000 bytes"),
        ("logs/b.csv", format!("actor,say\n{}", ",".repeat(2 << 20)), "1 MB"),
        ("logs/b.csv", format!("actor,say{}", ",".repeat(20_000)), "16384 columns"),
        ("logs/b.csv", format!("actor,say\n{}", "rider\n".repeat(100_000)), "after 100 errors"),
        ("logs/b.csv", format!("actor,say,meaning\nrider,a,{}a", "a+".repeat(64)), "64 parts"),
        ("world.toml", "#".repeat(3 << 20), "2 MB"),
        ("world.toml", format!("facts = {}", "[".repeat(100_000)), "recurs"),
        ("world.toml", format!("ends = '{}a'", "not ".repeat(25)), "24 deep"),
        ("world.toml", format!("[terms]\nt0 = 'is'\n{doubling}"), "1500 names"),
    ] {
        let found = faults(file, &text);
        assert!(found.iter().any(|fault| fault.problem.contains(cause)), "{cause}: {:?}", found.first());
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scenario.toml");
    fs::write(&path, "\n".repeat(3_000_001)).unwrap();
    assert!(matches!(Sources::from_folder(folder.path()), Err(SourceError::TooLarge(_))));
    fs::File::create(&path).unwrap().set_len(300 << 20).unwrap();
    assert!(matches!(Sources::from_folder(folder.path()), Err(SourceError::TooLarge(_))));
}

#[test]
fn runaway_rules_are_cut_short() {
    let nested: String = (0..20).map(|n| format!("each $n{n} upto 100: ")).collect();
    let echoes = ["name_town"; 60].join(" + ");
    let world = format!("facts = ['{nested}lit']\nrules.rider.name_town.means = ['{echoes}']");
    let mut game = Session::new(Compiled::new(&sources("world.toml", &world)).unwrap(), Default::default());
    assert!(game.world().facts().contains(&["lit"]));
    game.hear(tableside::Heard::typed("bound for king's lynn")).and_then(|_| game.choose(1)).unwrap();
}

#[test]
fn an_action_reads_back_as_it_is_written() {
    for text in ["#1", "take #1 box", "take box#1#1"] {
        let action: Action = text.parse().unwrap();
        assert_eq!(action.to_string().parse(), Ok(action));
    }
}

#[test]
fn without_a_world_the_npc_says_a_value_of_two_words() {
    let starter = Compiled::new(&Sources::from_folder(&in_project("assets/starter")).unwrap()).unwrap();
    let answer = started(starter, json!({})).say("I want to see the seals");
    assert!(answer[0]["say"].as_str().unwrap().contains("seal colony"), "{answer}");
}

/// The guide names a file in the last line before each block that is to be added to it.
#[test]
fn following_the_guide_gives_the_ferry() {
    let folder = tempfile::tempdir().unwrap();
    run(program(folder.path()).args(["new", "ferry"]));
    let guide = fs::read_to_string(in_project("docs/authoring.md")).unwrap();
    let pieces: Vec<_> = guide.split("```").collect();
    for [before, block] in pieces.as_chunks::<2>().0 {
        let (language, text) = block.split_once('\n').unwrap();
        if let Some(path) = before.trim_end().strip_suffix("`:").filter(|_| ["csv", "toml"].contains(&language)) {
            let path = folder.path().join(path.rsplit('`').next().unwrap());
            fs::File::options().create(true).append(true).open(path).unwrap().write_all(text.as_bytes()).unwrap();
            assert!(run(program(folder.path()).args(["check", "ferry"])).ends_with("errors: 0, warnings: 0\n"));
        }
    }
    let hash = |folder: &Path| Sources::from_folder(folder).unwrap().hash();
    assert_eq!(hash(&folder.path().join("ferry")), hash(&in_project("corpus/ferry")));
    assert!(run(program(folder.path()).args(["simulate", "ferry"])).starts_with("100 of 100 games ended properly"));
    assert!(!program(folder.path()).args(["new", "ferry"]).output().unwrap().status.success());
    assert_eq!(hash(&folder.path().join("ferry")), hash(&in_project("corpus/ferry")));
}

#[test]
fn odd_paths_and_a_damaged_cache_change_nothing() {
    let folder = tempfile::Builder::new().prefix("Zoë's 渡し船 ").tempdir().unwrap();
    let name = "my [ferry] #1 ⛴";
    run(program(folder.path()).args(["new", name]));
    let play = || run(program(folder.path()).args(["simulate", name, "--player", "random", "--games", "5", "--json"]));
    let (first, cache) = (play(), folder.path().join("home/cache"));
    assert_eq!(serde_json::from_str::<Value>(&first).unwrap()["games"], 5);
    let file = cache.join("scenarios").read_dir().unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&file).unwrap();
    let flipped: Vec<_> = whole.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == whole.len() / 2)).collect();
    for damaged in [&[][..], &whole[..whole.len() / 2], &flipped] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(play(), first);
        assert_ne!(fs::read(&file).unwrap(), damaged, "it is compiled anew");
    }
    fs::remove_dir_all(&cache).and_then(|()| fs::write(&cache, "not a folder")).unwrap();
    assert_eq!(play(), first);
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let folder = tempfile::tempdir().unwrap();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run(program(folder.path()).args(["completions", shell]));
        assert!(script.contains("simulate") && script.contains("allow-origin"), "{shell}");
    }
}
