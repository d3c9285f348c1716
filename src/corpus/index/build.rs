use super::{BOUNDARY, EventLogIndex, HISTORY_DEPTH, Step, token_before};
use crate::corpus::{DialogueLibrary, Entry, Examples, LabelId, MoveId, Replayed, Token, TokenId};
use crate::moves::{Move, Name, Part, kind_of};
use crate::scenario::{Header, Log, Phrase, Row};
use crate::world::{Rules, atom};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// How many rows back a role's move may be, and still count as what got its business settled by others.
const CREDIT_REACH: usize = 2;

impl EventLogIndex {
    /// Compiles labelled logs, given what came of replaying each.
    pub fn new(
        header: &Header,
        logs: &[(Log, Vec<Replayed>)],
        phrases: &[Phrase],
        library: &DialogueLibrary,
        rules: &Rules,
    ) -> Self {
        let index = Self { settling: vec![Examples::default(); rules.business.len()], ..Self::default() };
        let mut builder = Builder { index, moves: IndexSet::default(), header, library, rules };
        for (log, replayed) in logs {
            builder.add_log(log, replayed);
        }
        for phrase in phrases {
            builder.add_wording(&phrase.actor, phrase.meaning.parts(), &phrase.say, phrase.imitate);
        }
        builder.finish()
    }
}

struct Builder<'a> {
    index: EventLogIndex,
    moves: IndexSet<Move, FxBuildHasher>,
    header: &'a Header,
    library: &'a DialogueLibrary,
    rules: &'a Rules,
}

/// A row with its place in the index.
struct Compiled<'a> {
    row: &'a Row,
    replayed: &'a Replayed,
    token: TokenId,
    steps: std::ops::Range<usize>,
    example: Option<MoveId>,
}

