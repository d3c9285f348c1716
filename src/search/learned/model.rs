//! The first stage: everything that is learned from turns, and the readings that it drafts for a new one.

use super::circumstances::Circumstances;
use super::clause::{Clause, Setting};
use super::cutter::Cutter;
use super::evidence::{Cue, Evidence};
use super::lexicon::{Lexicon, Sentences};
use super::network::{Lesson, Network};
use super::resemblance::Forms;
use super::sense::{Sense, SentenceEncoder};
use super::sentence::{Spelling, Token};
use super::shapes::Shapes;
use super::turns::{Origin, Turn};
use super::values::{Clues, Values};
use super::wording::Wording;
use crate::corpus::Spotter;
use crate::moves::Part;
use serde::{Deserialize, Serialize};

/// How many readings are drafted for a clear turn, for an unclear one, for one of its clauses, and for a row of clauses.
const CLEAR: usize = 15;
const UNCLEAR: usize = 36;
const PIECE: usize = 3;
const JOINED: usize = 8;

/// The logarithm of one in a hundred.
const HARDLY_EVER: f32 = -4.6;

/// One way to read a turn. Several drafts may come to the same meaning.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    /// None at all stands for "none of these".
    pub parts: Vec<Part>,
    pub evidence: Evidence,
}

impl Draft {
    pub fn means(&self, parts: &[Part]) -> bool {
        self.parts.iter().all(|part| parts.contains(part)) && parts.iter().all(|part| self.parts.contains(part))
    }

    /// Passes over a clause that has these readings.
    fn aside(tokens: &[Token], readings: &[Self]) -> Self {
        let mut aside = Self::default();
        aside.evidence[Cue::Asides] = 1.0;
        aside.evidence[Cue::AsideClarity] =
            readings.iter().map(|draft| draft.evidence[Cue::Shape].exp()).fold(0.0, f32::max);
        aside.evidence[Cue::Unused] =
            tokens.iter().filter(|token| !token.values.is_empty() && !token.is_number()).count() as f32;
        aside
    }

    fn followed_by(&self, next: &Self) -> Self {
        let mut joined = self.clone();
        joined.evidence.add(&next.evidence);
        joined.parts.extend(next.parts.iter().filter(|part| !self.parts.contains(part)).cloned());
        joined.evidence[Cue::Echoes] += f32::from(joined.parts.len() == self.parts.len() && !next.parts.is_empty());
        joined
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Model {
    pub lexicon: Lexicon,
    pub shapes: Shapes,
    pub network: Network,
    pub values: Values,
    cutter: Cutter,
    has_written_lines: bool,
}

/// What a model reads with, besides what it learned itself.
#[derive(Clone, Copy)]
pub(super) struct Aids<'a> {
    pub forms: &'a Forms,
    pub sense: Option<(&'a Sense, &'a dyn SentenceEncoder)>,
}

pub(super) fn wording(sentences: &Sentences) -> Wording<'_> {
    Wording::new(sentences.hypotheses.iter().map(Vec::as_slice).collect())
}

fn keep_best(drafts: &mut Vec<Draft>, count: usize) {
    drafts.sort_by(|a, b| b.evidence.first_impression().total_cmp(&a.evidence.first_impression()));
    drafts.truncate(count);
}

impl Model {
    pub fn train(turns: &[&Turn], forms: &Forms, spotter: &Spotter) -> Self {
        let teaching = || turns.iter().copied().filter(|turn| turn.origin.teaches());
        let mut model = Self {
            lexicon: Lexicon::new(
                teaching()
                    .filter(|turn| turn.origin != Origin::Varied)
                    .flat_map(|turn| turn.hypotheses.iter().flatten()),
            ),
            ..Self::default()
        };
        let read: Vec<_> = teaching()
            .map(|turn| (turn, model.lexicon.read(turn.hypotheses.iter().cloned(), forms).agreeing_with(&turn.parts)))
            .collect();
        let wordings: Vec<_> = read.iter().map(|(turn, sentences)| (*turn, wording(sentences))).collect();
        let lessons = wordings.iter().map(|(turn, wording)| Lesson {
            words: (!wording.hypotheses.is_empty()).then(|| wording.features()),
            circumstances: turn.circumstances.as_deref().map(|circumstances| &circumstances.features),
            borrowed: turn.borrowed,
            shape: model.shapes.add(&turn.parts, wording.best(), turn.origin != Origin::Recorded, spotter),
        });
        let lessons: Vec<_> = lessons.collect();
        model.network = Network::train(&model.shapes, &lessons);

        let silence = Wording::new(Vec::new());
        let filled = || wordings.iter().filter(|(turn, _)| turn.parts.iter().any(|part| !part.slots().is_empty()));
        let spoken = filled().map(|(turn, wording)| (*turn, wording));
        let silent = filled()
            .filter(|(turn, _)| turn.circumstances.is_some() && !turn.borrowed)
            .map(|(turn, _)| (*turn, &silence));
        let clues = spoken
            .chain(silent)
            .map(|(turn, wording)| (&turn.parts[..], Clues::new(wording, turn.circumstances.as_deref())));
        model.values =
            Values::train(clues, teaching().flat_map(|turn| &turn.parts), &model.shapes, forms, spotter.slots());

        model.has_written_lines = turns.iter().any(|turn| turn.origin == Origin::Varied);
        if model.has_written_lines {
            let is_one_clause =
                |turn: &Turn| turn.origin.teaches() && turn.origin != Origin::Recorded && turn.is_one_clause();
            let sentences = turns.iter().filter(|turn| turn.origin == Origin::Joined || is_one_clause(turn));
            model.cutter =
                Cutter::train(sentences.filter_map(|turn| Some((&turn.hypotheses.first()?[..], &turn.joins[..]))));
        }
        model
    }

