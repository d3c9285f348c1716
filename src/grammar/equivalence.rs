//! When two forms say the same, and when a form says the same as one of the corpus's meanings.

use super::lexicon::Class;
use super::written::{Equivalents, Text};
use super::{Grammar, LogicalForm, Mood, Quantifier, Slot};
use crate::moves::{Meaning, Name, Part};
use crate::world::RuleReader;

/// How many of a slot's values are tried in a sentence before it is given up.
const VALUES_TRIED: usize = 24;
/// The number that is tried. It has a plural, and an author is unlikely to write it.
const NUMBER_TRIED: &str = "37";

/// A meaning of the corpus's, with `{slot}` for its values here and in its forms.
#[derive(Debug)]
pub(super) struct Equivalent {
    part: Part,
    /// The forms that say the same, each with its gist.
    same: Vec<(LogicalForm, LogicalForm)>,
    /// The questions that the knowledge base answers in place of the corpus.
    asks: Vec<LogicalForm>,
}

fn blank(value: &str) -> Option<&str> {
    value.strip_prefix('{')?.strip_suffix('}')
}

impl Grammar {
    /// A form less the differences that no answer depends on. It may be no form that the grammar can say.
    pub fn gist(&self, form: &LogicalForm) -> LogicalForm {
        use Slot::*;
        let lexicon = &self.lexicon;
        let verb = form.get(Verb).and_then(|verb| lexicon.id(Class::Verb, verb));
        let definition = lexicon.get(verb).map(|verb| &verb.definition);
        let is_timeless = definition.is_some_and(|it| it.always.is_some() || form.mood == Mood::Ask && !it.is_hearsay)
            || definition.is_none() && form.mood == Mood::Ask;
        let is_open =
            matches!(form.quantifier(Subject), Some(Quantifier::Which | Quantifier::Any | Quantifier::HowMany));
        let is_having = is_open && verb.is_some() && verb == lexicon.with && form.quantifier(Object).is_none();
        let is_measuring =
            verb == lexicon.measure && form.compares() && form.quantifier(Subject) != Some(Quantifier::The);
        let is_negated = form.has(Negated);
        let slots = form.slots().iter().filter_map(|(slot, value)| match slot {
            Tense | Aspect if is_timeless => None,
            Modal
                if is_timeless
                    && (value == "would" || value == "may" || definition.is_some_and(|it| it.always.is_some())) =>
            {
                None
            }
            Reply | Each => None,
            Subject if is_open && value == Quantifier::Any.word() => Some((Subject, Quantifier::Which.word().into())),
            Kind if is_open && lexicon.get(lexicon.usual).is_some_and(|noun| noun.name == *value) => None,
            Verb if is_having || is_measuring => None,
            Negated | Either if is_having && is_negated => None,
            Object if is_having => Some((if is_negated { Without } else { With }, value.clone())),
            Is | Adjective if is_open && !(is_negated && *slot == Is) => {
                match lexicon.find(Class::Adjective, value).map(|it| it.definition.without.as_slice()) {
                    Some([only]) => Some((Without, only.clone())),
                    _ => Some((Adjective, value.clone())),
                }
            }
            _ => Some((*slot, value.clone())),
        });
        LogicalForm::new(form.mood, slots)
    }

    /// What some clauses mean as a move: corpus meanings where the scenario says that they are the same.
    pub fn meaning(&self, forms: &[LogicalForm]) -> Option<Meaning> {
        let parts = forms.iter().flat_map(|form| {
            let conjuncts = form.conjuncts();
            let known: Vec<_> = conjuncts.iter().map(|form| self.equivalent(form)).collect();
            // One question is answered as one, unless the corpus answers every piece of it.
            if form.mood == Mood::Ask
                && known.len() > 1
                && !known.iter().all(|it| it.as_ref().is_some_and(|(it, _)| it.asks.is_empty()))
            {
                return vec![form.to_part()];
            }
            conjuncts
                .iter()
                .zip(known)
                .map(|(form, known)| known.map_or_else(|| form.to_part(), |(_, part)| part))
                .collect()
        });
        Meaning::new(parts.collect::<indexmap::IndexSet<_>>().into_iter().collect())
    }

    pub(super) fn equivalent(&self, form: &LogicalForm) -> Option<(&Equivalent, Part)> {
        let gist = self.gist(form);
        let filled = |equivalent: &Equivalent, pattern: &LogicalForm| {
            let pairs = pattern.slots().iter().zip(gist.slots());
            let is_alike = pattern.mood == gist.mood
                && pattern.slots().len() == gist.slots().len()
                && pairs.clone().all(|((slot, wanted), (its_slot, value))| {
                    slot == its_slot && blank(wanted).map_or(wanted == value, |slot| self.can_fill(slot, value))
                });
            let value_of = |wanted: &Name| {
                pairs.clone().find(|((_, it), _)| it == wanted && blank(it).is_some()).map(|(_, (_, it))| it.clone())
            };
            let slots = equivalent
                .part
                .slots()
                .iter()
                .map(|(slot, value)| (slot.clone(), value_of(value).unwrap_or_else(|| value.clone())));
            is_alike.then(|| Part::new(equivalent.part.name.clone(), slots))
        };
        self.equivalents.iter().find_map(|it| Some((it, it.same.iter().find_map(|(_, pattern)| filled(it, pattern))?)))
    }

    fn can_fill(&self, slot: &str, value: &str) -> bool {
        self.slots.list(slot).map_or(value.parse::<f32>().is_ok(), |list| list.values.contains_key(value))
    }

