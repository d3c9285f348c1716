//! The plan recognizer: places each token in the event hierarchy.

use super::hierarchy::{Event, Level, Member};
use crate::corpus::{EventDictionary, Patterns, PrefixId, Symbol, TokenId};

/// How many of the latest low-level events a token may still join.
pub(super) const ATTENTION: usize = 5;
/// The same for a low-level event and its possible parents.
const PARENT_ATTENTION: usize = 2;
/// The most members of one event, which bounds the work of a turn however long the game.
const MAX_MEMBERS: usize = 48;

/// How well a token was placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Placement {
    /// It starts an event, or goes on with one.
    Recognised,
    /// It had to start in the middle of an event, at either level.
    Forced,
    /// No event has it.
    Discarded,
}

/// A way to change the low level. The first four are the paper's, in its order of preference.
#[derive(Clone, Copy, Debug)]
enum Candidate {
    /// Extend an event, incomplete or complete.
    Extend(usize),
    /// Split an incomplete event's members from this one on into a new event, and extend that.
    ExtendTail(usize, usize),
    Start,
    /// Join an event whose label has the token, though not next. No corpus holds every order of things.
    Splice(usize),
    StartMidway,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Recognizer {
    pub low: Level,
    pub high: Level,
    /// The low-level event that was extended last.
    pub focus: Option<usize>,
}

impl Recognizer {
    /// Places the token of the move at `position` in the history.
    pub fn observe(&mut self, dictionary: &EventDictionary, token: TokenId, position: usize) {
        self.place(dictionary, token, position);
        self.low.commit();
        self.high.commit();
    }

    /// How well the tokens would be placed, at worst. Leaves the hierarchy as it was.
    pub fn imagine(&mut self, dictionary: &EventDictionary, tokens: impl Iterator<Item = TokenId>) -> Placement {
        let focus = self.focus;
        let worst = tokens.map(|token| self.place(dictionary, token, usize::MAX)).max();
        self.undo((0, 0));
        self.focus = focus;
        worst.unwrap_or(Placement::Recognised)
    }

    fn undo(&mut self, (low, high): (usize, usize)) {
        self.low.undo(low);
        self.high.undo(high);
    }

    fn place(&mut self, dictionary: &EventDictionary, token: TokenId, position: usize) -> Placement {
        let member = Member { position, token, spliced: false };
        let candidates = self.candidates(&dictionary.low);
        let unforced = candidates.iter().map(|candidate| (*candidate, Placement::Recognised));
        let forced =
            candidates.iter().chain([&Candidate::StartMidway]).map(|candidate| (*candidate, Placement::Forced));
        for (candidate, placement) in unforced.chain(forced) {
            let mark = (self.low.mark(), self.high.mark());
            if let Some((event, changed)) = self.apply(&dictionary.low, candidate, member)
                && changed.into_iter().flatten().all(|it| self.validate(dictionary, it, placement == Placement::Forced))
            {
                self.focus = Some(event);
                return placement;
            }
            self.undo(mark);
        }
        Placement::Discarded
    }

    fn candidates(&self, patterns: &Patterns) -> Vec<Candidate> {
        let others = self.low.latest(ATTENTION).filter(|index| Some(*index) != self.focus);
        let open =
            self.focus.into_iter().chain(others).filter(|index| self.low.events[*index].members.len() < MAX_MEMBERS);
        let (complete, incomplete): (Vec<_>, Vec<_>) =
            open.partition(|index| self.low.events[*index].is_complete(patterns));
        let tails = incomplete.first().into_iter().flat_map(|&index| {
            (1..self.low.events[index].members.len()).map(move |from| Candidate::ExtendTail(index, from))
        });
        let mut candidates: Vec<_> = incomplete.iter().copied().map(Candidate::Extend).chain(tails).collect();
        candidates.push(Candidate::Start);
        candidates.extend(complete.iter().copied().map(Candidate::Extend));
        candidates.extend(self.focus.iter().chain(&incomplete).chain(&complete).copied().map(Candidate::Splice));
        candidates
    }

