//! Which slot values do these words resemble?

use super::keys::{Key, best};
use super::sentence::{Spelling, Token};
use super::spelling::{LONGEST_WORD, grams, likeness, sound};
use crate::corpus::{ValueKind, is_negation, words};
use crate::moves::Name;
use crate::scenario::Slots;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// How alike misheard words must be to a value: alone, and beside a word or two of the value that were heard right.
const ALONE: f32 = 0.72;
const ANCHORED: f32 = 0.4;
const WELL_ANCHORED: f32 = 0.3;

/// Words of so few letters are one slip from many others, so they must sound the same as well.
const SHORT: usize = 4;
const ALONE_AND_SHORT: f32 = 0.75 + f32::EPSILON;

/// How many forms are compared closely with the words around each unknown one.
const SHORTLIST: usize = 16;

/// The most unknown words in one sentence that are looked into.
const MAX_SUSPECTS: usize = 6;

/// One way to say one value.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Form {
    list: usize,
    position: usize,
    value: Name,
    words: Vec<Name>,
    /// How many grams of letters and of sounds it has.
    grams: [f32; 2],
}

/// Every way to say every listed value, indexed by its letters and sounds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Forms {
    forms: Vec<Form>,
    by_gram: FxHashMap<Key, Vec<u32>>,
    list_sizes: Vec<usize>,
    /// The words of all forms, and their sounds.
    words: FxHashMap<Name, Name>,
}

/// Tokens that may be a misheard form.
struct Guess<'a> {
    tokens: std::ops::Range<usize>,
    form: &'a Form,
    likeness: f32,
    /// Letters accounted for, less those that exact values inside it accounted for already.
    gain: f32,
}

/// A word's grams, each with its kind: 0 for letters, 1 for sounds.
fn both_grams<'a>(word: &'a str, sound: &'a str) -> impl Iterator<Item = (usize, Key)> {
    grams::<3>(word).map(|gram| (0, gram)).chain(grams::<2>(sound).map(|gram| (1, gram)))
}

impl Forms {
    pub fn new(slots: &Slots) -> Self {
        let mut all = Self::default();
        for (list, listed) in slots.lists().iter().enumerate() {
            all.list_sizes.push(listed.values.len());
            for (position, (value, others)) in listed.values.iter().enumerate() {
                for said in others.iter().map(String::as_str).chain([value.as_str()]) {
                    let mut form = Form {
                        list,
                        position,
                        value: value.clone(),
                        words: words(said).into_iter().map(|word| word.text).collect(),
                        grams: [0.0; 2],
                    };
                    for word in &form.words {
                        for (kind, gram) in both_grams(word, &sound(word)) {
                            form.grams[kind] += 1.0;
                            all.by_gram.entry(gram).or_default().push(all.forms.len() as u32);
                        }
                    }
                    all.words.extend(form.words.iter().map(|word| (word.clone(), sound(word))));
                    all.forms.push(form);
                }
            }
        }
        all
    }

    /// How the first word of a value sounds.
    pub fn sound(&self, text: &str) -> Name {
        text.split(' ').next().and_then(|word| self.words.get(word)).cloned().unwrap_or_default()
    }

