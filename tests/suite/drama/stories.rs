//! Reading a story: its prerequisites, its evaluation and its faults.

use super::{HEIST, read, story};
use crate::support::protocol::in_project;
use std::collections::BTreeSet;
use tableside::drama::{DramaManager, Features, Player, StoryFile};
use tableside::moves::Name;

/// Every way that unmanaged play goes.
fn plots(text: &str) -> BTreeSet<String> {
    let story = story(text);
    (0..500)
        .map(|seed| DramaManager::None.play(&story, &Player::explorer(&story), 0.0, seed).plot(&story).concat())
        .collect()
}

fn faults(text: &str) -> String {
    read(text).1.all().iter().map(|fault| format!("{fault}\n")).collect()
}

#[test]
fn prerequisites_are_boolean() {
    let ends = |needs: &str| Vec::from_iter(plots(&format!("[plot]\na = {{}}\nb = {{}}\nz = {{ needs = {needs} }}")));
    assert_eq!(ends("'a & b'"), ["abz", "baz"]);
    assert_eq!(ends("['a', 'b']"), ["abz", "baz"]);
    assert_eq!(ends("'a | b'"), ["abz", "azb", "baz", "bza"]);
    assert_eq!(ends("'a & not b'"), ["ab", "azb", "ba"]);
    assert_eq!(ends("'not (a | b)'"), ["ab", "ba", "zab", "zba"]);
}

#[test]
fn features_are_as_documented() {
    let story = story(HEIST);
    let game = ["guard_calls", "key_glints", "find_map", "guard_leaves", "read_letter", "find_key", "open_vault"];
    let (before_last, _) = story.choices_in(game.map(Name::new).iter()).pop().unwrap();
    assert_eq!(before_last.plot(&story), ["meet_guard", "find_map", "read_letter", "find_key"]);
    // The guard's offer was denied, which took one of three choices and then one of two.
    let choices = (0.0 + 1.0 + 2.0 / 3.0 + 1.0 / 2.0) / 4.0;
    let expected = Features {
        location_flow: 1.0 / 3.0,
        thought_flow: 1.0 / 3.0,
        motivation: 1.0,
        plot_mixing: 1.0,
        plot_homing: 0.5,
        choices,
        manipulativity: 1.0 - (0.6 + 0.2 + 0.5) / 4.0,
    };
    let found = story.features(&before_last);
    assert!(found.each().iter().zip(expected.each()).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
    let quality = (2.0 / 3.0 + 2.5 + 0.5 * (choices + expected.manipulativity)) / 6.0;
    assert!((story.quality(&before_last) - quality).abs() < 1e-4);
}

#[test]
fn actions_keep_to_the_consistency_rules() {
    let story = story(&format!(
        "{HEIST}map_burns = {{ deny = 'find_map' }}\nlate = {{ hint = 'read_letter', needs = 'find_key' }}"
    ));
    // What is not allowed is passed over, and so costs nothing.
    let is_allowed = |before: &[&str], action: &str| {
        let last = |game: &[&str]| story.choices_in(game.iter().map(Name::new).collect::<Vec<_>>().iter()).pop();
        last(&[before, &[action, "read_letter"]].concat()) != last(&[before, &["read_letter"]].concat())
    };
    assert!(!is_allowed(&[], "vault_frees") && is_allowed(&["vault_jams"], "vault_frees"));
    assert!(is_allowed(&[], "map_rustles") && !is_allowed(&["map_rustles"], "map_rustles"));
    assert!(!is_allowed(&["find_map"], "map_rustles") && !is_allowed(&["map_burns"], "map_rustles"));
    assert!(!is_allowed(&[], "late") && is_allowed(&["find_key"], "late"));
    assert!(is_allowed(&[], "map_burns") && !is_allowed(&["guard_leaves"], "map_burns"), "the last ending must stay");
}

#[test]
fn faults_are_reported_by_line() {
    let many: String = (0..65).map(|number| format!("p{number} = {{}}\n")).collect();
    let cases = [
        (
            "a = { needs = 'c' }\nb = { needs = 'a' }\nc = { needs = 'b' }\nd = { needs = 'c' }",
            "2: error: cycle: `a` needs `c` needs `b` needs `a`",
        ),
        (
            "find_key = {}\nb = { needs = 'find_kye' }",
            "3: error: there is no plot point `find_kye`\n  fix: did you mean `find_key`?",
        ),
        ("a = {}\nb = { motivated_by = [\n'a',\n'x'] }", "5: error: there is no plot point `x`"),
        ("a = { ending = true }\nb = { needs = 'a' }", "3: error: `b` can never happen"),
        (
            "a = {}\nb = {}\nz = { needs = 'a & not b', ending = true }",
            "3: error: dead end: no ending can be reached after `a`, `b`",
        ),
        ("a = { needs = 'b.c' }", "2: error: `needs` takes only the names of plot points"),
        ("'two words' = {}", "2: error: `two words` cannot be a name"),
        ("a = { locaton = 'x' }", "2: error: unknown field `locaton`"),
        ("a = {}\n[actions]\nx = { reenable = 'a' }", "4: error: `x` re-enables `a`, which nothing temporarily denies"),
        ("a = {}\n[actions]\nx = { temporarily_deny = 'a' }", "4: warning: nothing re-enables `a`"),
        ("a = {}\n[actions]\nx = { hint = 'a', deny = 'a' }", "4: error: the action `x` must do exactly one thing"),
        ("a = {}\nb = { needs = 'a' }\n[actions]\nx = { hint = 'a', needs = 'b' }", "5: error: `x` can never be taken"),
        ("a = {}\n[actions]\nx = { hint = 'a', strength = nan }", "4: error: `strength` is NaN"),
        ("a = {}\n[evaluation]\nchoices = 0", "3: error: the weights must be"),
        ("", "1: error: the story has no plot points"),
        (&many, "66: error: the story has 65 plot points, and the limit is 64"),
    ];
    for (text, expected) in cases {
        let found = faults(&format!("[plot]\n{text}"));
        assert!(found.starts_with(&format!("story.toml:{expected}")) && found.lines().count() == 2, "{text}\n{found}");
    }
    let found = faults(&format!("{HEIST}map_burns = {{ deny = 'find_map' }}"));
    assert!(
        found.contains("warning: dead end") && found.contains("`map_burns`") && found.contains("`guard_leaves`"),
        "{found}"
    );
    assert_eq!(faults("[plot]\na = { needs = 'b | c' }\nb = { needs = 'a' }\nc = {}"), "", "a way out of a circle");
}

#[test]
fn the_examples_are_sound_and_of_the_size_that_they_claim() {
    for (name, actions) in [("anchorhead", 30), ("anchorhead-synthetic", 96)] {
        let file = StoryFile::open(&in_project(&format!("examples/stories/{name}.toml"))).unwrap();
        assert_eq!(file.story.size().rows().map(|(_, count)| count), [24, 2, actions]);
        assert_eq!(file.faults.all(), []);
    }
}
