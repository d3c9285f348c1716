//! What kinds of thing does the player say? Meanings with their values left out.

use super::keys::{Key, key};
use super::sentence::Token;
use crate::corpus::{Spotter, ValueKind};
use crate::moves::{Name, Part};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// A shape seen this often is more than the sum of its parts, and gets an atom of its own.
const OWN_ATOM: u32 = 5;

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
    /// How often it has been said together with another set.
    pub accompanied: u32,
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
fn key_of_set(keys: impl Iterator<Item = Key> + Clone) -> Key {
    let distinct = keys.clone().enumerate().filter(|(at, key)| !keys.clone().take(*at).any(|earlier| earlier == *key));
    distinct.fold(0, |sum, (_, member)| sum.wrapping_add(key(member)))
}

fn atom_keys(parts: &[Part]) -> impl Iterator<Item = Key> + Clone {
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

    /// The atoms of any parts, if the corpus has each of them somewhere.
    pub fn atoms_of(&self, parts: &[Part]) -> Option<Vec<u32>> {
        let mut atoms: Vec<_> = atom_keys(parts).map(|atom| self.atoms.get(&atom).copied()).collect::<Option<_>>()?;
        atoms.sort_unstable();
        atoms.dedup();
        Some(atoms)
    }

    /// The sets that have been said without slots beside another set, each with its atom.
    pub fn companions(&self) -> impl Iterator<Item = (usize, u32)> {
        let sets = self.sets.iter().enumerate().filter(|(_, (_, set))| set.bare && set.accompanied > 0);
        sets.filter_map(|(position, (name, _))| Some((position, *self.atoms.get(&key(name))?)))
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

    /// How many of these words were never said with these parts, together or alone.
    pub fn strangers(&self, tokens: &[Token], parts: &[Part]) -> usize {
        let mut families = vec![family_key(parts)];
        families.extend(parts.chunks(1).filter(|_| parts.len() > 1).map(family_key));
        let is_stranger =
            |token: &&Token| !families.iter().any(|family| self.company.contains(&key((token.key, family))));
        tokens.iter().filter(is_stranger).count()
    }

    /// Whether these parts have been said with this value's words in them, but without the value: "what ropes are there?"
    pub fn is_only_a_word(&self, token: &Token, parts: &[Part]) -> bool {
        parts.iter().any(|part| self.company.contains(&key((token.own, &part.name))))
    }

    /// For parts of several sets, the log-probability that each is said in company.
    pub fn sociability(&self, parts: &[Part]) -> f32 {
        let sets = parts
            .iter()
            .filter(|part| parts.iter().any(|other| other.name != part.name))
            .filter_map(|part| self.sets.get(&part.name));
        sets.map(|set| ((set.accompanied as f32 + 0.5) / (set.count as f32 + 1.0)).ln() + 1.0).sum()
    }

    /// Notes one turn, and returns the position of its shape. Words that are not clean may have been misheard.
    pub fn add(&mut self, parts: &[Part], tokens: &[Token], is_clean: bool, spotter: &Spotter) -> usize {
        let mut frames = Vec::new();
        for part in parts {
            let frame = self.add_part(part, tokens, spotter);
            self.sets[frame.0].repeats |= frames.iter().any(|(set, _)| *set == frame.0);
            self.sets[frame.0].accompanied += u32::from(parts.iter().any(|other| other.name != part.name));
            if !frames.contains(&frame) {
                frames.push(frame);
            }
        }
        if let ([part], true) = (parts, is_clean) {
            let unused = tokens.iter().filter(|token| {
                token.values.iter().any(|(_, value)| part.slots().iter().all(|(_, used)| used != value))
            });
            self.company.extend(
                unused.filter(|_| self.sets[frames[0].0].roles.is_empty()).map(|token| key((token.own, &part.name))),
            );
        }
        let family = family_key(parts);
        self.company.extend(tokens.iter().map(|token| key((token.key, family))));
        let shape_key = key_of_set(atom_keys(parts));
        let position = *self.by_key.entry(shape_key).or_insert(self.shapes.len());
        if position == self.shapes.len() {
            let mut atoms: Vec<_> = atom_keys(parts).map(|atom| self.atom(atom)).collect();
            atoms.sort_unstable();
            atoms.dedup();
            let next = self.families.len();
            let family = *self.families.entry(family).or_insert(next);
            self.shapes.push(Shape { frames, atoms, family, count: 0 });
        }
        self.shapes[position].count += 1;
        if self.shapes[position].count == OWN_ATOM && self.shapes[position].atoms.len() > 1 {
            let own = self.atom(shape_key);
            self.shapes[position].atoms.push(own);
        }
        let seen = self.wordings.entry(wording_key(tokens)).or_default();
        match seen.iter_mut().find(|(shape, _)| *shape == position) {
            Some((_, count)) => *count += 1,
            None => seen.push((position, 1)),
        }
        position
    }

    fn atom(&mut self, key: Key) -> u32 {
        let next = self.atoms.len() as u32;
        *self.atoms.entry(key).or_insert(next)
    }

    fn add_part(&mut self, part: &Part, tokens: &[Token], spotter: &Spotter) -> (usize, Vec<usize>) {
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
