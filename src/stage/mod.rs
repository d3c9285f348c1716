//! What has happened so far? One game's world, history and contexts, kept in step.

mod authored;
mod deliberation;
mod material;

pub use material::{Material, Script};

use crate::context::{Context, Observation};
use crate::corpus::DialogueLibrary;
use crate::drama::Evening;
use crate::episodes::Episodes;
use crate::mind::Mind;
use crate::moves::{Action, Meaning, Move, Part};
use crate::rituals::Rituals;
use crate::tasks::Tasks;
use crate::world::{Outcome, Refusal, World};
use authored::Authored;
use std::borrow::Cow;
use std::sync::Arc;

/// One game as it stands.
#[derive(Clone, Debug)]
pub struct Stage {
    library: Arc<DialogueLibrary>,
    world: World,
    history: Vec<Move>,
    episodes: Episodes,
    authored: Authored,
    mind: Option<Mind>,
    /// The last beat was a line of the player's that no authored context answers.
    has_stray_line: bool,
}

impl Stage {
    /// A game with no moves yet.
    pub fn new(material: &Material, seed: u64) -> Self {
        let Material { header, script, .. } = material;
        let mut world = World::new(Arc::clone(&material.rules));
        Self {
            library: Arc::clone(&material.library),
            history: Vec::new(),
            has_stray_line: false,
            episodes: Episodes::new(Arc::clone(&material.index), Arc::clone(&material.header), seed),
            authored: Authored {
                tasks: script.tasks.clone().map(|library| Tasks::new(library, &mut world, seed)),
                evening: None,
                rituals: script.rituals.clone().map(|grammar| Rituals::new(grammar, header.npc.clone(), &world)),
            },
            mind: Mind::new(script.character.clone(), script.grammar.clone(), Arc::clone(header), seed),
            world,
        }
    }

    /// Makes a game with no moves a story evening, if the scenario has a story. Without a seed for the drama manager,
    /// the story is only followed.
    #[must_use]
    pub fn with_story(mut self, material: &Material, seed: Option<u64>) -> Self {
        self.authored.evening = material.script.story.clone().map(|story| Evening::new(story, seed, &mut self.world));
        self
    }

    /// The story, in a story evening.
    pub fn evening(&self) -> Option<&Evening> {
        self.authored.evening.as_ref()
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The context that follows the game by the logs.
    pub fn episodes(&self) -> &Episodes {
        &self.episodes
    }

    /// The context that follows the game by task models, if the scenario has any.
    pub fn tasks(&self) -> Option<&Tasks> {
        self.authored.tasks.as_ref()
    }

    /// An action as it would be carried out. A task that is none of the world's verbs needs nothing of the world.
    pub fn resolve(&self, actor: &str, action: &Action) -> Result<Action, Refusal> {
        if self.is_only_a_task(action) { Ok(action.clone()) } else { self.world.resolve(actor, action) }
    }

    /// Whether an action is a task that is none of the world's verbs.
    pub fn is_only_a_task(&self, action: &Action) -> bool {
        self.tasks().is_some_and(|tasks| tasks.is_own_action(action))
    }

    /// The NPC's concerns and beliefs, if the scenario gives her any.
    pub fn mind(&self) -> Option<&Mind> {
        self.mind.as_ref()
    }

    /// Lets a move happen, whatever it is.
    pub fn play(&mut self, played: Move) {
        let labelled = match played.meaning.is_none().then(|| self.library.meaning_of(&played)).flatten() {
            Some(meaning) => Cow::Owned(Move { meaning: Some(meaning), ..played.clone() }),
            None => Cow::Borrowed(&played),
        };
        let understood = self.mind.as_ref().and_then(|mind| mind.understand(&labelled, &self.world));
        let labelled = understood.map_or(labelled, Cow::Owned);
        let is_claimed = self.authored.each().any(|context| context.claims(&labelled));
        let goes_on = self.mind.as_mut().is_some_and(|mind| mind.anticipate(&labelled, &self.world, &self.episodes));
        let mut outcome = self.world.play(&labelled);
        outcome.refusal.take_if(|_| labelled.action.as_ref().is_some_and(|action| self.is_only_a_task(action)));
        let observation = Observation { played: &labelled, outcome: &outcome, position: self.history.len() };
        self.authored.each_mut().for_each(|context| context.observe(observation, &mut self.world));
        let settled = is_claimed.then(|| Outcome { meant: Vec::new(), ..outcome.clone() });
        let familiar = self.in_familiar_terms(&labelled, &outcome);
        let (known, owed) = (familiar.as_ref().unwrap_or(&labelled), settled.as_ref().unwrap_or(&outcome));
        let observe = if goes_on { Episodes::observe_continuation } else { Episodes::observe };
        observe(&mut self.episodes, Observation { played: known, outcome: owed, ..observation }, &mut self.world);
        self.tell_the_story_of_events();
        // Last, since her view is of the facts as all the others have left them.
        self.mind.iter_mut().for_each(|mind| mind.observe(observation, &mut self.world, &self.episodes));
        self.has_stray_line = !is_claimed && played.action.is_none() && played.actor == *self.library.player();
        self.history.push(played);
    }

    /// The events under way are the plan recognizer's, and the goals that the move being played serves.
    fn tell_the_story_of_events(&mut self) {
        let Some(story) = &mut self.authored.evening else { return };
        let served = self.authored.tasks.as_ref().and_then(|tasks| tasks.served(self.history.len()));
        let goals = served.into_iter().flat_map(|it| it.within.iter().chain([&it.event]));
        let mut signs = self.episodes.signs();
        signs.extend(goals.map(|it| smol_str::format_smolstr!("event:{}", it.goal)));
        story.notice(&signs, &mut self.world);
    }

    /// A line that the corpus lacks, as what it is read to mean, so that it finds its place among the corpus's events.
    fn in_familiar_terms(&self, played: &Move, outcome: &Outcome) -> Option<Move> {
        let is_foreign = |part: &Part| self.library.set(&played.actor, &part.name).is_none();
        let meaning = played.parts().iter().any(is_foreign).then(|| Meaning::new(outcome.meant.clone()))??;
        Some(Move { meaning: Some(meaning), ..played.clone() })
    }

    /// The player lets time pass.
    pub fn wait(&mut self) {
        self.has_stray_line = false;
        self.world.wait();
        self.authored.each_mut().for_each(|context| context.wait(&mut self.world));
        self.episodes.wait(&mut self.world);
        self.mind.iter_mut().for_each(|mind| mind.wait(&mut self.world, &self.episodes));
    }

    /// An action of the NPC's could not be carried out.
    pub fn fail(&mut self, action: &Action) {
        self.authored.each_mut().for_each(|context| context.fail(action, &mut self.world));
        self.episodes.fail(action, &mut self.world);
        self.mind.iter_mut().for_each(|mind| mind.fail(&mut self.world, &self.episodes));
    }
}