    /// For each form, the share of its letters and of its sounds that these words have.
    fn overlap<'a>(&self, words: impl Iterator<Item = (&'a str, &'a str, f32)>) -> Vec<[f32; 2]> {
        let mut found = Vec::with_capacity(128);
        for (word, sound, weight) in words {
            found.extend(both_grams(word, sound).map(|(kind, gram)| (gram, kind, weight)));
        }
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
        found.dedup_by_key(|(gram, ..)| *gram);
        let mut shares = vec![[0.0; 2]; self.forms.len()];
        for (gram, kind, weight) in found {
            self.by_gram.get(&gram).into_iter().flatten().for_each(|&form| shares[form as usize][kind] += weight);
        }
        for (share, form) in shares.iter_mut().zip(&self.forms) {
            // The extra gram stops very short forms from resembling everything.
            *share = [0, 1].map(|kind| share[kind] / (form.grams[kind] + 1.0));
        }
        shares
    }

    /// By list and value: how much of its letters and of its sounds the words have.
    pub fn resemblance(&self, tokens: &[(&Token, f32)]) -> Vec<Vec<[f32; 2]>> {
        // One value may be heard for another, though less readily than ordinary words are.
        let weight = |token: &Token, share: f32| share.sqrt().sqrt() * if token.values.is_empty() { 1.0 } else { 0.8 };
        let words = tokens.iter().flat_map(|&(token, share)| {
            token.text.split(' ').map(move |word| (word, token.sound.as_str(), weight(token, share)))
        });
        let shares = self.overlap(words);
        let mut lists: Vec<_> = self.list_sizes.iter().map(|&size| vec![[0.0_f32; 2]; size]).collect();
        for (share, form) in shares.into_iter().zip(&self.forms) {
            let most = &mut lists[form.list][form.position];
            *most = [0, 1].map(|kind| most[kind].max(share[kind]));
        }
        lists
    }

    /// The sentence with misheard values put right, if it seems to have any. Only unknown words are suspected.
    pub fn repair(&self, tokens: &[Token]) -> Option<Vec<Token>> {
        let is_suspect = |token: &Token| {
            token.spelling == Spelling::Unknown || token.spelling == Spelling::Slip && token.text.len() > 3
        };
        let suspects = (0..tokens.len()).filter(|&at| is_suspect(&tokens[at]) && !self.forms.is_empty());
        let mut guesses: Vec<_> = suspects.take(MAX_SUSPECTS).filter_map(|at| self.guess(tokens, at)).collect();
        guesses.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let mut kept: Vec<Guess> = Vec::new();
        for guess in guesses {
            if kept.iter().all(|other| other.tokens.end <= guess.tokens.start || guess.tokens.end <= other.tokens.start)
            {
                kept.push(guess);
            }
        }
        kept.sort_by_key(|guess| std::cmp::Reverse(guess.tokens.start));
        let mut repaired = (!kept.is_empty()).then(|| tokens.to_vec())?;
        for Guess { tokens: range, form, likeness, .. } in kept {
            let said =
                Token::naming(form.words.join(" ").into(), vec![(ValueKind::List(form.list), form.value.clone())]);
            let after_pause = tokens[range.start].after_pause;
            repaired.splice(range, [Token { after_pause, doubt: (1.0 - likeness).max(0.05), ..said }]);
        }
        Some(repaired)
    }

    fn guess(&self, tokens: &[Token], suspect: usize) -> Option<Guess<'_>> {
        let around = suspect.saturating_sub(4)..tokens.len().min(suspect + 4);
        let words = |at: usize| {
            let weight = if at == suspect { 1.0 } else { 0.6 };
            tokens[at].text.split(' ').map(move |word| (word, tokens[at].sound.as_str(), weight))
        };
        let own = self.overlap(words(suspect));
        let shared = self.overlap(around.clone().flat_map(words));
        // Long forms go first among those that are wholly there, because they contain the short ones.
        let promise = |((own, shared), form): ((&[f32; 2], &[f32; 2]), &Form)| {
            if own[0] + own[1] > 0.0 { own[0] + own[1] / 2.0 + shared[0] * (1.0 + form.grams[0] / 8.0) } else { 0.0 }
        };
        let promises: Vec<f32> = own.iter().zip(&shared).zip(&self.forms).map(promise).collect();
        let alone: Vec<f32> = own.iter().map(|[letters, sounds]| letters + sounds).collect();
        let shortlist = best(&promises, SHORTLIST).into_iter().chain(best(&alone, SHORTLIST / 2));
        let shortlist = shortlist.filter(|&form| promises[form] > 0.35);
        let spans: Vec<_> = (around.start..=suspect)
            .flat_map(|start| (suspect + 1..=around.end).map(move |end| start..end))
            .filter(|span| tokens[span.clone()].iter().skip(1).all(|token| !token.after_pause))
            .map(|span| (tokens[span.clone()].iter().flat_map(|token| token.text.split(' ')).collect::<Vec<_>>(), span))
            .collect();
        let pairs = shortlist.flat_map(|form| spans.iter().map(move |span| (&self.forms[form], span)));
        let guesses = pairs.filter_map(|(form, (said, span))| {
            let (likeness, letters) = compare(said, &tokens[span.clone()], form)?;
            // A word of one value, spelt right, is not a slip for another value.
            if matches!(said[..], [word] if self.words.contains_key(word)) {
                return None;
            }
            let exact =
                tokens[span.clone()].iter().filter(|token| !token.values.is_empty()).map(|token| token.text.len());
            let gain = letters - 0.5 * exact.sum::<usize>() as f32;
            (gain > 0.0).then(|| Guess { tokens: span.clone(), form, likeness, gain })
        });
        guesses.max_by(|a, b| a.gain.total_cmp(&b.gain))
    }
}

/// How alike the words are to the form and how many letters that accounts for, if they could be it.
fn compare(said: &[&str], tokens: &[Token], form: &Form) -> Option<(f32, f32)> {
    let same = |(a, b): &(&&str, &Name)| **a == *b;
    let before = said.iter().zip(&form.words).take_while(same).count();
    let after = said[before..].iter().rev().zip(form.words[before..].iter().rev()).take_while(same).count();
    let (heard, meant) = (&said[before..said.len() - after], &form.words[before..form.words.len() - after]);
    let lengths = [heard.iter().map(|word| word.len()).sum::<usize>(), meant.iter().map(|word| word.len()).sum()];
    let (shorter, longer) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
    if shorter == 0 || heard.len() > meant.len() + 2 || longer - shorter > 3 || longer > LONGEST_WORD {
        return None;
    }
    // A number or a negation is never taken for anything else.
    let is_number = |word: &str| tokens.iter().any(|token| token.text == word && token.is_number());
    if heard.iter().any(|word| is_negation(word) || is_number(word)) {
        return None;
    }
    let (heard, meant) = (heard.concat(), meant.concat());
    let singular = heard
        .strip_suffix('s')
        .filter(|_| meant.len() > SHORT)
        .map_or(0.0, |singular| likeness(singular, &meant) - 0.03);
    let alike = likeness(&heard, &meant).max(singular);
    // A number is as telling as a word, however few its digits.
    let letters = |word: &Name| if word.starts_with(char::is_numeric) { SHORT + 1 } else { word.len() };
    let anchor: usize = form.words[..before].iter().chain(&form.words[form.words.len() - after..]).map(letters).sum();
    let needed = if anchor > 2 * SHORT {
        WELL_ANCHORED
    } else if anchor >= 3 {
        ANCHORED
    } else if longer > SHORT {
        ALONE
    } else {
        ALONE_AND_SHORT
    };
    let errors = (1.0 - alike) * longer as f32;
    (alike >= needed).then(|| (1.0 - errors / (anchor + longer) as f32, (anchor + shorter) as f32 - 1.5 * errors))
}
