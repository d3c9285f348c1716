//! From a logical form to a sentence, and sentences at random.

use super::derivation::{Derivation, Found, Task};
use super::tokens::join;
use super::{Discourse, Grammar, LogicalForm, Mood, Slot};
use crate::corpus::spell_all;
use crate::speech::Sentence;
use indexmap::IndexSet;

/// The most steps for one attempt at saying a form, and at a random sentence.
const MAX_STEPS: u32 = 200_000;
const SAMPLE_STEPS: u32 = 1_000;
/// The most wordings in a sentence that are not the author's first choice.
const MAX_SECOND_CHOICES: u32 = 2;
/// The most things in a list in which each has its article.
const SHORT_LIST: usize = 4;
/// How many sentences the recognisers' language model gets, in how many draws at most, and the weight of each.
/// A line that a log has once weighs 1.
const MODEL_SENTENCES: usize = 600;
const MODEL_DRAWS: usize = 3 * MODEL_SENTENCES;
const MODEL_WEIGHT: f32 = 0.3;
/// How far down the completions they may be.
const MODEL_BUDGET: u32 = 7;

impl Grammar {
    /// A sentence that says a form; `None` if the grammar has none.
    pub fn generate(&self, form: &LogicalForm, speaker: &str, listener: &str) -> Option<String> {
        self.generate_in(form, &Discourse::between(speaker, listener))
    }

    /// The same, as the player says it to the NPC.
    pub fn say(&self, form: &LogicalForm) -> Option<String> {
        self.generate(form, &self.guest, &self.host)
    }

    /// The same for a clause that follows another, whose subject it may call "it" or "they".
    pub fn generate_after(
        &self,
        form: &LogicalForm,
        before: &LogicalForm,
        speaker: &str,
        listener: &str,
    ) -> Option<String> {
        let subjects = before.only(&[Slot::Subject]);
        let is_about_the_same = subjects == form.only(&[Slot::Subject]).in_mood(before.mood);
        let discourse = Discourse::between(speaker, listener);
        self.generate_in(form, &if is_about_the_same { self.after(&subjects, &discourse) } else { discourse })
    }

    fn generate_in(&self, form: &LogicalForm, discourse: &Discourse) -> Option<String> {
        let mut goal = self.lexicon.filled(form);
        goal.sort_by_key(|it| it.lexeme.unwrap_or(usize::MAX));
        let lists =
            [("list_of_subject", Slot::Subject), ("list_of_object", Slot::Object), ("list_of_except", Slot::Except)];
        let long = lists.into_iter().filter(|(_, slot)| form.all(*slot).count() > SHORT_LIST);
        (0..=MAX_SECOND_CHOICES).find_map(|budget| {
            let mut derivation = Derivation::new(self, discourse, &[], Task::Generate(form.mood, &goal), MAX_STEPS);
            derivation.features.extend(long.clone().map(|(feature, _)| (feature, "long")));
            derivation.budget = budget;
            derivation.run();
            derivation.found.first().map(|found| capitalised(&self.written_out(found)))
        })
    }

    /// What a derivation said, with its closing mark.
    pub(super) fn written_out(&self, found: &Found) -> String {
        let text = join(&self.lexicon, &found.said);
        let mark = if matches!(found.form.mood, Mood::Ask | Mood::Recall | Mood::Again) { '?' } else { '.' };
        if text.ends_with('!') { text } else { format!("{text}{mark}") }
    }

    /// A sensible sentence at random, with its form. The greater the `budget`, the more involved it may be: 5 is
    /// plain and 15 is rambling. A draw may come to nothing.
    pub fn sample(
        &self,
        discourse: &Discourse,
        budget: u32,
        random: &mut fastrand::Rng,
    ) -> Option<(String, LogicalForm)> {
        let mut random = random.fork();
        let mut derivation = Derivation::new(self, discourse, &[], Task::Sample(&mut random), SAMPLE_STEPS);
        derivation.budget = budget;
        derivation.run();
        derivation.found.pop().map(|found| (capitalised(&self.written_out(&found)), found.form))
    }

    /// A modest sample of what the player might say, for a recogniser's language model. Numbers are in words.
    pub fn sentences(&self) -> Vec<Sentence> {
        let (discourse, mut random) = (self.discourse(&[]), fastrand::Rng::with_seed(0));
        let drawn = (0..MODEL_DRAWS).filter_map(|_| self.sample(&discourse, MODEL_BUDGET, &mut random));
        let useful = drawn.filter(|(_, form)| self.is_useful(form)).take(MODEL_SENTENCES);
        let texts: IndexSet<_> = useful.map(|(text, _)| spell_all(&text)).collect();
        texts.into_iter().map(|text| Sentence { text, weight: MODEL_WEIGHT }).collect()
    }
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
