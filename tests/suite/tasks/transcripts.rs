//! The dialogues that were recorded with the original, if they lie beside the project.

use super::adapter::{Files, replay};
use std::fs;
use std::path::{Path, PathBuf};

/// The folder of Disco's models and transcripts. Without it the tests skip, unless `TABLESIDE_DISCO` names it.
pub fn disco_folder() -> Option<PathBuf> {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/disco");
    let found = std::env::var_os("TABLESIDE_DISCO").map(PathBuf::from).or(beside.is_dir().then_some(beside));
    if found.is_none() {
        eprintln!("skipped: there is no ../shared/disco");
    }
    found
}

/// A model with its properties, under the name that a transcript loads it by.
pub fn model_files(folder: &Path, loaded: &str, ending: &str) -> Files {
    let stem = loaded.rsplit('/').next().unwrap().trim_end_matches(".xml").trim_end_matches(".d4g");
    let read = |ending: &str| {
        let name = format!("{stem}.{ending}");
        Some((name.clone(), fs::read_to_string(folder.join("models").join(name)).ok()?))
    };
    let model = [ending, "xml", "d4g.xml"].into_iter().find_map(read).unwrap_or_else(|| panic!("no model {loaded}"));
    [Some(model), read("properties"), read("translate.properties")].into_iter().flatten().collect()
}

fn replay_all(ending: &str) {
    let Some(folder) = disco_folder() else { return };
    let paths = fs::read_dir(folder.join("transcripts")).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "test")).collect();
    paths.sort();
    let failures = paths.iter().filter_map(|path| {
        let failure =
            replay(&fs::read_to_string(path).unwrap(), &|loaded| model_files(&folder, loaded, ending)).err()?;
        Some(format!("{}: {failure}", path.display()))
    });
    let failures: Vec<_> = failures.collect();
    assert!(!paths.is_empty(), "there are no transcripts in {}", folder.display());
    assert!(failures.is_empty(), "{} of {} differ:\n{}", failures.len(), paths.len(), failures.join("\n"));
    eprintln!("{} transcripts agree", paths.len());
}

#[test]
fn the_recorded_dialogues_are_repeated() {
    replay_all("xml");
}

#[test]
fn so_they_are_by_the_dialogue_trees_that_their_models_were_made_from() {
    replay_all("d4g.xml");
}
