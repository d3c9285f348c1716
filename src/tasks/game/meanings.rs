//! Utterances as a game knows them: a meaning, the words to show, and other words for the same.

use crate::context::LiveLine;
use crate::moves::{Meaning, Name, Part};
use crate::tasks::discourse::{Discourse, Item, Wording, as_sentence};
use crate::tasks::library::{Act, RecipeId, Topic};
use crate::tasks::value::{Actor, DECLARED, Task, Value};

const YES: [&str; 12] = [
    "yes",
    "yes please",
    "yeah",
    "yep",
    "sure",
    "okay",
    "all right",
    "of course",
    "go ahead",
    "let's do it",
    "sounds good",
    "why not",
];
const NO: [&str; 9] = [
    "no",
    "no thanks",
    "no thank you",
    "nope",
    "not now",
    "I'd rather not",
    "better not",
    "no way",
    "I don't think so",
];
const OK: [&str; 7] = ["okay", "ok", "all right", "right", "I see", "go on", "got it"];
const ENOUGH: [&str; 4] = ["never mind", "forget it", "stop", "let's stop"];
/// The names of the meanings that are generated.
pub const GENERATED: &str = "say ok accept reject withhold mention propose stop assign tell done succeeded failed ask_what ask_who ask_how ask_whether";
/// How many words of an authored line name it, when it has no id.
const WORDS_OF_A_NAME: usize = 8;

/// An utterance that one side could make now.
#[derive(Clone, Debug)]
pub struct Line {
    pub item: Item,
    pub wording: Wording,
    pub shown: LiveLine,
}

impl Line {
    pub fn wordings(&self) -> impl Iterator<Item = &str> {
        self.shown.wordings.iter().chain([&self.shown.text]).map(String::as_str)
    }
}

/// The usual ways to say what needs no words of the author's.
fn stock_phrases(act: Act) -> &'static [&'static str] {
    match act {
        Act::Accept => &YES,
        Act::Reject => &NO,
        Act::Ok => &OK,
        Act::Propose(Topic::Stop) => &ENOUGH,
        _ => &[],
    }
}

/// A text's words, without case or punctuation.
pub fn bare_words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"'’".contains(letter));
    words.map(|word| word.replace(['\'', '’'], "").to_lowercase()).filter(|word| !word.is_empty())
}

/// Text that can stand as a slot's value in a meaning.
pub fn as_value(text: &str) -> Option<Name> {
    let text = text.replace(['(', ')', ';', '='], " ");
    let text: String = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(200).collect();
    (!text.is_empty()).then(|| text.into())
}

impl Discourse {
    /// The user's menu, in which no two lines have the same meaning.
    pub fn lines(&mut self) -> Vec<Line> {
        let (mut lines, mut taken) = (Vec::new(), rustc_hash::FxHashMap::default());
        for item in self.menu() {
            let (wording, _) = self.menu_wording(&item);
            let mut line = self.line(item, wording);
            let count = taken.entry(line.shown.meaning.clone()).and_modify(|count| *count += 1).or_insert(1);
            if let ([part], 2..) = (line.shown.meaning.parts(), *count) {
                let slots = part.slots().iter().cloned().chain([("n".into(), count.to_string().into())]);
                line.shown.meaning = Part::new(part.name.clone(), slots).into();
            }
            lines.push(line);
        }
        lines
    }

    pub fn line(&mut self, item: Item, wording: Wording) -> Line {
        let mut wordings = wording.others.clone();
        wordings.extend(self.act(&item.task).map_or(&[][..], stock_phrases).iter().map(|it| it.to_string()));
        wordings.extend(self.paraphrases(&item.task));
        let (meaning, text) = (self.meaning(&item.task), as_sentence(&wording.text));
        Line { shown: LiveLine { meaning, text, wordings, awaited: item.is_awaited() }, item, wording }
    }

