//! What is going on? Features of the moves so far, and the values that are in the air.

use super::keys::{Bag, Key, key, temper};
use super::sentence::tokenize;
use crate::corpus::{DialogueLibrary, Spotter, ValueKind};
use crate::moves::{Meaning, Move, Name, kind_of};
use rustc_hash::FxHashSet;

/// Moves further back than this say little.
const REMEMBERED_MOVES: usize = 48;

/// Where a value came up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// It is the last of its list to have come up.
    Latest,
    PartnerJustSaid,
    PlayerJustSaid,
    PartnerSaid,
    PlayerSaid,
    JustHandled,
    Handled,
}

/// A value that has come up.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Topic {
    pub list: ValueKind,
    pub value: Name,
    pub source: Source,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Circumstances {
    pub features: Bag,
    pub topics: Vec<Topic>,
    /// The parts of the line that the player is answering.
    pub prompts: Vec<Key>,
    /// What the player last said.
    pub previous: Option<Meaning>,
}

/// A move without its words, values and instance numbers.
fn outline(played: &Move) -> Key {
    let names = played.parts().iter().fold(0, |sum: Key, part| sum.wrapping_add(key(&part.name)));
    let action = played.action.as_ref().map(|action| (&action.verb, action.object.as_deref().map(kind_of)));
    key((&played.actor, names, action))
}

impl Circumstances {
    pub fn new(history: &[Move], signs: &[Name], library: &DialogueLibrary) -> Self {
        let (player, spotter) = (library.player().as_str(), library.spotter());
        let recent: Vec<_> = history.iter().rev().take(REMEMBERED_MOVES).collect();
        let is_own_line = |played: &Move| played.actor == player && played.meaning.is_some();
        let own_lines: Vec<_> = recent.iter().copied().filter(|played| is_own_line(played)).take(3).collect();
        let since = recent.iter().position(|played| is_own_line(played)).unwrap_or(recent.len());
        let previous = own_lines.first().and_then(|played| played.meaning.clone());
        let mut all = Self { features: Bag::with_capacity(128), previous, ..Self::default() };
        all.note_last_moves(&recent, &own_lines);
        all.features.push((key(('#', (history.len() * history.len()).checked_ilog2())), 0.5));
        all.features.extend(signs.iter().map(|sign| (key(('s', sign)), 1.0)));
        all.note_what_stands(&recent, since);
        for (age, played) in recent.iter().enumerate() {
            all.note_values(played, played.actor == player, age <= since, spotter);
        }
        let lines = || recent[..since].iter().filter(|played| played.say.is_some());
        let unlabelled = lines().find(|played| played.actor == player).map(|played| (2, played));
        for (kind, played) in lines().filter(|played| played.actor != player).take(2).enumerate().chain(unlabelled) {
            all.note_words(kind, played, spotter);
        }
        temper(&mut all.features, 0.6);
        all
    }

    /// The last few moves and the player's last few lines, latest first: each alone, and as runs.
    fn note_last_moves(&mut self, recent: &[&Move], own_lines: &[&Move]) {
        let (mut run, mut own_run) = (0, 0);
        for (age, played) in recent.iter().take(4).enumerate() {
            run = key((run, outline(played)));
            self.features.extend([(key(('m', age, outline(played))), 0.7), (key(('r', run)), 0.7)]);
        }
        for (age, played) in own_lines.iter().enumerate() {
            own_run = key((own_run, outline(played)));
            self.features
                .extend([(key(('p', age, outline(played))), 1.0 / (1 + age) as f32), (key(('q', own_run)), 0.5)]);
        }
        let deed = recent.iter().find(|played| played.action.is_some());
        let [deed, latest, own] =
            [deed, recent.first(), own_lines.first()].map(|played| played.map(|played| outline(played)));
        self.features
            .extend([key(('d', deed)), key(('e', deed, own)), key(('f', latest, own))].map(|feature| (feature, 1.0)));
    }

    /// Which meanings have been used, and the last object of each verb. The first `since` moves are the fresh ones.
    fn note_what_stands(&mut self, recent: &[&Move], since: usize) {
        let mut seen = FxHashSet::with_capacity_and_hasher(64, Default::default());
        for (age, played) in recent.iter().enumerate() {
            let fresh = age < since;
            for part in played.parts() {
                let feature = key(('u', &played.actor, &part.name, fresh));
                self.features.extend(seen.insert(feature).then_some((feature, if fresh { 1.0 } else { 0.4 })));
                self.prompts.extend(fresh.then_some(feature));
            }
            if let Some(action) =
                played.action.as_ref().filter(|action| seen.insert(key((&played.actor, &action.verb))))
            {
                self.features.extend([
                    (key(('a', outline(played))), 0.7),
                    (key(('v', &played.actor, &action.verb, fresh)), 0.7),
                ]);
            }
        }
        self.prompts.truncate(4);
    }

    /// `kind` is 0 for the line being answered, 1 for the one before it, 2 for an unlabelled line of the player's.
    fn note_words(&mut self, kind: usize, played: &Move, spotter: &Spotter) {
        let tokens = tokenize(spotter, played.say.as_deref().unwrap_or_default());
        for (list, value) in tokens.iter().filter(|_| kind == 0).flat_map(|token| &token.values) {
            self.add_topic(*list, value, Source::PartnerJustSaid);
        }
        // A meaning says more than its words do.
        let strength = match (&played.meaning, kind) {
            (Some(_), _) => 0.3,
            (None, 0) => 1.5,
            (None, _) => 0.8,
        };
        let weight = strength / (tokens.len() as f32).sqrt();
        self.features.extend(tokens.iter().map(|token| (key(('w', kind, token.key)), weight)));
        if kind == 0 && played.meaning.is_none() {
            self.features.extend(tokens.windows(2).map(|pair| (key(('b', pair[0].key, pair[1].key)), weight / 2.0)));
        }
    }

    fn note_values(&mut self, played: &Move, by_player: bool, fresh: bool, spotter: &Spotter) {
        let source = match (by_player, fresh) {
            (true, true) => Source::PlayerJustSaid,
            (true, false) => Source::PlayerSaid,
            (false, true) => Source::PartnerJustSaid,
            (false, false) => Source::PartnerSaid,
        };
        for (slot, value) in played.parts().iter().flat_map(|part| part.slots()) {
            self.add_topic(spotter.kind(slot), value, source);
        }
        for object in played
            .action
            .iter()
            .filter_map(|action| action.object.as_ref())
            .filter(|_| !spotter.slots().lists().is_empty())
        {
            for mention in spotter.read(kind_of(object)).mentions {
                self.add_topic(mention.kind, &mention.value, if fresh { Source::JustHandled } else { Source::Handled });
            }
        }
    }

    fn add_topic(&mut self, list: ValueKind, value: &Name, source: Source) {
        let is_latest = self.topics.iter().all(|topic| topic.list != list);
        for source in is_latest.then_some(Source::Latest).into_iter().chain([source]) {
            let topic = Topic { list, value: value.clone(), source };
            if !self.topics.contains(&topic) {
                self.topics.push(topic);
            }
        }
    }
}
