//! All that the player could come to say, for a speech recogniser's language model.

use super::meanings::stock_phrases;
use crate::tasks::discourse::{Discourse, Venue, as_sentence};
use crate::tasks::library::{Act, ClassId, Kind, TaskLibrary, Topic};
use crate::tasks::template::{Signs, Template};
use crate::tasks::value::{Actor::Agent, Actor::User, Task, Value};
use crate::world::World;
use std::sync::Arc;

impl TaskLibrary {
    /// The wordings that the player could come to say, authored and generated. Scripts see `world` as it begins.
    pub fn sentences(self: &Arc<Self>, world: World) -> Vec<String> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut discourse = Discourse::new(Arc::clone(self), Venue::Game, world, 0);
        discourse.scripts.initialise(&self.setup);
        let stock = [Act::Accept, Act::Reject, Act::Ok, Act::Propose(Topic::Stop)].into_iter().flat_map(stock_phrases);
        let mut texts: Vec<_> = stock.map(|it| it.to_string()).collect();
        let mut utterances: Vec<_> =
            [Act::Accept, Act::Reject, Act::Ok].map(|act| discourse.utterance(act, User, &[])).into();
        let mut subjects: Vec<_> = self.tops.iter().map(|top| self.instance(*top)).collect();
        for recipe in self.all().flat_map(|class| &self[class].recipes) {
            for (index, step) in self[*recipe].steps.iter().enumerate() {
                let task = self.instance_of_step(*recipe, index);
                match self[step.class].kind {
                    Kind::Utterance(Act::Say) if task.actor() != Some(Agent) && !self[step.class].is_computed() => {
                        let bound = || Template::parse(task.argument(0).as_text()?, Signs::None, &step.place).ok();
                        let text = step.line.as_ref().map(|line| line.text.clone()).or_else(bound);
                        texts.extend(text.iter().flat_map(Template::fixed_words));
                    }
                    Kind::Action | Kind::Goal => subjects.push(task),
                    _ => {}
                }
            }
        }
        for subject in subjects {
            texts.extend(discourse.values_in_words(subject.class));
            utterances.extend(discourse.utterances_about(subject));
        }
        for utterance in utterances {
            discourse.begin_move();
            let wording = discourse.wording(&utterance);
            texts.extend(wording.others.into_iter().chain([wording.text]));
        }
        // Whose line a translation is for shows only in play.
        texts.extend(self.properties.translations.values().flat_map(Template::fixed_words));
        let mut sentences: Vec<_> =
            texts.iter().map(|text| as_sentence(text.trim())).filter(|it| !it.is_empty()).collect();
        sentences.sort();
        sentences.dedup();
        sentences
    }
}

impl Discourse {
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

    fn values_in_words(&mut self, class: ClassId) -> Vec<String> {
        let values: Vec<_> = self.library[class].inputs().flat_map(|slot| self.values_of_slot(class, slot)).collect();
        values.iter().map(|(_, value)| self.text_of(value, class)).collect()
    }
}
