//! Authored lines, as extra productions of one character's.

use super::productions::{Expander, LITERAL};
use super::written::{Quip, Text};
use super::{LogicalForm, Mood, Slot};
use crate::moves::Part;
use crate::scenario::Header;
use crate::world::RuleReader;

/// Adds a quip's wordings to the grammar. The NPC says her statements so; anybody else's are said only as a last resort.
pub(super) fn add(expander: &mut Expander, quip: &Quip, header: &Header, reader: &mut RuleReader) {
    let (by, offset) = (header.actor(quip.by.get_ref()), quip.means.span().start);
    reader.require("character", &by, quip.by.span().start, [&header.player, &header.npc].into_iter());
    let Some(form) = quip.means.get_ref().parse::<Part>().ok().and_then(|part| LogicalForm::from_part(&part)) else {
        return reader.error(
            offset,
            "this is not a logical form",
            "write it like `ask(verb=NAME)` or `quip(name=NAME)`",
        );
    };
    for (slot, value) in form.slots().iter().filter(|(slot, _)| matches!(slot, Slot::Verb | Slot::Is | Slot::Kind)) {
        if expander.lexicon.id_in(*slot, value).is_none() {
            reader.error(offset, format!("`{value}` is no word that fits `{}`", slot.word()), "define it in this file");
        }
    }
    let is_preferred = by == header.npc && form.mood == Mood::State;
    let slots = form.slots().iter().map(|(slot, value)| format!("{}={}", slot.word(), value.replace(' ', "_")));
    let meaning =
        slots.fold(format!("by={} mood={}", by.replace(' ', "_"), form.mood.word()), |all, it| all + " " + &it);
    for (at, wording) in quip.say.iter().enumerate() {
        let heard_only = if at == 0 && (by == header.npc || form.mood == Mood::Quip) { "" } else { "~" };
        let notation = notation(wording, reader).map(|words| format!("{heard_only} {meaning} {words}"));
        if let Some(Err(error)) = notation.map(|it| expander.add(if is_preferred { "HostQuips" } else { "Quips" }, &it))
        {
            reader.error(wording.span().start, error, "write optional words in [ ], and a slot in { }");
        }
    }
}

/// A wording in the grammar's own notation.
fn notation(wording: &Text, reader: &mut RuleReader) -> Option<String> {
    let text = wording.get_ref().trim_end_matches(['.', '?']);
    let spaced =
        ["[", "]", ","].iter().fold(text.replace('}', "} "), |text, sign| text.replace(sign, &format!(" {sign} ")));
    let words = spaced.split_whitespace().map(|word| match word {
        "[" | "]" => Some(word.to_owned()),
        "{subject}" => Some("Phrase(subject,they)".into()),
        "{object}" => Some("Object(object)".into()),
        "{than}" => Some("Compared".into()),
        "{upto}" => Some("Amount(upto)".into()),
        "{what}" => Some("Wh(object)".into()),
        "{be}" => Some("Be(subject)".into()),
        "'s" => Some(word.into()),
        _ if word.contains(['{', '}']) => {
            let fix = "use {subject}, {object}, {what}, {than}, {upto} or {be}";
            reader.error(wording.span().start, format!("a quip cannot hold `{word}`"), fix);
            None
        }
        _ => Some(format!("{LITERAL}{word}")),
    });
    Some(words.collect::<Option<Vec<_>>>()?.join(" "))
}
