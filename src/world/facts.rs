use crate::moves::Name;
use std::hash::{Hash, Hasher};

/// A tree of paths such as `on.cup!shelf`. After a `!` a branch holds exactly one child, after a `.` any number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    exclusive: bool,
    /// In order of arrival, so that what was asked for first is found first.
    pub(super) branches: Vec<(Name, Facts)>,
}

impl Facts {
    pub(super) fn branch(&self, name: &str) -> Option<&Self> {
        self.branches.iter().find(|(key, _)| key == name).map(|(_, branch)| branch)
    }

    fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |node, name| node.branch(name))
    }

    /// Whether a path is true.
    pub fn contains(&self, path: &[&str]) -> bool {
        self.at(path).is_some()
    }

    /// The names directly below a path.
    pub fn children<'a>(&'a self, path: &[&str]) -> impl Iterator<Item = &'a Name> + use<'a> {
        self.at(path).into_iter().flat_map(|node| node.branches.iter().map(|(name, _)| name))
    }

    /// Makes a path true. Each step is a name, and whether it displaces its siblings.
    pub fn insert(&mut self, path: impl IntoIterator<Item = (Name, bool)>) {
        let mut node = self;
        for (name, exclusive) in path {
            node.exclusive = exclusive;
            if exclusive {
                node.branches.retain(|(key, _)| *key == name);
            }
            let index = node.branches.iter().position(|(key, _)| *key == name).unwrap_or_else(|| {
                node.branches.push((name, Self::default()));
                node.branches.len() - 1
            });
            node = &mut node.branches[index].1;
        }
    }

    /// Makes a path false, along with all below it and any branch that this leaves bare. `*` stands for any name.
    pub fn remove(&mut self, path: &[&str]) {
        let Some((step, rest)) = path.split_first() else { return };
        self.branches.retain_mut(|(name, branch)| {
            if *step != "*" && name != step {
                return true;
            }
            let was_leaf = branch.branches.is_empty();
            branch.remove(rest);
            !rest.is_empty() && (was_leaf || !branch.branches.is_empty())
        });
    }

    /// Whether nothing is true.
    pub fn is_empty(&self) -> bool {
        self.branches.is_empty()
    }

    /// Whether every fact of `other` is true here.
    pub fn includes(&self, other: &Self) -> bool {
        other.branches.iter().all(|(name, theirs)| self.branch(name).is_some_and(|ours| ours.includes(theirs)))
    }

    /// Makes every fact of `other` true, displacing what it excludes.
    pub fn overlay(&mut self, other: &Self) {
        for (name, theirs) in &other.branches {
            self.insert([(name.clone(), other.exclusive)]);
            self.branches.iter_mut().filter(|(key, _)| key == name).for_each(|(_, ours)| ours.overlay(theirs));
        }
    }

    /// Makes every fact of `other` false, as [`Self::remove`] does.
    pub fn erase(&mut self, other: &Self) {
        self.branches.retain_mut(|(name, ours)| {
            let Some(theirs) = other.branch(name) else { return true };
            let was_leaf = ours.is_empty();
            ours.erase(theirs);
            !theirs.is_empty() && (was_leaf || !ours.is_empty())
        });
    }

    /// Makes all that begins with `root` just as it is in `other`.
    pub fn copy_branch(&mut self, root: &Name, other: &Self) {
        self.remove(&[root]);
        self.branches.extend(other.branch(root).map(|branch| (root.clone(), branch.clone())));
    }

    /// Every fact, written out in full.
    pub fn paths(&self) -> Vec<String> {
        self.paths_not_in(&Self::default())
    }

    /// The facts that are true here and not in `other`.
    pub fn paths_not_in(&self, other: &Self) -> Vec<String> {
        let (mut paths, nothing) = (Vec::new(), Self::default());
        for (name, branch) in &self.branches {
            let (joint, theirs) = (if branch.exclusive { '!' } else { '.' }, other.branch(name));
            paths.extend((branch.branches.is_empty() && theirs.is_none()).then(|| name.to_string()));
            let below = branch.paths_not_in(theirs.unwrap_or(&nothing));
            paths.extend(below.iter().map(|rest| format!("{name}{joint}{rest}")));
        }
        paths
    }

    /// A number that changes when the facts do.
    pub fn fingerprint(&self) -> u64 {
        // Summed, since the same facts can arrive in another order.
        let branches = self.branches.iter().map(|(name, branch)| {
            let mut hasher = rustc_hash::FxHasher::default();
            (name, branch.fingerprint()).hash(&mut hasher);
            hasher.finish()
        });
        branches.fold(0, u64::wrapping_add)
    }
}