    /// Shorter ways to answer: the recipe alone, or another name for the value.
    fn paraphrases(&mut self, task: &Task) -> Vec<String> {
        if let Some(recipe) = self.recipe_in_question(task) {
            return vec![self.recipe_phrase(recipe)];
        }
        let lists = self.library.header.slots.lists().iter();
        match task.argument(2) {
            Value::Text(value) => lists.filter_map(|list| list.values.get(value)).flatten().cloned().collect(),
            Value::Bool(truth) => (if *truth { &YES[..] } else { &NO[..] }).iter().map(|it| it.to_string()).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn meaning(&mut self, task: &Task) -> Meaning {
        let Some(act) = self.act(task) else { return Part::new("ok", []).into() };
        let mut slots = Vec::new();
        let name = match act {
            Act::Say => return self.meaning_of_line(task),
            Act::Ok => "ok",
            Act::Accept => return Part::new("accept", []).into(),
            Act::Reject => match self.subject(task).cloned() {
                Some(it) if self.act(&it) == Some(Act::Propose(Topic::What)) => {
                    return self.part("withhold", &it, slots);
                }
                _ => return Part::new("reject", []).into(),
            },
            Act::Mention => "mention",
            Act::Propose(Topic::Should | Topic::Repeat | Topic::How) => "propose",
            Act::Propose(Topic::ShouldNot) => "reject",
            Act::Propose(Topic::Stop) => "stop",
            Act::Propose(Topic::Who) => {
                slots.extend(task.argument(1).as_actor().map(|actor| ("to".into(), self.name_of(actor).clone())));
                "assign"
            }
            Act::Propose(Topic::What | Topic::Global) => "tell",
            Act::Propose(Topic::Done) => "done",
            Act::Propose(Topic::Succeeded) => "succeeded",
            Act::Propose(Topic::Failed) => "failed",
            Act::Ask(Topic::What | Topic::Global) => "ask_what",
            Act::Ask(Topic::Who) => "ask_who",
            Act::Ask(Topic::How) => "ask_how",
            Act::Ask(_) => "ask_whether",
        };
        self.part(name, task, slots)
    }

    /// A meaning that says which task, recipe, input and value an utterance speaks of.
    fn part(&mut self, name: &str, utterance: &Task, mut slots: Vec<(Name, Name)>) -> Meaning {
        let subject = self.subject(utterance).cloned();
        let asked = utterance.argument(usize::from(subject.is_some())).as_text().cloned();
        slots.extend(asked.iter().filter_map(|input| Some(("input".into(), as_value(input)?))));
        if utterance.argument(2).is_defined() {
            slots
                .extend(as_value(&self.text_of(utterance.argument(2), utterance.class)).map(|it| ("value".into(), it)));
        }
        slots.extend(self.recipe_in_question(utterance).map(|it| ("by".into(), self.library[it].id.clone())));
        if let Some(subject) = subject {
            slots.push(("task".into(), self.library[subject.class].id.clone()));
            for slot in
                self.library[subject.class].inputs().filter(|it| subject.slots[*it].is_defined() && asked.is_none())
            {
                let name = self.library[subject.class].slots[slot].name.clone();
                let value = as_value(&self.text_of(&subject.slots[slot], subject.class));
                slots.extend(value.filter(|_| !["by", "to", "n"].contains(&name.as_str())).map(|value| (name, value)));
            }
        }
        Part::new(name, slots).into()
    }

    /// A line goes by its id, or else by how its first alternative begins.
    fn meaning_of_line(&self, task: &Task) -> Meaning {
        let line = self.library.step_of(task).and_then(|step| step.line.as_ref());
        if let Some(id) = line.and_then(|line| line.id.clone()) {
            return Part::new(id, []).into();
        }
        let bound = || Some(task.argument(0).as_text()?.split('|').next()?.to_owned());
        let text = line.and_then(|line| line.text.fixed_words().next()).or_else(bound).unwrap_or_default();
        let words = bare_words(&text).take(WORDS_OF_A_NAME).collect::<Vec<_>>().join(" ");
        Part::new("say", as_value(&words).map(|words| ("line".into(), words))).into()
    }

    /// The utterance that a meaning stands for though no menu has it: a proposal of any task, or any input's value.
    pub fn utterance_meaning(&mut self, meaning: &Meaning, speaker: Actor) -> Option<Task> {
        let [part] = meaning.parts() else { return None };
        let class =
            self.library.find(part.value("task")?, None).filter(|class| self.library[*class].act().is_none())?;
        let mut subject = self.library.instance(class);
        for (name, word) in part.slots() {
            if let Some(slot) = self.library[class].slot(name).filter(|slot| *slot >= DECLARED) {
                subject.slots[slot] = self.value_of(word, class, slot);
            }
        }
        let is_chosen = |recipe: &&RecipeId| Some(&self.library[**recipe].id) == part.value("by");
        let (topic, details) = match (part.name.as_str(), self.library[class].recipes.iter().find(is_chosen)) {
            ("propose", Some(recipe)) => (Topic::How, vec![Value::Recipe(*recipe)]),
            ("propose", None) if part.value("by").is_none() => (Topic::Should, Vec::new()),
            ("reject", _) => (Topic::ShouldNot, Vec::new()),
            ("stop", _) => (Topic::Stop, Vec::new()),
            ("done", _) => (Topic::Done, Vec::new()),
            ("tell", _) => {
                let input = part.value("input")?;
                let value = self.value_of(part.value("value")?, class, self.library[class].slot(input)?);
                // The question that it answers is about the plan as it stands, with whatever inputs it has.
                let asked = self
                    .working_focus()
                    .into_iter()
                    .flat_map(|it| self.lineage(it))
                    .find(|it| self[*it].task.class == class);
                let about = asked.map_or(subject.into(), Value::Plan);
                return Some(self.utterance(
                    Act::Propose(Topic::What),
                    speaker,
                    &[about, Value::Text(input.clone()), value],
                ));
            }
            _ => return None,
        };
        Some(self.utterance(Act::Propose(topic), speaker, &[vec![subject.into()], details].concat()))
    }
}
