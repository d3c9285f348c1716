//! Downloading and installing models, against a server on loopback.

use std::{
    fs,
    io::{BufRead, BufReader, Cursor, Write},
    net::TcpListener,
    ops::ControlFlow,
    process::Command,
    sync::mpsc::{self, Receiver},
    thread,
};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tableside::speech::{
    Engine,
    models::{Content, Download, Installed, Kind, Model, ModelError, Store},
};
use tempfile::TempDir;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::support::run;

/// How the server answers one request.
#[derive(Clone, Copy)]
enum Reply {
    Properly,
    HangingUpAfter(usize),
    IgnoringTheRange,
    NotFound,
}

/// Serves `body` once for each reply. Gives its address, and the offsets that were asked for.
fn serve(body: &[u8], replies: &[Reply]) -> (String, Receiver<usize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (body, replies, (log, offsets)) = (body.to_vec(), replies.to_vec(), mpsc::channel());
    thread::spawn(move || {
        for reply in replies {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(|line| line.unwrap().to_lowercase());
            let offset = |line: String| line.strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok();
            let asked = lines.take_while(|line| !line.is_empty()).filter_map(offset).last().unwrap_or(0);
            let _ = log.send(asked);
            let (status, rest) = match reply {
                Reply::NotFound => ("404 Not Found", &[][..]),
                Reply::Properly | Reply::HangingUpAfter(_) if asked > 0 => ("206 Partial Content", &body[asked..]),
                _ => ("200 OK", &body[..]),
            };
            let sent = if let Reply::HangingUpAfter(bytes) = reply { &rest[..bytes] } else { rest };
            let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", rest.len());
            let _ = stream.write_all(sent);
        }
    });
    (url, offsets)
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

const WEIGHTS: &[u8] = &[7; 600_000];

fn vosk_zip() -> Vec<u8> {
    zip(&[("tiny-0.1/am/final.mdl", WEIGHTS), ("tiny-0.1/conf/mfcc.conf", b"--dither=0")])
}

fn model(kind: Kind, url: String, body: &[u8], content: Content) -> Model {
    let downloads = vec![Download { url, bytes: body.len() as u64, content }];
    Model { name: "tiny".into(), kind, about: String::new(), downloads }
}

fn served_vosk(replies: &[Reply]) -> (Model, Receiver<usize>) {
    let body = vosk_zip();
    let (url, offsets) = serve(&body, replies);
    (model(Kind::Vosk, url, &body, Content::Archive(sha256(&body))), offsets)
}

fn store() -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path().join("my modèles"));
    (folder, store)
}

fn get(store: &Store, model: &Model) -> Result<Installed, ModelError> {
    store.get(model, &mut |_| ControlFlow::Continue(()))
}

fn assert_whole(installed: &Installed) {
    assert!(fs::read(installed.folder.join("am/final.mdl")).unwrap() == WEIGHTS);
}

#[test]
fn a_broken_download_installs_nothing_and_goes_on_where_it_stopped() {
    let (_folder, store) = store();
    let (model, offsets) = served_vosk(&[Reply::HangingUpAfter(250_000), Reply::NotFound, Reply::Properly]);
    assert!(matches!(get(&store, &model), Err(ModelError::Network { .. })));
    assert!(get(&store, &model).unwrap_err().to_string().contains("404"));
    assert_eq!(store.installed(), []);

    let mut steps = Vec::new();
    let installed = store.get(&model, &mut |progress| {
        steps.push(progress.done);
        ControlFlow::Continue(())
    });
    assert_whole(&installed.unwrap());
    assert_eq!(offsets.try_iter().collect::<Vec<_>>(), [0, 250_000, 250_000]);
    assert!(steps.is_sorted() && steps[0] == 250_000 && steps.last() == Some(&model.bytes()));
}