    /// False if a reading takes a value that was refused, in a slot whose values hardly ever are. Only written lines
    /// can show that: recognisers drop commas and hear "no" where there was none.
    pub fn allows(&self, draft: &Draft) -> bool {
        !self.has_written_lines || draft.evidence[Cue::Polarity] > HARDLY_EVER
    }

    pub fn setting<'a>(&self, circumstances: &'a Circumstances) -> Setting<'a> {
        let vector = self.network.embed(&circumstances.features);
        Setting { circumstances, opinion: self.network.opinion(&self.shapes, None, Some(&vector)), vector }
    }

    /// The readings worth weighing, with "none of these" last. `suggest` is told how they stand and may add others.
    pub fn drafts(
        &self,
        sentences: &Sentences,
        setting: Option<&Setting>,
        aids: Aids,
        suggest: impl FnOnce(&[Draft]) -> Vec<Vec<Part>>,
    ) -> Vec<Draft> {
        let wording = wording(sentences);
        let whole = Clause::new(self, aids, &wording, setting);
        let mut drafts = whole.drafts(if whole.is_clear() { CLEAR } else { UNCLEAR });
        let piece = |tokens: &[Token]| Clause::new(self, aids, &Wording::new(vec![tokens]), setting).drafts(PIECE);
        let first =
            drafts.iter().max_by(|a, b| a.evidence.first_impression().total_cmp(&b.evidence.first_impression()));
        let mut further = first
            .filter(|_| !wording.hypotheses.is_empty())
            .map(|draft| whole.extensions(&draft.parts))
            .unwrap_or_default();
        for mut draft in sentences.literal.iter().flat_map(|tokens| piece(tokens)) {
            draft.evidence[Cue::Unrepaired] = sentences.mended;
            drafts.push(draft);
        }
        let cuts = self.cutter.cuts(wording.best());
        drafts.extend(Self::clause_by_clause(wording.best(), &cuts, piece));
        further.extend(suggest(&drafts));
        for parts in further {
            if !drafts.iter().any(|draft| draft.means(&parts)) {
                drafts.extend(Some(whole.assess(parts)).filter(|draft| self.allows(draft)));
            }
        }
        let uncut: f32 = cuts.iter().map(|(_, odds)| -odds.exp().ln_1p()).sum();
        let previous = setting.and_then(|setting| setting.circumstances.previous.as_ref());
        for draft in &mut drafts {
            draft.evidence[Cue::Cutting] += uncut;
            draft.evidence[Cue::Parts] = draft.parts.len() as f32 - 1.0;
            draft.evidence[Cue::Company] = self.shapes.sociability(&draft.parts);
            draft.evidence[Cue::Again] = f32::from(previous.is_some_and(|meaning| draft.means(meaning.parts())));
        }
        let turn = self.describe(&wording, &drafts);
        drafts.push(Draft::default());
        for draft in &mut drafts {
            draft.evidence[Cue::Nothing] = f32::from(draft.parts.is_empty());
            draft.evidence.add(&turn);
        }
        drafts
    }

    /// The best readings of a sentence that is cut at one or more of these places.
    fn clause_by_clause(tokens: &[Token], cuts: &[(usize, f32)], piece: impl Fn(&[Token]) -> Vec<Draft>) -> Vec<Draft> {
        let mut up_to = vec![(0, vec![Draft::default()])];
        for &(end, odds) in cuts.iter().chain([&(tokens.len(), 0.0)]) {
            let mut drafts = Vec::new();
            for (start, earlier) in up_to.iter().filter(|(start, _)| end - start < tokens.len()) {
                let mut readings = piece(&tokens[*start..end]);
                readings.push(Draft::aside(&tokens[*start..end], &readings));
                for mut next in readings {
                    next.evidence[Cue::Cuts] = f32::from(*start > 0);
                    next.evidence[Cue::Cutting] = odds;
                    drafts.extend(earlier.iter().map(|draft| draft.followed_by(&next)));
                }
            }
            drafts.retain(|draft| end < tokens.len() || !draft.parts.is_empty());
            keep_best(&mut drafts, JOINED);
            up_to.push((end, drafts));
        }
        up_to.pop().map(|(_, drafts)| drafts).unwrap_or_default()
    }

    /// The cues that are the same for every reading of a turn.
    fn describe(&self, wording: &Wording, drafts: &[Draft]) -> Evidence {
        let (mut turn, tokens) = (Evidence::default(), wording.best());
        let spelt = |spelling| tokens.iter().filter(|token| token.spelling == spelling).count() as f32;
        turn[Cue::Unknown] = (spelt(Spelling::Unknown) + 0.6 * spelt(Spelling::Slip)).min(4.0);
        turn[Cue::Length] = (tokens.len() as f32).ln_1p();
        let shares = || wording.tokens.iter().map(|(_, share)| share);
        turn[Cue::Agreement] = shares().map(|share| share * share).sum::<f32>() / shares().sum::<f32>().max(0.1);
        turn[Cue::Familiar] =
            (self.shapes.of_wording(tokens).iter().map(|(_, count)| count).sum::<u32>() as f32).ln_1p();
        let impressions =
            drafts.iter().map(|draft| (draft.evidence.first_impression(), draft.evidence[Cue::Strangers]));
        if let Some((score, strangers)) = impressions.max_by(|a, b| a.0.total_cmp(&b.0)) {
            turn[Cue::Best] = score.clamp(-12.0, 1.0);
            turn[Cue::Strangeness] = strangers / tokens.len().max(1) as f32;
        }
        turn
    }
}
