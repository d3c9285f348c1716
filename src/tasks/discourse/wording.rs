//! From a task to its words: formats, alternatives and translations.

use super::utterances::plain_text;
use super::{Discourse, Item, Venue};
use crate::moves::Name;
use crate::tasks::library::{Act, ClassId, Topic};
use crate::tasks::script::Code;
use crate::tasks::template::{Piece, Signs, Template};
use crate::tasks::value::{DECLARED, Task, Value};
use smol_str::format_smolstr;
use std::sync::Arc;

/// A move in words.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    pub text: String,
    /// The alternatives that were not picked, and what was translated.
    pub others: Vec<String>,
    /// The authored texts whose next alternative is due once this one has been seen.
    pub seen: Vec<Name>,
    /// The format whose next alternative is due once this one has been said.
    pub said: Option<Name>,
}

/// Words with a capital and a full stop.
pub fn as_sentence(words: &str) -> String {
    capitalised(&with_stop(words))
}

pub fn with_stop(words: &str) -> String {
    format!("{words}{}", if words.is_empty() || words.ends_with(['.', '!', '?', '…']) { "" } else { "." })
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Discourse {
    /// A move's words, translated if it is an utterance. They are not yet a sentence.
    pub fn wording(&mut self, task: &Task) -> Wording {
        let wording = self.untranslated(task, 3);
        if self.act(task).is_some() { self.translated(wording, task) } else { wording }
    }

    /// The words of an item on the menu, and whether they are a value's bare name.
    pub fn menu_wording(&mut self, item: &Item) -> (Wording, bool) {
        let (task, sentence) = (&item.task, self.wording(&item.task));
        let type_name = match self.act(task) {
            Some(Act::Propose(Topic::Global)) => task.argument(1).as_text(),
            Some(Act::Propose(Topic::What)) => (self.subject(task).zip(self.slot_in_question(task)))
                .and_then(|(subject, slot)| self.library[subject.class].slots[slot].type_name.as_ref()),
            _ => return (sentence, false),
        };
        let is_picked = item.site.is_some_and(|site| !self[site].task.argument(2).is_defined());
        if !is_picked || type_name.is_some_and(|name| self.library.properties.flag(name, "menu") == Some(false)) {
            return (sentence, false);
        }
        let text = self.text_of(task.argument(2), task.class);
        let bare = Wording { text, others: [vec![sentence.text], sentence.others].concat(), ..Wording::default() };
        (self.translated(bare, task), true)
    }

    /// The words that the agent will have said, since a translation can depend on the focus that her move sets.
    pub fn wording_in_advance(&mut self, item: &Item) -> Wording {
        if self.library.properties.translations.is_empty() {
            return self.wording(&item.task);
        }
        self.suppose(|this| {
            let matched = item.site.filter(|site| this.are_kin(item.task.class, this[*site].task.class));
            this.interpret(&item.task, item.site, matched);
            this.wording(&item.task)
        })
    }

    pub fn rotate<'a>(&mut self, keys: impl IntoIterator<Item = &'a Name>) {
        keys.into_iter().for_each(|key| *self.rotations.entry(key.clone()).or_default() += 1);
    }

    /// A task as part of a longer sentence. `depth` bounds how far utterances about utterances are followed.
    pub(super) fn untranslated(&mut self, task: &Task, depth: usize) -> Wording {
        let library = Arc::clone(&self.library);
        let mut keys = if library.properties.uses("format") { self.keys(task) } else { Vec::new() }.into_iter();
        if let Some((key, format)) = keys.find_map(|key| Some((Name::new(&key), library.properties.format(&key)?))) {
            return Wording { said: Some(key.clone()), ..self.fill(format, &key, task, depth) };
        }
        if self.act(task) != Some(Act::Say) {
            return Wording { text: self.phrase(task, depth), ..Wording::default() };
        }
        let Some(text) = task.argument(0).as_text() else {
            return Wording { text: "...".into(), ..Wording::default() };
        };
        let place = self.place_of(task);
        let key = task.origin.map_or(text.clone(), |(recipe, step)| format_smolstr!("{}.{step}", library[recipe].id));
        let parsed;
        let template = match library.step_of(task).and_then(|step| step.line.as_ref()) {
            Some(line) => &line.text,
            None => {
                let whole = |piece| Template { alternatives: vec![vec![piece]] };
                parsed = match library[task.class].is_computed() {
                    true => whole(Piece::Script(Code::query(text, &place))),
                    false => {
                        Template::parse(text, Signs::None, &place).unwrap_or(whole(Piece::Words(text.to_string())))
                    }
                };
                &parsed
            }
        };
        Wording { seen: vec![key.clone()], ..self.fill(template, &key, task, depth) }
    }

    fn fill(&mut self, template: &Template, key: &Name, task: &Task, depth: usize) -> Wording {
        let due = self.rotations.get(key).unwrap_or(&0) % template.alternatives.len();
        let mut fill = |pieces: &Vec<Piece>| {
            let words = pieces.iter().map(|piece| match piece {
                Piece::Words(words) => words.clone(),
                Piece::Slot(position) => self.slot_phrase(task, DECLARED + position, depth),
                Piece::Script(code) => {
                    let value = self.evaluate(code, Some(task), None);
                    value.map(|value| self.text_of(&value, task.class)).unwrap_or_default()
                }
            });
            words.collect::<String>()
        };
        let mut others: Vec<_> = template.alternatives.iter().map(&mut fill).collect();
        let text = others.remove(due);
        // A slot whose indefinite form is nothing leaves a gap, which the console shows as the original does.
        let text = if self.venue == Venue::Game { text.split_whitespace().collect::<Vec<_>>().join(" ") } else { text };
        Wording { text, others, ..Wording::default() }
    }

    /// A key is the words with underscores for spaces, alone or after the goals in focus: `[][Goal][Step]_words`.
    fn translated(&mut self, plain: Wording, task: &Task) -> Wording {
        let library = Arc::clone(&self.library);
        let properties = &library.properties;
        if properties.translations.is_empty() && properties.patterns.is_empty() {
            return plain;
        }
        let words = plain.text.replace(' ', "_");
        let since = self.stack.iter().rposition(|focus| focus.is_interruption).unwrap_or(0);
        let goals: String =
            self.stack[since..].iter().map(|focus| format!("[{}]", self.class(focus.plan).id)).collect();
        let answering = self.pending.as_ref().map(|_| format_smolstr!("[]{goals}[Accept]_{words}"));
        let mut keys =
            [Some(Name::new(&words)), answering, Some(format_smolstr!("[]{goals}_{words}"))].into_iter().flatten();
        let matched = || {
            let (pattern, replacement) = properties.patterns.iter().find(|(pattern, _)| pattern.is_match(&words))?;
            let captures = pattern.captures(&words)?;
            let mut text = String::new();
            captures.expand(replacement, &mut text);
            Some((
                Name::new(pattern.as_str()),
                Template::parse(&text.replace('_', " "), Signs::None, &self.place_of(task)).ok()?,
            ))
        };
        let exact = keys.find_map(|key| Some((key.clone(), properties.translations.get(&key)?.clone())));
        let Some((key, template)) = exact.or_else(matched) else { return plain };
        let translation = self.fill(&template, &key, task, 0);
        Wording {
            text: translation.text,
            others: [translation.others, vec![plain.text], plain.others].concat(),
            seen: [plain.seen, vec![key]].concat(),
            said: plain.said,
        }
    }

    /// A value in words. An object's come from its `toString`.
    pub fn text_of(&mut self, value: &Value, class: ClassId) -> String {
        match value {
            Value::Object(_) => {
                let text = self.scripts.apply("String($first)", &[value], &self.library[class].place);
                plain_text(&text).unwrap_or_default()
            }
            Value::Recipe(recipe) => self.library[*recipe].id.to_string(),
            _ => plain_text(value).unwrap_or_else(|| "undefined".into()),
        }
    }
}
