//! The words that are generated where the author gave none.

use super::Discourse;
use crate::tasks::library::{Act, ClassId, Kind, RecipeId, Topic};
use crate::tasks::value::{Actor, DECLARED, Task};
use std::ops::Range;
use std::sync::Arc;

impl Discourse {
    /// Fills in a pattern, whose words are those that `@word` can replace, and in which each `_` takes one of `parts`.
    fn compose(&self, pattern: &str, parts: &[&str]) -> String {
        let mut parts = parts.iter();
        let words = pattern
            .split(' ')
            .map(|it| if it == "_" { parts.next().copied().unwrap_or("") } else { self.library.properties.word(it) });
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn phrase(&mut self, task: &Task, depth: usize) -> String {
        let library = Arc::clone(&self.library);
        let class = &library[task.class];
        let act = match class.kind {
            Kind::Utterance(act) => act,
            Kind::Any => return self.compose("do something", &[]),
            Kind::Action | Kind::Goal => {
                let verb = if class.is_primitive() { "execute _ _ _" } else { "achieve _ _ _" };
                let slots = [("on _", class.inputs()), ("producing _", class.outputs())];
                let [inputs, outputs] = slots.map(|(pattern, slots)| self.list(pattern, task, slots, depth));
                return self.compose(verb, &[&class.id, &inputs, &outputs]);
            }
        };
        let subject = match self.subject(task).cloned().zip(depth.checked_sub(1)) {
            Some((subject, depth)) => self.untranslated(&subject, depth).text,
            None => self.compose("do something", &[]),
        };
        match act {
            Act::Say | Act::Ok => self.compose("ok", &[]),
            Act::Accept => self.compose("yes", &[]),
            Act::Reject => self.refusal(task),
            Act::Mention => self.compose("mention _", &[&subject]),
            Act::Propose(topic) => self.proposal(topic, task, &subject, depth),
            Act::Ask(topic) => self.question(topic, task, &subject) + "?",
        }
    }

    /// Some slots, up to the last that has a value.
    fn list(&mut self, pattern: &str, task: &Task, slots: Range<usize>, depth: usize) -> String {
        let Some(last) = slots.clone().rfind(|slot| task.slots[*slot].is_defined()) else { return String::new() };
        let phrases: Vec<_> = (slots.start..=last).map(|slot| self.slot_phrase(task, slot, depth)).collect();
        self.compose(pattern, &[&phrases.join(&format!(" {} ", self.compose("and", &[])))])
    }

    /// A slot's value, or what sort of thing it will be.
    pub(super) fn slot_phrase(&mut self, task: &Task, slot: usize, depth: usize) -> String {
        let Some(value) = task.slots.get(slot) else { return String::new() };
        if let Some(inner) = self.task_in(value).cloned() {
            return depth.checked_sub(1).map(|depth| self.untranslated(&inner, depth).text).unwrap_or_default();
        }
        if value.is_defined() {
            return self.text_of(value, task.class);
        }
        let is_answer = self.act(task) == Some(Act::Propose(Topic::What)) && slot == DECLARED + 2;
        let asked = self.subject(task).zip(self.slot_in_question(task)).filter(|_| is_answer);
        let (class, slot) = asked.map_or((task.class, slot), |(subject, slot)| (subject.class, slot));
        self.slot_property(class, slot, "indefinite").unwrap_or_else(|| {
            match &self.library[class].slots[slot].type_name {
                Some(name) => {
                    let mut letters = name.chars();
                    let name: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
                    self.compose("a _", &[&name])
                }
                None => self.compose("avalue", &[]),
            }
        })
    }

    fn slot_property(&self, class: ClassId, slot: usize, property: &str) -> Option<String> {
        let class = &self.library[class];
        self.library.properties.text(&format!("{}.{}", class.id, class.slots[slot].name), property).map(str::to_owned)
    }

    /// The name of the slot or the variable that an utterance speaks of.
    fn unknown(&self, utterance: &Task) -> String {
        match (self.subject(utterance).zip(self.slot_in_question(utterance)), utterance.argument(0).as_text()) {
            (Some((subject, slot)), _) => self.slot_property(subject.class, slot, "definite").unwrap_or_else(|| {
                let class = &self.library[subject.class];
                self.compose("the _ _", &[&class.id, &class.slots[slot].name])
            }),
            (None, Some(variable)) => self.compose("the _", &[variable]),
            (None, None) => self.compose("avalue", &[]),
        }
    }

    pub fn recipe_phrase(&self, recipe: RecipeId) -> String {
        let id = &self.library[recipe].id;
        self.library.properties.text(id, "format").map_or_else(|| self.compose("by _", &[id]), str::to_owned)
    }

    /// Who is to do an utterance's subject, as its speaker sees it.
    fn doer(&self, utterance: &Task) -> Doer {
        match self.subject(utterance).filter(|subject| self.library[subject.class].is_primitive()).map(Task::actor) {
            None => Doer::Both,
            Some(None) => Doer::Either,
            Some(actor) if actor == utterance.actor().or(Some(Actor::User)) => Doer::Speaker,
            Some(_) => Doer::Hearer,
        }
    }

    fn proposal(&mut self, topic: Topic, task: &Task, subject: &str, depth: usize) -> String {
        let pattern = match (topic, self.doer(task)) {
            (Topic::Should | Topic::Repeat, Doer::Speaker) => "im goingto _",
            (Topic::Should | Topic::Repeat, Doer::Hearer) => "please _",
            (Topic::Should | Topic::Repeat, Doer::Either) => "someone should _",
            (Topic::Should | Topic::Repeat, Doer::Both) => "lets _",
            (Topic::ShouldNot, Doer::Speaker) => "im not goingto _",
            (Topic::ShouldNot, Doer::Hearer) => "please do not _",
            (Topic::ShouldNot, _) => "lets not _",
            (Topic::Stop, _) => "stop _",
            (Topic::Done, _) => "_ done",
            (Topic::Succeeded, _) => "_ succeeded",
            (Topic::Failed, _) => "_ failed",
            (Topic::Who, _) => match task.argument(1).as_actor() {
                None => "propose who should _",
                doer if doer == task.actor() => "i should _",
                _ => "you should _",
            },
            (Topic::How, _) => match self.recipe_in_question(task) {
                Some(recipe) => return self.compose("lets _ _", &[subject, &self.recipe_phrase(recipe)]),
                None => "lets _ somehow",
            },
            (Topic::What | Topic::Global, _) if task.argument(2).is_defined() => {
                let value = self.slot_phrase(task, DECLARED + 2, depth);
                return self.compose("_ is _", &[&self.unknown(task), &value]);
            }
            (Topic::What | Topic::Global, _) => return self.compose("propose _", &[&self.unknown(task)]),
        };
        self.again_if(topic, self.compose(pattern, &[subject]))
    }

    fn question(&self, topic: Topic, task: &Task, subject: &str) -> String {
        let pattern = match (topic, self.doer(task)) {
            (Topic::What | Topic::Global, _) => return self.compose("what _", &[&self.unknown(task)]),
            (Topic::How, _) => match self.recipe_in_question(task) {
                Some(recipe) => return self.compose("shallwe _ _", &[subject, &self.recipe_phrase(recipe)]),
                None => "how shallwe _",
            },
            (Topic::Who, _) => "who should _",
            (_, Doer::Speaker) => "should i _",
            (_, Doer::Hearer) => "are you goingto _",
            (_, Doer::Either) => "should someone _",
            (_, Doer::Both) => "should we _",
        };
        self.again_if(topic, self.compose(pattern, &[subject]))
    }

    fn again_if(&self, topic: Topic, words: String) -> String {
        if topic == Topic::Repeat { self.compose("_ again", &[&words]) } else { words }
    }

    fn refusal(&self, task: &Task) -> String {
        let is_about_input = |it: &&Task| self.act(it) == Some(Act::Propose(Topic::What));
        let withheld =
            self.subject(task).filter(is_about_input).and_then(|it| Some((it.argument(1), self.subject(it)?)));
        let Some((slot, goal)) = withheld else { return self.compose("no", &[]) };
        let slot = slot.as_text().map_or("any more values", |slot| slot);
        self.compose("i don't want to specify _ for _", &[slot, &self.library[goal.class].id])
    }
}

#[derive(Clone, Copy)]
enum Doer {
    Speaker,
    Hearer,
    Either,
    Both,
}
