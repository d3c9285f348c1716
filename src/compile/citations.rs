//! Looks up the lines, actions and construals that `mind.toml` and `rituals.toml` name.

use crate::grammar::Mood;
use crate::mind::BELIEVED;
use crate::moves::Name;
use crate::scenario::{Faults, nearest};
use crate::stage::{Material, Script};
use crate::world::Citation;
use indexmap::IndexSet;

pub(super) fn warn_of_unknown_names(Material { header, rules, library, script, .. }: &Material, faults: &mut Faults) {
    let lines_of = |actor| library.sets(actor).map(|set| set.name.clone());
    let tasks = script.character.iter().flat_map(|character| character.tasks()).cloned();
    let hers: IndexSet<Name> = lines_of(&header.npc).chain(rules.deed_names()).chain(tasks).collect();
    let others = rules.actors.iter().chain([&header.player]).flat_map(|actor| lines_of(actor));
    let any: IndexSet<Name> = hers.iter().cloned().chain(others).chain(rules.construed_names().cloned()).collect();

    let in_mind = script.character.iter().flat_map(|character| character.citations());
    let in_rituals = script.rituals.iter().flat_map(|grammar| grammar.citations());
    for Citation { file, line, name, performed } in in_mind.chain(in_rituals) {
        let (known, problem, fix) = if *performed {
            (&hers, format!("{} has no line, verb or task `{name}`", header.npc), "give it a wording in phrases.csv")
        } else {
            (&any, format!("no move is, or is construed as, `{name}`"), "add it to an `also` in world.toml")
        };
        if !known.contains(name) && (*performed || !is_parsed(name, script)) {
            let meant = nearest(name, known.iter().map(Name::as_str));
            faults.warning(file, *line, problem, meant.map_or(fix.into(), |meant| format!("did you mean `{meant}`?")));
        }
    }
}

/// Whether a name comes from the grammar, and not from the corpus.
pub(super) fn is_parsed(name: &str, script: &Script) -> bool {
    script.grammar.is_some() && (Mood::named(name).is_some() || name == BELIEVED)
}
