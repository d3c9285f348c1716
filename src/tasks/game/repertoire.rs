//! All that the player could come to say: for a speech recogniser's language model, and for the text-only menu.

use super::meanings::GENERATED;
use crate::context::LiveLine;
use crate::moves::Meaning;
use crate::tasks::discourse::{Discourse, Item, Venue, Wording, as_sentence};
use crate::tasks::library::{Act, Kind, TaskLibrary, Topic};
use crate::tasks::template::{Signs, Template};
use crate::tasks::value::{Actor::Agent, Actor::User, Task, Value};
use crate::world::World;
use indexmap::IndexMap;
use std::sync::Arc;

impl TaskLibrary {
    /// The lines that the player could come to say, authored and generated. Scripts see `world` as it begins.
    pub fn repertoire(self: &Arc<Self>, world: &World) -> &[LiveLine] {
        self.repertoire.get_or_init(|| {
            let mut discourse = Discourse::new(Arc::clone(self), Venue::Game, world.anew(), 0);
            discourse.scripts.initialise(&self.setup);
            let mut distinct = IndexMap::<Meaning, LiveLine>::new();
            for line in discourse.every_line().into_iter().filter(|line| !line.text.is_empty()) {
                match distinct.get_mut(&line.meaning) {
                    Some(known) => known.wordings.extend(line.wordings.into_iter().chain([line.text])),
                    None => drop(distinct.insert(line.meaning.clone(), line)),
                }
            }
            distinct.into_values().collect()
        })
    }

    /// Every wording of those lines.
    pub fn sentences(self: &Arc<Self>, world: &World) -> Vec<String> {
        let own = self.repertoire(world).iter().flat_map(|line| line.wordings.iter().chain([&line.text])).cloned();
        // Whose line a translation is for shows only in play.
        let translations = self.properties.translations.values().flat_map(Template::fixed_words);
        let sentences = own.chain(translations).map(|text| as_sentence(text.trim())).filter(|it| !it.is_empty());
        Vec::from_iter(sentences.collect::<std::collections::BTreeSet<_>>())
    }

    /// Whether a name is that of a task, of a line in a dialogue tree, or of a meaning that the models generate.
    pub fn has_name(&self, name: &str) -> bool {
        let mut steps = self.recipes.iter().flat_map(|recipe| &recipe.steps);
        GENERATED.split(' ').any(|it| it == name)
            || self.classes.iter().any(|class| class.id == name)
            || steps.any(|step| step.line.as_ref().is_some_and(|line| line.id.as_deref() == Some(name)))
    }
}

impl Discourse {
    fn every_line(&mut self) -> Vec<LiveLine> {
        let (library, mut lines) = (Arc::clone(&self.library), Vec::new());
        let mut subjects: Vec<_> = library.tops.iter().map(|top| library.instance(*top)).collect();
        for recipe in library.all().flat_map(|class| &library[class].recipes) {
            for (index, step) in library[*recipe].steps.iter().enumerate() {
                let task = library.instance_of_step(*recipe, index);
                match library[step.class].kind {
                    Kind::Utterance(Act::Say) if task.actor() != Some(Agent) && !library[step.class].is_computed() => {
                        let bound = || Template::parse(task.argument(0).as_text()?, Signs::None, &step.place).ok();
                        let template = step.line.as_ref().map(|line| line.text.clone()).or_else(bound);
                        let mut texts = template.iter().flat_map(Template::fixed_words);
                        let wording = Wording {
                            text: texts.next().unwrap_or_default(),
                            others: texts.collect(),
                            ..Wording::default()
                        };
                        lines.push(self.line(task.into(), wording).shown);
                    }
                    Kind::Action | Kind::Goal => subjects.push(task),
                    _ => {}
                }
            }
        }
        let mut utterances: Vec<_> =
            [Act::Accept, Act::Reject, Act::Ok].map(|act| self.utterance(act, User, &[])).into();
        for subject in subjects {
            utterances.extend(self.answers_about(&subject));
            utterances.extend(self.utterances_about(subject));
        }
        for item in utterances.into_iter().map(Item::from) {
            self.begin_move();
            let mut wording = self.wording(&item.task);
            // A value may be given by its name alone.
            let value = Some(item.task.argument(2)).filter(|value| value.is_defined());
            wording.others.extend(value.map(|value| self.text_of(value, item.task.class)));
            lines.push(self.line(item, wording).shown);
        }
        lines
    }

    fn utterances_about(&self, subject: Task) -> Vec<Task> {
        let class = &self.library[subject.class];
        let is_anybodys = class.is_primitive() && subject.actor().is_none();
        let subject = Value::from(subject);
        let plain = [Topic::Should, Topic::ShouldNot, Topic::Stop].map(|topic| (topic, Value::Undefined));
        let recipes = class.recipes.iter().filter(|recipe| !self.library[**recipe].internal);
        let doers = [User, Agent].into_iter().filter(|_| is_anybodys).map(|actor| (Topic::Who, actor.into()));
        let all = plain.into_iter().chain(recipes.map(|recipe| (Topic::How, Value::Recipe(*recipe)))).chain(doers);
        let utterances =
            all.map(|(topic, detail)| self.utterance(Act::Propose(topic), User, &[subject.clone(), detail]));
        utterances.filter(|utterance| self.may_generate(utterance)).collect()
    }

    /// Each value that could be given for each of a task's inputs.
    fn answers_about(&mut self, subject: &Task) -> Vec<Task> {
        let (library, mut answers) = (Arc::clone(&self.library), Vec::new());
        for slot in library[subject.class].inputs().filter(|slot| !subject.slots[*slot].is_defined()) {
            let input = Value::Text(library[subject.class].slots[slot].name.clone());
            for (_, value) in self.values_of_slot(subject.class, slot) {
                answers.push(self.utterance(
                    Act::Propose(Topic::What),
                    User,
                    &[subject.clone().into(), input.clone(), value],
                ));
            }
        }
        answers
    }
}
