//! What might one clause mean? Puts shapes and values together and gathers the evidence for each result.

use super::circumstances::{Circumstances, Source};
use super::evidence::{Cue, Evidence};
use super::grouping::as_heard;
use super::keys::best;
use super::model::{Aids, Draft, Model};
use super::network::{Opinion, Vector};
use super::resemblance::Forms;
use super::sense::text;
use super::shapes::Shape;
use super::values::{Choice, Clues};
use super::wording::Wording;
use crate::corpus::ValueKind;
use crate::moves::{Name, Part};
use std::cell::OnceCell;

/// The lowest log-probability that counts; also that of anything which the corpus lacks.
const FLOOR: f32 = -14.0;

/// A shape with a higher log-probability needs no second opinion.
const PLAIN: f32 = -0.01;

/// A shape with a higher log-probability needs few rivals.
const STANDS_OUT: f32 = -0.1;

/// How many parts are tried beside the best reading.
const EXTENSIONS: usize = 4;

/// The circumstances of a turn and what the network makes of them, shared by its clauses.
pub(super) struct Setting<'a> {
    pub circumstances: &'a Circumstances,
    pub vector: Vector,
    pub opinion: Opinion,
}

/// Some words, and what the model makes of them.
pub(super) struct Clause<'a> {
    model: &'a Model,
    forms: &'a Forms,
    setting: Option<&'a Setting<'a>>,
    clues: Clues<'a>,
    /// Log-probabilities of the shapes: from all that is known, and from the words alone.
    opinion: Opinion,
    from_words: Option<Opinion>,
    families: Vec<f32>,
    verbatim: &'a [(usize, u32)],
    choices: Vec<OnceCell<Choice>>,
}

/// A shape with a value for each of its first few roles, as positions in their choices.
#[derive(Clone)]
struct Filling {
    score: f32,
    shape: usize,
    values: Vec<(usize, usize)>,
}

impl<'a> Clause<'a> {
    pub fn new(
        model: &'a Model,
        Aids { forms, sense }: Aids<'a>,
        wording: &'a Wording<'a>,
        setting: Option<&'a Setting<'a>>,
    ) -> Self {
        let (network, shapes) = (&model.network, &model.shapes);
        let words = (!wording.hypotheses.is_empty()).then(|| network.embed(&wording.features()));
        let mut opinion = network.opinion(shapes, words.as_ref(), setting.map(|setting| &setting.vector));
        let mut from_words =
            words.filter(|_| setting.is_some()).map(|words| network.opinion(shapes, Some(&words), None));
        let verbatim = shapes.of_wording(wording.best());
        // The encoder is slow, so it is asked only about new wordings that leave some doubt.
        let is_new = words.is_some() && verbatim.is_empty() && opinion.shapes.iter().all(|score| *score < PLAIN);
        if let Some((sense, encoder)) = sense.filter(|_| is_new)
            && let Some([vector]) = encoder.encode(&[text(wording.best())]).as_deref()
        {
            let scores = sense.scores(vector, shapes);
            from_words.iter_mut().chain([&mut opinion]).for_each(|opinion| sense.revise(opinion, &scores));
        }
        let mut families = vec![0.0; shapes.family_count()];
        for (shape, score) in shapes.all().iter().zip(&opinion.shapes).filter(|(_, score)| **score > FLOOR) {
            families[shape.family] += score.exp();
        }
        let clues = Clues::new(wording, setting.map(|setting| setting.circumstances));
        let choices = shapes.roles.iter().map(|_| OnceCell::new()).collect();
        Self { model, forms, setting, clues, opinion, from_words, families, verbatim, choices }
    }

    fn choice(&self, role: usize) -> &Choice {
        self.choices[role].get_or_init(|| self.model.values.choose(role, &self.clues, &self.model.shapes, self.forms))
    }

    fn fit(&self, role: usize, value: &Name) -> f32 {
        let choice = self.choice(role);
        self.model.values.position(choice, value).map_or(FLOOR, |position| choice.scores[position].max(FLOOR))
    }

    /// Whether one shape stands out, and it needs no values.
    pub fn is_clear(&self) -> bool {
        let mut shapes = self.model.shapes.all().iter().zip(&self.opinion.shapes);
        shapes.any(|(shape, score)| *score > STANDS_OUT && shape.frames.iter().all(|(_, roles)| roles.is_empty()))
    }

