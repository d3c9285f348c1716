use super::header::fold;
use super::{Faults, TomlFile, nearest};
use crate::moves::{Meaning, Name, Part};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::Spanned;

/// What a slot is set to, in place of a list, to hold numbers.
const NUMBER: &str = "number";

/// The values of one or more slots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ValueList {
    /// The first slot that declared it.
    pub name: Name,
    /// Each value, with the other ways to say it.
    pub values: IndexMap<Name, Vec<String>>,
}

/// The values that each slot can take. A slot with no list holds numbers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Slots {
    lists: Vec<ValueList>,
    list_of: IndexMap<Name, usize>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a slot is a table of `value = [\"other ways to say it\"]`, or the name of another slot")]
pub(super) enum WrittenSlot {
    Like(Name),
    Values(IndexMap<Name, Vec<String>>),
}

impl Slots {
    pub(super) fn resolve(written: IndexMap<Spanned<Name>, WrittenSlot>, file: &TomlFile, faults: &mut Faults) -> Self {
        let (mut slots, mut sharing) = (Self::default(), Vec::new());
        for (slot, definition) in written {
            let (offset, slot) = (slot.span().start, slot.into_inner());
            match definition {
                WrittenSlot::Like(other) => sharing.push((offset, slot, other)),
                WrittenSlot::Values(values) => {
                    for value in
                        values.keys().filter(|value| value.contains(['(', ')', ';', '=']) || value.trim().is_empty())
                    {
                        let problem = format!("`{value}` cannot be written in a meaning");
                        faults.error(file.name, file.line(offset), problem, "use a value without ( ) ; or =");
                    }
                    let same = slots.lists.iter().position(|list| list.values == values);
                    slots.list_of.insert(slot.clone(), same.unwrap_or(slots.lists.len()));
                    slots.lists.extend(same.is_none().then_some(ValueList { name: slot, values }));
                }
            }
        }
        for (offset, slot, other) in sharing {
            if let Some(list) = slots.list_index(&other) {
                slots.list_of.insert(slot, list);
            } else if other != NUMBER {
                let problem = format!("`{slot}` shares the values of `{other}`, which has none");
                faults.error(
                    file.name,
                    file.line(offset),
                    problem,
                    format!("name a slot with values, or \"{NUMBER}\""),
                );
            }
        }
        slots
    }

    /// Every distinct list of values.
    pub fn lists(&self) -> &[ValueList] {
        &self.lists
    }

    /// Where in [`Self::lists`] a slot's values are; `None` for a slot that holds numbers.
    pub fn list_index(&self, slot: &str) -> Option<usize> {
        self.list_of.get(slot).copied()
    }

    /// A slot's values; `None` for a slot that holds numbers.
    pub fn list(&self, slot: &str) -> Option<&ValueList> {
        self.lists.get(self.list_index(slot)?)
    }

    /// The slots that have lists.
    pub fn listed(&self) -> impl Iterator<Item = &Name> {
        self.list_of.keys()
    }

    /// Reads a meaning cell. Values take the spelling of their list; one that its list lacks is a warning.
    pub(super) fn read_meaning(&self, text: &str, file: &str, line: usize, faults: &mut Faults) -> Option<Meaning> {
        let fix = "write it like `name(slot=value; slot=value) + name`";
        let meaning: Meaning = text.parse().map_err(|error| faults.error(file, line, error, fix)).ok()?;
        let parts = meaning.parts().iter().map(|part| {
            let slots = part.slots().iter().map(|(slot, value)| {
                let listed =
                    self.spelling(slot, value).map_err(|(problem, fix)| faults.warning(file, line, problem, fix));
                (slot.clone(), listed.unwrap_or(value).clone())
            });
            Part::new(part.name.clone(), slots)
        });
        Meaning::new(parts.collect())
    }

    fn spelling<'a>(&'a self, slot: &str, value: &'a Name) -> Result<&'a Name, (String, String)> {
        let Some(list) = self.list(slot).filter(|_| !value.starts_with('{')) else { return Ok(value) };
        let folded = fold(value);
        let said_so = |(listed, others): &(&Name, &Vec<String>)| {
            fold(listed) == folded || others.iter().any(|other| fold(other) == folded)
        };
        let found = list.values.get_key_value(value).or_else(|| list.values.iter().find(said_so));
        found.map(|(listed, _)| listed).ok_or_else(|| {
            let fix = match nearest(value, list.values.keys().map(Name::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("add it under [slots.{}] in scenario.toml", list.name),
            };
            (format!("`{value}` is not a value of the slot `{slot}`"), fix)
        })
    }
}