#[test]
fn a_cancelled_download_is_finished_even_by_a_server_that_cannot_resume() {
    let (_folder, store) = store();
    let (model, offsets) = served_vosk(&[Reply::Properly, Reply::IgnoringTheRange]);
    let cancelled = store.get(&model, &mut |progress| {
        if progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(cancelled, Err(ModelError::Cancelled)));
    assert_whole(&get(&store, &model).unwrap());
    assert!(offsets.try_iter().last().unwrap() > 0);
}

#[test]
fn a_file_with_another_hash_or_no_end_is_thrown_away() {
    let (_folder, store) = store();
    let (good, offsets) = served_vosk(&[Reply::Properly]);
    let mut altered = vosk_zip();
    altered[1000] ^= 1;
    for body in [altered, vec![0; 5_000_000]] {
        let mut bad = good.clone();
        bad.downloads[0].url = serve(&body, &[Reply::Properly]).0;
        assert!(matches!(get(&store, &bad), Err(ModelError::Mismatch { .. })));
        assert_eq!(store.installed(), []);
    }
    assert_whole(&get(&store, &good).unwrap());
    assert_eq!(offsets.try_iter().collect::<Vec<_>>(), [0]);
}

#[test]
fn a_library_is_checked_by_its_own_hash_whatever_wraps_it() {
    let (_folder, store) = store();
    let name = format!("libvosk.{}", std::env::consts::DLL_EXTENSION);
    let release = |library: &[u8]| {
        let body = zip(&[(&format!("release/{name}"), library), ("release/vosk_api.h", b"header")]);
        let pins = Content::Members(vec![(name.clone(), sha256(b"genuine"))]);
        model(Kind::VoskLibrary, serve(&body, &[Reply::Properly]).0, &body, pins)
    };
    assert!(matches!(get(&store, &release(b"altered")), Err(ModelError::Mismatch { .. })));
    assert_eq!(store.installed(), []);
    assert_eq!(fs::read(get(&store, &release(b"genuine")).unwrap().folder.join(&name)).unwrap(), b"genuine");
}

#[test]
fn two_at_once_download_once_and_damage_is_noticed_and_repaired() {
    let (_folder, store) = store();
    let (model, offsets) = served_vosk(&[Reply::Properly, Reply::Properly]);
    let installed = thread::scope(|scope| {
        scope.spawn(|| assert_whole(&get(&store, &model).unwrap()));
        get(&store, &model).unwrap()
    });
    assert_eq!(offsets.try_iter().count(), 1);

    fs::write(installed.folder.join("am/final.mdl"), "cut short").unwrap();
    assert!(store.open(Engine::Vosk, &[]).err().unwrap().to_string().contains("am/final.mdl is damaged"));
    assert_whole(&get(&store, &model).unwrap());
}

#[test]
fn the_users_own_zip_or_folder_is_copied_and_can_be_chosen() {
    let (folder, store) = store();
    let archive = folder.path().join("first model.zip");
    fs::write(&archive, vosk_zip()).unwrap();
    let first = store.add(&archive).unwrap();
    assert_eq!((first.model.name.as_str(), first.model.kind, first.verified), ("first model", Kind::Vosk, false));

    let source = folder.path().join("second");
    zip::ZipArchive::new(Cursor::new(vosk_zip())).unwrap().extract(&source).unwrap();
    let second = store.add(&source).unwrap().model;
    assert_whole(&second);
    assert!(source.join("tiny-0.1/am/final.mdl").exists() && archive.exists());

    assert_eq!(store.in_use(Kind::Vosk), Some(first.model));
    store.choose(&second).unwrap();
    assert_eq!(store.in_use(Kind::Vosk), Some(second));
}

#[test]
fn what_is_no_model_is_refused_and_leaves_nothing() {
    let (folder, store) = store();
    let escaping = zip(&[("../../../../escaped", b"x")]);
    for (name, bytes) in [("notes.txt", &b"hello"[..]), ("cut.zip", &vosk_zip()[..999]), ("escaping.zip", &escaping)] {
        fs::write(folder.path().join(name), bytes).unwrap();
        assert!(store.add(&folder.path().join(name)).unwrap_err().to_string().contains(name));
    }
    assert!(store.add(&folder.path().join("absent")).is_err());
    assert_eq!(store.installed(), []);
    assert!(!folder.path().join("escaped").exists());
}

#[test]
fn the_command_lists_adds_and_refuses() {
    let (folder, store) = store();
    let (hub, _) = serve(b"not the pinned file", &[Reply::Properly]);
    let models = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tableside"));
        command.arg("models").args(arguments).env("TABLESIDE_MODELS", store.folder()).env("HF_ENDPOINT", &hub);
        command
    };
    let list = || serde_json::from_str::<Value>(&run(&mut models(&["list", "--json"]))).unwrap();
    let refusal = |arguments: &[&str]| {
        let output = models(arguments).output().unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(run(&mut models(&["list"])).contains("No recogniser is ready"));
    assert!(refusal(&["get", "wisper"]).contains("no model called `wisper`"));
    assert!(refusal(&["get", "whisper"]).contains("SHA-256"));
    assert_eq!(list()["engines"], json!([]));

    let own = folder.path().join("tuned");
    fs::create_dir(&own).unwrap();
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        fs::write(own.join(file), "{}").unwrap();
    }
    assert!(run(&mut models(&["add", own.to_str().unwrap()])).contains("tuned is ready"));
    let listing = list();
    assert_eq!(listing["engines"], json!(["whisper"]));
    let row = listing["models"].as_array().unwrap().last().unwrap();
    assert_eq!((&row["name"], &row["kind"], &row["in_use"]), (&json!("tuned"), &json!("whisper"), &json!(true)));
}