    /// About `count` of the likeliest readings, in no order.
    pub fn drafts(&self, count: usize) -> Vec<Draft> {
        let (shapes, wording) = (&self.model.shapes, self.clues.wording);
        let mut likely = best(&self.opinion.shapes, count);
        likely.extend(
            self.verbatim
                .iter()
                .map(|(shape, _)| *shape)
                .filter(|shape| !likely.contains(shape))
                .take(2)
                .collect::<Vec<_>>(),
        );
        let mut fillings: Vec<Filling> = Vec::new();
        for &shape in &likely {
            // Nothing that scores below the last place can get in.
            let bar = fillings.get(count - 1).map_or(f32::MIN, |last| last.score);
            self.fill(shape, bar, count.div_ceil(3), &mut fillings);
            fillings.sort_by(|a, b| b.score.total_cmp(&a.score));
            fillings.truncate(count);
        }
        let mut readings: Vec<_> = fillings.iter().map(|filling| self.parts(filling)).collect();
        if wording.best().iter().any(|token| !token.values.is_empty()) {
            let takes_values = |shape: &&Shape| shape.frames.iter().any(|(set, _)| !shapes.sets[*set].roles.is_empty());
            for shape in likely.iter().map(|&shape| &shapes.all()[shape]).filter(takes_values).take(count.clamp(3, 6)) {
                let heard = as_heard(shape, wording.best(), shapes, |role, value| self.fit(role, value));
                let is_new = |parts: &Vec<Part>| {
                    !readings
                        .iter()
                        .any(|known| known.len() == parts.len() && parts.iter().all(|part| known.contains(part)))
                };
                readings.extend(heard.filter(is_new));
            }
        }
        readings.into_iter().map(|parts| self.assess(parts)).filter(|draft| self.model.allows(draft)).collect()
    }

    /// A reading with one more part, for each of the few parts that the words speak for most.
    pub fn extensions(&self, parts: &[Part]) -> Vec<Vec<Part>> {
        let shapes = &self.model.shapes;
        let atoms = &self.from_words.as_ref().unwrap_or(&self.opinion).atoms;
        let (sets, scores): (Vec<_>, Vec<_>) =
            shapes.companions().map(|(set, atom)| (set, atoms[atom as usize])).unzip();
        let added =
            best(&scores, EXTENSIONS + parts.len()).into_iter().map(|at| shapes.part(sets[at], std::iter::empty()));
        let added = added.filter(|added| parts.iter().all(|part| part.name != added.name));
        added.take(EXTENSIONS).map(|added| [parts, &[added]].concat()).collect()
    }

    /// Adds the `width` best ways to give each role of a shape a value.
    fn fill(&self, position: usize, bar: f32, width: usize, fillings: &mut Vec<Filling>) {
        let shapes = &self.model.shapes;
        let said_so = self.verbatim.iter().any(|(shape, _)| *shape == position);
        let score = if said_so { self.opinion.shapes[position].max(-3.0) } else { self.opinion.shapes[position] };
        if score <= bar {
            return;
        }
        let mut beam = vec![Filling { score, shape: position, values: Vec::new() }];
        for &role in shapes.all()[position].frames.iter().flat_map(|(_, roles)| roles) {
            let (choice, list) = (self.choice(role), shapes.roles[role].list);
            let mut next = Vec::new();
            for filling in &beam {
                let is_free = |value: &usize| {
                    list == ValueKind::Number
                        || !filling
                            .values
                            .iter()
                            .any(|(other, taken)| taken == value && shapes.roles[*other].list == list)
                };
                let values = choice.likeliest.iter().copied().filter(is_free).take(width);
                let scored = values
                    .map(|value| (value, filling.score + choice.scores[value]))
                    .take_while(|(_, score)| *score > bar);
                next.extend(scored.map(|(value, score)| Filling {
                    score,
                    shape: position,
                    values: [&filling.values[..], &[(role, value)]].concat(),
                }));
            }
            next.sort_by(|a, b| b.score.total_cmp(&a.score));
            next.truncate(width);
            beam = next;
        }
        fillings.extend(beam);
    }

    fn parts(&self, filling: &Filling) -> Vec<Part> {
        let (shapes, mut values) = (&self.model.shapes, filling.values.iter());
        let named = |&(role, value): &(usize, usize)| (role, self.model.values.name(self.choice(role), value));
        let is_said = |(role, value): &(usize, Name)| !shapes.goes_without_saying(*role, value);
        let frames = shapes.all()[filling.shape].frames.iter();
        frames
            .map(|(set, roles)| shapes.part(*set, values.by_ref().take(roles.len()).map(named).filter(is_said)))
            .collect()
    }