impl Builder<'_> {
    fn add_log(&mut self, log: &Log, replayed: &[Replayed]) {
        self.index.logs.push((log.name.clone(), self.index.steps.len() as u32));
        self.index.steps.push(Step { token: BOUNDARY, example: None });
        let rows: Vec<_> = log.rows.iter().zip(replayed).map(|(row, replayed)| self.add_row(row, replayed)).collect();
        self.add_events(&rows);
        self.add_answers(&rows);
        self.add_links(&rows);
        self.add_settling(&rows);
    }

    fn add_row<'r>(&mut self, row: &'r Row, replayed: &'r Replayed) -> Compiled<'r> {
        let played = &row.played;
        let is_example =
            row.imitate && !replayed.outcome.is_echo && (played.meaning.is_some() || played.action.is_some());
        let example = is_example.then(|| self.moves.insert_full(Move { say: None, ..played.clone() }).0 as MoveId);
        let first = self.index.steps.len();
        for mut token in Token::all_of(played, self.rules) {
            if token.classes.is_none() && self.is_too_rare(&token) {
                token.name = Name::default();
            }
            let is_deed = token.classes.is_some();
            let (id, entry) = self.index.lexicon.add(token);
            entry.count += 1;
            entry.imitable |= row.imitate;
            entry.in_events |= row.event.is_some();
            entry.answering += u32::from(replayed.outcome.is_echo);
            if is_deed && replayed.outcome.refusal.is_none() {
                add_conditions(entry, replayed, self.rules);
            }
            let example = example.filter(|_| self.index.steps.len() == first);
            self.index.steps.push(Step { token: id, example });
        }
        self.add_wording(&played.actor, played.parts(), played.say.as_deref().unwrap_or_default(), row.imitate);
        Compiled { row, replayed, token: self.index.steps[first].token, steps: first..self.index.steps.len(), example }
    }

    /// A line that nobody labelled and hardly anybody said tells no more than that its actor spoke.
    fn is_too_rare(&self, token: &Token) -> bool {
        let threshold = self.library.counts().key_word_threshold;
        self.library.set(&token.actor, &token.name).is_some_and(|set| !set.labelled && (set.count as usize) < threshold)
    }

    fn add_wording(&mut self, actor: &Name, parts: &[Part], say: &str, imitate: bool) {
        for part in parts {
            let token = Token::line(actor, &part.name);
            if self.is_too_rare(&token) {
                continue;
            }
            let (_, entry) = self.index.lexicon.add(token);
            entry.imitable |= imitate;
            entry.asking += if say.ends_with(['?', '？']) { 1 } else { -1 };
            let shape: Vec<_> = part.slots().iter().map(|(slot, _)| slot.clone()).collect();
            if imitate && !entry.shapes.contains(&shape) {
                entry.shapes.push(shape);
            }
        }
    }

    fn add_events(&mut self, rows: &[Compiled]) {
        let mut instances: IndexMap<&Name, Vec<&Compiled>> = IndexMap::new();
        for compiled in rows {
            compiled.row.event.iter().for_each(|event| instances.entry(event).or_default().push(compiled));
        }
        let EventLogIndex { events, steps, .. } = &mut self.index;
        let mut parents: IndexMap<&Name, Vec<(LabelId, Option<MoveId>)>> = IndexMap::new();
        for (instance, members) in instances {
            let symbols = members.iter().flat_map(|member| &steps[member.steps.clone()]);
            let label = events.low.add(kind_of(instance), symbols.map(|step| (step.token, step.example)));
            match members.iter().find_map(|member| member.row.within.as_ref()) {
                Some(parent) => parents.entry(parent).or_default().push((label, members[0].example)),
                None => drop(events.may_stand_alone.insert(label)),
            }
        }
        for (instance, children) in parents {
            events.high.add(kind_of(instance), children);
        }
    }

    /// Within an event, the lines that directly follow the other role's line answer it, one for each part.
    fn add_answers(&mut self, rows: &[Compiled]) {
        for (position, prompt) in rows.iter().enumerate().filter(|(_, prompt)| prompt.row.event.is_some()) {
            let (asker, meant) = (&prompt.row.played.actor, &prompt.replayed.outcome.meant);
            let Some(first) = meant.first() else { continue };
            let (asked, entry) = self.index.lexicon.add(Token::line(asker, &first.name));
            let by_player = *asker == self.header.player;
            if !by_player
                && !prompt.row.played.say.as_deref().is_some_and(|say| say.ends_with('?'))
                && !entry.is_question()
            {
                continue;
            }
            let answerer = if by_player { &self.header.npc } else { &self.header.player };
            let answers = |next: &&Compiled| next.row.played.actor == *answerer && next.row.played.meaning.is_some();
            for (nth, answer) in rows[position + 1..].iter().take(meant.len()).take_while(answers).enumerate() {
                let is_unmistakable = nth == 0 && prompt.row.played.parts().len() == 1 && meant.len() == 1;
                if by_player && !answer.replayed.outcome.is_echo {
                    self.index.lexicon.entry_mut(answer.token).answering += 1;
                }
                if let Some(example) =
                    answer.example.filter(|_| is_unmistakable && answer.row.event == prompt.row.event)
                {
                    self.index.lexicon.entry_mut(asked).replies.add(example);
                }
            }
        }
    }

    fn add_links(&mut self, rows: &[Compiled]) {
        let mut causes = FxHashSet::default();
        for compiled in rows {
            for (position, cause) in compiled.row.caused_by.iter().filter_map(|at| Some((at, rows.get(*at)?))) {
                let entry = self.index.lexicon.entry_mut(cause.token);
                entry.causing += u32::from(causes.insert(position));
                compiled.example.into_iter().for_each(|example| entry.effects.add(example));
            }
            let Some(referent) = compiled.row.refers_to.first().and_then(|at| rows.get(*at)) else { continue };
            let acted_on = referent.row.played.action.as_ref().and_then(|action| action.object.as_deref()).map(kind_of);
            let mut values = compiled.row.played.parts().iter().flat_map(Part::slots);
            let entry = self.index.lexicon.entry_mut(compiled.token);
            entry.referring += 1;
            entry.referring_by_name += u32::from(values.any(|(_, value)| Some(atom(value).as_str()) == acted_on));
            if !entry.referents.contains(&referent.token) {
                entry.referents.push(referent.token);
            }
        }
    }

    fn add_settling(&mut self, rows: &[Compiled]) {
        for (position, compiled) in rows.iter().enumerate() {
            for &business in &compiled.replayed.settled {
                let role = &self.rules.business[business].role;
                // The player's business is mostly settled by asking for it.
                let reach = if *role == self.header.player { CREDIT_REACH } else { 0 };
                let mut recent = rows[position.saturating_sub(reach)..=position].iter().rev();
                let credited = recent.find(|earlier| earlier.row.played.actor == *role);
                credited.and_then(|row| row.example).into_iter().for_each(|it| self.index.settling[business].add(it));
            }
        }
    }

    fn finish(self) -> EventLogIndex {
        let mut index = EventLogIndex { moves: self.moves.into_iter().collect(), ..self.index };
        index.steps.push(Step { token: BOUNDARY, example: None });
        index.events.low.finish();
        index.events.high.finish();
        let history = |step: u32| -> [TokenId; HISTORY_DEPTH] {
            std::array::from_fn(|back| token_before(&index.steps, step, back + 1))
        };
        let mut by_history: Vec<u32> = (1..index.steps.len() as u32).collect();
        by_history.par_sort_by_cached_key(|step| history(*step));
        index.by_history = by_history;
        let mut lines_answered: FxHashMap<MoveId, usize> = FxHashMap::default();
        for (answer, _) in index.lexicon.iter().flat_map(|(_, entry)| entry.replies.iter()) {
            *lines_answered.entry(answer).or_default() += 1;
        }
        let fits_anywhere = |played: &Move| {
            let is_plain =
                |part: &Part| part.slots().is_empty() && !self.rules.is_conditional(&played.actor, &part.name);
            played.actor == self.header.npc && played.parts().iter().all(is_plain)
        };
        let general =
            lines_answered.into_iter().filter(|(answer, lines)| *lines > 1 && fits_anywhere(index.example(*answer)));
        index.catch_all = general.max_by_key(|(answer, lines)| (*lines, *answer)).map(|(answer, _)| answer);
        index
    }
}

/// Keeps only the changes that every replay of an action made, with instances named by their class.
fn add_conditions(entry: &mut Entry, replayed: &Replayed, rules: &Rules) {
    let Some((before, after)) = &replayed.changes else { return };
    let generalise = |facts: &Vec<String>| -> Vec<String> {
        let general = |step: &str| {
            let name = step.trim_end_matches(['.', '!']);
            format!("{}{}", rules.class_of(name), &step[name.len()..])
        };
        facts.iter().map(|fact| fact.split_inclusive(['.', '!']).map(general).collect()).collect()
    };
    let (before, after) = (generalise(before), generalise(after));
    let (pre, post) = entry.conditions.get_or_insert_with(|| (before.clone(), after.clone()));
    pre.retain(|fact| before.contains(fact));
    post.retain(|fact| after.contains(fact));
}