    /// Makes the change if the low level's patterns allow it. Gives the extended event, and those whose labels changed.
    fn apply(
        &mut self,
        patterns: &Patterns,
        candidate: Candidate,
        member: Member,
    ) -> Option<(usize, [Option<usize>; 2])> {
        let member = Member { spliced: matches!(candidate, Candidate::Splice(_) | Candidate::StartMidway), ..member };
        let rematch = |members: &[Member]| {
            let prefixes = match_all(patterns, members, |member| vec![member.token])?;
            Some(Event { members: members.to_vec(), prefixes, parent: None })
        };
        match candidate {
            Candidate::Start | Candidate::StartMidway => {
                let index = self.low.push(rematch(&[member])?);
                Some((index, [Some(index), None]))
            }
            Candidate::Extend(index) | Candidate::Splice(index) => {
                let event = Some(&self.low.events[index]).filter(|event| event.members.len() < MAX_MEMBERS)?;
                let prefixes = advance(patterns, Some(&event.prefixes), &[member.token], member.spliced)?;
                let labels = event.labels(patterns).len();
                let event = self.low.edit(index);
                event.prefixes = prefixes;
                event.members.push(member);
                Some((index, [(event.labels(patterns).len() < labels).then_some(index), None]))
            }
            Candidate::ExtendTail(index, from) => {
                let event = &self.low.events[index];
                let (head, tail) = event.members.split_at(from);
                let first = tail.first().filter(|first| !patterns.opened_by(first.token).is_empty())?;
                let tail = rematch(&[&[Member { spliced: false, ..*first }], &tail[1..], &[member]].concat())?;
                let head = Event { parent: event.parent, ..rematch(head)? };
                *self.low.edit(index) = head;
                let split = self.low.push(tail);
                Some((split, [Some(index), Some(split)]))
            }
        }
    }

    /// Checks that a changed event still fits its parent, or else finds it one.
    fn validate(&mut self, dictionary: &EventDictionary, index: usize, forced: bool) -> bool {
        let Some(parent) = self.low.events[index].parent else { return self.adopt(dictionary, index, forced) };
        let rematch = |members: &[Member]| {
            match_all(&dictionary.high, members, |child| self.low.events[child.position].labels(&dictionary.low))
        };
        let members = &self.high.events[parent].members;
        if let Some(prefixes) = rematch(members) {
            self.high.edit(parent).prefixes = prefixes;
            return true;
        }
        // The label has turned out to be one that this parent cannot hold, so the hierarchy is revised.
        let rest: Vec<_> = members.iter().copied().filter(|child| child.position != index).collect();
        let Some(prefixes) = rematch(&rest) else { return false };
        *self.high.edit(parent) = Event { members: rest, prefixes, parent: None };
        self.low.edit(index).parent = None;
        self.adopt(dictionary, index, forced)
    }

