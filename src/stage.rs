//! What has happened so far? One game's world, history and contexts, kept in step.

use crate::context::{Context, Judged, LiveLine, Observation, Proposal, Situation, Verdict, priority};
use crate::corpus::{DialogueLibrary, EventLogIndex};
use crate::drama::{Evening, StoryScript};
use crate::episodes::Episodes;
use crate::grammar::Grammar;
use crate::mind::{Character, Mind};
use crate::moves::{Action, Meaning, Move, Name, Part};
use crate::rituals::{RitualGrammar, Rituals};
use crate::scenario::{Faults, Header, Sources};
use crate::tasks::{self, TaskLibrary, Tasks};
use crate::world::{Outcome, Refusal, Rules, World};
use std::borrow::Cow;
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

/// The contexts that an author writes by hand, in the order in which they observe a move.
#[derive(Clone, Debug)]
struct Authored {
    tasks: Option<Tasks>,
    rituals: Option<Rituals>,
    evening: Option<Evening>,
}

impl Authored {
    fn each(&self) -> impl Iterator<Item = &dyn Context> {
        let all: [Option<&dyn Context>; _] = [
            self.tasks.as_ref().map(|it| it as _),
            self.rituals.as_ref().map(|it| it as _),
            self.evening.as_ref().map(|it| it as _),
        ];
        all.into_iter().flatten()
    }

    fn each_mut(&mut self) -> impl Iterator<Item = &mut dyn Context> {
        let all: [Option<&mut dyn Context>; _] = [
            self.tasks.as_mut().map(|it| it as _),
            self.rituals.as_mut().map(|it| it as _),
            self.evening.as_mut().map(|it| it as _),
        ];
        all.into_iter().flatten()
    }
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

    /// What `role` might do next, down to the highest priority that has a move that fits.
    pub fn deliberate(&self, role: &str) -> Vec<Judged> {
        self.gather(role, false)
    }

    /// Whether a move from the logs is one that a task model made there, and alone knows when to make again.
    fn is_for_tasks_to_make(&self, candidate: &Move) -> bool {
        self.tasks().is_some() && candidate.parts().iter().any(tasks::is_logged)
            || candidate.action.as_ref().is_some_and(|action| self.is_only_a_task(action))
    }

    /// Every context's proposals. The critics judge them all, whoever made them.
    fn gather(&self, role: &str, exhaustive: bool) -> Vec<Judged> {
        let mut judged = self.episodes.deliberate(role, &self.world, exhaustive);
        judged.retain(|it| !self.is_for_tasks_to_make(&it.proposal.candidate));
        judged.extend(self.mind.iter().flat_map(|mind| mind.deliberate(role, &self.world, &self.episodes)));
        let is_held = self.authored.each().any(Context::holds_the_floor);
        if is_held {
            // Logs without events answer only by habit.
            let is_answer = |it: &&mut Judged| self.has_stray_line && it.proposal.priority == priority::HABIT;
            let replies = judged.iter_mut().filter(|_| role != self.library.player()).filter(is_answer);
            replies.for_each(|it| it.proposal.priority = priority::ANSWER);
            judged.retain(|it| it.proposal.priority > priority::TASK);
        }
        let authored = self.authored.each().flat_map(|context| context.deliberate(role, &self.world, exhaustive));
        judged.extend(authored.map(|Judged { mut proposal, verdict }| {
            let verdict = match &proposal.candidate.action {
                Some(action) if self.is_only_a_task(action) => verdict,
                _ => self.episodes.veto(&proposal, &self.world).unwrap_or(verdict),
            };
            // A task always has a next move, so the story would never get a word in.
            if is_held && proposal.priority == priority::STORY {
                proposal.priority = priority::TASK + 1;
            }
            Judged { proposal, verdict }
        }));
        if let Some(rituals) = &self.authored.rituals {
            let fits = |judged: &[Judged]| judged.iter().any(|it| it.verdict == Verdict::Fits);
            let had_a_move = fits(&judged);
            judged.iter_mut().for_each(|judged| rituals.govern(judged, self.episodes.asked(), &self.world));
            // The goals stop at the first move that their own critics pass, and a ritual may have vetoed that.
            if !exhaustive && had_a_move && !fits(&judged) {
                return self.gather(role, true);
            }
        }
        judged
    }
}

impl Situation for Stage {
    fn history(&self) -> &[Move] {
        &self.history
    }

    fn signs(&self) -> Vec<Name> {
        let open = self
            .world
            .open_business(self.library.player())
            .map(|(_, it)| smol_str::format_smolstr!("open:{}", it.name));
        self.episodes.signs().into_iter().chain(self.authored.each().flat_map(Context::signs)).chain(open).collect()
    }

    fn propose(&self, role: &str) -> Vec<Proposal> {
        let judged = self.gather(role, true).into_iter();
        let mut proposals: Vec<_> = judged.filter(|it| it.verdict == Verdict::Fits).map(|it| it.proposal).collect();
        proposals.sort_by(|a, b| b.priority.cmp(&a.priority).then(b.score.total_cmp(&a.score)));
        proposals
    }

    fn judge(&self, candidate: &Move) -> Verdict {
        if self.is_for_tasks_to_make(candidate) && self.tasks().is_some_and(|tasks| !tasks.claims(candidate)) {
            return Verdict::Vetoed { critic: "task", reason: "no task is open to that now".into() };
        }
        let verdicts = self.authored.each().map(|context| context.judge(candidate, &self.world));
        verdicts.fold(self.episodes.judge(candidate, &self.world), Verdict::and)
    }

    fn construals(&self, candidate: &Move) -> Vec<Part> {
        self.world.events(candidate).into_iter().flat_map(|event| event.construals).collect()
    }

    fn live_lines(&self) -> Vec<LiveLine> {
        self.authored.each().flat_map(|context| context.live_lines(&self.world)).collect()
    }

    fn dictation(&self, said: &str) -> Option<LiveLine> {
        self.authored.each().find_map(|context| context.dictation(said))
    }

    fn repertoire(&self) -> Vec<LiveLine> {
        self.authored.each().flat_map(|context| context.repertoire(&self.world)).collect()
    }
}
