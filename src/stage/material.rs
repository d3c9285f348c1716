//! What a stage is set from.

use crate::corpus::{DialogueLibrary, EventLogIndex};
use crate::drama::StoryScript;
use crate::grammar::Grammar;
use crate::mind::Character;
use crate::rituals::RitualGrammar;
use crate::scenario::{Faults, Header, Sources};
use crate::tasks::TaskLibrary;
use crate::world::Rules;
use std::sync::Arc;

/// The compiled parts of a scenario that following a game needs.
#[derive(Clone, Debug)]
pub struct Material {
    /// The roles and slots.
    pub header: Arc<Header>,
    /// The world's rules.
    pub rules: Arc<Rules>,
    /// The lines.
    pub library: Arc<DialogueLibrary>,
    /// The logs.
    pub index: Arc<EventLogIndex>,
    /// The rest of what the author wrote.
    pub script: Script,
}

/// What an author writes by hand beside the world. It is small, so it is read at each start and never cached.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// `language.toml`.
    pub grammar: Option<Arc<Grammar>>,
    /// `mind.toml`.
    pub character: Option<Arc<Character>>,
    /// `story.toml`.
    pub story: Option<Arc<StoryScript>>,
    /// The models in `tasks/`.
    pub tasks: Option<Arc<TaskLibrary>>,
    /// `rituals.toml`.
    pub rituals: Option<Arc<RitualGrammar>>,
}

impl Script {
    /// Whether a name comes from the task models.
    pub fn is_of_tasks(&self, name: &str) -> bool {
        self.tasks.as_ref().is_some_and(|tasks| tasks.has_name(name))
    }

    /// Reads those of the files that a scenario has, and adds their faults to `faults`.
    pub fn read(sources: &Sources, header: &Header, rules: &Rules, faults: &mut Faults) -> Self {
        Self {
            grammar: Grammar::read(sources, header, rules, faults).map(Arc::new),
            character: Character::read(sources, rules, faults).map(Arc::new),
            story: StoryScript::read(sources, header, rules, faults).map(Arc::new),
            tasks: Some(TaskLibrary::read(sources, header, rules, faults)).filter(|it| !it.is_empty()).map(Arc::new),
            rituals: RitualGrammar::read(sources, header, rules, faults).map(Arc::new),
        }
    }
}