    /// Gathers the evidence for any reading at all.
    pub fn assess(&self, parts: Vec<Part>) -> Draft {
        let (shapes, wording) = (&self.model.shapes, self.clues.wording);
        let mut evidence = Evidence::default();
        let (shape, family) = (shapes.shape_of(&parts), shapes.family_of(&parts));
        // A new combination of slots is judged by the likeliest old one.
        let kin = || (0..shapes.all().len()).filter(|&other| Some(shapes.all()[other].family) == family);
        let model = shape.or_else(|| kin().max_by(|&a, &b| self.opinion.shapes[a].total_cmp(&self.opinion.shapes[b])));
        let atoms = model.is_none().then(|| shapes.atoms_of(&parts)).flatten();
        let composed = |opinion: &Opinion| atoms.as_ref().map_or(FLOOR, |atoms| opinion.of(atoms));
        let score =
            |opinion: &Opinion| model.map_or_else(|| composed(opinion), |shape| opinion.shapes[shape]).max(FLOOR);
        evidence[Cue::Shape] = score(&self.opinion);
        evidence[Cue::Family] = family.map_or(evidence[Cue::Shape], |family| self.families[family].ln().max(FLOOR));
        evidence[Cue::Doubt] = 1.0 - evidence[Cue::Shape].exp();
        evidence[Cue::Words] = score(self.from_words.as_ref().unwrap_or(&self.opinion));
        evidence[Cue::Circumstances] = self.setting.map_or(0.0, |setting| score(&setting.opinion));
        evidence[Cue::Unseen] = f32::from(shape.is_none()) + 2.0 * f32::from(family.is_none());
        evidence[Cue::Common] = shape.map_or(0.0, |shape| (shapes.all()[shape].count as f32).ln());
        let verbatim = self.verbatim.iter().find(|(known, _)| Some(*known) == shape);
        evidence[Cue::Verbatim] = verbatim.map_or(0.0, |(_, count)| (*count as f32).ln_1p());
        evidence[Cue::Strangers] = shapes.strangers(wording.best(), &parts) as f32;
        for (position, part) in parts.iter().enumerate() {
            evidence[Cue::Repeats] += f32::from(parts[..position].iter().any(|earlier| earlier.name == part.name));
            self.assess_values(part, parts.iter().filter(|other| other.name == part.name).count(), &mut evidence);
        }
        for named in &wording.named {
            let is_number = named.list == ValueKind::Number;
            // Words that name values of several lists are used if any of them is.
            let token = &wording.hypotheses[named.hypothesis][named.position];
            let is_used = |(_, value): &(Name, Name)| token.values.iter().any(|(_, named)| named == value);
            if !(is_number && named.value == "1"
                || shapes.is_only_a_word(token, &parts)
                || parts.iter().flat_map(Part::slots).any(is_used))
            {
                evidence[if is_number { Cue::UnusedNumbers } else { Cue::Unused }] += named.share;
            }
        }
        Draft { parts, evidence }
    }

    fn assess_values(&self, part: &Part, namesakes: usize, evidence: &mut Evidence) {
        let (shapes, wording) = (&self.model.shapes, self.clues.wording);
        let Some(set) = shapes.sets.get(&part.name) else { return };
        for &position in &set.roles {
            let role = &shapes.roles[position];
            let Some(value) = part.value(&role.slot) else {
                evidence[Cue::Missing] += f32::from(role.count == set.count);
                continue;
            };
            // Several values of one role share its probability.
            let fit = (self.fit(position, value) + (namesakes as f32).ln()).min(0.0);
            let Some(named) = wording.find(role.list, value) else {
                evidence[Cue::Values] += fit;
                evidence[Cue::Unheard] += 1.0;
                let alike = self
                    .model
                    .values
                    .position(self.choice(position), value)
                    .and_then(|at| self.clues.likeness(self.forms, role.list).get(at));
                evidence[Cue::Resemblance] += alike.map_or(0.0, |[letters, sounds]| (letters + sounds) / 2.0);
                let mut topics = self.setting.iter().flat_map(|setting| &setting.circumstances.topics);
                evidence[Cue::Implied] += f32::from(topics.any(|topic| {
                    topic.value == *value && matches!(topic.source, Source::Latest | Source::PartnerJustSaid)
                }));
                continue;
            };
            let token = &wording.hypotheses[named.hypothesis][named.position];
            evidence[Cue::Values] += if namesakes > 1 { fit.max(-1.0) } else { fit };
            evidence[Cue::Disputed] += 1.0 - named.share;
            evidence[Cue::Repaired] += token.doubt;
            let negated = (role.negated as f32 + 0.05) / (role.count as f32 + 1.0);
            evidence[Cue::Polarity] +=
                if token.negated && named.hypothesis == 0 { negated.ln() } else { (1.0 - negated).ln() };
        }
    }
}