    fn adopt(&mut self, dictionary: &EventDictionary, index: usize, forced: bool) -> bool {
        let (patterns, labels) = (&dictionary.high, self.low.events[index].labels(&dictionary.low));
        let open = self.high.latest(PARENT_ATTENTION).filter(|it| self.high.events[*it].members.len() < MAX_MEMBERS);
        let (complete, incomplete): (Vec<_>, Vec<_>) =
            open.clone().partition(|it| self.high.events[*it].is_complete(patterns));
        let extend = |parents: Vec<usize>, spliced| parents.into_iter().map(move |parent| (Some(parent), spliced));
        // An event that can turn up anywhere does not open a new chapter just because it once did.
        let usually_opens = labels.iter().any(|label| {
            let uses = |prefixes: &[PrefixId]| prefixes.iter().map(|id| patterns.prefix(*id).count).sum::<u32>();
            uses(patterns.opened_by(*label)) * 2 >= uses(patterns.splice_points(*label))
        });
        let ways = extend(incomplete, false)
            .chain(usually_opens.then_some((None, false)))
            .chain(extend(complete, false))
            .chain(extend(open.take(1).collect(), true))
            .chain([(None, false)])
            .chain(forced.then_some((None, true)));
        let found = ways.into_iter().find_map(|(parent, spliced)| {
            let so_far = parent.map(|parent| self.high.events[parent].prefixes.as_slice());
            Some((parent, spliced, advance(patterns, so_far, &labels, spliced)?))
        });
        let Some((parent, spliced, prefixes)) = found else {
            return labels.iter().any(|label| dictionary.may_stand_alone.contains(label));
        };
        let parent = parent.unwrap_or_else(|| self.high.push(Event::default()));
        let event = self.high.edit(parent);
        event.prefixes = prefixes;
        event.members.push(Member { position: index, token: 0, spliced });
        self.low.edit(index).parent = Some(parent);
        true
    }
}

/// Where one of `symbols` leads from `so_far`, or from nothing; `None` if nowhere.
fn advance(
    patterns: &Patterns,
    so_far: Option<&[PrefixId]>,
    symbols: &[Symbol],
    spliced: bool,
) -> Option<Vec<PrefixId>> {
    let mut next = Vec::new();
    for &symbol in symbols {
        match (so_far, spliced) {
            (None, false) => next.extend(patterns.opened_by(symbol)),
            (None, true) => next.extend(patterns.splice_points(symbol)),
            (Some(prefixes), false) => next.extend(prefixes.iter().filter_map(|id| patterns.extend(*id, symbol))),
            (Some(prefixes), true) => next.extend(patterns.splice_points(symbol).iter().filter(|point| {
                prefixes.iter().any(|id| patterns.prefix(*id).label == patterns.prefix(**point).label)
            })),
        }
    }
    next.sort_unstable();
    next.dedup();
    (!next.is_empty()).then_some(next)
}

fn match_all(
    patterns: &Patterns,
    members: &[Member],
    symbols: impl Fn(&Member) -> Vec<Symbol>,
) -> Option<Vec<PrefixId>> {
    let step = |so_far: Option<Vec<PrefixId>>, member: &Member| {
        advance(patterns, so_far.as_deref(), &symbols(member), member.spliced).map(Some)
    };
    members.iter().try_fold(None, step).map(Option::unwrap_or_default)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn dictionary(low: &[(&str, Vec<Symbol>)], high: &[(&str, Vec<Symbol>)]) -> EventDictionary {
        let mut dictionary = EventDictionary::default();
        for (patterns, instances) in [(&mut dictionary.low, low), (&mut dictionary.high, high)] {
            for (label, symbols) in instances {
                patterns.add(label, symbols.iter().map(|symbol| (*symbol, None)));
            }
            patterns.finish();
        }
        dictionary
    }

    fn shape(low: &[(&str, Vec<Symbol>)], tokens: &[TokenId]) -> Vec<Vec<TokenId>> {
        let (mut dictionary, mut recognizer) = (dictionary(low, &[]), Recognizer::default());
        dictionary.may_stand_alone.extend(0..10);
        tokens.iter().for_each(|token| recognizer.observe(&dictionary, *token, 0));
        recognizer.low.events.iter().map(|event| event.members.iter().map(|member| member.token).collect()).collect()
    }

    #[test]
    fn candidates_are_tried_in_the_papers_order() {
        let patterns = [
            ("A", vec![1, 2, 3]),
            ("B", vec![2, 4]),
            ("C", vec![4]),
            ("D", vec![5]),
            ("D", vec![5, 4]),
            ("D", vec![5, 6]),
        ];
        assert_eq!(shape(&patterns, &[1, 2]), [vec![1, 2]], "an incomplete event is extended before B is started");
        assert_eq!(
            shape(&patterns, &[1, 2, 4]),
            [vec![1], vec![2, 4]],
            "a subsequence is extended before C is started"
        );
        assert_eq!(shape(&patterns, &[5, 4]), [vec![5], vec![4]], "C is started before the complete D is extended");
        assert_eq!(shape(&patterns, &[5, 6]), [vec![5, 6]]);
        assert_eq!(shape(&patterns, &[1, 5, 2, 9]), [vec![1, 2], vec![5]], "events interleave, and 9 is discarded");
    }

    fn instances(symbols: Symbol) -> impl Strategy<Value = Vec<(&'static str, Vec<Symbol>)>> {
        let instance = (prop::sample::select(vec!["A", "B", "C"]), prop::collection::vec(0..symbols, 1..5));
        prop::collection::vec(instance, 1..12)
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn imagining_leaves_no_trace(low in instances(6), high in instances(3), tokens in prop::collection::vec(0..7u32, 0..60)) {
            let (dictionary, mut recognizer) = (dictionary(&low, &high), Recognizer::default());
            for (position, token) in tokens.iter().enumerate() {
                let before = recognizer.clone();
                recognizer.imagine(&dictionary, tokens[position..].iter().copied().take(3));
                prop_assert_eq!(&recognizer, &before);
                recognizer.observe(&dictionary, *token, position);
            }
        }
    }
}
