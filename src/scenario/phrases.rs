use super::log::{may_imitate, plain_text};
use super::{Faults, Header, Sources, Table};
use crate::moves::{Meaning, Name, Part};

const FILE: &str = "phrases.csv";

/// One more way to say a meaning.
///
/// Each `{slot}` in `say` is in `meaning` with its own braces as its value: `order(item={item})`.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// Its line in the file.
    pub line: usize,
    /// Who may say it.
    pub actor: Name,
    /// What it means.
    pub meaning: Meaning,
    /// The words, with `{slot}` where a value goes.
    pub say: String,
    /// Whether a character may say it or the menu show it; if not, it is only recognised.
    pub imitate: bool,
}

pub(super) fn read(sources: &Sources, header: &Header, faults: &mut Faults) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let Some(text) = sources.text(FILE, faults) else { return phrases };
    let Some(table) = Table::open(FILE, &text, faults) else { return phrases };
    let columns = table.find(["actor", "meaning", "say", "imitate"], faults);
    if !(table.has_one_of(&["meaning"], faults) && table.has_one_of(&["say"], faults)) {
        return phrases;
    }
    table.for_each(faults, |record, faults| {
        let line = record.line;
        let [Some(actor), Some(meaning), Some(say), imitate] = columns.map(|column| record.get(column)) else {
            return faults.error(
                FILE,
                line,
                "a phrase needs `actor`, `meaning` and `say`",
                "fill them, or delete the row",
            );
        };
        let Some(meaning) = header.slots.read_meaning(meaning, FILE, line, faults) else { return };
        match with_blanks(&meaning, say) {
            Ok(meaning) => {
                let imitate = may_imitate(imitate, FILE, line, faults);
                phrases.push(Phrase { line, actor: header.actor(actor), meaning, say: plain_text(say), imitate });
            }
            Err((problem, fix)) => faults.error(FILE, line, problem, fix),
        }
    });
    phrases
}

/// Makes the meaning name every blank of the wording, which an author may leave implied.
fn with_blanks(meaning: &Meaning, say: &str) -> Result<Meaning, (String, &'static str)> {
    let mut parts = meaning.parts().to_vec();
    let named = |parts: &[Part], blank: &str| parts.iter().flat_map(Part::slots).any(|(_, value)| value == blank);
    for rest in say.split('{').skip(1) {
        let (slot, _) = rest.split_once('}').ok_or(("a `{` is not closed".to_owned(), "write a slot as `{name}`"))?;
        let blank = Name::from(format!("{{{slot}}}"));
        if named(&parts, &blank) {
            continue;
        }
        let owner = parts.iter().position(|part| part.value(slot).is_some()).or((parts.len() == 1).then_some(0));
        let Some(part) = owner.and_then(|index| parts.get_mut(index)) else {
            return Err((
                format!("it is not clear which part `{blank}` belongs to"),
                "write it as `name(slot={slot})`",
            ));
        };
        let others = part.slots().iter().filter(|(name, _)| name != slot).cloned();
        *part = Part::new(part.name.clone(), others.chain([(slot.into(), blank)]));
    }
    let mut values = parts.iter().flat_map(Part::slots).map(|(_, value)| value);
    if let Some(blank) = values.find(|value| value.starts_with('{') && !say.contains(value.as_str())) {
        return Err((format!("the wording has no `{blank}`"), "add it to the wording, or take it out of the meaning"));
    }
    Ok(Meaning::new(parts).unwrap_or_else(|| meaning.clone()))
}
