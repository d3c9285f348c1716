//! From the beginning of a line to whole sentences.

use super::derivation::{Derivation, Found, Task};
use super::parsing::MAX_BYTES;
use super::tokens::{Stands, Token, tokens};
use super::{Discourse, Grammar, LogicalForm, Slot};

/// The most steps that completing one line may take.
const MAX_STEPS: u32 = 3_500;
/// How many steps a sentence that is found counts for, and how many of one search's are weighed.
const STEPS_PER_FOUND: u32 = 10;
const MAX_WEIGHED: usize = 40;
/// How far down the completions to look, and how much further at each try.
const MAX_BUDGET: u32 = 24;
const BUDGET_STEP: usize = 2;
/// How far below the best completion the search goes on. Further down, sentences are only padded.
const MAX_SPREAD: u32 = 2;
/// What a completion costs for each better one that says the same of something else.
const REPEATED: u32 = 2;

/// A whole sentence that begins as the player's line does.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// What was typed, letter for letter, and the rest.
    pub text: String,
    /// What it means.
    pub form: LogicalForm,
    /// How far it is from the plainest sentence about what was just mentioned.
    pub cost: u32,
}

impl Grammar {
    /// Up to `limit` sentences that begin with `typed`, that are sure to parse, and that can be answered or believed.
    pub fn complete(&self, typed: &str, discourse: &Discourse, limit: usize) -> Vec<Completion> {
        if typed.len() > MAX_BYTES || typed.trim_end().ends_with(['.', '?', '!']) {
            return Vec::new();
        }
        let (before, begun) = typed.split_at(typed.trim_end_matches(|it: char| it.is_ascii_alphabetic()).len());
        let mut steps_left = MAX_STEPS;
        let mut found = Vec::new();
        if !begun.is_empty() && !before.ends_with(['\'', '’']) {
            let mut tokens = tokens(&self.lexicon, before);
            tokens.push(Token::new(&self.lexicon, begun.to_lowercase().into(), Stands::Begun));
            found = self.continuations(&tokens, discourse, limit, &mut steps_left);
            found
                .iter_mut()
                .for_each(|it| it.text = format!("{typed}{}", it.text.get(begun.len()..).unwrap_or_default()));
        }
        if found.is_empty() {
            found = self.continuations(&tokens(&self.lexicon, typed), discourse, limit, &mut steps_left);
            for Completion { text, .. } in &mut found {
                let is_open = typed.is_empty() || typed.ends_with(char::is_whitespace);
                *text = match (is_open, text.starts_with(['?', '.', ','])) {
                    _ if typed.is_empty() => super::generation::capitalised(text),
                    (false, false) => format!("{typed} {text}"),
                    _ => format!("{typed}{text}"),
                };
            }
        }
        let mut offered = Vec::new();
        for completion in varied(found) {
            // Words can run together or apart when they are read afresh, so the promise is checked.
            let readings = || self.parse_exactly(&completion.text, discourse);
            let means_it =
                |forms: &[LogicalForm]| matches!(forms, [only] if self.gist(only) == self.gist(&completion.form));
            if offered.len() < limit && readings().first().is_some_and(|reading| means_it(&reading.forms)) {
                offered.push(completion);
            }
        }
        offered
    }

    /// What can follow the tokens, searching further down until there is enough to choose from.
    fn continuations(
        &self,
        tokens: &[Token],
        discourse: &Discourse,
        limit: usize,
        steps_left: &mut u32,
    ) -> Vec<Completion> {
        let mut best: Vec<(LogicalForm, Completion)> = Vec::new();
        for budget in (0..=MAX_BUDGET).step_by(BUDGET_STEP) {
            let mut derivation = Derivation::new(self, discourse, tokens, Task::Complete, *steps_left);
            derivation.budget = budget;
            derivation.run();
            *steps_left = derivation.steps_left.saturating_sub(STEPS_PER_FOUND * derivation.found.len() as u32);
            derivation.found.retain(|found| found.end.cost + BUDGET_STEP as u32 > budget);
            derivation.found.sort_by_key(|found| found.end.cost);
            for found @ Found { form, end, .. } in derivation.found.iter().take(MAX_WEIGHED) {
                let gist = self.gist(form);
                if best.len() < 3 * limit && best.iter().all(|(known, _)| *known != gist) && self.is_useful(form) {
                    best.push((gist, Completion { text: self.written_out(found), form: form.clone(), cost: end.cost }));
                }
            }
            let is_far = best.first().is_some_and(|(_, first)| budget >= first.cost + MAX_SPREAD);
            if best.len() >= 2 * limit || is_far || *steps_left == 0 || !derivation.is_cut_short {
                break;
            }
        }
        best.into_iter().map(|(_, completion)| completion).collect()
    }
}

/// Best first, but with less room for one question about many things.
fn varied(mut completions: Vec<Completion>) -> Vec<Completion> {
    let mut seen = Vec::new();
    for completion in &mut completions {
        let pattern = completion.form.only(&[Slot::Verb, Slot::Is, Slot::Most, Slot::More]);
        completion.cost += REPEATED * seen.iter().filter(|it| **it == pattern).count() as u32;
        seen.push(pattern);
    }
    completions.sort_by_key(|completion| completion.cost);
    completions
}
