//! What kinds of thing does the player say? Meanings with their values left out.

use super::keys::{Key, key};
use super::sentence::Token;
use crate::corpus::Spotter;
use crate::corpus::ValueKind;
use crate::moves::{Name, Part};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// A meaning without its values or repeats: `request(count; thing) + thank`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Shape {
    /// Each part, as a position among the sets and its roles.
    pub frames: Vec<(usize, Vec<usize>)>,
    /// The network outputs that add up to its score. Rare shapes gain from those that they share with common ones.
    pub atoms: Vec<u32>,
    /// The same for all shapes with the same part names.
    pub family: usize,
    pub count: u32,
}

/// What the corpus shows of one signature set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Set {
    pub roles: Vec<usize>,
    pub count: u32,
    /// It has been said without slots.
    pub bare: bool,
    /// It has been said twice in one meaning.
    pub repeats: bool,
}

/// One slot of one signature set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Role {
    pub set: usize,
    pub slot: Name,
    pub list: ValueKind,
    pub count: u32,
    /// How often its value was said right after a negation.
    pub negated: u32,
    /// The roles that it has shared a part with.
    pub partners: Vec<usize>,
    /// It has held the number one, which a quantity leaves out.
    pub holds_one: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Shapes {
    pub sets: IndexMap<Name, Set, FxBuildHasher>,
    pub roles: Vec<Role>,
    shapes: Vec<Shape>,
    by_key: FxHashMap<Key, usize>,
    families: FxHashMap<Key, usize>,
    atoms: FxHashMap<Key, u32>,
    /// How often each whole wording had each shape.
    wordings: FxHashMap<Key, Vec<(usize, u32)>>,
    /// Which words have been said with which sets.
    company: FxHashSet<Key>,
}

/// One key for a set of keys, whatever their order and repeats.
fn key_of_set(keys: impl Iterator<Item = Key>) -> Key {
    let mut keys: Vec<_> = keys.collect();
    keys.sort_unstable();
    keys.dedup();
    key(keys)
}

fn atom_keys(parts: &[Part]) -> impl Iterator<Item = Key> {
    parts.iter().flat_map(|part| part.slots().iter().map(|(slot, _)| key((&part.name, slot))).chain([key(&part.name)]))
}

fn family_key(parts: &[Part]) -> Key {
    key_of_set(parts.iter().map(|part| key(&part.name)))
}

fn wording_key(tokens: &[Token]) -> Key {
    tokens.iter().fold(0, |so_far, token| key((so_far, token.key)))
}

impl Shapes {
    pub fn all(&self) -> &[Shape] {
        &self.shapes
    }

    pub fn atom_count(&self) -> usize {
        self.atoms.len()
    }

    pub fn family_count(&self) -> usize {
        self.families.len()
    }

    pub fn shape_of(&self, parts: &[Part]) -> Option<usize> {
        self.by_key.get(&key_of_set(atom_keys(parts))).copied()
    }

    pub fn family_of(&self, parts: &[Part]) -> Option<usize> {
        self.families.get(&family_key(parts)).copied()
    }

    pub fn role(&self, part: &str, slot: &str) -> Option<usize> {
        self.sets.get(part)?.roles.iter().copied().find(|&role| self.roles[role].slot == slot)
    }

    /// Whether this is a quantity of one, which the corpus leaves out.
    pub fn goes_without_saying(&self, role: usize, value: &str) -> bool {
        let role = &self.roles[role];
        role.list == ValueKind::Number
            && value == "1"
            && !role.holds_one
            && !role.partners.is_empty()
            && role.count < self.sets[role.set].count
    }

    /// A part of the set at this position.
    pub fn part(&self, set: usize, values: impl Iterator<Item = (usize, Name)>) -> Part {
        let name = self.sets.get_index(set).map(|(name, _)| name.clone()).unwrap_or_default();
        Part::new(name, values.map(|(role, value)| (self.roles[role].slot.clone(), value)))
    }

    /// The shapes that exactly these words have had, and how often.
    pub fn of_wording(&self, tokens: &[Token]) -> &[(usize, u32)] {
        self.wordings.get(&wording_key(tokens)).map_or(&[], Vec::as_slice)
    }

    /// How many of these words were never said with any of these parts.
    pub fn strangers(&self, tokens: &[Token], parts: &[Part]) -> usize {
        let is_stranger =
            |token: &&Token| !parts.iter().any(|part| self.company.contains(&key((token.key, &part.name))));
        tokens.iter().filter(is_stranger).count()
    }

    /// Notes one turn, and returns the position of its shape.
    pub fn add(&mut self, parts: &[Part], tokens: &[Token], spotter: &Spotter) -> usize {
        let mut frames = Vec::new();
        for part in parts {
            let frame = self.add_part(part, tokens, spotter);
            self.sets[frame.0].repeats |= frames.iter().any(|(set, _)| *set == frame.0);
            if !frames.contains(&frame) {
                frames.push(frame);
            }
        }
        let shape_key = key_of_set(atom_keys(parts));
        let position = *self.by_key.entry(shape_key).or_insert(self.shapes.len());
        if position == self.shapes.len() {
            let mut keys: Vec<_> = atom_keys(parts).collect();
            keys.extend((keys.len() > 1).then_some(shape_key));
            keys.sort_unstable();
            keys.dedup();
            let atoms = keys.into_iter().map(|atom| {
                let next = self.atoms.len() as u32;
                *self.atoms.entry(atom).or_insert(next)
            });
            let (atoms, next) = (atoms.collect(), self.families.len());
            let family = *self.families.entry(family_key(parts)).or_insert(next);
            self.shapes.push(Shape { frames, atoms, family, count: 0 });
        }
        self.shapes[position].count += 1;
        let seen = self.wordings.entry(wording_key(tokens)).or_default();
        match seen.iter_mut().find(|(shape, _)| *shape == position) {
            Some((_, count)) => *count += 1,
            None => seen.push((position, 1)),
        }
        position
    }

    fn add_part(&mut self, part: &Part, tokens: &[Token], spotter: &Spotter) -> (usize, Vec<usize>) {
        self.company.extend(tokens.iter().map(|token| key((token.key, &part.name))));
        let entry = self.sets.entry(part.name.clone());
        let set = entry.index();
        let seen = entry.or_default();
        seen.count += 1;
        seen.bare |= part.slots().is_empty();
        let mut roles = Vec::new();
        for (slot, value) in part.slots() {
            let position = self.role(&part.name, slot).unwrap_or_else(|| {
                let list = spotter.kind(slot);
                self.sets[set].roles.push(self.roles.len());
                self.roles.push(Role {
                    set,
                    slot: slot.clone(),
                    list,
                    count: 0,
                    negated: 0,
                    partners: Vec::new(),
                    holds_one: false,
                });
                self.roles.len() - 1
            });
            let role = &mut self.roles[position];
            role.count += 1;
            role.holds_one |= value == "1";
            role.negated +=
                u32::from(tokens.iter().any(|token| token.negated && token.value(role.list) == Some(value)));
            roles.push(position);
        }
        for (&role, &partner) in roles.iter().flat_map(|role| roles.iter().map(move |partner| (role, partner))) {
            if role != partner && !self.roles[role].partners.contains(&partner) {
                self.roles[role].partners.push(partner);
            }
        }
        (set, roles)
    }
}
