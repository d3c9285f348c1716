//! The drama manager: stories, learning, the commands, and story evenings.

mod commands;
mod evening;
mod learning;
mod restaurant;
mod stories;

use tableside::drama::Story;
use tableside::scenario::{Faults, TomlFile};

/// Two subplots of three, and few enough actions to solve exactly.
const HEIST: &str = r#"
[plot]
find_map = { subplot = "vault", location = "study", thought = "plan" }
find_key = { subplot = "vault", location = "cellar", thought = "lock", motivated_by = "find_map" }
open_vault = { needs = "find_map & find_key", ending = true, subplot = "vault", location = "cellar", thought = "lock" }
meet_guard = { subplot = "guard", location = "yard", thought = "guard" }
read_letter = { subplot = "guard", location = "study", thought = "plan", motivated_by = "meet_guard" }
bribe_guard = { needs = "meet_guard", ending = true, subplot = "guard", location = "yard", thought = "coin" }

[actions]
guard_calls = { cause = "meet_guard" }
map_rustles = { hint = "find_map" }
key_glints = { hint = "find_key" }
guard_leaves = { deny = "bribe_guard" }
vault_jams = { temporarily_deny = "open_vault" }
vault_frees = { reenable = "open_vault" }
"#;

fn read(text: &str) -> (Option<Story>, Faults) {
    let mut faults = Faults::default();
    (Story::read(&TomlFile::new("story.toml", text.into()), &mut faults), faults)
}

fn story(text: &str) -> Story {
    let (story, faults) = read(text);
    story.unwrap_or_else(|| panic!("{faults}"))
}
