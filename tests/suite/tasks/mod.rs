//! Hand-written task models.

mod adapter;
mod chance;
mod dialogues;
mod faults;
mod games;
mod plans;
mod scripts;
mod transcripts;

use adapter::Files;
use tableside::tasks::Console;

/// The files of a model whose elements are `body`.
fn files(body: &str, properties: &str) -> Files {
    let (properties, translations) = properties.split_once("---").unwrap_or((properties, ""));
    let model = format!("<model about='urn:test'>{body}</model>");
    [("m.xml", model.as_str()), ("m.properties", properties), ("m.translate.properties", translations)]
        .map(|(name, text)| (name.into(), text.into()))
        .into()
}

/// Checks that a model gives the dialogue in a console log. Translations follow `---` among the properties.
#[track_caller]
fn converse(body: &str, properties: &str, log: &str) -> Console {
    let played = adapter::replay(&format!("> load m.xml\n{log}"), &|_| files(body, properties));
    played.unwrap_or_else(|difference| panic!("{difference}"))
}

/// The same, for a model in whose scripts nothing may go wrong.
#[track_caller]
fn expect(body: &str, properties: &str, log: &str) -> Console {
    let console = converse(body, properties, log);
    assert_eq!(console.errors(), []);
    console
}

/// Actions without slots, which only the user (`true`) or only the agent (`false`) can do.
fn actions(external: bool, ids: &str) -> String {
    let task = |id| format!("<task id='{id}'><binding slot='$this.external' value='{external}'/></task>");
    ids.split(' ').map(task).collect()
}
