use super::slots::{Slots, WrittenSlot};
use super::{Faults, Sources};
use crate::moves::Name;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

/// The version of the folder format that this program reads.
pub const FORMAT: u32 = 1;
/// The file of a scenario's own drawings.
pub const ART_FILE: &str = "art.toml";
const FILE: &str = "scenario.toml";

/// A scenario's name, roles and slots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// The title.
    pub name: String,
    /// A sentence or two for the start screen.
    pub about: String,
    /// The role that a person plays.
    pub player: Name,
    /// The role that the planner plays.
    pub npc: Name,
    /// The values that slots can take.
    pub slots: Slots,
    /// The text of `art.toml`, for a window to read; empty if there is none.
    pub art: String,
}

#[derive(Deserialize)]
struct Version {
    format: Spanned<u32>,
}

#[derive(Deserialize)]
struct Written {
    name: Spanned<String>,
    #[serde(default)]
    about: String,
    player: Name,
    npc: Spanned<Name>,
    #[serde(default)]
    slots: IndexMap<Spanned<Name>, WrittenSlot>,
}

impl Header {
    pub(super) fn read(sources: &Sources, faults: &mut Faults) -> Option<Self> {
        let file = sources.toml(FILE, faults)?;
        let Version { format } = file.parse(faults)?;
        if *format.get_ref() != FORMAT {
            let problem = format!("the scenario is in format {}, and this program reads {FORMAT}", format.get_ref());
            faults.error(FILE, file.line(format.span().start), problem, "upgrade Tableside, or write `format = 1`");
            return None;
        }
        let written: Written = file.parse(faults)?;
        for (key, _) in file.parse::<IndexMap<Spanned<String>, serde::de::IgnoredAny>>(faults)? {
            if !["format", "name", "about", "player", "npc", "slots"].contains(&key.get_ref().as_str()) {
                let problem = format!("`{}` is not a setting and is ignored", key.get_ref());
                let fix = "the settings are format, name, about, player, npc and slots";
                faults.warning(FILE, file.line(key.span().start), problem, fix);
            }
        }
        let (player, npc) = (Name::new(written.player.trim()), Name::new(written.npc.get_ref().trim()));
        if player.is_empty() || npc.is_empty() || fold(&player) == fold(&npc) {
            let line = file.line(written.npc.span().start);
            faults.error(FILE, line, "`player` and `npc` must be two different names", "rename one of them");
        }
        if written.name.get_ref().trim().is_empty() {
            faults.error(FILE, file.line(written.name.span().start), "`name` is empty", "give the scenario a title");
        }
        let slots = Slots::resolve(written.slots, &file, faults);
        let art = sources.toml(ART_FILE, faults).map(|file| file.text.into_owned()).unwrap_or_default();
        Some(Self { name: written.name.into_inner(), about: written.about, player, npc, slots, art })
    }

    /// An actor's name as the engine knows it, whatever its letter case.
    pub fn actor(&self, written: &str) -> Name {
        let folded = fold(written);
        let role = [&self.player, &self.npc].into_iter().find(|role| fold(role) == folded);
        role.cloned().unwrap_or_else(|| folded.into())
    }
}

/// A name without the differences that typing makes: letter case and width, spaces around it, curly apostrophes.
pub(super) fn fold(name: &str) -> String {
    let name = name.trim();
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfkc().collect::<String>().replace(['’', '‘'], "'").to_lowercase()
}