    /// The scenario's entry for a part, if it has one with just these slots.
    fn entry(&self, part: &Part) -> Option<&Equivalent> {
        let fits = |((slot, wanted), (its_slot, value)): (&(Name, Name), &(Name, Name))| {
            slot == its_slot && (wanted == value || blank(wanted).is_some())
        };
        let has_these_slots =
            |it: &Part| it.slots().len() == part.slots().len() && it.slots().iter().zip(part.slots()).all(fits);
        self.equivalents.iter().find(|it| it.part.name == part.name && has_these_slots(&it.part))
    }

    /// The logical form of a part: the one that it spells out, or the first that the scenario says is the same.
    pub fn form_of(&self, part: &Part) -> Option<LogicalForm> {
        LogicalForm::from_part(part).or_else(|| Some(filled_from(&self.entry(part)?.same.first()?.0, part)))
    }

    /// The same, but as `words` put it if they are the player's for the part. One meaning may serve for both
    /// "is it dry?" and "is it wet?", to which the same fact is a yes and a no.
    pub fn form_as_said(&self, part: &Part, words: Option<&str>) -> Option<LogicalForm> {
        let usual = self.form_of(part)?;
        if LogicalForm::from_part(part).is_some() || part.slots().is_empty() {
            return Some(usual);
        }
        let readings = self.parse_exactly(words.unwrap_or_default(), &self.after(&usual, &self.discourse(&[])));
        let mut forms = readings.into_iter().flat_map(|reading| reading.forms);
        forms.find(|form| self.equivalent(form).is_some_and(|(_, it)| it == *part)).or(Some(usual))
    }

    /// The questions that a part of the player's, said in `words`, puts to a knowledge base. None if the corpus answers it.
    pub fn questions(&self, part: &Part, words: Option<&str>) -> Vec<LogicalForm> {
        match (LogicalForm::from_part(part), self.entry(part).map(|it| it.asks.as_slice())) {
            (Some(form), _) => Vec::from_iter(matches!(form.mood, Mood::Ask | Mood::Recall).then_some(form)),
            (None, Some([_])) => Vec::from_iter(self.form_as_said(part, words)),
            (None, asks) => asks.unwrap_or_default().iter().map(|form| filled_from(form, part)).collect(),
        }
    }

    /// The names of the corpus's meanings that the scenario has said anything of, each with its line.
    pub fn corpus_meanings(&self) -> impl Iterator<Item = (&Name, usize)> {
        self.equivalents.iter().zip(&self.equivalent_lines).map(|(it, line)| (&it.part.name, *line))
    }

    /// Reads one entry under `[meanings]`.
    pub(super) fn add_equivalent(&mut self, meaning: &Text, written: &Equivalents, reader: &mut RuleReader) {
        let offset = meaning.span().start;
        let part: Part = match meaning.get_ref().parse() {
            Ok(part) => part,
            Err(error) => return reader.error(offset, error, "write it like `name(slot={slot})`"),
        };
        let mut patterns = |sentences: &[Text]| {
            let patterns = sentences.iter().filter_map(|sentence| {
                let pattern = self.pattern(sentence.get_ref(), &part);
                if pattern.is_none() {
                    let fix = "say it in one plain clause with each of the meaning's {slots}, or add its words";
                    reader.error(
                        sentence.span().start,
                        format!("the grammar cannot read \"{}\"", sentence.get_ref()),
                        fix,
                    );
                }
                pattern
            });
            patterns.collect::<Vec<_>>()
        };
        let (asks, mut same) = (patterns(&written.asks), patterns(&written.same));
        if let [only] = asks.as_slice() {
            same.insert(0, only.clone());
        }
        self.equivalent_lines.push(reader.line(offset));
        self.equivalents.push(Equivalent { part, same, asks: asks.into_iter().map(|(form, _)| form).collect() });
    }

    /// The form and gist of a sentence with blanks, found by reading it with values in them.
    fn pattern(&self, sentence: &str, part: &Part) -> Option<(LogicalForm, LogicalForm)> {
        let (discourse, blanks) =
            (self.discourse(&[]), part.slots().iter().filter_map(|(_, value)| Some((value, blank(value)?))));
        (0..VALUES_TRIED).find_map(|attempt| {
            let tried = blanks.clone().zip(attempt..).map(|((blank, slot), nth)| match self.slots.list(slot) {
                Some(list) => Some((blank, list.values.get_index(nth % list.values.len().max(1))?.0.as_str())),
                None => Some((blank, NUMBER_TRIED)),
            });
            let tried = tried.collect::<Option<Vec<_>>>()?;
            let text =
                tried.iter().fold(sentence.to_owned(), |text, (blank, value)| text.replace(blank.as_str(), value));
            let [form] = <[_; 1]>::try_from(self.parse_exactly(&text, &discourse).into_iter().next()?.forms).ok()?;
            let blanked = |form: &LogicalForm| {
                let blank_for =
                    |value: &Name| tried.iter().find(|(_, it)| it == value).map_or(value, |it| it.0).clone();
                LogicalForm::new(form.mood, form.slots().iter().map(|(slot, value)| (*slot, blank_for(value))))
            };
            let has_all = tried.iter().all(|(_, value)| form.slots().iter().any(|(_, it)| it == value));
            (has_all && self.unknown_words(&form).next().is_none())
                .then(|| (blanked(&form), blanked(&self.gist(&form))))
        })
    }
}

/// A pattern with a part's values in its blanks.
fn filled_from(pattern: &LogicalForm, part: &Part) -> LogicalForm {
    let fill = |value: &Name| blank(value).and_then(|slot| part.value(slot)).unwrap_or(value).clone();
    LogicalForm::new(pattern.mood, pattern.slots().iter().map(|(slot, value)| (*slot, fill(value))))
}
